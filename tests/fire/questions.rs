//! What `Fires` answers by itself. `heat.rs` compares the flame with the GPU's.

use glam::DVec3;
use pyrelight::{Emitter, FireId, Fires, Lod, Settings, effect::Effect};

use crate::{
    rollback::meddle,
    support::{Dice, FLAME, Sketch, assert_near, gpu},
};

const IN_FLAME: [f64; 3] = [0.0, 0.25, 0.0];

fn campfire(position: [f64; 3]) -> Emitter {
    Emitter::new(Effect::builtin("campfire").unwrap(), position)
}

/// A campfire at the origin that has burnt for 3 s.
fn burning() -> (Fires, FireId) {
    let mut fires = Fires::new(Settings::default()).unwrap();
    let id = fires.spawn(campfire([0.0; 3])).unwrap();
    fires.set_time(3.0).unwrap();
    (fires, id)
}

#[test]
fn heat_is_whole_in_the_flame_and_falls_to_nothing_away_from_it() {
    let (fires, id) = burning();
    let heat = fires.heat_at(IN_FLAME).unwrap();
    assert_eq!((heat.fire, heat.in_flame, heat.level, heat.distance), (id, true, 1.0, 0.0));
    let beside = [0.5, 0.8, 1.2].map(|x| fires.heat_at([x, 0.25, 0.0]).unwrap());
    assert!(beside.iter().all(|heat| !heat.in_flame && heat.level < 1.0));
    assert!(beside.is_sorted_by(|a, b| a.level > b.level && a.distance < b.distance));
    assert_eq!(fires.heat_at([4.0, 0.25, 0.0]), None);
    // Its smoke and embers are there, but no flame.
    assert!(fires.heat_at([0.0, 1.8, 0.0]).is_none_or(|heat| !heat.in_flame));
    assert!(fires.bounds(id).unwrap()[1][1] > 1.8);
}

#[test]
fn a_sphere_feels_what_its_nearest_point_does() {
    let (fires, _) = burning();
    let (centre, apart) = ([1.2, 0.25, 0.0], fires.heat_at([1.2, 0.25, 0.0]).unwrap().distance);
    let nearer = fires.heat_within(centre, 0.5).unwrap();
    assert!(!nearer.in_flame && (nearer.distance - (apart - 0.5)).abs() < 1e-5);
    assert!(fires.heat_within(centre, f64::from(apart) + 0.01).unwrap().in_flame);
    assert!(fires.heat_within([900.0, 0.0, 0.0], 1e3).unwrap().in_flame);
}

#[test]
fn the_hottest_fire_is_named_and_all_can_be_listed() {
    let (mut fires, first) = burning();
    let second = fires.spawn(campfire([1.2, 0.0, 0.0])).unwrap();
    fires.set_time(6.0).unwrap();
    assert_eq!([0.4, 0.8].map(|x| fires.heat_at([x, 0.25, 0.0]).unwrap().fire), [first, second]);
    let both = fires.heats_within([0.8, 0.25, 0.0], 0.0);
    assert!(both.iter().map(|heat| heat.fire).eq([first, second]));
}

#[test]
fn a_fire_gives_heat_only_while_it_has_a_flame() {
    let (mut fires, id) = burning();
    let burns_at = |fires: &mut Fires, time: f64| {
        fires.set_time(time).unwrap();
        assert_eq!(fires.flame_bounds(id).is_some(), fires.heat_at(IN_FLAME).is_some());
        fires.heat_at(IN_FLAME).is_some()
    };
    fires.set_strength(id, 0.0).unwrap();
    assert!(burns_at(&mut fires, 3.05) && !burns_at(&mut fires, 3.6));
    assert!(fires.bounds(id).is_some(), "its smoke is still rising");
    assert!(!burns_at(&mut fires, 6.0) && fires.bounds(id).is_none());
    fires.set_strength(id, 1.0).unwrap();
    assert!(burns_at(&mut fires, 6.5));
    fires.remove(id);
    assert!(!burns_at(&mut fires, 6.5) && fires.bounds(id).is_none());
}

#[test]
fn a_weaker_fire_has_a_smaller_flame() {
    let (mut fires, id) = burning();
    let top = |fires: &Fires| fires.flame_bounds(id).unwrap()[1][1];
    let full = top(&fires);
    fires.set_strength(id, 0.25).unwrap();
    fires.set_time(4.0).unwrap();
    assert_near(top(&fires) / full, 0.57, 0.1, "height");
}

#[test]
fn answers_do_not_depend_on_thinning() {
    let (mut fires, id) = burning();
    let answers = |fires: &Fires| {
        (fires.heat_at([0.7; 3]), fires.bounds(id), fires.lights_reaching([0.0; 3], 1.0, 0.0))
    };
    let (before, mut settings) = (answers(&fires), fires.settings().clone());
    (settings.detail.budget, settings.detail.cull, settings.detail.lod) = (100, 0.9, Lod::Off);
    fires.set_settings(settings).unwrap();
    assert!(before.0.is_some() && before == answers(&fires));
}

#[test]
fn a_question_that_makes_no_sense_finds_nothing() {
    let (fires, _) = burning();
    for (centre, radius) in [
        ([f64::NAN; 3], 1.0),
        ([f64::INFINITY, 0.0, 0.0], 1.0),
        ([f64::MAX; 3], 0.0),
        (IN_FLAME, -1.0),
        (IN_FLAME, f64::NAN),
    ] {
        assert_eq!(fires.heat_within(centre, radius), None);
        assert_eq!(fires.lights_reaching(centre, radius, 0.01), []);
    }
    assert!(fires.heat_within(IN_FLAME, f64::MAX).is_some());
}

/// The index is kept from one question to the next, and skips fires by loose bounds.
#[test]
fn whatever_a_game_does_no_fire_is_missed_and_no_answer_is_stale() {
    let (mut gpu, mut felt, mut lit) = (gpu(), 0, 0);
    for seed in 0..8 {
        let world = Sketch::new(FLAME).layer("inherit = 0.5").at(0.0);
        let (mut dice, mut fires) = (Dice::new(seed), world.fires().clone());
        let mut emitter = fires.get(fires.ids().next().unwrap()).unwrap().clone();
        emitter.velocity = [seed as f64 % 2.0 * 9.0, 0.0, 0.0];
        for frame in 0..120 {
            let step = dice.pick(&[0.0, 0.004, 1.0 / 60.0, 0.11, 0.3, -0.1]);
            fires.set_time((fires.time() + step).max(0.0)).unwrap();
            meddle(&mut fires, &mut dice, &emitter);
            if dice.below(20) == 0 {
                fires.set_wind([dice.pick(&[0.0, 30.0, -80.0]), 0.0, 0.0]).unwrap();
            }
            let lights = gpu.renderer().lights(&fires);
            let flames = fires.ids().filter_map(|id| fires.flame_bounds(id));
            for point in flames.flatten().collect::<Vec<_>>() {
                let heats = fires.heats_within(point, 0.0);
                assert_eq!(heats, fires.clone().heats_within(point, 0.0), "{seed} {frame}");
                felt += heats.len();
            }
            for id in fires.ids() {
                let Some([min, max]) = fires.flame_bounds(id).map(|it| it.map(DVec3::from)) else {
                    continue;
                };
                // The sphere round its bounds holds its flame.
                let heats = fires.heats_within(min.midpoint(max).into(), min.distance(max) / 2.0);
                assert!(heats.iter().any(|it| it.fire == id && it.in_flame), "{seed} {frame}");
            }
            for light in &lights {
                let centre = DVec3::from(light.position) + DVec3::X * 21.0;
                let least = light.power / 401.0;
                let mut expected = lights.clone();
                expected.retain(|light| {
                    let apart = (centre.distance(light.position.into()) - 1.0).max(0.0);
                    f64::from(light.power) >= f64::from(least) * apart * apart
                });
                assert_eq!(
                    fires.lights_reaching(centre.into(), 1.0, least),
                    expected,
                    "{seed} {frame}"
                );
                lit += expected.len();
            }
        }
    }
    assert!(felt > 1000 && lit > 1000, "{felt} {lit}");
}

#[test]
fn among_a_thousand_fires_each_question_finds_those_nearby() {
    let (mut fires, effect) = (Fires::new(Settings::default()).unwrap(), campfire([0.0; 3]).effect);
    let place = |i: u32| [f64::from(i % 32) * 10.0 - 5e6, 0.0, f64::from(i / 32) * 10.0];
    let ids: Vec<_> =
        (0..1000).map(|i| fires.spawn(Emitter::new(effect.clone(), place(i))).unwrap()).collect();
    fires.set_time(3.0).unwrap();
    for index in (0..1000).step_by(37) {
        let ([x, _, z], id) = (place(index), ids[index as usize]);
        assert!(fires.heats_within([x, 0.25, z], 0.1).iter().map(|heat| heat.fire).eq([id]));
        assert_eq!(fires.heat_at([x + 5.0, 0.25, z]), None);
        assert!(fires.lights_reaching([x, 0.0, z], 1.0, 0.3).iter().map(|it| it.fire).eq([id]));
    }
}
