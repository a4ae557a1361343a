//! From the settings to what is shown. Settings that cannot be shown are taken back.

use eframe::egui::Context;

use super::document::{Document, Loader};
use super::panel::Shown;
use super::render::{Key, Renderer, Request};
use super::settings::{History, Settings};
use super::sources::Sources;
use crate::analysis::quality;
use crate::analysis::truth::Truth;
use crate::descriptor::{self, Verdict};
use crate::preset::Preset;
use crate::report::picture::Display;
use crate::report::source::{Pane, Source, SourceName};
use crate::scene::SceneOptions;
use crate::{Error, Result, Scene, bad_input};

pub const LOCKED: &str =
    "A recording holds one texture, scene and descriptor, so these are locked while a pane shows it";

/// How the window wants the samples presented.
#[derive(Clone, Copy)]
pub struct Presentation {
    /// The size of a pane, in physical pixels.
    pub pane: [u32; 2],
    pub display: Display,
    /// The gain of the difference picture, while it is in view.
    pub gain: Option<f32>,
    pub dragging: bool,
    /// For how many seconds the camera has drifted, while it does.
    pub drifted: Option<f64>,
}

#[derive(Default)]
pub struct Session {
    /// What the controls say.
    pub settings: Settings,
    pub history: History,
    pub loader: Loader,
    pub sources: Sources,
    pub renderer: Renderer,
    /// None until the first texture has loaded.
    pub shown: Option<Shown>,
    /// The last settings that could be shown, and their texture.
    applied: Option<(Settings, Document)>,
    /// What to show if the first settings fail. After these come the defaults.
    fallback: Settings,
    /// What `shown` describes, and what the renderer works on. They differ while the camera drifts.
    requests: Option<[Request; 2]>,
}

impl Session {
    pub fn new(settings: Settings, fallback: Settings) -> Self {
        Self { settings, fallback, ..Self::default() }
    }

    /// Moves everything on toward `self.settings`. After an error they are what they were before.
    pub fn update(&mut self, ctx: &Context, presentation: Presentation) -> Result<()> {
        let outcome = self
            .open_sources(ctx)
            .and_then(|()| self.apply(ctx, presentation.pane).inspect_err(|_| self.take_back()));
        if outcome.is_err() {
            ctx.request_repaint();
        }
        if let Some((settings, document)) = self.applied.clone() {
            if !presentation.dragging && settings == self.settings {
                self.history.record(&settings);
            }

            self.describe(ctx, &settings, &document, presentation);
        }
        outcome
    }

    /// A source that is a file brings settings of its own, and one that cannot be read is taken back.
    fn open_sources(&mut self, ctx: &Context) -> Result<()> {
        let arrived = self.sources.update(ctx, &self.settings.sources);
        for (side, arrived) in arrived.into_iter().enumerate() {
            let (slot, settings) = (&self.sources.sides[side], &mut self.settings);
            match (&slot.source, slot.recording()) {
                (Some(Ok(Source::Recording(path, _))), Some(view)) => {
                    if arrived && self.sources.sides[0].recording().is_none() {
                        settings.follow(0, path, view);
                    }
                    settings.follow(side, path, view);
                }
                (Some(Ok(Source::Output(output))), _) if arrived => {
                    settings.preset.scene.size = output.size().or(settings.preset.scene.size)
                }
                (Some(Err(error)), _) if is_file(&settings.sources[side]) => {
                    let before = self.applied.as_ref().and_then(|(applied, _)| applied.sources[side].clone());
                    settings.sources[side] =
                        before.filter(|before| Some(before) != settings.sources[side].as_ref());
                    return Err(error.clone());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn apply(&mut self, ctx: &Context, pane: [u32; 2]) -> Result<()> {
        if (0..2)
            .any(|side| is_file(&self.settings.sources[side]) && self.sources.sides[side].source.is_none())
        {
            return Ok(());
        }
        let loaded = self.loader.update(ctx, &self.settings);
        let Some(document) =
            self.loader.document.as_ref().filter(|document| document.answers(&self.settings))
        else {
            return loaded;
        };
        loaded.map_err(|error| Error::Input(format!("{error}; the last good texture stays")))?;
        let scene = self.settings.scene(document.texture.layout(), pane);
        scene.validate(document.texture.layout())?;
        let (longest, [width, height]) = (ctx.input(|input| input.max_texture_side), scene.size);
        if width.max(height) as usize > longest {
            bad_input!("the window cannot show {width}x{height} pixels; its limit is {longest} a side");
        }
        self.applied = Some((self.settings.clone(), document.clone()));
        Ok(())
    }

    /// Gives up whatever is loading, and goes back to what is shown.
    pub fn take_back(&mut self) {
        self.loader.cancel();
        match &self.applied {
            Some((settings, document)) => {
                (self.settings, self.loader.document) = (settings.clone(), Some(document.clone()));
            }
            None => self.settings = std::mem::take(&mut self.fallback),
        }
    }

    /// The settings that are on the screen.
    pub fn applied(&self) -> Option<&Settings> {
        self.applied.as_ref().map(|(settings, _)| settings)
    }

    fn describe(
        &mut self,
        ctx: &Context,
        settings: &Settings,
        document: &Document,
        presentation: Presentation,
    ) {
        let Presentation { pane, display, gain, dragging, drifted } = presentation;
        let (texture, layout) = (&document.texture, document.texture.layout());
        let (scene, requested) = (settings.scene(layout, pane), settings.descriptors(texture));
        let verdicts = requested.map(|requested| descriptor::check(&requested, layout));
        let valid = verdicts.each_ref().map(|verdict| verdict.nearest_valid);
        let slots = &self.sources.sides;
        let sources = slots.each_ref().map(|slot| {
            slot.source.clone().unwrap_or_else(|| Err(Error::Unavailable("it is still being opened".into())))
        });
        let keys = [0, 1].map(|side| Key {
            document: document.id.clone(),
            source: slots[side].id.clone(),
            descriptor: match sources[side] {
                // The true image is slow, and no filter changes it.
                Ok(Source::Truth) => Truth::surface(&verdicts[side].nearest_effective),
                _ => valid[side],
            },
            scene,
        });
        let still = Request {
            texture: texture.clone(),
            keys,
            sources: sources.clone().map(Result::ok),
            display,
            gain,
        };

        let before = self.shown.take();
        let earlier = self.requests.take().filter(|[earlier, _]| earlier.keys == still.keys);
        let unchanged = before.as_ref().filter(|before| earlier.is_some() && before.requested == requested);
        let settled = unchanged.is_some_and(|before| !before.busy) && !dragging;
        let active = match (drifted.filter(|_| settled), earlier) {
            (Some(_), Some([_, moving])) if !self.renderer.has_finished(&moving) => moving,
            (Some(seconds), _) => drift(&still, seconds),
            _ => still.clone(),
        };
        let drifting = active != still;
        self.renderer.update(ctx, &active, dragging, !drifting);

        let finished = |side: usize| {
            let rendered =
                self.renderer.rendered(side).filter(|new| new.key == still.keys[side] && new.is_final());
            rendered.map(|new| new.samples.clone()).or_else(|| unchanged?.samples[side].clone())
        };
        let opening = self.sources.is_opening();
        let scene_options = SceneOptions {
            kind: Some(scene.kind),
            size: Some(scene.size),
            ..SceneOptions::of(&scene, layout)
        };
        self.shown = Some(Shown {
            revision: before.as_ref().map_or(1, |before| before.revision + u64::from(unchanged.is_none())),
            file: settings.file.to_string_lossy().into(),
            preset: Preset { scene: scene_options, ..settings.preset.pinned(texture) },
            stored: document.stored.clone(),
            texture: texture.clone(),
            scene,
            requested,
            panes: [0, 1].map(|side| Ok(Pane { source: sources[side].clone()?, descriptor: valid[side] })),
            samples: [finished(0), finished(1)],
            // The viewer fills these in.
            pinned: None,
            map: None,
            display,
            busy: dragging || opening || !(settled || self.renderer.has_finished(&still)),
        });
        self.requests = Some([still, active]);
    }

    /// Whether the pictures and statistics are those of the settings, and final.
    pub fn is_settled(&self) -> bool {
        let drawn = self.requests.as_ref().is_some_and(|[_, active]| self.renderer.has_finished(active));
        drawn
            && self.applied() == Some(&self.settings)
            && self.shown.as_ref().is_some_and(|shown| !shown.busy)
    }

    /// Whether a result with these keys is one of what is shown, drifting or not.
    pub fn is_current(&self, keys: &[Key; 2]) -> bool {
        self.requests.as_ref().is_some_and(|[still, active]| still.keys == *keys || still.keys != active.keys)
    }

    /// Why a side has no picture.
    pub fn failure(&self, side: usize) -> Option<&Error> {
        let opened = self.sources.sides[side].source.as_ref()?;
        opened.as_ref().err().or_else(|| self.renderer.sides[side].as_ref()?.as_ref().err())
    }

    /// Changes the scene that is shown, unless another file is on its way.
    pub fn edit_scene(&mut self, edit: impl FnOnce(&mut Scene, &crate::texture::Layout)) {
        let Some(shown) = self.shown.as_ref().filter(|_| !self.is_changing_file()) else { return };
        let layout = shown.texture.layout();
        let before = self.settings.scene(layout, shown.scene.size);
        let mut scene = before;
        edit(&mut scene, layout);
        if scene != before {
            self.settings.set_scene(layout, &scene);
        }
    }

    /// Whether a pane shows a recording, which answers only the settings that it was made with.
    pub fn is_locked(&self) -> bool {
        self.sources.sides.iter().any(|slot| slot.recording().is_some())
    }

    /// Whether a pane shows a file, so that the mouse moves the pictures and not the camera.
    pub fn is_still(&self) -> bool {
        self.settings.sources.iter().any(is_file)
    }

    pub fn is_changing_file(&self) -> bool {
        self.applied().is_none_or(|applied| applied.file != self.settings.file)
    }
}

fn is_file(source: &Option<SourceName>) -> bool {
    matches!(source, Some(SourceName::Recording(_) | SourceName::Output(_)))
}

pub fn verdict(shown: &Shown, side: usize) -> Verdict {
    descriptor::check(&shown.requested[side], shown.texture.layout())
}

fn drift(still: &Request, seconds: f64) -> Request {
    let mut request = still.clone();
    request
        .keys
        .iter_mut()
        .for_each(|key| key.scene = quality::drift(&key.scene, still.texture.layout(), seconds));
    request
}
