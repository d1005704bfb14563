//! The particles of an imported scene, read back from the GPU.

use std::{
    path::Path,
    sync::{LazyLock, Mutex, PoisonError},
};

use pyrelight::{Headless, Lod, Scene, World};

static GPU: LazyLock<Mutex<Headless>> = LazyLock::new(|| Mutex::new(Headless::new(None).unwrap()));

/// For any seed, the x and y of each particle that is alive at `time` in the scene made from `path`.
pub fn imported_positions(path: &Path, time: f64) -> impl Fn(u64) -> Vec<[f64; 2]> {
    let scene = Scene::open(path).unwrap();
    move |seed| {
        let mut scene = scene.clone();
        scene.settings_mut().seed = seed;
        scene.settings_mut().detail.lod = Lod::Off;
        let mut world = World::new(&scene).unwrap();
        world.seek(time).unwrap();
        let mut gpu = GPU.lock().unwrap_or_else(PoisonError::into_inner);
        let particles = gpu.particles(&world, [64, 48]).unwrap();
        particles.iter().map(|particle| [particle.position[0], particle.position[1]]).collect()
    }
}
