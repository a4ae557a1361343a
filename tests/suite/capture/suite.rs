//! What the standard suite covers.

use super::*;

/// The whole suite on `exact`, whose results use every bit and so deflate worse than a GPU's.
static SUITE: LazyLock<Recording> = LazyLock::new(|| record(&Exact::new(), &[]));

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
