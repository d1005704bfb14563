//! The scenes of the race. The peer includes this file, so that both programs draw the same ones.

use pyrelight::{Result, Scene, Source, limits::MAX_BUDGET};

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Plume,
    Flame,
}

impl Workload {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plume => "plume",
            Self::Flame => "flame",
        }
    }

    /// The births a second that keep `alive` particles alive.
    pub fn rate(self, alive: u32) -> f32 {
        let mean_life = match self {
            Self::Plume => 1.0,
            Self::Flame => 0.3 * (1.0 - 0.33 / 2.0),
        };
        alive as f32 / mean_life
    }

    /// A particle's width at its death, from that at its birth.
    pub fn end_size(self, size: f32) -> f32 {
        size * if self == Self::Plume { 0.5 } else { 1.5 }
    }

    /// Fully grown, with steps and even sampling, and thinned by nothing.
    pub fn scene(self, alive: u32, size: f32) -> Result<Scene> {
        let (layer, end) = (format!("effect.{}.flame", self.name()), self.end_size(size));
        let mut overrides = vec![
            "time=2.0".into(),
            format!("detail={{ sampling = 'even', lod = false, budget = {MAX_BUDGET} }}"),
            format!("{layer}.rate={}", self.rate(alive)),
            format!("{layer}.size={{ start = {size}, end = {end} }}"),
        ];
        let source = match self {
            Self::Plume => {
                // Too slight to see, but it makes the layer take steps, as real fire must.
                overrides.push(format!("{layer}.drag=1e-9"));
                Source::builtin("plume")?
            }
            Self::Flame => Source::new("flame", include_str!("flame.toml")),
        };
        Scene::parse(&source, &overrides)
    }
}
