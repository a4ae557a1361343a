//! The Linux packages, unpacked outside the checkout.

use std::path::Path;
use std::process::Command;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn shell(folder: &Path, script: &str) -> String {
    let mut command = Command::new("bash");
    command.args(["-euc", script]).current_dir(folder).env("TEXELSCOPE_CONFIG_DIR", folder);
    let output =
        command.env("CHECKOUT", CHECKOUT).env("BINARY", env!("CARGO_BIN_EXE_texelscope")).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
#[ignore = "needs dpkg-dev, desktop-file-utils and shared-mime-info"]
fn needs_tools_both_packages_run_the_main_job() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str| shell(folder.path(), script);
    shell(r#""$CHECKOUT/packaging/build.sh" "$BINARY" ."#);
    shell("dpkg-deb --extract *.deb deb; mkdir tar; tar -xf *.tar.gz --strip-components=1 -C tar");
    assert!(shell("dpkg-deb --field *.deb Depends").contains("libc6"));
    shell("diff -r deb/usr tar");

    let report = shell(
        "tar/bin/texelscope compare tar/share/icons/*/256x256/apps/*.png -a model -b exact --size 64x48 --json",
    );
    assert!(serde_json::from_str::<serde_json::Value>(&report).unwrap()["max_abs"].as_f64().unwrap() > 0.0);
    assert!(shell("zcat tar/share/man/man1/texelscope.1.gz").contains(".TH texelscope"));
    assert_eq!(shell("desktop-file-validate tar/share/applications/texelscope.desktop"), "");
    assert!(
        shell("update-mime-database tar/share/mime; cat tar/share/mime/globs2").contains("image/ktx2:*.ktx2")
    );
    let licences = shell("cat tar/share/doc/texelscope/THIRD-PARTY-LICENSES");
    assert!(licences.contains("==== wgpu v") && licences.contains("Permission is hereby granted"));
}

#[test]
fn the_bundles_have_the_crates_version() {
    let bundle: toml::Table = include_str!("../../../packaging/Packager.toml").parse().unwrap();
    assert_eq!(bundle["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
}
