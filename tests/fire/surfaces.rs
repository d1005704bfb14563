//! Births on meshes and pictures, and textures that hold frames.

use std::sync::Arc;

use glam::DVec3;
use pyrelight::{
    Draw, Emitter, FireId, Image, Mesh, World,
    effect::{Creep, Effect, Flipbook, Layer, Shape},
};

use crate::support::{Sketch, assert_near, gpu, open, pixel, world_at};

/// A floor of 1 m², a wall of 3 m² that stands on its edge, and a triangle with no area.
const CORNERS: [[f32; 3]; 6] =
    [[0., 0., 0.], [0., 0., 1.], [1., 0., 1.], [1., 0., 0.], [1., 3., 0.], [0., 3., 0.]];

fn corner() -> Mesh {
    Mesh::new(&CORNERS, &[0, 1, 2, 0, 2, 3, 0, 3, 3, 0, 3, 4, 0, 4, 5]).unwrap()
}

fn burning(shape: Shape, edit: impl FnOnce(&mut Layer)) -> (World, FireId) {
    let mut world = Sketch::new("enabled = false").at(0.0);
    let mut layer = Layer::default();
    (layer.shape, layer.rate) = (shape, 20_000.0.into());
    edit(&mut layer);
    let id = world.fires_mut().spawn(Emitter::new(Effect::new("it", [layer]), [0.0; 3])).unwrap();
    (world, id)
}

fn places(world: &mut World, time: f64) -> Vec<DVec3> {
    world.seek(time).unwrap();
    gpu().list(world).iter().map(|particle| particle.position.into()).collect()
}

fn is_on_corner(place: &DVec3) -> bool {
    let on = |max: DVec3| place.distance(place.clamp(DVec3::ZERO, max)) < 1e-5;
    on(DVec3::new(1.0, 0.0, 1.0)) || on(DVec3::new(1.0, 3.0, 0.0))
}

/// Pearson's statistic for counts that should all be equal.
fn chi_squared(counts: &[f64]) -> f64 {
    let expected = crate::support::mean(counts);
    counts.iter().map(|count| (count - expected).powi(2) / expected).sum()
}

#[test]
fn births_lie_on_a_mesh_and_follow_its_area() {
    let places = places(&mut burning(Shape::mesh(corner()), |_| {}).0, 1.5);
    assert!(places.len() > 19_000 && places.iter().all(is_on_corner));
    // Squares of 0.25 m, with the floor folded down under the wall.
    let mut counts = [0.0; 64];
    for place in places {
        let [column, row] = [place.x, place.y - place.z + 1.0].map(|at| (at * 3.999_999) as usize);
        counts[4 * row + column] += 1.0;
    }
    // Chance passes this once in a thousand times.
    assert!(chi_squared(&counts) < 103.4, "{counts:?}");
}

#[test]
fn patches_stay_on_the_mesh_gather_births_and_wander() {
    let (mut world, _) =
        burning(Shape::mesh_patches(corner(), 4, 0.2), |layer| layer.life = 0.1.into());
    let cells = |places: Vec<DVec3>| -> std::collections::BTreeSet<_> {
        assert!(places.iter().all(is_on_corner));
        places.iter().map(|place| (place * 25.0).as_ivec3().to_array()).collect()
    };
    let (early, late) = (cells(places(&mut world, 1.0)), cells(places(&mut world, 2.3)));
    assert!((50..300).contains(&early.len()), "{} of 2,500 cells", early.len());
    assert!(early.intersection(&late).count() < early.len() / 2);
}

#[test]
fn a_hollow_box_has_births_on_each_face_by_its_area() {
    let places = places(&mut burning(Shape::hollow_cuboid([1.0, 2.0, 4.0]), |_| {}).0, 1.5);
    for (axis, half, share) in [(0, 0.5, 8.0 / 28.0), (1, 1.0, 4.0 / 28.0), (2, 2.0, 2.0 / 28.0)] {
        for side in [-half, half] {
            let count = places.iter().filter(|place| place[axis] == side).count();
            assert_near(count as f64 / places.len() as f64, share, 0.03, (axis, side));
        }
    }
}

#[test]
fn births_follow_moved_vertices_and_seeking_stays_exact() {
    let (mut world, id) = burning(Shape::mesh(corner()), |layer| layer.rate = 3000.0.into());
    let mut gpu = gpu();
    let shift = |x: f32| [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.], [x, 0., 0., 1.]];
    for frame in 0..=20 {
        world.seek(1.0 + f64::from(frame) / 40.0).unwrap();
        let bones = [shift(0.0), shift(frame as f32)];
        let vertices =
            corner().skinned(&[[0, 1, 0, 0]; 6], &[[0.5, 0.5, 0.0, 0.0]; 6], &bones).unwrap();
        world.fires_mut().set_vertices(id, &vertices).unwrap();
        assert!(gpu.stats(&world).ticks <= 2 || frame == 0);
    }
    let played = gpu.list(&world);
    assert!(played.iter().filter(|p| p.age > 0.5).all(|p| is_on_corner(&p.position.into())));
    assert!(played.iter().filter(|p| p.age < 0.02).all(|p| (8.5..11.0).contains(&p.position[0])));
    gpu.renderer().reset();
    assert!(played == gpu.list(&world));
    assert!(world.fires_mut().set_vertices(id, &CORNERS[..5]).is_err());
    assert!(world.fires_mut().set_vertices(id, &[[f32::NAN; 3]; 6]).is_err());
}

#[test]
fn burning_creeps_upward_fastest_and_its_light_grows() {
    let (mut world, _) = burning(Shape::mesh(corner()), |layer| {
        let mut creep = Creep::default();
        (creep.from, creep.speed, creep.grow) = ([0.0, 1.0, 0.0], 0.25, 0.01);
        (layer.creep, layer.life, layer.rate) = (Some(creep), 0.1.into(), 4e5.into());
    });
    let burning = places(&mut world, 2.0).into_iter().reduce(DVec3::max).unwrap();
    assert_near(burning.y - 1.0, 3.0 * 0.25 * 2.0, 0.1, "upward");
    assert!(burning.x < 0.7);
    let early = gpu().renderer().lights(world.fires())[0].power;
    world.seek(20.0).unwrap();
    assert!(gpu().renderer().lights(world.fires())[0].power > 3.0 * early);
}

/// 2 m wide: solid red on the left, and faint blue on the right of its top half.
fn flag() -> Shape {
    let texel = |index: u32| match (index % 16 / 8, index / 16 / 4) {
        (0, _) => [255, 0, 0, 255],
        (_, 0) => [0, 0, 255, 51],
        _ => [0; 4],
    };
    Shape::image(Image::new(16, 8, (0..128).map(texel).collect()).unwrap(), 2.0)
}

#[test]
fn a_picture_gives_births_by_its_alpha_with_its_colours() {
    let mut shape = flag();
    let Shape::Image { color, .. } = &mut shape else { panic!() };
    *color = true;
    let (mut world, _) = burning(shape, |_| {});
    world.seek(1.5).unwrap();
    let (left, right): (Vec<_>, Vec<_>) =
        gpu().list(&world).into_iter().partition(|p| p.position[0] < 0.0);
    assert_near(right.len() as f64 / left.len() as f64, 0.1, 0.1, "by alpha");
    assert!(left.iter().all(|p| p.color[0] > 0.99 && p.color[2] == 0.0 && p.position[0] >= -1.0));
    assert!(right.iter().all(|p| p.color[2] > 0.99 && (0.0..=0.5).contains(&p.position[1])));
}

#[test]
fn an_outline_gives_births_on_the_edge_alone() {
    let mut shape = flag();
    let Shape::Image { outline, .. } = &mut shape else { panic!() };
    *outline = true;
    let places = places(&mut burning(shape, |_| {}).0, 1.5);
    let to_edge = |place: &DVec3| ((place.x + 0.5).abs().max(place.y.abs()) - 0.5).abs();
    assert!(places.iter().all(|place| to_edge(place) < 0.04));
    assert_near(places.iter().filter(|place| place.y > 0.49).count() as f64, 5000.0, 0.15, "top");
}

#[test]
fn a_flipbook_plays_its_frames_over_life() {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let texels = (0..64).map(|index| colors[index % 8 / 4 + index / 32 * 2]).collect();
    let (mut world, _) = burning(Shape::Point, |layer| {
        let mut book = Flipbook::default();
        (book.columns, book.rows, book.frames, book.fade) = (2, 2, 3, 0.2);
        (layer.texture, layer.flipbook) =
            (Some(Arc::new(Image::new(8, 8, texels).unwrap())), Some(book));
        (layer.rate, layer.burst, layer.life, layer.size) =
            (0.0.into(), 1.0.into(), 3.0.into(), 2.0.into());
    });
    for (time, expected) in
        [(0.5, [1., 0., 0.]), (1.5, [0., 1., 0.]), (1.9, [0., 0.5, 0.5]), (2.95, [0., 0., 1.])]
    {
        world.seek(time).unwrap();
        let shown = glam::Vec4::from(pixel(&gpu().linear(&world), 50, 70)).truncate();
        assert!(shown.abs_diff_eq(expected.into(), 0.02), "{time}: {shown}");
    }
}

#[test]
fn a_model_hides_flame_is_lit_by_it_and_chars() {
    let wall = Sketch::new(crate::support::FLAME)
        .set("lighting = { ambient = 0, moon = 0 }; emitter.0.position = [0, 0.1, 1]");
    let shown = |model: &str, [x, y]: [u32; 2], draw: Draw| {
        let mut gpu = gpu();
        gpu.renderer().set_draw(draw);
        pixel(
            &gpu.linear(&wall.set(&format!("model = [{{ file = 'wall', {model} }}]")).at(2.0)),
            x,
            y,
        )[0]
    };
    for draw in crate::support::PATHS {
        assert!(
            shown("position = [0, -1, 2]", [64, 50], draw)
                < 0.1 * shown("position = [0, -1, 0]", [64, 50], draw)
        );
    }
    assert!(shown("position = [0, -1, 0]", [100, 40], Draw::Auto) > 0.0);

    let keys = [
        "emitter = []",
        "map = false",
        "model.0.burn = false",
        "lighting.ambient = 4",
        "background = 0",
    ];
    let house = open("burning-house", &keys);
    let [fresh, burnt] =
        [0.0, 90.0].map(|time| crate::support::light(&gpu().linear(&world_at(&house, time))));
    assert!(burnt < 0.5 * fresh, "{burnt} against {fresh}");
}
