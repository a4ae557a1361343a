use super::Status;
use super::options::Shared;
use crate::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Side A: a backend, capture:PATH, truth, or your own output [default: cuda, else model]
    #[arg(short, long = "backend", value_name = "SIDE")]
    a: Option<String>,
    /// Side B [default: wgpu, else exact]
    #[arg(short, value_name = "SIDE")]
    b: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

#[cfg(feature = "app")]
pub fn run(Args { a, b, shared }: Args) -> Result<Status> {
    let preset = Some(shared.preset()?).filter(|preset| *preset != crate::preset::Preset::default());
    let overrides_b = shared.settings.overrides_b()?;
    crate::app::run(crate::app::Launch { file: shared.file, preset, overrides_b, a, b })?;
    Ok(Status::Done)
}

#[cfg(not(feature = "app"))]
pub fn run(_: Args) -> Result<Status> {
    Err(crate::Error::Unavailable("this build has no window; see --help for the commands".into()))
}
