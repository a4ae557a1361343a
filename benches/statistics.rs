//! For peers.py: times the statistics of two float RGBA pictures, once for each line on standard input.

use std::path::Path;
use std::time::Instant;

use texelscope::analysis::compare::{Scale, compare};
use texelscope::texture::{Content, TextureOptions, load};
use texelscope::{Descriptor, Fetch, Result, Samples, Task};

fn main() -> Result<()> {
    let open = |path: String| load::file(Path::new(&path), &TextureOptions::default(), &Task::default());
    let mut textures = std::env::args().skip(1).map(open).collect::<Result<Vec<_>>>()?;
    textures[0].meaning.content = Content::Linear;
    let scale = Scale::of(&textures[0], &Descriptor::for_texture(&textures[0]), Fetch::Base);
    let [a, b] = [0, 1].map(|side| Samples::from_floats(textures[side].levels()[0].values().to_vec()));
    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        let statistics = compare(&a, &b, &scale, None)?;
        println!("{} {}", start.elapsed().as_secs_f64(), statistics.rmse);
    }
    Ok(())
}
