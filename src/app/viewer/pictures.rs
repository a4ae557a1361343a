//! Lays the pictures out for each view, and marks any that is not the final one.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, TextureId, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};

use super::placement::Placement;
use super::{View, grid};
use crate::app::panel::{SIDES, Shown};
use crate::app::theme::{self, STALE_OPACITY};
use crate::app::{Window, session};

/// Seconds that a picture may lag before it is marked.
const LAG: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Side(usize),
    Difference,
    Map(usize),
}

impl Window {
    pub(super) fn pictures(&mut self, ui: &mut Ui, slots: [Rect; 2], shown: &Shown) {
        let (view, area) = (self.view(), slots[0].union(slots[1]));
        let place = |viewer: &super::Viewer, slot| {
            Placement::new(slot, shown.scene.size, viewer.magnifier, ui.pixels_per_point())
        };
        self.viewer.hovered = None;
        for (index, slot) in slots.into_iter().enumerate().take(if view == View::SideBySide { 2 } else { 1 })
        {
            let response = ui.interact(slot, ui.scope_id().with(index), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("picture {}", index + 1)));
            self.interact(ui, &response, place(&self.viewer, slot));
        }
        self.move_pin(ui);

        let swapped = ui.input(|input| input.modifiers.shift_only()) && !ui.ctx().text_edit_focused();
        let [first, second] = if swapped { [1, 0] } else { [0, 1] };
        let maps = self.viewer.map.as_ref().map_or(0, |(_, textures)| textures.len());
        let of = |side| if maps > 1 { Content::Map(side) } else { Content::Side(side) };
        let layers = match view {
            View::SideBySide if maps == 1 => {
                vec![(slots[0], Content::Side(first)), (slots[1], Content::Map(0))]
            }
            View::SideBySide => vec![(slots[0], of(first)), (slots[1], of(second))],
            _ if maps == 1 => vec![(area, if swapped { Content::Side(0) } else { Content::Map(0) })],
            View::Flip => vec![(area, of(self.viewer.front ^ first))],
            View::Difference if maps == 0 => {
                vec![(area, if swapped { Content::Side(0) } else { Content::Difference })]
            }
            View::Wipe | View::Difference => {
                let (left, right) = area.split_left_right_at_x(self.wipe_handle(ui, area));
                vec![(left, of(first)), (right, of(second))]
            }
        };
        for (index, &(clip, content)) in layers.iter().enumerate() {
            let placement = place(&self.viewer, slots[index]);
            self.draw(ui, clip, placement, content, shown);
            if let (Content::Side(side), true) = (content, ui.rect_contains_pointer(clip)) {
                self.viewer.pointed = side;
            }
            let mut badges = self.badges(ui, content, placement, shown);
            if let Content::Side(side) | Content::Map(side) = content
                && (view != View::SideBySide || swapped)
                && content == of(side)
            {
                badges.insert(0, (SIDES[side].into(), theme::ON_DARK[side]));
            }
            show_badges(ui, clip, badges);
        }
        if let [(left, _), (right, _)] = layers[..]
            && left.right() == right.left()
        {
            let (painter, grip) = (ui.painter(), left.right_center());
            painter.vline(grip.x, area.y_range(), Stroke::new(1.0, Color32::WHITE));
            painter.circle(grip, 8.0, Color32::from_black_alpha(170), Stroke::new(1.5, Color32::WHITE));
        }
        self.legend(ui, slots[1], shown);
    }

    /// Lets the user drag the wipe, and returns where it is.
    fn wipe_handle(&mut self, ui: &Ui, area: Rect) -> f32 {
        let x = |wipe: f32| (area.left() + wipe * area.width()).round();
        let handle =
            Rect::from_x_y_ranges(x(self.viewer.wipe) - 8.0..=x(self.viewer.wipe) + 8.0, area.y_range());
        let response = ui.interact(handle, ui.scope_id().with("wipe"), Sense::drag());
        response.widget_info(|| WidgetInfo::slider(true, self.viewer.wipe.into(), "wipe position"));
        if let Some(pointer) =
            response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
        {
            self.viewer.wipe = ((pointer.x - area.left()) / area.width()).clamp(0.0, 1.0);
        }
        x(self.viewer.wipe)
    }

    /// A picture's texture, the size in pixels that it covers, and whether it is out of date.
    fn texture(&self, ui: &Ui, content: Content, shown: &Shown) -> Option<(TextureId, Vec2, bool)> {
        let renderer = &self.session.renderer;
        let covered = |size: [u32; 2], stride: u32| {
            let [width, height] = size.map(|side| side.next_multiple_of(stride) as f32);
            vec2(width, height)
        };
        let late = |side| renderer.overdue(ui.ctx(), side).as_secs_f32() > LAG;
        match content {
            Content::Side(side) => {
                let rendered = renderer.rendered(side)?;
                Some((
                    renderer.texture(side)?,
                    covered(rendered.key.scene.size, rendered.stride),
                    late(side) && rendered.stride == 1,
                ))
            }
            Content::Difference => {
                let comparison =
                    renderer.comparison.as_ref().filter(|comparison| comparison.image.is_some())?;
                let stale = !self.session.is_current(&comparison.keys) && (late(0) || late(1));
                Some((renderer.texture(2)?, covered(comparison.keys[0].scene.size, comparison.stride), stale))
            }
            Content::Map(index) => {
                let (map, textures) = self.viewer.map.as_ref()?;
                Some((textures[index].id(), covered(shown.scene.size, 1), map.revision != shown.revision))
            }
        }
    }

    fn draw(&self, ui: &Ui, clip: Rect, placement: Placement, content: Content, shown: &Shown) {
        let Some((texture, size, stale)) = self.texture(ui, content, shown) else { return };
        let painter = ui.painter_at(clip.intersect(placement.rect()));
        // A picture of an earlier size stays centred until the new one arrives.
        let spare = ((placement.size - size) / 2.0).max(Vec2::ZERO).floor();
        let rect =
            Rect::from_min_size(placement.rect().min + spare * placement.scale, size * placement.scale);
        let tint = Color32::WHITE.gamma_multiply(if stale { STALE_OPACITY } else { 1.0 });
        painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);
        if self.saved.look.grid {
            let side =
                if let Content::Side(side) = content { self.session.renderer.rendered(side) } else { None };
            grid::draw(&painter, placement, shown, side);
        }
        if let Some(pixel) = self
            .viewer
            .hovered
            .filter(|&pixel| Some(pixel) != shown.pinned && !ui.rect_contains_pointer(placement.slot))
        {
            marker(&painter, placement.pixel_rect(pixel), 2.0);
        }
        shown.pinned.into_iter().for_each(|pixel| marker(&painter, placement.pixel_rect(pixel), 5.0));
    }

    /// What the user must know in order not to misread a picture.
    fn badges(
        &self,
        ui: &Ui,
        content: Content,
        placement: Placement,
        shown: &Shown,
    ) -> Vec<(String, Color32)> {
        let (renderer, mut badges) = (&self.session.renderer, Vec::new());
        let mut add = |text: String| badges.push((text, Color32::from_gray(235)));
        if let (Content::Map(_), Some((map, _))) = (content, &self.viewer.map) {
            add(format!("{} (a map)", map.title));
        }
        let stride = match content {
            Content::Side(side) => renderer.rendered(side).map(|rendered| rendered.stride),
            Content::Difference => renderer.comparison.as_ref().map(|comparison| comparison.stride),
            Content::Map(_) => None,
        };
        let failed = |side| self.session.failure(side).is_some();
        match (content, self.texture(ui, content, shown)) {
            (Content::Side(side), None) if failed(side) => return badges,

            (Content::Map(_), Some((.., true))) => add("Out of date".into()),
            (_, None | Some((.., true))) => add("Sampling…".into()),
            _ => stride
                .filter(|&stride| stride > 1)
                .into_iter()
                .for_each(|stride| add(format!("Preview: 1 pixel in {}", stride * stride))),
        }
        if let Content::Side(side) = content {
            let refined = renderer.rendered(side).and_then(|rendered| rendered.refined);
            refined.into_iter().for_each(|done| add(format!("Refining: {:.0}%", 100.0 * done)));
        }
        match placement.scale * ui.pixels_per_point() {
            factor if factor > 1.01 => add(format!("Pixels magnified {factor:.0}×; F goes back")),
            factor if factor < 0.999 => {
                add(format!("Shrunk to {:.0}%, which adds aliasing; Ctrl+wheel magnifies", 100.0 * factor))
            }
            _ => {}
        }
        if self.viewer.drift_start.is_some() && !matches!(content, Content::Map(_)) {
            add("Drifting; D stops".into());
        }
        let display = shown.display;
        if matches!(content, Content::Side(_)) {
            let names = crate::app::widgets::channel_names(&shown.texture);
            display
                .solo
                .and_then(|lane| names.get(lane))
                .into_iter()
                .for_each(|name| add(format!("Channel {name}")));
            if display.exposure != 0.0 {
                add(format!("Exposure {:+.1}", display.exposure));
            }
        }
        let sides = if let Content::Side(side) = content { side..side + 1 } else { 0..2 };
        badges.extend(sides.filter_map(|side| rejection(shown, side)).take(1));
        if !self.session.is_settled() {
            ui.ctx().request_repaint_after_secs(LAG);
        }
        badges
    }
}

/// The label of a side whose descriptor CUDA would refuse.
pub fn rejection(shown: &Shown, side: usize) -> Option<(String, Color32)> {
    let verdict = session::verdict(shown, side);
    let changed = verdict.nearest_valid.differences(&shown.requested[side]);
    let changes: Vec<_> =
        changed.into_iter().map(|field| format!("{field}={}", verdict.nearest_valid.text(field))).collect();
    let text =
        format!("{}. This is the nearest valid descriptor, with {}", verdict.error?, changes.join(", "));
    Some((text, Color32::from_rgb(255, 150, 140)))
}

/// Stacks labels in the top left corner of `area`.
pub fn show_badges(ui: &Ui, area: Rect, badges: Vec<(String, Color32)>) {
    let (painter, padding) = (ui.painter_at(area), vec2(7.0, 3.0));
    let mut corner = area.min + Vec2::splat(8.0);
    for (text, colour) in badges {
        let galley = painter.layout(
            text.clone(),
            FontId::proportional(12.5),
            colour,
            (area.width() - 30.0).max(200.0),
        );
        let rect = Align2::LEFT_TOP.anchor_size(corner, galley.size() + 2.0 * padding);
        painter.rect_filled(rect, 4, Color32::from_black_alpha(230));
        painter.galley(rect.min + padding, galley, colour);
        let id = ui.scope_id().with((corner.x as i32, corner.y as i32));
        ui.interact(rect, id, Sense::hover()).widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
        corner.y = rect.bottom() + 4.0;
    }
}

/// A black and white frame, `margin` or more from the centre of a pixel.
fn marker(painter: &Painter, pixel: Rect, margin: f32) {
    let frame = pixel.union(Rect::from_center_size(pixel.center(), Vec2::splat(2.0 * margin)));
    painter.rect_stroke(frame, 0, Stroke::new(3.0, Color32::BLACK), StrokeKind::Outside);
    painter.rect_stroke(frame.expand(1.0), 0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
}
