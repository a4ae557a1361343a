//! The saved settings: a descriptor, and choices about the texture and the scene.

mod library;
mod text;

use std::path::Path;

pub use library::{BUILT_IN, config_dir, user_dir, user_presets};

use crate::descriptor::Overrides;
use crate::scene::SceneOptions;
use crate::support::files;
use crate::texture::{Resource, TextureOptions};
use crate::{Descriptor, Result, Scene, Texture};

/// What the user chose. Whatever is left out follows the texture, so a preset and a file make a view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    pub descriptor: Overrides,
    pub texture: TextureOptions,
    pub scene: SceneOptions,
}

impl Preset {
    /// All 13 fields of `descriptor`, and nothing else.
    pub fn of(descriptor: &Descriptor) -> Self {
        Self { descriptor: Overrides::all(descriptor), ..Self::default() }
    }

    pub fn load(path: &Path) -> Result<Self> {
        files::read_text(path)?.parse().map_err(|error: crate::Error| error.about(path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, self.to_string().as_bytes())
    }

    /// The options to prepare a texture with. A mipmapped array ignores `normalizedCoords = false`, so
    /// that setting selects a plain array unless the user named mips or a resource.
    pub fn texture_options(&self) -> TextureOptions {
        let mut options = self.texture.clone();
        let in_texels = !self.descriptor.apply(Descriptor::default()).normalized_coords;
        if in_texels && options.mips.is_none() {
            options.resource.get_or_insert(Resource::Array);
        }
        options
    }

    /// The requested descriptor for a prepared texture.
    pub fn descriptor_for(&self, texture: &Texture) -> Descriptor {
        self.descriptor.apply(Descriptor::for_texture(texture))
    }

    pub fn scene_for(&self, texture: &Texture) -> Scene {
        self.scene.scene(texture.layout())
    }

    /// The same view with all 13 fields written out, which is how a preset is saved.
    pub fn pinned(&self, texture: &Texture) -> Self {
        Self { descriptor: Overrides::all(&self.descriptor_for(texture)), ..self.clone() }
    }
}
