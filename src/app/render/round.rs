//! One round of work: both sides sampled and painted, and then compared.

use std::sync::{Arc, OnceLock};

use eframe::egui::mutex::Mutex;
use eframe::egui::{Color32, ColorImage};
use rayon::prelude::*;

use crate::analysis::compare::{self, Scale, Statistics};
use crate::analysis::truth::Truth;
use crate::backend::Remarks;
use crate::backend::exact::Exact;
use crate::report::picture::{Display, Picture, heat};
use crate::report::source::{Fetches, Pane, Reading, Source};
use crate::scene::SceneKind;
use crate::support::Id;
use crate::texture::Layout;
use crate::{Backend, Descriptor, Queries, Result, Samples, Scene, Task, Texture};

/// Everything that one side's samples depend on.
#[derive(Clone, PartialEq)]
pub struct Key {
    pub document: Id,
    pub source: Id,
    pub descriptor: Descriptor,
    pub scene: Scene,
}

#[derive(Clone)]
pub struct Request {
    pub texture: Texture,
    pub keys: [Key; 2],
    /// None for a side with no source.
    pub sources: [Option<Source>; 2],
    pub display: Display,
    /// The gain of the difference picture, if one is wanted.
    pub gain: Option<f32>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        (&self.keys, self.display, self.gain) == (&other.keys, other.display, other.gain)
    }
}

/// One side's samples, and their picture.
#[derive(Clone)]
pub struct Rendered {
    pub key: Key,
    /// 1 for the whole picture. A preview has every `stride`th pixel of every `stride`th row.
    pub stride: u32,
    /// How far a source that refines its picture has come, until it is done.
    pub refined: Option<f32>,
    pub samples: Samples,
    /// For a line, what `exact` gives.
    pub exact: Option<Samples>,
    pub scale: Scale,
    /// The step between the codes of a picture that the samples were read from, or 0.
    step: f64,
    effective: Descriptor,
    pub remarks: Arc<Remarks>,
    pub image: Arc<ColorImage>,
    display: Display,
}

impl Rendered {
    pub fn is_final(&self) -> bool {
        self.stride == 1 && self.refined.is_none()
    }

    /// Where a pixel's sample is, if it was sampled.
    pub fn index(&self, [x, y]: [u32; 2]) -> Option<usize> {
        let [width, height] = self.key.scene.grid();
        (self.stride == 1 && x < width && y < height).then(|| y as usize * width as usize + x as usize)
    }
}

#[derive(Clone)]
pub struct Comparison {
    pub keys: [Key; 2],
    pub stride: u32,
    pub statistics: Statistics,
    pub image: Option<Arc<ColorImage>>,
}

/// What a round has produced so far.
#[derive(Clone, Default)]
pub struct Round {
    pub sides: [Option<Result<Rendered>>; 2],
    pub comparison: Option<Comparison>,
}

/// Runs a round, passing each step's result to `publish`. What still holds of `earlier` is not redone.
pub fn run(
    task: &Task,
    request: &Request,
    stride: u32,
    earlier: &[Option<Rendered>; 2],
    cache: &QueryCache,
    publish: &(dyn Fn(Round) + Sync),
) -> Result<Round> {
    let round = Mutex::new(Round::default());
    let render = |side: usize| {
        let Some(source) = &request.sources[side] else { return };
        let show = |result| {
            let mut round = round.lock();
            round.sides[side] = Some(result);
            publish(round.clone());
        };
        // A difference needs the same pixels of both sides. Otherwise a whole picture serves a preview too.
        let usable = |old: &&Rendered| {
            let enough = old.stride == stride || (old.stride == 1 && request.gain.is_none());
            old.key == request.keys[side] && old.refined.is_none() && enough
        };
        let work = Work { task, request, key: &request.keys[side], stride };
        show(match earlier[side].as_ref().filter(usable) {
            Some(old) if old.display == request.display => Ok(old.clone()),
            Some(old) => Ok(Rendered {
                image: paint(request, &old.samples, &old.key.scene, old.stride, &old.effective),
                display: request.display,
                ..old.clone()
            }),
            None => work.sampled(source, cache, &|early| show(Ok(early))),
        });
    };
    std::thread::scope(|scope| {
        scope.spawn(|| render(0));
        render(1);
    });
    task.check()?;
    let mut round = round.lock().clone();
    if let [Some(Ok(a)), Some(Ok(b))] = &round.sides {
        round.comparison = (a.stride == b.stride).then(|| comparison(request, a, b)).transpose()?;
    }
    Ok(round)
}

#[derive(Clone, Copy)]
struct Work<'a> {
    task: &'a Task,
    request: &'a Request,
    key: &'a Key,
    stride: u32,
}

impl Work<'_> {
    fn sampled(&self, source: &Source, cache: &QueryCache, early: &dyn Fn(Rendered)) -> Result<Rendered> {
        let (Self { task, request, stride, .. }, Key { scene, descriptor, .. }) = (*self, self.key);
        let (texture, pane) = (&request.texture, Pane { source: source.clone(), descriptor: *descriptor });
        let effective = pane.effective(texture)?;
        let queries = || cache.get(scene, texture.layout(), effective.normalized_coords, stride);
        let exact = || Exact::new().sample_in(task, texture, descriptor, &queries()?);
        let exact = (scene.kind == SceneKind::Line).then(exact).transpose()?;
        let (scale, remarks) =
            (Scale::of(texture, &effective, scene.fetch), Arc::new(pane.remarks(texture, scene.fetch)?));
        let rendered = |samples| Rendered {
            key: self.key.clone(),
            stride,
            refined: None,
            image: paint(request, &samples, scene, stride, &effective),
            samples,
            exact: exact.clone(),
            scale,
            step: 0.0,
            effective,
            remarks: remarks.clone(),
            display: request.display,
        };
        Ok(match source {
            Source::Backend(backend) => {
                rendered(backend.sample_in(task, texture, descriptor, &queries()?)?)
            }
            Source::Recording(..) => rendered(pane.samples(task, texture, &Fetches::Scene(*scene))?),
            Source::Output(output) => {
                let Reading { samples, channels, step } = output.read(texture, &effective, &queries()?)?;
                Rendered {
                    scale: Scale { channels: channels.min(scale.channels), ..scale },
                    step,
                    ..rendered(samples)
                }
            }
            Source::Truth => {
                let mut truth = Truth::new(texture, descriptor, scene)?;
                while truth.refine(task)? {
                    early(Rendered { refined: Some(truth.progress()), ..rendered(truth.samples()) });
                }
                rendered(truth.samples())
            }
        })
    }
}

fn paint(
    request: &Request,
    samples: &Samples,
    scene: &Scene,
    stride: u32,
    effective: &Descriptor,
) -> Arc<ColorImage> {
    let (size, mut pixels) = (thinned(scene, stride), bytemuck::zeroed_vec(samples.len()));
    request.display.paint(
        bytemuck::cast_slice_mut(&mut pixels),
        size[0],
        samples,
        &request.texture,
        effective,
    );
    opaque(size, pixels)
}

/// The panes' pictures have no transparency, so their bytes need no premultiplying.
fn opaque(size: [u32; 2], pixels: Vec<Color32>) -> Arc<ColorImage> {
    Arc::new(ColorImage::new(size.map(|side| side as usize), pixels))
}

fn comparison(request: &Request, a: &Rendered, b: &Rendered) -> Result<Comparison> {
    let scale = Scale { channels: a.scale.channels.min(b.scale.channels), ..a.scale };
    let tolerance = scale.default_tolerance().max(a.step).max(b.step);
    let statistics = compare::compare(&a.samples, &b.samples, &scale, Some(tolerance))?;
    let size = thinned(&a.key.scene, a.stride);
    let picture = request.gain.map(|gain| difference([&a.samples, &b.samples], size, &scale, gain));
    let image = picture.map(|picture| opaque(size, bytemuck::pod_collect_to_vec(&picture.pixels)));
    Ok(Comparison { keys: request.keys.clone(), stride: a.stride, statistics, image })
}

/// Each pixel's largest difference, on a scale that ends at the peak over `gain`.
pub fn difference([a, b]: [&Samples; 2], size: [u32; 2], scale: &Scale, gain: f32) -> Picture {
    let colour = |index| match compare::distance(a, b, index, scale.channels) {
        distance if distance.is_finite() => heat((distance / scale.peak) as f32 * gain),
        _ => heat(f32::NAN),
    };
    Picture { size, pixels: (0..a.len()).into_par_iter().map(colour).collect() }
}

/// Columns and rows of a picture that has every `stride`th pixel.
fn thinned(scene: &Scene, stride: u32) -> [u32; 2] {
    scene.grid().map(|side| side.div_ceil(stride))
}

/// The queries of the latest scene, so that a change of field neither makes nor uploads them again.
#[derive(Default)]
pub struct QueryCache(Mutex<Vec<Entry>>);

struct Entry {
    view: (Scene, Layout),
    variant: (bool, u32),
    queries: Arc<OnceLock<Result<Queries>>>,
}

impl QueryCache {
    fn get(&self, scene: &Scene, layout: &Layout, normalized: bool, stride: u32) -> Result<Queries> {
        let (view, variant) = ((*scene, *layout), (normalized, stride));
        let mut entries = self.0.lock();
        entries.retain(|entry| entry.view == view);
        let cell = entries.iter().find(|entry| entry.variant == variant).map(|entry| entry.queries.clone());
        let cell = cell.unwrap_or_else(|| {
            let queries = Arc::<OnceLock<_>>::default();
            entries.push(Entry { view, variant, queries: queries.clone() });
            queries
        });
        drop(entries);
        let grid = thinned(scene, stride);
        let width = grid[0] as usize;
        let centre =
            |index: usize| [index % width, index / width].map(|at| (at * stride as usize) as f64 + 0.5);
        let make = || match stride {
            1 => scene.queries(layout, normalized),
            _ => scene.queries_at(layout, normalized, width * grid[1] as usize, centre)?.with_grid(grid),
        };
        cell.get_or_init(make).clone()
    }
}
