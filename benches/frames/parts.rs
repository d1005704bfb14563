//! Where the time of a frame goes.

use pyrelight::{Draw, Scene, Timings, World};

use crate::{
    SIZE,
    support::{
        Bench, Result,
        report::{count, figure, text, times},
        scenes::{PLUME_CASES, builtin, burning, keep_flame, stepped_plume, unthinned},
        timing::{Player, Times},
    },
};

fn clock(timings: &Timings) -> &'static str {
    if timings.wall_clock { "the wall clock, each submitted alone" } else { "timestamps" }
}

/// Each pass's times over the frames in which it ran, in the order of first appearance.
fn by_pass(frames: &[Timings]) -> Vec<(&'static str, Times)> {
    let mut names = Vec::new();
    for pass in frames.iter().flat_map(|timings| &timings.passes) {
        if !names.contains(&pass.name) {
            names.push(pass.name);
        }
    }
    let totals = |name| {
        let total = |timings: &Timings| {
            timings
                .passes
                .iter()
                .filter(|pass| pass.name == name)
                .map(|pass| pass.ms)
                .reduce(|a, b| a + b)
        };
        (name, Times::of(frames.iter().filter_map(total).collect()))
    };
    names.into_iter().map(totals).collect()
}

pub fn passes(bench: &mut Bench) -> Result {
    let (size, frames) = (bench.size(SIZE), bench.rounds(6));
    let (mut rows, mut timed_by) = (Vec::new(), "");
    for (name, _) in Scene::builtins() {
        let mut player = Player::new(&bench.gpu, burning(&builtin(name, &[])?)?, size, Draw::Auto)?;
        let whole = (0..frames).map(|_| player.frame()).collect::<Result<_>>()?;
        player.renderer.set_timing(true);
        let mut timed = Vec::new();
        for _ in 0..=frames {
            player.frame()?;
            timed.push(player.renderer.timings()?);
        }
        // The first only shows whether the adapter's timestamps are usable.
        timed_by = clock(&timed[1]);
        rows.push((name, player.stats()?.alive, Times::of(whole), by_pass(&timed[1..])));
    }
    let mut columns = vec!["Scene", "Alive", "Frame"];
    let fixed = columns.len();
    for &(pass, _) in rows.iter().flat_map(|(.., passes)| passes) {
        if !columns.contains(&pass) {
            columns.push(pass);
        }
    }
    let method =
        format!("At {}x{}. Passes are medians by {timed_by}, from other frames.", size[0], size[1]);
    bench.report.table("Passes of each built-in scene", &method, &columns);
    for (name, alive, whole, passes) in rows {
        let time =
            |name| passes.iter().find(|(pass, _)| pass == name).map(|(_, times)| times.median);
        let cells = columns[fixed..].iter().map(|name| figure(time(name)));
        bench.report.row(name, [count(alive), times(&whole)].into_iter().chain(cells));
    }
    Ok(())
}

pub fn floor(bench: &mut Bench) -> Result {
    let flame = |turbulent: bool| -> Result<World> {
        let scene = unthinned(&builtin("campfire", &[])?);
        let mut world = World::new(&scene)?;
        keep_flame(&mut world, |effect, _| {
            drop(effect.layers[0].turbulence.take_if(|_| !turbulent))
        })?;
        world.seek(scene.time())?;
        Ok(world)
    };
    let (rate, width) = PLUME_CASES[2];
    let names = ["Plume, with steps", "Campfire's flame, no turbulence", "Campfire's flame"];
    let mut players = Vec::new();
    for world in [stepped_plume(bench.count(rate), width)?, flame(false)?, flame(true)?] {
        let mut player = Player::new(&bench.gpu, world, bench.size(SIZE), Draw::Auto)?;
        player.renderer.set_timing(true);
        player.step_and_floor()?;
        players.push((player, Vec::new()));
    }
    for _ in 0..bench.rounds(41) {
        for (player, samples) in &mut players {
            samples.push(player.step_and_floor()?);
        }
    }
    let timed_by = clock(&players[0].0.renderer.timings()?);
    bench.report.table(
        "The step against its floor",
        &format!("The floor is a pass that only reads and writes each particle's bytes. Timed by {timed_by}."),
        &["Particles", "Alive", "Step", "Floor", "Step / floor", "Of the plain step"],
    );
    let mut above = f64::NAN;
    for (index, (player, samples)) in players.iter_mut().enumerate() {
        let [step, floor] =
            [0, 1].map(|pass| Times::of(samples.iter().map(|sample| sample[pass]).collect()));
        let turbulence =
            if index == 2 { figure(step.median / above).at_most(2.0) } else { text("") };
        let alive = count(player.stats()?.alive);
        bench.report.row(
            names[index],
            [alive, times(&step), times(&floor), figure(step.median / floor.median), turbulence],
        );
        above = step.median;
    }
    Ok(())
}
