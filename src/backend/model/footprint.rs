//! A footprint is 2x2 texels of one slice of one level. A fetch blends one, two or four of them.

use bytemuck::Zeroable;

use super::address::{Axis, Span};
use super::lanes::{InstructionSet, Lanes};
use super::source::{BORDER, Indices, Words};

/// Texels are in the order of [`Indices`].
#[derive(Zeroable)]
pub struct Footprint {
    /// Whole numbers. Over all the footprints of a fetch they sum to 256.
    pub weights: [Lanes<i32>; 4],
    pub words: [Words; 4],
}

/// Splits each lane's `share` among its four texels, along x and then along y.
pub fn weigh(simd: InstructionSet, weights: &mut [Lanes<i32>; 4], share: &Lanes<i32>, [x, y]: [&Span; 2]) {
    simd.each(
        weights,
        #[inline(always)]
        move |weights, lane| {
            let right = (share[lane] * x.fraction[lane] + 128) >> 8;
            let left = share[lane] - right;
            // The two columns round their ties opposite ways.
            let below_right = (right * y.fraction[lane] + 128) >> 8;
            let below_left = (left * y.fraction[lane] + 127) >> 8;
            weights[0][lane] = left - below_left;
            weights[1][lane] = right - below_right;
            weights[2][lane] = below_left;
            weights[3][lane] = below_right;
        },
    );
}

/// Splits each lane's `share` between the two slices of a volume.
pub fn split(simd: InstructionSet, shares: &mut [Lanes<i32>; 2], share: &Lanes<i32>, z: &Span) {
    simd.each(
        shares,
        #[inline(always)]
        move |shares, lane| {
            let lower = (share[lane] * (256 - z.fraction[lane]) + 128) >> 8;
            shares[0][lane] = lower;
            shares[1][lane] = share[lane] - lower;
        },
    );
}

/// The index of each texel in its level. A texel that is outside on any axis gets the border's.
pub fn index(
    simd: InstructionSet,
    indices: &mut Indices,
    [across, down]: [Axis; 2],
    [x, y]: [&Span; 2],
    slice: &Lanes<i32>,
    level: &Lanes<i32>,
) {
    simd.each(
        indices,
        #[inline(always)]
        move |indices, lane| {
            let (width, height) = (across.size_at(level[lane]), down.size_at(level[lane]));
            let [columns, rows] =
                [[x.texels[0][lane], x.texels[1][lane]], [y.texels[0][lane], y.texels[1][lane]]];
            for (row, j) in rows.into_iter().enumerate() {
                let start = slice[lane].wrapping_mul(height).wrapping_add(j).wrapping_mul(width);
                for (column, i) in columns.into_iter().enumerate() {
                    let outside = (i | j | slice[lane]) >> 31;
                    indices.texels[2 * row + column][lane] = (start.wrapping_add(i) | outside) as u32;
                }
            }
            let is_square = (columns[0] + 1 == columns[1]) & (rows[0] + 1 == rows[1]);
            indices.square[lane] = if is_square { indices.texels[0][lane] } else { BORDER };
        },
    );
}
