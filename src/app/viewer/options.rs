//! What the command line asks of the viewer.

use std::path::PathBuf;

use pyrelight::{Draw, Source};

/// What to show, and how.
pub struct Options {
    pub source: Source,
    /// `KEY=VALUE` edits, which are shown but never saved.
    pub overrides: Vec<String>,
    /// The window's size in pixels.
    pub size: Option<[u32; 2]>,
    pub draw: Draw,
    pub adapter: Option<String>,
    /// A folder of shaders to use and to watch.
    pub shaders: Option<PathBuf>,
    pub target_fps: Option<f32>,
}
