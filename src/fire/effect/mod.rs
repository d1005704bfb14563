//! What a fire is: plain values, with no file or GPU in sight.

mod advection;
mod attractor;
mod blend;
mod check;
pub(crate) mod flat;
mod flicker;
mod forces;
pub(crate) mod keys;
mod layer;
mod layers;
pub(crate) mod motion;
mod orbit;
pub(crate) mod shape;
pub(crate) mod sheet;
mod soot;
mod turbulence;
mod value;
mod wrinkles;

pub use advection::Advection;
pub use attractor::Attractor;
pub use blend::Blend;
pub use flicker::{Flicker, Puff};
pub use layer::Layer;
pub use layers::Effect;
pub use orbit::Orbit;
pub use shape::Shape;
pub use sheet::Sheet;
pub use soot::Soot;
pub use turbulence::Turbulence;
pub use value::{Curve, Key, Spread};
pub use wrinkles::Wrinkles;
