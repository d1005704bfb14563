//! The `effect` module.

use std::sync::Arc;

use pyrelight::{
    Image, Result,
    effect::{Blend, Curve, Effect, Flicker, Key, Layer, Orbit, Puff, Shape, Spread, Turbulence},
};

implements!(Effect { Clone, std::fmt::Debug, Default, PartialEq, ThreadSafe, PanicSafe });
fields!(Effect { name: String, layers: Vec<Layer> });
functions!(<Effect> {
    fn new(name: impl Into<String>, layers: impl IntoIterator<Item = Layer>) -> Effect;
    fn longest_life(it: &Effect) -> f32;
    fn length(it: &Effect) -> Option<f32>;
    fn check(it: &Effect) -> Result<()>;
    fn builtin(name: &str) -> Result<Arc<Effect>>;
    fn from_toml(text: &str) -> Result<Arc<Effect>>;
});

implements!(Layer { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Layer {
    name: String, enabled: bool, rate: Spread<f32>, burst: Spread<f32>, delay: Spread<f32>,
    duration: Option<Spread<f32>>, life: Spread<f32>, taper: f32, flicker: Option<Flicker>,
    puff: Option<Puff>, shape: Shape, axis: [f32; 3], position: Spread<[f32; 3]>,
    velocity: Spread<[f32; 3]>, speed: Spread<f32>, heading: Option<Spread<f32>>,
    inherit: Spread<f32>, force: Spread<[f32; 3]>, mass: Spread<f32>, buoyancy: Curve<f32>,
    drag: Spread<f32>, pull: Spread<f32>, radial: Spread<f32>, tangential: Spread<f32>,
    turbulence: Option<Turbulence>, bounce: Option<Spread<f32>>, orbit: Option<Orbit>,
    size: Curve<f32>, color: Curve<[f32; 3]>, alpha: Curve<f32>, temperature: Option<Curve<f32>>,
    rotation: Curve<f32>, streak: Spread<f32>, glow: Spread<f32>, blend: Blend, display: bool,
    texture: Option<Arc<Image>>,
});

implements!(Blend {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, std::hash::Hash, ThreadSafe, PanicSafe,
});
variants!(Blend { Add, Smoke, Alpha, Screen, Haze });

implements!(Turbulence { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Turbulence {
    strength: Curve<f32>, size: f32, octaves: u32, roughness: f32, stretch: f32, rise: f32,
    churn: f32,
});

implements!(Flicker { Clone, Copy, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Flicker { amount: f32, size: f32, rate: f32 });

implements!(Puff { Clone, Copy, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Puff { amount: f32, rate: f32 });

implements!(Orbit { Clone, std::fmt::Debug, PartialEq, Default, ThreadSafe, PanicSafe });
fields!(Orbit { radius: Curve<f32>, speed: Spread<f32> });

implements!(Shape { Clone, std::fmt::Debug, Default, PartialEq, ThreadSafe, PanicSafe });
variants!(Shape {
    Point, Box { size: Spread<[f32; 3]> }, Disc { radius: Spread<f32> },
    Ring { radius: Spread<f32> }, Sphere { radius: Spread<f32>, hollow: bool },
    Cone { radius: Spread<f32>, angle: Spread<f32> }, Line { length: Spread<f32> },
    Sheets { count: u32, radius: Spread<f32>, within: f32 },
});
functions!(<Shape> {
    fn cuboid(size: impl Into<Spread<[f32; 3]>>) -> Shape;
    fn disc(radius: impl Into<Spread<f32>>) -> Shape;
    fn ring(radius: impl Into<Spread<f32>>) -> Shape;
    fn sphere(radius: impl Into<Spread<f32>>) -> Shape;
    fn hollow_sphere(radius: impl Into<Spread<f32>>) -> Shape;
    fn cone(radius: impl Into<Spread<f32>>, angle: impl Into<Spread<f32>>) -> Shape;
    fn line(length: impl Into<Spread<f32>>) -> Shape;
    fn sheets(count: u32, radius: impl Into<Spread<f32>>, within: f32) -> Shape;
});

implements!(Spread<f32> {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, From<f32>, ThreadSafe, PanicSafe,
});
fields!(Spread<f32> { mean: f32, variance: f32 });
functions!(<Spread<f32>> {
    const fn new(mean: f32, variance: f32) -> Spread<f32>;
});

implements!(Spread<[f32; 3]> {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, From<[f32; 3]>, ThreadSafe, PanicSafe,
});
fields!(Spread<[f32; 3]> { mean: [f32; 3], variance: [f32; 3] });
functions!(<Spread<[f32; 3]>> {
    const fn new(mean: [f32; 3], variance: [f32; 3]) -> Spread<[f32; 3]>;
});

implements!(Key<f32> { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Key<f32> { at: f32, value: Spread<f32> });
functions!(<Key<f32>> {
    fn new(at: f32, value: impl Into<Spread<f32>>) -> Key<f32>;
});

implements!(Key<[f32; 3]> { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Key<[f32; 3]> { at: f32, value: Spread<[f32; 3]> });
functions!(<Key<[f32; 3]>> {
    fn new(at: f32, value: impl Into<Spread<[f32; 3]>>) -> Key<[f32; 3]>;
});

implements!(Curve<f32> { Clone, std::fmt::Debug, PartialEq, From<f32>, ThreadSafe, PanicSafe });
variants!(Curve<f32> {
    Constant(Spread<f32>), Linear { start: Spread<f32>, end: Spread<f32> }, Keys(Vec<Key<f32>>),
});
functions!(<Curve<f32>> {
    fn linear(start: impl Into<Spread<f32>>, end: impl Into<Spread<f32>>) -> Curve<f32>;
    fn keys(keys: impl IntoIterator<Item = (f32, f32)>) -> Curve<f32>;
});

implements!(Curve<[f32; 3]> {
    Clone, std::fmt::Debug, PartialEq, From<[f32; 3]>, ThreadSafe, PanicSafe,
});
variants!(Curve<[f32; 3]> {
    Constant(Spread<[f32; 3]>), Linear { start: Spread<[f32; 3]>, end: Spread<[f32; 3]> },
    Keys(Vec<Key<[f32; 3]>>),
});
functions!(<Curve<[f32; 3]>> {
    fn linear(
        start: impl Into<Spread<[f32; 3]>>,
        end: impl Into<Spread<[f32; 3]>>,
    ) -> Curve<[f32; 3]>;
    fn keys(keys: impl IntoIterator<Item = (f32, [f32; 3])>) -> Curve<[f32; 3]>;
});

/// `Spread` is exhaustive, so it can never have another field.
const fn spread_literal<T>(mean: T, variance: T) -> Spread<T> {
    Spread { mean, variance }
}
