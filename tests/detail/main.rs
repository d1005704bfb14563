//! Level of detail, the budget, culling and the debug views. The figures are measured by the code
//! of `benches/detail`, over fewer frames.

#![cfg(feature = "flip")]

mod budget;
mod cameras;
mod figures;
#[path = "../../benches/detail/measure/mod.rs"]
mod measure;
mod support;
mod views;
