//! Decides what a target's own sampler does, what its shader adds, and what is lost.

mod cuda;
mod graphics;
mod opencl;
mod wgsl;

use strum::IntoEnumIterator;

use super::targets::Family;
use super::{Request, Target};
use crate::backend::{FieldSupport, Support};
use crate::descriptor::{AddressMode, Descriptor, Field, FilterMode, stored_border};
use crate::texture::{Format, Layout, Resource, Scalar, Shape, srgb};
use crate::{Fetch, Result, bad_input};

pub(super) struct Plan {
    /// The texture as the API holds it.
    pub layout: Layout,
    /// The values that go into the API's sampler.
    pub sampler: Descriptor,
    /// The effective descriptor, less what is lost.
    pub acts_as: Descriptor,
    pub fields: Vec<FieldSupport>,
    pub notes: Vec<String>,
    /// What only this family's templates read.
    pub details: minijinja::Value,
}

pub(super) fn plan(target: &Target, request: &Request, effective: &Descriptor) -> Result<Plan> {
    let mut plan = Plan::native(request, effective);
    let format = request.layout.format;
    if format.channels == 3 && format.block().is_none() {
        plan.notes.push(format!("Pad each {format} texel to four channels before you pass it."));
    }
    if format.scalar.bytes() == 8 {
        plan.split_into_words(request.fetch)?;
    }
    match target.family {
        Family::Cuda(binding) => cuda::plan(&mut plan, request, binding, target.api)?,
        Family::Graphics(can) => graphics::plan(&mut plan, request, &can, target.api)?,
        Family::OpenCl => opencl::plan(&mut plan, request)?,
        Family::Wgsl(can) => wgsl::plan(&mut plan, request, can),
        Family::Refused => bad_input!("{}", target.detail),
    }
    if plan.layout.levels > request.file_levels {
        plan.notes.push(format!(
            "This relies on {} mip levels, and the source has {}. `texelscope mips` saves the whole chain.",
            plan.layout.levels, request.file_levels
        ));
    }
    let most = if plan.layout.shape == Shape::D3 { 2048 } else { 16384 };
    let too_large =
        plan.layout.resource != Resource::Linear && plan.layout.size.iter().any(|&side| side > most);
    if too_large && !matches!(target.family, Family::Cuda(_)) {
        plan.notes
            .push(format!("Check the device's limits: outside CUDA, many stop at {most} texels a side."));
    }
    if target.number.is_some() {
        let note =
            "The set-up is for a native plug-in. The `unity` target keeps to what Unity's importer exposes.";
        plan.notes.push(note.into());
    }
    Ok(plan)
}

const MIP_FIELDS: [Field; 4] =
    [Field::MipmapFilterMode, Field::MipmapLevelBias, Field::MinMipmapLevelClamp, Field::MaxMipmapLevelClamp];

impl Plan {
    /// The plan of an API that can do everything.
    fn native(request: &Request, effective: &Descriptor) -> Self {
        let native =
            |field| FieldSupport { field, support: Support::Native, reason: "set in the sampler".into() };
        Self {
            layout: request.layout,
            sampler: *effective,
            acts_as: *effective,
            fields: Field::iter().map(native).collect(),
            notes: Vec::new(),
            details: minijinja::Value::from(()),
        }
    }

    fn report(&mut self, field: Field, support: Support, reason: impl ToString) {
        self.fields[field as usize] = FieldSupport { field, support, reason: reason.to_string() };
    }

    fn keep(&mut self, field: Field, reason: impl ToString) {
        self.report(field, Support::Native, reason);
    }

    fn emulate(&mut self, field: Field, reason: impl ToString) {
        self.report(field, Support::Emulated, reason);
    }

    fn lose(&mut self, field: Field, reason: impl ToString) {
        self.report(field, Support::Lost, reason);
    }

    /// Stores 64-bit integers as pairs of 32-bit words, as [`crate::Backend::sample`] does.
    fn split_into_words(&mut self, fetch: Fetch) -> Result<()> {
        let format = self.layout.format;
        if fetch == Fetch::Gather {
            bad_input!("gather returns 32-bit words, so it cannot read {format}");
        }
        self.layout.format = Format::plain(Scalar::U32, 2 * format.lanes().min(2) as u8);
        let [x, y, z, w] = self.sampler.border_color;
        self.sampler.border_color = [x, 0.0, y, 0.0];
        self.notes
            .push(format!("No API fetches {format}: each channel is two 32-bit words, the low one first."));
        if format.lanes() > 2 {
            self.notes.push("Make two such textures, one of channels x and y and one of z and w.".into());
            if self.uses_border() && [x, y] != [z, w] {
                let [z, w] = [z, w].map(f32::to_bits);
                self.notes.push(format!("The border words of the second are ({z}, 0, {w}, 0)."));
            }
        }
        Ok(())
    }

    /// Stores one or two sRGB channels as four, the only kind that graphics APIs decode.
    fn widen(&mut self) {
        let format = std::mem::replace(&mut self.layout.format, Format::UCHAR4);
        let alpha = if format.lanes() == 2 { "y" } else { "255" };
        self.notes.push(format!("Upload each {format} texel as the four bytes (x, x, x, {alpha})."));
    }

    /// Keeps level 0 alone, because of `why`.
    fn drop_mips(&mut self, fetch: Fetch, why: &str) {
        if self.layout.levels > 1 {
            self.notes.push(format!("{why}, so only level 0 of the {} is used.", self.layout.levels));
            if fetch != Fetch::Gather {
                MIP_FIELDS.into_iter().for_each(|field| self.lose(field, why));
                (self.acts_as.min_mipmap_level_clamp, self.acts_as.max_mipmap_level_clamp) = (0.0, 0.0);
            }
        }
        self.layout.levels = 1;
        if self.layout.resource == Resource::Mipmapped {
            self.layout.resource = Resource::Array;
        }
    }

    fn lose_anisotropy(&mut self, why: impl ToString) {
        self.lose(Field::MaxAnisotropy, why);
        (self.sampler.max_anisotropy, self.acts_as.max_anisotropy) = (1, 1);
    }

    /// Explains the fields that do nothing in this fetch, and those that a texel format carries.
    fn explain_idle_fields(&mut self, fetch: Fetch) {
        self.keep(Field::ReadMode, "chosen by the texel format");
        self.keep(Field::Srgb, if self.sampler.srgb { "chosen by the texel format" } else { "off" });
        self.keep(Field::NormalizedCoords, "the API's own convention");
        if !self.uses_border() {
            self.keep(Field::BorderColor, "no effect: no axis has a border");
        }
        if !self.layout.shape.is_cube() {
            self.keep(Field::SeamlessCubemap, "no effect: not a cube");
        }
        if fetch != Fetch::Grad {
            self.sampler.max_anisotropy = 1;
            self.keep(Field::MaxAnisotropy, "no effect: this fetch has no gradients");
        }
        if self.layout.levels == 1 || fetch == Fetch::Gather {
            MIP_FIELDS.into_iter().for_each(|field| self.keep(field, "no effect: only level 0 is read"));
            self.sampler.mipmap_level_bias = 0.0;
            self.sampler.min_mipmap_level_clamp = 0.0;
        } else if fetch == Fetch::Base {
            self.sampler.mipmap_level_bias = 0.0;
            self.keep(Field::MipmapLevelBias, "no effect: CUDA's plain fetch ignores it");
        }
        if self.sampler.disable_trilinear_optimization {
            self.lose(
                Field::DisableTrilinearOptimization,
                "the API has no such switch, so its driver decides",
            );
        } else {
            self.keep(Field::DisableTrilinearOptimization, "off: the driver decides, as in CUDA");
        }
    }

    /// The address modes that act. A 1D texture is a 2D one of height 1.
    fn address_modes(&self) -> &[AddressMode] {
        &self.sampler.address_mode[..if self.layout.shape == Shape::D3 { 3 } else { 2 }]
    }

    fn uses_border(&self) -> bool {
        self.address_modes().contains(&AddressMode::Border)
    }

    fn is_linear(&self) -> bool {
        self.sampler.filter_mode == FilterMode::Linear
    }

    fn reads_integers(&self) -> bool {
        self.sampler.reads_integers(self.layout.format)
    }

    /// What a CUDA fetch returns for the border, one value per lane.
    fn border(&self) -> Vec<f64> {
        let format = self.layout.format;
        let scale = if self.reads_integers() { 1.0 } else { format.scalar.full_scale() };
        let decode = |(lane, stored): (usize, f64)| match stored / scale {
            value if lane < self.sampler.srgb_lanes(format) => srgb::to_linear(value),
            // Adding zero turns -0 into 0.
            value => value + 0.0,
        };
        stored_border(&self.sampler, format)
            .into_iter()
            .take(format.lanes())
            .enumerate()
            .map(decode)
            .collect()
    }

    /// Refuses a gather of a channel that the texture lacks.
    fn check_component(&self, request: &Request) -> Result<()> {
        let format = request.layout.format;
        if request.fetch == Fetch::Gather && request.component as usize >= format.lanes() {
            bad_input!("{format} has no channel {} to gather", request.component);
        }
        Ok(())
    }
}

/// The number in a compressed format's name: 7 for BC7.
pub(super) fn bc_number(format: Format) -> Option<u8> {
    format.block().map(|block| block.to_string().as_bytes()[2] - b'0')
}
