//! What pictures are taken to mean.

use image::{ImageFormat, Rgb, RgbImage};
use texelscope::texture::{Content, load};

use super::build::{encoded, tiff};
use super::decode;

fn png(colour: png::ColorType, depth: png::BitDepth, data: &[u8], tag: impl Fn(&mut png::Info)) -> Vec<u8> {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(1, 1));
    (info.color_type, info.bit_depth) = (colour, depth);
    tag(&mut info);
    png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn content(file: &[u8]) -> Content {
    decode("picture", file).unwrap().meaning.content
}

#[test]
fn normal_maps_are_data_and_blue_pictures_are_not() {
    let bumps = RgbImage::from_fn(64, 64, |x, y| {
        let [x, y] = [x, y].map(|side| 0.5 * (f64::from(side) / 3.0).sin());
        Rgb([x, y, (1.0 - x * x - y * y).sqrt()].map(|part| (127.5 * part + 127.5).round() as u8))
    });
    assert_eq!(content(&encoded(&bumps, ImageFormat::Png)), Content::Data);
    for colour in [[135, 206, 235], [0, 0, 255], [128, 128, 128], [255, 255, 255]] {
        let flat = RgbImage::from_pixel(8, 8, Rgb(colour));
        assert_eq!(content(&encoded(&flat, ImageFormat::Png)), Content::Srgb, "{colour:?}");
    }
}

#[test]
fn a_declared_colour_space_wins() {
    let normal = |tag: fn(&mut png::Info)| {
        content(&png(png::ColorType::Rgb, png::BitDepth::Eight, &[128, 128, 255], tag))
    };
    assert_eq!(normal(|_| {}), Content::Data);
    assert_eq!(normal(|info| info.srgb = Some(png::SrgbRenderingIntent::Perceptual)), Content::Srgb);
    assert_eq!(normal(|info| info.source_gamma = Some(png::ScaledFloat::new(1.0))), Content::Linear);
    fn profile(gamma: u8) -> Vec<u8> {
        [&[0; 131][..], b"\x01rTRC\0\0\0\x90\0\0\0\x10curv\0\0\0\0\0\0\0\x01", &[gamma, 0, 0, 0]].concat()
    }
    assert_eq!(normal(|info| info.icc_profile = Some(profile(1).into())), Content::Linear);
    assert_eq!(normal(|info| info.icc_profile = Some(profile(2).into())), Content::Srgb);
}

#[test]
fn deep_grey_is_data_in_its_stored_units() {
    let file = png(png::ColorType::Grayscale, png::BitDepth::Sixteen, &1000u16.to_be_bytes(), |_| {});
    let texture = decode("scan.png", &file).unwrap();
    assert!(texture.meaning.grey && texture.meaning.content == Content::Data);
    assert_eq!(texture.stored(0, [0, 0, 0])[0], 1000.0);
}

#[test]
fn colour_under_zero_alpha_survives() {
    let texture =
        decode("clear.png", &png(png::ColorType::Rgba, png::BitDepth::Eight, &[255, 51, 0, 0], |_| {}))
            .unwrap();
    assert_eq!(load::rgba(&texture, [0, 0]), Ok([1.0, 0.2, 0.0, 0.0]));
    assert_eq!(load::rgba(&texture, [1, 0]).unwrap_err().to_string(), "texel 1,0 is outside the 1x1 texture");
}

#[test]
fn a_tga_says_what_its_fourth_byte_is() {
    let tga = |alpha_bits: u8, alpha: u8, attributes: u8| {
        let start = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, alpha_bits, 3, 2, 1, alpha];
        let file = [&start[..], &[0; 494], &[attributes, 22], &[0; 7], b"TRUEVISION-XFILE.\0"].concat();
        let texture = decode("a.tga", &file).unwrap();
        (texture.stored(0, [0, 0, 0])[3], texture.meaning.premultiplied)
    };
    assert_eq!([tga(8, 0, 3), tga(8, 9, 4)], [(0.0, false), (9.0, true)]);
    assert_eq!([tga(8, 0, 0), tga(0, 0, 3), tga(0, 9, 0)], [(255.0, false), (255.0, false), (9.0, false)]);
}

#[test]
fn white_is_zero_is_noted_and_not_inverted() {
    let texture = decode("fax.tif", &tiff(&[(256, 2), (257, 1), (262, 0)], &[0b1000_0000])).unwrap();
    assert_eq!(texture.levels()[0].bytes(), [255, 0]);
    assert!(texture.origin.notes[0].contains("not inverted"));
}

#[test]
fn an_uncompressed_tiff_opens_despite_a_wrong_byte_count() {
    let mut file = tiff(&[(256, 2), (257, 1), (258, 8)], &[5, 6]);
    let count_at = file.len() - 8;
    file[count_at] = 200;
    assert_eq!(decode("a.tif", &file).unwrap().levels()[0].bytes(), [5, 6]);
}
