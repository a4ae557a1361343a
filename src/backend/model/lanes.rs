//! How the model is vectorized. Queries go through it a tile at a time, in stages. A stage is the plain
//! arithmetic of one lane, and [`InstructionSet::each`] compiles its loop once per instruction set.

use std::fmt;

/// Queries in a tile: enough to hide the cost of starting a stage, and few enough to stay in the L1 cache.
pub const LANES: usize = 128;

/// One value for each query of a tile.
pub type Lanes<T> = [T; LANES];

/// Vector instructions that this processor has. All of them give identical bits.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct InstructionSet(Kind);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// What every processor of the target has: NEON on AArch64, SSE2 on x86-64.
    Baseline,
}

impl InstructionSet {
    /// Those that this processor can run, the widest first. There is always one.
    pub fn available() -> Vec<Self> {
        let mut sets = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
                sets.push(Self(Kind::Avx512));
            }
            if has!("avx2") {
                sets.push(Self(Kind::Avx2));
            }
        }
        sets.push(Self(Kind::Baseline));
        sets
    }

    /// Runs `step` for every lane. It vectorizes if it is `#[inline(always)]` and writes only to `output`.
    #[inline]
    pub(super) fn each<T>(self, output: &mut T, step: impl Fn(&mut T, usize)) {
        match self.0 {
            // SAFETY: only `available` makes this value, after detecting the function's features.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { each_avx512(output, step) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { each_avx2(output, step) },
            Kind::Baseline => each_baseline(output, step),
        }
    }

    /// Sets every lane of `output` to its `value`.
    #[inline]
    pub(super) fn fill<T>(self, output: &mut Lanes<T>, value: impl Fn(usize) -> T) {
        self.each(
            output,
            #[inline(always)]
            move |output, lane| output[lane] = value(lane),
        );
    }

    /// The largest `value` of any lane.
    #[inline]
    pub(super) fn max(self, value: impl Fn(usize) -> i32) -> i32 {
        let mut largest = i32::MIN;
        self.each(
            &mut largest,
            #[inline(always)]
            move |largest, lane| *largest = value(lane).max(*largest),
        );
        largest
    }
}

/// Defines the loop over a tile. As an argument of its own, `output` is known to alias no input.
macro_rules! tile_loop {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[inline(never)]
        fn $name<T>(output: &mut T, step: impl Fn(&mut T, usize)) {
            for lane in 0..LANES {
                step(output, lane);
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
tile_loop!(
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    each_avx512
);
#[cfg(target_arch = "x86_64")]
tile_loop!(
    #[target_feature(enable = "avx2")]
    each_avx2
);
tile_loop!(each_baseline);

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "AVX2",
            Kind::Baseline if cfg!(target_arch = "aarch64") => "NEON",
            Kind::Baseline => "portable",
        })
    }
}

/// The larger of two floats, or `b` if either is NaN. One instruction, which `f32::max` is not.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The smaller of two floats, or `b` if either is NaN.
#[inline(always)]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `value` rounded toward zero and limited to 2^30 either way. NaN gives 0.
#[inline(always)]
pub fn truncate(value: f32) -> i32 {
    const LIMIT: f32 = (1 << 30) as f32;
    let value = if value.is_nan() { 0.0 } else { smaller(larger(value, -LIMIT), LIMIT) };
    // SAFETY: the value is finite and fits. A saturating `as` would not vectorize.
    unsafe { value.to_int_unchecked() }
}

/// The exponent field of an f32.
pub const EXPONENT: u32 = 0x7f80_0000;

/// The largest power of two that is not above the magnitude, or 0 for a subnormal.
#[inline(always)]
pub fn power_of_two(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & EXPONENT)
}

#[inline(always)]
pub const fn exp2(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}
