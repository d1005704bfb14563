//! Scene files, through the public API and without a GPU.

mod bad_input;
mod effects;
#[cfg(feature = "import")]
mod foreign;
mod idle;
mod limits;
mod manual;
mod models;
mod mutation;
mod ordinary;
mod overrides;
#[cfg(feature = "images")]
mod pictures;
#[cfg(feature = "export")]
mod reference;
#[cfg(feature = "export")]
mod schema;
mod spread;
mod support;
