//! The Quality tab: each side's scores against the true image.

use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{Grid, Rect, RichText, Sense, Ui, vec2};

use super::panel::{Action, Job, SIDES, Shown};
use super::{theme, widgets};
use crate::analysis::quality::{self, Reference, Scores};
use crate::analysis::truth::{Light, Truth};
use crate::report::source::SourceName;
use crate::support::Id;
use crate::{Descriptor, Result, Scene, Task};

/// Scores closer than this, in decibels, are a tie.
const TIE: f64 = 0.1;

/// A true image, after what it depends on.
type Kept = Mutex<Option<((Id, Scene, Descriptor), Arc<Reference>)>>;

#[derive(Default)]
pub struct Quality {
    job: Job<[Result<Scored>; 2]>,
    /// The latest true image, which a change of filtering leaves as it is.
    kept: Arc<Kept>,
}

struct Scored {
    scores: Scores,
    /// Only a backend can draw the other frames.
    shimmer: Option<f64>,
    noise: f64,
}

fn score(shown: &Shown, task: &Task, side: usize, kept: &Kept) -> Result<Scored> {
    let (texture, scene, pane) = (&shown.texture, &shown.scene, shown.panes[side].clone()?);
    let effective = pane.effective(texture)?;
    let samples = shown.samples[side].as_ref().ok_or_else(|| crate::Error::input("it has no picture"))?;
    let key = (texture.id().clone(), *scene, Truth::surface(&effective));
    let known = kept.lock().clone().filter(|(known, _)| *known == key);
    let reference = match known {
        Some((_, reference)) => reference,
        None => Arc::new(Reference::new(Truth::render(task, texture, &pane.descriptor, scene)?)),
    };
    *kept.lock() = Some((key, reference.clone()));
    Ok(Scored {
        scores: reference.score(samples, Light::of(texture, &effective))?,
        shimmer: pane.side().map(|side| quality::shimmer(task, &side, texture, scene)).transpose()?,
        noise: reference.truth().noise(),
    })
}

impl Quality {
    pub fn ui(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Vec<Action>) {
        let kept = self.kept.clone();
        self.job.follow(ui.ctx(), shown, (), move |shown, task| {
            let sides = [0, 1].map(|side| score(shown, task, side, &kept));
            task.check().map(|()| sides)
        });
        self.job.show(ui, |ui, sides| {
            if let [Ok(a), Ok(b)] = sides {
                ui.strong(verdict([&a.scores, &b.scores]));
            }
            for (name, error) in
                SIDES.iter().zip(sides).filter_map(|(name, side)| Some((name, side.as_ref().err()?)))
            {
                ui.label(widgets::sentence(format_args!("{name} has no score: {error}")));
            }
            if let Some(scored) = sides.iter().flatten().next() {
                table(ui, sides);
                ui.small(format!(
                    "RMS errors{}, as shares of the peak; less is better. The true image is each pixel's \
                     square integrated over level 0, and is itself good to {:.2}%. Its texels are flat \
                     squares, so these scores do not judge interpolation where the texture is magnified.",
                    if shown.texture.meaning.content.is_colour() { " in linear light" } else { "" },
                    (100.0 * scored.noise).max(0.01)
                ));
            }
        });
        if self.job.is_running() && self.job.value().is_some() {
            self.job.show_progress(ui);
        }
        ui.add_space(4.0);
        if ui.button("Show the true image as B").clicked() {
            actions.push(Action::SetSource(1, SourceName::Truth));
        }
        ui.small("To see shimmer, choose Drift the camera in the View menu.");
    }
}

fn verdict(sides: [&Scores; 2]) -> String {
    let lead = sides[0].psnr - sides[1].psnr;
    if lead.is_nan() || lead.abs() < TIE {
        return "A and B are equally close to the true image.".into();
    }
    let (best, other) = if lead > 0.0 { (0, 1) } else { (1, 0) };
    let excess = |part: fn(&Scores) -> f64| part(sides[other]).powi(2) - part(sides[best]).powi(2);
    let faults = [
        (excess(|s| s.blur), "is blurrier"),
        (excess(|s| s.aliasing), "aliases more"),
        (excess(|s| s.tone), "is further off in tone"),
    ];
    let fault = faults.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, fault)| fault);
    let margin = if lead.abs() < 60.0 { format!("is {:.1} dB closer to", lead.abs()) } else { "is".into() };
    format!("{} {margin} the true image. {} {fault}.", SIDES[best], SIDES[other])
}

fn table(ui: &mut Ui, sides: &[Result<Scored>; 2]) {
    type Read = fn(&Scored) -> Option<f64>;
    let errors: [(&str, &str, Read); 4] = [
        ("Blur", "True detail that is missing", |side| Some(side.scores.blur)),
        ("Aliasing", "Detail that is not in the true image", |side| Some(side.scores.aliasing)),
        ("Tone", "Whole areas that are too dark or too bright", |side| Some(side.scores.tone)),
        ("Shimmer", "Flicker from frame to frame while the camera drifts", |side| side.shimmer),
    ];
    let values = |read: Read| [0, 1].map(|side| sides[side].as_ref().ok().and_then(read));
    let largest = errors.iter().flat_map(|(.., read)| values(*read)).flatten().fold(1e-4, f64::max);
    Grid::new("quality").striped(true).min_col_width(56.0).show(ui, |ui| {
        ui.label("");
        (0..2).for_each(|side| {
            drop(ui.label(RichText::new(SIDES[side]).strong().color(theme::side_colour(ui, side))))
        });
        ui.end_row();
        ui.label("PSNR").on_hover_text("All of the error together; more is better");
        for psnr in values(|side| Some(side.scores.psnr)) {
            ui.label(psnr.map_or("-".into(), |psnr| format!("{psnr:.1} dB")));
        }
        ui.end_row();
        for (name, tip, read) in errors {
            ui.label(name).on_hover_text(tip);
            for value in values(read) {
                ui.label(value.map_or("-".into(), |value| format!("{:.2}%", 100.0 * value)));
            }
            let (area, _) = ui.allocate_exact_size(vec2(100.0, 12.0), Sense::hover());
            for (side, value) in values(read).into_iter().enumerate() {
                let size = vec2(area.width() * (value.unwrap_or(0.0) / largest) as f32, 5.0);
                let bar = Rect::from_min_size(area.min + vec2(0.0, 7.0 * side as f32), size);
                ui.painter().rect_filled(bar, 1.0, theme::side_colour(ui, side));
            }
            ui.end_row();
        }
    });
}
