//! Drawing the world into textures that the panels show.

use std::path::Path;

use pyrelight::{Draw, Headless, Renderer, Result, Show, Stats, Target, Timings, Viewpoint, World};

use super::playback::Playback;

/// All that a picture depends on. While it stays the same, nothing is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct ViewState {
    pub size: [u32; 2],
    pub draw: Draw,
    pub show: Show,
    pub revision: u64,
    pub time: f64,
    pub viewpoint: Viewpoint,
    pub has_overlays: bool,
    /// Whether the scene has a `[style]`.
    pub is_styled: bool,
}

/// One texture, and the renderer that keeps its particles.
struct ViewTarget {
    renderer: Option<Renderer>,
    view: wgpu::TextureView,
}

/// Draws the playing world and, while the view is split, its full-detail reference.
pub struct SceneView {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The scene, and the scene at full detail.
    targets: [ViewTarget; 2],
    /// egui's handle to the second texture. The first is drawn by the blit, not by egui.
    pub reference: egui::TextureId,
    /// Draws a styled scene in place of the first renderer, since a style is applied on the CPU.
    styled: Option<Headless>,
    shaders: Option<Box<Path>>,
    shown: Option<ViewState>,
}

fn create_texture(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

impl SceneView {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        painter: &mut egui_wgpu::Renderer,
    ) -> Self {
        let targets = [Some(Renderer::new(device, queue)), None]
            .map(|renderer| ViewTarget { renderer, view: create_texture(device, [1, 1]) });
        let reference =
            painter.register_native_texture(device, &targets[1].view, wgpu::FilterMode::Linear);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            targets,
            reference,
            styled: None,
            shaders: None,
            shown: None,
        }
    }

    pub fn picture(&self) -> &wgpu::TextureView {
        &self.targets[0].view
    }

    /// Reads the shaders in `folder`. If they are faulty, the old ones stay.
    pub fn load_shaders(&mut self, folder: &Path) -> Result<()> {
        for renderer in self.targets.iter_mut().filter_map(|target| target.renderer.as_mut()) {
            renderer.load_shaders(Some(folder))?;
        }
        (self.shaders, self.styled) = (Some(folder.into()), None);
        self.shown = None;
        Ok(())
    }

    pub fn shows(&self, state: &ViewState) -> bool {
        self.shown.as_ref() == Some(state)
    }

    /// Draws the playback's worlds. A state that fails to draw is not tried again.
    pub fn draw(
        &mut self,
        playback: &Playback,
        state: ViewState,
        is_timed: bool,
        painter: &mut egui_wgpu::Renderer,
    ) -> Result<()> {
        self.shown = Some(state);
        let headless = self.styled.take();
        if state.is_styled && state.show == Show::Fire && playback.reference().is_none() {
            self.resize(0, state.size, painter);
            return self.draw_styled(headless, playback.world(), &state, is_timed);
        }
        for (index, world) in [Some(playback.world()), playback.reference()].into_iter().enumerate()
        {
            self.resize(index, world.map_or([1, 1], |_| state.size), painter);
            let drawn =
                world.map(|world| self.draw_one(index, world, &state, is_timed && index == 0));
            if !matches!(drawn, Some(Ok(()))) {
                // This frees its memory. After a fault it would also rely on work that never ran.
                self.targets[index].renderer = None;
            }
            drawn.transpose()?;
        }
        Ok(())
    }

    /// Waits for the last picture, and says what it cost.
    pub fn measure(&mut self) -> Result<Option<(Stats, Timings)>> {
        let styled = self.styled.as_mut().map(Headless::renderer);
        let Some(renderer) = styled.or(self.targets[0].renderer.as_mut()) else { return Ok(None) };
        let timings = renderer.timings()?;
        Ok(Some((renderer.stats()?, timings)))
    }

    fn resize(&mut self, index: usize, size: [u32; 2], painter: &mut egui_wgpu::Renderer) {
        let view = &mut self.targets[index].view;
        if [view.texture().width(), view.texture().height()] != size {
            *view = create_texture(&self.device, size);
            if index == 1 {
                let (filter, id) = (wgpu::FilterMode::Linear, self.reference);
                painter.update_egui_texture_from_wgpu_texture(&self.device, view, filter, id);
            }
        }
    }

    fn draw_styled(
        &mut self,
        kept: Option<Headless>,
        world: &World,
        state: &ViewState,
        is_timed: bool,
    ) -> Result<()> {
        let open = || -> Result<Headless> {
            // On a device of its own: it would take over the handlers of the window's.
            let adapter = self.device.adapter_info();
            let mut headless =
                Headless::new(Some(&format!("{} ({})", adapter.name, adapter.backend)))?;
            _ = headless.renderer().load_shaders(self.shaders.as_deref());
            Ok(headless)
        };
        let mut headless = kept.map_or_else(open, Ok)?;
        headless.renderer().set_draw(state.draw);
        headless.renderer().set_timing(is_timed);
        let (image, texture) = (headless.render(world, state.size)?, self.picture().texture());
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * image.width()),
            ..Default::default()
        };
        self.queue.write_texture(
            texture.as_image_copy(),
            image.pixels().as_flattened(),
            layout,
            texture.size(),
        );
        self.styled = Some(headless);
        Ok(())
    }

    fn draw_one(
        &mut self,
        index: usize,
        world: &World,
        state: &ViewState,
        is_timed: bool,
    ) -> Result<()> {
        let ViewTarget { renderer, view } = &mut self.targets[index];
        let renderer = renderer.get_or_insert_with(|| {
            let mut renderer = Renderer::new(&self.device, &self.queue);
            // If the folder has gone bad since it was loaded, the window already says so.
            _ = renderer.load_shaders(self.shaders.as_deref());
            renderer
        });
        renderer.set_draw(state.draw);
        renderer.set_show(state.show);
        renderer.set_timing(is_timed);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, world, &Target::new(view))?;
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}
