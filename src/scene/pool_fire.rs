//! A round fire from its real size and power: the `burner`, with its flow scaled to fit.

use std::sync::Arc;

use super::Source;
use crate::{
    base::{bounds::Bounds, error::Result},
    fire::effect::Effect,
};

/// In metres, and in kilowatts.
const DIAMETERS: Bounds = Bounds::new(0.02, 30.0);
const POWERS: Bounds = Bounds::new(0.05, 1e7);
/// The diameter of the flow `pool`, and the height of the flame that rides it unscaled.
const BURNER: [f64; 2] = [0.37, 0.84];
/// Heskestad's formula runs about this much under NIST's measurements.
const HEIGHT_CORRECTION: f64 = 1.09;

/// The height that the flame passes half the time. A weak, wide fire breaks up into flamelets, for
/// which the formula gives zero or less.
fn flame_height(diameter: f64, power: f64) -> f64 {
    let heskestad = 0.235 * power.powf(0.4) - 1.02 * diameter;
    (HEIGHT_CORRECTION * heskestad).clamp(0.25 * diameter, 30.0 * diameter)
}

/// To three figures, as a person would type it.
fn short(value: f64) -> String {
    format!("{:?}", format!("{value:.2e}").parse::<f64>().unwrap_or(value))
}

fn scene_text(diameter: f64, power: f64) -> String {
    let height = flame_height(diameter, power);
    let (wide, tall) = (diameter / BURNER[0], height / BURNER[1]);
    // Froude's law: times and speeds both grow as the root of the height.
    let slow = tall.sqrt();
    let detail = (wide * tall).sqrt();
    let count = (4.0 * wide / tall).round().clamp(3.0, 24.0);
    let view = (1.15 * height).max(0.7 * diameter);

    let [time, eye, distance, target] =
        [3.2 * slow, 0.57 * view, 2.6 * view, 0.65 * view].map(short);
    let [rate, life, drag, cooling] = [9e5 / slow, 0.6 * slow, 4.0 / slow, 7.0 / slow].map(short);
    let [radius, within, floor] =
        [0.14 * wide / count.sqrt(), 0.465 * diameter, 0.012 * tall].map(short);
    let [swirl, late_swirl, swirl_rise, rise, churn] =
        [0.16 * slow, 0.02 * slow, 0.4 * slow, 2.6 * slow, 3.0 / slow].map(short);
    let [eddy, wrinkle, size] = [0.07, 0.105, 0.006].map(|metres| short(metres * detail));
    let [first, second, third] = [0.005, 0.009, 0.014].map(|metres| short(metres * detail));
    let [scale, stretch, height] = [wide, tall / wide, height].map(short);
    format!(
        r#"# A round fire {diameter} m across at {power} kW, whose flame is about {height} m high.
format = 1
time = {time}

[camera]
position = [0.0, {eye}, {distance}]
target = [0.0, {target}, 0.0]
fov = 33.0

[post]
bloom = 0.015

[[emitter]]
effect = "fire"

# Rings of gas rise as thin sheets, which the solved flow necks, rolls up and tears.
[effect.fire.flame]
rate = {rate}
life = {life}
shape = {{ kind = "sheets", count = {count}, radius = {radius}, within = {within} }}
position = [0.0, {floor}, 0.0]
drag = {drag}
turbulence = {{ strength = [[0.0, {swirl}], [0.15, {late_swirl}]], size = {eddy}, octaves = 2, roughness = 0.5, stretch = 1.3, rise = {swirl_rise}, churn = {churn} }}
wrinkles = {{ depth = [[0.0, {first}], [0.15, {second}], [0.6, {third}]], size = {wrinkle}, rise = {rise}, churn = {churn} }}
size = {size}
sheet = {{ growth = 4 }}
color = [1.0, 0.7, 0.3]
alpha = [[0.0, 0.0], [0.05, 0.12], [0.2, 0.32], [0.9, 0.36], [1.0, 0.0]]
soot = {{ depth = [[0.0, 0.0], [0.2, 0.2], [0.9, 0.2], [1.0, 0.0]], albedo = 0.0 }}

[effect.fire.flame.flow]
table = "pool"
scale = {scale}
stretch = {stretch}
substeps = 3
cooling = {cooling}
out = 0.46
temperature = [[0.46, 1400], [0.62, 1850], [0.72, 2450], [0.82, 1900], [1.0, 1800]]
alpha = [[0.46, 0.0], [0.48, 2.6], [0.62, 1.1], [0.72, 1.1], [0.82, 0.65], [1.0, 0.7]]
soot = [[0.46, 0.0], [0.48, 1.3], [0.72, 0.8], [1.0, 0.8]]
"#
    )
}

impl Source {
    /// A scene of one round fire at the origin, `diameter` metres across, that releases `power`
    /// kilowatts. Its flame has the height and the speed of a real one.
    pub fn pool_fire(diameter: f64, power: f64) -> Result<Self> {
        DIAMETERS.check("diameter", diameter)?;
        POWERS.check("power", power)?;
        Ok(Self::new("fire", scene_text(diameter, power)))
    }
}

impl Effect {
    /// The effect of [`Source::pool_fire`].
    pub fn pool_fire(diameter: f64, power: f64) -> Result<Arc<Self>> {
        Self::from_toml(Source::pool_fire(diameter, power)?.text())
    }
}
