//! Measurements: each is a choice of texture and queries, and arithmetic on the samples.
//! They therefore work on every backend, and report what it did, never what a formula predicts.

pub mod anisotropy;
pub mod causes;
pub mod compare;
pub mod footprint;
pub mod level;
pub mod quality;
pub mod srgb;
pub mod suspects;
pub mod sweep;
pub mod truth;

use std::sync::Arc;

use crate::{Backend, Descriptor, Queries, Result, Samples, Scene, Task, Texture, descriptor};

/// One side of a comparison: a backend, and the descriptor requested of it.
#[derive(Clone)]
pub struct Side {
    pub backend: Arc<dyn Backend>,
    pub descriptor: Descriptor,
}

impl Side {
    pub fn effective(&self, texture: &Texture) -> Result<Descriptor> {
        descriptor::check(&self.descriptor, texture.layout()).effective()
    }

    /// The scene's queries in this side's convention for coordinates.
    pub fn queries(&self, texture: &Texture, scene: &Scene) -> Result<Queries> {
        scene.queries(texture.layout(), self.effective(texture)?.normalized_coords)
    }

    pub fn sample(&self, task: &Task, texture: &Texture, queries: &Queries) -> Result<Samples> {
        self.backend.sample_in(task, texture, &self.descriptor, queries)
    }

    pub fn render(&self, task: &Task, texture: &Texture, scene: &Scene) -> Result<Samples> {
        self.sample(task, texture, &self.queries(texture, scene)?)
    }
}
