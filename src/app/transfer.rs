//! What comes in and goes out: file dialogs, dropped files and the clipboard.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Event};
use tempfile::TempDir;

use super::Window;
use super::command::Command;
use super::dialog::Dialog;
use super::job::Job;
use super::panel::{self, SIDES, Shown};
use super::prompts::Prompt;
use super::settings::absolute;
use crate::preset::Preset;
use crate::report::output::{self, FileKind};
use crate::report::picture::{AlphaView, Display, Picture};
use crate::report::source::SourceName;
use crate::scene::SceneKind;
use crate::support::files;
use crate::texture::load::EXTENSIONS;
use crate::{Error, Result, bad_input};

const CODE: [&str; 10] = ["c", "cc", "cpp", "cu", "cuh", "h", "hpp", "hip", "py", "rs"];

/// What a file dialog is open for. A picture is 0 or 1 for a side, or 2 for their difference.
#[derive(Clone, Copy, Default)]
pub enum Purpose {
    #[default]
    Open,
    OpenRaw,
    LoadPreset,
    SavePreset,
    SavePicture(usize),
    SaveReport,
    Recording(usize),
    Output(usize),
}

enum Pasted {
    Picture(PathBuf),
    Text(String),
}

#[derive(Default)]
pub struct Transfers {
    dialog: Dialog,
    purpose: Purpose,
    /// Files that are being written. Each job gives a sentence.
    pub saving: Vec<Job<String>>,
    pasting: Job<Pasted>,
    /// Where pasted pictures live until the window closes.
    pasted: Option<TempDir>,
}

impl Transfers {
    pub fn was_pasted(&self, file: &Path) -> bool {
        self.pasted.as_ref().is_some_and(|folder| file.starts_with(folder))
    }
}

impl Window {
    pub(super) fn ask(&mut self, ctx: &Context, purpose: Purpose) {
        if self.transfers.dialog.is_open() {
            return self.notices.say("A file dialog is already open");
        }
        let file = self.session.settings.file.file_stem().unwrap_or_default().to_string_lossy();
        let stem = file.trim_start_matches(crate::texture::patterns::PREFIX);
        let (dialog, presets) = (&mut self.transfers.dialog, [("Presets", &["toml"][..])]);
        self.transfers.purpose = purpose;
        match purpose {
            Purpose::Open => dialog.open(ctx, "Open a texture", &[("Textures", EXTENSIONS)]),
            Purpose::OpenRaw => dialog.open(ctx, "Open raw texels", &[]),
            Purpose::LoadPreset => dialog.open(ctx, "Load a preset", &presets),
            Purpose::SavePreset => dialog.save(ctx, "Save the preset", &format!("{stem}.toml"), &presets),
            Purpose::SavePicture(picture) => {
                let name = format!("{stem}-{}.png", SIDES.get(picture).unwrap_or(&"difference"));
                let kinds = [("The picture", &["png"][..]), ("The raw samples", &["exr", "npy"])];
                dialog.save(ctx, "Save the picture", &name, &kinds[..if picture < 2 { 2 } else { 1 }]);
            }
            Purpose::SaveReport => {
                dialog.save(ctx, "Save a report", &format!("{stem}.html"), &[("Pages", &["html"])])
            }
            Purpose::Recording(_) => dialog.open(ctx, "Open a recording", &[]),
            Purpose::Output(_) => {
                dialog.open(ctx, "Open your own output", &[("Pictures and arrays", EXTENSIONS)])
            }
        }
    }

    /// Takes in whatever has arrived since the last frame.
    pub(super) fn receive(&mut self, ctx: &Context) {
        if let Some(path) = self.transfers.dialog.take() {
            path.and_then(|path| self.answered(ctx, path)).unwrap_or_else(|error| self.notices.fail(error));
        }
        self.transfers.saving.retain_mut(|job| match job.take() {
            Some(Ok(message)) => {
                self.notices.say(message);
                false
            }
            Some(Err(error)) => {
                self.notices.fail(error);
                false
            }
            None => job.is_running(),
        });
        match self.transfers.pasting.take() {
            Some(Ok(Pasted::Picture(file))) => self.open(&file),
            Some(Ok(Pasted::Text(text))) => self.take_text(text),
            Some(Err(error)) => self.notices.fail(error),
            None => {}
        }
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            self.take_file(file.path());
        }
        if ctx.text_edit_focused() {
            return;
        }
        let selecting = ctx.with_plugin(|labels: &mut eframe::egui::text_selection::LabelSelectionState| {
            labels.has_selection()
        });
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::Copy if selecting != Some(true) => self.perform(ctx, Command::CopyPicture),
                Event::Paste(text) => self.take_text(text),
                // egui's copy is premultiplied, which loses the colour under alpha.
                Event::PasteImage(_) => self.paste(ctx),
                _ => {}
            }
        }
    }

    fn answered(&mut self, ctx: &Context, path: PathBuf) -> Result<()> {
        let sources = &mut self.session.settings.sources;
        match self.transfers.purpose {
            Purpose::Open => self.take_file(&path),
            Purpose::OpenRaw => self.prompt = Some(Prompt::RawLayout(path, String::new())),
            Purpose::LoadPreset => self.use_preset(Preset::load(&path)),
            Purpose::Recording(side) => sources[side] = Some(SourceName::Recording(absolute(&path))),
            Purpose::Output(side) => sources[side] = Some(SourceName::Output(absolute(&path))),
            Purpose::SavePreset => {
                let preset = self.preset();
                self.save(ctx, path, "toml", move |_, path, _| preset.save(path))?;
            }
            Purpose::SavePicture(picture) => {
                let gain = self.viewer.gain;
                self.save(ctx, path, "png", move |shown, path, _| save_picture(shown, picture, gain, path))?;
            }
            Purpose::SaveReport => self.save(ctx, path, "html", super::differences::save_report)?,
        }
        Ok(())
    }

    /// Writes in the background. A name without an extension gets `extension`.
    fn save(
        &mut self,
        ctx: &Context,
        mut path: PathBuf,
        extension: &str,
        write: impl FnOnce(&Shown, &Path, &crate::Task) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let Some(shown) = self.shown().cloned() else { return Ok(()) };
        // The dialog asked about replacing the name as typed, and not this one.
        if path.extension().is_none() && path.set_extension(extension) && path.exists() {
            bad_input!("{} already exists; give its whole name to replace it", path.display());
        }
        let mut job = Job::default();
        job.start(ctx, move |task| write(&shown, &path, task).map(|()| format!("Saved {}", path.display())));
        self.transfers.saving.push(job);
        Ok(())
    }

    fn take_file(&mut self, path: &Path) {
        match files::extension(path).as_str() {
            "toml" => self.use_preset(Preset::load(path)),
            "raw" | "bin" => self.prompt = Some(Prompt::RawLayout(path.into(), String::new())),
            extension if CODE.contains(&extension) => match files::read_text(path) {
                Ok(source) => self.code.open_import(Some(source)),
                Err(error) => self.notices.fail(error),
            },
            _ => self.open(path),
        }
    }

    fn take_text(&mut self, text: String) {
        let path = Path::new(text.trim().trim_matches('"').trim_start_matches("file://"));
        if path.is_file() {
            self.take_file(path);
        } else if text.to_lowercase().lines().any(|line| line.trim() == "[descriptor]") {
            self.use_preset(text.parse());
        } else {
            self.code.open_import(Some(text));
        }
    }

    pub(super) fn paste(&mut self, ctx: &Context) {
        let folder = match self.transfers.pasted.take().map_or_else(TempDir::new, Ok) {
            Ok(folder) => self.transfers.pasted.insert(folder).path().to_owned(),
            Err(cause) => {
                return self.notices.fail(Error::input(cause).about("There is no temporary folder"));
            }
        };
        self.transfers.pasting.start(ctx, move |_| {
            let empty = |_| Error::input("The clipboard holds no picture and no text");
            let mut clipboard = arboard::Clipboard::new().map_err(empty)?;
            let Ok(image) = clipboard.get_image() else {
                return clipboard.get_text().map(Pasted::Text).map_err(empty);
            };
            let size = [image.width as u32, image.height as u32];
            let file =
                folder.join(format!("pasted-{}.png", 1 + folder.read_dir().map_or(0, Iterator::count)));
            files::write(&file, &Picture { size, pixels: image.bytes.as_chunks().0.to_vec() }.png())?;
            Ok(Pasted::Picture(file))
        });
    }

    pub(super) fn copy_picture(&mut self, ctx: &Context) {
        let Some(shown) = self.shown() else { return };
        let chosen = self.viewer.chosen(self.saved.look.view);
        match picture(shown, chosen, self.viewer.gain) {
            Ok(picture) => {
                ctx.copy_image(panel::image(&picture));
                self.notices
                    .say(format!("Copied the picture of {}", SIDES.get(chosen).unwrap_or(&"the difference")));
            }
            Err(error) => self.notices.fail(error),
        }
    }
}

fn samples(shown: &Shown, side: usize) -> Result<&crate::Samples> {
    let missing = || Error::Unavailable(format!("Side {} has no finished picture", SIDES[side]));
    shown.samples[side].as_ref().ok_or_else(missing)
}

/// A pane's picture for other programs, with its alpha and not the checker behind it.
fn picture(shown: &Shown, picture: usize, gain: f32) -> Result<Picture> {
    let alpha = if shown.display.alpha == AlphaView::Checker { AlphaView::Keep } else { shown.display.alpha };
    let display = Display { alpha, ..shown.display };
    let (Shown { texture, scene, .. }, side) = (shown, picture % 2);
    let effective = shown.panes[side].clone()?.effective(texture)?;
    let first = samples(shown, side)?;
    Ok(match picture {
        2 => {
            let scale = crate::analysis::compare::Scale::of(texture, &effective, scene.fetch);
            super::render::difference([first, samples(shown, 1)?], scene.grid(), &scale, gain)
        }
        _ if scene.kind == SceneKind::Line => Picture::graph(first, scene.size, texture.format().channels),
        _ => display.picture(first, scene.size, texture, &effective),
    })
}

fn save_picture(shown: &Shown, which: usize, gain: f32, path: &Path) -> Result<()> {
    let kinds = [FileKind::Png, FileKind::Exr, FileKind::Npy];
    let bytes = match FileKind::of(path, &kinds[..if which < 2 { 3 } else { 1 }])? {
        FileKind::Exr => output::exr(samples(shown, which)?, shown.scene.grid())?,
        FileKind::Npy => output::npy(samples(shown, which)?, Some(shown.scene.grid())),
        _ => picture(shown, which, gain)?.png(),
    };
    files::write(path, &bytes)
}
