//! Anisotropy on a driver that takes the footprint from neighbouring lanes, as lavapipe does.
//!
//! Such a driver ignores the direction of the gradients in `textureSampleGrad`. It subtracts the coordinates
//! of four consecutive lanes, as if they were a fragment shader's 2x2 pixels. So the queries are
//! rearranged: four pixels of a picture share a quad where their spacing is their gradients, and any
//! other query gets a quad of its own, whose three helper lanes stand one gradient away.
//!
//! Mesa 22 also runs two quads at once, and addresses both with the size of the first one's level.
//! So a quad is repeated unless the next one is sure to read the same level.

use rayon::prelude::*;

use super::plan::Plan;
use crate::Queries;

/// How far the spacing of a quad may be from its pixels' gradients, as a share of their length.
/// This is under a tenth of a level.
const SPACING_TOLERANCE: f32 = 1.0 / 16.0;

/// The longest step, in texels of the level read: 16 times a width of up to 2. Mesa 22 visits every
/// texel in the footprint's bounding box, so one query with no such limit can take minutes.
const LONGEST_STEP: f32 = 32.0;

type Vector = [f32; 2];

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1]]
}

#[derive(Clone, Copy)]
struct Quad {
    /// Four pixels, or one query four times.
    queries: [u32; 4],
    positions: [Vector; 4],
}

/// What the arrangement depends on, besides the queries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spacing {
    /// Texels of level 0 per unit of the coordinates.
    texels: Vector,
    /// 2^bias, since the driver does not see the shader scale the gradients.
    scale: f32,
    /// The width of a texel of the finest and the coarsest level allowed, in texels of level 0.
    finest: f32,
    coarsest: f32,
    max_anisotropy: f32,
    /// Whether the driver needs Mesa 22's limit on steps and its pairs of quads.
    scans: bool,
}

/// Queries in quads.
pub(super) struct Quads {
    /// The lanes, one whole column after another.
    pub values: Vec<f32>,
    /// The lane that answers each query.
    pub lanes: Vec<u32>,
}

impl Spacing {
    pub fn of(plan: &Plan, scans: bool) -> Self {
        let Plan { effective, layout, .. } = plan;
        let size = [layout.size[0] as f32, layout.size[1] as f32];
        Self {
            texels: if effective.normalized_coords { size } else { [1.0; 2] },
            scale: if plan.is_biased() { effective.mipmap_level_bias.exp2() } else { 1.0 },
            finest: effective.min_mipmap_level_clamp.floor().exp2(),
            coarsest: effective.max_mipmap_level_clamp.min((layout.levels - 1) as f32).floor().exp2(),
            max_anisotropy: effective.max_anisotropy as f32,
            scans,
        }
    }

    fn length(&self, [u, v]: Vector) -> f32 {
        let [x, y] = [u * self.texels[0], v * self.texels[1]];
        (x * x + y * y).sqrt()
    }

    /// The steps to a query's helper lanes.
    fn steps(&self, gradients: [Vector; 2]) -> [Vector; 2] {
        let [x, y] = gradients.map(|gradient| self.length(gradient) * self.scale);
        let longest = LONGEST_STEP * x.min(y).max(self.finest).min(self.coarsest);
        [(gradients[0], x), (gradients[1], y)].map(|(gradient, length)| {
            let factor = self.scale * if self.scans { (longest / length).min(1.0) } else { 1.0 };
            gradient.map(|part| if length.is_finite() { part * factor } else { 0.0 })
        })
    }

    /// Which half of a level the shorter step falls in, and the longer step over `maxAnisotropy`.
    /// None where rounding could decide.
    fn level_class(&self, [origin, across, down, _]: [Vector; 4]) -> Option<[i32; 2]> {
        let [x, y] = [across, down].map(|lane| self.length(minus(lane, origin)));
        let widths = [x.min(y), x.min(y).max(x.max(y) / self.max_anisotropy)];
        let exponent = |square: f32| (square.max(0.5).to_bits() >> 23) as i32;
        let class = |margin: f32| widths.map(|width| exponent(width * width * margin));
        (class(0.999) == class(1.001)).then(|| class(1.0))
    }

    pub fn arrange(&self, queries: &Queries) -> Quads {
        let columns: Vec<&[f32]> =
            (0..queries.columns().count()).map(|column| queries.column(column)).collect();
        let vector = |first: usize, query: usize| [columns[first][query], columns[first + 1][query]];
        let first_gradient = queries.columns().first_extra();
        let steps = |query| self.steps([vector(first_gradient, query), vector(first_gradient + 2, query)]);
        let shared = |pixels: [usize; 4]| {
            let positions = pixels.map(|pixel| vector(0, pixel));
            let spacing =
                [[1, 0], [2, 0], [3, 2], [3, 1]].map(|[to, from]| minus(positions[to], positions[from]));
            let near =
                |(step, spacing)| self.length(minus(step, spacing)) <= SPACING_TOLERANCE * self.length(step);
            let fits =
                pixels.into_iter().all(|pixel| steps(pixel).into_iter().cycle().zip(spacing).all(near));
            fits.then(|| Quad { queries: pixels.map(|pixel| pixel as u32), positions })
        };
        let alone = |query: usize| {
            let (at, [across, down]) = (vector(0, query), steps(query));
            let plus = |a: Vector, b: Vector| [a[0] + b[0], a[1] + b[1]];
            let positions = [at, plus(at, across), plus(at, down), plus(plus(at, across), down)];
            Quad { queries: [query as u32; 4], positions }
        };

        let [width, height] =
            queries.grid().map_or([queries.len(), 1], |grid| grid.map(|side| side as usize));
        let in_two_rows = |y: usize| {
            let mut quads = Vec::with_capacity(width.div_ceil(2));
            for x in (0..width).step_by(2) {
                let pixels = [0, 1, width, width + 1].map(|offset| y * width + x + offset);
                let inside = [true, x + 1 < width, y + 1 < height, x + 1 < width && y + 1 < height];
                match inside[3].then(|| shared(pixels)).flatten() {
                    Some(quad) => quads.push(quad),
                    None => quads.extend((0..4).filter(|&lane| inside[lane]).map(|lane| alone(pixels[lane]))),
                }
            }
            if self.scans { self.paired(quads) } else { quads }
        };
        let quads: Vec<Quad> = (0..height).into_par_iter().step_by(2).flat_map_iter(in_two_rows).collect();

        let mut values = vec![[0.0; 4]; quads.len() * columns.len()];
        for (column, values) in values.chunks_mut(quads.len()).enumerate() {
            values.par_iter_mut().zip(&quads).for_each(|(values, quad)| {
                *values = match column {
                    0 | 1 => quad.positions.map(|position| position[column]),
                    _ => quad.queries.map(|query| columns[column][query as usize]),
                }
            });
        }
        let mut lanes = vec![0; queries.len()];
        for (index, quad) in quads.iter().enumerate().rev() {
            for (lane, query) in quad.queries.into_iter().enumerate().rev() {
                lanes[query as usize] = (4 * index + lane) as u32;
            }
        }
        Quads { values: values.into_flattened(), lanes }
    }

    /// `quads` in pairs that read one level.
    fn paired(&self, quads: Vec<Quad>) -> Vec<Quad> {
        let mut pairs = Vec::with_capacity(quads.len());
        let mut classed = quads.into_iter().map(|quad| (self.level_class(quad.positions), quad)).peekable();
        while let Some((class, quad)) = classed.next() {
            let partner = classed.next_if(|(next, _)| class.is_some() && *next == class);
            pairs.extend([quad, partner.map_or(quad, |(_, partner)| partner)]);
        }
        pairs
    }
}
