//! The device and all that is lost with it: the surface, egui's renderer and the scene view.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use pyrelight::{Error, Result, open_device};
use winit::{event_loop::ActiveEventLoop, window::Window};

use super::{blit::Blit, error::no_window, scene_view::SceneView, ui};

pub struct Graphics {
    pub input: egui_winit::State,
    pub painter: egui_wgpu::Renderer,
    pub scene_view: SceneView,
    pub adapter: wgpu::AdapterInfo,
    blit: Blit,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    is_lost: Arc<AtomicBool>,
    /// The first error that no scope caught.
    fault: Arc<Mutex<Option<String>>>,
}

impl Graphics {
    pub fn open(
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
        adapter: Option<&str>,
    ) -> Result<Self> {
        let handle = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(handle));
        let surface = instance.create_surface(window.clone()).map_err(no_window)?;
        let (adapter, device, queue) = open_device(&instance, adapter, Some(&surface))?;

        let (is_lost, fault) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let (lost, first) = (is_lost.clone(), fault.clone());
        device.set_device_lost_callback(move |_, _| lost.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));

        let config = surface.get_default_config(&adapter, 1, 1);
        let mut config = config.ok_or_else(|| no_window("the adapter cannot present"))?;
        // egui blends display values, and the scene view's textures hold them.
        let formats = surface.get_capabilities(&adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format =
            plain.into_iter().find(|plain| formats.contains(plain)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(&device, config.format, options);
        // A context uploads its glyphs only once, so each device needs its own.
        let context = egui::Context::default();
        ui::theme::apply(&context);
        let (scale, side) =
            (window.scale_factor() as f32, device.limits().max_texture_dimension_2d);
        let root = egui::ViewportId::ROOT;
        Ok(Self {
            input: egui_winit::State::new(
                context,
                root,
                window,
                Some(scale),
                None,
                Some(side as usize),
            ),
            scene_view: SceneView::new(&device, &queue, &mut painter),
            painter,
            adapter: adapter.get_info(),
            blit: Blit::new(&device, config.format),
            surface,
            config,
            is_configured: false,
            device,
            queue,
            is_lost,
            fault,
        })
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Ends the device as a driver's reset would.
    pub fn destroy_device(&self) {
        self.device.destroy();
    }

    /// Fails if the graphics must be opened again.
    pub fn check(&self) -> Result<()> {
        if self.is_lost.load(Ordering::Relaxed) {
            return Err(Error::gpu("the device was lost"));
        }
        let fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        fault.map_or(Ok(()), |fault| Err(Error::gpu(fault)))
    }

    /// Hands the painter the glyphs and images that the panels have added or dropped.
    pub fn update_textures(&mut self, mut delta: egui::TexturesDelta) -> Vec<egui::TextureId> {
        for (id, images) in delta.set.drain() {
            for image in images {
                self.painter.update_texture(&self.device, &self.queue, id, &image);
            }
        }
        delta.free.drain().collect()
    }

    /// The next frame of the window, or `None` if it cannot be seen just now.
    pub fn acquire(&mut self, window: &Window) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let size =
            <[u32; 2]>::from(window.inner_size()).map(|side| side.clamp(1, self.largest_side()));
        for _ in 0..2 {
            if !self.is_configured || size != [self.config.width, self.config.height] {
                [self.config.width, self.config.height] = size;
                self.surface.configure(&self.device, &self.config);
                self.check()?;
                self.is_configured = true;
            }
            match self.surface.get_current_texture() {
                Current::Success(frame) => return Ok(Some(frame)),
                Current::Suboptimal(frame) => {
                    self.is_configured = false;
                    return Ok(Some(frame));
                }
                Current::Outdated => self.is_configured = false,
                Current::Timeout | Current::Occluded => break,
                Current::Lost | Current::Validation => {
                    return self.check().and(Err(Error::gpu("the window's surface was lost")));
                }
            }
        }
        Ok(None)
    }

    /// Paints the panels, and the picture in `viewport`, which is in points.
    pub fn present(
        &mut self,
        window: &Window,
        frame: wgpu::SurfaceTexture,
        shapes: Vec<egui::epaint::ClippedShape>,
        (viewport, pixels_per_point): (egui::Rect, f32),
    ) {
        let meshes = self.input.egui_ctx().tessellate(shapes, pixels_per_point);
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let uploads =
            self.painter.update_buffers(&self.device, &self.queue, &mut encoder, &meshes, &screen);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panels"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(self.blit.clear_color),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        let whole = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            size_in_pixels.map(|side| side as f32).into(),
        );
        let [min, max] =
            [viewport.min, viewport.max].map(|corner| (corner * pixels_per_point).round());
        let place = egui::Rect { min, max }.intersect(whole);
        self.blit.draw(&self.device, &mut pass, self.scene_view.picture(), place);
        self.painter.render(&mut pass.forget_lifetime(), &meshes, &screen);
        self.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        window.pre_present_notify();
        self.queue.present(frame);
    }
}
