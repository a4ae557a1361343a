use texelscope::texture::mips::{self, Fault};
use texelscope::texture::patterns::Pattern;
use texelscope::texture::{Content, srgb};
use texelscope::{Task, Texture};

use super::{prepared, stripes};
use crate::common;

fn faults(texture: &Texture) -> Vec<Fault> {
    mips::audit(texture, None, &Task::default())
        .unwrap()
        .findings
        .iter()
        .map(|finding| finding.fault)
        .collect()
}

#[test]
fn mips_of_encoded_values_darken() {
    let audit = mips::audit(&prepared(&stripes(), "mips-encoded=true"), None, &Task::default()).unwrap();
    let light = |code: f64| srgb::to_linear(code / 255.0);
    assert!((audit.levels[0].measured.brightness - 0.5).abs() < 1e-9);
    assert!((audit.levels[2].measured.brightness - light(128.0)).abs() < 1e-9);
    assert!((audit.levels[2].rebuilt.brightness - light(188.0)).abs() < 1e-9);
    let message =
        "Level 1 is 57% darker than a correct rebuild, as when sRGB codes are averaged without decoding.";
    assert_eq!(audit.findings[0].message, message);
}

#[test]
fn correct_mips_have_no_findings() {
    for kernel in ["box", "kaiser", "lanczos"] {
        assert_eq!(
            faults(&prepared(&Pattern::Zoneplate.texture(), &format!("mips={kernel}"))),
            [],
            "{kernel}"
        );
    }
}

#[test]
fn foliage_thins_unless_its_coverage_is_kept() {
    let foliage = Pattern::Foliage.texture();
    assert_eq!(faults(&prepared(&foliage, "")), [Fault::Thins]);
    assert_eq!(faults(&prepared(&foliage, "mips-encoded=true")), [Fault::Darkens, Fault::Thins]);
    assert_eq!(faults(&prepared(&foliage, "keep-coverage=0.5")), []);
}

#[test]
fn an_untagged_file_is_also_judged_as_srgb() {
    for options in ["mips-encoded=true", ""] {
        let mut untagged = prepared(&stripes(), options);
        untagged.meaning.content = Content::Linear;
        assert_eq!(faults(&untagged), [Fault::Untagged], "{options}");
    }
}

#[test]
fn the_command_finds_bad_mips_and_saves_good_ones() {
    let folder = tempfile::tempdir().unwrap();
    let [bad, good] = ["bad.dds", "good.ktx2"].map(|name| folder.path().join(name).display().to_string());
    common::run_json(&format!("mips pattern:lines --mips-encoded -o {bad}"));
    let report = common::run_json(&format!("mips {bad}"));
    assert_eq!((&report["mips"], &report["findings"][0]["fault"]), (&"file".into(), &"darkens".into()));
    assert_eq!(common::run(&format!("mips {bad} -o {bad}")).status.code(), Some(2));
    common::run_json(&format!("mips {bad} -o {good}"));
    let report = common::run_json(&format!("mips {good}"));
    assert_eq!(
        (report["levels"].as_array().unwrap().len(), report["findings"].as_array().unwrap().len()),
        (9, 0)
    );
}
