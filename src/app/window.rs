//! The window's state, and the order of one frame.

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Frame, Margin, Panel, Ui, ViewportCommand, Visuals};

use super::code::Code;
use super::command::Command;
use super::controls::Controls;
use super::inspector::Inspector;
use super::notices::Notices;
use super::panel::{Action, Shown};
use super::prompts::Prompt;
use super::saved::Saved;
use super::session::{Presentation, Session};
use super::settings::{Settings, absolute, is_path};
use super::transfer::Transfers;
use super::viewer::Viewer;
use super::{Launch, job, status, theme};
use crate::Result;
use crate::report::source::SourceName;
use crate::support::files;

/// Seconds after a turn of the wheel, or a resize, for which it counts as a drag.
const GESTURE: f64 = 0.2;
/// Seconds after a change before the settings are written.
const SAVE_DELAY: f64 = 2.0;
/// From this width on, the right panel starts out open.
const WIDE: f32 = 1400.0;

/// The whole window, as eframe or a test harness runs it.
#[derive(Default)]
pub struct Window {
    pub(super) session: Session,
    pub(super) saved: Saved,
    pub(super) viewer: Viewer,
    pub(super) notices: Notices,
    pub(super) transfers: Transfers,
    pub(super) prompt: Option<Prompt>,
    pub(super) code: Code,
    /// The user's own settings, while an example's are shown.
    pub(super) before_example: Option<Settings>,
    controls: Controls,
    inspector: Inspector,
    /// The folder of the saved settings, what was last written there, and when to write next.
    config: Option<PathBuf>,
    written: Saved,
    write_at: Option<f64>,
    started: bool,
    menu_was_open: bool,
    /// The size of a pane, and when the last gesture ends.
    gesture: ([u32; 2], f64),
}

impl Window {
    /// `config` is the folder in which settings are kept between runs.
    pub fn new(launch: Launch, config: Option<PathBuf>) -> Result<Self> {
        let mut notices = Notices::default();
        let saved = config.as_deref().map(Saved::load).transpose();
        let mut saved = saved.inspect_err(|error| notices.fail(error)).ok().flatten().unwrap_or_default();
        let Launch { file, preset, overrides_b, a, b } = launch;
        if let Some(file) = file.as_deref().filter(|file| is_path(file)) {
            // A mistyped name or command is best answered in the terminal.
            file.metadata().map_err(|cause| files::error(file, cause))?;
        }
        let file = file.as_deref().map(absolute);
        // The last settings belong to the last file. Any other starts from the defaults.
        let restore = preset.is_none() && file.as_ref().is_none_or(|file| *file == saved.settings.file);
        let mut settings = if restore { saved.settings.clone() } else { Settings::default() };
        if !restore {
            saved.look.view = Default::default();
        }
        settings.file = file.unwrap_or(settings.file);
        settings.preset = preset.unwrap_or(settings.preset);
        if !overrides_b.is_empty() {
            settings.overrides_b = overrides_b;
        }
        for (source, name) in settings.sources.iter_mut().zip([a, b]) {
            *source = match name.map(|name| name.parse()).transpose()? {
                Some(SourceName::Recording(path)) => Some(SourceName::Recording(absolute(&path))),
                Some(SourceName::Output(path)) => Some(SourceName::Output(absolute(&path))),
                name => name.or(source.take()),
            };
        }
        Ok(Self {
            session: Session::new(settings, saved.settings.clone()),
            written: saved.clone(),
            saved,
            notices,
            config,
            ..Self::default()
        })
    }

    /// What is on the screen, once a texture has loaded.
    pub fn shown(&self) -> Option<&Shown> {
        self.session.shown.as_ref()
    }

    /// Whether the pictures are the final ones for the settings.
    pub fn is_settled(&self) -> bool {
        self.session.is_settled()
    }

    pub(super) fn inspector_is_open(&self, ctx: &Context) -> bool {
        self.saved.look.inspector.unwrap_or(ctx.content_rect().width() >= WIDE)
    }

    fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        if !std::mem::replace(&mut self.started, true) {
            theme::install(ctx);
        }
        ctx.set_theme(self.saved.look.theme);
        self.receive(ctx);
        if !self.menu_was_open {
            Command::pressed(ctx).into_iter().for_each(|command| self.perform(ctx, command));
        }
        self.advance(ctx);

        let (shown, mut actions) = (self.shown().cloned(), Vec::new());
        let frame = |x, y| {
            Frame::new().fill(ctx.global_style().visuals.panel_fill).inner_margin(Margin::symmetric(x, y))
        };
        Panel::top("bar").frame(frame(8, 6)).resizable(false).show(ui, |ui| self.bar(ui));
        if let Some(shown) = &shown {
            if self.saved.look.controls {
                let panel = Panel::left("controls").frame(frame(0, 0)).resizable(false).exact_size(302.0);
                panel.show(ui, |ui| self.controls.ui(ui, &mut self.session, &mut self.viewer.display, shown));
            }
            if self.inspector_is_open(ctx) {
                let panel = Panel::right("inspector").frame(frame(10, 8)).default_size(340.0);
                let widest = (ui.available_width() - 420.0).max(340.0);
                let contents = |ui: &mut Ui| self.inspector.ui(ui, self.saved.look.tab, shown, &mut actions);
                ui.name_inputs("Analysis width", |ui| panel.size_range(300.0..=widest).show(ui, contents));
            }
            self.notices.lesson_ui(ui);
            let panel = Panel::bottom("status").frame(frame(10, 4)).resizable(false);
            panel.show(ui, |ui| status::ui(ui, &self.session, shown, &mut actions));
        }
        let centre =
            CentralPanel::no_frame().frame(frame(0, 0)).show(ui, |ui| self.centre(ui, shown.as_ref()));
        self.notices.ui(ctx, centre.inner);
        self.show_prompt(ctx);
        shown.iter().for_each(|shown| self.code.ui(ui, shown, &mut actions));

        if !actions.is_empty() {
            ctx.request_repaint();
        }
        actions.into_iter().for_each(|action: Action| self.act(ctx, action));
        self.advance(ctx);
        let state = |shown: Option<&Shown>| shown.map(|shown| (shown.revision, shown.busy));
        if state(self.shown()) != state(shown.as_ref()) {
            ctx.request_repaint();
        }
        self.menu_was_open = ctx.any_popup_open();
        job::cancel_hidden(ctx);
        self.keep(ctx);
    }

    /// Brings what is shown up to date with the settings.
    fn advance(&mut self, ctx: &Context) {
        let (now, pane) = (ctx.time(), self.viewer.pane);
        let wheel = ctx.input(|input| input.is_scrolling() || input.zoom_delta() != 1.0);
        if pane != self.gesture.0 || (wheel && self.viewer.hovered.is_some()) {
            self.gesture = (pane, now + GESTURE);
        }
        if now < self.gesture.1 {
            ctx.request_repaint_after_secs((self.gesture.1 - now) as f32);
        }
        let presentation = Presentation {
            pane,
            display: self.viewer.display,
            gain: self.viewer.gain_in(self.saved.look.view),
            dragging: now < self.gesture.1 || ctx.dragged_id().is_some(),
            drifted: self.viewer.drift_start.map(|start| now - start),
        };
        self.viewer.drift_start.take_if(|_| self.session.is_still());
        if self.viewer.drift_start.is_some() {
            ctx.request_repaint();
        }
        let before = self.shown().map(|shown| (shown.file.clone(), shown.stored.id().clone()));
        self.session.update(ctx, presentation).unwrap_or_else(|error| self.notices.fail(error));
        let Some(shown) = &mut self.session.shown else { return };
        self.viewer.annotate(shown);
        if before.as_ref().is_some_and(|(_, stored)| stored != shown.stored.id()) {
            self.notices.error = None;
        }
        if before.as_ref().is_none_or(|(file, _)| *file != shown.file) {
            let file = PathBuf::from(&shown.file);
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            ctx.send_viewport_cmd(ViewportCommand::Title(format!("{name} - Texelscope")));
            if is_path(&file) && !self.transfers.was_pasted(&file) {
                self.saved.remember(&file);
            }
            if before.is_some() {
                self.viewer.forget_texture();
            }
        }
    }

    /// Writes the settings a moment after they change.
    fn keep(&mut self, ctx: &Context) {
        if let Some(applied) =
            self.session.applied().filter(|applied| !self.transfers.was_pasted(&applied.file))
        {
            self.saved.settings.clone_from(applied);
        }
        if self.saved != self.written {
            match *self.write_at.get_or_insert(ctx.time() + SAVE_DELAY) - ctx.time() {
                left if left > 0.0 => ctx.request_repaint_after_secs(left as f32),
                _ => self.write(),
            }
        }
    }

    pub(super) fn write(&mut self) {
        (self.written, self.write_at) = (self.saved.clone(), None);
        if let Some(Err(error)) = self.config.as_deref().map(|folder| self.saved.save(folder)) {
            self.notices.fail(error.about("Settings will not be kept"));
            self.config = None;
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        // eframe shrinks the window to a small screen, but leaves no room for its title bar.
        let screen = ui.input(|input| input.viewport().monitor_size);
        if ui.ctx().cumulative_frame_nr() == 0 && screen.is_some_and(|size| size.y <= super::START_SIZE[1]) {
            ui.ctx().send_viewport_cmd(eframe::egui::ViewportCommand::Maximized(true));
        }
        self.show(ui);
    }

    fn on_exit(&mut self) {
        self.write();
    }

    fn clear_color(&self, visuals: &Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
