//! Lays a plot out for the page's SVG, whose drawing area is 300 by 150.

use minijinja::{Value, context};

use super::css_colour;
use crate::analysis::compare::{Plot, extremes, number};

const SIZE: [f64; 2] = [300.0, 150.0];

/// A range that starts and ends on a round step.
struct Axis {
    first: f64,
    steps: f64,
    step: f64,
}

impl Axis {
    fn around([low, high]: [f64; 2]) -> Self {
        // A flat curve, or one that wavers by rounding alone, gets some room.
        let room = if high - low > 1e-5 * high.abs().max(1.0) { 0.0 } else { 0.01 * high.abs().max(1.0) };
        let (low, high) = (low - room, high + room);
        let rough = (high - low) / 5.0;
        let decade = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * decade);
        let first = (low / step + 1e-3).floor();
        Self { first, steps: (high / step - 1e-3).ceil() - first, step }
    }

    fn fraction(&self, value: f64) -> f64 {
        (value / self.step - self.first) / self.steps
    }

    /// Each tick's value and label.
    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=self.steps as u32).map(|tick| {
            let value = (self.first + f64::from(tick)) * self.step;
            let label = number(value);
            (value, label.parse::<f64>().map_or(label, |rounded| rounded.to_string()))
        })
    }
}

pub fn context(plot: &Plot) -> Value {
    let points = || plot.series.iter().flat_map(|series| &series.points);
    let [across, up] = [0, 1].map(|axis| Axis::around(extremes(points().map(|point| point[axis]))));
    let x = |value: f64| format!("{:.1}", SIZE[0] * across.fraction(value));
    let y = |value: f64| format!("{:.1}", SIZE[1] * (1.0 - up.fraction(value)));
    let series = plot.series.iter().map(|series| {
        context! {
            name => series.name.as_str(),
            colour => css_colour(&series.colour()),
            ideal => series.side.is_none(),
            // B is drawn thinner, so that it does not hide an A that it equals.
            width => if series.side == Some(0) { 2.6 } else { 1.3 },
            points => series.points.iter().map(|point| format!("{},{} ", x(point[0]), y(point[1]))).collect::<String>(),
        }
    });
    context! {
        title => plot.title,
        x_label => plot.x_label,
        y_label => plot.y_label,
        x_ticks => across.ticks().map(|(value, label)| context! { at => x(value), label }).collect::<Value>(),
        y_ticks => up.ticks().map(|(value, label)| context! { at => y(value), label }).collect::<Value>(),
        series => series.collect::<Value>(),
    }
}
