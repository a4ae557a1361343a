//! KTX version 2: plain, compressed with Zstandard or zlib, or Basis Universal.

use std::io::Read;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use ktx2::{Header, Level, Reader, SupercompressionScheme, TransferFunction};
use rayon::prelude::*;

use super::encoding::Encoding;
use super::{Contents, Extent};
use crate::texture::load::panics;
use crate::texture::load::source::{self, DEFLATE_RATIO, Source, ZSTD_RATIO, damaged};
use crate::texture::{Content, Format, Layout, Texture};
use crate::{Error, Result, Task, bad_input};

pub fn load(source: &mut Source) -> Result<Texture> {
    let mut start = [0; Header::LENGTH];
    source.fill(&mut start)?;
    let header = Header::from_bytes(&start).map_err(unreadable)?;
    let extent = Extent {
        size: [header.pixel_width, header.pixel_height, header.pixel_depth],
        layers: header.layer_count,
        faces: header.face_count,
        levels: header.level_count,
    };
    let name = match header.format {
        Some(ktx2::Format::X8_D24_UNORM_PACK32) => "D24X8_UNORM".to_owned(),
        Some(format) => format!("{format:?}"),
        None => "R8G8B8A8_UNORM".to_owned(),
    };
    let mut contents = Contents::new(Encoding::named(&name)?, &extent)?;
    let file = source.all_bytes()?;
    let reader = Reader::new(&file).map_err(unreadable)?;
    if reader.transfer_function() == Some(TransferFunction::SRGB) && contents.content == Content::Linear {
        contents.content = Content::Srgb;
    }
    contents.premultiplied = reader.is_alpha_premultiplied() == Some(true);
    for (key, value) in reader.key_value_data() {
        contents.apply_metadata(key, value);
    }
    if header.format.is_none() {
        return basis(&file, contents, source.task);
    }
    let levels = (0..).zip(reader.levels()).map(|(level, stored)| {
        inflate(&stored, header.supercompression_scheme, contents.level_bytes(level, 1), source.task)
    });
    let levels = levels.collect::<Result<_>>()?;
    drop(file);
    contents.into_texture(levels, source.task)
}

fn unreadable(cause: ktx2::ParseError) -> Error {
    match cause {
        ktx2::ParseError::UnexpectedEnd => {
            Error::input("the file is truncated or damaged: its header points past its end")
        }
        other => damaged(other),
    }
}

/// The `needed` bytes of one level.
fn inflate(
    level: &Level,
    scheme: Option<SupercompressionScheme>,
    needed: u64,
    task: &Task,
) -> Result<Vec<u8>> {
    let (mut stream, ratio): (Box<dyn Read>, _) = match scheme {
        None => (Box::new(level.data), 1),
        Some(SupercompressionScheme::ZLIB) => {
            (Box::new(flate2::bufread::ZlibDecoder::new(level.data)), DEFLATE_RATIO)
        }
        Some(SupercompressionScheme::Zstandard) => {
            (Box::new(ruzstd::decoding::StreamingDecoder::new(level.data).map_err(damaged)?), ZSTD_RATIO)
        }
        Some(other) => bad_input!("the supercompression {other:?} is not supported with this texel format"),
    };
    source::require(needed / ratio, level.data.len() as u64)?;
    if scheme.is_some() && level.uncompressed_byte_length != needed {
        bad_input!(
            "a level says it has {} bytes, but its size and format need {needed}",
            level.uncompressed_byte_length
        );
    }
    const BETWEEN_REPORTS: usize = 1 << 20;
    let mut bytes = vec![0; needed as usize];
    for (index, piece) in bytes.chunks_mut(BETWEEN_REPORTS).enumerate() {
        task.report("Decompressing", (index * BETWEEN_REPORTS) as f32 / needed as f32)?;
        stream.read_exact(piece).map_err(damaged)?;
    }
    Ok(bytes)
}

/// `contents` describes RGBA bytes, which is what every Basis codec but the HDR ones is transcoded to.
fn basis(file: &[u8], mut contents: Contents, task: &Task) -> Result<Texture> {
    let failed =
        |cause: basisu::Error| damaged(format!("its Basis data is not valid or not supported ({cause:?})"));
    let transcoder = Transcoder::new(file).map_err(failed)?;
    let name = match transcoder.source_format() {
        SourceFormat::Etc1s => "Basis ETC1S".to_owned(),
        SourceFormat::UastcLdr => "Basis UASTC".to_owned(),
        other => format!("Basis {other:?}"),
    };
    let hdr = !transcoder.supports(TargetFormat::Rgba32);
    let target = if hdr { TargetFormat::RgbaHalf } else { TargetFormat::Rgba32 };
    if hdr {
        contents.encoding = Encoding::named("R16G16B16A16_SFLOAT")?;
    }
    let layout = Layout { format: contents.encoding.format(), ..contents.layout };
    layout.validate()?;
    if layout.size[2] > 1 {
        bad_input!("a volume in {name} is not supported");
    }
    let faces = layout.shape.faces();
    let mut levels = Vec::new();
    for level in 0..layout.levels {
        task.report("Transcoding", 1.0 - 0.25f32.powi(level as i32))?;
        let images = (0..layout.slices(level)).into_par_iter().map(|slice| {
            task.check()?;
            panics::catch(|| {
                transcoder
                    .transcode_image(level, slice / faces, slice % faces, target, DecodeFlags::NONE)
                    .map_err(failed)
            })
        });
        levels.push(images.collect::<Result<Vec<_>>>()?.concat());
    }
    let mut texture = contents.into_texture(levels, task)?;
    (texture.origin.stored_format, texture.origin.expanded_from) = (name.clone(), Some(name));
    if transcoder.has_alpha() {
        return Ok(texture);
    }
    let opaque = Layout { format: Format { channels: 3, ..layout.format }, ..layout };
    texture.derived(opaque, texture.levels().to_vec())
}
