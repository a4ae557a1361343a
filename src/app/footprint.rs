//! The Pixel tab: the texels and weights behind the pinned pixel.

use eframe::egui::Ui;

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Footprint {}

impl Footprint {
    pub fn ui(&mut self, _ui: &mut Ui, _shown: &Shown, _actions: &mut Vec<Action>) {}
}
