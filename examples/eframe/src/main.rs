//! A campfire in a panel of an eframe app. It is drawn into a texture, which egui shows.

use std::error::Error;

use eframe::{
    egui::{self, TextureId},
    egui_wgpu::RenderState,
    wgpu::{self, FilterMode},
};
use pyrelight::{
    Camera, Emitter, FireId, Fires, Renderer, Settings, Target, Viewpoint, effect::Effect,
};

fn main() -> eframe::Result {
    eframe::run_native("Fire", Default::default(), Box::new(|cc| Ok(Box::new(App::new(cc)?))))
}

struct App {
    gpu: RenderState,
    renderer: Renderer,
    fires: Fires,
    fire: FireId,
    picture: wgpu::TextureView,
    picture_id: TextureId,
    strength: f32,
    wind: f32,
}

fn new_picture(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("fire"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        // egui takes display values.
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn on_black(picture: &wgpu::TextureView) -> Target<'_> {
    let mut target = Target::new(picture);
    target.clear = Some([0.0, 0.0, 0.0, 1.0]);
    target
}

impl App {
    fn new(context: &eframe::CreationContext) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let gpu = context.wgpu_render_state.clone().ok_or("eframe must use wgpu")?;
        let (renderer, picture) =
            (Renderer::new(&gpu.device, &gpu.queue), new_picture(&gpu.device, [1, 1]));
        let picture_id =
            gpu.renderer.write().register_native_texture(&gpu.device, &picture, FilterMode::Linear);

        let (mut fires, effect) = (Fires::new(Settings::default())?, Effect::builtin("campfire")?);
        // So that the first touch of a slider does not stall a frame.
        renderer.precompile(&effect, fires.settings(), &on_black(&picture)).run()?;
        let fire = fires.spawn(Emitter::new(effect, [0.0; 3]))?;
        Ok(Self { gpu, renderer, fires, fire, picture, picture_id, strength: 1.0, wind: 0.0 })
    }

    fn draw(&mut self, time: f64, size: [u32; 2]) -> pyrelight::Result<()> {
        self.fires.set_time(time)?;
        self.fires.set_strength(self.fire, self.strength)?;
        self.fires.set_wind([self.wind, 0.0, 0.0])?;

        let (device, texture) = (&self.gpu.device, self.picture.texture());
        if [texture.width(), texture.height()] != size {
            self.picture = new_picture(device, size);
            self.gpu.renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                &self.picture,
                FilterMode::Linear,
                self.picture_id,
            );
        }
        let mut viewpoint = Viewpoint::default();
        viewpoint.position[2] = 2.5;
        let mut encoder = device.create_command_encoder(&Default::default());
        let camera = Camera::from_viewpoint(&viewpoint, size);
        self.renderer.prepare(&mut encoder, &self.fires, &[camera])?;
        self.renderer.draw(&mut encoder, 0, &on_black(&self.picture))?;
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::Panel::left("controls").show(ui, |ui| {
            ui.add(egui::Slider::new(&mut self.strength, 0.0..=1.0).text("Strength"));
            ui.add(egui::Slider::new(&mut self.wind, -3.0..=3.0).text("Wind, m/s"));
        });
        egui::CentralPanel::default().show(ui, |ui| {
            let points = ui.available_size();
            let pixels = [points.x, points.y].map(|side| (side * ui.pixels_per_point()).max(1.0));
            match self.draw(ui.input(|input| input.time), pixels.map(|side| side.round() as u32)) {
                Ok(()) => ui.image((self.picture_id, points)),
                Err(error) => ui.label(error.to_string()),
            }
        });
        ui.ctx().request_repaint();
    }
}
