//! Where a view is drawn, and how.

use wgpu::{Texture, TextureFormat as Format, TextureSampleType, TextureUsages, TextureView};

use super::fog::Fog;
use crate::{
    base::{
        bounds::Bounds,
        camera::Camera,
        error::{Error, Result},
    },
    fire::Post,
};

const FLOAT_BLENDING: wgpu::Features = wgpu::Features::FLOAT32_BLENDABLE
    .union(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

/// Where a view is drawn. The fire is blended over what `color` holds: smoke hides it, and flame
/// never darkens it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target<'a> {
    /// An 8-bit, 10-bit or float texture of the camera's size. It may be multisampled.
    pub color: &'a TextureView,
    /// The format of `color`. Set it if the view's differs from its texture's.
    pub format: wgpu::TextureFormat,
    /// For split screen: the textures are larger than the camera's picture, whose top left pixel
    /// goes here. The rest of `color` is left as it is.
    pub corner: Option<[u32; 2]>,
    /// The size of the picture that [`Renderer::render`](crate::Renderer::render) draws from
    /// `corner`. By default it reaches the far edges of `color`.
    pub extent: Option<[u32; 2]>,
    /// Receives a multisampled `color`.
    pub resolve: Option<&'a TextureView>,
    /// The depth of the host's scene, which hides the fire. It needs `TEXTURE_BINDING`, and for a
    /// depth-stencil format a view of the depth aspect alone.
    pub depth: Option<&'a TextureView>,
    /// The host's scene in linear light. Heat haze bends it, `post` applies to it as well, and the
    /// result replaces `color`.
    pub backdrop: Option<&'a TextureView>,
    /// Use [`Post::LINEAR`] to do the post-processing yourself.
    pub post: Post,
    /// Clears `color` first, to this linear RGB and alpha.
    pub clear: Option<[f32; 4]>,
    /// Whether a target that is neither sRGB nor float holds linear values. Usually it holds
    /// display values, and gets them.
    pub linear: bool,
    /// Makes [`Renderer::render`](crate::Renderer::render) leave out the scene's background, and
    /// [`Renderer::draw`](crate::Renderer::draw) keep the alpha of a premultiplied `backdrop`.
    pub transparent: bool,
    /// The fog that the host's scene has.
    pub fog: Option<Fog>,
    /// Draws only what lies between these depths, in metres in front of the camera. Ranges that
    /// meet add up to the whole, if the farthest is drawn first. Either end may be infinite.
    pub range: Option<[f32; 2]>,
    /// For TAA and upscalers: where the fire's motion is written.
    pub motion: Option<MotionVectors<'a>>,
    /// For TAA and upscalers: a mask such as `R8Unorm`, of the size of `color`. It is raised to the
    /// share of each pixel that the fire makes.
    pub reactive: Option<&'a TextureView>,
    /// Writes display values whatever the format.
    pub(crate) encoded: bool,
    /// The backdrop is premultiplied, and `clear` shows through it.
    pub(crate) has_open_backdrop: bool,
}

/// A host's motion vectors. The fire writes its own over them, wherever it shows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MotionVectors<'a> {
    /// `Rg16Float` or `Rgba16Float`, of the size of the target's `color`.
    pub vectors: &'a TextureView,
    /// The camera of the last frame, with any jitter that this frame's has.
    pub previous: Camera,
    /// The time since the last frame.
    pub seconds: f32,
    /// Multiplies each vector. At 1 it is the place now less the place then, in shares of the
    /// camera's picture, with y down.
    pub scale: [f32; 2],
}

impl<'a> MotionVectors<'a> {
    /// With a `scale` of 1.
    pub fn new(vectors: &'a TextureView, previous: Camera, seconds: f32) -> Self {
        Self { vectors, previous, seconds, scale: [1.0; 2] }
    }

    fn check(&self) -> Result<()> {
        self.previous.check()?;
        Bounds::SIGNED.check("motion.seconds", self.seconds)?;
        Ok(self.scale.iter().try_for_each(|&by| Bounds::SIGNED.check("motion.scale", by))?)
    }
}

impl<'a> Target<'a> {
    /// Draws over `color` with the default [`Post`], and no depth.
    pub fn new(color: &'a TextureView) -> Self {
        Self {
            color,
            format: color.texture().format(),
            corner: None,
            extent: None,
            resolve: None,
            depth: None,
            backdrop: None,
            post: Post::default(),
            clear: None,
            linear: false,
            transparent: false,
            fog: None,
            range: None,
            motion: None,
            reactive: None,
            encoded: false,
            has_open_backdrop: false,
        }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.color.texture().width(), self.color.texture().height()]
    }

    /// That of a whole world's picture.
    pub(crate) fn picture_size(&self) -> Result<[u32; 2]> {
        let ([width, height], [x, y]) = (self.size(), self.corner.unwrap_or_default());
        if x >= width || y >= height {
            let cause = format!("the corner ({x}, {y}) is outside the {width}x{height} target");
            return Err(Error::invalid(cause));
        }
        Ok(self.extent.unwrap_or([width - x, height - y]))
    }

    pub(super) fn is_float(&self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        matches!(self.format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
    }

    /// Whether the shader must apply the sRGB curve itself.
    pub(super) fn needs_encoding(&self) -> bool {
        self.encoded || !(self.linear || self.is_float() || self.format.is_srgb())
    }

    /// wgpu would find most of these only when the host finishes its encoder, and panic there.
    pub(super) fn check(&self, camera: &Camera, device: &wgpu::Device) -> Result<()> {
        self.post.check()?;
        self.fog.as_ref().map_or(Ok(()), Fog::check)?;
        self.motion.as_ref().map_or(Ok(()), MotionVectors::check)?;
        if let Some([near, far]) = self.range.filter(|range| !range.is_sorted()) {
            return Err(Error::invalid(format!(
                "the target's range is {near} to {far}, but must run from near to far"
            )));
        }
        let blends = self.clear.is_none() && self.backdrop.is_none();
        if blends
            && self.format == Format::Rgba32Float
            && !device.features().intersects(FLOAT_BLENDING)
        {
            return Err(Error::invalid(
                "an Rgba32Float target needs `clear`, `backdrop` or the feature FLOAT32_BLENDABLE",
            ));
        }
        // There it would read as zero, and silently hide every fire.
        let is_multisampled = self.depth.is_some_and(|depth| depth.texture().sample_count() > 1);
        if is_multisampled && device.adapter_info().backend == wgpu::Backend::Gl {
            return Err(Error::invalid("wgpu's GL backend cannot read a multisampled depth"));
        }
        self.check_fit(camera)?;
        let sample_type = self.format.sample_type(None, None);
        if !matches!(sample_type, Some(TextureSampleType::Float { .. })) {
            return Err(Error::invalid(format!("{:?} is not a colour format", self.format)));
        }
        let attached = (TextureUsages::RENDER_ATTACHMENT, "RENDER_ATTACHMENT");
        let bound = (TextureUsages::TEXTURE_BINDING, "TEXTURE_BINDING");
        for (name, view, (usage, usage_name)) in [
            ("color", Some(self.color), attached),
            ("resolve", self.resolve, attached),
            ("depth", self.depth, bound),
            ("backdrop", self.backdrop, bound),
            ("motion", self.motion.map(|motion| motion.vectors), attached),
            ("reactive", self.reactive, attached),
        ] {
            let Some(texture) = view.map(TextureView::texture) else { continue };
            let ([w, h], [width, height]) = ([texture.width(), texture.height()], self.size());
            if [w, h] != self.size() {
                return Err(Error::invalid(format!(
                    "the target's {name} is {w}x{h}, but its color is {width}x{height}"
                )));
            }
            if !texture.usage().contains(usage) {
                return Err(Error::invalid(format!(
                    "the target's {name} needs {usage_name} usage"
                )));
            }
        }
        self.check_kinds()
    }

    fn check_fit(&self, camera: &Camera) -> Result<()> {
        let ([w, h], [width, height]) = (self.size(), camera.size);
        let cause = match self.corner {
            None if [w, h] != camera.size => String::new(),
            Some([x, y]) if x.saturating_add(width) > w || y.saturating_add(height) > h => {
                format!(" from the corner ({x}, {y})")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!(
            "the target's color is {w}x{h}, but its camera is {width}x{height}{cause}"
        )))
    }

    fn check_kinds(&self) -> Result<()> {
        let color = self.color.texture();
        let fits = |texture: &Texture| {
            texture.format().remove_srgb_suffix() == self.format.remove_srgb_suffix()
        };
        let [resolve, depth, backdrop] =
            [self.resolve, self.depth, self.backdrop].map(|view| view.map(TextureView::texture));
        let is_plain =
            |texture: &Texture| texture.sample_count() == 1 && texture.format().has_color_aspect();
        let is_other_than = |view: Option<&TextureView>, formats: &[Format]| {
            view.map(TextureView::texture)
                .is_some_and(|it| it.sample_count() > 1 || !formats.contains(&it.format()))
        };
        let vectors = self.motion.map(|motion| motion.vectors);
        let masks = [Format::R8Unorm, Format::R16Float, Format::Rgba8Unorm, Format::Rgba16Float];
        let fault = if !fits(color) {
            "format is not that of its color"
        } else if resolve.is_some() && color.sample_count() == 1 {
            "resolve needs a multisampled color"
        } else if resolve.is_some_and(|resolve| !is_plain(resolve) || !fits(resolve)) {
            "resolve must have one sample and the format of its color"
        } else if depth.is_some_and(|depth| !depth.format().has_depth_aspect()) {
            "depth must have a depth format"
        } else if backdrop.is_some_and(|backdrop| !is_plain(backdrop)) {
            "backdrop must have one sample and a colour format"
        } else if backdrop.is_some_and(|backdrop| backdrop == color || Some(backdrop) == resolve) {
            "backdrop cannot be the texture that is drawn to"
        } else if is_other_than(vectors, &[Format::Rg16Float, Format::Rgba16Float]) {
            "motion must have one sample, and be Rg16Float or Rgba16Float"
        } else if is_other_than(self.reactive, &masks) {
            "reactive must have one sample, and be R8Unorm, R16Float, Rgba8Unorm or Rgba16Float"
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("the target's {fault}")))
    }
}

/// How particles become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Draw {
    /// The better path for each layer, chosen from the effect and never from a timing.
    #[default]
    Auto,
    /// A compute pass whose cost follows particles plus pixels, not overdraw. Textured, sorted and
    /// haze layers still go to the rasteriser, as do wide particles where there is depth.
    Splat,
    /// The rasteriser.
    Quads,
}

/// What a frame shows. The debug views run from blue, for least, through green to red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// The picture itself.
    #[default]
    Fire,
    /// The chance that culling draws a particle.
    Importance,
    /// The curvature factor of importance.
    Curvature,
    /// The share of births that exist.
    Lod,
    /// Particles over a pixel, from 1 to 1,024 on a logarithmic scale.
    Overdraw,
}
