//! The reference against values worked out by hand.

use texelscope::backend::exact::Exact;
use texelscope::descriptor::Overrides;
use texelscope::texture::{Format, Layout, Scalar, Shape, Texels};
use texelscope::{Backend, Descriptor, Fetch, Queries, Samples, Texture};

fn texture(format: Format, shape: Shape, size: [u32; 3], texels: impl Into<Texels>) -> Texture {
    Texture::new(Layout::new(format, shape, size), vec![texels.into()]).unwrap()
}

/// 8x8, and level k holds k.
fn numbered_levels() -> Texture {
    let levels = (0..4).map(|level| vec![level as f32; 64 >> (2 * level)].into()).collect();
    Texture::new(Layout::new(Format::FLOAT, Shape::D2, [8, 8, 1]).mipmapped(4), levels).unwrap()
}

fn fetch(texture: &Texture, settings: &str, fetch: Fetch, rows: &[f32]) -> Samples {
    let mut overrides = Overrides::default();
    settings.split_whitespace().for_each(|setting| overrides.assign(setting).unwrap());
    let queries = Queries::from_rows(fetch, texture.layout().shape, rows).unwrap();
    Exact::new().sample(texture, &overrides.apply(Descriptor::for_texture(texture)), &queries).unwrap()
}

fn reds(samples: &Samples) -> Vec<f64> {
    (0..samples.len()).map(|index| samples.get(index)[0]).collect()
}

#[test]
fn each_address_mode_reads_past_the_edges() {
    let row = texture(Format::FLOAT, Shape::D1, [4, 1, 1], vec![1f32, 2.0, 3.0, 4.0]);
    let centres = [-0.375, -0.125, 1.125, 1.375];
    for (mode, expected) in [
        ("wrap", [3., 4., 1., 2.]),
        ("clamp", [1., 1., 4., 4.]),
        ("mirror", [2., 1., 4., 3.]),
        ("border", [9.; 4]),
    ] {
        assert_eq!(
            reds(&fetch(&row, &format!("addressMode={mode} borderColor=9"), Fetch::Base, &centres)),
            expected
        );
    }
}

#[test]
fn weights_are_real_numbers_about_texel_centres() {
    let volume =
        texture(Format::FLOAT, Shape::D3, [2, 2, 2], (0..8).map(|index| index as f32).collect::<Vec<_>>());
    let step = 1.0 / 1024.0;
    let samples = fetch(&volume, "normalizedCoords=false", Fetch::Base, &[0.5 + step, 0.75, 1.0]);
    assert_eq!(samples.get(0), [f64::from(step) + 0.25 * 2.0 + 0.5 * 4.0, 0.0, 0.0, 0.0]);
}

#[test]
fn srgb_is_decoded_before_filtering_and_spares_alpha() {
    let pair = texture(Format::UCHAR4, Shape::D1, [2, 1, 1], vec![[0u8, 188, 0, 188], [255, 188, 0, 188]]);
    let [red, green, _, alpha] = fetch(&pair, "sRGB=true", Fetch::Base, &[0.5]).get(0);
    assert_eq!((red, alpha as f32), (0.5, 188.0 / 255.0));
    // The curve at 188, to the six digits written here.
    assert!((green - 0.502886).abs() < 1e-6);
}

#[test]
fn bias_moves_explicit_levels_and_the_clamps_bind_every_fetch() {
    let levels = numbered_levels();
    assert_eq!(
        reds(&fetch(&levels, "mipmapLevelBias=0.5", Fetch::Lod, &[0.5, 0.5, 1.25, 0.5, 0.5, 9.0])),
        [1.75, 3.0]
    );
    assert_eq!(
        reds(&fetch(&levels, "mipmapLevelBias=2 minMipmapLevelClamp=0.75", Fetch::Base, &[0.5, 0.5])),
        [0.75]
    );
    assert_eq!(reds(&fetch(&levels, "mipmapFilterMode=point", Fetch::Lod, &[0.5, 0.5, 1.5])), [2.0]);
    assert_eq!(reds(&fetch(&levels, "maxMipmapLevelClamp=0", Fetch::Lod, &[0.5, 0.5, 2.0])), [0.0]);
}

#[test]
fn anisotropy_trades_levels_for_taps() {
    let eight_by_one_texels = [0.5, 0.5, 1.0, 0.0, 0.0, 0.125];
    for (limit, level) in [(1, 3.0), (2, 2.0), (4, 1.0), (16, 0.0)] {
        let samples =
            fetch(&numbered_levels(), &format!("maxAnisotropy={limit}"), Fetch::Grad, &eight_by_one_texels);
        assert_eq!(reds(&samples), [level]);
    }
}

#[test]
fn integers_come_back_whole() {
    let values = vec![[i64::MIN, i64::MAX, (1 << 53) + 1, -2]];
    let wide = texture(Format::plain(Scalar::I64, 4), Shape::D1, [1, 1, 1], values.clone());
    assert_eq!(fetch(&wide, "", Fetch::Base, &[0.5]).integers(0), Some(values[0].map(i128::from)));
    let words = texture(Format::plain(Scalar::U32, 1), Shape::D1, [1, 1, 1], vec![u32::MAX]);
    assert_eq!(fetch(&words, "", Fetch::Base, &[0.5]).integers(0), Some([u32::MAX.into(), 0, 0, 0]));
}

#[test]
fn gather_goes_round_from_the_lower_left() {
    let square = texture(Format::FLOAT, Shape::D2, [2, 2, 1], vec![1f32, 2.0, 3.0, 4.0]);
    assert_eq!(fetch(&square, "", Fetch::Gather, &[0.5, 0.5, 0.0]).get(0), [3.0, 4.0, 2.0, 1.0]);
}

#[test]
fn only_a_seamless_cube_blends_its_faces() {
    let cube = texture(
        Format::FLOAT,
        Shape::Cube,
        [2, 2, 1],
        (0..24).map(|index| (index / 4 * 3) as f32).collect::<Vec<_>>(),
    );
    let edge_and_corner = [1.0, 0.0, 1.0, 1.0, 1.0, 1.0];
    assert_eq!(reds(&fetch(&cube, "", Fetch::Base, &edge_and_corner)), [12.0, 12.0]);
    assert_eq!(reds(&fetch(&cube, "seamlessCubemap=true", Fetch::Base, &edge_and_corner)), [6.0, 6.0]);
}

#[test]
fn wild_arguments_read_inside_the_texture() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, 0.0];
    let rows: Vec<f32> =
        (0..6usize.pow(3)).flat_map(|n| [n, n / 6, n / 36, n, n / 6, n / 36].map(|i| wild[i % 6])).collect();
    for mode in ["wrap", "clamp", "mirror", "border"] {
        let samples =
            fetch(&numbered_levels(), &format!("addressMode={mode} maxAnisotropy=16"), Fetch::Grad, &rows);
        assert!(reds(&samples).iter().all(|level| (0.0..=3.0).contains(level)), "{mode}");
    }
}
