//! Loading files.

mod public;

use std::path::Path;

use texelscope::texture::{TextureOptions, load};
use texelscope::{Result, Task, Texture};

fn open(path: &Path) -> Result<Texture> {
    load::file(path, &TextureOptions::default(), &Task::default())
}
