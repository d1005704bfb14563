//! What every other folder builds on: errors, limits, files, images and cameras.

pub mod bounds;
pub mod camera;
pub mod error;
pub mod files;
pub mod image;
pub mod layout;
pub mod limits;
