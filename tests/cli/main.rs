//! The commands, run as a user runs them.

#![cfg(feature = "cli")]

mod bake;
mod catalog;
mod files;
mod import;
mod manual;
mod messages;
mod path;
mod render;
mod resume;
mod simulate;
mod support;
