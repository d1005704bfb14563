//! The most particles alive at once.

use pyrelight::Scene;

use crate::support::{
    Result, assert_near, gpu, parse,
    pictures::light,
    scenes::{burning, with_detail},
};

const SIZE: [u32; 2] = [160, 90];
const TIGHT: u32 = 20_000;
/// What LOD leaves of the far plume's 100,000 particles. It leaves all of the near one's.
const FAR_SHARE: f64 = 0.25;
const WANTED: f64 = 100_000.0 * (1.0 + FAR_SHARE);

fn two_plumes(budget: u32) -> Result<Scene> {
    let scene = parse(&format!(
        r#"format = 1
        time = 2.0
        camera = {{ position = [0, 1, 5], target = [0, 1, 0] }}
        detail = {{ lod = {{ near = 8, far = 12, floor = {FAR_SHARE} }}, cull = 0 }}
        emitter = [{{ effect = "plume", position = [-1, 0, 0] }}, {{ effect = "plume", position = [4, 0, -10] }}]"#
    ))?;
    Ok(with_detail(&scene, |detail| detail.budget = budget))
}

#[test]
fn it_holds_is_reported_and_keeps_the_light() -> Result {
    let gpu = &mut gpu();
    let whole = light(&gpu.render_linear(&burning(&two_plumes(1_000_000)?)?, SIZE)?);
    let roomy = gpu.renderer().stats()?;
    assert_eq!(roomy.budget_share, 1.0);
    assert_near("the share alive", roomy.alive as f64 / WANTED, 1.0, 0.02);
    for budget in [100_000, TIGHT, 3000] {
        let thinned = light(&gpu.render_linear(&burning(&two_plumes(budget)?)?, SIZE)?);
        let stats = gpu.renderer().stats()?;
        let used = stats.alive as f64 / f64::from(budget);
        assert!((0.7..=1.0).contains(&used), "{used} of a budget of {budget} is used");
        let share = stats.alive as f64 / WANTED;
        assert_near("the reported share", stats.budget_share.into(), share, 0.05 * share);
        assert_near("the light", thinned / whole, 1.0, 0.05);
    }
    Ok(())
}

#[test]
fn it_is_shared_by_need() -> Result {
    let particles = gpu().particles(&burning(&two_plumes(TIGHT)?)?, SIZE)?;
    let [near, far] = [0, 1]
        .map(|fire| particles.iter().filter(|particle| particle.emitter == fire).count() as f64);
    assert!(near + far <= TIGHT.into());
    assert_near("far / near", far / near, FAR_SHARE, 0.05 * FAR_SHARE);
    Ok(())
}

#[test]
fn it_never_pulses() -> Result {
    let (gpu, mut world) = (&mut gpu(), burning(&two_plumes(TIGHT)?)?);
    let mut frames = Vec::new();
    // Two of the longest lives, in which a feedback loop would have swung.
    for tick in (120..270).step_by(3) {
        world.seek(f64::from(tick) / 60.0)?;
        frames.push((light(&gpu.render_linear(&world, SIZE)?), gpu.renderer().stats()?));
    }
    let (first_light, first) = frames[0];
    assert!(first.budget_share < 0.2);
    for (light, stats) in frames {
        assert_eq!(
            (stats.budget_share, stats.born_per_second),
            (first.budget_share, first.born_per_second)
        );
        assert_near("alive", stats.alive as f64 / first.alive as f64, 1.0, 0.02);
        assert_near("the light", light / first_light, 1.0, 0.03);
    }
    Ok(())
}

#[test]
fn detail_out_of_range_is_an_error_that_names_the_key() {
    for (detail, key) in [
        ("budget = 0", "budget"),
        ("cull = 1.5", "cull"),
        ("lod = { near = 9, far = 9, floor = 0.1 }", "near"),
        ("lod = { near = 1, far = 9, floor = -0.1 }", "floor"),
    ] {
        let error =
            parse(&format!("format = 1\n[detail]\n{detail}")).expect_err(detail).to_string();
        assert!(error.contains(key), "{error}");
    }
}
