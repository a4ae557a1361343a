//! The left panel: the descriptor, the texture, the scene and the display.

mod descriptor;
mod display;
mod scene;
mod texture;

use eframe::egui::{CollapsingHeader, Frame, Margin, Panel, RichText, ScrollArea, Ui};
use strum::IntoEnumIterator;

use self::descriptor::Annotations;
pub use self::descriptor::support_colour;
use super::panel::Shown;
use super::session::{self, Session};
use super::widgets::{card, segments, sentence};
use crate::descriptor::Field;
use crate::report::picture::Display;

const BOTH: &str = "A and B";
const ONLY_B: &str = "B only";

#[derive(Default)]
pub struct Controls {
    /// The side whose descriptor the controls show.
    side: usize,
}

impl Controls {
    pub fn ui(&mut self, ui: &mut Ui, session: &mut Session, display: &mut Display, shown: &Shown) {
        if session.is_changing_file() {
            ui.disable();
        }
        let (texture, free) = (&shown.texture, !session.is_locked());
        let editable = session.sources.sides[self.side].recording().is_none();
        let verdict = session::verdict(shown, self.side);
        let before = session.settings.descriptors(texture)[self.side];
        let (mut descriptor, side) = (before, self.side);

        // Findings have the foot of the panel to themselves, so that no control moves when one appears.
        if !verdict.findings.is_empty() {
            let tallest = (ui.available_height() - 430.0).max(110.0);
            let list =
                |ui: &mut Ui| ui.add_enabled_ui(editable, |ui| descriptor::findings(ui, &verdict)).inner;
            let scrolled = |ui: &mut Ui| {
                ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, list).inner
            };
            let panel = Panel::bottom("findings").frame(Frame::new().inner_margin(8)).resizable(false);
            panel.show(ui, scrolled).inner.iter().for_each(|fix| fix.apply(&mut descriptor));
        }

        let sections = |ui: &mut Ui| {
            if !free {
                card(ui, ui.visuals().hyperlink_color, |ui| ui.label(sentence(session::LOCKED)));
            }
            section(ui, "Descriptor", true, |ui| {
                self.side_choice(ui, session);
                let remarks =
                    (0..2).rev().filter_map(|side| session.renderer.rendered(side)).map(|side| &side.remarks);
                let notes = Annotations {
                    verdict: &verdict,
                    own_in_b: Field::iter()
                        .filter(|&field| session.settings.overrides_b.contains(field))
                        .collect(),
                    support: remarks
                        .map(|remarks| &remarks.fields[..])
                        .find(|fields| !fields.is_empty())
                        .unwrap_or_default(),
                };
                ui.add_enabled_ui(editable, |ui| descriptor::fields(ui, &mut descriptor, &notes));
            });
            section(ui, "Texture", free, |ui| texture::ui(ui, &mut session.settings.preset.texture, shown));
            section(ui, "Scene", free, |ui| scene::ui(ui, session, shown));
            section(ui, "Display", true, |ui| display::ui(ui, display, texture));
        };
        let margin = Margin { left: 12, right: 14, top: 4, bottom: 8 };
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| Frame::new().inner_margin(margin).show(ui, sections));
        if descriptor != before {
            session.settings.set_descriptor(side, texture, &descriptor);
        }
    }

    fn side_choice(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let mut choice = [BOTH, ONLY_B][self.side];
            segments(ui, "edit", &mut choice, [BOTH, ONLY_B]);
            self.side = usize::from(choice == ONLY_B);
            let own = &mut session.settings.overrides_b;
            let tip = "Forget B's own values, marked B in the margin";
            if !own.is_empty() && ui.button("Make B follow A").on_hover_text(tip).clicked() {
                *own = Default::default();
            }
        });
    }
}

fn section(ui: &mut Ui, title: &str, enabled: bool, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    let header =
        CollapsingHeader::new(RichText::new(title).size(14.5).strong()).id_salt(title).default_open(true);
    header.show_unindented(ui, |ui| ui.add_enabled_ui(enabled, contents));
}
