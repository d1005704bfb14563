//! Particle Designer emitters, from the file to the particles.
#![cfg(feature = "import")]

mod agreement;
mod containers;
mod faults;
mod model;
mod particles;
mod settings;
mod support;
mod textures;
