//! The texels as the kernel reads them: in place, with the border as one more texel.

use std::ops::Range;

use half::f16;

use super::address::SIDE_BITS;
use super::footprint::{ALL_BORDER, Footprint, OUTSIDE, Words};
use super::lanes::{InstructionSet, LANES, Lanes};
use super::prefetch::prefetch;
use crate::descriptor::{Descriptor, stored_border};
use crate::texture::{Format, Layout, Resource, Scalar, Texture};
use crate::{Error, Result};

const MAX_SIDE: u32 = 1 << SIDE_BITS;
/// One lane in so many has its texels prefetched.
const PREFETCH_STEP: usize = 8;

/// Gives the four indices of a lane whose footprint is no square in its level, and may change its weights.
type AtEdge<'a> = &'a dyn Fn(usize, &mut [Lanes<i32>; 4]) -> [u32; 4];

pub struct Source<'a> {
    levels: [&'a [u8]; 32],
    border: [u8; 16],
    texel_bytes: usize,
    width: usize,
}

/// Refuses a texture that the 32-bit arithmetic cannot address.
pub fn check_size(layout: &Layout) -> Result<()> {
    let [width, height, _] = layout.size;
    let longest = layout.size.into_iter().fold(1, u32::max);
    if longest > MAX_SIDE && layout.resource != Resource::Linear {
        return Err(Error::Unsupported(format!(
            "a side of {longest} texels is over CUDA's limit of {MAX_SIDE}, which the model shares"
        )));
    }
    if u64::from(width) * u64::from(height) * u64::from(layout.slices(0)) > u64::from(OUTSIDE) {
        return Err(Error::Unsupported("the model takes fewer than 2^32 texels in a level".into()));
    }
    Ok(())
}

impl<'a> Source<'a> {
    /// `texture` is uncompressed.
    pub fn new(texture: &'a Texture, descriptor: &Descriptor) -> Self {
        let format = texture.format();
        Self {
            levels: std::array::from_fn(|level| {
                texture.levels().get(level).map_or(&[][..], |level| level.bytes())
            }),
            border: border_texel(descriptor, format),
            texel_bytes: format.lanes() * format.scalar.bytes(),
            width: texture.layout().size[0] as usize,
        }
    }

    /// A level's texels, and its width.
    #[inline(always)]
    fn level(&self, level: i32) -> (&'a [u8], usize) {
        (self.levels[level as usize], (self.width >> level).max(1))
    }

    /// Starts loading the rows that some lanes read. Neighbouring lanes mostly share their cache lines.
    pub fn prefetch(&self, footprint: &Footprint, levels: &Lanes<i32>) {
        for lane in (0..LANES).step_by(PREFETCH_STEP) {
            let (texels, width) = self.level(levels[lane]);
            let first =
                texels.as_ptr().wrapping_add((footprint.first[lane] as usize).wrapping_mul(self.texel_bytes));
            prefetch(first);
            prefetch(first.wrapping_add(width * self.texel_bytes));
        }
    }

    /// Reads every lane's four texels.
    pub fn load(
        &self,
        simd: InstructionSet,
        footprint: &mut Footprint,
        levels: &Lanes<i32>,
        at_edge: AtEdge,
    ) {
        let load = match self.texel_bytes {
            1 => Self::load_run::<1>,
            2 => Self::load_run::<2>,
            4 => Self::load_run::<4>,
            8 => Self::load_run::<8>,
            _ => Self::load_run::<16>,
        };
        if simd.max(move |lane| levels[lane] ^ levels[0]) == 0 {
            return load(self, footprint, 0..LANES, levels[0], at_edge);
        }
        let mut start = 0;
        for run in levels.chunk_by(i32::eq) {
            load(self, footprint, start..start + run.len(), run[0], at_edge);
            start += run.len();
        }
    }

    /// Plain loads of texel pairs, since gather instructions are slower than that on many processors.
    fn load_run<const BYTES: usize>(
        &self,
        footprint: &mut Footprint,
        lanes: Range<usize>,
        level: i32,
        at_edge: AtEdge,
    ) {
        let (bytes, width) = self.level(level);
        let texels = bytes.as_chunks::<BYTES>().0;
        let lower = texels.get(width..).unwrap_or_default();
        let upper = &texels[..lower.len()];
        for lane in lanes.start..lanes.end.min(LANES) {
            let first = footprint.first[lane] as usize;
            let pair = first..first.wrapping_add(2);
            if let (Some(upper), Some(lower)) = (upper.get(pair.clone()), lower.get(pair)) {
                put(&mut footprint.words, 0, lane, [upper[0], upper[1]]);
                put(&mut footprint.words, 1, lane, [lower[0], lower[1]]);
            } else {
                self.load_edge(footprint, lane, texels, at_edge);
            }
        }
    }

    #[inline(never)]
    fn load_edge<const BYTES: usize>(
        &self,
        footprint: &mut Footprint,
        lane: usize,
        texels: &[[u8; BYTES]],
        at_edge: AtEdge,
    ) {
        let border = &self.border.as_chunks::<BYTES>().0[0];
        let [a, b, c, d] = match footprint.first[lane] {
            ALL_BORDER => [*border; 4],
            _ => at_edge(lane, &mut footprint.weights)
                .map(|index| *texels.get(index as usize).unwrap_or(border)),
        };
        put(&mut footprint.words, 0, lane, [a, b]);
        put(&mut footprint.words, 1, lane, [c, d]);
    }
}

#[inline(always)]
fn put<const BYTES: usize>(words: &mut [Words; 4], row: usize, lane: usize, [left, right]: [[u8; BYTES]; 2]) {
    for word in 0..BYTES.div_ceil(4) {
        let read = |bytes: &[u8]| match bytes[4 * word..] {
            [a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            _ => bytes[0].into(),
        };
        words[word].0[row][lane] = [read(&left), read(&right)];
    }
}

fn border_texel(descriptor: &Descriptor, format: Format) -> [u8; 16] {
    let size = format.scalar.bytes();
    let mut texel = [0; 16];
    for (lane, value) in stored_border(descriptor, format).into_iter().enumerate() {
        let bits = match format.scalar {
            Scalar::F32 => descriptor.border_color[lane].to_bits(),
            Scalar::F16 => f16::from_f64(value).to_bits().into(),
            _ => value as i64 as u32,
        };
        if lane < format.lanes() {
            texel[lane * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }
    texel
}
