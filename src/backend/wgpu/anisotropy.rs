//! What a driver's anisotropic `textureSampleGrad` really goes by. It is measured, since it changes
//! from one version of a driver to the next.

use super::Wgpu;
use super::plan::{Capabilities, Plan};
use super::quads::Spacing;
use crate::texture::{Format, Layout, Shape};
use crate::{Descriptor, Fetch, Queries, Result, Task, Texture};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Anisotropy {
    Gradients,
    /// The footprint comes from neighbouring lanes, so queries must run in [`super::quads`].
    Lanes {
        /// The level does too, and the driver scans every texel around the footprint, as Mesa 22 does.
        scans: bool,
        /// Whether it heeds how much anisotropy is allowed.
        limited: bool,
    },
    Ignored,
}

/// Fetches a footprint of 32 by 4 texels, on a thin green line, from a texture whose level k has red k.
/// That is level 2, or 4 with a limit of 2, or 5 with no anisotropy. Lanes that coincide give level 0.
pub(super) fn measure(backend: &Wgpu) -> Result<Anisotropy> {
    let layout = Layout::new(Format::UCHAR4, Shape::D2, [64, 64, 1]).mipmapped(7);
    let level = |level: u32| {
        let side = layout.level_size(level)[0];
        let texel = |index: u32| [level as u8, if index % side == side / 2 { 255 } else { 0 }, 0, 0];
        (0..side * side).map(texel).collect::<Vec<_>>().into()
    };
    let texture = Texture::new(layout, (0..layout.levels).map(level).collect())?;
    let queries =
        Queries::from_rows(Fetch::Grad, Shape::D2, &[8.5 / 16.0, 0.5, 0.5, 0.0, 0.0, 0.0625].repeat(4))?;
    let fetch = |max_anisotropy, in_quads: bool| -> Result<[f32; 4]> {
        let descriptor = Descriptor { max_anisotropy, srgb: false, ..Descriptor::default() };
        let plan = Plan::new(&descriptor, &layout, Fetch::Grad, Capabilities::NATIVE);
        let (spacing, mut results) = (in_quads.then(|| Spacing::of(&plan, true)), [[0; 4]; 4]);
        backend.run(&plan, spacing, &texture, &queries, &Task::default(), &mut results)?;
        Ok(results[0].map(|bits| 255.0 * f32::from_bits(bits)))
    };
    let (coinciding, in_quads) = (fetch(16, false)?, fetch(16, true)?);
    Ok(if in_quads[0] > 4.5 {
        Anisotropy::Ignored
    } else if coinciding == in_quads {
        Anisotropy::Gradients
    } else {
        Anisotropy::Lanes { scans: coinciding[0] < 0.5, limited: fetch(2, true)?[0] > 2.5 }
    })
}
