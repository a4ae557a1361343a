use strum::IntoEnumIterator;

use super::{Descriptor, Field};
use crate::support::names;
use crate::{Result, bad_input};

/// The fields that a user has chosen. The rest follow the texture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(Vec<(Field, Option<usize>, String)>);

impl Overrides {
    /// Every field of `descriptor`.
    pub fn all(descriptor: &Descriptor) -> Self {
        let mut overrides = Self::default();
        Field::iter().for_each(|field| overrides.copy(field, descriptor));
        overrides
    }

    /// Reads `field=value` or `field[index]=value`.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let Some((name, value)) = assignment.split_once('=') else {
            bad_input!("{assignment:?} is not field=value, such as filterMode=point");
        };
        self.set(name, value)
    }

    /// Chooses `value` for the field `name`, which may end in an index.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let (name, part) = match name.trim().strip_suffix(']').and_then(|name| name.split_once('[')) {
            Some((name, index)) => (name, Some(names::parse_count(index)? as usize)),
            None => (name.trim(), None),
        };
        let field = name.parse()?;
        Descriptor::default().set_part(field, part, value)?;
        self.0.push((field, part, value.to_owned()));
        Ok(())
    }

    /// Chooses the value that `descriptor` has for `field`.
    pub fn copy(&mut self, field: Field, descriptor: &Descriptor) {
        self.clear(field);
        self.0.push((field, None, descriptor.text(field)));
    }

    /// Lets `field` follow the texture again.
    pub fn clear(&mut self, field: Field) {
        self.0.retain(|(chosen, ..)| *chosen != field);
    }

    pub fn contains(&self, field: Field) -> bool {
        self.0.iter().any(|(chosen, ..)| *chosen == field)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `base` with these choices made.
    pub fn apply(&self, mut base: Descriptor) -> Descriptor {
        for (field, part, value) in &self.0 {
            // Only a non-finite number given to `copy` can fail here, and it leaves the field alone.
            let _ = base.set_part(*field, *part, value);
        }
        base
    }
}
