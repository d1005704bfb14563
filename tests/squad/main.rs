//! Squads and monsters, through the public API.

mod allocation;
mod classic;
mod crowds;
mod danger;
mod deadlock;
mod faults;
mod input;
mod members;
mod monsters;
mod optimal;
#[cfg(feature = "serde")]
mod saving;
mod steering;
mod support;
