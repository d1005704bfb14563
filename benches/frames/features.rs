//! What lit smoke, solved flows, colliders and meshes add.

use std::{sync::Arc, time::Instant};

use pyrelight::{
    Collider, ColliderShape, Draw, Mesh, World,
    effect::{Blend, Layer, Shape},
};

use crate::{
    SIZE,
    support::{
        Bench, Result,
        report::{count, figure, grouped, text, times},
        scenes::{builtin, burning, keep_flame, unthinned},
        timing::{Player, interleave},
    },
};

/// Prints each contender's times, and their ratio to the first's with its limit.
fn compare(
    bench: &mut Bench,
    (title, method): (&str, &str),
    contenders: Vec<(&str, World, Option<f64>)>,
    sample: impl FnMut(&mut Player) -> Result<f64>,
) -> Result {
    let (mut players, mut rows) = (Vec::new(), Vec::new());
    for (name, world, most) in contenders {
        players.push(Player::new(&bench.gpu, world, bench.size(SIZE), Draw::Auto)?);
        rows.push((name, most));
    }
    let taken = interleave(&mut players, bench.rounds(15), sample)?;
    bench.report.table(title, method, &["", "Alive", "ms", "Of the first"]);
    for (((name, most), player), own) in rows.into_iter().zip(&mut players).zip(&taken) {
        let ratio = figure(own.median / taken[0].median);
        let ratio = most.map_or(text(""), |most| ratio.at_most(most));
        bench.report.row(name, [count(player.stats()?.alive), times(own), ratio]);
    }
    Ok(())
}

/// The first layer of a built-in scene, unthinned and edited.
fn flame(name: &str, edit: impl FnOnce(&mut Layer)) -> Result<World> {
    let mut world = burning(&unthinned(&builtin(name, &[])?))?;
    keep_flame(&mut world, |effect, _| edit(&mut effect.layers[0]))?;
    Ok(world)
}

pub fn smoke(bench: &mut Bench) -> Result {
    let scene = builtin("oil-fire", &["detail.cull=0".into()])?;
    let mut plain = burning(&scene)?;
    let id = plain.fires().ids().next().ok_or("the scene has no fire")?;
    plain.fires_mut().retune(id, |emitter| {
        for layer in &mut Arc::make_mut(&mut emitter.effect).layers {
            // Each particle is still drawn all its life, as light.
            (layer.soot, layer.blend, layer.alpha) = (None, Blend::Add, 0.05.into());
            layer.flow.iter_mut().for_each(|flow| flow.alpha = 1.0.into());
        }
    })?;
    let contenders =
        vec![("As added light", plain, None), ("Ordered and lit", burning(&scene)?, Some(1.5))];
    compare(bench, ("Smoke", "Whole frames of `oil-fire`."), contenders, Player::frame)
}

pub fn flow(bench: &mut Bench) -> Result {
    let table = builtin("oil-fire", &[])?;
    let riding = World::new(&table)?;
    let first = riding.fires().ids().next().and_then(|id| riding.fires().get(id));
    let mut flow = first.and_then(|it| it.effect.layers[1].flow.clone()).ok_or("it has no flow")?;
    flow.scale = 0.25;
    let in_flow = flame("campfire", |layer| (layer.turbulence, layer.flow) = (None, Some(flow)))?;
    let contenders = vec![
        ("Three octaves of waves", flame("campfire", |_| ())?, None),
        ("A solved flow", in_flow, Some(1.5)),
    ];
    compare(bench, ("Flow", "One tick of the campfire's flame."), contenders, Player::simulate)
}

pub fn colliders(bench: &mut Bench) -> Result {
    let among = |count: u32, place: fn(f64) -> [f64; 3]| -> Result<World> {
        let mut world = World::new(&unthinned(&builtin("campfire", &[])?))?;
        keep_flame(&mut world, |_, _| ())?;
        for index in 0..count {
            let shape = match index % 2 {
                0 => ColliderShape::Sphere(0.06),
                _ => ColliderShape::Box([0.1; 3]),
            };
            world.fires_mut().add_collider(Collider::new(shape, place(index.into())))?;
        }
        world.seek(6.0)?;
        Ok(world)
    };
    let in_flame = |n: f64| [0.15 * (2.4 * n).cos(), 0.15 + 0.08 * n, 0.15 * (2.4 * n).sin()];
    let far = |n: f64| [20.0 + n % 32.0, 0.0, (n / 32.0).floor()];
    let contenders = vec![
        ("None", among(0, far)?, None),
        ("8 in the flame", among(8, in_flame)?, Some(2.0)),
        ("1,000 far from it", among(1000, far)?, Some(1.1)),
    ];
    compare(bench, ("Colliders", "One tick of the campfire's flame."), contenders, Player::simulate)
}

/// A rippled square metre of about `triangles`.
fn sheet(triangles: u32) -> Result<Mesh> {
    let side = (f64::from(triangles) / 2.0).sqrt().round() as u32;
    let vertex = |index: u32| {
        let [x, z] = [index % (side + 1), index / (side + 1)].map(|n| n as f32 / side as f32);
        [x, 0.05 * (9.0 * x).sin() * (7.0 * z).cos(), z]
    };
    let corners = (0..side * side).map(|cell| cell + cell / side);
    let quads = corners.flat_map(|a| [a, a + side + 1, a + 1, a + 1, a + side + 1, a + side + 2]);
    Ok(Mesh::new(&Vec::from_iter((0..(side + 1).pow(2)).map(vertex)), &Vec::from_iter(quads))?)
}

pub fn meshes(bench: &mut Bench) -> Result {
    let born_on = |mesh: Mesh| {
        flame("plume", |layer| {
            // Its particles take no steps, so a tick is all births.
            (layer.shape, layer.rate, layer.life) = (Shape::mesh(mesh), 1e7.into(), 0.05.into());
        })
    };
    let contenders = vec![
        ("100 triangles", born_on(sheet(100)?)?, None),
        ("100,000 triangles", born_on(sheet(100_000)?)?, Some(2.0)),
    ];
    compare(
        bench,
        ("Births on a mesh", "One tick of 167,000 births."),
        contenders,
        Player::simulate,
    )?;

    let columns = ["Triangles", "ms", "Of a tenth as many"];
    bench.report.table("Setting a mesh up", "From slices to its first tick.", &columns);
    let mut counts = [9_000, 90_000, 900_000].map(|count| bench.count(count));
    let (rounds, gpu) = (bench.rounds(3), &mut bench.gpu);
    let taken = interleave(&mut counts, rounds, |&mut triangles| {
        let start = Instant::now();
        let shape = Shape::mesh(sheet(triangles)?);
        gpu.simulate(
            &flame("plume", |layer| (layer.shape, layer.rate) = (shape, 1e3.into()))?,
            SIZE,
        )?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    })?;
    for (index, triangles) in counts.into_iter().enumerate() {
        let growth = index.checked_sub(1).map(|fewer| taken[index].median / taken[fewer].median);
        let growth = growth.map_or(text(""), |growth| figure(growth).at_most(15.0));
        bench.report.row(&grouped(triangles.into()), [times(&taken[index]), growth]);
    }
    Ok(())
}
