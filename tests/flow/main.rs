//! The gas solver and its tables. None of this needs a GPU.

mod files;
mod limits;
mod motion;
mod repeatability;
mod support;
