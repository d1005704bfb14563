//! Pictures, animations and flipbooks as files.
//!
//! Encoders return bytes, and [`write_atomic`] puts bytes in a file whole or not at all.

mod alpha;
mod animation;
mod atomic;
mod flipbook;
mod palette;
mod period;
mod still;

pub use alpha::{Alpha, to_8_bit};
pub use animation::{MAX_GIF_FPS, encode_apng, encode_gif};
pub use atomic::{check_writable, write_atomic, write_atomic_with};
pub use flipbook::{Flipbook, Sheet};
pub use period::make_periodic;
pub use still::{Picture, encode_exr, encode_png, write_png};
