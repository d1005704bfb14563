//! Pictures, animations and flipbooks as files. It needs the `export` feature.
//!
//! Encoders return bytes, and [`write_atomic`] puts bytes in a file whole or not at all.

#[cfg(feature = "flip")]
pub(crate) mod compare;
pub(crate) mod headless;
mod pixels;
mod stylize;

#[cfg(feature = "export")]
mod alpha;
#[cfg(feature = "export")]
mod animation;
#[cfg(feature = "export")]
mod atomic;
#[cfg(feature = "export")]
mod color_table;
#[cfg(feature = "export")]
mod flipbook;
#[cfg(feature = "export")]
mod period;
#[cfg(feature = "export")]
mod still;

#[cfg(feature = "export")]
pub use alpha::{Alpha, to_8_bit};
#[cfg(feature = "export")]
pub use animation::{MAX_GIF_FPS, encode_apng, encode_gif};
#[cfg(feature = "export")]
pub use atomic::{check_writable, write_all_atomic, write_atomic, write_atomic_with};
#[cfg(feature = "export")]
pub use flipbook::{Engine, Flipbook, Map, MapSheet, Sheet, SheetPaths};
#[cfg(feature = "export")]
pub use period::{check_loop, make_periodic};
#[cfg(feature = "export")]
pub use still::{Picture, encode_exr, encode_png, write_png};
