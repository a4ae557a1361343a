//! From a coordinate to the two texels on either side of it, and an 8-bit fraction between them.

use bytemuck::Zeroable;

use super::lanes::{InstructionSet, Lanes, larger, smaller, truncate};
use crate::descriptor::AddressMode;

/// Fraction bits of a coordinate in texels: 8 for the weight, and one to round it by.
const TEXEL_BITS: i32 = 9;
/// Fraction bits of a normalized coordinate, so that it loses nothing on a side of 2^17.
const NORMALIZED_BITS: i32 = 17 + TEXEL_BITS;

/// The index of a texel beyond the edge, in border mode.
pub const OUTSIDE: i32 = -1;

/// Where each lane falls on one axis of its level.
#[derive(Zeroable)]
pub struct Span {
    pub texels: [Lanes<i32>; 2],
    /// The second texel's share, in 1/256.
    pub fraction: Lanes<i32>,
}

/// One axis of a texture, with the settings that act on it.
#[derive(Clone, Copy)]
pub struct Axis {
    /// Texels in level 0.
    pub size: i32,
    /// Wrap and mirror need `normalized`.
    pub mode: AddressMode,
    pub normalized: bool,
    pub linear: bool,
}

impl Axis {
    #[inline(always)]
    pub fn size_at(self, level: i32) -> i32 {
        (self.size >> level).max(1)
    }

    /// Fraction bits of the fixed-point coordinate. Linear memory is too long to have any.
    fn fraction_bits(self) -> i32 {
        match (self.normalized, self.linear) {
            (true, _) => NORMALIZED_BITS,
            (false, true) => TEXEL_BITS,
            (false, false) => 0,
        }
    }

    /// Floors coordinates to fixed point, within one period or not far beyond the edges. NaN acts as 0.
    pub fn fix(self, simd: InstructionSet, fixed: &mut Lanes<i32>, coordinates: &Lanes<f32>) {
        let one = 1 << self.fraction_bits();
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

    /// Places fixed-point coordinates in each lane's level.
    pub fn locate(self, simd: InstructionSet, span: &mut Span, fixed: &Lanes<i32>, level: &Lanes<i32>) {
        if self.normalized && self.size.count_ones() > 1 {
            self.locate_scaled(
                simd,
                span,
                level,
                #[inline(always)]
                move |lane, size| scale_by_any_size(fixed[lane], size),
            );
        } else {
            let most = NORMALIZED_BITS - TEXEL_BITS;
            let shift = if self.normalized { most - self.size.ilog2() as i32 } else { 0 };
            self.locate_scaled(
                simd,
                span,
                level,
                #[inline(always)]
                move |lane, _| fixed[lane] >> (shift + level[lane]).min(most),
            );
        }
    }

    fn locate_scaled(
        self,
        simd: InstructionSet,
        span: &mut Span,
        level: &Lanes<i32>,
        in_texels: impl Fn(usize, i32) -> i32,
    ) {
        // Linear: p = floor((x - 0.5) * 256 + 0.5), texel p >> 8, fraction p & 255. Point: texel floor(x).
        let (offset, fraction_mask) = if self.linear { (1 - 256, 255) } else { (0, 0) };
        let bits = self.fraction_bits().min(TEXEL_BITS);
        // One loop per address mode, so that none has a branch.
        macro_rules! locate {
            ($mode:expr) => {
                simd.each(
                    span,
                    #[inline(always)]
                    move |span, lane| {
                        let size = self.size_at(level[lane]);
                        let place = in_texels(lane, size) + offset;
                        let first = resolve($mode, place >> bits, size);
                        let second = resolve($mode, (place >> bits) + 1, size);
                        // Clamp acts on the coordinate, so past the edge there is no fraction.
                        let clamped = matches!($mode, AddressMode::Clamp) && first == second;
                        span.texels[0][lane] = first;
                        span.texels[1][lane] = second;
                        span.fraction[lane] = if clamped { 0 } else { (place >> 1) & fraction_mask };
                    },
                )
            };
        }
        match self.mode {
            AddressMode::Wrap => locate!(AddressMode::Wrap),
            AddressMode::Clamp => locate!(AddressMode::Clamp),
            AddressMode::Mirror => locate!(AddressMode::Mirror),
            AddressMode::Border => locate!(AddressMode::Border),
        }
    }
}

/// A normalized coordinate in texels. Unless `size` is a power of two, only 21 fraction bits count.
#[inline(always)]
fn scale_by_any_size(fixed: i32, size: i32) -> i32 {
    let fixed = if size & (size - 1) == 0 { fixed } else { fixed & (-1 << (NORMALIZED_BITS - 21)) };
    // The product has 44 bits, so it is taken in two parts.
    ((fixed >> 13) * size + (((fixed & 0x1fff) * size) >> 13)) >> (NORMALIZED_BITS - TEXEL_BITS - 13)
}

/// Applies an address mode. A repeating `index` is at most one texel outside its period.
#[inline(always)]
fn resolve(mode: AddressMode, index: i32, size: i32) -> i32 {
    match mode {
        AddressMode::Wrap if index < 0 => size - 1,
        AddressMode::Wrap if index == size => 0,
        AddressMode::Clamp => index.min(size - 1).max(0),
        AddressMode::Mirror => index.min(2 * size - 1 - index).max(0),
        AddressMode::Border if index as u32 >= size as u32 => OUTSIDE,
        AddressMode::Wrap | AddressMode::Border => index,
    }
}
