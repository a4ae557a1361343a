//! Times what the window does between a change of field and both pictures, with no window.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::round::{self, Key, QueryCache, Request, Round};
use crate::analysis::Side;
use crate::app::viewer::DISPLAY;
use crate::report::source::Source;
use crate::support::Id;
use crate::{Error, Result, Scene, Task, Texture};

/// Medians over several changes.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// From the change until both pictures are ready to draw.
    pub both_panes: Duration,
    /// The two backends' own sampling times for the same fetches, one after the other, added up.
    pub sampling: Duration,
}

/// Nudges `mipmapLevelBias` `changes` times.
pub fn field_change(texture: &Texture, scene: &Scene, sides: &[Side; 2], changes: usize) -> Result<Timing> {
    let (task, cache) = (Task::default(), QueryCache::default());
    let queries = [sides[0].queries(texture, scene)?, sides[1].queries(texture, scene)?];
    let mut timings = Vec::new();
    for change in 0..=changes.max(1) {
        let mut sides = sides.clone();
        sides.iter_mut().for_each(|side| side.descriptor.mipmap_level_bias += change as f32 / 256.0);
        let key = |side: &Side| Key {
            document: Id::default(),
            source: Id::default(),
            descriptor: side.descriptor,
            scene: *scene,
        };
        let request = Request {
            texture: texture.clone(),
            keys: sides.each_ref().map(key),
            sources: sides.each_ref().map(|side| Some(Source::Backend(side.backend.clone()))),
            display: DISPLAY,
            gain: None,
        };
        let (start, both_panes) = (Instant::now(), OnceLock::new());
        let publish = |round: Round| {
            if let [Some(Ok(_)), Some(Ok(_))] = round.sides {
                both_panes.get_or_init(|| start.elapsed());
            }
        };
        round::run(&task, &request, 1, &[None, None], &cache, &publish)?;
        let alone =
            |side: usize| sides[side].sample(&task, texture, &queries[side]).map(|samples| samples.time);
        let sampling = alone(0)? + alone(1)?;
        let both_panes =
            both_panes.into_inner().ok_or_else(|| Error::Device("a side gave no picture".into()))?;
        timings.push(Timing { both_panes, sampling });
    }
    // The first round uploads the texture and the queries.
    let median = |of: fn(&Timing) -> Duration| {
        let mut times: Vec<_> = timings[1..].iter().map(of).collect();
        times.sort();
        times[times.len() / 2]
    };
    Ok(Timing { both_panes: median(|timing| timing.both_panes), sampling: median(|timing| timing.sampling) })
}
