//! How the cost of a frame grows with particles, emitters and pixels.

use pyrelight::{Draw, World};

use crate::{
    SIZE,
    support::{
        Bench, Result,
        plot::Plot,
        report::{count, figure, grouped, text, times},
        scenes::{PLUME_CASES, builtin, burning, plume, stepped_plume},
        timing::{Player, Times, interleave},
    },
};

type Line = (String, Vec<[f64; 2]>);

fn line(name: String, places: impl IntoIterator<Item = u32>, taken: &[Times]) -> Line {
    (name, places.into_iter().zip(taken).map(|(x, taken)| [x.into(), taken.median]).collect())
}

fn plot(bench: &Bench, against: &str, lines: Vec<Line>) -> Result {
    let title = &format!("Frame time against {against}");
    let plot =
        Plot { title, subtitle: bench.report.adapter(), axes: [against, "milliseconds"], lines };
    bench.save(&format!("{against}.svg"), plot.svg())
}

pub fn particles(bench: &mut Bench) -> Result {
    let (size, width) = (bench.size(SIZE), PLUME_CASES[2].1);
    let rates = [10_000, 100_000, 1_000_000, 10_000_000].map(|rate| bench.count(rate));
    let player =
        |&rate: &u32| Player::new(&bench.gpu, stepped_plume(rate, width)?, size, Draw::Auto);
    let mut players = rates.iter().map(player).collect::<Result<Vec<_>>>()?;
    let taken = interleave(&mut players, bench.rounds(9), Player::frame)?;
    bench.report.table(
        "Cost against particles",
        &format!("`plume` with steps and particles of {width} m, at {}x{}.", size[0], size[1]),
        &["Particles", "Frame", "Of the row above", "Alive / asked for", "Nanoseconds a particle"],
    );
    for (index, player) in players.iter_mut().enumerate() {
        let (rate, now) = (f64::from(rates[index]), taken[index].median);
        let growth =
            index.checked_sub(1).map(|above| figure(now / taken[above].median).at_most(11.0));
        let alive = figure(player.stats()?.alive as f64 / rate).within(1.0, 0.01);
        let cells =
            [times(&taken[index]), growth.unwrap_or_default(), alive, figure(now * 1e6 / rate)];
        bench.report.row(&grouped(rates[index].into()), cells);
    }
    plot(bench, "particles", vec![line("plume".into(), rates, &taken)])
}

/// The plume, its births shared among `emitters` that stand in one place.
fn shared_plume(rate: u32, width: f64, emitters: u32) -> Result<World> {
    let scene = plume(f64::from(rate) / f64::from(emitters), width)?;
    let mut world = World::new(&scene)?;
    let first = world.fires().ids().next().and_then(|id| world.fires().get(id)).cloned();
    let first = first.ok_or("the plume has no emitter")?;
    for _ in 1..emitters {
        world.fires_mut().spawn(first.clone())?;
    }
    world.seek(scene.time())?;
    Ok(world)
}

pub fn emitters(bench: &mut Bench) -> Result {
    const EMITTERS: [u32; 5] = [1, 10, 100, 1000, 10_000];
    let (size, mut lines) = (bench.size(SIZE), Vec::new());
    for &(rate, width) in &PLUME_CASES[1..] {
        let rate = bench.count(rate);
        let player = |&emitters| {
            Player::new(&bench.gpu, shared_plume(rate, width, emitters)?, size, Draw::Auto)
        };
        let mut players = EMITTERS.iter().map(player).collect::<Result<Vec<_>>>()?;
        let taken = interleave(&mut players, bench.rounds(61), Player::frame)?;
        let name = format!("{} particles", grouped(rate.into()));
        bench.report.table(
            &format!("Cost against emitters, {name}"),
            &format!(
                "`plume`, its births shared among emitters in one place, at {}x{}.",
                size[0], size[1]
            ),
            &["Emitters", "Frame", "Of one emitter", "Alive", "Dispatches", "Draws"],
        );
        let single = players[0].stats()?;
        for ((emitters, player), own) in EMITTERS.into_iter().zip(&mut players).zip(&taken) {
            let (stats, cost) = (player.stats()?, figure(own.median / taken[0].median));
            let [dispatches, draws] = [stats.dispatches, stats.draws].map(count);
            let [cost, dispatches, draws] = match emitters {
                1 => [text(""), dispatches, draws],
                1000 => [
                    cost.at_most(1.25),
                    dispatches.at_most(single.dispatches.into()),
                    draws.at_most(single.draws.into()),
                ],
                _ => [cost, dispatches, draws],
            };
            bench.report.row(
                &grouped(emitters.into()),
                [times(own), cost, count(stats.alive), dispatches, draws],
            );
        }
        lines.push(line(name, EMITTERS, &taken));
    }
    plot(bench, "emitters", lines)
}

pub fn pixels(bench: &mut Bench) -> Result {
    let sizes = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160]].map(|size| bench.size(size));
    let (rate, width) = PLUME_CASES[1];
    let mut lines = Vec::new();
    for scene in [plume(bench.count(rate), width)?, builtin("campfire", &[])?] {
        let player = |&size| Player::new(&bench.gpu, burning(&scene)?, size, Draw::Auto);
        let mut players = sizes.iter().map(player).collect::<Result<Vec<_>>>()?;
        let taken = interleave(&mut players, bench.rounds(7), Player::cycle)?;
        bench.report.table(
            &format!("Cost against pixels, `{}`", scene.name()),
            "Whole frames, with the scene's own detail and post-processing.",
            &["Size", "Frame", "Nanoseconds a pixel", "Alive"],
        );
        for (([across, down], player), taken) in sizes.into_iter().zip(&mut players).zip(&taken) {
            let each = figure(taken.median * 1e6 / f64::from(across * down));
            bench.report.row(
                &format!("{across}x{down}"),
                [times(taken), each, count(player.stats()?.alive)],
            );
        }
        lines.push(line(scene.name().into(), sizes.map(|[across, down]| across * down), &taken));
    }
    plot(bench, "pixels", lines)
}
