//! A footprint is 2x2 texels of one slice of one level. A fetch blends one, two or four of them.

use bytemuck::Zeroable;

use super::address::{Axis, Place};
use super::cube;
use super::lanes::{InstructionSet, Lanes};

/// An index outside every level. It reads the border.
pub const OUTSIDE: u32 = u32::MAX;

/// Texels are in the order (i, j), (i+1, j), (i, j+1), (i+1, j+1).
#[derive(Zeroable)]
pub struct Footprint {
    /// Whole numbers. Over all the footprints of a fetch they sum to 256.
    pub weights: [Lanes<i32>; 4],
    /// The first texel's index if all four are inside the level, else [`OUTSIDE`].
    pub first: Lanes<u32>,
    pub words: [Words; 4],
}

/// One 32-bit word of each lane's four texels. It keeps a row's two together, as memory does.
#[derive(Clone, Copy, Zeroable)]
pub struct Words(pub [Lanes<[u32; 2]>; 2]);

impl Words {
    #[inline(always)]
    pub fn get(&self, texel: usize, lane: usize) -> u32 {
        self.0[texel / 2][lane][texel % 2]
    }
}

/// How a texture's texels are addressed.
#[derive(Clone, Copy)]
pub struct Grid {
    /// A 1D texture is a row that is sampled at y = 0. Only a volume uses the third.
    pub axes: [Axis; 3],
    pub is_volume: bool,
    crosses_seams: bool,
    multiplies: bool,
}

/// A tile's lanes in one of their two levels.
#[derive(Clone, Copy)]
pub struct InLevel<'a> {
    pub fixed: &'a [Lanes<i32>; 3],
    /// The index among layers and faces.
    pub slice: &'a Lanes<i32>,
    pub level: &'a Lanes<i32>,
    /// The level's share of 256.
    pub share: &'a Lanes<i32>,
}

impl Grid {
    pub fn new(axes: [Axis; 3], is_volume: bool, crosses_seams: bool) -> Self {
        Self { axes, is_volume, crosses_seams, multiplies: axes.iter().any(|axis| axis.needs_multiplying()) }
    }

    /// Weighs the level's footprint, or its two in a volume.
    pub fn locate(&self, simd: InstructionSet, footprints: &mut [Footprint], lanes: InLevel) {
        match (self.is_volume, self.multiplies) {
            (false, false) => self.locate_in::<1, false>(simd, footprints, lanes),
            (false, true) => self.locate_in::<1, true>(simd, footprints, lanes),
            (true, false) => self.locate_in::<2, false>(simd, footprints, lanes),
            (true, true) => self.locate_in::<2, true>(simd, footprints, lanes),
        }
    }

    fn locate_in<const SLICES: usize, const MULTIPLY: bool>(
        &self,
        simd: InstructionSet,
        footprints: &mut [Footprint],
        lanes: InLevel,
    ) {
        let axes = self.axes;
        simd.each(
            footprints.first_chunk_mut::<SLICES>().expect("two levels have at most four footprints"),
            #[inline(always)]
            move |footprints, lane| {
                let (level, share) = (lanes.level[lane], lanes.share[lane]);
                let x = axes[0].place(lanes.fixed[0][lane], level, MULTIPLY);
                let y = axes[1].place(lanes.fixed[1][lane], level, MULTIPLY);
                if SLICES == 1 {
                    return weigh(&mut footprints[0], lane, share, [x, y], lanes.slice[lane], true);
                }
                let z = axes[2].place(lanes.fixed[2][lane], level, MULTIPLY);
                let lower = (share * (256 - z.fraction) + 128) >> 8;
                weigh(&mut footprints[0], lane, lower, [x, y], z.index, z.inside);
                weigh(&mut footprints[SLICES - 1], lane, share - lower, [x, y], z.index + 1, z.inside);
            },
        );
    }

    /// The indices of one lane's footprint that is not inside its level. `z_step` is 1 for a volume's upper slice.
    #[inline]
    pub fn at_edge(
        &self,
        lanes: &InLevel,
        lane: usize,
        z_step: i32,
        weights: &mut [Lanes<i32>; 4],
    ) -> [u32; 4] {
        let place =
            |axis: usize| self.axes[axis].place(lanes.fixed[axis][lane], lanes.level[lane], self.multiplies);
        let (x, y) = (place(0), place(1));
        let index = |[i, j, slice]: [i32; 3]| index([i, j, slice], x.size, y.size);
        let slice = if self.is_volume {
            let z = place(2);
            let Some(slice) = self.axes[2].resolve(z.index + z_step, z.size) else { return [OUTSIDE; 4] };
            slice
        } else {
            lanes.slice[lane]
        };
        if self.crosses_seams {
            let texels = cube::across_seams([x.index, y.index, slice], x.size, weights, lane);
            return texels.map(|texel| texel.map_or(OUTSIDE, index));
        }
        let [left, right] = [0, 1].map(|step| self.axes[0].resolve(x.index + step, x.size));
        let [above, below] = [0, 1].map(|step| self.axes[1].resolve(y.index + step, y.size));
        let texel = |i: Option<i32>, j| i.zip(j).map_or(OUTSIDE, |(i, j)| index([i, j, slice]));
        [texel(left, above), texel(right, above), texel(left, below), texel(right, below)]
    }
}

/// Splits one lane's `share` among its four texels, along x and then along y.
#[inline(always)]
fn weigh(
    footprint: &mut Footprint,
    lane: usize,
    share: i32,
    [x, y]: [Place; 2],
    slice: i32,
    has_slice: bool,
) {
    let right = (share * x.fraction + 128) >> 8;
    let left = share - right;
    // The two columns round their ties opposite ways.
    let below_right = (right * y.fraction + 128) >> 8;
    let below_left = (left * y.fraction + 127) >> 8;
    footprint.weights[0][lane] = left - below_left;
    footprint.weights[1][lane] = right - below_right;
    footprint.weights[2][lane] = below_left;
    footprint.weights[3][lane] = below_right;
    let first = index([x.index, y.index, slice], x.size, y.size);
    footprint.first[lane] = if x.inside & y.inside & has_slice { first } else { OUTSIDE };
}

/// A texel's index in its level, which can need all 32 bits.
#[inline(always)]
fn index([i, j, slice]: [i32; 3], width: i32, height: i32) -> u32 {
    slice.wrapping_mul(height).wrapping_add(j).wrapping_mul(width).wrapping_add(i) as u32
}
