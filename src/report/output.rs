//! Raw samples as files.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use rayon::prelude::*;
use strum::Display;

use crate::backend::SampleKind;
use crate::support::files;
use crate::texture::Scalar;
use crate::texture::load::npy;
use crate::{Error, Result, Samples, bad_input};

#[derive(Clone, Copy, Debug, Display, Eq, PartialEq)]
#[strum(serialize_all = "lowercase")]
pub enum FileKind {
    Csv,
    Exr,
    Npy,
    Png,
}

impl FileKind {
    /// The kind among `allowed` that the extension of `path` names.
    pub fn of(path: &Path, allowed: &[Self]) -> Result<Self> {
        allowed.iter().copied().find(|kind| kind.to_string() == files::extension(path)).ok_or_else(|| {
            let endings: Vec<_> = allowed.iter().map(|kind| format!(".{kind}")).collect();
            files::error(path, format_args!("the name must end in {}", endings.join(" or ")))
        })
    }
}

/// N x 4 in the samples' own type, or height x width x 4 for a `grid`.
pub fn npy(samples: &Samples, grid: Option<[u32; 2]>) -> Vec<u8> {
    let dims = match grid {
        Some([width, height]) => vec![height as usize, width as usize, 4],
        None => vec![samples.len(), 4],
    };
    let scalar = match samples.kind() {
        SampleKind::F32 => Scalar::F32,
        SampleKind::I32 => Scalar::I32,
        SampleKind::U32 => Scalar::U32,
        SampleKind::I64 => Scalar::I64,
        SampleKind::U64 => Scalar::U64,
    };
    if samples.high_words().is_empty() {
        return npy::to_bytes(&dims, samples.words(), scalar);
    }
    let halves = samples.words().as_flattened().iter().zip(samples.high_words().as_flattened());
    npy::to_bytes(
        &dims,
        &halves.map(|(&low, &high)| u64::from(high) << 32 | u64::from(low)).collect::<Vec<_>>(),
        scalar,
    )
}

/// One line of four numbers per sample, with no header.
pub fn lines(samples: &Samples, separator: &str) -> String {
    (0..samples.len()).into_par_iter().map(|index| samples.text(index).join(separator) + "\n").collect()
}

/// RGBA as 32-bit floats or unsigned integers, which are all that EXR has.
pub fn exr(samples: &Samples, grid: [u32; 2]) -> Result<Vec<u8>> {
    let size = (grid[0] as usize, grid[1] as usize);
    let words = |Vec2(x, y): Vec2<usize>| samples.words()[y * size.0 + x];
    let mut file = Cursor::new(Vec::new());
    match samples.kind() {
        SampleKind::F32 => {
            let channels = SpecificChannels::rgba(|place| {
                <(f32, f32, f32, f32)>::from(words(place).map(f32::from_bits))
            });
            Image::from_channels(size, channels).write().to_buffered(&mut file)
        }
        SampleKind::U32 => {
            let channels = SpecificChannels::rgba(|place| <(u32, u32, u32, u32)>::from(words(place)));
            Image::from_channels(size, channels).write().to_buffered(&mut file)
        }
        _ => bad_input!("EXR cannot hold signed or 64-bit integers; write an NPY file"),
    }
    .map_err(Error::input)?;
    Ok(file.into_inner())
}
