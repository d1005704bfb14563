//! What burns, and all that the CPU knows of it. Nothing here uses the GPU.

mod check;
mod clock;
pub(crate) mod collider;
mod colliding;
mod control;
pub mod effect;
mod effects_in_use;
mod emitter;
mod fires;
pub mod flow;
pub(crate) mod history;
mod instance;
mod lighting;
pub(crate) mod mesh;
mod move_log;
pub(crate) mod particles;
mod pose;
mod post;
mod query;
mod revision;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod steering;
mod surface;
mod track;

pub use collider::{Collider, ColliderId, ColliderShape};
pub use control::{Controls, Keyframe, Keyframes};
pub use emitter::{Emitter, Waypoint};
pub use fires::Fires;
pub(crate) use instance::Fire;
pub use instance::FireId;
pub use lighting::{Lighting, Sun};
pub use mesh::Mesh;
pub use post::{Post, Tonemap};
pub use query::Heat;
pub use settings::{Detail, Importance, Lod, Sampling, Settings};
