//! What a scene holds that its public API does not show.

use std::sync::Arc;

use super::{Scene, Source};
use crate::{
    fire::{Emitter, Post, Settings, Waypoint, effect::Effect},
    game::{grid::Cell, terrain::Surface},
};

fn scene(text: &str) -> Scene {
    Scene::parse(&Source::new("test", format!("format = 1\n{text}")), &[]).unwrap()
}

#[test]
fn emitters_that_name_one_effect_share_it() {
    let names = ["plume", "PLUME", "torch", "Torch"];
    let emitters = names.map(|name| format!("[[emitter]]\neffect = '{name}'\n")).concat();
    let emitters = scene(&format!("{emitters}prop = false\n[effect.torch.x]")).emitters;
    let shared =
        |a: usize, b: usize| Arc::ptr_eq(&emitters[a].emitter.effect, &emitters[b].emitter.effect);
    assert!(shared(0, 1) && shared(2, 3) && !shared(1, 2));
    let props: Vec<_> = emitters.iter().map(|placed| placed.prop.as_deref()).collect();
    assert_eq!(props, [None, None, Some("stick"), None]);
}

fn grid(seed: u64, keys: &str) -> Vec<Emitter> {
    let text = format!(
        "seed = {seed}\n[[emitter]]\neffect = 'plume'\nposition = [10, 1, 20]\nstop = 5\ngrid = {{ {keys} }}"
    );
    scene(&text).emitters.into_iter().map(|placed| placed.emitter).collect()
}

#[test]
fn a_grid_is_centred_on_its_position() {
    let places: Vec<_> =
        grid(0, "count = [3, 2], spacing = [1, 4]").iter().map(|copy| copy.position).collect();
    let expected = [18.0, 22.0].map(|z| [9.0, 10.0, 11.0].map(|x| [x, 1.0, z]));
    assert_eq!(places, expected.concat());
}

#[test]
fn a_grid_varies_over_its_whole_ranges_by_the_seed() {
    let keys = "count = [30, 30], spacing = [0, 0], jitter = 2, scale_variance = 0.5, delay = 3";
    let copies = grid(1, keys);
    assert!(copies == grid(1, keys) && copies != grid(2, keys));
    let assert_fills = |low: f64, high: f64, value: fn(&Emitter) -> f64| {
        let shares = copies.iter().map(|copy| (value(copy) - low) / (high - low));
        let (least, most) =
            shares.fold((1.0_f64, 0.0_f64), |(a, b), share| (a.min(share), b.max(share)));
        assert!((0.0..0.02).contains(&least) && (0.98..=1.0).contains(&most), "{least} {most}");
    };
    assert_fills(8.0, 12.0, |copy| copy.position[0]);
    assert_fills(18.0, 22.0, |copy| copy.position[2]);
    assert_fills(0.5, 1.5, |copy| copy.scale.into());
    assert_fills(0.0, 3.0, |copy| copy.start);
    assert!(copies.iter().all(|copy| copy.stop == Some(5.0 + copy.start)));
}

#[test]
fn waypoints_and_camera_keys_carry_values_over() {
    let scene = scene(
        "[[emitter]]\neffect = 'plume'\nrotation = [0, 9, 0]\npath = [{ position = [1, 2, 3] }, { time = 1 }]\n\
         [camera]\nfov = 30\nkeys = [{ ortho = 5 }, { time = 1, position = [0, 9, 9] }, { time = 2, ortho = false }]",
    );
    let last = Waypoint { rotation: [0.0, 9.0, 0.0], ..Waypoint::new(1.0, [1.0, 2.0, 3.0]) };
    assert_eq!(scene.emitters[0].emitter.path[1], last);
    let views = scene.camera.keys.iter().map(|key| key.viewpoint);
    let views: Vec<_> = views.map(|view| (view.position[1], view.fov, view.ortho)).collect();
    assert_eq!(views, [(1.0, 30.0, Some(5.0)), (9.0, 30.0, Some(5.0)), (9.0, 30.0, None)]);
}

#[test]
fn the_camera_of_a_map_looks_from_the_south() {
    let map = "map.rows = ['.....', '.....', '.....']\n";
    let still = scene(map).camera;
    assert_eq!((still.follow, still.viewpoint.target), (None, [2.0, 0.0, 1.0]));
    assert_eq!(still.viewpoint.position, [2.0, 12.0, 13.0]);
    let following = scene(&format!("{map}camera.fov = 30\n[[squad]]")).camera;
    assert_eq!((following.follow, following.viewpoint.target), (Some(0), [0.0; 3]));
    assert_eq!(scene(&format!("{map}camera.target = [1, 0, 1]\n[[squad]]")).camera.follow, None);
}

#[test]
fn a_legend_adds_to_the_default_one() {
    let terrain = scene(
        "[map]\nrows = '#~wTé.'\n[map.legend]\n'#'.wall = 1\n'~' = { ground = 'Water' }\n\
         W.ground = 'swamp'\nT.solid = false\n'É'.ground = false",
    );
    let terrain = terrain.terrain.unwrap();
    let Surface::Letters { cells, legend } = &terrain.surface else { panic!("not letters") };
    let cells = cells.iter().zip(0..).map(|(&index, x)| {
        let kind = &legend[usize::from(index)];
        (
            kind.ground.as_deref(),
            kind.wall,
            kind.prop.as_deref(),
            terrain.grid.is_open(Cell::new(x, 0)),
        )
    });
    let expected = [
        (Some("flagstone"), 1.0, None, false),
        (Some("water"), 0.0, None, true),
        (Some("swamp"), 0.0, None, false),
        (Some("grass"), 0.0, Some("tree"), true),
        (None, 0.0, None, true),
        (Some("flagstone"), 0.0, None, true),
    ];
    assert_eq!(cells.collect::<Vec<_>>(), expected);
}

#[test]
fn actors_without_a_map_get_open_ground() {
    let scene =
        scene("[[squad]]\nstart = [-40, 5]\nroute = [[20, 90]]\n[[monster]]\nstart = [70, 0]");
    let grid = scene.grid().unwrap();
    assert!(grid.connected(Cell::new(-50, -10), Cell::new(80, 100)));
}

#[test]
fn rust_values_meet_the_same_checks() {
    let emitter = Emitter::new(Effect::builtin("plume").unwrap(), [0.0; 3]);
    assert!(
        emitter.check_keys().is_ok()
            && Settings::default().check().is_ok()
            && Post::LINEAR.check().is_ok()
    );
    assert!(Emitter { scale: 0.0, ..emitter.clone() }.check_keys().is_err());
    assert!(
        Emitter { path: vec![Waypoint::new(0.0, [f64::NAN; 3])], ..emitter }.check_keys().is_err()
    );
    assert!(Settings { tick_rate: 0.0, ..Settings::default() }.check().is_err());
    assert!(Settings { period: Some(f64::NAN), ..Settings::default() }.check().is_err());
    assert!(Post { bloom: -1.0, ..Post::default() }.check().is_err());
}
