//! Constants that let many layers share one pipeline.
//!
//! Code for a feature that a layer lacks costs time for each particle, but every variant costs time
//! to compile. So passes with few threads have the common features compiled in, and zeros in the
//! layer's numbers switch them off. Those are all births, and every pass of a sparse layer.

use crate::fire::effect::Effect;

/// The optional keys and tables that general shaders always have.
pub(super) const OPTIONS: [&str; 5] = ["flicker", "puff", "turbulence", "bounce", "temperature"];
/// The curves for which they allow variance, and at least so many keys.
pub(super) const CURVES: [&str; 6] =
    ["buoyancy", "turbulence.strength", "size", "color", "alpha", "temperature"];
pub(super) const CURVE_KEYS: u32 = 4;
/// The least that they have of turbulence.
pub(super) const OCTAVES: u32 = 3;
/// The kinds of shape that need no table, and so share the birth pass.
pub(super) const SHAPES: [&str; 10] =
    ["point", "box", "hollow_box", "disc", "ring", "shell", "ball", "cone", "line", "sheets"];

/// A sparse layer has at most so many particles, and this share of its effect's.
const MOST_PARTICLES: f64 = 10_000.0;
const MOST_SHARE: f64 = 1.0 / 32.0;

/// Whether a layer takes next to none of its effect's time, as embers do. Only the effect decides
/// this, so a particle takes all its steps with one shader.
pub(super) fn is_sparse(effect: &Effect, index: usize) -> bool {
    let all: f64 = (0..effect.layers.len()).map(|index| effect.particles(index)).sum();
    effect.particles(index) <= MOST_PARTICLES.min(MOST_SHARE * all)
}

/// The WGSL function that places a birth in a shape of this `kind`.
pub(super) fn site_function(kind: &str) -> String {
    let case = |(index, kind)| format!("case {index}u {{ return site_in_{kind}(s); }} ");
    let body = if SHAPES.contains(&kind) {
        let cases: String = SHAPES.iter().enumerate().skip(1).map(case).collect();
        format!("switch layer.shape {{ {cases}default {{ return site_in_{}(s); }} }}", SHAPES[0])
    } else {
        format!("return site_in_{kind}(s);")
    };
    format!("fn site_in_shape(s: ShapeDraw) -> Site {{ {body} }}\n")
}
