//! One tap: from coordinates and levels, through footprints, to four channels.

use bytemuck::Zeroable;

use super::address::{Axis, Span};
use super::blend::{Blend, Sums};
use super::cube;
use super::footprint::{self, Footprint};
use super::lanes::{InstructionSet, LANES, Lanes};
use super::level::Mips;
use super::prefetch::NextTile;
use super::source::{Indices, Source};
use crate::descriptor::{AddressMode, Descriptor, FilterMode};
use crate::texture::{Layout, Shape};
use crate::{Fetch, Texture};

/// The bits of each channel of each lane.
pub type Channels = [Lanes<u32>; 4];

/// Where each lane of a tile samples.
#[derive(Clone, Copy)]
pub struct Taps<'a> {
    pub position: [&'a Lanes<f32>; 3],
    /// The index among layers and faces.
    pub slice: &'a Lanes<i32>,
    pub mips: &'a Mips,
    /// How many of the two levels have weight in any lane.
    pub levels: usize,
}

#[derive(Zeroable)]
pub struct Scratch {
    fixed: [Lanes<i32>; 3],
    spans: [Span; 3],
    slice_shares: [Lanes<i32>; 2],
    indices: [Indices; 4],
    footprints: [Footprint; 4],
    sums: Sums,
}

pub struct Filter<'a> {
    simd: InstructionSet,
    source: Source<'a>,
    blend: Blend,
    /// Three for a volume, else two: a 1D texture is a row that is sampled at y = 0.
    axes: Vec<Axis>,
    linear: bool,
    crosses_seams: bool,
}

impl<'a> Filter<'a> {
    /// `layout` is the user's, and `texture` its texels without compression.
    pub fn new(
        simd: InstructionSet,
        texture: &'a Texture,
        layout: &Layout,
        descriptor: &Descriptor,
        fetch: Fetch,
    ) -> Self {
        let linear = descriptor.filter_mode == FilterMode::Linear || fetch == Fetch::Gather;
        let cube = layout.shape.is_cube();
        let crosses_seams = descriptor.seamless_cubemap && linear;
        let axes = (0..if layout.shape == Shape::D3 { 3 } else { 2 }).map(|axis| Axis {
            size: layout.size[axis] as i32,
            mode: match descriptor.address_mode[axis] {
                // Border mode marks the texels that are to come from the next face.
                _ if crosses_seams => AddressMode::Border,
                _ if cube && !linear => AddressMode::Clamp,
                mode => mode,
            },
            normalized: descriptor.normalized_coords || cube,
            linear,
        });
        Self {
            simd,
            source: Source::new(texture, descriptor),
            blend: Blend::new(descriptor, layout, fetch),
            axes: axes.collect(),
            linear,
            crosses_seams,
        }
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn sample(&self, channels: &mut Channels, scratch: &mut Scratch, taps: Taps, next: &mut NextTile) {
        let count = self.load(scratch, taps);
        next.advance();
        self.blend.run(self.simd, channels, &mut scratch.sums, &scratch.footprints[..count]);
    }

    /// One `component` of the four texels that a linear filter would blend, in CUDA's order.
    pub fn gather(
        &self,
        results: &mut Lanes<[u32; 4]>,
        channels: &mut Channels,
        scratch: &mut Scratch,
        taps: Taps,
        component: &Lanes<f32>,
    ) {
        self.load(scratch, taps);
        let footprint = &mut scratch.footprints[..1];
        for (place, texel) in [2, 3, 1, 0].into_iter().enumerate() {
            footprint[0].weights = [[0; LANES]; 4];
            footprint[0].weights[texel] = [256; LANES];
            self.blend.run(self.simd, channels, &mut scratch.sums, footprint);
            for lane in 0..LANES {
                results[lane][place] = channels[(component[lane] as usize).min(3)][lane];
            }
        }
    }

    /// Fills in the footprints, and returns how many there are.
    fn load(&self, scratch: &mut Scratch, taps: Taps) -> usize {
        let simd = self.simd;
        let Scratch { fixed, spans, slice_shares, indices, footprints, .. } = scratch;
        for ((axis, fixed), coordinates) in self.axes.iter().zip(&mut *fixed).zip(taps.position) {
            axis.fix(simd, fixed, coordinates);
        }
        let mut count = 0;
        for (level, share) in taps.mips.levels.iter().zip(&taps.mips.shares).take(taps.levels) {
            for ((axis, span), fixed) in self.axes.iter().zip(&mut *spans).zip(&*fixed) {
                axis.locate(simd, span, fixed, level);
            }
            let [x, y, z] = &*spans;
            let slices: &[_] = match (self.axes.len(), self.linear) {
                (3, true) => {
                    footprint::split(simd, slice_shares, share, z);
                    &[(&z.texels[0], &slice_shares[0]), (&z.texels[1], &slice_shares[1])]
                }
                (3, false) => &[(&z.texels[0], share)],
                _ => &[(taps.slice, share)],
            };
            for &(slice, share) in slices {
                let (indices, weights) = (&mut indices[count], &mut footprints[count].weights);
                footprint::index(simd, indices, [self.axes[0], self.axes[1]], [x, y], slice, level);
                self.source.prefetch(level, indices);
                footprint::weigh(simd, weights, share, [x, y]);
                if self.crosses_seams {
                    cube::cross_seams(&mut indices.texels, weights, [x, y], slice, |lane| {
                        self.axes[0].size_at(level[lane])
                    });
                }
                count += 1;
            }
        }
        for (number, (footprint, indices)) in footprints.iter_mut().zip(&*indices).take(count).enumerate() {
            self.source.load(&mut footprint.words, &taps.mips.levels[number * taps.levels / count], indices);
        }
        count
    }
}
