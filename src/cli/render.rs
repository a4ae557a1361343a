use std::path::PathBuf;

use super::options::{BackendArg, Shared};
use super::sample::Provenance;
use super::{Status, terminal};
use crate::report::output::{self, FileKind};
use crate::report::picture::{Display, Picture};
use crate::scene::SceneKind;
use crate::support::{files, names};
use crate::{Result, bad_input, descriptor};

const EXAMPLES: &str = "\
Examples:
  texelscope render floor.dds --set maxAnisotropy=16 -o floor.png
  texelscope render scan.npy --scene slice --backend exact -o slice.npy";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PNG is the picture as shown; EXR and NPY keep the raw samples
    #[arg(short, long, value_name = "OUT.png|exr|npy")]
    output: PathBuf,
    #[command(flatten)]
    backend: BackendArg,
    /// For a PNG of data, the stored numbers shown as black and white [default: the texture's range]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = parse_range)]
    range: Option<[f64; 2]>,
    #[command(flatten)]
    shared: Shared,
}

fn parse_range(text: &str) -> Result<[f64; 2]> {
    match names::list(text)[..] {
        [low, high] => Ok([names::parse_finite(low)?, names::parse_finite(high)?]),
        _ => bad_input!("give two numbers"),
    }
}

pub fn run(args: Args) -> Result<Status> {
    let kind = FileKind::of(&args.output, &[FileKind::Png, FileKind::Exr, FileKind::Npy])?;
    args.shared.check_output(Some(&args.output), &[])?;
    let setup = args.shared.setup()?;
    let (texture, scene) = (&setup.texture, &setup.scene);
    let effective = descriptor::check(&setup.descriptor, texture.layout()).effective()?;
    let queries = scene.queries(texture.layout(), effective.normalized_coords)?;
    let backend = args.backend.open()?;
    let samples =
        terminal::with_progress(|task| backend.sample_in(task, texture, &setup.descriptor, &queries))?;

    let bytes = match kind {
        FileKind::Png if scene.kind == SceneKind::Line => {
            Picture::graph(&samples, scene.size, texture.format().channels).png()
        }
        FileKind::Png => Display { range: args.range, ..Display::default() }
            .picture(&samples, scene.size, texture, &effective)
            .png(),
        FileKind::Exr => output::exr(&samples, scene.grid())?,
        FileKind::Npy | FileKind::Csv => output::npy(&samples, Some(scene.grid())),
    };
    files::write(&args.output, &bytes)?;
    let provenance = Provenance::new(&*backend, texture, &effective, scene.fetch);
    if args.shared.json() {
        terminal::print_json(&provenance);
    } else {
        provenance.note();
    }
    Ok(Status::Done)
}
