//! What CUDA's `tex2D` returns, without a GPU: `cargo run --no-default-features --example fetch`.

use texelscope::texture::{Format, Layout, Shape};
use texelscope::{Backend, Descriptor, Fetch, Queries, Texture, backend::model::Model};

fn main() -> texelscope::Result<()> {
    let texture =
        Texture::new(Layout::new(Format::FLOAT, Shape::D2, [2, 1, 1]), vec![vec![0f32, 1.0].into()])?;
    let queries = Queries::from_rows(Fetch::Base, Shape::D2, &[0.4, 0.5])?;
    let samples = Model::new().sample(&texture, &Descriptor::for_texture(&texture), &queries)?;
    // Prints 0.30078125 and not 0.3, because weights have 8 bits.
    println!("{}", samples.get(0)[0]);
    Ok(())
}
