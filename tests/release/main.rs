//! What release 0.1.0 promised: its API, commands and flags keep working, and its files still open.
//!
//! Nothing in this folder is ever edited to suit a change. If a test here fails, mend the change.

#[cfg(feature = "cli")]
mod api;
#[cfg(feature = "cli")]
mod commands;
mod features;
#[cfg(feature = "cli")]
mod files;
