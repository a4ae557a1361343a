//! The true image: each pixel's square, integrated over level 0 in linear light.
//!
//! Texels count as squares of one colour, so a picture at 1:1 equals its file. Of the descriptor, only
//! what says which surface is seen matters: addressing, the border, and how texels are decoded.

mod light;

pub use light::Light;
use rayon::prelude::*;

use super::compare::Scale;
use crate::backend::SampleKind;
use crate::backend::exact::Exact;
use crate::backend::model::{self, Model};
use crate::descriptor::{self, AddressMode, FilterMode};
use crate::texture::{Resource, Scalar};
use crate::{Backend, Descriptor, Error, Fetch, Result, Samples, Scene, Task, Texture};

/// The largest picture: 4096x4096 pixels.
pub const MAX_PIXELS: usize = 1 << 24;
/// Points per pixel after each pass.
const PASSES: [u32; 7] = [1, 4, 16, 32, 64, 128, 256];
/// A pixel may stop early after this many points, and this many more for each texel along it.
const FEWEST_POINTS: f32 = 16.0;
const POINTS_PER_TEXEL: f32 = 4.0;
/// It stops once its standard error is under this share of the peak.
const TARGET_ERROR: f64 = 1.0 / 1000.0;
/// Points fetched in one call.
const BATCH: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
struct Pixel {
    mean: [f64; 4],
    /// The sum of squared distances from the mean.
    spread: f32,
    /// The squared change of the mean in its last pass, which estimates its squared error.
    change: f32,
    points: u32,
    enough: f32,
}

/// How the texel at a point is fetched, and brought to linear light.
struct Reader {
    backend: Box<dyn Backend>,
    descriptor: Descriptor,
    light: Light,
}

impl Reader {
    /// The model reads the same texels as `exact`, many times as fast. It does not serve where NVIDIA's
    /// values are its own: the border, BC palettes, signed bytes and the sRGB table.
    fn new(texture: &Texture, surface: Descriptor, light: Light) -> Self {
        let format = texture.format();
        let has_border = surface.address_mode.contains(&AddressMode::Border);
        let own_values = has_border || format.block().is_some() || format.scalar == Scalar::I8;
        if own_values || model::check_size(texture.layout()).is_err() {
            return Self { backend: Box::new(Exact::new()), descriptor: surface, light };
        }
        Self {
            backend: Box::new(Model::new()),
            descriptor: Descriptor { srgb: false, ..surface },
            light: light.also_decoding(surface.srgb_lanes(format)),
        }
    }
}

/// A true image on its way. Call [`Self::refine`] until it returns false.
pub struct Truth {
    reader: Reader,
    texture: Texture,
    scene: Scene,
    descriptor: Descriptor,
    light: Light,
    channels: usize,
    peak: f64,
    pixels: Vec<Pixel>,
    passes: usize,
}

impl Truth {
    /// The part of an effective descriptor that the true image depends on.
    pub fn surface(effective: &Descriptor) -> Descriptor {
        let Descriptor { address_mode, read_mode, srgb, border_color, normalized_coords, .. } = *effective;
        let filter_mode = FilterMode::Point;
        Descriptor {
            address_mode,
            read_mode,
            srgb,
            border_color,
            normalized_coords,
            filter_mode,
            ..Descriptor::ZEROED
        }
    }

    /// Refuses a scene that has no true image, or else counts its pixels.
    pub fn check_scene(texture: &Texture, scene: &Scene) -> Result<usize> {
        scene.validate(texture.layout())?;
        if scene.fetch == Fetch::Gather {
            return Err(Error::Unsupported("gather returns four texels, so it has no true image".into()));
        }
        let [width, height] = scene.grid();
        let count = width as usize * height as usize;
        if count > MAX_PIXELS {
            return Err(Error::Input(format!(
                "a true image has at most {MAX_PIXELS} pixels, not {width}x{height}"
            )));
        }
        Ok(count)
    }

    /// Does no sampling yet. `requested` is the descriptor whose samples it is to be compared with.
    pub fn new(texture: &Texture, requested: &Descriptor, scene: &Scene) -> Result<Self> {
        let layout = texture.layout();
        let effective = descriptor::check(requested, layout).effective()?;
        let count = Self::check_scene(texture, scene)?;
        let mut pixels = vec![Pixel { enough: FEWEST_POINTS, ..Pixel::default() }; count];
        if layout.resource != Resource::Linear {
            let levels = Scene { fetch: Fetch::Lod, lod: None, ..*scene }.queries(layout, true)?;
            let levels = levels.column(levels.columns().first_extra());
            pixels
                .par_iter_mut()
                .zip(levels)
                .for_each(|(pixel, level)| pixel.enough += POINTS_PER_TEXEL * level.exp2());
        }
        let (light, scale) = (Light::of(texture, &effective), Scale::of(texture, &effective, Fetch::Base));
        Ok(Self {
            reader: Reader::new(texture, Self::surface(&effective), light),
            texture: texture.clone(),
            scene: Scene { fetch: Fetch::Base, ..*scene },
            descriptor: Self::surface(&effective),
            light,
            channels: scale.channels,
            peak: light.peak(&scale),
            pixels,
            passes: 0,
        })
    }

    /// The finished image.
    pub fn render(task: &Task, texture: &Texture, requested: &Descriptor, scene: &Scene) -> Result<Self> {
        let mut truth = Self::new(texture, requested, scene)?;
        while truth.refine(task)? {}
        Ok(truth)
    }

    /// Does one more pass, and says whether any is left. The first costs about one point-sampled picture.
    /// After an error the image is to be dropped.
    pub fn refine(&mut self, task: &Task) -> Result<bool> {
        let Some(&target) = PASSES.get(self.passes) else { return Ok(false) };
        let done = self.passes.checked_sub(1).map_or(0, |last| PASSES[last]);
        let (added, width) = ((target - done) as usize, self.scene.grid()[0] as usize);
        let allowed = (TARGET_ERROR * self.peak).powi(2) * self.channels as f64;
        let settled = |pixel: &Pixel| {
            pixel.points as f32 >= pixel.enough
                && f64::from(pixel.spread) <= allowed * f64::from(pixel.points).powi(2)
        };
        let (light, channels, passes) = (self.reader.light, self.channels, self.passes);
        let mut open: Vec<(usize, &mut Pixel)> =
            self.pixels.par_iter_mut().enumerate().filter(|(_, pixel)| !settled(pixel)).collect();
        let batches = open.len().div_ceil(BATCH / added);
        for (number, batch) in open.chunks_mut(BATCH / added).enumerate() {
            let fraction = (passes as f32 + number as f32 / batches as f32) / PASSES.len() as f32;
            task.report("Integrating the true image", fraction)?;
            let squares: Vec<Square> = batch.par_iter().map(|(at, _)| Square::new(*at, width)).collect();
            let place = |index: usize| {
                let (index, added) = (index as u32, added as u32);
                squares[(index / added) as usize].place(done + index % added)
            };
            let normalized = self.descriptor.normalized_coords;
            let queries =
                self.scene.queries_at(self.texture.layout(), normalized, batch.len() * added, place)?;
            let samples =
                self.reader.backend.sample_in(task, &self.texture, &self.reader.descriptor, &queries)?;
            batch.par_iter_mut().enumerate().for_each(|(index, (_, pixel))| {
                let points = index * added..(index + 1) * added;
                match samples.floats() {
                    Some(floats) => {
                        pixel.add(floats[points].iter().map(|point| point.map(f64::from)), light, channels)
                    }
                    None => pixel.add(points.map(|point| samples.get(point)), light, channels),
                }
            });
        }
        self.passes += 1;
        Ok(self.passes < PASSES.len())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.passes as f32 / PASSES.len() as f32
    }

    /// The image so far, in the units and of the kind that the descriptor's own samples have.
    pub fn samples(&self) -> Samples {
        let kind = SampleKind::of(&self.descriptor, self.texture.format());
        let words = |bits: &(dyn Fn(f64) -> u32 + Sync)| {
            self.pixels.par_iter().map(|pixel| self.light.encode(pixel.mean).map(bits)).collect()
        };
        let integers = |shift: u32| words(&|value| (value.round() as i128 >> shift) as u32);
        match kind {
            SampleKind::F32 => Samples::from_words(kind, words(&|value| (value as f32).to_bits())),
            SampleKind::I32 | SampleKind::U32 => Samples::from_words(kind, integers(0)),
            SampleKind::I64 | SampleKind::U64 => Samples::from_halves(kind, integers(0), integers(32)),
        }
    }

    /// An estimate of the RMS error left by integrating with points, as a share of the peak.
    pub fn noise(&self) -> f64 {
        let changes =
            self.pixels.iter().map(|pixel| f64::from(pixel.change)).filter(|change| change.is_finite());
        (changes.sum::<f64>() / (self.pixels.len() * self.channels) as f64).sqrt() / self.peak
    }

    /// Columns and rows.
    pub fn grid(&self) -> [u32; 2] {
        self.scene.grid()
    }

    pub(super) fn channels(&self) -> usize {
        self.channels
    }

    /// The peak, and one pixel, in the units of [`Light::decode`].
    pub(super) fn peak(&self) -> f64 {
        self.peak
    }

    pub(super) fn light_at(&self, index: usize) -> [f64; 4] {
        self.pixels[index].mean
    }
}

impl Pixel {
    /// Sums distances from the mean so far, which keeps the spread precise.
    #[inline]
    fn add(&mut self, samples: impl Iterator<Item = [f64; 4]>, light: Light, channels: usize) {
        let (before, mut sums, mut squares) = (self.mean, [0.0; 4], [0.0; 4]);
        for sample in samples {
            let value = light.decode(sample);
            self.points += 1;
            for lane in 0..4 {
                // Equal values change nothing, which keeps a pixel of infinities from turning NaN.
                let step = if value[lane] == before[lane] { 0.0 } else { value[lane] - before[lane] };
                sums[lane] += step;
                squares[lane] += step * step;
            }
        }
        for lane in 0..channels {
            let shift = sums[lane] / f64::from(self.points);
            self.mean[lane] += shift;
            self.spread += (squares[lane] - sums[lane] * shift) as f32;
        }
        self.change = (0..channels).map(|lane| (self.mean[lane] - before[lane]).powi(2)).sum::<f64>() as f32;
    }
}

/// A pixel's top left corner, and bits that scramble its points, so that what error is left is noise
/// and not a pattern.
struct Square {
    corner: [f64; 2],
    scramble: [u8; 2],
}

impl Square {
    fn new(index: usize, width: usize) -> Self {
        let scramble = fastrand::Rng::with_seed(index as u64).u16(..).to_le_bytes();
        Self { corner: [(index % width) as f64, (index / width) as f64], scramble }
    }

    /// Point `number` of Sobol's sequence, which stratifies every power of two.
    #[inline]
    fn place(&self, number: u32) -> [f64; 2] {
        // The second dimension is the index times Pascal's triangle modulo 2.
        let steps = [(1, 0x55), (2, 0x33), (4, 0x0f)];
        let pascal = steps.into_iter().fold(number, |bits, (shift, mask)| bits ^ ((bits >> shift) & mask));
        let along = |axis: usize, bits: u32| {
            self.corner[axis] + (f64::from((bits as u8).reverse_bits() ^ self.scramble[axis]) + 0.5) / 256.0
        };
        [along(0, number), along(1, pascal)]
    }
}
