//! What level of detail, culling and even sampling save, and what they cost in the picture. Prints
//! Markdown tables; with `--docs` it redraws the pictures of the docs.

mod births;
mod culling;
mod distance;
mod measure;
mod pictures;
#[path = "../support/mod.rs"]
mod support;

use measure::Study;
use support::{Bench, Section};

const SIZE: [u32; 2] = [1280, 720];
/// For the figures that take hundreds of pictures.
const SMALL: [u32; 2] = [640, 360];

fn main() -> std::process::ExitCode {
    let sections = [
        Section::new("lod", distance::lod),
        Section::new("cull", culling::quality),
        Section::new("pays", culling::speed),
        Section::new("smoke", culling::smoke),
        Section::new("unborn", culling::births),
        Section::new("births", births::for_equal_error),
        Section::new("ablation", culling::ablation),
        Section::new("field", distance::field),
        Section::new("pictures", pictures::side_by_side),
    ];
    support::main("detail", &sections)
}

impl Study {
    fn of(bench: &Bench, size: [u32; 2], seeds: u32, moments: u32) -> Self {
        Self { size: bench.size(size), seeds: bench.rounds(seeds), moments: bench.rounds(moments) }
    }

    fn describe(&self) -> String {
        let Self { size: [width, height], seeds, moments } = self;
        format!("{width}x{height}, bloom off, {moments} moments of each of {seeds} seeds")
    }
}
