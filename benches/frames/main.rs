//! What a frame costs, and how that grows. Prints Markdown tables, and writes JSON and plots to
//! `target/bench`.

mod counts;
mod features;
mod growth;
mod parts;
mod peer;
mod plume;
#[path = "../support/mod.rs"]
mod support;

use support::Section;

const SIZE: [u32; 2] = [1280, 720];

fn main() -> std::process::ExitCode {
    let sections = [
        Section::new("plume", plume::paths),
        Section::on_request("peer", peer::race),
        Section::new("passes", parts::passes),
        Section::new("particles", growth::particles),
        Section::new("emitters", growth::emitters),
        Section::new("pixels", growth::pixels),
        Section::new("coverage", plume::coverage),
        Section::new("floor", parts::floor),
        Section::new("smoke", features::smoke),
        Section::new("flow", features::flow),
        Section::new("colliders", features::colliders),
        Section::new("meshes", features::meshes),
        Section::new("counts", counts::steady_frames),
        Section::new("memory", plume::memory),
    ];
    support::main("frames", &sections)
}
