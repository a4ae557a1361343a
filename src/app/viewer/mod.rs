//! The picture area: the panes, their headers, and what the mouse does there.

mod captions;
mod grid;
mod input;
mod legend;
mod pictures;
mod placement;
mod plot;

use eframe::egui::{Context, Rect, TextureHandle, Ui, UiBuilder, Vec2, vec2};
use placement::Magnifier;
use serde::{Deserialize, Serialize};
use strum::EnumIter;

use super::panel::{self, Map, Shown};
use super::{Window, theme};
use crate::report::picture::{AlphaView, Display};
use crate::scene::SceneKind;

/// How samples are shown until the user says otherwise.
pub const DISPLAY: Display =
    Display { range: None, exposure: 0.0, solo: None, alpha: AlphaView::Checker, mark_non_finite: true };

const HEADER: f32 = 30.0;
const FOOTER: f32 = 22.0;
/// Between two panes.
const GAP: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, Deserialize, strum::Display, EnumIter, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    #[default]
    #[strum(to_string = "side by side")]
    SideBySide,
    #[strum(to_string = "wipe")]
    Wipe,
    #[strum(to_string = "flip")]
    Flip,
    #[strum(to_string = "difference")]
    Difference,
}

pub struct Viewer {
    pub display: Display,
    /// The difference picture's scale ends at the peak over this.
    pub gain: f32,
    /// The side that the flip view shows.
    pub front: usize,
    pub magnifier: Option<Magnifier>,
    pub pinned: Option<[u32; 2]>,
    pub hovered: Option<[u32; 2]>,
    pub drift_start: Option<f64>,
    pub map: Option<(Map, Vec<TextureHandle>)>,
    /// The size of one pane, in physical pixels.
    pub pane: [u32; 2],
    /// The side that the pointer was last over.
    pointed: usize,
    /// Where the wipe divides the sides, from 0 to 1.
    wipe: f32,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            display: DISPLAY,
            gain: 16.0,
            front: 0,
            magnifier: None,
            pinned: None,
            hovered: None,
            drift_start: None,
            map: None,
            pane: [64, 64],
            pointed: 0,
            wipe: 0.5,
        }
    }
}

impl Viewer {
    /// The gain, if `view` shows the difference.
    pub fn gain_in(&self, view: View) -> Option<f32> {
        (view == View::Difference).then_some(self.gain)
    }

    /// The picture to copy or save: a side, or 2 for the difference.
    pub fn chosen(&self, view: View) -> usize {
        match view {
            View::SideBySide | View::Wipe => self.pointed,
            View::Flip => self.front,
            View::Difference => 2,
        }
    }

    pub fn show_map(&mut self, ctx: &Context, map: Option<Map>) {
        self.map = map.filter(|map| !map.pictures.is_empty()).map(|map| {
            let textures = map.pictures.iter().map(|picture| panel::upload(ctx, picture)).collect();
            (map, textures)
        });
    }

    /// Drops what made sense only for the last texture.
    pub fn forget_texture(&mut self) {
        (self.display, self.magnifier, self.pinned, self.map) = (DISPLAY, None, None, None);
    }

    /// Adds the pin and the map to what panels are told.
    pub fn annotate(&mut self, shown: &mut Shown) {
        let grid = shown.scene.grid();
        self.pinned = self.pinned.map(|pixel| [0, 1].map(|axis| pixel[axis].min(grid[axis] - 1)));
        self.display.solo = self.display.solo.filter(|&lane| lane < shown.texture.format().channels.into());
        (shown.pinned, shown.map) = (self.pinned, self.map.as_ref().map(|(map, _)| map.title.clone()));
    }
}

/// The left and right halves of `area`, equal in whole pixels.
fn halves(area: Rect, pixels_per_point: f32) -> [Rect; 2] {
    let width = ((area.width() - GAP) / 2.0 * pixels_per_point).floor().max(1.0) / pixels_per_point;
    [area.left(), area.right() - width].map(|left| Rect::from_x_y_ranges(left..=left + width, area.y_range()))
}

impl Window {
    /// The chosen view, unless a side has failed: then the other is shown beside the reason.
    fn view(&self) -> View {
        let failed = (0..2).any(|side| self.session.failure(side).is_some());
        if failed { View::SideBySide } else { self.saved.look.view }
    }

    /// Fills the centre of the window, and returns the part that holds the pictures.
    pub(super) fn centre(&mut self, ui: &mut Ui, shown: Option<&Shown>) -> Rect {
        use eframe::egui::emath::GuiRounding;
        let (whole, density) = (ui.max_rect(), ui.pixels_per_point());
        let area = Rect::from_min_max(whole.min + vec2(0.0, HEADER), whole.max - vec2(0.0, FOOTER));
        let area = Rect::from_min_size(area.min, area.size().max(Vec2::splat(16.0))).round_to_pixels(density);
        ui.painter().rect_filled(area, 0, theme::canvas(ui));
        if let Some(shown) = shown {
            let is_line = shown.scene.kind == SceneKind::Line;
            let split = self.view() == View::SideBySide && !is_line;
            let slots = if split { halves(area, density) } else { [area; 2] };
            self.resize(ui, slots[0].size(), shown);
            let inside = &mut ui.new_child(UiBuilder::new().id_salt("pictures").max_rect(area));
            inside.set_clip_rect(area);
            if is_line {
                self.plot(inside, shown)
            } else {
                self.pictures(inside, slots, shown)
            }
            for (side, half) in halves(whole, density).into_iter().enumerate() {
                self.header(ui, half.with_max_y(area.top()), side, shown);
                self.footer(ui, half.with_min_y(area.bottom()), side, shown);
                self.failure(ui, half.intersect(area), side);
            }
        }
        self.progress(ui, area);
        area
    }

    /// Follows the pane's size, keeping the pin in place and a 1:1 view at 1:1.
    fn resize(&mut self, ui: &Ui, size: Vec2, shown: &Shown) {
        let longest = ui.input(|input| input.max_texture_side) as u32;
        let pane =
            [size.x, size.y].map(|side| ((side * ui.pixels_per_point()).round() as u32).clamp(1, longest));
        let before = std::mem::replace(&mut self.viewer.pane, pane);
        if before == pane || shown.scene.size != before {
            return;
        }
        let shifted = |pixel: [u32; 2]| {
            [0, 1].map(|axis| (pixel[axis] + pane[axis] / 2).saturating_sub(before[axis] / 2))
        };
        self.viewer.pinned = self.viewer.pinned.map(shifted);
        self.session.edit_scene(|scene, layout| {
            if *scene == scene.one_to_one(layout) {
                scene.camera = crate::Scene { size: pane, ..*scene }.one_to_one(layout).camera;
            }
        });
    }
}
