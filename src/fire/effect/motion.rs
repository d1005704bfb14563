//! What the CPU must know of a layer's forces.

use glam::Vec3;

use crate::base::aabb::Aabb;

/// A particle that the CPU traces: the twin of `Moving` in `forces.wgsl`.
#[derive(Clone, Copy)]
pub(crate) struct Moving {
    pub place: Vec3,
    pub axis: Vec3,
    pub step_seconds: f32,
    /// Picks its value of a key that varies, from -1 to 1.
    pub draw: f32,
}

/// The name of a function of `forces.wgsl`, and the same for the CPU's heat, light and bounds.
pub(crate) type Acceleration<T> = (&'static str, fn(&T, Moving) -> Vec3);

/// What a key of type `T` does to particles.
pub(crate) struct Force<T> {
    /// `None` if the step applies the key in some other way.
    pub acceleration: Option<Acceleration<T>>,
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
    twins: Vec<Box<dyn Fn(Moving) -> Vec3>>,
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
    pub fn add<T: Clone + 'static>(&mut self, force: Option<Force<T>>, value: &T) {
        let Some(force) = force else { return };
        if (force.needs_steps)(value) {
            self.needs_steps = true;
            if let Some((name, twin)) = force.acceleration {
                let value = value.clone();
                self.functions.push(name);
                self.twins.push(Box::new(move |moving| twin(&value, moving)));
            }
        }
        (force.bound)(value, self);
    }

    /// The sum that the WGSL `functions` give.
    pub fn accelerations(&self, moving: Moving) -> Vec3 {
        self.twins.iter().map(|twin| twin(moving)).sum()
    }

    pub fn accelerate(&mut self, by: Aabb) {
        self.acceleration = self.acceleration.plus(by);
    }
}
