//! The window.

pub mod code;
pub mod dialog;
pub mod differences;
pub mod footprint;
pub mod job;
pub mod levels;
pub mod panel;
pub mod quality;
pub mod sweep;
pub mod theme;
pub mod widgets;

use std::path::PathBuf;

use crate::descriptor::Overrides;
use crate::preset::Preset;
use crate::{Error, Result};

/// What the command line asks of the window.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub file: Option<PathBuf>,
    /// None when no option was given. The last settings are then restored.
    pub preset: Option<Preset>,
    pub overrides_b: Overrides,
    pub a: Option<String>,
    pub b: Option<String>,
}

/// Shows the window until it is closed.
pub fn run(_launch: Launch) -> Result<()> {
    Err(Error::Unavailable("the window is not built yet".into()))
}
