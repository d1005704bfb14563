//! The panels, driven by made-up input with no window.

mod forms;
mod handles;
mod harness;
mod keys;
