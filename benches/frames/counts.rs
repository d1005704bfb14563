//! Counts that are the same on any GPU.

use std::sync::Arc;

use pyrelight::{Draw, Emitter, World, effect::Effect};

use crate::support::{
    Bench, Result,
    report::{count, figure, text},
    scenes::{builtin, burning},
    timing::Player,
};

/// Campfires whose flames all differ a little.
fn distinct_effects(count: u32) -> Result<World> {
    let camera = "camera={position=[0,6,16],target=[0,0,0]}".into();
    let mut world = World::new(&builtin("campfire", &[camera])?)?;
    for index in 1..count {
        let mut effect = Arc::unwrap_or_clone(Effect::builtin("campfire")?);
        effect.layers[0].buoyancy = (12.0 + 0.01 * index as f32).into();
        let position = [f64::from(index % 10) - 4.5, 0.0, f64::from(index / 10) - 2.5];
        world.fires_mut().spawn(Emitter::new(effect, position))?;
    }
    world.seek(6.0)?;
    Ok(world)
}

pub fn steady_frames(bench: &mut Bench) -> Result {
    let size = bench.size([1920, 1080]);
    bench.report.table(
        "Counts",
        &format!("A steady frame at {}x{}.", size[0], size[1]),
        &["Scene", "Cleared, MB", "Pipelines", "Dispatches", "Own submissions"],
    );
    let worlds = [burning(&builtin("campfire", &[])?)?, distinct_effects(50)?];
    for (is_one, world) in [true, false].into_iter().zip(worlds) {
        let stats = Player::new(&bench.gpu, world, size, Draw::Auto)?.stats()?;
        let (cleared, pipelines) =
            (figure(stats.cleared_bytes as f64 / 1e6), count(stats.pipelines));
        let [dispatches, submissions] = [stats.dispatches, stats.submissions].map(count);
        let (name, [a, b, c]) = match is_one {
            true => ("`campfire`", [cleared.at_most(8.0), pipelines.at_most(12.0), dispatches]),
            false => ("50 distinct effects", [cleared, text(""), dispatches.at_most(60.0)]),
        };
        bench.report.row(name, [a, b, c, submissions.at_most(0.0)]);
    }
    Ok(())
}
