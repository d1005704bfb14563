//! A game's own image regression test. The first run stores a picture of a scene; each later run
//! fails if the scene no longer looks like it, and leaves the new picture and a heat map beside it.
//!
//! `cargo run --example regression -- torch torch.png`

use std::{path::PathBuf, process::ExitCode};

use pyrelight::{Headless, Image, Result, Scene, World, compare, export::write_png};

/// Above the difference between drivers, and below a change that anyone would notice.
const MOST_FLIP: f32 = 0.03;

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let scene = Scene::open(arguments.next().unwrap_or("torch".into()))?;
    let stored = PathBuf::from(arguments.next().unwrap_or(format!("{}.png", scene.name())));

    // A frame depends on the scene and the time alone, so there is nothing to warm up.
    let mut world = World::new(&scene)?;
    world.seek(scene.time())?;
    let actual = Headless::new(None)?.render(&world, [320, 180])?;

    if !stored.exists() {
        write_png(&stored, &actual)?;
        println!("stored {}", stored.display());
        return Ok(ExitCode::SUCCESS);
    }
    let comparison = compare(&Image::open(&stored)?, &actual)?;
    println!("FLIP {:.4} over the lit pixels; the limit is {MOST_FLIP}", comparison.lit_mean);
    if comparison.lit_mean <= MOST_FLIP {
        return Ok(ExitCode::SUCCESS);
    }
    write_png(stored.with_extension("actual.png"), &actual)?;
    write_png(stored.with_extension("heat.png"), &comparison.heat_map)?;
    Ok(ExitCode::FAILURE)
}
