//! The plume: splatting against quads, small against large on screen, and its memory.

use pyrelight::{Draw, Viewpoint};

use crate::{
    SIZE,
    support::{
        Bench, Result,
        pictures::{error, light, lit_share},
        report::{count, figure, grouped, text, times},
        scenes::{PLUME_CASES, burning, plume},
        timing::{Player, interleave},
    },
};

pub fn paths(bench: &mut Bench) -> Result {
    let size = bench.size(SIZE);
    bench.report.table(
        "Splatting against quads",
        &format!("Whole frames of `plume` at {}x{}.", size[0], size[1]),
        &["Particles", "`splat`", "`quads`", "Times as fast", "Lit FLIP", "Light, splat / quads"],
    );
    for ((rate, width), target) in PLUME_CASES.into_iter().zip([2.0, 3.0, 5.0]) {
        let scene = plume(bench.count(rate), width)?;
        let world = burning(&scene)?;
        let (mut players, mut pictures, mut lights) = (Vec::new(), Vec::new(), Vec::new());
        for draw in [Draw::Splat, Draw::Quads] {
            players.push(Player::new(&bench.gpu, burning(&scene)?, size, draw)?);
            bench.gpu.renderer().set_draw(draw);
            pictures.push(bench.gpu.render(&world, size)?);
            lights.push(light(&bench.gpu.render_linear(&world, size)?));
        }
        bench.gpu.renderer().set_draw(Draw::Auto);
        let taken = interleave(&mut players, bench.rounds(9), Player::frame)?;
        let cells = [
            times(&taken[0]),
            times(&taken[1]),
            figure(taken[1].median / taken[0].median).at_least(target),
            figure(error(&pictures[0], &pictures[1])?),
            figure(lights[0] / lights[1]),
        ];
        bench.report.row(&grouped(bench.count(rate).into()), cells);
    }
    Ok(())
}

pub fn coverage(bench: &mut Bench) -> Result {
    let (size, (rate, width)) = (bench.size(SIZE), PLUME_CASES[0]);
    let scene = plume(rate, width)?;
    // The last camera has its back to the fire.
    let views = [
        ("Filling the screen", 0.9, 0.0),
        ("A hundredth of it", 17.5, 0.0),
        ("Out of view", 17.5, 20.0),
    ];
    let (mut players, mut shares) = (Vec::new(), Vec::new());
    for (_, stands, faces) in views {
        let (mut world, mut viewpoint) = (burning(&scene)?, Viewpoint::default());
        (viewpoint.position, viewpoint.target) = ([0.0, 0.8, stands], [0.0, 0.8, faces]);
        world.set_viewpoint(Some(viewpoint));
        shares.push(lit_share(&bench.gpu.render(&world, size)?));
        players.push(Player::new(&bench.gpu, world, size, Draw::Auto)?);
    }
    let taken = interleave(&mut players, bench.rounds(121), Player::frame)?;
    bench.report.table(
        "Cost against the share of the screen",
        &format!(
            "The same {} particles at {}x{}, with no LOD.",
            grouped(rate.into()),
            size[0],
            size[1]
        ),
        &[
            "The fire",
            "Lit share",
            "Frame",
            "Of the first",
            "The same, less the last",
            "Dispatches",
        ],
    );
    for (index, player) in players.iter_mut().enumerate() {
        let cost = figure(taken[index].median / taken[0].median);
        // Even a frame with no fire clears its target.
        let [first, this] = [0, index].map(|view| taken[view].median - taken[2].median);
        let own = figure((index == 1).then_some(this / first));
        let dispatches = count(player.stats()?.dispatches);
        let (cost, dispatches) = match index {
            0 => (text(""), dispatches),
            1 => (cost.at_most(0.2), dispatches),
            _ => (cost, dispatches.at_most(0.0)),
        };
        bench.report.row(
            views[index].0,
            [figure(shares[index]), times(&taken[index]), cost, own, dispatches],
        );
    }
    Ok(())
}

pub fn memory(bench: &mut Bench) -> Result {
    let size = bench.size(SIZE);
    bench.report.table(
        "Memory",
        &format!(
            "`plume` with `splat` at {}x{}, under the largest budget. The image's part is all but the \
             pool of the same plume with 100 particles.",
            size[0], size[1]
        ),
        &["Particles", "All, MiB", "Image, MiB", "Bytes a slot", "Bytes a live particle", "Objects made in 30 frames"],
    );
    for (rate, width) in PLUME_CASES {
        let player =
            |rate: u32| Player::new(&bench.gpu, burning(&plume(rate, width)?)?, size, Draw::Splat);
        let sparse = player(100)?.stats()?;
        let image = (sparse.gpu_bytes - sparse.pool_bytes) as f64;
        let (mut player, mut created) = (player(bench.count(rate))?, 0);
        for _ in 0..30 {
            player.frame()?;
            created += player.stats()?.created;
        }
        let (stats, mebibyte) = (player.stats()?, f64::from(1 << 20));
        let cells = [
            figure(stats.gpu_bytes as f64 / mebibyte),
            figure(image / mebibyte),
            figure(stats.pool_bytes as f64 / stats.slots as f64).at_most(32.0),
            figure((stats.gpu_bytes as f64 - image) / stats.alive as f64).at_most(44.0),
            count(created).at_most(0.0),
        ];
        bench.report.row(&grouped(bench.count(rate).into()), cells);
    }
    Ok(())
}
