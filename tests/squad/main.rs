//! Squads and monsters, through the public API.

mod allocation;
mod classic;
mod crowds;
mod faults;
mod input;
mod monsters;
mod optimal;
mod support;
