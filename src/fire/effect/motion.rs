//! What the CPU must know of a layer's forces.

use crate::base::aabb::Aabb;

/// What a key of type `T` does to particles.
pub(crate) struct Force<T> {
    /// The function of `forces.wgsl` that gives its acceleration. `None` if the step applies the
    /// key in some other way.
    pub function: Option<&'static str>,
    /// False if a particle keeps one acceleration for life under it.
    pub needs_steps: fn(&T) -> bool,
    /// Adds the most that it can do.
    pub bound: fn(&T, &mut Motion),
}

/// What all the forces of a layer can do together.
#[derive(Default)]
pub(crate) struct Motion {
    /// Without steps, a particle's place follows from its birth by a formula.
    pub needs_steps: bool,
    /// The WGSL functions whose accelerations the step sums.
    pub functions: Vec<&'static str>,
    pub force: Aabb,
    /// The least and the greatest.
    pub mass: [f32; 2],
    pub drag: [f32; 2],
    pub acceleration: Aabb,
    /// The greatest speed along an axis at which turbulence carries a particle.
    pub turbulence: f32,
    /// The same for a solved flow.
    pub flow: f32,
    /// The greatest distance from the axis, if particles orbit it.
    pub orbit: Option<f32>,
    /// Particles swing through the axis, to as far on its other side.
    pub swings: bool,
    pub bounces: bool,
}

impl Motion {
    pub fn add<T>(&mut self, force: Option<Force<T>>, value: &T) {
        let Some(force) = force else { return };
        if (force.needs_steps)(value) {
            self.needs_steps = true;
            self.functions.extend(force.function);
        }
        (force.bound)(value, self);
    }

    pub fn accelerate(&mut self, by: Aabb) {
        self.acceleration = self.acceleration.plus(by);
    }
}
