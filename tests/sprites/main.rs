//! The sprite layer, judged by its pictures.

#[cfg(feature = "export")]
mod actors;
mod depth;
mod front;
mod ground;
mod host;
mod light;
mod support;
#[cfg(all(feature = "export", feature = "import"))]
mod tiled;
