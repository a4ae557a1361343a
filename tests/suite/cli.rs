//! The defaults, outputs and exit codes that scripts rely on.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::json;
use texelscope::texture::Scalar;
use texelscope::texture::load::npy;

use crate::common::{run, run_json, texelscope};

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// Noise that has every code in every channel, at a size that is odd both ways.
fn photograph(folder: &Path) -> (PathBuf, image::RgbaImage) {
    let mut random = fastrand::Rng::with_seed(1);
    let pixels = image::RgbaImage::from_fn(101, 67, |_, _| image::Rgba(random.u32(..).to_le_bytes()));
    let path = folder.join("my photo.png");
    pixels.save(&path).unwrap();
    (path, pixels)
}

fn array<T: bytemuck::Pod>(folder: &Path, dims: &[usize], values: &[T], scalar: Scalar) -> String {
    let path = folder.join("array.npy");
    std::fs::write(&path, npy::to_bytes(dims, values, scalar)).unwrap();
    quoted(&path)
}

fn photograph_at_one_to_one_equals_its_file(backend: &str) {
    let folder = tempfile::tempdir().unwrap();
    let (path, pixels) = photograph(folder.path());
    let out = folder.path().join("out.png");
    for options in
        ["", "--set sRGB=false", "--set normalizedCoords=false", "--format float4", "--preset zeroed-struct"]
    {
        let (file, out_name) = (quoted(&path), quoted(&out));
        run_json(&format!(
            "render {file} --scene flat --size 101x67 --backend {backend} {options} -o {out_name}"
        ));
        assert!(image::open(&out).unwrap().into_rgba8() == pixels, "{backend} {options}");
    }
}

#[test]
fn a_photograph_at_one_to_one_equals_its_file() {
    photograph_at_one_to_one_equals_its_file("model");
    photograph_at_one_to_one_equals_its_file("exact");
}

#[test]
#[ignore = "needs a wgpu adapter"]
fn needs_adapter_a_photograph_at_one_to_one_equals_its_file() {
    photograph_at_one_to_one_equals_its_file("wgpu");
}

#[test]
fn a_picture_starts_as_mipmapped_colour_and_an_array_as_plain_data() {
    let folder = tempfile::tempdir().unwrap();
    let picture = quoted(&photograph(folder.path()).0);
    let info = run_json(&format!("info {picture}"));
    assert_eq!(
        [&info["content"], &info["levels"], &info["stored_levels"]],
        [&json!("srgb"), &json!(7), &json!(1)]
    );
    assert_eq!(run_json(&format!("check {picture}"))["findings"], json!([]));
    assert_eq!(run_json(&format!("info {picture} --set normalizedCoords=0"))["resource"], "array");
    assert_eq!(
        run_json(&format!("info {picture} --set normalizedCoords=0 --mips box"))["resource"],
        "mipmapped"
    );

    let table = array(folder.path(), &[2], &[1000i16, -5], Scalar::I16);
    let info = run_json(&format!("info {table} --texel 0,0"));
    assert_eq!(
        [&info["content"], &info["resource"], &info["stored_texels"]],
        [&json!("data"), &json!("array"), &json!([[1000.0]])]
    );
    let effective = &run_json(&format!("check {table}"))["effective"];
    assert_eq!([&effective["addressMode"][0], &effective["sRGB"]], [&json!("clamp"), &json!(false)]);
}

#[test]
fn samples_are_raw_and_exact_in_every_output() {
    let folder = tempfile::tempdir().unwrap();
    let floats = array(folder.path(), &[3], &[f32::NAN, f32::NEG_INFINITY, 0.25], Scalar::F32);
    let report = run_json(&format!(
        "sample {floats} --backend exact --set filterMode=point --at 0.1 --at 0.5 --at 0.9"
    ));
    assert_eq!(
        report["samples"],
        json!([["nan", 0.0, 0.0, 0.0], ["-inf", 0.0, 0.0, 0.0], [0.25, 0.0, 0.0, 0.0]])
    );

    let longs = array(folder.path(), &[1], &[u64::MAX - 1], Scalar::U64);
    let command = format!("sample {longs} --backend model --at 0.5");
    assert_eq!(run_json(&command)["samples"][0][0], u64::MAX - 1);
    let [csv, saved] = ["out.csv", "out.npy"].map(|name| folder.path().join(name));
    for out in [&csv, &saved] {
        run_json(&format!("{command} -o {}", quoted(out)));
    }
    assert_eq!(std::fs::read_to_string(csv).unwrap(), "18446744073709551614,0,0,0\n");
    assert_eq!(npy::read(&saved).unwrap().values.values::<u64>(), [u64::MAX - 1, 0, 0, 0]);
}

#[test]
fn exr_and_npy_keep_the_same_raw_samples() {
    let folder = tempfile::tempdir().unwrap();
    let [exr, array] = ["out.exr", "out.npy"].map(|name| folder.path().join(name));
    for out in [&exr, &array] {
        run_json(&format!("render pattern:checker --backend model --size 12x7 -o {}", quoted(out)));
    }
    let array = npy::read(&array).unwrap();
    assert_eq!(array.dims, [7, 12, 4]);
    let texel = &run_json(&format!("info {} --texel 11,6", quoted(&exr)))["texels"][0];
    assert_eq!(*texel, json!(array.to_f32().last_chunk::<4>().unwrap()));
}

#[test]
fn a_rejected_descriptor_fails_check_and_is_never_sampled() {
    let output = run("check --set readMode=elementType --json");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        [&report["runtime_error"], &report["effective"]],
        [&json!("cudaErrorInvalidFilterSetting"), &json!(null)]
    );

    let output = run("sample --set readMode=elementType --at 0.5,0.5");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(stderr(&output).contains("cudaErrorInvalidFilterSetting"));
}

#[test]
fn bad_input_gets_one_sentence_and_exit_code_2() {
    for (command, cause) in [
        ("info missing.png", "missing.png"),
        ("check --set filtermod=point", "did you mean filterMode?"),
        ("check --set mipmapLevelBias=NaN", "not a finite number"),
        ("check --preset trilinar", "did you mean trilinear?"),
        ("sample --fetch grad --at 0.5,0.5", "takes 6 numbers"),
        ("sample --at 0.5,0.5 --backend cudda", "did you mean cuda?"),
        ("render --size 99999x99999 -o out.png", "limits"),
        ("render -o out.gif", ".png"),
        ("render --size 4x4 --backend exact -o missing/out.png", "missing/out.png"),
        ("info --texel 9999,0", "outside"),
    ] {
        let output = run(command);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{command}");
        assert!(
            stderr(&output).contains(cause) && stderr(&output).lines().count() == 1,
            "{}",
            stderr(&output)
        );
    }
}

/// The binary on a machine whose drivers offer no GPU, and with no display.
fn on_a_bare_server(arguments: &str) -> Output {
    let mut command: Command = texelscope();
    for variable in ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        command.env(variable, "none.json");
    }
    command.env("CUDA_VISIBLE_DEVICES", "").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.args(arguments.split(' ')).output().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_default_backend_is_ever_replaced() {
    for backend in ["cuda", "wgpu"] {
        let output = on_a_bare_server(&format!("sample --at 0.5,0.5 --backend {backend}"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(3), 0), "{backend}");
    }
    let output = on_a_bare_server("compare --size 32x18 --json");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["a"]["backend"], &report["b"]["backend"]], ["model", "exact"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_binary_links_no_display_or_gpu_library() {
    let linked = Command::new("ldd").arg(env!("CARGO_BIN_EXE_texelscope")).output().unwrap().stdout;
    let linked = String::from_utf8(linked).unwrap();
    assert!(linked.contains("libc.so"));
    for library in ["libX", "libxcb", "wayland", "vulkan", "libEGL", "cuda", "gtk"] {
        assert!(!linked.contains(library), "{linked}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = texelscope().arg("check").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), stderr(&output)), (Some(0), String::new()));
}

#[test]
fn the_man_page_and_completions_know_the_commands() {
    for command in ["man", "completions bash", "completions zsh"] {
        assert!(String::from_utf8(run(command).stdout).unwrap().contains("compare"), "{command}");
    }
}

#[test]
fn no_command_writes_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let (photo, pixels) = photograph(folder.path());
    let (path, queries) = (quoted(&photo), array(folder.path(), &[1, 2], &[0.5f32; 2], Scalar::F32));
    for command in [
        format!("render {path} --size 8x8 -o {path}"),
        format!("compare {path} --size 8x8 -o {path}"),
        format!("sample {path} --queries {queries} -o {queries}"),
        format!("sample {queries} --at 0.5,0.5 -o {queries}"),
    ] {
        let output = run(&command);
        assert!(output.status.code() == Some(2) && stderr(&output).contains("is an input"), "{command}");
    }
    assert_eq!(image::open(photo).unwrap().into_rgba8(), pixels);
}

#[test]
fn options_and_headers_supply_what_a_row_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let csv = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        quoted(&folder.path().join(name))
    };
    let samples = |arguments: &str| run_json(&format!("sample {arguments}"))["samples"].clone();
    for (short, whole) in [
        ("pattern:mips --lod 3 --at 0.3,0.4".into(), "pattern:mips --fetch lod --at 0.3,0.4,3"),
        ("--component 2 --at 0.3,0.4".into(), "--fetch gather --at 0.3,0.4,2"),
        (format!("--fetch base --queries {}", csv("a.csv", "expected,v,u\n7,0.4,0.3")), "--at 0.3,0.4"),
        (
            format!("pattern:table --queries {}", csv("b.csv", "x\n0,25\n0,75")),
            "pattern:table --at 0.25 --at 0.75",
        ),
    ] {
        assert_eq!(samples(&short), samples(whole), "{short}");
    }
    assert_ne!(samples("pattern:mips --lod 3 --at 0.3,0.4"), samples("pattern:mips --at 0.3,0.4"));
    for conflict in ["--fetch base --lod 3 --at 0.3,0.4", "--lod 3 --at 0.3,0.4,1"] {
        assert_eq!(run(&format!("sample {conflict}")).status.code(), Some(2), "{conflict}");
    }
}

#[test]
fn integer_data_goes_in_and_out_in_its_stored_units() {
    let folder = tempfile::tempdir().unwrap();
    let scan = array(folder.path(), &[2], &[1000i16, 2000], Scalar::I16);
    assert!(
        stderr(&run(&format!("sample {scan} --backend exact --at 0.5"))).contains("stored units: 1500.00")
    );
    let mine = folder.path().join("mine.csv");
    std::fs::write(&mine, "u,value\n0.25,1000\n0.5,1500.0\n").unwrap();
    let found = run_json(&format!("compare {scan} --at 0.25 --at 0.5 -a exact -b {}", quoted(&mine)));
    assert_eq!(found["differing"], 0.0);

    let wide = array(folder.path(), &[1], &[(1i64 << 62) + 1], Scalar::I64);
    assert_eq!(run_json(&format!("info {wide} --texel 0,0"))["stored_texels"], json!([[(1i64 << 62) + 1]]));
}

#[test]
fn colour_codes_read_alike_in_any_type_of_array() {
    let folder = tempfile::tempdir().unwrap();
    let (photo, pixels) = photograph(folder.path());
    let differing = |mine: String| {
        let view = format!("{} --scene flat -a exact --brief", quoted(&photo));
        run_json(&format!("compare {view} -b {mine}"))["differing"].clone()
    };
    let (dims, codes) = ([67, 101, 4], pixels.as_raw().iter().copied());
    let (floats, wide): (Vec<f32>, Vec<i64>) = codes.map(|code| (f32::from(code), i64::from(code))).unzip();
    assert_eq!(differing(array(folder.path(), &dims, &floats, Scalar::F32)), 0.0);
    assert_eq!(differing(array(folder.path(), &dims, &wide, Scalar::I64)), 0.0);
}
