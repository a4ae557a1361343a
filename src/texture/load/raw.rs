//! Bare texels, whose size and type the user gives.

use super::source::Source;
use super::values;
use crate::texture::{Layout, Origin, RawLayout, Shape, Texture};
use crate::{Result, bad_input};

pub fn load(source: &mut Source, raw: RawLayout) -> Result<Texture> {
    let shape = match raw.size {
        [_, 1, 1] if raw.format.block().is_none() => Shape::D1,
        [_, _, 1] => Shape::D2,
        _ => Shape::D3,
    };
    let layout = Layout::new(raw.format, shape, raw.size);
    layout.validate()?;
    // CUDA's float3 is three values and OpenCL's takes the room of four. The file's size tells which.
    let padded = layout.level_bytes(0);
    let three = raw.format.channels == 3 && raw.format.block().is_none();
    let packed = if three { padded / 4 * 3 } else { padded };
    let length = source.length();
    if length != packed && length != padded {
        bad_input!("{raw} needs {packed} bytes, but the file has {length}");
    }
    let mut bytes = source.next_bytes(length)?;
    if length != padded {
        values::pad(&mut bytes, raw.format);
    } else if three {
        let width = raw.format.scalar.bytes();
        for texel in bytes.chunks_exact_mut(4 * width) {
            values::put(&mut texel[3 * width..], values::opaque(raw.format.scalar));
        }
    }
    let mut texture = Texture::new(layout, vec![bytes.into()])?;
    texture.origin = Origin { stored_format: raw.format.to_string(), stored_levels: 1, ..Origin::default() };
    Ok(texture)
}
