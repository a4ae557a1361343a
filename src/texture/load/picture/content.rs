//! Whether a picture is colour or data.

use crate::texture::{Content, Layout, Scalar, Shape, Texture};

/// What a picture most likely is when its file does not say.
pub fn untagged(layout: &Layout, grey: bool) -> Content {
    let (scalar, channels) = (layout.format.scalar, layout.format.channels);
    match scalar {
        _ if scalar.is_signed_integer() || (grey && layout.shape == Shape::D3) => Content::Data,
        Scalar::U8 => Content::Srgb,
        // Deep single channels are heights, depths and scans.
        _ if channels == 1 => Content::Data,
        _ if scalar.is_float() => Content::Linear,
        _ => Content::Srgb,
    }
}

/// Whether nearly all texels are unit vectors that on average point straight out of the surface.
pub fn is_normal_map(texture: &Texture) -> bool {
    const SAMPLES: usize = 1024;
    let (format, [width, height, _]) = (texture.format(), texture.layout().size);
    if format.channels < 3 {
        return false;
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mut sample = || texture.stored(0, [random.u32(..width), random.u32(..height), 0]);
    let texels: Vec<_> =
        (0..SAMPLES).map(|_| sample().map(|value| value / format.scalar.full_scale())).collect();
    let points_out = |decode: fn(f64) -> f64| {
        let vectors = || texels.iter().map(|&[x, y, z, _]| [x, y, z].map(decode));
        let mean = |axis: usize| vectors().map(|vector| vector[axis]).sum::<f64>() / SAMPLES as f64;
        // JPEG and resizing leave normals some way off unit length.
        let unit = vectors().filter(|&[x, y, z]| z > -0.1 && (x.hypot(y).hypot(z) - 1.0).abs() < 0.2).count();
        unit * 10 >= SAMPLES * 9 && mean(0).abs() < 0.15 && mean(1).abs() < 0.15 && mean(2) > 0.6
    };
    // Floats may hold the vectors themselves. Without a negative value, that would be plain blue.
    let signed = texels.iter().any(|texel| texel[0] < 0.0);
    points_out(if signed { |value| value } else { |value| 2.0 * value - 1.0 })
}

/// Linear if an ICC profile's first tone curve is a straight line, and else encoded like sRGB.
pub fn from_profile(profile: &[u8]) -> Content {
    let word = |at: usize| Some(u32::from_be_bytes(*profile.get(at..)?.first_chunk()?) as usize);
    let straight = || {
        let tags = profile.get(132..)?.chunks_exact(12).take(word(128)?);
        let index = tags.map(|tag| &tag[..4]).position(|name| name == b"rTRC" || name == b"kTRC")?;
        let curve = word(132 + 12 * index + 4)?;
        let (kind, form) = (profile.get(curve..curve + 4)?, word(curve + 8)?);
        // No entries, a gamma of 1 in 8.8 or 16.16 fixed point, or a table from 0 to full scale.
        Some(match (kind, form) {
            (b"curv", 0) => true,
            (b"curv", 1) => word(curve + 12)? >> 16 == 0x100,
            (b"curv", 2) => word(curve + 12)? == 0xFFFF,
            (b"para", _) => word(curve + 12)? == 0x1_0000,
            _ => false,
        })
    };
    if straight() == Some(true) { Content::Linear } else { Content::Srgb }
}
