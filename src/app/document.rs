//! Loading and preparing the texture, again whenever its file changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Context;
use eframe::egui::mutex::Mutex;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::job::Job;
use super::settings::{RECORDED, Settings, is_path};
use crate::capture::RecordedView;
use crate::support::{Id, files};
use crate::texture::{TextureOptions, patterns, prepare};
use crate::{Result, Task, Texture};

/// How long a file must be left alone before it is read again.
const QUIET: Duration = Duration::from_millis(200);

#[derive(Clone, PartialEq)]
struct Recipe {
    file: PathBuf,
    options: TextureOptions,
    /// The texture is a recording's, which is already prepared.
    as_recorded: bool,
}

impl Recipe {
    fn of(settings: &Settings) -> Self {
        let Settings { file, preset, .. } = settings;
        let as_recorded =
            file.to_string_lossy().starts_with(RECORDED) && preset.texture == TextureOptions::default();
        let options = if as_recorded { TextureOptions::default() } else { preset.texture_options() };
        Self { file: file.clone(), options, as_recorded }
    }

    /// Whether both read the same stored texture.
    fn reads_as(&self, other: &Self) -> bool {
        (&self.file, self.options.raw, self.options.shape)
            == (&other.file, other.options.raw, other.options.shape)
    }

    fn make(self, stored: Option<Texture>, task: &Task) -> Result<Document> {
        let stored = match (stored, self.file.to_string_lossy().strip_prefix(RECORDED)) {
            (Some(stored), _) => stored,
            (None, Some(path)) => RecordedView::load(Path::new(path))?
                .texture
                .embedded
                .clone()
                .ok_or_else(|| files::error(Path::new(path), "it holds no texture"))?,
            (None, None) => patterns::open(&self.file, &self.options, task)?,
        };
        let texture =
            if self.as_recorded { stored.clone() } else { prepare::prepare(&stored, &self.options, task)? };
        if !texture.meaning.content.is_colour() {
            // The controls show the range, and must not be the first to scan for it.
            texture.range();
        }
        Ok(Document { id: Id::default(), recipe: self, stored, texture })
    }
}

#[derive(Clone)]
pub struct Document {
    pub id: Id,
    recipe: Recipe,
    pub stored: Texture,
    pub texture: Texture,
}

impl Document {
    pub fn file(&self) -> &Path {
        &self.recipe.file
    }

    pub fn answers(&self, settings: &Settings) -> bool {
        self.recipe == Recipe::of(settings)
    }
}

#[derive(Default)]
pub struct Loader {
    /// The last texture that loaded.
    pub document: Option<Document>,
    pub job: Job<Document>,
    asked: Option<Recipe>,
    watcher: Option<RecommendedWatcher>,
    /// When the file last changed, until it is read again.
    changed: Arc<Mutex<Option<Instant>>>,
}

impl Loader {
    /// Works toward the texture of `settings`. An error is returned once, and keeps the last document.
    pub fn update(&mut self, ctx: &Context, settings: &Settings) -> Result<()> {
        if let Some(loaded) = self.job.take() {
            self.asked = None;
            let loaded = loaded?;
            if self.document.as_ref().is_none_or(|old| old.file() != loaded.file()) {
                *self.changed.lock() = None;
                self.watcher = self.watch(ctx, loaded.file());
            }
            self.document = Some(loaded);
        }
        let wanted = Recipe::of(settings);
        let changed = *self.changed.lock();
        let same = self.document.as_ref().filter(|document| document.recipe.reads_as(&wanted));
        match (&self.asked, changed) {
            (Some(asked), _) if *asked == wanted => {}
            _ if same.is_none_or(|document| document.recipe != wanted) => {
                self.start(ctx, wanted, same.map(|document| document.stored.clone()));
            }
            (Some(_), _) => self.cancel(),
            (None, Some(at)) if at.elapsed() < QUIET => ctx.request_repaint_after(QUIET),
            (None, Some(_)) => {
                *self.changed.lock() = None;
                self.start(ctx, wanted, None);
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn start(&mut self, ctx: &Context, recipe: Recipe, stored: Option<Texture>) {
        self.asked = Some(recipe.clone());
        self.job.start(ctx, move |task| recipe.make(stored, task));
    }

    pub fn cancel(&mut self) {
        self.job.cancel();
        self.asked = None;
    }

    pub fn reload(&mut self) {
        *self.changed.lock() = Some(Instant::now());
    }

    /// The file that is being loaded or prepared.
    pub fn loading(&self) -> Option<&Path> {
        self.asked.as_ref().map(|recipe| recipe.file.as_path())
    }

    /// Watches the file's folder, because editors save by replacing the file.
    fn watch(&self, ctx: &Context, file: &Path) -> Option<RecommendedWatcher> {
        let file = Some(file).filter(|file| is_path(file))?.canonicalize().ok()?;
        let folder = file.parent()?.to_owned();
        let (ctx, changed) = (ctx.clone(), self.changed.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                (event.kind.is_modify() || event.kind.is_create()) && event.paths.contains(&file)
            }) {
                *changed.lock() = Some(Instant::now());
                ctx.request_repaint_after(QUIET);
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).ok()?;
        watcher.watch(&folder, RecursiveMode::NonRecursive).ok()?;
        Some(watcher)
    }
}
