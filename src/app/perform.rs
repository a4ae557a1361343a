//! What each command, and each action of a panel, does.

use std::path::Path;

use eframe::egui::{Context, ViewportCommand};

use super::Window;
use super::command::Command;
use super::examples::EXAMPLES;
use super::panel::Action;
use super::prompts::Prompt;
use super::settings::Settings;
use super::transfer::Purpose;
use super::viewer::{self, View};
use crate::preset::Preset;
use crate::scene::Camera;
use crate::{Descriptor, Error, Result};

/// Stops of exposure for one key press.
const EXPOSURE_STEP: f32 = 0.5;

impl Window {
    pub(super) fn can(&self, command: Command) -> bool {
        use Command::*;
        let (history, shown) = (&self.session.history, self.shown().is_some());
        match command {
            Undo => history.peek(-1).is_some(),
            Redo => history.peek(1).is_some(),
            CopyPicture | SavePicture | SaveReport | Export | Import | SavePreset | KeepPreset => shown,
            ResetDescriptor | LoadPreset => shown && !self.session.is_locked(),
            OneToOne | Drift => shown && !self.session.is_still(),
            _ => true,
        }
    }

    /// Whether a command that switches something has it on.
    pub(super) fn is_on(&self, ctx: &Context, command: Command) -> Option<bool> {
        match command {
            Command::Grid => Some(self.saved.look.grid),
            Command::Drift => Some(self.viewer.drift_start.is_some()),
            Command::Controls => Some(self.saved.look.controls),
            Command::Inspector => Some(self.inspector_is_open(ctx)),
            _ => None,
        }
    }

    pub(super) fn perform(&mut self, ctx: &Context, command: Command) {
        if command == Command::Undo {
            // A change that is still loading or in motion is not in the history yet.
            self.session.history.record(&self.session.settings);
        }
        if !self.can(command) {
            return;
        }
        let on = self.is_on(ctx, command) == Some(true);
        let (look, viewer, session) = (&mut self.saved.look, &mut self.viewer, &mut self.session);
        match command {
            Command::Open => self.ask(ctx, Purpose::Open),
            Command::OpenRaw => self.ask(ctx, Purpose::OpenRaw),
            Command::Reload => session.loader.reload(),
            Command::Paste => self.paste(ctx),
            Command::CopyPicture => self.copy_picture(ctx),
            Command::SavePicture => {
                self.ask(ctx, Purpose::SavePicture(self.viewer.chosen(self.saved.look.view)))
            }
            Command::SaveReport => self.ask(ctx, Purpose::SaveReport),
            Command::Export => self.code.open_export(),
            Command::Import => self.code.open_import(None),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo | Command::Redo => {
                let step = session.history.go(if command == Command::Undo { -1 } else { 1 });
                step.into_iter().for_each(|settings| session.settings = settings);
            }
            Command::ResetDescriptor => {
                (session.settings.preset.descriptor, session.settings.overrides_b) = Default::default();
            }
            Command::LoadPreset => self.ask(ctx, Purpose::LoadPreset),
            Command::SavePreset => self.ask(ctx, Purpose::SavePreset),
            Command::KeepPreset => self.prompt = Some(Prompt::PresetName(String::new())),
            Command::SideBySide => look.view = View::SideBySide,
            Command::Wipe => look.view = View::Wipe,
            Command::Flip => look.view = View::Flip,
            Command::Difference => look.view = View::Difference,
            Command::OtherSide if look.view == View::Flip => viewer.front = 1 - viewer.front,
            Command::OtherSide => look.view = View::Flip,
            Command::Fit if viewer.magnifier.take().is_some() || session.is_still() => {}
            Command::Fit => session.edit_scene(|scene, _| scene.camera = Camera::default()),
            Command::OneToOne => {
                viewer.magnifier = None;
                session.edit_scene(|scene, layout| *scene = scene.one_to_one(layout));
            }
            Command::ResetDisplay => viewer.display = viewer::DISPLAY,
            Command::Brighter => viewer.display.exposure += EXPOSURE_STEP,
            Command::Darker => viewer.display.exposure -= EXPOSURE_STEP,
            Command::NextChannel => {
                let channels =
                    session.shown.as_ref().map_or(0, |shown| shown.texture.format().channels.into());
                viewer.display.solo =
                    Some(viewer.display.solo.map_or(0, |lane| lane + 1)).filter(|&lane| lane < channels);
            }
            Command::Grid => look.grid = !on,
            Command::Drift => viewer.drift_start = (!on).then(|| ctx.time()),
            Command::Controls => look.controls = !on,
            Command::Inspector => look.inspector = Some(!on),
            Command::Unpin => viewer.pinned = None,
            Command::Shortcuts => self.prompt = Some(Prompt::Shortcuts),
        }
    }

    pub(super) fn act(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::SetTextureOptions(_) if self.session.is_locked() => {
                self.notices.fail(super::session::LOCKED);
            }
            Action::SetDescriptor(descriptor) => self.set_descriptor(0, &descriptor),
            Action::SetDescriptorB(descriptor) => self.set_descriptor(1, &descriptor),
            Action::SetSource(side, name) => self.session.settings.sources[side] = Some(name),
            Action::SetTextureOptions(options) => self.session.settings.preset.texture = options,
            Action::ShowMap(map) => self.viewer.show_map(ctx, map),
            Action::Pin(pixel) => self.viewer.pinned = Some(pixel),
            Action::Message(message) => self.notices.say(message),
            Action::Error(error) => self.notices.fail(error),
        }
    }

    fn set_descriptor(&mut self, side: usize, descriptor: &Descriptor) {
        if self.session.sources.sides[side].recording().is_some() {
            self.notices.fail(super::session::LOCKED);
        } else if let Some(shown) = &self.session.shown {
            self.session.settings.set_descriptor(side, &shown.texture, descriptor);
        }
    }

    pub(super) fn open(&mut self, file: &Path) {
        let settings = self.session.applied().unwrap_or(&self.session.settings);
        let is_example = EXAMPLES.iter().any(|example| example.settings.file == settings.file);
        let own = self.before_example.take().filter(|_| is_example);
        let mut other = own.as_ref().unwrap_or(settings).for_file(file);
        // A recording that only names its texture is waiting for this file.
        if self
            .session
            .sources
            .sides
            .iter()
            .any(|slot| slot.recording().is_some_and(|view| view.texture.embedded.is_none()))
        {
            other = Settings { file: other.file, ..settings.clone() };
        }
        if other.file == settings.file {
            self.session.take_back();
            return self.session.loader.reload();
        }
        self.session.settings = other;
        self.notices.lesson = None;
    }

    pub(super) fn use_preset(&mut self, preset: Result<Preset>) {
        match preset {
            Ok(_) if self.session.is_locked() => self.notices.fail(super::session::LOCKED),
            Ok(preset) => self.session.settings.apply(preset),
            Err(error) => self.notices.fail(error),
        }
    }

    /// The settings as a preset. It names no size unless the user did, so that it fills any window.
    pub(super) fn preset(&self) -> Preset {
        let mut preset = self.shown().map(|shown| shown.preset.clone()).unwrap_or_default();
        preset.scene.size = self.session.settings.preset.scene.size;
        preset
    }

    /// Starts a new process, which restores the settings, and ends this one.
    pub(super) fn restart(&mut self, ctx: &Context) {
        self.write();
        match std::env::current_exe().and_then(|program| std::process::Command::new(program).spawn()) {
            Ok(_) => ctx.send_viewport_cmd(ViewportCommand::Close),
            Err(cause) => self.notices.fail(Error::input(cause).about("Texelscope could not restart")),
        }
    }
}
