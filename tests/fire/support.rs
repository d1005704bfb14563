//! One shared device, short scenes, and measures of pictures.

use std::{
    ops::{Deref, DerefMut, Range},
    sync::{Mutex, MutexGuard, PoisonError},
};

use glam::DVec2;
use pyrelight::{
    Draw, Headless, Image, Particle, Resolution, Result, Scene, Show, Source, Stats, World,
};
use rand_pcg::{Pcg32, rand_core::Rng};

/// A [`Sketch`] shows 4 m by 4 m round the origin, so a metre is 32 pixels.
pub const SIZE: [u32; 2] = [128, 128];
pub const PIXELS_PER_METRE: f64 = 32.0;
pub const PATHS: [Draw; 2] = [Draw::Splat, Draw::Quads];
pub const SAMPLINGS: [&str; 2] = ["even", "random"];

/// A small turbulent flame that rises from the origin.
pub const FLAME: &str = "rate = 6000; life = { mean = 0.6, variance = 0.2 }; \
    shape = { kind = 'disc', radius = 0.3 }; velocity = [0, 1, 0]; buoyancy = 3; drag = 0.5; \
    turbulence = { strength = 0.4, octaves = 2 }; puff = { amount = 0.3 }; size = 0.15; \
    color = [1, 0.4, 0.1]; alpha = { start = 0.05, end = 0 }";

/// The device that all tests take turns on, so that each pipeline is compiled once.
pub struct Gpu(MutexGuard<'static, Option<Headless>>);

pub fn gpu() -> Gpu {
    static SHARED: Mutex<Option<Headless>> = Mutex::new(None);
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let renderer = shared.get_or_insert_with(|| Headless::new(None).unwrap()).renderer();
    renderer.set_draw(Draw::Auto);
    renderer.set_show(Show::Fire);
    renderer.set_resolution(Resolution::Full);
    Gpu(shared)
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // A fault of the device would stick, and fail every later test too.
        self.0.take_if(|_| std::thread::panicking());
    }
}

impl Deref for Gpu {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        self.0.as_ref().unwrap()
    }
}

impl DerefMut for Gpu {
    fn deref_mut(&mut self) -> &mut Headless {
        self.0.as_mut().unwrap()
    }
}

impl Gpu {
    pub fn list(&mut self, world: &World) -> Vec<Particle> {
        self.particles(world, SIZE).unwrap()
    }

    pub fn linear(&mut self, world: &World) -> Image<f32> {
        self.render_linear(world, SIZE).unwrap()
    }

    /// Draws a frame and counts it.
    pub fn stats(&mut self, world: &World) -> Stats {
        self.draw(world, SIZE).unwrap();
        self.renderer().stats().unwrap()
    }
}

/// A scene of one emitter with one layer, without thinning or post-processing. Each method takes
/// `key = value` pairs of a scene file, separated by semicolons.
#[derive(Clone, Debug)]
pub struct Sketch(Vec<String>);

impl Sketch {
    const TEXT: &str = "format = 1
        detail = { lod = false }
        post = { bloom = 0, tonemap = 'none' }
        camera = { position = [0, 0, 10], target = [0, 0, 0], ortho = 4 }
        [[emitter]]
        effect = 'test'
        [effect.test.main]";

    pub fn new(layer: &str) -> Self {
        Self(Vec::new()).layer(layer)
    }

    pub fn layer(&self, pairs: &str) -> Self {
        self.with("effect.test.main.", pairs)
    }

    pub fn emitter(&self, pairs: &str) -> Self {
        self.with("emitter.0.", pairs)
    }

    pub fn set(&self, pairs: &str) -> Self {
        self.with("", pairs)
    }

    pub fn sampling(&self, sampling: &str) -> Self {
        self.set(&format!("detail.sampling = {sampling}"))
    }

    fn with(&self, prefix: &str, pairs: &str) -> Self {
        let pairs = pairs.split(';').filter_map(|pair| pair.split_once('='));
        let added = pairs.map(|(key, value)| format!("{prefix}{}={}", key.trim(), value.trim()));
        Self(self.0.iter().cloned().chain(added).collect())
    }

    pub fn scene(&self) -> Result<Scene> {
        Scene::parse(&Source::new("sketch", Self::TEXT), &self.0)
    }

    pub fn at(&self, time: f64) -> World {
        world_at(&self.scene().unwrap_or_else(|error| panic!("{error}")), time)
    }
}

/// A world that no renderer has seen, so that its first frame is sought.
pub fn world_at(scene: &Scene, time: f64) -> World {
    let mut world = World::new(scene).unwrap();
    world.seek(time).unwrap();
    world
}

pub fn open(name: &str, overrides: &[&str]) -> Scene {
    let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
    Scene::parse(&Source::open(name).unwrap(), &overrides).unwrap()
}

/// The sum of red, green and blue over the whole picture.
pub fn light(image: &Image<f32>) -> f64 {
    light_within(image, 0..image.width(), 0..image.height())
}

pub fn light_within(image: &Image<f32>, columns: Range<u32>, rows: Range<u32>) -> f64 {
    rows.flat_map(|y| columns.clone().map(move |x| brightness(pixel(image, x, y)))).sum()
}

pub fn brightness([r, g, b, _]: [f32; 4]) -> f64 {
    f64::from(r) + f64::from(g) + f64::from(b)
}

pub fn pixel<T: Copy>(image: &Image<T>, x: u32, y: u32) -> [T; 4] {
    image.pixels()[(y * image.width() + x) as usize]
}

/// The centre of a picture's light, and its standard deviation along each axis, in pixels.
pub fn centre_and_spread(image: &Image<f32>) -> (DVec2, DVec2) {
    let (mut first, mut second, total) = (DVec2::ZERO, DVec2::ZERO, light(image));
    for (index, &pixel) in (0..).zip(image.pixels()) {
        let place = glam::uvec2(index % image.width(), index / image.width()).as_dvec2() + 0.5;
        first += place * brightness(pixel) / total;
        second += place * place * brightness(pixel) / total;
    }
    (first, (second - first * first).map(f64::sqrt))
}

/// The summed difference of two pictures, as a share of the first one's light.
pub fn difference(a: &Image<f32>, b: &Image<f32>) -> f64 {
    let apart = |(a, b): (&[f32; 4], &[f32; 4])| std::array::from_fn(|i| (a[i] - b[i]).abs());
    a.pixels().iter().zip(b.pixels()).map(apart).map(brightness).sum::<f64>() / light(a)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| {
        let (middle_a, middle_b) = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - middle_a) * (b - middle_b)).sum::<f64>()
    };
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

/// Fails unless `actual` is within the share `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: impl std::fmt::Debug) {
    let is_near = (actual - expected).abs() <= tolerance * expected.abs();
    assert!(is_near, "{what:?}: {actual} is not within {tolerance} of {expected}");
}

#[derive(Clone)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
