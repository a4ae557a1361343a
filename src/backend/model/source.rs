//! The texels as the kernel reads them: in place, with the border as one more texel.

use half::f16;

use super::lanes::{LANES, Lanes};
use crate::descriptor::{Descriptor, stored_border};
use crate::texture::{Format, Layout, Resource, Scalar, Texture};
use crate::{Error, Result};

/// The index of the border texel. It is outside every level.
pub const BORDER: u32 = u32::MAX;

/// CUDA's longest side for an array. The fixed-point coordinates are sized for it.
const MAX_SIDE: u32 = 1 << 17;

/// Four texels per lane, each as up to four 32-bit words: `[word][texel][lane]`.
pub type Words = [[Lanes<u32>; 4]; 4];

pub struct Source<'a> {
    levels: [&'a [u8]; 32],
    border: [u8; 16],
    texel_bytes: usize,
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
        }
    }

    /// Reads the first `TEXELS` texels of every lane. An index outside its level reads the border.
    pub fn load<const TEXELS: usize>(
        &self,
        words: &mut Words,
        level: &Lanes<i32>,
        indices: &[Lanes<u32>; 4],
    ) {
        match self.texel_bytes {
            1 => self.load_sized::<TEXELS, 1>(words, level, indices),
            2 => self.load_sized::<TEXELS, 2>(words, level, indices),
            4 => self.load_sized::<TEXELS, 4>(words, level, indices),
            8 => self.load_sized::<TEXELS, 8>(words, level, indices),
            _ => self.load_sized::<TEXELS, 16>(words, level, indices),
        }
    }

    /// Plain loads, since gather instructions are no faster on many processors.
    #[inline(never)]
    fn load_sized<const TEXELS: usize, const BYTES: usize>(
        &self,
        words: &mut Words,
        level: &Lanes<i32>,
        indices: &[Lanes<u32>; 4],
    ) {
        let border = &self.border.as_chunks::<BYTES>().0[0];
        for lane in 0..LANES {
            let texels = self.levels[level[lane] as usize % 32].as_chunks::<BYTES>().0;
            for texel in 0..TEXELS {
                let bytes = texels.get(indices[texel][lane] as usize).unwrap_or(border);
                for (word, part) in words.iter_mut().zip(bytes.chunks(4)) {
                    let mut padded = [0; 4];
                    padded[..part.len()].copy_from_slice(part);
                    word[texel][lane] = u32::from_le_bytes(padded);
                }
            }
        }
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
