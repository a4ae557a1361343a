//! Keeps the pictures up to date: decides when a round starts, and whether it is only a preview.

mod round;
pub mod timing;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};
pub(super) use round::{Comparison, Key, Rendered, Request, difference};
use round::{QueryCache, Round};

use super::job::Job;
use crate::scene::SceneKind;
use crate::{Error, Result};

/// In a drag, a round that would take longer than this many seconds is previewed, and one that takes less
/// is never interrupted, so that pictures keep arriving.
const FLUID: f64 = 0.05;
/// After a single change, a round that would take longer than this is previewed.
const PATIENCE: f64 = 0.5;
/// How long a drag must rest before the whole picture is started.
const REST: f64 = 0.12;
/// Seconds per pixel of a side, besides sampling: making its queries, and painting it.
const OVERHEAD: f64 = 15e-9;
const WIDEST_STRIDE: u32 = 16;

/// The round that was started last.
struct Started {
    request: Request,
    stride: u32,
    /// Until this time it is left to finish.
    protected_until: f64,
    at: f64,
}

/// An image on the GPU.
#[derive(Default)]
struct Uploaded(Option<(Arc<ColorImage>, TextureHandle)>);

impl Uploaded {
    fn set(&mut self, ctx: &Context, image: &Arc<ColorImage>) {
        match &mut self.0 {
            Some((old, _)) if Arc::ptr_eq(old, image) => {}
            Some((old, handle)) => {
                handle.set(image.clone(), TextureOptions::NEAREST);
                *old = image.clone();
            }
            None => {
                self.0 =
                    Some((image.clone(), ctx.load_texture("pane", image.clone(), TextureOptions::NEAREST)))
            }
        }
    }

    fn id(&self) -> Option<TextureId> {
        self.0.as_ref().map(|(_, handle)| handle.id())
    }
}

#[derive(Default)]
pub(super) struct Renderer {
    /// The newest result of each side, which may answer an older request.
    pub sides: [Option<Result<Rendered>>; 2],
    pub comparison: Option<Comparison>,
    job: Job<Round>,
    started: Option<Started>,
    cache: Arc<QueryCache>,
    /// A, B and their difference.
    uploads: [Uploaded; 3],
    /// When each side last got a picture.
    arrived: [f64; 2],
}

impl Renderer {
    /// Collects results, and starts the round that `request` calls for. `partial` allows previews.
    pub fn update(&mut self, ctx: &Context, request: &Request, dragging: bool, partial: bool) {
        self.collect(ctx);
        let running = self.job.is_running();
        for side in (0..2).filter(|&side| request.sources[side].is_none()) {
            (self.sides[side], self.comparison) = (None, None);
        }
        let now = ctx.time();
        let stride = match &self.started {
            Some(started) if started.request == *request => match () {
                () if running || started.stride == 1 => return,
                () if dragging && now < started.at + REST => {
                    return ctx.request_repaint_after_secs(REST as f32);
                }
                () => 1,
            },
            Some(started) if running && now < started.protected_until && !self.is_refining(started) => {
                return ctx.request_repaint_after_secs(FLUID as f32);
            }
            _ if !partial || self.cost(request) < if dragging { FLUID } else { PATIENCE } => 1,
            _ => ((2.0 * self.cost(request) / FLUID).sqrt().ceil() as u32).min(WIDEST_STRIDE),
        };
        let quick = stride > 1 || self.cost(request) < FLUID;
        let protected_until = if quick { now + PATIENCE } else { now };
        self.started = Some(Started { request: request.clone(), stride, protected_until, at: now });
        let (request, cache) = (request.clone(), self.cache.clone());
        let earlier = [0, 1].map(|side| self.rendered(side).cloned());
        self.job.start_in_steps(ctx, move |task, publish| {
            round::run(task, &request, stride, &earlier, &cache, publish)
        });
    }

    fn collect(&mut self, ctx: &Context) {
        let round = match self.job.take() {
            None => return,
            Some(Ok(round)) => round,
            Some(Err(error)) => {
                Round { sides: [Some(Err(error.clone())), Some(Err(error))], comparison: None }
            }
        };
        for (side, result) in round.sides.into_iter().enumerate() {
            match &result {
                None | Some(Err(Error::Cancelled)) => continue,
                Some(Ok(rendered)) => self.uploads[side].set(ctx, &rendered.image),
                Some(Err(_)) => self.comparison = None,
            }
            (self.sides[side], self.arrived[side]) = (result, ctx.time());
        }
        if let Some(comparison) = round.comparison {
            comparison.image.iter().for_each(|image| self.uploads[2].set(ctx, image));
            self.comparison = Some(comparison);
        }
    }

    /// The seconds that a whole round would take, going by each side's last sampling time.
    fn cost(&self, request: &Request) -> f64 {
        let scene = &request.keys[0].scene;
        let can_thin = request.sources.iter().flatten().all(|source| source.backend().is_some());
        if scene.kind == SceneKind::Line || !can_thin {
            return 0.0;
        }
        let per_pixel = |side: usize| match self.rendered(side) {
            Some(old) if old.key == request.keys[side] && old.is_final() => 0.0,
            Some(old) => OVERHEAD + old.samples.time.as_secs_f64() / old.samples.len() as f64,
            None => OVERHEAD,
        };
        (per_pixel(0) + per_pixel(1)) * f64::from(scene.size[0]) * f64::from(scene.size[1])
    }

    /// Whether the running round has shown something, and is only improving on it.
    fn is_refining(&self, started: &Started) -> bool {
        let current =
            |side: usize| self.rendered(side).filter(|rendered| rendered.key == started.request.keys[side]);
        current(0).zip(current(1)).is_some_and(|(a, b)| a.refined.or(b.refined).is_some())
    }

    pub fn rendered(&self, side: usize) -> Option<&Rendered> {
        self.sides[side].as_ref()?.as_ref().ok()
    }

    /// The picture of side 0 or 1, or with 2 their difference.
    pub fn texture(&self, picture: usize) -> Option<TextureId> {
        self.uploads[picture].id()
    }

    /// Whether nothing more will arrive for `request`.
    pub fn has_finished(&self, request: &Request) -> bool {
        let whole = |started: &Started| started.request == *request && started.stride == 1;
        self.started.as_ref().is_some_and(whole) && !self.job.is_running()
    }

    /// How long a side has been without a picture for the running round.
    pub fn overdue(&self, ctx: &Context, side: usize) -> Duration {
        match &self.started {
            Some(started) if self.job.is_running() && self.arrived[side] <= started.at => {
                Duration::from_secs_f64((ctx.time() - started.at).max(0.0))
            }
            _ => Duration::ZERO,
        }
    }
}
