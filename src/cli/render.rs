use super::Status;
use super::options::Shared;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: Args) -> Result<Status> {
    args.shared.preset()?;
    Err(Error::Unsupported("render is not built yet".into()))
}
