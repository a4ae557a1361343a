//! Two panes compared: the statistics, and each report on request.

use std::sync::OnceLock;

use serde_json::{Value as Json, json};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::picture::{self, Picture};
use super::source::{Fetches, Pane, Source};
use crate::analysis::compare::{
    Pair, Sampled, Scale, Section, Statistics, compare, distance, number, percent,
};
use crate::analysis::{anisotropy, causes, level, srgb, suspects};
use crate::backend::{BackendKind, Remarks};
use crate::support::json;
use crate::{Error, Result, Samples, Task, Texture};

/// What a report is about. It displays as its title.
#[derive(Clone, Copy, Debug, Display, EnumIter, Eq, Hash, PartialEq)]
pub enum Topic {
    Causes,
    #[strum(to_string = "Usual suspects")]
    Suspects,
    #[strum(to_string = "Mip level")]
    Mip,
    Anisotropy,
    #[strum(to_string = "sRGB")]
    Srgb,
    Precision,
}

impl Topic {
    /// The topics for these sides. The suspects take the place of the causes where a side is the user's output.
    pub fn all_for(panes: &[Pane; 2]) -> impl Iterator<Item = Self> + use<> {
        let has_output = panes.iter().any(|pane| matches!(pane.source, Source::Output(_)));
        Self::iter().filter(move |&topic| topic != if has_output { Self::Causes } else { Self::Suspects })
    }

    fn key(self) -> &'static str {
        match self {
            Self::Causes => "cause_report",
            Self::Suspects => "suspects",
            Self::Mip => "mip",
            Self::Anisotropy => "anisotropy",
            Self::Srgb => "srgb",
            Self::Precision => "precision",
        }
    }
}

pub struct Comparison {
    pub panes: [Pane; 2],
    pub fetches: Fetches,
    pub pair: Pair,
    pub statistics: Statistics,
    pub remarks: [Remarks; 2],
    /// Sentences that bear on every figure.
    pub notes: Vec<String>,
}

impl Comparison {
    /// Samples each pane whose samples are not among the `known` ones.
    pub fn new(
        task: &Task,
        texture: &Texture,
        panes: [Pane; 2],
        fetches: Fetches,
        known: [Option<Samples>; 2],
        tolerance: Option<f64>,
    ) -> Result<Self> {
        let about = |side: usize| move |error: Error| error.about(["side A", "side B"][side]);
        let effective =
            [panes[0].effective(texture).map_err(about(0))?, panes[1].effective(texture).map_err(about(1))?];
        let queries_a = fetches.queries(texture, &effective[0])?;
        let alike = effective[0].normalized_coords == effective[1].normalized_coords;
        let queries =
            [queries_a.clone(), if alike { queries_a } else { fetches.queries(texture, &effective[1])? }];

        let mut scale = Scale::of(texture, &effective[0], fetches.fetch());
        let (mut step, mut notes) = (0.0, Vec::new());
        let words = panes.each_ref().map(|pane| pane.source.word());
        let mut sampled = |side: usize| -> Result<Sampled> {
            task.report("sampling", side as f32 / 2.0)?;
            let (pane, queries) = (&panes[side], queries[side].clone());
            let samples = match (&pane.source, &known[side], pane.side()) {
                (Source::Output(output), ..) => {
                    let reading = output.read(texture, &effective[side], &queries)?;
                    (scale.channels, step) = (scale.channels.min(reading.channels), reading.step.max(step));
                    reading.samples
                }
                (_, Some(samples), _) => samples.clone(),
                (_, None, Some(backend)) => backend.sample(task, texture, &queries)?,
                (_, None, None) => pane.samples(task, texture, &fetches)?,
            };
            let recorded = pane.source.recording().and_then(|view| view.levels.as_deref().cloned());
            Ok(Sampled {
                name: if words[0] == words[1] { ["A", "B"][side].into() } else { words[side].clone() },
                side: pane.side(),
                effective: effective[side],
                queries,
                samples,
                levels: recorded.map_or_else(OnceLock::new, OnceLock::from),
            })
        };
        let sides = [sampled(0).map_err(about(0))?, sampled(1).map_err(about(1))?];

        if tolerance.is_none() && step > 1.001 * scale.default_tolerance() {
            notes.push(format!(
                "The picture's codes are up to {} apart, so that is the tolerance.",
                number(step)
            ));
        }
        let tolerance = tolerance.unwrap_or(scale.default_tolerance().max(step));
        if Scale::of(texture, &effective[1], fetches.fetch()).units != scale.units {
            notes.push(format!(
                "The sides read the texels differently. Figures are in A's units: {}.",
                scale.units
            ));
        }
        notes.extend(different_gpus(&panes).map(String::from));
        let remarks = |side: usize| panes[side].remarks(texture, fetches.fetch());
        Ok(Self {
            statistics: compare(&sides[0].samples, &sides[1].samples, &scale, Some(tolerance))?,
            pair: Pair { texture: texture.clone(), sides, scale, tolerance },
            remarks: [remarks(0)?, remarks(1)?],
            notes,
            panes,
            fetches,
        })
    }

    /// Measures one topic. What a backend cannot do becomes the report's sentence.
    pub fn report(&self, task: &Task, topic: Topic) -> Result<Section> {
        let pair = &self.pair;
        let or_else = |section: Option<Section>, reason| section.unwrap_or(Section::not_applicable(reason));
        let measured = match topic {
            Topic::Causes => causes::attribute(task, pair).map(|found| {
                or_else(
                    found.map(|it| it.section(pair)),
                    "Causes are found by sampling again, which needs two backends.",
                )
            }),
            Topic::Suspects => suspects::search(task, pair).map(|found| {
                or_else(
                    found.map(|it| it.section(pair)),
                    "Trying the usual suspects needs a backend on the other side.",
                )
            }),
            Topic::Mip => level::report(task, pair),
            Topic::Anisotropy => anisotropy::report(task, pair),
            Topic::Srgb => srgb::report(task, pair),
            Topic::Precision => causes::precision::report(task, pair),
        };
        match measured {
            Err(Error::Unsupported(reason)) => {
                Ok(Section::not_applicable(format!("It cannot be measured: {reason}.")))
            }
            measured => measured,
        }
    }

    /// Every report on these sides.
    pub fn reports(&self, task: &Task) -> Result<Vec<(Topic, Section)>> {
        let topics: Vec<Topic> = Topic::all_for(&self.panes).collect();
        let report = |(done, &topic): (usize, &Topic)| {
            task.report("measuring", done as f32 / topics.len() as f32)?;
            Ok((topic, self.report(task, topic)?))
        };
        topics.iter().enumerate().map(report).collect()
    }

    /// What was fetched from what, such as "tiles, 512x512 uchar4, 10 levels; plane 1280x720 by tex2DGrad".
    pub fn subject(&self) -> String {
        let (texture, layout) = (&self.pair.texture, self.pair.texture.layout());
        let sides = layout.size.iter().enumerate().filter(|&(axis, &side)| axis == 0 || side > 1);
        let size = sides.map(|(_, side)| side.to_string()).collect::<Vec<_>>().join("x");
        let levels = if layout.levels > 1 { format!(", {} levels", layout.levels) } else { String::new() };
        let view = match self.fetches.scene().map(|scene| (scene.kind, scene.grid())) {
            Some((kind, [width, height])) => format!("{kind} {width}x{height}"),
            None if self.pair.count() == 1 => "1 query".into(),
            None => format!("{} queries", self.pair.count()),
        };
        let function = self.fetches.fetch().function(layout);
        format!("{}, {size} {}{levels}; {view} by {function}", texture.origin.name, layout.format)
    }

    pub fn headline(&self) -> String {
        let (statistics, noun) = (&self.statistics, self.pair.noun());
        let tolerance = self.amount(statistics.tolerance);
        match () {
            () if statistics.worst.is_none() => "The sides are identical.".into(),
            () if statistics.within_tolerance() => format!("The sides agree to within {tolerance}."),
            () => format!("{} of {noun} differ by more than {tolerance}.", percent(statistics.differing)),
        }
    }

    /// The statistics, each with its label.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let Statistics { max_abs, rmse, psnr, scale, worst, non_finite, .. } = self.statistics;
        let place = worst.map_or(String::new(), |at| match self.pair.picture_size() {
            Some([width, _]) => format!(" at pixel {},{}", at % width as usize, at / width as usize),
            None => format!(" at fetch {at}"),
        });
        let mut figures = vec![
            ("max", format!("{}{place}", self.amount(max_abs))),
            ("RMSE", self.amount(rmse)),
            ("PSNR", format!("{psnr:.1} dB")),
            ("units", format!("{}, peak {}", scale.units, self.amount(scale.peak))),
        ];
        if non_finite > 0 {
            figures.push((
                "NaN",
                format!("{non_finite} {} have a NaN or infinity that the other side lacks", self.pair.noun()),
            ));
        }
        figures
    }

    /// A number in the samples' units, and beside it in those that people think in.
    fn amount(&self, value: f64) -> String {
        let scale = &self.pair.scale;
        let in_codes = self.pair.texture.meaning.content.is_colour() && scale.peak == 1.0 && value < 1.0;
        match scale.stored_per_unit {
            _ if !value.is_normal() => number(value),
            Some(unit) => format!("{} ({} stored)", number(value), number(f64::from((value * unit) as f32))),
            None if in_codes => {
                format!("{} ({}/255)", number(value), number(f64::from((value * 255.0) as f32)))
            }
            None => number(value),
        }
    }

    /// A and B as they look. One row of fetches is drawn as a graph.
    pub fn pictures(&self, display: &picture::Display) -> Option<[Picture; 2]> {
        let (size, texture) = (self.fetches.scene()?.size, &self.pair.texture);
        Some(self.pair.sides.each_ref().map(|side| match size {
            size if Some(size) == side.queries.grid() => {
                display.picture(&side.samples, size, texture, &side.effective)
            }
            size => Picture::graph(&side.samples, size, texture.format().channels),
        }))
    }

    /// The difference on the heat scale, and the value at the top of that scale.
    pub fn difference_picture(&self) -> Option<(Picture, f64)> {
        let (size, [a, b]) = (self.fetches.scene()?.size, &self.pair.sides);
        let Statistics { max_abs, rmse, tolerance, scale, .. } = self.statistics;
        // A few outliers must not leave the rest black.
        let top = max_abs.min(10.0 * rmse).min(scale.peak).max(tolerance.min(max_abs)).max(f64::MIN_POSITIVE);
        let row = (0..a.samples.len())
            .map(|at| (distance(&a.samples, &b.samples, at, scale.channels) / top) as f32);
        // The one row of a line is repeated down the picture.
        let fractions: Vec<f32> = row.cycle().take(size[0] as usize * size[1] as usize).collect();
        Some((Picture::heat(&fractions, size, [0.0, 1.0]), top))
    }

    pub fn json(&self, reports: &[(Topic, Section)]) -> Json {
        let side = |side: usize| {
            let source = &self.panes[side].source;
            let unnamed = || json!({ "backend": source.word(), "device": source.name().to_string() });
            let mut object = source.identity().map_or_else(unnamed, json::to_value);
            object["source"] = source.name().to_string().into();
            object["effective"] = json::to_value(&self.pair.sides[side].effective);
            object["remarks"] = json::to_value(&self.remarks[side]);
            object
        };
        let mut object =
            json!({ "a": side(0), "b": side(1), "summary": self.headline(), "notes": self.notes });
        for (key, value) in json::to_value(&self.statistics).as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        object["causes"] = json!({});
        for (topic, section) in reports {
            object[topic.key()] = section.json();
            if let Some(shares) = object[topic.key()].as_object_mut().and_then(|it| it.shift_remove("shares"))
            {
                object["causes"] = shares;
            }
        }
        object
    }
}

/// A warning for two GPUs, where a difference may be the hardware's and not the API's.
fn different_gpus(panes: &[Pane; 2]) -> Option<&'static str> {
    let [a, b] = [panes[0].source.identity()?, panes[1].source.identity()?];
    let is_gpu = |kind| matches!(kind, BackendKind::Cuda | BackendKind::Wgpu);
    let buses = panes.each_ref().map(|pane| pane.source.backend().and_then(|backend| backend.pci_bus_id()));
    let same = if let [Some(a), Some(b)] = buses { a == b } else { a.device == b.device };
    (is_gpu(a.backend) && is_gpu(b.backend) && !same)
        .then_some("The sides are different GPUs, so a difference may be the hardware's and not the API's.")
}
