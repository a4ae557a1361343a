//! Damaged files, and the files that are kept in the repository.

use super::*;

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
