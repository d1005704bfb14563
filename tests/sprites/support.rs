//! Small scenes, and ways to read their pictures.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use pyrelight::{Headless, Image, Scene, Source, World};

/// A steady flame half a metre tall, and plain linear output.
const COMMON: &str = r#"
[post]
bloom = 0
tonemap = "none"

[effect.lamp.flame]
rate = 4000
life = { mean = 0.5, variance = 0.0 }
shape = { kind = "disc", radius = 0.1 }
velocity = [0, 1, 0]
size = 0.1
color = [1, 0.5, 0.1]
alpha = 0.1
"#;

pub const DARK: &str = "[lighting]\nambient = 0\nmoon = 0\n";
pub const UNLIT: &str = "[lighting]\nambient = 1\nmoon = 0\nfire = 0\n";

/// One device for all tests, so that each shader is compiled once.
pub fn gpu() -> MutexGuard<'static, Headless> {
    static GPU: LazyLock<Mutex<Headless>> =
        LazyLock::new(|| Mutex::new(Headless::new(None).unwrap()));
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The scene made of `tables`, at one second.
pub fn world(tables: &[&str], overrides: &[&str]) -> World {
    let source = Source::new("test", format!("format = 1\n{}\n{COMMON}", tables.join("\n")));
    let overrides: Vec<_> = overrides.iter().map(|&text| text.into()).collect();
    let scene = Scene::parse(&source, &overrides).unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(&scene).unwrap();
    world.seek(1.0).unwrap();
    world
}

pub fn lamp(position: [f64; 3]) -> String {
    format!("[[emitter]]\neffect = \"lamp\"\nposition = {position:?}\n")
}

pub fn from_above([x, z]: [f64; 2], height: f64) -> String {
    format!(
        "[camera]\nposition = [{x:?}, 30, {z:?}]\ntarget = [{x:?}, 0, {z:?}]\northo = {height:?}\n"
    )
}

pub fn from_the_south([x, z]: [f64; 2]) -> String {
    format!(
        "[camera]\nposition = [{x:?}, 8, {:?}]\ntarget = [{x:?}, 0, {z:?}]\nfov = 40\n",
        z + 10.0
    )
}

pub fn linear(world: &World, size: [u32; 2]) -> Image<f32> {
    gpu().render_linear(world, size).unwrap()
}

pub fn at<T: Copy>(image: &Image<T>, x: u32, y: u32) -> [T; 4] {
    image.pixels()[(y * image.width() + x) as usize]
}

/// The mean of the 5 by 5 pixels round a place on the ground.
pub fn ground_color(world: &World, image: &Image<f32>, [x, z]: [f64; 2]) -> [f32; 3] {
    let camera = world.camera([image.width(), image.height()]);
    let [left, top] = camera.project([x, 0.0, z]).unwrap().map(|pixel| pixel as u32 - 2);
    let pixels = (0..25).map(|n| at(image, left + n % 5, top + n / 5));
    [0, 1, 2].map(|channel| pixels.clone().map(|pixel| pixel[channel]).sum::<f32>() / 25.0)
}

pub fn total_red(image: &Image<f32>) -> f32 {
    image.pixels().iter().map(|pixel| pixel[0]).sum()
}
