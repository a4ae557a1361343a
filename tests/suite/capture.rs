//! Recording, the file, replay, and recordings as panes.

use std::collections::HashSet;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde_json::Value;
use strum::IntoEnumIterator;
use texelscope::analysis::Side;
use texelscope::backend::exact::Exact;
use texelscope::backend::model::Model;
use texelscope::backend::{BackendKind, Identity, Job, Remarks, Standing};
use texelscope::capture::{Answer, Case, GroupReport, Outcome, RecordedView, Recording, Replay};
use texelscope::descriptor::Field;
use texelscope::texture::{Format, Layout, Resource, Shape, TextureOptions, patterns, prepare};
use texelscope::{Backend, Descriptor, Error, Fetch, Result, Scene, Task, Texture};

use crate::common::{run, run_json, texelscope};
use crate::cuda::stand_in;

/// The whole suite on `exact`, whose results use every bit and so deflate worse than a GPU's.
static SUITE: LazyLock<Recording> = LazyLock::new(|| record(&Exact::new(), &[]));

fn record(backend: &dyn Backend, groups: &[&str]) -> Recording {
    let groups: Vec<String> = groups.iter().map(|name| name.to_string()).collect();
    Recording::of_suite(&Task::default(), backend, &groups).unwrap()
}

fn verify(
    recording: &Recording,
    backend: impl Backend + 'static,
    tolerance: Option<f64>,
) -> Vec<GroupReport> {
    recording
        .verify(&Task::default(), &Replay { backend: Arc::new(backend), tolerance, texture: None })
        .unwrap()
}

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn assert_fails(output: Output, code: i32, text: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(text), "{:?}: {message}", output.status);
}

/// `exact`, with its first result or its whole answer changed.
struct Altered(Exact, fn(&mut [u32; 4]) -> Result<()>);

impl Backend for Altered {
    fn identity(&self) -> &Identity {
        self.0.identity()
    }

    fn fetch(&self, job: &Job, results: &mut [[u32; 4]]) -> Result<Duration> {
        let time = self.0.fetch(job, results)?;
        self.1(&mut results[0]).map(|()| time)
    }

    fn remarks(&self, _: &Texture, _: &Descriptor, _: Fetch) -> Remarks {
        Remarks::default()
    }
}

#[test]
fn the_suite_varies_every_field_type_shape_resource_and_fetch() {
    for field in Field::iter() {
        let values: HashSet<_> = SUITE.cases().map(|case| case.descriptor.text(field)).collect();
        assert!(values.len() >= 2, "{field} never changes");
    }
    let answered = || SUITE.cases().filter(|case| matches!(case.answer, Answer::Samples(_)));
    let has = |wanted: &dyn Fn(&Layout, Fetch) -> bool| {
        answered().any(|case| wanted(&case.texture.layout, case.queries.fetch()))
    };
    assert!(Format::all().all(|format| has(&|layout, _| layout.format == format)));
    assert!(Resource::iter().all(|resource| has(&|layout, _| layout.resource == resource)));
    for (shape, fetch) in Shape::iter().flat_map(|shape| Fetch::iter().map(move |fetch| (shape, fetch))) {
        let exists = fetch != Fetch::Gather || shape == Shape::D2;
        assert_eq!(has(&|layout, used| (layout.shape, used) == (shape, fetch)), exists, "{shape} {fetch}");
    }
    for group in &SUITE.groups {
        let as_meant = |case: &Case| case.runtime_error.is_some() == (group.name == "rejected");
        assert!(!group.cases.is_empty() && group.cases.iter().all(as_meant), "{}", group.name);
    }
    let errors: HashSet<_> = SUITE.cases().filter_map(|case| case.runtime_error.as_deref()).collect();
    assert_eq!(errors.len(), 3, "{errors:?}");
}

#[test]
fn the_suite_fits_in_8_mib_and_comes_back_to_the_bit() {
    let bytes = SUITE.to_bytes().unwrap();
    assert!(bytes.len() < 8 << 20, "{} bytes", bytes.len());
    let read = Recording::read(Cursor::new(bytes)).unwrap();
    assert_eq!((read.cases().count(), &read.identity), (SUITE.cases().count(), &SUITE.identity));
    let bits = |floats: &[f32]| floats.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let float_fields = |Case { descriptor: it, .. }: &Case| {
        bits(
            &[
                &it.border_color[..],
                &[it.mipmap_level_bias, it.min_mipmap_level_clamp, it.max_mipmap_level_clamp],
            ]
            .concat(),
        )
    };
    for (read, written) in read.cases().zip(SUITE.cases()) {
        assert_eq!(format!("{:?}", read.descriptor), format!("{:?}", written.descriptor));
        assert_eq!(float_fields(read), float_fields(written), "{}", read.name);
        assert!(bits(read.queries.values()) == bits(written.queries.values()), "{}", read.name);
        assert_eq!(
            (&read.texture.sha256, read.texture.layout),
            (&written.texture.sha256, written.texture.layout)
        );
        match (&read.answer, &written.answer) {
            (Answer::Samples(a), Answer::Samples(b)) => {
                assert!(
                    (a.kind(), a.words(), a.high_words()) == (b.kind(), b.words(), b.high_words()),
                    "{}",
                    read.name
                );
            }
            answers => assert!(matches!(answers, (Answer::Rejected, Answer::Rejected)), "{}", read.name),
        }
    }
}

/// If the sweeps missed a texel or a level, a recording from hardware could not show its weight.
#[test]
fn each_recorded_footprint_holds_all_of_its_weight() {
    let group = SUITE.groups.iter().find(|group| group.name == "anisotropic-footprints").unwrap();
    let mut footprints = 0;
    for case in &group.cases {
        let Answer::Samples(samples) = &case.answer else { panic!("{}", case.name) };
        let indices = Vec::from_iter(0..samples.len());
        let gradients = |index: usize| [2, 3, 4, 5].map(|column| case.queries.column(column)[index]);
        for sweep in indices.chunk_by(|&a, &b| gradients(a) == gradients(b)) {
            let weight: f64 = sweep.iter().flat_map(|&index| samples.get(index)).sum();
            // A few hundred f32 results, each rounded.
            assert!((weight - 1.0).abs() < 1e-4, "{}: {:?} weighs {weight}", case.name, gradients(sweep[0]));
            footprints += 1;
        }
    }
    assert!(footprints > 6000, "{footprints}");
}

#[test]
fn a_replay_tells_identical_from_close_from_different() {
    let recording = record(&Exact::new(), &["weights"]);
    let outcome = |tolerance, change| verify(&recording, Altered(Exact::new(), change), tolerance).remove(0);
    assert_eq!(outcome(Some(0.0), |_| Ok(())).outcome, Outcome::Identical);

    let last_bit = |words: &mut [u32; 4]| {
        words[0] ^= 1;
        Ok(())
    };
    assert_eq!(outcome(None, last_bit).outcome, Outcome::Within);
    assert_eq!(outcome(Some(0.0), last_bit).outcome, Outcome::Different);

    let nan = outcome(Some(1e30), |words| {
        words[3] = f32::NAN.to_bits();
        Ok(())
    });
    assert_eq!((nan.outcome, nan.differing), (Outcome::Different, nan.cases.len()));
    assert!(nan.cases[0].detail.as_ref().unwrap().starts_with("query 0 "));
    assert_eq!(outcome(None, |_| Err(Error::Unsupported("no more".into()))).outcome, Outcome::Different);
}

#[test]
fn what_a_backend_cannot_do_is_recorded_and_never_counts_as_agreement() {
    let unable = record(&Altered(Exact::new(), |_| Err(Error::Unsupported("no gather".into()))), &["gather"]);
    let broken = record(&Altered(Exact::new(), |_| Err(Error::Device("lost".into()))), &["gather"]);
    let folder = tempfile::tempdir().unwrap();
    for (recording, reason) in [(unable, "not recorded: no gather"), (broken, "not recorded: lost")] {
        let path = folder.path().join("nothing.texcap");
        recording.save(&path).unwrap();
        let output = run(&format!("verify {} --backend exact", path.display()));
        assert!(String::from_utf8_lossy(&output.stdout).contains(reason));
        assert_fails(output, 3, "nothing in the recording can be replayed");
    }
}

#[test]
fn the_commands_have_their_exit_codes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.texcap").display().to_string();
    let made = run_json(&format!("capture --backend model --group weights --group rejected -o {path}"));
    assert_eq!((&made["backend"], &made["groups"]), (&"model".into(), &2.into()));
    assert_eq!(run_json(&format!("verify {path} --backend model --tolerance 0"))["outcome"], "identical");
    assert_eq!(run_json(&format!("verify {path} --backend exact --tolerance 0.02"))["outcome"], "within");
    assert_fails(run(&format!("verify {path} --backend exact --tolerance 0.0001")), 1, "");
    assert_fails(run(&format!("verify {path} --backend exact --group wieghts")), 2, "did you mean weights?");
    assert_fails(run(&format!("verify {path} --backend exact --tolerance -1")), 2, "negative");
    assert_fails(run(&format!("capture --backend model --set sRGB=false -o {path}")), 2, "name a FILE");
    assert_fails(run(&format!("capture --backend model --at 0.5,0.5 -o {path}")), 2, "FILE");
    assert_fails(run(&format!("capture {path} --backend model -o {path}")), 2, "is an input");
    assert_fails(run("verify no-such.texcap --backend model"), 2, "no-such.texcap");
    // With every GPU hidden, neither command falls back on the model.
    for arguments in [["capture", "-o", &path].as_slice(), &["verify", &path]] {
        assert_fails(
            texelscope().args(arguments).env("CUDA_VISIBLE_DEVICES", "").output().unwrap(),
            3,
            "--backend model",
        );
    }
}

fn scene_recording() -> (Recording, Texture, Side, Scene) {
    let (task, options) = (Task::default(), TextureOptions::default());
    let stored = patterns::open(Path::new("pattern:checker"), &options, &task).unwrap();
    let texture = prepare::prepare(&stored, &options, &task).unwrap();
    let descriptor = Descriptor { mipmap_level_bias: 0.1, ..Descriptor::for_texture(&texture) };
    let side = Side { backend: Arc::new(Model::new()), descriptor };
    let mut scene = Scene { size: [48, 27], ..Scene::for_layout(texture.layout()) };
    scene.zoom_at(texture.layout(), [7.0, 20.0], 1.0 / 3.0);
    (Recording::of_scene(&task, &side, &texture, &options, &scene).unwrap(), texture, side, scene)
}

#[test]
fn a_recorded_scene_answers_only_what_it_was_asked() {
    let (recording, texture, side, scene) = scene_recording();
    let view =
        RecordedView::of(&Recording::read(Cursor::new(recording.to_bytes().unwrap())).unwrap()).unwrap();
    let (task, descriptor) = (Task::default(), side.descriptor);
    let embedded = view.texture.embedded.as_ref().unwrap();
    assert_eq!(
        (view.scene, view.preset.descriptor_for(embedded), embedded.meaning),
        (Some(scene), descriptor, texture.meaning)
    );
    for texture in [&texture, embedded] {
        let answer = view.answer_scene(texture, &descriptor, &scene).unwrap();
        assert_eq!(answer.words(), side.render(&task, texture, &scene).unwrap().words());
    }
    let levels = texelscope::analysis::level::map(&task, &side, texture.layout(), &view.queries).unwrap();
    assert!(levels.iter().any(|&level| level > 1.0) && **view.levels.as_ref().unwrap() == levels);

    let mut other_mips = texture.levels().to_vec();
    *other_mips.last_mut().unwrap() = vec![1u8; other_mips.last().unwrap().bytes().len()].into();
    let other_mips = texture.derived(*texture.layout(), other_mips).unwrap();
    for (refusal, reason) in [
        (
            view.answer_scene(&texture, &Descriptor { max_anisotropy: 4, ..descriptor }, &scene),
            "maxAnisotropy=1, not 4",
        ),
        (view.answer_scene(&texture, &descriptor, &Scene { size: [50, 27], ..scene }), "at 48x27"),
        (view.answer_scene(&other_mips, &descriptor, &scene), "texels or mips"),
        (view.answer_queries(&texture, &descriptor, &view.queries.select(&[0])), "its own 1296 queries"),
    ] {
        assert!(matches!(&refusal, Err(Error::Unsupported(message)) if message.contains(reason)), "{reason}");
    }
    assert!(
        RecordedView::of(&record(&Exact::new(), &["gather"]))
            .unwrap_err()
            .to_string()
            .contains("standard suite")
    );
}

#[test]
fn a_large_texture_is_named_by_its_hash() {
    let folder = tempfile::tempdir().unwrap();
    let [large, other, recording] =
        ["large.raw", "other.raw", "large.texcap"].map(|name| folder.path().join(name));
    let mut texels = vec![9; 4100 * 4100];
    std::fs::write(&large, &texels).unwrap();
    texels[12345] = 8;
    std::fs::write(&other, &texels).unwrap();
    let [large, other, path] = [&large, &other, &recording].map(|path| path.display());
    run_json(&format!("capture {large} --raw 4100x4100:uchar --at 0.5,0.5 --backend exact -o {path}"));
    let view = RecordedView::load(&recording).unwrap();
    assert!(view.texture.embedded.is_none() && view.scene.is_none() && view.texture.name == "large.raw");
    assert_eq!(run_json(&format!("verify {path} {large} --backend exact"))["outcome"], "identical");
    assert_fails(run(&format!("verify {path} --backend exact")), 2, "give that file too");
    assert_fails(run(&format!("verify {path} {other} --backend exact")), 2, "not the same");
}

/// The recording with its manifest changed.
fn edited(bytes: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut text = String::new();
    old.by_name("capture.json").unwrap().read_to_string(&mut text).unwrap();
    let mut manifest = serde_json::from_str(&text).unwrap();
    edit(&mut manifest);
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // The manifest is the last member.
    (0..old.len() - 1).for_each(|index| new.raw_copy_file(old.by_index(index).unwrap()).unwrap());
    new.start_file("capture.json", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    new.write_all(manifest.to_string().as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

#[test]
fn damaged_and_newer_files_are_refused_by_name() {
    let good = std::fs::read(in_tests("fixtures/version-1-scene.texcap")).unwrap();
    let set =
        |place: &str, value: Value| edited(&good, |manifest| *manifest.pointer_mut(place).unwrap() = value);
    let mut flipped = good.clone();
    flipped[100] ^= 0x10;
    let many_cases = edited(&good, |manifest| {
        let cases = &mut manifest["groups"][0]["cases"];
        cases[0]["count"] = (1 << 26).into();
        *cases = vec![cases[0].clone(); 10].into();
    });
    for (bytes, message) in [
        (Vec::new(), "not a Texelscope recording"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (flipped, "is damaged"),
        (set("/version", 2.into()), "has version 2, and this Texelscope reads up to 1"),
        (set("/format", "other".into()), "not a Texelscope recording"),
        (set("/groups/0/cases/0/count", 5.into()), "is damaged"),
        (set("/groups/0/cases/0/count", (1u64 << 40).into()), "over the limit"),
        (set("/groups/0/cases/0/texture", 7.into()), "no texture 7"),
        (set("/groups/0/cases/0/queries", "gone".into()), "gone"),
        (set("/groups/0/cases/0/answer/kind", "u64".into()), "bytes, not"),
        (set("/textures/0/size/0", 4_000_000_000u32.into()), "over the limit"),
        (set("/textures/0/sha256", "00".into()), "is damaged"),
        (many_cases, "would unpack to over"),
    ] {
        let error = Recording::read(Cursor::new(bytes)).unwrap_err();
        assert!(matches!(&error, Error::Input(text) if text.contains(message)), "{message}: {error}");
    }
    let with_more = edited(&good, |manifest| manifest["added_later"] = true.into());
    Recording::read(Cursor::new(with_more)).unwrap();

    // Any one wrong byte is either refused, or lies where it changes nothing.
    let samples = |bytes: &[u8]| {
        Ok::<_, Error>(RecordedView::of(&Recording::read(Cursor::new(bytes))?)?.samples.words().to_vec())
    };
    let (right, mut rng) = (samples(&good).unwrap(), fastrand::Rng::with_seed(5));
    for _ in 0..300 {
        let mut bytes = good.clone();
        bytes[rng.usize(..good.len())] ^= rng.u8(1..);
        assert!(samples(&bytes).ok().is_none_or(|words| words == right));
    }
}

/// These files were written by the first release. They must never be made again.
#[test]
fn recordings_of_version_1_still_open_and_replay() {
    let scene = Recording::load(&in_tests("fixtures/version-1-scene.texcap")).unwrap();
    let view = RecordedView::of(&scene).unwrap();
    assert_eq!(
        (view.identity.backend, view.scene.unwrap().size, view.descriptor.mipmap_level_bias),
        (BackendKind::Model, [16, 9], 0.5)
    );
    assert!(verify(&scene, Model::new(), None).iter().map(|group| group.outcome).eq([Outcome::Identical; 2]));

    let suite = Recording::load(&in_tests("fixtures/version-1-suite.texcap")).unwrap();
    assert!(suite.cases().any(|case| case.descriptor.border_color[3].to_bits() == 0xffff_fffe));
    // Hardware may yet correct the model where it is not confirmed, and this file stays as it is.
    assert_model_agrees(&suite, Standing::Confirmed);

    let wide = RecordedView::load(&in_tests("fixtures/version-1-queries.texcap")).unwrap();
    assert_eq!(wide.samples.integers(0), Some([0x1234_5678_9abc_def0, 0, 0, 0]));
    let same_texels =
        Texture::new(wide.texture.layout, vec![vec![0x1234_5678_9abc_def0u64; 1500 * 1500].into()]);
    assert!(wide.texture.embedded.is_none() && wide.texture.check(&same_texels.unwrap()).is_ok());
}

/// Where the model claims at least this standing, it must give the recorded bits.
fn assert_model_agrees(recording: &Recording, weakest: Standing) {
    let cases = verify(recording, Model::new(), Some(0.0)).into_iter().flat_map(|group| group.cases);
    let claimed: Vec<_> =
        cases.filter(|case| case.standing.is_some_and(|standing| standing <= weakest)).collect();
    let wrong: Vec<_> = claimed.iter().filter(|case| case.outcome != Outcome::Identical).collect();
    assert!(!claimed.is_empty() && wrong.is_empty(), "{}: {wrong:#?}", recording.identity);
}

#[test]
#[ignore = "needs a recording from an NVIDIA GPU in tests/captures"]
fn needs_captures_the_model_reproduces_every_nvidia_recording() {
    let paths: Vec<_> =
        std::fs::read_dir(in_tests("captures")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let recording = Recording::load(&path).unwrap();
        let Identity { backend, device, .. } = &recording.identity;
        assert!(*backend == BackendKind::Cuda && !device.contains("stand-in"), "{path:?} is not from a GPU");
        assert_model_agrees(&recording, Standing::MeasuredByOthers);
    }
}

#[test]
#[ignore = "needs a C compiler and cuda.h"]
fn needs_tools_the_whole_suite_goes_through_the_driver_with_its_rejections() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stand-in.texcap");
    let output = stand_in::inject(texelscope().args(["capture", "-o"]).arg(&path)).output().unwrap();
    assert!(
        output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("leaked"),
        "{output:?}"
    );
    let recording = Recording::load(&path).unwrap();
    assert!(recording.identity.device.contains("not a GPU"));
    let mut refused = 0;
    for case in recording.cases() {
        match &case.answer {
            Answer::Unsupported(reason) if case.runtime_error.as_deref() == Some("cudaErrorInvalidValue") => {
                assert!(
                    reason.ends_with("cuTexObjectCreate answered CUDA_ERROR_INVALID_VALUE (1)"),
                    "{reason}"
                );
                refused += 1;
            }
            answer => assert!(
                matches!(answer, Answer::Samples(_)) && case.notes.is_empty(),
                "{}: {answer:?}",
                case.name
            ),
        }
    }
    assert_eq!(refused, 3);

    // A failure part of the way through still leaves a file, and an error.
    let mut failing = texelscope();
    failing.args(["capture", "--group", "gather", "-o"]).arg(&path).env("STAND_IN_FAIL", "cuMemcpyDtoH_v2:2");
    assert_fails(stand_in::inject(&mut failing).output().unwrap(), 3, "the recording is incomplete");
    let recording = Recording::load(&path).unwrap();
    assert!(matches!(
        recording.groups[0].cases[..],
        [Case { answer: Answer::Failed(_), .. }, Case { answer: Answer::Samples(_), .. }, ..]
    ));
}
