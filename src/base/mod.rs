//! What every other folder builds on: errors, limits, files, images and cameras.

pub mod aabb;
pub mod bounds;
pub mod camera;
pub mod error;
pub mod field;
pub mod files;
pub mod image;
pub mod layout;
pub mod limits;
pub mod rotation;
