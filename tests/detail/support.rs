//! One device for all the tests, and the benchmarks' helpers.

#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/support/pictures.rs"]
pub mod pictures;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/support/scenes.rs"]
pub mod scenes;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use pyrelight::{Headless, Scene, Show, Source};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn gpu() -> MutexGuard<'static, Headless> {
    static GPU: LazyLock<Mutex<Headless>> =
        LazyLock::new(|| Mutex::new(Headless::new(None).unwrap_or_else(|error| panic!("{error}"))));
    let mut gpu = GPU.lock().unwrap_or_else(PoisonError::into_inner);
    gpu.renderer().set_show(Show::Fire);
    gpu
}

pub fn parse(text: &str) -> Result<Scene> {
    Ok(Scene::parse(&Source::new("test", text), &[])?)
}

#[track_caller]
pub fn assert_near(what: &str, value: f64, goal: f64, margin: f64) {
    assert!((value - goal).abs() <= margin, "{what} is {value:.4}, not {goal:.4} ± {margin:.4}");
}
