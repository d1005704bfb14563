//! The figures that the docs publish.

use pyrelight::{Detail, Importance, Lod};

use crate::{
    measure::{
        Study, births,
        cull::{self, culled, unculled},
        field, lod,
    },
    support::{
        Result, assert_near, gpu,
        pictures::{error, lit_share},
        scenes::{builtin, burning, unthinned},
    },
};

const STUDY: Study = Study { size: [640, 360], seeds: 2, moments: 2 };
/// For frames of millions of particles.
const BRIEF: Study = Study { seeds: 1, ..STUDY };

#[test]
fn linear_lod_follows_its_rule_and_both_rules_keep_the_light() -> Result {
    let gpu = &mut gpu();
    let study = Study { size: [360, 360], ..STUDY };
    let whole = lod::by_distance(gpu, study, Lod::Off)?;
    let linear = lod::by_distance(gpu, study, lod::LINEAR)?;
    let screen = lod::by_distance(gpu, study, Lod::Screen)?;
    for (index, distance) in lod::DISTANCES.into_iter().enumerate() {
        let [linear, screen] = [linear, screen].map(|sums| sums[index].over(whole[index]));
        let near_one = |what, value, margin| {
            assert_near(&format!("{what} at {distance} m"), value, 1.0, margin)
        };
        near_one("births / rule", linear.births / lod::rule(distance), lod::BIRTHS_TOLERANCE);
        near_one("alive / births", linear.alive / linear.births, lod::BIRTHS_TOLERANCE);
        near_one("light under linear LOD", linear.light, lod::LIGHT_TOLERANCE);
        near_one("light under screen LOD", screen.light, lod::LIGHT_TOLERANCE);
    }
    let farthest = screen[4].over(whole[4]).alive;
    assert!(farthest < 0.05, "screen LOD keeps {farthest} of a fire a few pixels tall");
    Ok(())
}

#[test]
fn a_slow_dolly_shows_no_pop() -> Result {
    for rule in [lod::LINEAR, Lod::Screen] {
        let pop = lod::dolly(&mut gpu(), [240, 240], rule)?;
        assert!(
            pop.light <= lod::NO_POP.light && pop.spike <= lod::NO_POP.spike,
            "{rule:?}: {pop:?}"
        );
    }
    Ok(())
}

#[test]
fn paper_has_ten_births_a_tick_at_fifty_metres() -> Result {
    assert_eq!(builtin("paper", &[])?.settings().tick_rate, 32.0);
    let births = lod::paper_births(&mut gpu(), STUDY.size)?;
    assert_near("births a tick", births, 10.0, 10.0 * lod::BIRTHS_TOLERANCE);
    Ok(())
}

#[test]
fn culling_a_quarter_is_hardly_seen_and_beats_plain_thinning() -> Result {
    let (gpu, campfire) = (&mut gpu(), builtin("campfire", &[])?);
    let whole = STUDY.shoot(gpu, &unculled(&campfire))?;
    let mut measure =
        |kind| cull::against(gpu, STUDY, &culled(&campfire, cull::SHARE, kind), &whole);
    let (both, none) = (measure(Importance::Both)?, measure(Importance::None)?);
    for (name, culling) in [("`both`", both), ("`none`", none)] {
        assert_near(
            &format!("the share that {name} saves"),
            culling.saved,
            cull::SHARE.into(),
            cull::SHARE_TOLERANCE,
        );
    }
    assert!(both.error <= cull::MOST_ERROR, "{both:?}");
    assert!(both.error * cull::LEAST_GAIN <= none.error, "{both:?} against {none:?}");
    Ok(())
}

#[test]
fn culling_adds_no_flicker() -> Result {
    let scene = culled(&builtin("campfire", &[])?, cull::SHARE, Importance::Both);
    assert_near("flicker", cull::flicker(&mut gpu(), BRIEF, &scene)?, 1.0, cull::FLICKER_TOLERANCE);
    Ok(())
}

#[test]
fn even_sampling_needs_a_third_of_the_births() -> Result {
    let gpu = &mut gpu();
    let converged = births::converged(gpu, BRIEF)?;
    let random = births::curve(gpu, BRIEF, births::RANDOM, &converged, births::LEVELS.end)?;
    let even = births::curve(gpu, BRIEF, births::EVEN, &converged, births::POINTS)?;
    let saving = births::saving(&random, &even, |point| point.births);
    assert!(saving >= Some(births::LEAST_SAVING), "{saving:?} from {random:#?} and {even:#?}");
    Ok(())
}

#[test]
fn a_field_of_campfires_looks_the_same_with_a_tenth_of_the_particles() -> Result {
    let (gpu, scene) = (&mut gpu(), field::campfires()?);
    let study = Study { size: [1280, 720], ..BRIEF };
    let (thinned, whole) = (study.shoot(gpu, &scene)?, study.shoot(gpu, &unthinned(&scene))?);
    assert!(whole.stats.iter().all(|stats| stats.budget_share == 1.0));
    let [few, all] = [&thinned, &whole].map(|shots| shots.mean(|stats| stats.alive as f64));
    assert!(few * 10.0 <= all, "{few} of {all} are alive");
    let error = thinned.error(&whole)?;
    assert!(error <= field::MOST_ERROR, "the error is {error}");
    Ok(())
}

#[test]
fn wildfire_burns_inside_the_default_budget() -> Result {
    let (gpu, scene) = (&mut gpu(), builtin("wildfire", &[])?);
    let (mut world, budget) = (burning(&scene)?, Detail::default().budget);
    assert!(world.wildfire().unwrap().alight_at(world.time()).count() >= 1000);
    assert_eq!(scene.settings().detail.budget, budget);
    let mut places = Vec::new();
    for time in field::wildfire_moments(&scene) {
        world.seek(time)?;
        let picture = gpu.render(&world, STUDY.size)?;
        let alive = gpu.renderer().stats()?.alive;
        assert!((1..=u64::from(budget)).contains(&alive), "{alive} are alive at {time} s");
        let flames =
            picture.pixels().iter().filter(|&&[r, g, b, _]| r > 200 && r > g && g > b).count();
        assert!(flames > 200, "{flames} pixels look like flame at {time} s");
        places.push(world.viewpoint().position);
    }
    assert_ne!(places[0], places[1], "the camera stands still");
    Ok(())
}

#[test]
fn cropping_to_the_lit_part_leaves_the_error_as_it_is() -> Result {
    let study = Study { size: [320, 120], ..BRIEF };
    let pictures = study.shoot(&mut gpu(), &builtin("plume", &["time=2".into()])?)?.pictures;
    assert!(lit_share(&pictures[0]) < 0.3);
    let whole = pyrelight::compare(&pictures[0], &pictures[1])?.lit_mean;
    assert_near("the cropped error", error(&pictures[0], &pictures[1])?, whole.into(), 1e-4);
    Ok(())
}
