//! Real Bevy apps without a window, and the pictures that they draw.

mod assets;
mod cameras;
mod entities;
mod examples;
mod game;
mod lighting;
mod meshes;
mod picture;
mod server;
