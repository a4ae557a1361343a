use serde::Serialize;
use strum::Display;

use crate::texture::{Content, srgb};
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

impl Units {
    fn of(texture: &Texture, effective: &Descriptor) -> Self {
        let format = texture.format();
        match texture.meaning.content {
            _ if effective.srgb_lanes(format) > 0 => Self::LinearLight,
            _ if effective.reads_integers(format) => Self::Stored,
            Content::Srgb => Self::EncodedColour,
            Content::Linear => Self::LinearLight,
            Content::Data if format.scalar.is_float() => Self::Stored,
            Content::Data => Self::Normalized,
        }
    }

    /// [`Scale::stored_per_unit`], without the scan of the texels that a whole scale takes.
    pub fn stored_per_unit(texture: &Texture, effective: &Descriptor) -> Option<f64> {
        (Self::of(texture, effective) == Self::Normalized).then(|| texture.format().scalar.full_scale())
    }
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
        let units = Units::of(texture, effective);
        let as_sample = |stored: f64| match () {
            () if decoded => srgb::to_linear(stored / full_scale),
            () if normalized => (stored / full_scale).max(-1.0),
            () => stored,
        };
        let [low, high] = if content.is_colour() { [0.0, full_scale] } else { texture.range() };
        let [low, high] = [low, high].map(as_sample);
        // A constant texture has no range, so its value stands in, and 1 for a texture of zeros.
        let peak = [high - low, high.abs()].into_iter().find(|peak| peak.is_normal()).unwrap_or(1.0);
        Self {
            channels: if fetch == Fetch::Gather { 4 } else { format.channels.into() },
            peak,
            units,
            stored_per_unit: Units::stored_per_unit(texture, effective),
        }
    }

    /// The difference that counts unless the user names another: one step of an 8-bit picture.
    pub fn default_tolerance(&self) -> f64 {
        self.peak / 255.0
    }
}
