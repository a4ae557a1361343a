use half::f16;
use texelscope::texture::{Content, Format};

use super::{level, prepared, says, texture};

#[test]
fn colour_survives_a_trip_through_every_wider_type() {
    let codes: Vec<u8> = (0..=255).flat_map(|code| [code; 4]).collect();
    let ramp = texture("uchar4", [256, 1, 1], Content::Srgb, codes.clone());
    for format in Format::all()
        .filter(|format| format.block().is_none() && format.channels == 4 && format.scalar.bytes() > 1)
    {
        let wide = prepared(&ramp, &format!("format={format} mips=none"));
        assert_eq!(wide.stored(0, [255, 0, 0])[0], format.scalar.full_scale(), "{format}");
        assert!(!says(&wide, "clipped") && !says(&wide, "rounded"), "{format}: {:?}", wide.origin.notes);
        assert!(says(&wide, "still sRGB-encoded") && wide.meaning.content == Content::Srgb);
        assert_eq!(level::<u8>(&prepared(&wide, "format=uchar4 mips=none"), 0), codes, "{format}");
    }
    assert_eq!(level::<u64>(&prepared(&ramp, "format=ulong mips=none"), 0)[1], 0x0101_0101_0101_0101);
    assert!(says(&prepared(&ramp, "format=char4"), "rounded"));
}

#[test]
fn data_keeps_its_numbers_and_says_what_does_not_fit() {
    let scan = texture("short", [4, 1, 1], Content::Data, vec![-1000i16, 0, 200, 3001]);
    let floats = prepared(&scan, "format=cl_float");
    assert_eq!(
        (level::<f32>(&floats, 0), floats.origin.notes.len()),
        (&[-1000.0, 0.0, 200.0, 3001.0][..], 0)
    );
    let bytes = prepared(&scan, "format=uchar");
    assert!(level::<u8>(&bytes, 0) == [0, 0, 200, 255] && says(&bytes, "2 values were clipped to 0..255"));
    assert!(says(&prepared(&scan, "format=half"), "1 value was rounded"));

    let odd = texture("float", [4, 1, 1], Content::Data, vec![f32::NAN, f32::INFINITY, 1e6, 2.5]);
    let integers = prepared(&odd, "format=int");
    assert_eq!(level::<i32>(&integers, 0), [0, i32::MAX, 1_000_000, 3]);
    assert!(["NaN", "clipped", "rounded"].iter().all(|word| says(&integers, word)));
    let halves = prepared(&odd, "format=half");
    assert!(level::<f16>(&halves, 0)[0].is_nan() && says(&halves, "1 value was clipped"));
    assert_eq!(level::<f16>(&halves, 0)[1..3], [f16::INFINITY, f16::MAX]);
}

#[test]
fn sixty_four_bit_integers_are_exact() {
    let big = texture("long", [3, 1, 1], Content::Data, vec![i64::MAX - 1, (1 << 53) + 1, -1]);
    let unsigned = prepared(&big, "format=ulong2");
    assert_eq!(level::<u64>(&unsigned, 0), [i64::MAX as u64 - 1, 0, (1 << 53) + 1, 0, 0, 0]);
    assert!(says(&unsigned, "1 value was clipped") && says(&unsigned, "pairs of 32-bit words"));
    assert!(says(&prepared(&big, "format=long3"), "two textures"));
}

#[test]
fn channels_follow_what_they_mean() {
    let texel = |format: &str, grey: bool, values: &[u8], target: &str| {
        let mut stored = texture(format, [1; 3], Content::Srgb, values.to_vec());
        stored.meaning.grey = grey;
        level::<u8>(&prepared(&stored, &format!("format={target}")), 0).to_vec()
    };
    assert_eq!(texel("uchar", true, &[9], "uchar4"), [9, 9, 9, 255]);
    assert_eq!(texel("uchar", true, &[9], "uchar2"), [9, 255]);
    assert_eq!(texel("uchar2", true, &[9, 7], "uchar4"), [9, 9, 9, 7]);
    assert_eq!(texel("uchar2", false, &[9, 7], "uchar4"), [9, 7, 0, 255]);
    assert_eq!(texel("uchar4", false, &[1, 2, 3, 4], "uchar3"), [1, 2, 3, 255]);
    assert_eq!(texel("uchar4", false, &[1, 2, 3, 4], "uchar2"), [1, 2]);
    let three = prepared(&super::stripes(), "format=uchar3");
    assert!(says(&three, "no room for channel w") && says(&three, "padded to four"));
}

#[test]
fn a_normalized_format_keeps_the_fraction() {
    let fractions = texture("float", [2, 1, 1], Content::Data, vec![0.2f32, 1.0]);
    let codes = prepared(&fractions, "format=unorm8x1");
    assert_eq!(level::<u8>(&codes, 0), [51, 255]);
    assert_eq!(level::<f32>(&prepared(&codes, "format=float"), 0), [0.2, 1.0]);
}
