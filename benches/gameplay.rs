//! What it costs a game to control its fires, to ask about them and to save them.

mod support;

use std::{hint::black_box, time::Instant};

use pyrelight::{Draw, Emitter, Fires, Settings, World, effect::Effect};
use support::{
    Bench, Result, Section,
    report::{count, figure, grouped, times},
    scenes::builtin,
    timing::{Player, interleave},
};

/// Metres between the fires that are asked about.
const SPACING: f64 = 10.0;

fn main() -> std::process::ExitCode {
    let sections = [
        Section::new("controls", controls),
        Section::new("questions", questions),
        Section::new("saves", saves),
    ];
    support::main("gameplay", &sections)
}

fn milliseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// Sets the wind and every fire's strength, `swing` of the way from their means to their extremes.
fn steer(fires: &mut Fires, swing: f32) -> Result {
    let time = fires.time() as f32;
    fires.set_wind([1.0 + swing * (5.0 * time).sin(), 0.0, 0.0])?;
    for (index, id) in fires.ids().enumerate().collect::<Vec<_>>() {
        fires.set_strength(id, 0.7 + 0.25 * swing * (7.0 * time + index as f32).sin())?;
    }
    Ok(())
}

fn controls(bench: &mut Bench) -> Result {
    let size = bench.size([1280, 720]);
    let scene = builtin("campfire", &["camera={position=[0,5,14],target=[0,0,0]}".into()])?;
    let player = |swing: f32| -> Result<_> {
        let (mut world, effect) = (World::new(&scene)?, Effect::builtin("campfire")?);
        for place in (0..30).filter(|&place| place != 15) {
            let position = [f64::from(place % 6 - 3) * 2.0, 0.0, f64::from(place / 6 - 2) * 2.0];
            world.fires_mut().spawn(Emitter::new(effect.clone(), position))?;
        }
        for tick in 0..=240 {
            world.seek(f64::from(tick) / 60.0)?;
            steer(world.fires_mut(), swing)?;
        }
        Ok((Player::new(&bench.gpu, world, size, Draw::Auto)?, swing, 0))
    };
    let mut players = [player(0.0)?, player(1.0)?];
    let taken = interleave(&mut players, bench.rounds(60), |(player, swing, most_ticks)| {
        let taken = milliseconds(|| steer(player.fires_mut(), *swing))? + player.frame()?;
        *most_ticks = player.stats()?.ticks.max(*most_ticks);
        Ok(taken)
    })?;
    bench.report.table(
        "Controls",
        &format!("30 campfires at {}x{}, with the same mean wind and strength.", size[0], size[1]),
        &["Wind and strength", "Frame", "Of steady", "Most ticks in a frame", "Particles"],
    );
    for (index, name) in ["Steady", "Changed every frame"].into_iter().enumerate() {
        let (player, _, most_ticks) = &mut players[index];
        let ratio = (index > 0).then(|| figure(taken[1].median / taken[0].median).at_most(1.15));
        let cells = [
            times(&taken[index]),
            ratio.unwrap_or_default(),
            count(*most_ticks).at_most(1.0),
            count(player.stats()?.alive),
        ];
        bench.report.row(name, cells);
    }
    Ok(())
}

/// Campfires in rows of 32.
fn field(count: u32) -> Result<Fires> {
    let (mut fires, effect) = (Fires::new(Settings::default())?, Effect::builtin("campfire")?);
    for index in 0..count {
        let position = [f64::from(index % 32) * SPACING, 0.0, f64::from(index / 32) * SPACING];
        fires.spawn(Emitter::new(effect.clone(), position))?;
    }
    fires.set_time(5.0)?;
    Ok(fires)
}

fn questions(bench: &mut Bench) -> Result {
    type Question = fn(&Fires, [f64; 3]) -> bool;
    let heat: Question = |fires, point| fires.heat_at(point).is_some();
    let sphere: Question = |fires, point| fires.heat_within(point, 2.0).is_some();
    let light: Question = |fires, point| !fires.lights_reaching(point, 2.0, 0.1).is_empty();
    let bounds: Question = |fires, _| fires.ids().next().and_then(|id| fires.bounds(id)).is_some();
    bench.report.table(
        "Questions",
        &format!(
            "Microseconds a question, beside ten of the campfires that stand {SPACING} m apart."
        ),
        &["Question", "Among 10", "Among 1,000", "Ratio"],
    );
    let mut fields = [field(10)?, field(1000)?];
    for (name, question, each_frame) in [
        ("`heat_at`, the first at that fire in a frame", heat, 10),
        ("`heat_at`, 100 at each fire in a frame", heat, 1000),
        ("`heat_within` 2 m", sphere, 10),
        ("`lights_reaching` 2 m", light, 10),
        ("`bounds`", bounds, 10),
    ] {
        let taken = interleave(&mut fields, bench.rounds(201), |fires| {
            let point = |index: u32| [f64::from(index % 10) * SPACING + 0.6, 0.3, 0.0];
            let frame = milliseconds(|| {
                fires.set_time(fires.time() + 1.0 / 60.0)?;
                let found = (0..each_frame).all(|index| question(fires, point(index)));
                Ok(found.then_some(()).ok_or("a question found no fire")?)
            })?;
            Ok(frame * 1e3 / f64::from(each_frame))
        })?;
        let [few, many] = [taken[0].median, taken[1].median];
        bench.report.row(name, [figure(few), figure(many), figure(many / few).at_most(3.0)]);
    }
    Ok(())
}

fn saves(bench: &mut Bench) -> Result {
    let columns = ["Campfires", "Bytes", "Clone", "Save", "Load"];
    bench.report.table("Saves", "Still fires that share one effect.", &columns);
    for number in [10, 1000] {
        let fires = field(number)?;
        let bytes = fires.to_bytes()?;
        let mut works: [&dyn Fn() -> Result<f64>; 3] = [
            &|| milliseconds(|| Ok(fires.clone())),
            &|| milliseconds(|| Ok(fires.to_bytes()?)),
            &|| milliseconds(|| Ok(Fires::from_bytes(&bytes)?)),
        ];
        let taken = interleave(&mut works, bench.rounds(21), |work| work())?;
        let cells = taken.iter().map(|taken| figure(taken.median));
        let size = count(bytes.len() as u64);
        bench.report.row(&grouped(number.into()), [size].into_iter().chain(cells));
    }
    Ok(())
}
