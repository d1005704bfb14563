//! What a camera saw before leaves no trace in what it sees now.

use pyrelight::{Headless, Image, Scene, Stats, World};

use crate::support::{
    Result, gpu,
    pictures::lit_share,
    scenes::{builtin, with_detail},
};

const SIZE: [u32; 2] = [160, 160];
const NEAR: &str = "position = [0, 0.8, 2.5], target = [0, 0.7, 0]";
const FAR: &str = "position = [0, 0.8, 150], target = [0, 0.7, 0]";
const AWAY: &str = "position = [0, 0.8, 150], target = [0, 0.7, 200]";
/// The tick at which every camera here is near.
const BACK: u32 = 240;

/// The campfire, with a camera that cuts to each view at its time.
fn filmed(cuts: &[(f64, &str)], cull: f32) -> Result<Scene> {
    let keys: Vec<_> = cuts
        .iter()
        .map(|(time, view)| format!("{{ time = {time}, {view}, cut = true }}"))
        .collect();
    let scene = builtin("campfire", &[format!("camera.keys=[{}]", keys.join(", "))])?;
    Ok(with_detail(&scene, |detail| detail.cull = cull))
}

fn play(
    gpu: &mut Headless,
    scene: &Scene,
    ticks: impl IntoIterator<Item = u32>,
) -> Result<Vec<(Image, Stats)>> {
    let mut world = World::new(scene)?;
    let frame = |tick| {
        world.seek(f64::from(tick) / scene.settings().tick_rate)?;
        Ok((gpu.render(&world, SIZE)?, gpu.renderer().stats()?))
    };
    ticks.into_iter().map(frame).collect()
}

#[test]
fn a_cut_finds_a_full_fire() -> Result {
    let gpu = &mut gpu();
    for cull in [0.0, 0.25] {
        let cut = play(gpu, &filmed(&[(0.0, FAR), (4.0, NEAR)], cull)?, BACK - 2..=BACK)?;
        let watched = play(gpu, &filmed(&[(0.0, NEAR)], cull)?, BACK - 2..=BACK)?;
        assert!(cut[1].1.alive * 10 < cut[2].1.alive, "the far fire was not thinned");
        assert!(lit_share(&cut[2].0) > 0.02);
        assert_eq!(cut[2].1.alive, watched[2].1.alive);
        assert!(cut[2].0 == watched[2].0, "the pictures differ with cull = {cull}");
    }
    Ok(())
}

#[test]
fn an_unseen_fire_costs_nothing_and_comes_back_as_if_watched() -> Result {
    let (gpu, ticks) = (&mut gpu(), || (BACK - 18..=BACK).step_by(3));
    let glanced = play(gpu, &filmed(&[(0.0, NEAR), (3.79, AWAY), (4.0, NEAR)], 0.0)?, ticks())?;
    let watched = play(gpu, &filmed(&[(0.0, NEAR)], 0.0)?, ticks())?;
    assert!(glanced[1].1.slots > 0);
    for (_, unseen) in &glanced[2..6] {
        assert_eq!((unseen.alive, unseen.slots, unseen.dispatches), (0, 0, 0));
    }
    assert!(lit_share(&glanced[6].0) > 0.02);
    assert!(glanced[6].0 == watched[6].0);
    Ok(())
}

#[test]
fn seeking_a_culled_fire_gives_the_bytes_of_playing_it() -> Result {
    let (gpu, scene) = (&mut gpu(), filmed(&[(0.0, NEAR)], 0.5)?);
    let ticks = BACK..BACK + 2 * scene.settings().detail.refresh;
    let played = play(gpu, &scene, ticks.clone())?;
    for (tick, (picture, stats)) in ticks.zip(&played).step_by(2) {
        assert!(stats.drawn < stats.alive);
        assert!(play(gpu, &scene, [tick])?[0].0 == *picture, "tick {tick} differs");
    }
    Ok(())
}
