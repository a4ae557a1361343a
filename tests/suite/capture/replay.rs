//! Outcomes of a replay, and the two commands.

use super::*;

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
