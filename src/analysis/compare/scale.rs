use std::sync::{LazyLock, Mutex, PoisonError};

use half::f16;
use rayon::prelude::*;
use serde::Serialize;
use strum::Display;

use crate::support::Resident;
use crate::texture::{Content, Scalar, srgb};
use crate::{Descriptor, Fetch, Texture};

/// What the numbers in a sample are.
#[derive(Clone, Copy, Debug, Display, Eq, PartialEq, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(into = "String")]
pub enum Units {
    #[strum(to_string = "linear light")]
    LinearLight,
    /// Colour that is still on the sRGB curve.
    #[strum(to_string = "encoded colour")]
    EncodedColour,
    /// Integer data divided by its type's largest value.
    #[strum(to_string = "normalized values")]
    Normalized,
    #[strum(to_string = "stored units")]
    Stored,
}

impl From<Units> for String {
    fn from(units: Units) -> Self {
        units.to_string()
    }
}

/// How to read the samples of one texture: which channels count, and what a large difference is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scale {
    /// The leading lanes that count. The rest are padding, on which APIs disagree.
    pub channels: usize,
    /// Full scale for colour, and the texture's range for data.
    pub peak: f64,
    pub units: Units,
    /// Stored units in one unit of a sample, for integer data that is read normalized.
    #[serde(skip)]
    pub stored_per_unit: Option<f64>,
}

impl Scale {
    /// For samples of `texture` taken with this effective descriptor.
    pub fn of(texture: &Texture, effective: &Descriptor, fetch: Fetch) -> Self {
        let format = texture.format();
        let normalized = !format.scalar.is_float() && !effective.reads_integers(format);
        let full_scale = format.scalar.full_scale();
        let decoded = effective.srgb_lanes(format) > 0;
        let content = texture.meaning.content;
        let units = match content {
            _ if decoded => Units::LinearLight,
            _ if effective.reads_integers(format) => Units::Stored,
            Content::Srgb => Units::EncodedColour,
            Content::Linear => Units::LinearLight,
            Content::Data if normalized => Units::Normalized,
            Content::Data => Units::Stored,
        };
        let as_sample = |stored: f64| match () {
            () if decoded => srgb::to_linear(stored / full_scale),
            () if normalized => (stored / full_scale).max(-1.0),
            () => stored,
        };
        let [low, high] = if content.is_colour() { [0.0, full_scale] } else { stored_range(texture) };
        let [low, high] = [low, high].map(as_sample);
        // A constant texture has no range, so its value stands in, and 1 for a texture of zeros.
        let peak = [high - low, high.abs()].into_iter().find(|peak| peak.is_normal()).unwrap_or(1.0);
        Self {
            channels: if fetch == Fetch::Gather { 4 } else { format.channels.into() },
            peak,
            units,
            stored_per_unit: (units == Units::Normalized).then_some(full_scale),
        }
    }

    /// The difference that counts unless the user names another: one step of an 8-bit picture.
    pub fn default_tolerance(&self) -> f64 {
        self.peak / 255.0
    }
}

/// The lowest and highest finite number stored in level 0. It is worked out once for each texture.
pub fn stored_range(texture: &Texture) -> [f64; 2] {
    static KNOWN: LazyLock<Mutex<Resident<Option<[f64; 2]>>>> = LazyLock::new(Mutex::default);
    let entry = |found: Option<[f64; 2]>| {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = known.get_or_upload(texture.id(), || Ok(None)).ok()?;
        *entry = entry.or(found);
        *entry
    };
    // The scan runs on the thread pool, so the lock must not be held across it.
    entry(None).or_else(|| entry(Some(scan(texture)))).unwrap_or_default()
}

fn scan(texture: &Texture) -> [f64; 2] {
    let scalar = texture.format().scalar;
    if texture.format().block().is_some() {
        return [if scalar.is_signed_integer() { -scalar.full_scale() } else { 0.0 }, scalar.full_scale()];
    }
    match scalar {
        Scalar::I8 => scan_as::<i8>(texture, f64::from),
        Scalar::U8 => scan_as::<u8>(texture, f64::from),
        Scalar::I16 => scan_as::<i16>(texture, f64::from),
        Scalar::U16 => scan_as::<u16>(texture, f64::from),
        Scalar::I32 => scan_as::<i32>(texture, f64::from),
        Scalar::U32 => scan_as::<u32>(texture, f64::from),
        Scalar::I64 => scan_as::<i64>(texture, |value| value as f64),
        Scalar::U64 => scan_as::<u64>(texture, |value| value as f64),
        Scalar::F16 => scan_as::<f16>(texture, f64::from),
        Scalar::F32 => scan_as::<f32>(texture, f64::from),
    }
}

fn scan_as<T: bytemuck::Pod + Sync>(texture: &Texture, number: impl Fn(T) -> f64 + Sync) -> [f64; 2] {
    const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
    let union = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let padded = texture.format().channels == 3;
    let of_tile = |tile: &[T]| {
        let mut ranges = [EMPTY; 4];
        for values in tile.chunks(4) {
            for ([low, high], &value) in ranges.iter_mut().zip(values) {
                let value = number(value);
                *low = if value < *low && value > f64::NEG_INFINITY { value } else { *low };
                *high = if value > *high && value < f64::INFINITY { value } else { *high };
            }
        }
        ranges.into_iter().take(if padded { 3 } else { 4 }).fold(EMPTY, union)
    };
    let range = texture.levels()[0].values::<T>().par_chunks(1 << 16).map(of_tile).reduce(|| EMPTY, union);
    if range == EMPTY { [0.0; 2] } else { range }
}
