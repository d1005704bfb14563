//! The simulation and the renderer, on a real adapter and through the public API.
#![cfg(all(feature = "flip", feature = "export", feature = "serde"))]

mod births;
mod children;
mod colliders;
mod compositing;
mod controls;
mod cost;
mod detail;
mod emission;
mod extremes;
mod frames;
mod general;
mod glare;
mod golden;
mod handles;
mod heat;
mod host;
mod instancing;
mod light;
mod look;
mod motion;
mod pool_fires;
mod precompile;
mod questions;
mod realism;
mod refusals;
mod replay;
mod rollback;
mod saving;
mod smoke;
mod steering;
mod support;
mod surfaces;
mod targets;
mod visibility;
