//! The Mips tab: every level, with its brightness and alpha coverage.

use eframe::egui::Ui;

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Levels {}

impl Levels {
    pub fn ui(&mut self, _ui: &mut Ui, _shown: &Shown, _actions: &mut Vec<Action>) {}
}
