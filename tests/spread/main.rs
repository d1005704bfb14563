//! Fire that spreads over fuel. None of these tests needs a GPU.

mod barriers;
mod history;
mod input;
mod queries;
#[cfg(feature = "serde")]
mod save;
mod shape;
mod support;
