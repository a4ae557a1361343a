//! NVIDIA's BC palettes. Expected values are worked out from the measured rules.

use fastrand::Rng;
use strum::IntoEnumIterator;
use texelscope::backend::exact::Exact;
use texelscope::backend::model::Model;
use texelscope::texture::{Block, Format, Layout, Shape};
use texelscope::{Backend, Descriptor, Fetch, Queries, Texture};

/// The 16 texels of one block.
fn texels(backend: &dyn Backend, block: Block, bytes: &[u8]) -> Vec<[f64; 4]> {
    let layout = Layout::new(Format::compressed(block), Shape::D2, [4, 4, 1]);
    let texture = Texture::new(layout, vec![bytes.to_vec().into()]).unwrap();
    let rows: Vec<f32> =
        (0..16).flat_map(|texel| [texel % 4, texel / 4]).map(|index| (index as f32 + 0.5) / 4.0).collect();
    let queries = Queries::from_rows(Fetch::Base, Shape::D2, &rows).unwrap();
    let samples = backend.sample(&texture, &Descriptor::for_texture(&texture), &queries).unwrap();
    (0..16).map(|index| samples.get(index)).collect()
}

/// The first `N` texels, out of `full`.
fn codes<const N: usize>(block: Block, bytes: &[u8], full: f64) -> [[u32; 4]; N] {
    let texels = texels(&Model::new(), block, bytes);
    std::array::from_fn(|texel| texels[texel].map(|value| (value * full).round() as u32))
}

/// A colour block from two 5:6:5 endpoints, whose first row is the palette.
fn colours(first: [u16; 3], second: [u16; 3]) -> Vec<u8> {
    let ends = [first, second].map(|[red, green, blue]| (red << 11 | green << 5 | blue).to_le_bytes());
    [ends.concat(), vec![0b1110_0100; 4]].concat()
}

/// A block of 3-bit indices whose first two rows are the palette.
fn ramp(first: u8, second: u8) -> Vec<u8> {
    vec![first, second, 0x88, 0xc6, 0xfa, 0, 0, 0]
}

#[test]
fn bc1_has_nvidias_palette_and_the_others_never_its_three_colour_mode() {
    let (bright, dark) = ([31, 63, 7], [2, 0, 30]);
    let four = [[255, 255, 57, 255], [16, 0, 247, 255], [176, 175, 121, 255], [96, 80, 184, 255]];
    assert_eq!(codes(Block::Bc1, &colours(bright, dark), 255.0), four);
    assert_eq!(
        codes(Block::Bc1, &colours(dark, bright), 255.0),
        [four[1], four[0], [136, 128, 152, 255], [0; 4]]
    );

    let bc2 = [vec![0x5f; 8], colours(dark, bright)].concat();
    assert_eq!(codes::<4>(Block::Bc2, &bc2, 255.0)[2..], [four[3], [176, 175, 121, 85]]);
}

#[test]
fn bc3_alpha_and_bc4_and_bc5_have_nvidias_ramps() {
    let alphas = |ramp: Vec<u8>| codes(Block::Bc3, &[ramp, vec![0; 8]].concat(), 255.0).map(|texel| texel[3]);
    assert_eq!(alphas(ramp(255, 0)), [255, 0, 219, 183, 144, 111, 72, 36]);
    assert_eq!(alphas(ramp(0, 255)), [0, 255, 48, 96, 159, 207, 0, 255]);

    let eight = [257, 0, 221, 185, 144, 113, 72, 36].map(|share| 200 * share);
    let six = [0, 257, 48, 96, 161, 209].map(|share| 10 * (257 - share) + 20 * share);
    assert_eq!(codes(Block::Bc4, &ramp(200, 0), 65535.0), eight.map(|red| [red, 0, 0, 65535]));
    let both = codes::<8>(Block::Bc5, &[ramp(200, 0), ramp(10, 20)].concat(), 65535.0);
    assert_eq!(both.map(|texel| texel[0]), eight);
    assert_eq!(both.map(|texel| texel[1])[..], [&six[..], &[0, 65535]].concat());
}

#[test]
fn every_block_format_is_near_its_specification() {
    let mut rng = Rng::with_seed(4);
    for block in Block::iter().filter(|block| !block.is_srgb()) {
        // NVIDIA's shares are up to 0.027 from the specification's (161/257 for 3/5), and both sides round.
        let bound = if matches!(block, Block::Bc6h | Block::Bc6hSigned | Block::Bc7) {
            1e-7
        } else {
            0.027 + 2.0 / 255.0
        };
        for _ in 0..10 {
            let bytes: Vec<u8> = (0..block.bytes()).map(|_| rng.u8(..)).collect();
            let (model, exact) = (texels(&Model::new(), block, &bytes), texels(&Exact::new(), block, &bytes));
            let close = model
                .concat()
                .iter()
                .zip(exact.concat())
                .all(|(model, exact)| (model - exact).abs() <= bound);
            assert!(close, "{block} {bytes:?}: {model:?} and {exact:?}");
        }
    }
}
