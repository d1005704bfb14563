//! Drawing the world into textures that the panels show.

use std::path::Path;

use pyrelight::{Draw, Renderer, Result, Show, Stats, Target, Timings, Viewpoint, World};

use super::session::Session;

/// All that a picture depends on. While it stays the same, nothing is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub size: [u32; 2],
    pub draw: Draw,
    pub show: Show,
    pub revision: u64,
    pub time: f64,
    pub viewpoint: Viewpoint,
    pub has_overlays: bool,
}

/// One picture, and the renderer that keeps its particles.
struct Picture {
    renderer: Option<Renderer>,
    view: wgpu::TextureView,
}

pub struct Stage {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The scene, and the scene at full detail.
    pictures: [Picture; 2],
    /// The second picture, as the panels know it. They do not paint the first.
    pub reference: egui::TextureId,
    shaders: Option<Box<Path>>,
    shown: Option<Shot>,
}

fn canvas(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

impl Stage {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        painter: &mut egui_wgpu::Renderer,
    ) -> Self {
        let pictures = [Some(Renderer::new(device, queue)), None]
            .map(|renderer| Picture { renderer, view: canvas(device, [1, 1]) });
        let reference =
            painter.register_native_texture(device, &pictures[1].view, wgpu::FilterMode::Linear);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pictures,
            reference,
            shaders: None,
            shown: None,
        }
    }

    pub fn picture(&self) -> &wgpu::TextureView {
        &self.pictures[0].view
    }

    /// Reads the shaders in `folder`. If they are faulty, the old ones stay.
    pub fn load_shaders(&mut self, folder: &Path) -> Result<()> {
        for renderer in self.pictures.iter_mut().filter_map(|picture| picture.renderer.as_mut()) {
            renderer.load_shaders(Some(folder))?;
        }
        self.shaders = Some(folder.into());
        self.shown = None;
        Ok(())
    }

    pub fn shows(&self, shot: &Shot) -> bool {
        self.shown.as_ref() == Some(shot)
    }

    /// Draws the session's worlds. A shot that fails is not tried again.
    pub fn draw(
        &mut self,
        session: &Session,
        shot: Shot,
        is_timed: bool,
        painter: &mut egui_wgpu::Renderer,
    ) -> Result<()> {
        self.shown = Some(shot);
        for (index, world) in [Some(session.world()), session.reference()].into_iter().enumerate() {
            self.resize(index, world.map_or([1, 1], |_| shot.size), painter);
            let drawn =
                world.map(|world| self.draw_one(index, world, &shot, is_timed && index == 0));
            if !matches!(drawn, Some(Ok(()))) {
                // Frees its memory, and after a fault it would count on work that never ran.
                self.pictures[index].renderer = None;
            }
            drawn.transpose()?;
        }
        Ok(())
    }

    /// Waits for the last picture, and says what it cost.
    pub fn measure(&mut self) -> Result<Option<(Stats, Timings)>> {
        let Some(renderer) = &mut self.pictures[0].renderer else { return Ok(None) };
        let timings = renderer.timings()?;
        Ok(Some((renderer.stats()?, timings)))
    }

    fn resize(&mut self, index: usize, size: [u32; 2], painter: &mut egui_wgpu::Renderer) {
        let view = &mut self.pictures[index].view;
        if [view.texture().width(), view.texture().height()] != size {
            *view = canvas(&self.device, size);
            if index == 1 {
                let (filter, id) = (wgpu::FilterMode::Linear, self.reference);
                painter.update_egui_texture_from_wgpu_texture(&self.device, view, filter, id);
            }
        }
    }

    fn draw_one(&mut self, index: usize, world: &World, shot: &Shot, is_timed: bool) -> Result<()> {
        let Picture { renderer, view } = &mut self.pictures[index];
        let renderer = renderer.get_or_insert_with(|| {
            let mut renderer = Renderer::new(&self.device, &self.queue);
            // If the folder has gone bad since it was loaded, the window already says so.
            _ = renderer.load_shaders(self.shaders.as_deref());
            renderer
        });
        renderer.set_draw(shot.draw);
        renderer.set_show(shot.show);
        renderer.set_timing(is_timed);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, world, &Target::new(view))?;
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}
