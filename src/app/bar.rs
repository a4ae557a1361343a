//! The bar along the top: the menus, the scene, the view and the analyses.

use std::path::Path;

use eframe::egui::{Align, Button, Layout, MenuBar, Ui};
use strum::IntoEnumIterator;

use super::Window;
use super::command::Command;
use super::examples::EXAMPLES;
use super::inspector::Tab;
use super::saved::Theme;
use super::viewer::View;
use super::widgets::segments;
use crate::preset::{self, Preset};
use crate::scene::{Camera, SceneKind};
use crate::texture::patterns::Pattern;

impl Window {
    pub(super) fn bar(&mut self, ui: &mut Ui) {
        let style = ui.style().clone();
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| self.edit_menu(ui));
            ui.menu_button("View", |ui| self.view_menu(ui));
            ui.menu_button("Presets", |ui| self.preset_menu(ui));
            ui.menu_button("Examples", |ui| self.example_menu(ui));
            if ui.button("Export").on_hover_text("This descriptor as code for another API").clicked() {
                self.perform(ui.ctx(), Command::Export);
            }
            ui.set_style(style);
            ui.add_space(14.0);
            self.scenes(ui);
            ui.add_space(8.0);
            let is_line = self.shown().is_some_and(|shown| shown.scene.kind == SceneKind::Line);
            ui.add_enabled_ui(!is_line, |ui| segments(ui, "view", &mut self.saved.look.view, View::iter()));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.tabs(ui));
        });
    }

    fn scenes(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.session.is_locked(), |ui| {
            self.session.edit_scene(|scene, layout| {
                let before = scene.kind;
                segments(
                    ui,
                    "scene",
                    &mut scene.kind,
                    SceneKind::iter().filter(|kind| kind.suits(layout.shape)),
                );
                if scene.kind != before {
                    scene.camera = Camera::default();
                }
            });
        });
    }

    /// A click opens a tab, or closes the open one.
    fn tabs(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 1.0;
        let open = self.inspector_is_open(ui.ctx()).then_some(self.saved.look.tab);
        for tab in Tab::iter().rev() {
            let button = ui.add(Button::selectable(open == Some(tab), tab.to_string()));
            if button.accessible_name(format!("{tab} tab")).on_hover_text(tab.question()).clicked() {
                (self.saved.look.tab, self.saved.look.inspector) = (tab, Some(open != Some(tab)));
                self.viewer.map = None;
            }
        }
    }

    fn items(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            if command.item(ui, self.can(command), self.is_on(ui.ctx(), command)) {
                self.perform(ui.ctx(), command);
            }
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        use Command::{Export, Import, Open, OpenRaw, Quit, Reload, SavePicture, SaveReport};
        self.items(ui, &[Open, OpenRaw]);
        ui.menu_button("Recent", |ui| {
            if self.saved.recent.is_empty() {
                ui.weak("No file has been opened yet");
            }
            for file in self.saved.recent.clone() {
                let name = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(&file).clicked() {
                    self.open(Path::new(&file));
                }
            }
        });
        ui.menu_button("Patterns", |ui| {
            for pattern in Pattern::iter() {
                let button = ui.button(pattern.to_string()).accessible_name(pattern.name());
                if button.on_hover_text(pattern.description()).clicked() {
                    self.open(Path::new(&pattern.name()));
                }
            }
        });
        self.items(ui, &[Reload]);
        ui.separator();
        self.items(ui, &[SavePicture, SaveReport, Export, Import]);
        ui.separator();
        self.items(ui, &[Quit]);
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        self.items(ui, &[Command::Undo, Command::Redo, Command::ResetDescriptor]);
        ui.separator();
        self.items(ui, &[Command::CopyPicture, Command::Paste]);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        use Command::{Brighter, Controls, Darker, Drift, Fit, Grid, Inspector, NextChannel, OneToOne};
        self.items(ui, &[Fit, OneToOne]);
        ui.separator();
        self.items(ui, &[Brighter, Darker, NextChannel, Command::ResetDisplay]);
        ui.separator();
        self.items(ui, &[Drift, Grid, Controls, Inspector]);
        ui.menu_button("Theme", |ui| {
            Theme::iter().for_each(|theme| {
                drop(ui.selectable_value(&mut self.saved.look.theme, theme, theme.to_string()))
            });
        });
        ui.separator();
        self.items(ui, &[Command::Shortcuts]);
    }

    fn preset_menu(&mut self, ui: &mut Ui) {
        for (name, text) in preset::BUILT_IN {
            let summary = text.lines().next().unwrap_or_default().trim_start_matches("# ");
            if ui.button(name).on_hover_text(summary).clicked() {
                self.use_preset(text.parse());
            }
        }
        let own = preset::user_presets();
        if !own.is_empty() {
            ui.separator();
        }
        for (name, path) in own {
            if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                self.use_preset(Preset::load(&path));
            }
        }
        ui.separator();
        self.items(ui, &[Command::KeepPreset, Command::SavePreset, Command::LoadPreset]);
    }

    fn example_menu(&mut self, ui: &mut Ui) {
        for example in EXAMPLES.iter() {
            if ui.button(&example.title).clicked() {
                let own = std::mem::replace(&mut self.session.settings, example.settings.clone());
                self.before_example.get_or_insert(own);
                self.saved.look.view = View::SideBySide;
                self.viewer.forget_texture();
                self.notices.lesson = Some((example.title.clone(), example.text.clone()));
            }
        }
    }
}
