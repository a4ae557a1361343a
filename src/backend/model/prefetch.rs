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

/// The arguments and results of the next tile, which follow this one's in memory.
pub struct NextTile<'a> {
    arguments: &'a [&'a Lanes<f32>],
    results: *const Lanes<[u32; 4]>,
    parts_asked: usize,
}

impl<'a> NextTile<'a> {
    pub fn after(arguments: &'a [&'a Lanes<f32>], results: &Lanes<[u32; 4]>) -> Self {
        Self { arguments, results, parts_asked: 0 }
    }

    /// Asks for one more part. Call it between stages.
    pub fn advance(&mut self) {
        if self.parts_asked < PARTS {
            self.arguments.iter().for_each(|&argument| self.ask_after(argument));
            self.ask_after(self.results);
            self.parts_asked += 1;
        }
    }

    #[inline(always)]
    fn ask_after<T>(&self, current: *const T) {
        let part = size_of::<T>() / PARTS;
        let start = current.wrapping_add(1).cast::<u8>().wrapping_add(self.parts_asked * part);
        for line in 0..part / CACHE_LINE {
            prefetch(start.wrapping_add(line * CACHE_LINE));
        }
    }
}
