//! The Differences tab: how the sides differ, and why.

use eframe::egui::Ui;

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Differences {}

impl Differences {
    pub fn ui(&mut self, _ui: &mut Ui, _shown: &Shown, _actions: &mut Vec<Action>) {}
}
