use texelscope::analysis::compare::{Scale, Units, compare};
use texelscope::backend::SampleKind;
use texelscope::descriptor::ReadMode;
use texelscope::texture::{Content, Format, Layout, Scalar, Shape, Texels};
use texelscope::{Descriptor, Fetch, Samples, Texture};

fn scale(channels: usize) -> Scale {
    Scale { channels, peak: 1.0, units: Units::Stored, stored_per_unit: None }
}

fn strip(format: Format, width: u32, texels: impl Into<Texels>) -> Texture {
    Texture::new(Layout::new(format, Shape::D1, [width, 1, 1]), vec![texels.into()]).unwrap()
}

fn default_scale(texture: &Texture) -> Scale {
    Scale::of(texture, &Descriptor::for_texture(texture), Fetch::Base)
}

#[test]
fn statistics_equal_their_definitions() {
    let mut random = fastrand::Rng::with_seed(1);
    for (count, channels) in [(1, 4), (7, 1), (4099, 3), (9000, 2)] {
        let a: Vec<[f32; 4]> = (0..count).map(|_| [0; 4].map(|_| random.f32())).collect();
        let b: Vec<[f32; 4]> = a.iter().map(|a| a.map(|a| a + 0.006 * random.f32())).collect();
        let gaps: Vec<Vec<f64>> = (0..count)
            .map(|at| (0..channels).map(|lane| f64::from(b[at][lane]) - f64::from(a[at][lane])).collect())
            .collect();
        let max_abs = gaps.iter().flatten().copied().fold(0.0, f64::max);
        let mse = gaps.iter().flatten().map(|gap| gap * gap).sum::<f64>() / (count * channels) as f64;
        let over = gaps.iter().filter(|gaps| gaps.iter().any(|&gap| gap > 1.0 / 255.0)).count();

        let found =
            compare(&Samples::from_floats(a), &Samples::from_floats(b), &scale(channels), None).unwrap();
        assert_eq!(found.max_abs, max_abs);
        assert!(gaps[found.worst.unwrap()].contains(&max_abs));
        // Only the order of the additions differs.
        assert!((found.rmse - mse.sqrt()).abs() < 1e-12 && (found.psnr + 10.0 * mse.log10()).abs() < 1e-9);
        assert_eq!(found.differing, over as f64 / count as f64);
    }
}

#[test]
fn two_nans_are_equal_and_one_fails_any_tolerance() {
    let odd = Samples::from_floats(vec![[f32::NAN, f32::INFINITY, 1.0, f32::NAN], [0.0; 4]]);
    let same = Samples::from_floats(vec![[-f32::NAN, f32::INFINITY, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);
    let found = compare(&odd, &same, &scale(3), Some(0.0)).unwrap();
    assert_eq!((found.max_abs, found.psnr, found.worst), (0.0, f64::INFINITY, None));

    let found = compare(&odd, &same, &scale(4), Some(f64::MAX)).unwrap();
    assert!(!found.within_tolerance());
    assert_eq!((found.differing, found.non_finite, found.worst), (0.5, 1, Some(0)));
}

#[test]
fn wide_integers_are_subtracted_exactly() {
    let wide = |low| Samples::from_halves(SampleKind::U64, vec![[low; 4]], vec![[u32::MAX; 4]]);
    assert_eq!(compare(&wide(5), &wide(6), &scale(1), None).unwrap().max_abs, 1.0);
}

#[test]
fn the_peak_is_full_scale_for_colour_and_the_range_for_data() {
    let scan = strip(Format::plain(Scalar::I16, 1), 3, vec![-1000i16, 0, 3000]);
    let scale = default_scale(&scan);
    assert!((scale.peak * 32767.0 - 4000.0).abs() < 1e-9);
    let [a, b] = [0.0, 0.5].map(|value| Samples::from_floats(vec![[value; 4]]));
    assert_eq!(compare(&a, &b, &scale, None).unwrap().stored.unwrap().max_abs, 16383.5);

    let padded = vec![10.0f32, f32::NAN, 12.0, 1.0, f32::INFINITY, 14.0, 11.0, 1.0];
    assert_eq!(default_scale(&strip(Format::plain(Scalar::F32, 3), 2, padded)).peak, 4.0);
    assert_eq!(default_scale(&strip(Format::FLOAT, 1, vec![0.0f32])).peak, 1.0);

    let mut picture = strip(Format::UCHAR4, 1, vec![9u8; 4]);
    picture.meaning.content = Content::Srgb;
    assert_eq!((default_scale(&picture).peak, default_scale(&picture).units), (1.0, Units::LinearLight));
    let integers = Descriptor { read_mode: ReadMode::ElementType, ..Descriptor::ZEROED };
    assert_eq!(Scale::of(&picture, &integers, Fetch::Base).peak, 255.0);
}
