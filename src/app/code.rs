//! The dialogs that export a descriptor as code and import one from it.

use eframe::egui::Ui;

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Code {}

impl Code {
    pub fn open_export(&mut self) {}

    /// Opens the import dialog, with the text that the user pasted or dropped, if any.
    pub fn open_import(&mut self, _source: Option<String>) {}

    /// Shows whichever dialog is open. It is called in every frame.
    pub fn ui(&mut self, _ui: &mut Ui, _shown: &Shown, _actions: &mut Vec<Action>) {}
}
