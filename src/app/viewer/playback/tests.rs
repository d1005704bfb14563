use glam::DVec3;
use pyrelight::{Camera, Source, Viewpoint, World, grid::Cell};

use super::{Playback, clock::Clock, orbit};
use crate::viewer::{document::Document, job};

const YARD: &str = "format = 1
[[squad]]
start = [0, 0]
followers = 2
[[emitter]]
effect = 'two'
position = [-8, 0, 0]
grid = { count = [3, 2] }
[[emitter]]
effect = 'two'
position = [0, 1, 9]
[effect.two.a]
[effect.two.b]
";

fn playback(text: &str) -> Playback {
    Playback::new(Document::new(Source::new("test", text), Vec::new()).unwrap()).unwrap()
}

fn catch_up(playback: &mut Playback) {
    job::until(|| playback.poll().map(|_| !playback.is_catching_up()).unwrap());
}

fn leader_at(playback: &mut Playback, time: f64) -> Cell {
    playback.clock.set(time);
    playback.update(None).unwrap();
    playback.world().crowd().unwrap().actors()[0].cell
}

#[test]
fn time_passes_alike_at_any_frame_rate() {
    for fps in [7, 60, 240] {
        let mut clock = Clock::new(8.0, None);
        clock.shift_speed(-1);
        (0..6 * fps).for_each(|_| clock.advance(1.0 / f64::from(fps)));
        assert!((clock.time() - 11.0).abs() < 1e-9 && clock.length >= 11.0);
        clock.step(-1.0, 50.0);
        clock.advance(0.1);
        assert_eq!(clock.time(), 10.98);
    }
}

#[test]
fn a_one_shot_plays_again() {
    let mut state =
        playback("format = 1\n[[emitter]]\neffect = 'a'\n[effect.a.b]\nburst = 9\nlife = 1.2");
    (0..100).for_each(|_| state.clock.advance(0.1));
    assert!(state.clock.time() < 2.0 && !playback(YARD).clock.is_looping);
}

#[test]
fn an_edit_keeps_the_time_the_orders_and_a_camera_that_follows() {
    let mut playback = playback(YARD);
    leader_at(&mut playback, 1.0);
    playback.move_camera(|view| orbit::zoom(view, 2.0));
    playback.send_leader(0, Cell::new(6, 3)).unwrap();
    assert_eq!(leader_at(&mut playback, 9.0), Cell::new(6, 3));
    playback.edit(|document| document.set_strategy("lag")).unwrap();
    catch_up(&mut playback);
    assert_eq!(playback.world().time(), 9.0);
    assert_eq!(playback.world().crowd().unwrap().actors()[0].cell, Cell::new(6, 3));
    let position = DVec3::from(playback.world().viewpoint().position);
    assert!(position.abs_diff_eq(DVec3::new(6.0, 6.0, 9.0), 1e-6), "{position}");
    assert_eq!(leader_at(&mut playback, 0.5), Cell::new(0, 0));
}

#[test]
fn solo_and_throttling_touch_neither_the_document_nor_a_screenshot_s_budget() {
    let mut playback = playback(YARD);
    playback.set_solo(Some(("two", "b"))).unwrap();
    playback.update(Some(5000)).unwrap();
    let fires = playback.world().fires();
    let layers = &fires.get(fires.ids().next().unwrap()).unwrap().effect.layers;
    assert_eq!([layers[0].enabled, layers[1].enabled], [false, true]);
    assert_eq!(fires.settings().detail.budget, 5000);
    assert_eq!(
        playback.full_budget_world().unwrap().fires().settings(),
        playback.document().scene().settings()
    );
    assert!(!playback.document().is_modified());
    playback.edit(|document| document.remove_layer("two", "b")).unwrap();
    assert_eq!(playback.solo(), None);
}

#[test]
fn an_edit_leaves_the_actors_where_they_are_and_walks_them_apart_only_if_they_would_feel_it() {
    let text = YARD.replace("followers = 2", "followers = 2\nroute = [[0, 14]]\nspeed = 1.0")
        + "[[emitter]]\neffect = 'carried'\ncarrier = 0\n[effect.carried.a]";
    let mut playback = playback(&text);
    leader_at(&mut playback, 8.0);
    let actors = |world: &World| -> Vec<_> {
        world.crowd().unwrap().actors().iter().map(|actor| actor.position).collect()
    };
    let fresh = |playback: &Playback| {
        let mut world = World::new(playback.document().scene()).unwrap();
        world.seek(8.0).map(|()| world).unwrap()
    };
    let before = actors(playback.world());
    playback
        .edit(|document| document.edit_effect("carried", |layers| layers["a"]["life"] = 5.into()))
        .unwrap();
    let fires = playback.world().fires();
    assert_eq!(fires.get(fires.ids().last().unwrap()).unwrap().effect.layers[0].life.mean, 5.0);
    assert!(!playback.is_catching_up());
    assert_eq!(actors(playback.world()), actors(&fresh(&playback)));
    // The longer life needs more of the leader's past than was remembered.
    let trail = |world: &World| world.fires().bounds(world.fires().ids().last().unwrap());
    assert_eq!(trail(playback.world()), trail(&fresh(&playback)));

    // This puts a fire in the leader's way.
    playback.edit(|document| document.move_fire(1, [0.0, -1.0, -5.0])).unwrap();
    assert!(playback.is_catching_up() && actors(playback.world()) == before);
    catch_up(&mut playback);
    assert_eq!(actors(playback.world()), actors(&fresh(&playback)));
    assert_ne!(actors(playback.world()), before);
}

#[test]
fn a_grid_of_fires_has_one_ring() {
    assert_eq!(
        playback(YARD).fire_positions(),
        [DVec3::new(-8.0, 0.0, 0.0), DVec3::new(0.0, 1.0, 9.0)]
    );
}

#[test]
fn what_is_panned_or_dragged_follows_the_pointer() {
    let mut view = Viewpoint::default();
    orbit::turn(&mut view, 0.7, 0.5);
    let target = view.target;
    orbit::pan(&mut view, 0.1, 0.2);
    let camera = Camera::from_viewpoint(&view, [400, 200]);
    let is_at = |point: [f64; 3], [x, y]: [f32; 2]| {
        let pixel = camera.project(point).unwrap();
        (pixel[0] - x).hypot(pixel[1] - y) < 0.5
    };
    assert!(is_at(target, [220.0, 140.0]));
    let mut point = DVec3::from(target);
    (0..4).for_each(|_| {
        point += orbit::drag(&camera, point, [180.0, 120.0], orbit::free_axes(false)).unwrap()
    });
    assert!(is_at(point.into(), [180.0, 120.0]) && point.y == target[1]);
}
