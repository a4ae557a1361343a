//! Filtering f32 and f16 texels, which the hardware does in fixed point below a shared exponent.

use bytemuck::Zeroable;
use half::f16;

use super::blend::Field;
use super::footprint::Footprint;
use super::lanes::{InstructionSet, LANES, Lanes};

/// Bits that a texel keeps below the last bit of the largest texel in its footprint.
const GUARD_BITS: i32 = 4;

/// The bits of `value`, with one NaN for all: instruction sets differ in which they make.
#[inline(always)]
pub fn canonical(value: f32) -> u32 {
    if value.is_nan() { 0x7fff_ffff } else { value.to_bits() }
}

/// A floating-point texel type.
pub trait Float {
    const FRACTION_BITS: i32;
    /// The exponent field of infinity and NaN.
    const NOT_FINITE: i32;
    const KEEPS_SUBNORMALS: bool;

    fn value(bits: u32) -> f32;
}

pub struct Single;

impl Float for Single {
    const FRACTION_BITS: i32 = 23;
    const NOT_FINITE: i32 = 255;
    const KEEPS_SUBNORMALS: bool = false;

    fn value(bits: u32) -> f32 {
        f32::from_bits(bits)
    }
}

pub struct Half;

impl Float for Half {
    const FRACTION_BITS: i32 = 10;
    const NOT_FINITE: i32 = 31;
    const KEEPS_SUBNORMALS: bool = true;

    fn value(bits: u32) -> f32 {
        f16::from_bits(bits as u16).to_f32()
    }
}

/// One footprint's sum of weight times texel, in guard bits of its `exponent`: 256 * `high` + `low`.
#[derive(Zeroable)]
struct Partial {
    exponent: Lanes<i32>,
    high: Lanes<i32>,
    low: Lanes<i32>,
}

#[derive(Zeroable)]
pub struct Sums([Partial; 4]);

impl Sums {
    pub fn blend<F: Float>(
        &mut self,
        simd: InstructionSet,
        output: &mut Lanes<u32>,
        footprints: &[Footprint],
        field: Field,
    ) {
        let mut largest = 0;
        for (partial, footprint) in self.0.iter_mut().zip(footprints) {
            sum_footprint::<F>(simd, partial, footprint, field);
            let exponent = &partial.exponent;
            largest = largest.max(simd.max(move |lane| exponent[lane]));
        }
        match footprints.len() {
            1 => combine::<F, 1>(simd, output, &self.0),
            2 => combine::<F, 2>(simd, output, &self.0),
            _ => combine::<F, 4>(simd, output, &self.0),
        }
        if largest == F::NOT_FINITE {
            spread_not_finite::<F>(output, footprints, field);
        }
    }
}

/// Truncates each texel toward zero, below the largest exponent among those with weight, and sums exactly.
fn sum_footprint<F: Float>(simd: InstructionSet, partial: &mut Partial, footprint: &Footprint, field: Field) {
    let (words, weights) = (field.words(footprint), &footprint.weights);
    simd.each(
        partial,
        #[inline(always)]
        move |partial, lane| {
            let mut texels = [(0, 0, 0); 4];
            let mut largest = 1;
            for texel in 0..4 {
                let weight = weights[texel][lane];
                let bits = field.bits(words.get(texel, lane)) as i32;
                let stored = (bits >> F::FRACTION_BITS) & F::NOT_FINITE;
                let fraction = bits & ((1 << F::FRACTION_BITS) - 1);
                let subnormal = if F::KEEPS_SUBNORMALS { fraction } else { 0 };
                let significand = if stored == 0 { subnormal } else { fraction | 1 << F::FRACTION_BITS };
                let negative = bits & ((F::NOT_FINITE + 1) << F::FRACTION_BITS) != 0;
                let exponent = if weight == 0 { 1 } else { stored.max(1) };
                largest = largest.max(exponent);
                texels[texel] =
                    (exponent, significand << GUARD_BITS, if negative { -weight } else { weight });
            }
            let (mut high, mut low) = (0, 0);
            for (exponent, significand, weight) in texels {
                let aligned = significand >> (largest - exponent).min(31);
                // An f32's products need 36 bits.
                if F::FRACTION_BITS > 10 {
                    high += weight * (aligned >> 8);
                    low += weight * (aligned & 255);
                } else {
                    low += weight * aligned;
                }
            }
            (partial.exponent[lane], partial.high[lane], partial.low[lane]) = (largest, high, low);
        },
    );
}

/// Floors each footprint's sum to 28 bits below the largest exponent, adds them, and rounds.
fn combine<F: Float, const COUNT: usize>(
    simd: InstructionSet,
    output: &mut Lanes<u32>,
    partials: &[Partial; 4],
) {
    simd.fill(
        output,
        #[inline(always)]
        move |lane| {
            let mut largest = 1;
            for partial in &partials[..COUNT] {
                largest = largest.max(partial.exponent[lane]);
            }
            let mut total = 0.0;
            for partial in &partials[..COUNT] {
                let sum = 256.0 * f64::from(partial.high[lane]) + f64::from(partial.low[lane]);
                total += (sum * exp2(partial.exponent[lane] - largest + 28 - F::FRACTION_BITS - GUARD_BITS))
                    .floor();
            }
            round::<F>(total * exp2(largest - F::NOT_FINITE / 2 - 28 - 8)).to_bits()
        },
    );
}

/// Rounds to the precision of `F`, with ties away from zero.
#[inline(always)]
fn round<F: Float>(value: f64) -> f32 {
    let smallest_normal = exp2(1 - F::NOT_FINITE / 2);
    // A subnormal is lifted to where the last bit of a normal number has the same worth.
    let lift = if F::KEEPS_SUBNORMALS && value.abs() < smallest_normal { smallest_normal } else { 0.0 };
    let dropped = 52 - F::FRACTION_BITS;
    let rounded =
        f64::from_bits(((value.abs() + lift).to_bits() + (1 << (dropped - 1))) & (!0 << dropped)) - lift;
    (if F::KEEPS_SUBNORMALS || rounded >= smallest_normal { rounded } else { 0.0 }).copysign(value) as f32
}

#[inline(always)]
fn exp2(exponent: i32) -> f64 {
    f64::from_bits(u64::from((exponent + 1023) as u32) << 52)
}

/// Where a texel with weight is infinite or NaN, the result is what IEEE addition makes of those.
#[cold]
fn spread_not_finite<F: Float>(output: &mut Lanes<u32>, footprints: &[Footprint], field: Field) {
    for lane in 0..LANES {
        let weighted = footprints.iter().flat_map(|footprint| {
            let texels = (0..4).filter(|&texel| footprint.weights[texel][lane] != 0);
            texels.map(|texel| F::value(field.bits(field.words(footprint).get(texel, lane))))
        });
        if let Some(sum) = weighted.filter(|value| !value.is_finite()).reduce(|sum, value| sum + value) {
            output[lane] = canonical(sum);
        }
    }
}
