//! The entry points and the fixed-function state that make a pipeline of a shader.

/// The fixed-function state of a draw. Vertices are pulled from storage, as triangle lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Raster {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub format: wgpu::TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    pub samples: u32,
    /// Colour attachments, all of one format and blend.
    pub targets: usize,
    /// The test against a `Depth32Float` attachment, and whether it is written.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
}

impl Raster {
    /// Entry points `vertex` and `fragment`, replacing the pixels of a plain target.
    pub const fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            vertex: "vertex",
            fragment: "fragment",
            format,
            blend: None,
            samples: 1,
            targets: 1,
            depth: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stages {
    Compute(&'static str),
    Raster(Raster),
}
