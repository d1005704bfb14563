//! Saving and loading `Fires`.
//!
//! A save is a version, a checksum and the state as postcard bytes. The state holds floats that must
//! come back to the last bit, which text formats do not promise.

mod assets;
mod colliders;
mod envelope;
mod fire;
mod layer;
mod state;
