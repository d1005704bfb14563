//! What makes a burning particle absorb light too.

use super::{
    keys::{key, keys},
    value::Curve,
};
use crate::base::bounds::Bounds;

keys! {
    /// Makes a particle that adds light absorb it too, so that it can burn and then turn to smoke.
    /// Where it is thick, it shows `color` × `alpha` / `depth`, and the light that it scatters.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Soot {
        keys:
        /// Optical depth at the particle's centre.
        depth: Curve<f32> = 0.05.into(), key().draw(50).within(Bounds::LIGHT).log_slider(0.001, 2.0);
        /// The share of the light of the sun, the sky and fires that it scatters.
        albedo: [f32; 3] = [0.1; 3], key().color().share();
    }
}
