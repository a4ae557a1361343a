//! The Quality tab: each side's scores against the true image.

use eframe::egui::Ui;

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Quality {}

impl Quality {
    pub fn ui(&mut self, _ui: &mut Ui, _shown: &Shown, _actions: &mut Vec<Action>) {}
}
