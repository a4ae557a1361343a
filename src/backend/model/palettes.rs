//! NVIDIA's palettes for BC1 to BC5.

use crate::texture::Block;
use crate::{Error, Result, Task, Texture};

pub fn decode(_: &Texture, block: Block, _: &Task) -> Result<Texture> {
    Err(Error::Unsupported(format!("the model cannot read {block} yet")))
}
