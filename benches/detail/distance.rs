//! Fires far away: the two rules of LOD, and whole fields of fires.

use pyrelight::{Detail, Draw, Lod};

use crate::{
    SIZE, SMALL,
    measure::{
        Study, field,
        lod::{self, BIRTHS_TOLERANCE, DISTANCES, DOLLY_STEP, LIGHT_TOLERANCE, LINEAR, NO_POP},
    },
    support::{
        Bench, Result,
        report::{count, figure, text, times},
        scenes::{builtin, burning, unthinned},
        timing::{Player, interleave},
    },
};

pub fn lod(bench: &mut Bench) -> Result {
    let study = Study::of(bench, SMALL, 2, 3);
    let whole = lod::by_distance(&mut bench.gpu, study, Lod::Off)?;
    let linear = lod::by_distance(&mut bench.gpu, study, LINEAR)?;
    let screen = lod::by_distance(&mut bench.gpu, study, Lod::Screen)?;
    bench.report.table(
        "LOD against distance",
        &format!(
            "Shares of the unthinned `campfire`; {}. The linear rule falls to 0.05 from 5 to 50 m.",
            study.describe()
        ),
        &[
            "Metres",
            "Linear: rule",
            "Linear: births / rule",
            "Linear: alive",
            "Linear: light",
            "Screen: births",
            "Screen: light",
        ],
    );
    for (index, distance) in DISTANCES.into_iter().enumerate() {
        let [linear, screen] = [linear, screen].map(|sums| sums[index].over(whole[index]));
        let cells = [
            figure(lod::rule(distance)),
            figure(linear.births / lod::rule(distance)).within(1.0, BIRTHS_TOLERANCE),
            figure(linear.alive),
            figure(linear.light).within(1.0, LIGHT_TOLERANCE),
            figure(screen.births),
            figure(screen.light).within(1.0, LIGHT_TOLERANCE),
        ];
        bench.report.row(&distance.to_string(), cells);
    }

    let method = format!(
        "The worst frame on the way from 52 to 4 m, in steps of {} %, with time held still.",
        DOLLY_STEP * 100.0
    );
    bench.report.table(
        "A slow dolly",
        &method,
        &["LOD", "Jump in light", "Change / that of nearby frames"],
    );
    for (name, rule) in [("linear", LINEAR), ("screen", Lod::Screen)] {
        let pop = lod::dolly(&mut bench.gpu, [study.size[1]; 2], rule)?;
        bench.report.row(
            name,
            [figure(pop.light).at_most(NO_POP.light), figure(pop.spike).at_most(NO_POP.spike)],
        );
    }

    let births = lod::paper_births(&mut bench.gpu, study.size)?;
    bench.report.table("The paper's setting", "The scene `paper`.", &["Metres", "Births a tick"]);
    bench.report.row("50", [figure(births).within(10.0, 10.0 * BIRTHS_TOLERANCE)]);
    Ok(())
}

pub fn field(bench: &mut Bench) -> Result {
    let study = Study::of(bench, SIZE, 2, 2);
    let thinned = field::campfires()?;
    let whole = unthinned(&thinned);
    let error =
        study.shoot(&mut bench.gpu, &thinned)?.error(&study.shoot(&mut bench.gpu, &whole)?)?;
    let player = |scene| Player::new(&bench.gpu, burning(scene)?, study.size, Draw::Auto);
    let mut players = [player(&whole)?, player(&thinned)?];
    let taken = interleave(&mut players, bench.rounds(7), Player::cycle)?;
    bench.report.table(
        "Twenty campfires from 10 to 200 m",
        &format!("Frames are timed with bloom. Error is lit FLIP; {}.", study.describe()),
        &["Detail", "Alive", "Frame", "Times as fast", "Error"],
    );
    bench.report.row(
        "No thinning",
        [count(players[0].stats()?.alive), times(&taken[0]), text(""), text("")],
    );
    let cells = [
        count(players[1].stats()?.alive),
        times(&taken[1]),
        figure(taken[0].median / taken[1].median).at_least(10.0),
        figure(error).at_most(field::MOST_ERROR),
    ];
    bench.report.row("Default", cells);
    drop(players);

    let scene = builtin("wildfire", &[])?;
    let mut world = burning(&scene)?;
    let method = format!("At {}x{}.", study.size[0], study.size[1]);
    bench.report.table(
        "`wildfire` and the default budget",
        &method,
        &["Seconds", "Alive", "Share that the budget leaves"],
    );
    for time in field::wildfire_moments(&scene) {
        world.seek(time)?;
        bench.gpu.simulate(&world, study.size)?;
        let stats = bench.gpu.renderer().stats()?;
        let alive = count(stats.alive).at_most(Detail::default().budget.into());
        bench.report.row(&time.to_string(), [alive, figure(f64::from(stats.budget_share))]);
    }
    Ok(())
}
