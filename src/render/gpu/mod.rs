//! A thin layer over wgpu: shaders by name, cached pipelines and bind groups, timers, read-back.

mod adapter;
mod commands;
mod device;
mod errors;
mod library;
mod memory;
mod pipeline;
mod readback;
mod resource;
mod shader;
mod stages;
mod table;
mod timer;
mod uniforms;

pub use adapter::{adapters, open_device, useful_features};
pub(crate) use commands::{Commands, ComputePass};
pub(crate) use device::Gpu;
pub(crate) use errors::wait;
pub(crate) use library::Library;
pub(crate) use memory::GrowingBuffer;
pub(crate) use readback::{Mapping, Readback};
pub(crate) use resource::{Buffer, Resource, Texture};
pub(crate) use shader::{Program, Shaders, Variant, shader_files};
pub(crate) use stages::{Raster, Stages};
pub(crate) use table::Table;
pub use timer::{PassTime, Timings};
