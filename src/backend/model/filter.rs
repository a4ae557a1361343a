//! One tap: from coordinates and levels, through footprints, to four channels.

use bytemuck::Zeroable;

use super::address::Axis;
use super::blend::{Blend, Sums};
use super::footprint::{Footprint, Grid, InLevel};
use super::lanes::{InstructionSet, LANES, Lanes};
use super::level::Mips;
use super::prefetch::NextTile;
use super::source::Source;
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
    footprints: [Footprint; 4],
    sums: Sums,
}

pub struct Filter<'a> {
    simd: InstructionSet,
    source: Source<'a>,
    blend: Blend,
    grid: Grid,
    linear: bool,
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
        let axes = [0, 1, 2].map(|axis| {
            // On a cube, only linear filtering uses the address mode.
            let mode = match (cube, linear) {
                (true, false) => AddressMode::Clamp,
                // Unlike clamp, border keeps the fraction toward the next face.
                (true, true) if descriptor.seamless_cubemap => AddressMode::Border,
                _ => descriptor.address_mode[axis],
            };
            Axis::new(layout.size[axis], mode, descriptor.normalized_coords || cube, linear)
        });
        Self {
            simd,
            source: Source::new(texture, descriptor),
            blend: Blend::new(descriptor, layout, fetch),
            grid: Grid::new(
                axes,
                layout.shape == Shape::D3,
                descriptor.seamless_cubemap && linear,
                fetch != Fetch::Gather,
            ),
            linear,
        }
    }

    /// Coordinates within a level, or within a cube's face.
    pub fn axes(&self) -> usize {
        2 + usize::from(self.grid.is_volume)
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
        let Scratch { fixed, footprints, .. } = scratch;
        for ((axis, fixed), coordinates) in
            self.grid.axes[..self.axes()].iter().zip(&mut *fixed).zip(taps.position)
        {
            axis.fix(self.simd, fixed, coordinates);
        }
        let slices = if self.grid.is_volume && self.linear { 2 } else { 1 };
        let in_level = |which: usize| InLevel {
            fixed,
            slice: taps.slice,
            level: &taps.mips.levels[which],
            share: &taps.mips.shares[which],
        };
        for which in 0..taps.levels {
            let footprints = &mut footprints[which * slices..];
            self.grid.locate(self.simd, footprints, in_level(which));
            footprints[..slices]
                .iter()
                .for_each(|footprint| self.source.prefetch(footprint, &taps.mips.levels[which]));
        }
        for (which, footprints) in footprints.chunks_mut(slices).take(taps.levels).enumerate() {
            let lanes = in_level(which);
            for (z_step, footprint) in (0..).zip(footprints) {
                self.source.load(self.simd, footprint, lanes.level, &|lane, weights| {
                    self.grid.at_edge(&lanes, lane, z_step, weights)
                });
            }
        }
        taps.levels * slices
    }
}
