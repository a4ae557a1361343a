//! Putting a texture on the device.

use wgpu::{DownlevelFlags, TextureFormat, TextureViewDimension};

use super::formats::Conversion;
use super::gpu::Gpu;
use super::plan::Plan;
use crate::texture::{Resource, Shape};
use crate::{Error, Result, Task, Texture};

/// Texels are staged in pieces of about this size, so that an upload needs no second copy of them all.
const PIECE_BYTES: usize = 16 << 20;

/// The format to allocate. Where one texture can be viewed with and without sRGB, it serves both.
pub(super) fn allocated_format(gpu: &Gpu, plan: &Plan) -> TextureFormat {
    if gpu.downlevel.contains(DownlevelFlags::VIEW_FORMATS) {
        plan.format.remove_srgb_suffix()
    } else {
        plan.format
    }
}

/// The size to allocate, or why the adapter cannot hold this texture.
pub(super) fn extent(gpu: &Gpu, plan: &Plan) -> Result<wgpu::Extent3d> {
    let (layout, limits) = (&plan.layout, gpu.device.limits());
    let [mut width, mut height, _] = layout.size;
    let slices = layout.slices(0);
    let (most, most_slices) = match layout.shape {
        Shape::D3 => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
        _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
    };
    if layout.resource == Resource::Linear {
        (width, height) = (width.min(most), width.div_ceil(most));
    }
    if width.max(height) > most || slices > most_slices {
        return Err(Error::Unsupported(format!(
            "{width}x{height}x{slices} texels are over this adapter's limit of {most}x{most}x{most_slices}"
        )));
    }
    // OpenGL fixes a texture's kind when it is made, and wgpu guesses the kind from the size.
    let guessed = match slices {
        _ if layout.shape == Shape::D3 => TextureViewDimension::D3,
        1 => TextureViewDimension::D2,
        6 if width == height => TextureViewDimension::Cube,
        _ if width == height && slices.is_multiple_of(6) => TextureViewDimension::CubeArray,
        _ => TextureViewDimension::D2Array,
    };
    if gpu.is_opengl && guessed != plan.view {
        return Err(Error::Unsupported(format!(
            "wgpu on OpenGL cannot view this {} texture as {:?}; install a Vulkan driver",
            layout.shape, plan.view
        )));
    }
    // llvmpipe's OpenGL returns zeros where neighbouring lanes load from different levels.
    if gpu.is_opengl && gpu.is_cpu && plan.sampler.is_none() && layout.levels > 1 {
        let message = "wgpu on software OpenGL misreads mips with these settings; install a Vulkan driver";
        return Err(Error::Unsupported(message.into()));
    }
    Ok(wgpu::Extent3d { width, height, depth_or_array_layers: slices })
}

/// `source` is already expanded, if the plan calls for that.
pub(super) fn upload(gpu: &Gpu, plan: &Plan, source: &Texture, task: &Task) -> Result<wgpu::Texture> {
    let size = extent(gpu, plan)?;
    let format = allocated_format(gpu, plan);
    let other_view =
        Some(format.add_srgb_suffix()).filter(|_| gpu.downlevel.contains(DownlevelFlags::VIEW_FORMATS));
    let volume = plan.layout.shape == Shape::D3;
    let target = gpu.guarded(|| {
        Ok(gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: plan.layout.levels,
            sample_count: 1,
            dimension: if volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: other_view.as_slice(),
        }))
    })?;
    gpu.guarded(|| {
        (0..plan.layout.levels).try_for_each(|level| write_level(gpu, plan, source, &target, level, task))
    })?;
    Ok(target)
}

fn write_level(
    gpu: &Gpu,
    plan: &Plan,
    source: &Texture,
    target: &wgpu::Texture,
    level: u32,
    task: &Task,
) -> Result<()> {
    let format = source.format();
    let size = target.size().mip_level_size(level, target.dimension()).physical_size(target.format());
    let row_bytes = format.row_bytes(size.width) as usize;
    let rows = format.rows(size.height) as usize;
    let texels_per_row = size.height / rows as u32;
    // A piece is whole slices, or some rows of one.
    let piece_rows = (PIECE_BYTES / row_bytes).clamp(1, rows);
    let piece_slices = (PIECE_BYTES / (row_bytes * rows)).max(1);

    let groups = source.levels()[level as usize].bytes().chunks(piece_slices * rows * row_bytes);
    for (group, slices) in groups.enumerate() {
        for (band, piece) in slices.chunks(piece_slices * piece_rows * row_bytes).enumerate() {
            task.check()?;
            let all_rows = piece.len().div_ceil(row_bytes);
            let mut bytes = std::borrow::Cow::Borrowed(piece);
            if piece.len() < all_rows * row_bytes {
                // Only the last row of folded linear memory is short.
                bytes.to_mut().resize(all_rows * row_bytes, 0);
            }
            if plan.conversion == Conversion::Widen {
                bytes = widen(&bytes, format.lanes()).into();
            }
            let y = (band * piece_rows) as u32 * texels_per_row;
            let origin = wgpu::Origin3d { x: 0, y, z: (group * piece_slices) as u32 };
            let height = all_rows.min(rows) as u32;
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..target.as_image_copy() },
                &bytes,
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some((bytes.len() / all_rows) as u32),
                    rows_per_image: Some(height),
                },
                wgpu::Extent3d {
                    width: size.width,
                    height: height * texels_per_row,
                    depth_or_array_layers: all_rows.div_ceil(rows) as u32,
                },
            );
            if bytes.len() > PIECE_BYTES / 4 {
                gpu.finish(None)?;
            }
        }
    }
    Ok(())
}

/// x goes in red. y goes in alpha, which sRGB leaves alone.
fn widen(bytes: &[u8], lanes: usize) -> Vec<u8> {
    let texels = bytes.chunks_exact(lanes).map(|texel| [texel[0], 0, 0, *texel.get(1).unwrap_or(&255)]);
    texels.collect::<Vec<[u8; 4]>>().into_flattened()
}
