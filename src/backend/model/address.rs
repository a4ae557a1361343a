//! From a coordinate to a texel index and an 8-bit fraction toward the next texel.

use super::lanes::{InstructionSet, Lanes, larger, smaller, truncate};
use crate::descriptor::AddressMode;

/// Fraction bits of a coordinate in texels: 8 for the weight, and one to round it by.
const TEXEL_BITS: i32 = 9;
/// log2 of CUDA's longest side.
pub const SIDE_BITS: i32 = 17;
/// Fraction bits of a normalized coordinate, so that it loses nothing on the longest side.
const NORMALIZED_BITS: i32 = SIDE_BITS + TEXEL_BITS;

/// One axis of a texture, with the settings that act on it.
#[derive(Clone, Copy)]
pub struct Axis {
    /// Texels in level 0.
    size: i32,
    mode: AddressMode,
    normalized: bool,
    linear: bool,
    /// Fraction bits of the fixed-point coordinate.
    fraction_bits: i32,
    /// The right shift that takes it to texels of level 0, unless it [`Self::needs_multiplying`].
    shift: i32,
}

/// Where a lane falls on one axis of its level, before the address mode acts on the index.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: i32,
    /// The next texel's share, in 1/256.
    pub fraction: i32,
    pub size: i32,
    /// Whether this texel and the next are both inside the level.
    pub inside: bool,
}

impl Axis {
    /// Wrap and mirror need `normalized`.
    pub fn new(size: u32, mode: AddressMode, normalized: bool, linear: bool) -> Self {
        let (fraction_bits, shift) = match (normalized, linear) {
            (true, _) => (NORMALIZED_BITS, SIDE_BITS - size.ilog2() as i32),
            (false, true) => (TEXEL_BITS, 0),
            // Linear memory is too long to leave room for a fraction.
            (false, false) => (0, 0),
        };
        Self { size: size as i32, mode, normalized, linear, fraction_bits, shift }
    }

    pub fn needs_multiplying(self) -> bool {
        self.normalized && self.size.count_ones() > 1
    }

    /// Floors coordinates to fixed point, within one period or not far beyond the edges. NaN acts as 0.
    pub fn fix(self, simd: InstructionSet, fixed: &mut Lanes<i32>, coordinates: &Lanes<f32>) {
        let one = 1 << self.fraction_bits;
        let scale = one as f32;
        if matches!(self.mode, AddressMode::Wrap | AddressMode::Mirror) {
            let period = if self.mode == AddressMode::Wrap { one } else { 2 * one };
            simd.fill(
                fixed,
                #[inline(always)]
                move |lane| {
                    // Taking off whole periods toward zero is exact. Infinity leaves NaN.
                    let near = coordinates[lane] - 2.0 * (0.5 * coordinates[lane]).trunc();
                    truncate((near * scale).floor()) & (period - 1)
                },
            );
        } else {
            let end = if self.normalized { 2.0 } else { (self.size + 2) as f32 };
            simd.fill(
                fixed,
                #[inline(always)]
                move |lane| truncate((smaller(end, larger(-1.0, coordinates[lane])) * scale).floor()),
            );
        }
    }

    /// Places a fixed-point coordinate in a level. Any normalized axis may `multiply`, and some must.
    #[inline(always)]
    pub fn place(self, fixed: i32, level: i32, multiply: bool) -> Place {
        let size = (self.size >> level).max(1);
        let texels =
            if multiply { times_size(fixed, size) } else { fixed >> (self.shift + level).min(SIDE_BITS) };
        // Linear: p = floor((x - 0.5) * 256 + 0.5), texel p >> 8, fraction p & 255. Point: texel floor(x).
        let (offset, fraction_mask) = if self.linear { (1 - 256, 255) } else { (0, 0) };
        let index = (texels + offset) >> self.fraction_bits.min(TEXEL_BITS);
        let inside = (index >= 0) & (index < size - 1);
        // Clamp acts on the coordinate, so past the outer texels' centres there is no fraction.
        let outer_mask = if self.mode == AddressMode::Clamp { 0 } else { fraction_mask };
        let fraction = ((texels + offset) >> 1) & if inside { fraction_mask } else { outer_mask };
        Place { index, fraction, size, inside }
    }

    /// The texel that the address mode makes of `index`, or none for the border.
    /// A repeating `index` is at most one texel outside its period.
    #[inline(always)]
    pub fn resolve(self, index: i32, size: i32) -> Option<i32> {
        match self.mode {
            _ if (0..size).contains(&index) => Some(index),
            AddressMode::Wrap => Some(if index < 0 { size - 1 } else { 0 }),
            AddressMode::Clamp => Some(if index < 0 { 0 } else { size - 1 }),
            AddressMode::Mirror => Some(index.min(2 * size - 1 - index).max(0)),
            AddressMode::Border => None,
        }
    }
}

/// A normalized coordinate in texels. Unless `size` is a power of two, only 21 fraction bits count.
#[inline(always)]
fn times_size(fixed: i32, size: i32) -> i32 {
    let fixed = if size & (size - 1) == 0 { fixed } else { fixed & (-1 << (NORMALIZED_BITS - 21)) };
    // The product has 44 bits, so it is taken in two parts.
    ((fixed >> 13) * size + (((fixed & 0x1fff) * size) >> 13)) >> (SIDE_BITS - 13)
}
