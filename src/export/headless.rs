//! Rendering to images in memory, on a device of its own.

use std::sync::{Arc, Mutex};

use wgpu::{TextureFormat, TextureUsages};

use super::{pixels, stylize::Stylizer};
use crate::{
    base::{
        error::{Error, Result},
        image::Image,
    },
    fire::{Post, Tonemap},
    render::{
        Particle, Target,
        gpu::{Mapping, Readback, Texture, open_device, wait},
    },
    world::{Renderer, World},
};

/// Renders worlds to images without a window. It applies a scene's `[style]` and palette, except to
/// linear light.
pub struct Headless {
    renderer: Renderer,
    adapter: wgpu::AdapterInfo,
    target: Option<Texture>,
    /// The first error that wgpu reported outside any call of ours.
    fault: Arc<Mutex<Option<String>>>,
}

/// An image that the GPU may still be drawing.
pub struct PendingImage {
    size: [u32; 2],
    pieces: Vec<Mapping>,
    /// A styled image, which is finished on the CPU at once.
    ready: Option<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Opaque,
    /// Before the tone curve.
    Linear,
    Transparent,
    /// After the tone curve, and before the sRGB curve.
    #[cfg_attr(not(feature = "export"), expect(dead_code))]
    TransparentLinear,
    /// Transparent, for a style: a glow would only swell its shapes.
    WithoutBloom,
}

impl Headless {
    /// Opens the best adapter, or the best whose name or backend contains `adapter`. It honours
    /// `WGPU_BACKEND`.
    pub fn new(adapter: Option<&str>) -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let (_, device, queue) = open_device(&wgpu::Instance::new(descriptor), adapter, None)?;
        Ok(Self::on_device(&device, &queue))
    }

    /// Uses `device`, and takes over its handlers for errors and for loss.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let fault = Arc::new(Mutex::new(None));
        let report = {
            let fault = fault.clone();
            move |cause: String| {
                drop(fault.lock().map(|mut fault| fault.get_or_insert(cause).len()))
            }
        };
        let lost = report.clone();
        device.set_device_lost_callback(move |_, cause| {
            lost(format!("the device was lost. {cause}"))
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| report(error.to_string())));
        Self {
            renderer: Renderer::new(device, queue),
            adapter: device.adapter_info(),
            target: None,
            fault,
        }
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.adapter
    }

    /// Its device.
    pub fn device(&self) -> &wgpu::Device {
        &self.renderer.gpu.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.renderer.gpu.queue
    }

    /// The renderer, for its settings and figures.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// The world at its present time, as an opaque sRGB image.
    pub fn render(&mut self, world: &World, size: [u32; 2]) -> Result<Image> {
        let pending = self.start(world, size)?;
        self.finish(pending)
    }

    /// Premultiplied linear light, with exposure and bloom but no tone curve and no background.
    pub fn render_linear(&mut self, world: &World, size: [u32; 2]) -> Result<Image<f32>> {
        self.render_float(world, size, Output::Linear)
    }

    /// Premultiplied display values, with no background: `rgb + (1 − alpha) × background`, the
    /// background in sRGB, is what [`render`](Self::render) shows over black. Over a light colour a
    /// flame covers it, where `render` only adds light.
    pub fn render_transparent(&mut self, world: &World, size: [u32; 2]) -> Result<Image<f32>> {
        match &world.scene().style {
            Some(style) => self.render_styled(world, &Stylizer::new(style, size)),
            None => self.render_float(world, size, Output::Transparent),
        }
    }

    /// Starts a [`render`](Self::render) without waiting, so that a sequence can draw one frame
    /// while it stores another.
    pub fn start(&mut self, world: &World, size: [u32; 2]) -> Result<PendingImage> {
        if let Some(style) = &world.scene().style {
            let stylizer = Stylizer::new(style, size);
            let image =
                stylizer.over(&self.render_styled(world, &stylizer)?, world.scene().background)?;
            return Ok(PendingImage { size, pieces: Vec::new(), ready: Some(image) });
        }
        self.paint(world, size, Output::Opaque)?;
        self.fetch(size)
    }

    /// Waits for an image that was started.
    pub fn finish(&mut self, pending: PendingImage) -> Result<Image> {
        if let Some(image) = pending.ready {
            return Ok(image);
        }
        let [width, height] = pending.size;
        Image::new(width, height, self.collect(pending)?)
    }

    /// Draws a frame and waits for it, but does not read it back: the work that a benchmark times.
    pub fn draw(&mut self, world: &World, size: [u32; 2]) -> Result<()> {
        self.paint(world, size, Output::Opaque)?;
        self.checked(wait(self.device(), None))
    }

    /// Advances the particles as [`draw`](Self::draw) does, and draws nothing.
    pub fn simulate(&mut self, world: &World, size: [u32; 2]) -> Result<()> {
        self.submit(|renderer, encoder| renderer.simulate(encoder, world, size, true))?;
        self.checked(wait(self.device(), None))
    }

    /// Every live particle, at the detail of a picture of `size`. No fire sleeps for being unseen.
    pub fn particles(&mut self, world: &World, size: [u32; 2]) -> Result<Vec<Particle>> {
        self.submit(|renderer, encoder| renderer.simulate(encoder, world, size, false))?;
        let particles = self.renderer.particles();
        self.checked(particles)
    }

    fn render_styled(&mut self, world: &World, stylizer: &Stylizer) -> Result<Image<f32>> {
        let samples = stylizer.samples();
        let size = stylizer.blocks().map(|side| side * samples);
        let image = self.render_float(world, size, Output::WithoutBloom)?;
        stylizer.apply(&pixels::shrunk(image, samples)?)
    }

    /// With no style.
    pub(super) fn render_float(
        &mut self,
        world: &World,
        size: [u32; 2],
        output: Output,
    ) -> Result<Image<f32>> {
        self.paint(world, size, output)?;
        let pending = self.fetch(size)?;
        let pixels: Vec<[half::f16; 4]> = self.collect(pending)?;
        Image::new(size[0], size[1], pixels.iter().map(|pixel| pixel.map(f32::from)).collect())
    }

    fn paint(&mut self, world: &World, size: [u32; 2], output: Output) -> Result<()> {
        let format = match output {
            Output::Opaque => TextureFormat::Rgba8Unorm,
            _ => TextureFormat::Rgba16Float,
        };
        self.target.take_if(|target| target.view.texture().format() != format);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let view =
            self.renderer.gpu.ensure(&mut self.target, "image", size, format, usage)?.view.clone();
        let post = world.scene().post;
        let target = Target {
            post: match output {
                Output::Linear => Post { tonemap: Tonemap::None, ..post },
                Output::WithoutBloom => Post { bloom: 0.0, ..post },
                _ => post,
            },
            transparent: output != Output::Opaque,
            encoded: !matches!(output, Output::Linear | Output::TransparentLinear),
            ..Target::new(&view)
        };
        self.submit(|renderer, encoder| renderer.render_as(encoder, world, &target))
    }

    fn submit(
        &mut self,
        record: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let recorded = record(&mut self.renderer, &mut encoder);
        self.checked(recorded)?;
        self.queue().submit([encoder.finish()]);
        self.checked(Ok(()))
    }

    fn fetch(&mut self, size: [u32; 2]) -> Result<PendingImage> {
        let (gpu, target) = (&mut self.renderer.gpu, &self.target);
        let copies = gpu.submit(|commands| {
            Ok(target
                .iter()
                .flat_map(|t| Readback::of_texture(commands, t.view.texture()))
                .collect::<Vec<_>>())
        });
        let pieces =
            copies.and_then(|copies| copies.into_iter().map(|copy| copy.map(gpu)).collect());
        Ok(PendingImage { size, pieces: self.checked(pieces)?, ready: None })
    }

    fn collect<T: bytemuck::Pod>(&self, pending: PendingImage) -> Result<Vec<T>> {
        let pieces = pending.pieces.into_iter().map(|piece| piece.finish(&self.renderer.gpu));
        let pieces: Vec<Vec<T>> = self.checked(pieces.collect())?;
        Ok(pieces.into_iter().reduce(|whole, piece| [whole, piece].concat()).unwrap_or_default())
    }

    /// A fault of the device comes before `result`, which it would explain.
    fn checked<T>(&self, result: Result<T>) -> Result<T> {
        if matches!(result, Err(Error::Gpu { .. })) {
            // wgpu tells of a loss only when it is polled.
            drop(wait(self.device(), None));
        }
        let fault = self.fault.lock().ok().and_then(|fault| fault.clone());
        fault.map_or(result, |cause| Err(Error::gpu(cause)))
    }
}
