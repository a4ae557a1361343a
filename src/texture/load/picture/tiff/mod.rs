//! TIFF. Pages of one size and kind are a volume; of any others the first opens.
//!
//! The `tiff` crate refuses palettes, odd bit depths and files without a photometric tag, and inverts
//! MinIsWhite values, so only the decompressors come from libraries.

mod chunk;
mod page;
mod tags;

use std::sync::{Mutex, PoisonError};

use page::{Colour, Page};
use rayon::prelude::*;
use tags::{Tag, Tags};

use super::{Picture, content, rgb_from_ycbcr};
use crate::Result;
use crate::support::lock;
use crate::texture::load::panics;
use crate::texture::load::reorder::Orientation;
use crate::texture::load::source::{self, Source, damaged};
use crate::texture::load::values::{self, Rounding};
use crate::texture::{Content, Scalar, Shape};

pub fn load(source: &mut Source) -> Result<Picture> {
    let mut tags = Tags::new(source)?;
    tags.advance()?;
    let mut pages = vec![Page::read(&mut tags)?];
    let kind = pages[0].kind;
    let (scalar, channels) = pages[0].loaded_format();
    let mut picture = Picture::new("TIFF", scalar, channels, kind.size)?;
    picture.origin.stored_format = kind.to_string();
    describe(&mut tags, &pages[0], &mut picture)?;

    let (mut count, mut alike) = (1, true);
    while tags.advance()? {
        count += 1;
        match Page::read(&mut tags) {
            Ok(page) if alike && page.kind == kind => pages.push(page),
            _ => alike = false,
        }
    }
    if alike && count > 1 {
        (picture.layout.shape, picture.layout.size[2], picture.origin.pages) =
            (Shape::D3, count, Some(count));
        picture.layout.validate()?;
        picture.note(format!("The file's {count} pages are the slices of a volume."));
    } else {
        pages.truncate(1);
        picture.first_of(count, "pages");
    }
    source::require(pages.iter().map(Page::least_bytes).fold(0, u64::saturating_add), source.length())?;

    let mut rounding = None;
    let mut texels = Vec::new();
    for page in &pages {
        let mut slice = read_samples(source, page)?;
        slice = match kind.colour {
            Colour::Palette => look_up(&slice, page, scalar)?,
            Colour::Cmyk | Colour::YCbCr => to_rgb(&slice, page, channels.into()),
            _ => slice,
        };
        if kind.is_double() {
            rounding.get_or_insert_with(Rounding::default).narrow(&mut slice);
        }
        values::pad(&mut slice, picture.layout.format);
        if texels.is_empty() {
            texels = slice;
            texels.reserve_exact(texels.len() * (pages.len() - 1));
        } else {
            texels.append(&mut slice);
        }
    }
    picture.origin.notes.extend(rounding.map(Rounding::note));
    picture.levels.push(texels);
    Ok(picture)
}

/// Takes the first page's meaning, orientation and notes.
fn describe(tags: &mut Tags, page: &Page, picture: &mut Picture) -> Result<()> {
    const ASSOCIATED_ALPHA: u32 = 1;
    let kind = page.kind;
    picture.premultiplied = tags.get(Tag::ExtraSamples, 0)? == ASSOCIATED_ALPHA;
    picture.orientation = Orientation::from_tag(tags.get(Tag::Orientation, 1)?);
    let profile = tags.bytes(Tag::IccProfile)?;
    picture.declared = (!profile.is_empty()).then(|| content::from_profile(&profile));
    match kind.colour {
        Colour::Grey | Colour::InvertedGrey if kind.samples > 2 => picture.declared = Some(Content::Data),
        Colour::Other => (picture.declared, picture.grey) = (Some(Content::Data), kind.samples == 1),
        Colour::InvertedGrey => {
            picture.note("The file says that zero is white; its values are not inverted.")
        }
        Colour::Cmyk => picture.note("CMYK was turned into RGB without a colour profile."),
        _ => {}
    }
    if kind.kept_samples() < kind.samples {
        picture.note(format!(
            "Of the file's {} channels, the first {} opened.",
            kind.samples,
            kind.kept_samples()
        ));
    }
    if kind.is_stretched() {
        picture.note(format!("The {}-bit values were stretched to fill {}.", kind.bits, kind.scalar));
    }
    Ok(())
}

/// The kept samples of every texel of a page, interleaved, from all of its strips or tiles and planes.
fn read_samples(source: &mut Source, page: &Page) -> Result<Vec<u8>> {
    let kind = page.kind;
    let (width, kept) = (kind.sample_bytes(), kind.kept_samples());
    let row_bytes = kind.size[0] as usize * kept * width;
    for chunk in page.chunks() {
        source::require(chunk.offset.saturating_add(chunk.bytes), source.length())?;
    }
    let (samples, task) = (Mutex::new(vec![0; row_bytes * kind.size[1] as usize]), source.task);
    let stored = page.chunks().map(|chunk| Ok((chunk, source.bytes_at(chunk.offset, chunk.bytes)?)));
    stored.par_bridge().try_for_each(|stored: Result<_>| {
        let (chunk, bytes) = stored?;
        let decoded = panics::catch(|| chunk::decode(bytes, page, chunk.rows))?;
        let (stored_texel, texel) = (page.samples_per_chunk() * width, kept * width);
        let columns = page.chunk_size[0].min(kind.size[0] as usize - chunk.left);
        let mut samples = lock(&samples);
        let rows = samples[chunk.top * row_bytes..].chunks_exact_mut(row_bytes);
        for (row, decoded) in rows.zip(decoded.chunks_exact(page.chunk_size[0] * stored_texel)) {
            let row = &mut row[chunk.left * texel..][..columns * texel];
            if stored_texel == texel {
                row.copy_from_slice(&decoded[..row.len()]);
                continue;
            }
            let share = stored_texel.min(texel);
            for (texel, decoded) in row.chunks_exact_mut(texel).zip(decoded.chunks_exact(stored_texel)) {
                texel[chunk.plane * width..][..share].copy_from_slice(&decoded[..share]);
            }
        }
        task.check()
    })?;
    Ok(samples.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Replaces each index by its colour in `scalar`. A second sample is alpha.
fn look_up(samples: &[u8], page: &Page, scalar: Scalar) -> Result<Vec<u8>> {
    let (width, kept, entries) = (page.kind.sample_bytes(), page.kind.kept_samples(), page.palette.len() / 3);
    let mut texels = Vec::with_capacity(samples.len() / width / kept * 4 * scalar.bytes());
    for texel in samples.chunks_exact(width * kept) {
        let (index, alpha) = (values::get(&texel[..width]) as usize, &texel[width..]);
        if index >= entries {
            return Err(damaged("an index is past the end of its palette"));
        }
        let colour = [0, 1, 2].map(|channel| page.palette[channel * entries + index]);
        let alpha = (kept > 1).then(|| values::widen(values::get(alpha), page.kind.bits, 16) as u16);
        for value in colour.into_iter().chain(alpha) {
            texels.extend_from_slice(&value.to_le_bytes()[2 - scalar.bytes()..]);
        }
    }
    Ok(texels)
}

/// Turns unsigned CMYK or YCbCr into RGB, with any alpha after it.
fn to_rgb(samples: &[u8], page: &Page, channels: usize) -> Vec<u8> {
    let (scalar, kept) = (page.kind.scalar, page.kind.kept_samples());
    let (width, full_scale) = (scalar.bytes(), scalar.full_scale());
    let mut texels = vec![0; samples.len() / kept * channels];
    let pairs = samples.par_chunks_exact(kept * width).zip(texels.par_chunks_exact_mut(channels * width));
    pairs.for_each(|(stored, texel)| {
        let sample = |index| scalar.read(stored, index) / full_scale;
        let middle = (full_scale + 1.0) / 2.0 / full_scale;
        let [red, green, blue] = match page.kind.colour {
            Colour::Cmyk => [0, 1, 2].map(|ink| (1.0 - sample(ink)) * (1.0 - sample(3))),
            _ => rgb_from_ycbcr([sample(0), sample(1) - middle, sample(2) - middle]),
        };
        for (bytes, value) in texel.chunks_exact_mut(width).zip([red, green, blue, sample(kept - 1)]) {
            values::put(bytes, (value * full_scale).round() as u64);
        }
    });
    texels
}
