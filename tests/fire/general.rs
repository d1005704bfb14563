//! Sparse layers share general shaders, which must do what a layer's own shaders do.

use pyrelight::Headless;

use crate::support::{FLAME, PATHS, Sketch, difference, gpu, open, world_at};

/// Between them, these have and lack each feature that the general shaders always hold.
const LAYERS: [&str; 6] = [
    "",
    FLAME,
    "force = [0, -9, 0]; bounce = 0.5; velocity = [0.5, 2, 0]; streak = 0.05; glow = 0.5",
    "force = [0, -9, 0]; drag = { mean = 1, variance = 0.5 }; pull = 2; brightness = 2",
    "temperature = { start = 2000, end = 1400 }; flicker = { amount = 0.3 }; buoyancy = 2",
    "size = { start = { mean = 0.1, variance = 0.05 }, end = { mean = 0.2, variance = 0.1 } }",
];

#[test]
fn a_layer_is_the_same_beside_a_dense_one() {
    let sparse = Sketch::new("life = 0.8; velocity = [0, 1, 0]; size = 0.1; alpha = 0.1")
        .layer("shape = { kind = 'disc', radius = 0.3 }")
        .set("wind = { mean = [0.3, 0, 0], variance = [0.5, 0, 0.5] }");
    let mut gpu = gpu();
    for layer in LAYERS {
        let [own, general] = [10, 20_000].map(|rate| {
            let unseen = format!("effect.test.unseen = {{ rate = {rate}, life = 1, alpha = 0 }}");
            sparse.layer(layer).layer("rate = 300").set(&unseen).at(1.5)
        });
        for draw in PATHS {
            gpu.renderer().set_draw(draw);
            let apart = difference(&gpu.linear(&own), &gpu.linear(&general));
            assert!(apart < 2e-3, "{draw:?}, {layer}: {apart}");
        }
    }
}

#[test]
fn a_campfire_compiles_twelve_pipelines_at_most() {
    // The shared device has those of other tests, but the turn keeps two devices from running at once.
    let _turn = gpu();
    let (mut gpu, mut world) =
        (Headless::new(None).unwrap(), world_at(&open("campfire", &[]), 0.0));
    for frame in 0..3 {
        world.seek(6.0 + f64::from(frame) / 60.0).unwrap();
        gpu.draw(&world, [1920, 1080]).unwrap();
    }
    let pipelines = gpu.renderer().stats().unwrap().pipelines;
    assert!((5..=12).contains(&pipelines), "{pipelines}");
}
