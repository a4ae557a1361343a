//! Asking for memory early. A stage that reads memory has no arithmetic to hide the wait behind.

use super::lanes::Lanes;

const CACHE_LINE: usize = 64;
/// The processor tracks only so many misses at once, so a tile's memory is asked for in parts.
const PARTS: usize = 4;

/// Starts loading the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // Stable Rust has no prefetch for other processors.
    let _ = address;
}

/// The arguments and results of the tile that comes next.
pub struct NextTile<'a> {
    columns: &'a [&'a [f32]],
    first: usize,
    results: *const Lanes<[u32; 4]>,
    parts_asked: usize,
}

impl<'a> NextTile<'a> {
    pub const NONE: Self = Self { columns: &[], first: 0, results: std::ptr::null(), parts_asked: PARTS };

    pub fn new(columns: &'a [&'a [f32]], first: usize, results: &Lanes<[u32; 4]>) -> Self {
        Self { columns, first, results, parts_asked: 0 }
    }

    /// Asks for one more part. Call it between stages.
    pub fn advance(&mut self) {
        if self.parts_asked < PARTS {
            for column in self.columns {
                self.ask(column[self.first..].as_ptr().cast::<Lanes<f32>>());
            }
            self.ask(self.results);
            self.parts_asked += 1;
        }
    }

    #[inline(always)]
    fn ask<T>(&self, whole: *const T) {
        let part = size_of::<T>() / PARTS;
        // The whole may start in the middle of a line, and then it ends in one more.
        for line in 0..part / CACHE_LINE + usize::from(self.parts_asked == PARTS - 1) {
            prefetch(whole.cast::<u8>().wrapping_add(self.parts_asked * part + line * CACHE_LINE));
        }
    }
}
