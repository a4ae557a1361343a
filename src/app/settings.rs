//! What the user chose, and the history that undo walks through.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::capture::RecordedView;
use crate::descriptor::{Field, Overrides};
use crate::preset::Preset;
use crate::report::source::SourceName;
use crate::scene::SceneOptions;
use crate::texture::{Layout, patterns};
use crate::{Descriptor, Error, Result, Scene, Texture};

/// Everything that decides the samples.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "Text", into = "Text")]
pub struct Settings {
    pub file: PathBuf,
    pub preset: Preset,
    pub overrides_b: Overrides,
    /// None stands for the side's default.
    pub sources: [Option<SourceName>; 2],
}

impl Default for Settings {
    fn default() -> Self {
        let (preset, overrides_b, sources) = Default::default();
        Self { file: patterns::DEFAULT.into(), preset, overrides_b, sources }
    }
}

/// What comes before a recording's path, where it stands for the texture inside it.
pub const RECORDED: &str = "capture:";

/// Whether `file` is a path, and not a pattern or a recording's texture.
pub fn is_path(file: &Path) -> bool {
    ![patterns::PREFIX, RECORDED].iter().any(|prefix| file.to_string_lossy().starts_with(prefix))
}

/// A name for `file` that holds in any working directory.
pub fn absolute(file: &Path) -> PathBuf {
    std::path::absolute(file).ok().filter(|_| is_path(file)).unwrap_or_else(|| file.into())
}

impl Settings {
    /// The settings for another file. The way of sampling stays; whatever described the old file goes.
    pub fn for_file(&self, file: &Path) -> Self {
        let mut settings = Self {
            file: absolute(file),
            preset: Preset { descriptor: self.preset.descriptor.clone(), ..Preset::default() },
            overrides_b: self.overrides_b.clone(),
            sources: self.sources.clone().map(|source| {
                source.filter(|source| matches!(source, SourceName::Backend(_) | SourceName::Truth))
            }),
        };
        for field in [Field::ReadMode, Field::Srgb, Field::NormalizedCoords, Field::SeamlessCubemap] {
            settings.preset.descriptor.clear(field);
            settings.overrides_b.clear(field);
        }
        settings
    }

    /// The requested descriptors of sides A and B.
    pub fn descriptors(&self, texture: &Texture) -> [Descriptor; 2] {
        let a = self.preset.descriptor_for(texture);
        [a, self.overrides_b.apply(a)]
    }

    /// Gives a side this descriptor. The fields that do not change keep following the texture, or side A.
    pub fn set_descriptor(&mut self, side: usize, texture: &Texture, descriptor: &Descriptor) {
        let now = self.descriptors(texture);
        for field in descriptor.differences(&now[side]) {
            match side {
                0 => self.preset.descriptor.copy(field, descriptor),
                _ if descriptor.value(field) == now[0].value(field) => self.overrides_b.clear(field),
                _ => self.overrides_b.copy(field, descriptor),
            }
        }
    }

    /// Takes a whole view from a preset that describes one, and else only its descriptor.
    pub fn apply(&mut self, preset: Preset) {
        if preset.scene == SceneOptions::default() && preset.texture == Default::default() {
            self.preset.descriptor = preset.descriptor;
        } else {
            let raw = preset.texture.raw.or(self.preset.texture.raw);
            self.preset = preset;
            self.preset.texture.raw = raw;
        }
    }

    /// Takes the texture, the scene and one side's descriptor from the recording at `path`.
    pub fn follow(&mut self, side: usize, path: &Path, view: &RecordedView) {
        self.preset.scene = view.preset.scene;
        self.preset.texture = view.preset.texture.clone();
        if view.texture.embedded.is_some() {
            (self.file, self.preset.texture) =
                (format!("{RECORDED}{}", path.display()).into(), Default::default());
        }
        if side == 0 {
            self.preset.descriptor = Overrides::all(&view.descriptor);
        } else {
            self.overrides_b = Overrides::default();
            let differing = view.descriptor.differences(&self.preset.descriptor.apply(view.descriptor));
            differing.into_iter().for_each(|field| self.overrides_b.copy(field, &view.descriptor));
        }
    }

    /// The scene, at `pane` pixels unless a size was chosen. Choices that the layout rules out lie dormant.
    pub fn scene(&self, layout: &Layout, pane: [u32; 2]) -> Scene {
        let mut options = self.preset.scene;
        options.size.get_or_insert(pane);
        options.kind = options.kind.filter(|kind| kind.suits(layout.shape));
        options.fetch = options.fetch.filter(|fetch| fetch.validate(layout).is_ok());
        options.scene(layout)
    }

    /// Records a changed scene, but for its size.
    pub fn set_scene(&mut self, layout: &Layout, scene: &Scene) {
        self.preset.scene = SceneOptions { size: self.preset.scene.size, ..SceneOptions::of(scene, layout) };
    }
}

/// Settings as a file holds them.
#[derive(Deserialize, Serialize)]
struct Text {
    file: String,
    a: Option<String>,
    b: Option<String>,
    preset: toml::Table,
    /// Side B's own fields, as a `[descriptor]` table has them.
    #[serde(default)]
    descriptor_b: toml::Table,
}

impl From<Settings> for Text {
    fn from(Settings { file, preset, overrides_b, sources }: Settings) -> Self {
        let table = |preset: Preset| preset.to_string().parse::<toml::Table>().unwrap_or_default();
        let own = table(Preset { descriptor: overrides_b, ..Preset::default() }).remove("descriptor");
        let [a, b] = sources.map(|source| source.map(|name| name.to_string()));
        let descriptor_b = own.and_then(|own| own.try_into().ok()).unwrap_or_default();
        Self { file: file.to_string_lossy().into(), a, b, preset: table(preset), descriptor_b }
    }
}

impl TryFrom<Text> for Settings {
    type Error = Error;

    fn try_from(Text { file, a, b, preset, descriptor_b }: Text) -> Result<Self> {
        let own = toml::Table::from_iter([("descriptor".into(), descriptor_b.into())]);
        Ok(Self {
            file: file.into(),
            preset: preset.to_string().parse()?,
            overrides_b: own.to_string().parse::<Preset>()?.descriptor,
            sources: [a.map(|name| name.parse()).transpose()?, b.map(|name| name.parse()).transpose()?],
        })
    }
}

/// The settings that were shown, oldest first.
#[derive(Default)]
pub struct History {
    steps: VecDeque<Settings>,
    at: usize,
}

impl History {
    const STEPS: usize = 200;

    pub fn record(&mut self, settings: &Settings) {
        if self.steps.get(self.at) == Some(settings) {
            return;
        }
        self.steps.truncate(self.at + 1);
        if self.steps.len() == Self::STEPS {
            self.steps.pop_front();
        }
        self.at = self.steps.len();
        self.steps.push_back(settings.clone());
    }

    /// The settings `offset` steps on, such as -1 for undo.
    pub fn peek(&self, offset: isize) -> Option<&Settings> {
        self.steps.get(self.at.checked_add_signed(offset)?)
    }

    pub fn go(&mut self, offset: isize) -> Option<Settings> {
        let settings = self.peek(offset)?.clone();
        self.at = self.at.saturating_add_signed(offset);
        Some(settings)
    }
}
