//! A scene on a canvas, through the browser's WebGPU. `index.html` calls it once a frame.

#![cfg(target_family = "wasm")]

use pyrelight::{Renderer, Scene, Source, Target, World};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub struct Player {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    renderer: Renderer,
    world: World,
}

#[wasm_bindgen]
impl Player {
    /// Plays the built-in scene called `name`.
    pub async fn open(canvas: HtmlCanvasElement, name: &str) -> Result<Player, JsError> {
        let world = World::new(&Scene::parse(&Source::builtin(name)?, &[])?)?;

        let (width, height) = (canvas.width(), canvas.height());
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let config = surface.get_default_config(&adapter, width, height);
        surface.configure(&device, &config.ok_or_else(|| JsError::new("no usable canvas"))?);
        Ok(Self { renderer: Renderer::new(&device, &queue), device, queue, surface, world })
    }

    /// Draws the scene as it is at `time`, in seconds.
    pub fn draw(&mut self, time: f64) -> Result<(), JsError> {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Ok(());
        };
        let view = frame.texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.world.seek(time)?;
        self.renderer.render(&mut encoder, &self.world, &Target::new(&view))?;
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}
