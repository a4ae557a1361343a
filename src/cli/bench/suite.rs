//! The standard rows, on which the model has a speed target against lavapipe.

use rayon::prelude::*;

use crate::texture::{Format, Layout, Scalar, Shape, Texels};
use crate::{Descriptor, Fetch, Result, Texture};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Row {
    /// tex2D on a 2048x2048 uchar4 array
    Bilinear,
    /// tex2DGrad on its mip chain; the rows below change one thing in this
    Trilinear,
    /// maxAnisotropy = 16
    Anisotropic,
    /// sRGB = true
    Srgb,
    Half4,
    Float,
    /// tex3D on a 256x256x256 uchar4 array
    Volume,
    /// 2000x1500, which are not powers of two
    Npot,
    /// 8192x8192
    Large,
}

impl Row {
    /// How many times as fast as lavapipe the model is meant to be.
    pub fn target(self) -> f64 {
        if matches!(self, Self::Bilinear | Self::Trilinear) { 3.0 } else { 2.0 }
    }

    pub fn fetch(self) -> Fetch {
        if matches!(self, Self::Bilinear | Self::Volume) { Fetch::Base } else { Fetch::Grad }
    }

    /// Noise, so that no backend gains from flat areas.
    pub fn texture(self) -> Result<Texture> {
        let format = match self {
            Self::Half4 => Format::plain(Scalar::F16, 4),
            Self::Float => Format::FLOAT,
            _ => Format::UCHAR4,
        };
        let mut layout = match self {
            Self::Volume => Layout::new(format, Shape::D3, [256; 3]),
            Self::Npot => Layout::new(format, Shape::D2, [2000, 1500, 1]),
            Self::Large => Layout::new(format, Shape::D2, [8192, 8192, 1]),
            _ => Layout::new(format, Shape::D2, [2048, 2048, 1]),
        };
        if self.fetch() == Fetch::Grad {
            layout = layout.mipmapped(layout.full_levels());
        }
        Texture::new(layout, (0..layout.levels).map(|level| noise(&layout, level)).collect())
    }

    /// Linear filters and wrap addressing.
    pub fn descriptor(self, texture: &Texture) -> Descriptor {
        Descriptor {
            read_mode: Descriptor::for_texture(texture).read_mode,
            srgb: self == Self::Srgb,
            max_anisotropy: if self == Self::Anisotropic { 16 } else { 1 },
            ..Descriptor::default()
        }
    }
}

fn noise(layout: &Layout, level: u32) -> Texels {
    let mut words = vec![0u32; layout.level_bytes(level) as usize / 4];
    words.par_chunks_mut(1 << 16).enumerate().for_each(|(seed, words)| {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        words.fill_with(|| match layout.format.scalar {
            Scalar::F32 => rng.f32().to_bits(),
            Scalar::F16 => bytemuck::cast([rng.f32(), rng.f32()].map(half::f16::from_f32)),
            _ => rng.u32(..),
        });
    });
    words.into()
}
