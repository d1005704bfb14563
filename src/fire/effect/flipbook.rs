//! A texture that holds frames.

use super::keys::{key, keys};
use crate::base::bounds::Bounds;

const SIDE: Bounds = Bounds::new(1.0, 256.0);

keys! {
    /// Makes the layer's `texture` a grid of frames, which each particle plays from the top left.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Flipbook {
        keys:
        /// Frames in a row.
        columns: u32 = 8, key().within(SIDE).slider(1.0, 16.0);
        /// Rows of frames.
        rows: u32 = 8, key().within(SIDE).slider(1.0, 16.0);
        /// How many frames are used; 0 for all.
        frames: u32 = 0, key().within(Bounds::up_to(65_536.0)).slider(0.0, 256.0);
        /// Times that a particle plays them in its life.
        cycles: f32 = 1.0, key().within(Bounds::up_to(1e3)).slider(0.0, 8.0);
        /// Starts each particle at a frame of its own, up to this share of the way through.
        stagger: f32 = 0.0, key().share();
        /// The share of a frame's time over which it fades into the next.
        fade: f32 = 1.0, key().share();
    }
}
