//! The level from gradients without anisotropy: an octagonal length in floats of 10 significant bits.

use bytemuck::Zeroable;

use super::lanes::{InstructionSet, LANES, Lanes, larger, smaller};
use super::tables::LOG2;

/// dPdx and dPdy of every lane: `[gradient][axis]`.
pub type Gradients<'a> = [[&'a Lanes<f32>; 3]; 2];

const EXPONENT: u32 = 0x7f80_0000;
/// The fraction bits of an f32 that 10 significant bits leave out.
const DROPPED_BITS: u32 = 14;
/// Far past the last level, yet with room for every product below.
const LONGEST: f32 = (1u64 << 60) as f32;

#[derive(Zeroable)]
pub struct Lengths {
    /// The gradients in texels of level 0.
    scaled: [[Lanes<f32>; 3]; 2],
    longest: Lanes<f32>,
}

impl Lengths {
    /// Writes each lane's level in 1/256, for normalized gradients on a texture of `size`.
    pub fn level(
        &mut self,
        simd: InstructionSet,
        level: &mut Lanes<i32>,
        gradients: Gradients,
        size: &[u32],
    ) {
        for (scaled, gradient) in self.scaled.iter_mut().zip(gradients) {
            for ((scaled, component), &size) in scaled.iter_mut().zip(gradient).zip(size) {
                scale(simd, scaled, component, size);
            }
        }
        let scaled = &self.scaled;
        if size.len() == 3 {
            simd.fill(
                &mut self.longest,
                #[inline(always)]
                move |lane| longest::<true>(scaled, lane),
            );
        } else {
            simd.fill(
                &mut self.longest,
                #[inline(always)]
                move |lane| longest::<false>(scaled, lane),
            );
        }
        log2(level, &self.longest);
    }
}

/// The hardware's logarithm of each length, in 1/256.
pub fn log2(level: &mut Lanes<i32>, lengths: &Lanes<f32>) {
    for lane in 0..LANES {
        let bits = lengths[lane].to_bits();
        level[lane] = 256 * ((bits >> 23) as i32 - 127) + i32::from(LOG2[(bits >> 15) as usize & 255]);
    }
}

/// `component` made finite. NaN counts as zero.
#[inline(always)]
pub fn bounded(component: f32) -> f32 {
    if component.is_nan() { 0.0 } else { smaller(larger(component, -LONGEST), LONGEST) }
}

/// Multiplies gradient components by a side's length, as 10-bit floats.
fn scale(simd: InstructionSet, scaled: &mut Lanes<f32>, component: &Lanes<f32>, size: u32) {
    let power = power_of_two(size as f32);
    let multiplier = significand(size as f32);
    if multiplier == 512 {
        return simd.fill(
            scaled,
            #[inline(always)]
            move |lane| cut(bounded(component[lane])) * power,
        );
    }
    simd.fill(
        scaled,
        #[inline(always)]
        move |lane| {
            let component = bounded(component[lane]);
            // Shift and add, in 2^-12. Only the multiplier's six low bits give partial products that lose any.
            let multiplicand = significand(component);
            let mut product = multiplicand * (multiplier >> 6);
            for bit in 0..6 {
                product += (multiplicand >> (6 - bit)) & -((multiplier >> bit) & 1);
            }
            // Cutting is the shift right by 3, or by 4 from 2 up.
            cut((product + 7) as f32) * (power / 4096.0 * power_of_two(component).copysign(component))
        },
    );
}

/// rho = max(N(dx), N(dy), 11/16 N(dx + dy), 11/16 N(dx - dy)).
#[inline(always)]
fn longest<const VOLUME: bool>([dx, dy]: &[[Lanes<f32>; 3]; 2], lane: usize) -> f32 {
    let dx = [dx[0][lane], dx[1][lane], dx[2][lane]];
    let dy = [dy[0][lane], dy[1][lane], dy[2][lane]];
    let [x, y, z] = [
        sum_and_difference(dx[0], dy[0]),
        sum_and_difference(dx[1], dy[1]),
        sum_and_difference(dx[2], dy[2]),
    ];
    let sides = larger(side::<VOLUME>(dx), side::<VOLUME>(dy));
    let diagonals = larger(diagonal::<VOLUME>([x[0], y[0], z[0]]), diagonal::<VOLUME>([x[1], y[1], z[1]]));
    // Cutting keeps the order, so the last cut of all four terms is made once.
    cut(larger(sides, diagonals))
}

/// N(v): the largest component, plus 11/32 of the next, plus 1/4 of the smallest in a volume.
#[inline(always)]
fn side<const VOLUME: bool>(vector: [f32; 3]) -> f32 {
    let [big, small, least] = sorted::<VOLUME>(vector);
    let length = big + times(11.0 / 32.0, small, 4.0);
    if VOLUME { length + least / 4.0 } else { length }
}

/// 11/16 N(v), with the factor taken into each term.
#[inline(always)]
fn diagonal<const VOLUME: bool>(vector: [f32; 3]) -> f32 {
    let [big, small, least] = sorted::<VOLUME>(vector);
    let length = cut(times(11.0 / 16.0, big, 2.0)) + times(121.0 / 512.0, small, 8.0);
    if VOLUME { length + least * (11.0 / 64.0) } else { length }
}

/// The magnitudes, largest first.
#[inline(always)]
fn sorted<const VOLUME: bool>([x, y, z]: [f32; 3]) -> [f32; 3] {
    let (big, small, z) = (larger(x.abs(), y.abs()), smaller(x.abs(), y.abs()), z.abs());
    if VOLUME {
        [larger(big, z), larger(small, smaller(big, z)), smaller(small, z)]
    } else {
        [big, small, 0.0]
    }
}

/// a + b and a - b, but for their signs. The smaller is first truncated to half the larger's last bit.
#[inline(always)]
fn sum_and_difference(a: f32, b: f32) -> [f32; 2] {
    let (big, small) = (larger(a.abs(), b.abs()), smaller(a.abs(), b.abs()));
    let gap = (big.to_bits() >> 23) - (small.to_bits() >> 23);
    let kept = if gap > 10 { 0 } else { small.to_bits() & (!0 << (DROPPED_BITS - 1) << gap) };
    let signed = f32::from_bits(kept | ((a.to_bits() ^ b.to_bits()) & 1 << 31));
    [cut(big + signed), cut(big - signed)]
}

/// `factor * value`, rounded half up to a multiple of the last bit of `value` over `divisor`.
#[inline(always)]
fn times(factor: f32, value: f32, divisor: f32) -> f32 {
    // Adding `large` rounds to that multiple. The sliver breaks ties upward, and is too small to do more.
    let large = power_of_two(value) * ((1 << DROPPED_BITS) as f32 / divisor);
    let sliver = power_of_two(value) * (1.0 / (1 << 20) as f32);
    (factor * value + sliver + large) - large
}

/// Truncates to 10 significant bits.
#[inline(always)]
fn cut(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & (!0 << DROPPED_BITS))
}

/// The first 10 significant bits, as a whole number from 512 to 1023.
#[inline(always)]
fn significand(value: f32) -> i32 {
    (value.to_bits() >> DROPPED_BITS) as i32 & 511 | 512
}

/// The largest power of two that is not above the magnitude, or 0.
#[inline(always)]
fn power_of_two(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & EXPONENT)
}
