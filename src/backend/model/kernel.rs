//! One tile of fetches, from their arguments to their results.

use bytemuck::Zeroable;

use super::anisotropy::{self, Line};
use super::cube::{self, OnFace};
use super::filter::{self, Channels, Filter, Taps};
use super::gradient::{self, Gradients, Lengths};
use super::lanes::{InstructionSet, LANES, Lanes, larger, smaller, truncate};
use super::level::{self, LevelRule, Mips};
use super::prefetch::NextTile;
use crate::backend::Job;
use crate::scene::Columns;
use crate::texture::{Layout, Shape};
use crate::{Fetch, Texture};

/// A layered cube's gradient fetch has the most arguments.
const MAX_COLUMNS: usize = 10;
/// Stands in for the arguments that a fetch does not have.
const ZEROS: &Lanes<f32> = &[0.0; LANES];

/// What the stages hand to each other. Every field is a whole number of cache lines.
#[derive(Zeroable)]
#[repr(align(64))]
pub struct Scratch {
    on_face: OnFace,
    gradients: [[Lanes<f32>; 3]; 2],
    lengths: Lengths,
    line: Line,
    tap_position: [Lanes<f32>; 3],
    tap_sums: [Lanes<f64>; 4],
    slice: Lanes<i32>,
    asked_level: Lanes<i32>,
    mips: Mips,
    filter: filter::Scratch,
    channels: Channels,
}

pub struct Kernel<'a> {
    simd: InstructionSet,
    layout: &'a Layout,
    fetch: Fetch,
    columns: Columns,
    arguments: Vec<&'a [f32]>,
    level_rule: LevelRule,
    most_taps: u32,
    normalized: bool,
    /// Queries from one row of a picture to the next.
    row_length: Option<usize>,
    filter: Filter<'a>,
}

impl<'a> Kernel<'a> {
    /// `texels` is the job's texture without compression.
    pub fn new(simd: InstructionSet, job: &Job<'a>, texels: &'a Texture) -> Self {
        let (layout, fetch, columns) = (job.texture.layout(), job.queries.fetch(), job.queries.columns());
        Self {
            simd,
            layout,
            fetch,
            columns,
            arguments: (0..columns.count()).map(|column| job.queries.column(column)).collect(),
            level_rule: LevelRule::new(job.effective, fetch, layout.levels),
            most_taps: anisotropy::most_taps(job.effective, layout.format, fetch),
            normalized: job.effective.normalized_coords || layout.shape.is_cube(),
            row_length: job.queries.grid().map(|[width, _]| width as usize),
            filter: Filter::new(simd, texels, layout, job.effective, fetch),
        }
    }

    /// Answers the queries from `first` on. `scratch` is zeroed, or was last used by this kernel.
    pub fn run(&self, results: &mut [[u32; 4]], scratch: &mut Scratch, first: usize) {
        let (tiles, rest) = results.as_chunks_mut::<LANES>();
        let mut arguments = [ZEROS; MAX_COLUMNS];
        let mut order = tile_order(tiles.len(), self.row_length).peekable();
        while let Some(tile) = order.next() {
            for (argument, column) in arguments.iter_mut().zip(&self.arguments) {
                *argument = column[first + tile * LANES..].first_chunk().expect("every result has a query");
            }
            let next = order.peek().map_or(NextTile::NONE, |&next| {
                NextTile::new(&self.arguments, first + next * LANES, &tiles[next])
            });
            self.tile(&mut tiles[tile], scratch, &arguments, next);
        }
        if !rest.is_empty() {
            let mut padded = [*ZEROS; MAX_COLUMNS];
            for (padded, column) in padded.iter_mut().zip(&self.arguments) {
                padded[..rest.len()].copy_from_slice(&column[first + tiles.len() * LANES..][..rest.len()]);
            }
            let mut tile = [[0; 4]; LANES];
            self.tile(&mut tile, scratch, &padded.each_ref(), NextTile::NONE);
            rest.copy_from_slice(&tile[..rest.len()]);
        }
    }

    fn tile(
        &self,
        results: &mut Lanes<[u32; 4]>,
        scratch: &mut Scratch,
        arguments: &[&Lanes<f32>; MAX_COLUMNS],
        mut next: NextTile,
    ) {
        let (simd, shape) = (self.simd, self.layout.shape);
        let (coordinates, extra) = (self.columns.coordinates, self.columns.first_extra());
        let vector = |first: usize| {
            [0, 1, 2].map(|axis| if axis < coordinates { arguments[first + axis] } else { ZEROS })
        };
        next.advance();
        let given = vector(0);
        let position = if shape.is_cube() {
            cube::project(simd, &mut scratch.on_face, given);
            [&scratch.on_face.position[0], &scratch.on_face.position[1], ZEROS]
        } else {
            given
        };
        if shape.is_cube() || shape.is_layered() {
            let layer = self.columns.layer().map_or(ZEROS, |column| arguments[column]);
            self.choose_slice(&mut scratch.slice, layer, &scratch.on_face.face);
        }

        let mut tap_count = 1;
        match self.fetch {
            _ if self.level_rule.is_fixed() && self.most_taps == 1 => {}
            Fetch::Base | Fetch::Gather => {}
            Fetch::Lod => {
                let asked = arguments[extra];
                simd.fill(&mut scratch.asked_level, move |lane| level::quantize(asked[lane]));
            }
            Fetch::Grad => {
                let gradients = [vector(extra), vector(extra + coordinates)];
                let gradients =
                    self.in_texture_space(&mut scratch.gradients, gradients, given, &scratch.on_face);
                if self.most_taps == 1 {
                    scratch.lengths.level(
                        simd,
                        &mut scratch.asked_level,
                        gradients,
                        self.layout.size,
                        shape == Shape::D3,
                    );
                } else {
                    let texels = self.layout.size.map(|side| if self.normalized { side as f32 } else { 1.0 });
                    tap_count = scratch.line.measure(simd, gradients, texels, self.most_taps);
                    gradient::log2(simd, &mut scratch.asked_level, &scratch.line.width);
                }
            }
        }
        next.advance();
        let levels = self.level_rule.select(simd, &mut scratch.mips, &scratch.asked_level);

        let taps = Taps { position, slice: &scratch.slice, mips: &scratch.mips, levels };
        let Scratch { channels, filter, line, tap_position, tap_sums, .. } = scratch;
        if self.fetch == Fetch::Gather {
            return self.filter.gather(results, channels, filter, taps, arguments[extra]);
        }
        if tap_count == 1 {
            self.filter.sample(channels, filter, taps, &mut next);
        } else {
            for tap in 0..tap_count {
                for (axis, place) in tap_position.iter_mut().enumerate().take(self.filter.axes()) {
                    line.place(simd, place, position[axis], axis, tap);
                    if shape.is_cube() {
                        simd.each(place, |place, lane| place[lane] = smaller(larger(place[lane], 0.0), 1.0));
                    }
                }
                self.filter.sample(
                    channels,
                    filter,
                    Taps { position: tap_position.each_ref(), ..taps },
                    &mut next,
                );
                for (sum, values) in tap_sums.iter_mut().zip(&*channels) {
                    line.add(simd, sum, values, tap);
                }
            }
            for (values, sum) in channels.iter_mut().zip(&*tap_sums) {
                line.average(simd, values, sum);
            }
        }
        next.advance();
        let [x, y, z, w] = &*channels;
        simd.fill(results, move |lane| [x[lane], y[lane], z[lane], w[lane]]);
    }

    /// The layer is unsigned, so a negative one is out of range too, and reads the last.
    fn choose_slice(&self, slice: &mut Lanes<i32>, layer: &Lanes<f32>, face: &Lanes<i32>) {
        let (last, faces) = (self.layout.layers - 1, self.layout.shape.faces());
        self.simd.fill(
            slice,
            #[inline(always)]
            move |lane| ((truncate(layer[lane]) as u32).min(last) * faces) as i32 + face[lane],
        );
    }

    /// CUDA's compiler emulates the gradient fetches of cubes and volumes, which changes their gradients.
    fn in_texture_space<'b>(
        &self,
        changed: &'b mut [[Lanes<f32>; 3]; 2],
        gradients: Gradients<'b>,
        position: [&Lanes<f32>; 3],
        on_face: &OnFace,
    ) -> Gradients<'b> {
        for (changed, gradient) in changed.iter_mut().zip(gradients) {
            match self.layout.shape {
                Shape::D1 | Shape::D2 | Shape::Layered => return gradients,
                Shape::Cube | Shape::CubeLayered => {
                    cube::project_gradient(self.simd, changed, &on_face.face, position, gradient);
                }
                Shape::D3 => {
                    for ((changed, step), start) in changed.iter_mut().zip(gradient).zip(position) {
                        self.simd.fill(changed, move |lane| (start[lane] + step[lane]) - start[lane]);
                    }
                }
            }
        }
        changed.each_ref().map(|gradient| gradient.each_ref())
    }
}

/// Goes down a picture in strips one tile wide, so that each tile finds in the cache the texels of the
/// one above. A list is taken in order.
fn tile_order(count: usize, row_length: Option<usize>) -> impl Iterator<Item = usize> {
    let row_length = row_length.unwrap_or(LANES).max(LANES);
    (0..row_length).step_by(LANES).flat_map(move |left| {
        let rows = (0..count * LANES).step_by(row_length);
        rows.filter_map(move |row| {
            let tile = (row + left).div_ceil(LANES);
            (tile < count && tile * LANES < row + row_length).then_some(tile)
        })
    })
}
