//! The window.
//!
//! Controls only edit [`settings::Settings`]. In each frame [`session`] brings the texture, the sources and
//! the pictures up to date with them, in background jobs, and describes the result as a [`panel::Shown`].

mod bar;
pub mod code;
mod command;
mod controls;
pub mod dialog;
pub mod differences;
mod document;
mod examples;
pub mod footprint;
mod inspector;
pub mod job;
pub mod levels;
mod notices;
pub mod panel;
mod perform;
mod prompts;
pub mod quality;
pub mod render;
mod saved;
mod session;
mod settings;
mod sources;
mod status;
pub mod sweep;
pub mod theme;
mod transfer;
mod viewer;
pub mod widgets;
mod window;

use std::path::PathBuf;

use eframe::egui::ViewportBuilder;
pub use window::Window;

use crate::descriptor::Overrides;
use crate::preset::{self, Preset};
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

/// The size that the window asks for, in points.
const START_SIZE: [f32; 2] = [1560.0, 900.0];

/// Shows the window until it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let window = Window::new(launch, preset::config_dir())?;
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"));
    let viewport = ViewportBuilder::default()
        .with_app_id("texelscope")
        .with_icon(icon.expect("the icon is a PNG"))
        .with_inner_size(START_SIZE)
        .with_min_inner_size([1080.0, 540.0]);
    // Dithering would change the pictures' pixels.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native("Texelscope", options, Box::new(|_| Ok(Box::new(window)))).map_err(|error| {
        Error::Unavailable(match error {
            eframe::Error::Wgpu(_) => "the window needs a Vulkan, Metal, Direct3D 12 or OpenGL driver; on \
                                       Debian or Ubuntu, install mesa-vulkan-drivers and libvulkan1"
                .into(),
            eframe::Error::WinitEventLoop(_) => "there is no display for the window; set DISPLAY or \
                                                 WAYLAND_DISPLAY, or use `texelscope compare`, which needs none"
                .into(),
            other => format!("the window could not be opened: {other}"),
        })
    })
}
