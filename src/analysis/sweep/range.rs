//! The values that a field is swept over, as people type them.

use std::str::FromStr;

use strum::IntoEnumIterator;

use super::MAX_ROWS;
use crate::descriptor::{AddressMode, Field, Overrides};
use crate::support::names::parse_finite;
use crate::{Error, Result, bad_input};

/// The values that one field takes: `field=a,b,c`, `field=low..high:step`, or `field` for its usual ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// CUDA's name, with an index where one was given.
    pub name: String,
    pub values: Vec<String>,
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, list) = text.split_once('=').map_or((text, None), |(name, list)| (name, Some(list)));
        let (field, index) = name.trim().split_at(name.trim().find('[').unwrap_or(name.trim().len()));
        let field: Field = field.parse()?;
        let name = format!("{field}{index}");
        let mut values = Vec::new();
        for item in items(&list.map_or_else(|| usual_values(field), str::to_owned)) {
            values.extend(steps(item).map_err(|error| error.about(&name))?);
            check_length(values.len() as f64)?;
        }
        values.iter().try_for_each(|value| Overrides::default().set(&name, value))?;
        Ok(Self { name, values })
    }
}

/// The list that a field named alone stands for.
pub fn usual_values(field: Field) -> String {
    match field {
        Field::AddressMode => AddressMode::iter().map(|mode| mode.to_string()).collect::<Vec<_>>().join(","),
        Field::FilterMode | Field::MipmapFilterMode => "point,linear".into(),
        Field::ReadMode => "elementType,normalizedFloat".into(),
        Field::BorderColor => "0,0.5,1".into(),
        Field::MaxAnisotropy => "1,2,4,8,16".into(),
        Field::MipmapLevelBias => "-2..2:0.5".into(),
        Field::MinMipmapLevelClamp => "0..4".into(),
        Field::MaxMipmapLevelClamp => "0..4,15".into(),
        Field::Srgb
        | Field::NormalizedCoords
        | Field::DisableTrilinearOptimization
        | Field::SeamlessCubemap => "false,true".into(),
    }
}

/// Splits at the commas that are not inside brackets, so that `[1,0,0,1]` is one value.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ',' && depth == 0
    };
    list.split(separates).map(str::trim)
}

/// One value, or all of `low..high:step`. Both ends count, and the step is 1 unless given.
fn steps(item: &str) -> Result<Vec<String>> {
    let Some((low, rest)) = item.split_once("..") else { return Ok(vec![item.to_owned()]) };
    let (high, step) =
        rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let (low, high, step) = (parse_finite(low)?, parse_finite(high)?, parse_finite(step)?);
    if step <= 0.0 || high < low {
        bad_input!("{item:?} must run upward in steps above 0, as -1..1:0.5 does");
    }
    // The margin keeps the end of 0..0.3:0.1, and the rounding keeps its 0 and 0.3 from growing digits.
    let count = ((high - low) / step + 1e-9).floor() + 1.0;
    check_length(count)?;
    let value = |index: u32| ((low + f64::from(index) * step) * 1e9).round() / 1e9 + 0.0;
    Ok((0..count as u32).map(|index| value(index).to_string()).collect())
}

pub(super) fn check_length(count: f64) -> Result<()> {
    if count > MAX_ROWS as f64 {
        bad_input!("{count:.0} descriptors are over the limit of {MAX_ROWS} for one sweep");
    }
    Ok(())
}
