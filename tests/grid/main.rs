//! Lines, maps and paths, through the public API.

mod allocation;
mod corpus;
mod faults;
mod lines;
mod maps;
mod paths;
mod regions;
mod support;
