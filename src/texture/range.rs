use bytemuck::Pod;
use half::f16;
use rayon::prelude::*;

use super::{Scalar, Texture, bc};

const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

impl Texture {
    /// The lowest and highest finite stored number in level 0, or 0 and 0 with none. Computed once.
    pub fn range(&self) -> [f64; 2] {
        if let Some(range) = self.range.get() {
            return *range;
        }
        // Not under the cell's lock: a rayon thread that waited here could be asked to run this very scan.
        let range = bc::expand(self).map_or(EMPTY, |plain| plain.scan());
        *self.range.get_or_init(|| if range == EMPTY { [0.0; 2] } else { range })
    }

    fn scan(&self) -> [f64; 2] {
        match self.format().scalar {
            Scalar::I8 => self.scan_as::<i8>(f64::from),
            Scalar::U8 => self.scan_as::<u8>(f64::from),
            Scalar::I16 => self.scan_as::<i16>(f64::from),
            Scalar::U16 => self.scan_as::<u16>(f64::from),
            Scalar::I32 => self.scan_as::<i32>(f64::from),
            Scalar::U32 => self.scan_as::<u32>(f64::from),
            Scalar::I64 => self.scan_as::<i64>(|value| value as f64),
            Scalar::U64 => self.scan_as::<u64>(|value| value as f64),
            Scalar::F16 => self.scan_as::<f16>(f64::from),
            Scalar::F32 => self.scan_as::<f32>(f64::from),
        }
    }

    fn scan_as<T: Pod + Sync>(&self, widen: impl Fn(T) -> f64 + Sync) -> [f64; 2] {
        let padded = self.format().channels == 3;
        let of_chunk = |chunk: &[T]| {
            // Four running ranges keep the comparisons independent, and set the padding lane apart.
            let mut ranges = [EMPTY; 4];
            for group in chunk.chunks(4) {
                for ([low, high], &value) in ranges.iter_mut().zip(group) {
                    let value = widen(value);
                    *low = if value < *low && value > f64::NEG_INFINITY { value } else { *low };
                    *high = if value > *high && value < f64::INFINITY { value } else { *high };
                }
            }
            ranges[..if padded { 3 } else { 4 }].iter().copied().fold(EMPTY, union)
        };
        self.levels[0].values().par_chunks(1 << 16).map(of_chunk).reduce(|| EMPTY, union)
    }
}

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
