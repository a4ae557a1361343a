use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumIter};

use super::{Content, Format, Resource, Shape};
use crate::support::names;
use crate::{Error, Result, bad_input, parse_by_name};

/// Where the levels after the first come from.
#[derive(Clone, Copy, Debug, Default, Display, EnumIter, Eq, Hash, PartialEq)]
#[strum(serialize_all = "lowercase")]
pub enum Mips {
    File,
    #[default]
    None,
    Box,
    Kaiser,
    Lanczos,
}
parse_by_name!(Mips, "mips");

/// How to read a file of bare texels: `WxHxD:TYPE`, where height and depth may be left out.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct RawLayout {
    pub size: [u32; 3],
    pub format: Format,
}

impl FromStr for RawLayout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((sides, format)) = text.split_once(':') else {
            bad_input!("{text:?} is not WxHxD:TYPE, such as 256x256x64:short");
        };
        let sides: Vec<u32> = sides.split(['x', 'X']).map(names::parse_count).collect::<Result<_>>()?;
        if sides.len() > 3 {
            bad_input!("{text:?} has more than three sides");
        }
        Ok(Self {
            size: std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1)),
            format: format.parse()?,
        })
    }
}

impl fmt::Display for RawLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, depth] = self.size;
        write!(formatter, "{width}x{height}x{depth}:{}", self.format)
    }
}

/// The user's choices about a texture. `None` leaves a choice to the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextureOptions {
    pub raw: Option<RawLayout>,
    pub shape: Option<Shape>,
    pub content: Option<Content>,
    pub format: Option<Format>,
    pub resource: Option<Resource>,
    pub mips: Option<Mips>,
    /// Average the encoded values, as careless tools do, and not linear light weighted by alpha.
    pub mips_encoded: bool,
    /// Keep, in every level, the share of texels whose alpha passes this threshold.
    pub keep_coverage: Option<f32>,
    /// Give each level a tint of its own.
    pub tint_mips: bool,
}
