//! Solids that particles cannot pass.

mod body;
mod near;
mod set;
mod shape;

#[cfg(feature = "serde")]
pub(crate) use body::Body;
pub(crate) use body::Placement;
pub(crate) use near::{NearCollider, NearColliders};
pub use set::ColliderId;
pub(crate) use set::Colliders;
pub use shape::{Collider, ColliderShape};
