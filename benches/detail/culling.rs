//! Culling: its error, its speed, and what each factor of importance adds.

use pyrelight::{Draw, Importance, Lod, Scene};

use crate::{
    SIZE, SMALL,
    measure::{
        Study,
        births::{Point, at_error},
        cull::{
            self, FLICKER_TOLERANCE, LEAST_GAIN, MOST_ERROR, SHARE, SHARE_TOLERANCE, culled,
            unculled,
        },
    },
    support::{
        Bench, Result,
        report::{figure, times},
        scenes::{builtin, burning, with_detail},
        timing::{Player, interleave},
    },
};

pub fn quality(bench: &mut Bench) -> Result {
    let campfire = builtin("campfire", &[])?;
    let [both, none] =
        [Importance::Both, Importance::None].map(|kind| culled(&campfire, SHARE, kind));
    bench.report.table(
        "Culling a quarter of `campfire`",
        "Error is lit FLIP against the unculled frame. Flicker is the change from tick to tick, over the unculled fire's.",
        &["Frames", "Fewer drawn", "Error", "Error of `none`", "`none` / `both`", "Flicker"],
    );
    for size in [SMALL, SIZE] {
        let study = Study::of(bench, size, 2, 2);
        let gpu = &mut bench.gpu;
        let whole = study.shoot(gpu, &unculled(&campfire))?;
        let (chosen, plain) =
            (cull::against(gpu, study, &both, &whole)?, cull::against(gpu, study, &none, &whole)?);
        let cells = [
            figure(chosen.saved).within(SHARE.into(), SHARE_TOLERANCE),
            figure(chosen.error).at_most(MOST_ERROR),
            figure(plain.error),
            figure(plain.error / chosen.error).at_least(LEAST_GAIN),
            figure(cull::flicker(gpu, study, &both)?).within(1.0, FLICKER_TOLERANCE),
        ];
        bench.report.row(&study.describe(), cells);
    }
    Ok(())
}

pub fn speed(bench: &mut Bench) -> Result {
    let (size, campfire) = (bench.size(SIZE), builtin("campfire", &[])?);
    let refresh = campfire.settings().detail.refresh;
    bench.report.table(
        "Whether culling half pays",
        &format!(
            "`campfire` at {}x{}. Each sample is the mean of {refresh} frames, one of which records importance.",
            size[0], size[1]
        ),
        &["Path", "Unculled", "Culled", "Culled / unculled"],
    );
    for (name, draw) in [("`quads`", Draw::Quads), ("`splat`", Draw::Splat)] {
        let player = |scene| Player::new(&bench.gpu, burning(&scene)?, size, draw);
        let mut players =
            [player(unculled(&campfire))?, player(culled(&campfire, 0.5, Importance::Both))?];
        let taken = interleave(&mut players, bench.rounds(7), |player| player.mean_of(refresh))?;
        let ratio = figure(taken[1].median / taken[0].median);
        let ratio = if draw == Draw::Quads { ratio.at_most(0.85) } else { ratio };
        bench.report.row(name, [times(&taken[0]), times(&taken[1]), ratio]);
    }
    Ok(())
}

pub fn smoke(bench: &mut Bench) -> Result {
    let (size, study) = (bench.size(SIZE), Study::of(bench, SIZE, 1, 2));
    bench.report.table(
        "Whether culling smoke pays",
        &format!("Whole frames on the default path. Error is lit FLIP; {}.", study.describe()),
        &["Scene, `cull`", "Unculled", "Culled", "Culled / unculled", "Undrawn", "Error"],
    );
    for name in ["oil-fire", "fireball", "burning-house", "explosion", "bonfire"] {
        let scene = builtin(name, &[])?;
        let whole = study.shoot(&mut bench.gpu, &unculled(&scene))?;
        for share in [0.25, 0.5] {
            let thinned = culled(&scene, share, Importance::Visual);
            let result = cull::against(&mut bench.gpu, study, &thinned, &whole)?;
            let player = |scene| Player::new(&bench.gpu, burning(&scene)?, size, Draw::Auto);
            let mut players = [player(unculled(&scene))?, player(thinned)?];
            let taken = interleave(&mut players, bench.rounds(5), |player| player.mean_of(3))?;
            let [ratio, error] = [taken[1].median / taken[0].median, result.error].map(figure);
            let [ratio, error] = match (name, share) {
                ("oil-fire", 0.5) => [ratio.at_most(0.7), error.at_most(MOST_ERROR)],
                _ => [ratio, error],
            };
            let cells = [times(&taken[0]), times(&taken[1]), ratio, figure(result.saved), error];
            bench.report.row(&format!("`{name}`, {share}"), cells);
        }
    }
    Ok(())
}

/// Births that culling saves over thinning every layer alike, at the same error.
pub fn births(bench: &mut Bench) -> Result {
    let (study, scene) = (Study::of(bench, SIZE, 2, 2), unculled(&builtin("oil-fire", &[])?));
    let whole = study.shoot(&mut bench.gpu, &scene)?;
    let mut point = |scene: Scene| -> Result<Point> {
        let shots = study.shoot(&mut bench.gpu, &scene)?;
        Ok(Point {
            births: shots.mean(|stats| stats.born_per_second),
            drawn: shots.mean(|stats| stats.drawn as f64),
            error: shots.error(&whole)?,
        })
    };
    let evenly = [0.75, 0.5, 0.25, 0.125].map(|share| {
        point(with_detail(&scene, |detail| detail.lod = Lod::linear(0.1, 0.2, share)))
    });
    let evenly = evenly.into_iter().collect::<Result<Vec<_>>>()?;
    let chosen = [0.5, 0.75].map(|share| (share, point(culled(&scene, share, Importance::Visual))));
    bench.report.table(
        "Births that culling saves in `oil-fire`",
        &format!(
            "Error is lit FLIP against the whole fire. Even thinning is interpolated to the same error; {}.",
            study.describe()
        ),
        &["`cull`", "Error", "Births a second", "With even thinning", "Saved"],
    );
    for (share, point) in chosen {
        let Point { births, error, .. } = point?;
        let plain = at_error(&evenly, error).map(|point| point.births);
        let saved = figure(plain.map(|plain| 1.0 - births / plain)).at_least(0.2);
        bench.report.row(&share.to_string(), [figure(error), figure(births), figure(plain), saved]);
    }
    Ok(())
}

pub fn ablation(bench: &mut Bench) -> Result {
    const KINDS: [Importance; 4] =
        [Importance::None, Importance::Curvature, Importance::Visual, Importance::Both];
    let study = Study::of(bench, SMALL, 2, 2);
    bench.report.table(
        "What each factor of importance adds",
        &format!(
            "Lit FLIP against the unculled frame, then the share that each really left undrawn; {}.",
            study.describe()
        ),
        &["Scene, `cull`", "`none`", "`curvature`", "`visual`", "`both`", "Undrawn, `none`", "Undrawn, `curvature`", "Undrawn, `visual`", "Undrawn, `both`"],
    );
    for name in ["campfire", "bonfire", "paper", "oil-fire"] {
        let scene = builtin(name, &[])?;
        let whole = study.shoot(&mut bench.gpu, &unculled(&scene))?;
        for share in [0.25, 0.5] {
            let measure =
                |&kind| cull::against(&mut bench.gpu, study, &culled(&scene, share, kind), &whole);
            let results = KINDS.iter().map(measure).collect::<Result<Vec<_>>>()?;
            let errors = results.iter().map(|result| figure(result.error));
            let saved = results.iter().map(|result| figure(result.saved));
            bench.report.row(&format!("`{name}`, {share}"), errors.chain(saved));
        }
    }
    Ok(())
}
