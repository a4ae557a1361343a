//! The texels as the kernel reads them: in place, with the border as one more texel.

use bytemuck::Zeroable;
use half::f16;

use super::lanes::{LANES, Lanes};
use super::prefetch::prefetch;
use crate::descriptor::{Descriptor, stored_border};
use crate::texture::{Format, Layout, Resource, Scalar, Texture};
use crate::{Error, Result};

/// The index of the border texel. It is outside every level.
pub const BORDER: u32 = u32::MAX;

/// CUDA's longest side for an array. The fixed-point coordinates are sized for it.
const MAX_SIDE: u32 = 1 << 17;

/// Where each lane's four texels are in its level, in the order (i, j), (i+1, j), (i, j+1), (i+1, j+1).
#[derive(Zeroable)]
pub struct Indices {
    pub texels: [Lanes<u32>; 4],
    /// The first texel if the four form a square in memory, as they do away from the edges. Else [`BORDER`].
    pub square: Lanes<u32>,
}

/// One 32-bit word of each lane's four texels. It keeps a row's two together, as memory does.
#[derive(Clone, Copy, Zeroable)]
pub struct Words([Lanes<[u32; 2]>; 2]);

impl Words {
    #[inline(always)]
    pub fn get(&self, texel: usize, lane: usize) -> u32 {
        self.0[texel / 2][lane][texel % 2]
    }
}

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
    if u64::from(width) * u64::from(height) * u64::from(layout.slices(0)) > u64::from(BORDER) {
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

    /// Starts loading the rows that some lanes read. Neighbouring lanes mostly share their cache lines.
    pub fn prefetch(&self, level: &Lanes<i32>, indices: &Indices) {
        for lane in (0..LANES).step_by(4) {
            let texels = self.levels[level[lane] as usize % 32].as_ptr();
            for row in [0, 2] {
                let index = indices.texels[row][lane] as usize;
                prefetch(texels.wrapping_add(index.wrapping_mul(self.texel_bytes)));
            }
        }
    }

    /// Reads every lane's four texels. An index outside its level reads the border.
    pub fn load(&self, words: &mut [Words; 4], level: &Lanes<i32>, indices: &Indices) {
        match self.texel_bytes {
            1 => self.load_sized::<1>(words, level, indices),
            2 => self.load_sized::<2>(words, level, indices),
            4 => self.load_sized::<4>(words, level, indices),
            8 => self.load_sized::<8>(words, level, indices),
            _ => self.load_sized::<16>(words, level, indices),
        }
    }

    /// Plain loads of texel pairs, since gather instructions are slower than that on many processors.
    #[inline(never)]
    fn load_sized<const BYTES: usize>(&self, words: &mut [Words; 4], levels: &Lanes<i32>, indices: &Indices) {
        let border = &self.border.as_chunks::<BYTES>().0[0];
        let mut lane = 0;
        while lane < LANES {
            let level = levels[lane];
            let texels = self.levels[level as usize].as_chunks::<BYTES>().0;
            let lower = texels.get((self.width >> level).max(1)..).unwrap_or_default();
            let upper = &texels[..lower.len()];
            while lane < LANES && levels[lane] == level {
                let first = indices.square[lane] as usize;
                if let (Some(upper), Some(lower)) = (upper.get(first..first + 2), lower.get(first..first + 2))
                {
                    put(words, 0, lane, [upper[0], upper[1]]);
                    put(words, 1, lane, [lower[0], lower[1]]);
                } else {
                    std::hint::cold_path();
                    let texel =
                        |texel: usize| *texels.get(indices.texels[texel][lane] as usize).unwrap_or(border);
                    put(words, 0, lane, [texel(0), texel(1)]);
                    put(words, 1, lane, [texel(2), texel(3)]);
                }
                lane += 1;
            }
        }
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
