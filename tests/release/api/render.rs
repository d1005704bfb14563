//! The renderer, its targets and its figures.

use std::{path::Path, sync::Arc};

use pyrelight::{
    Camera, Draw, Fires, Headless, Image, Light, Particle, PassTime, PendingImage, Post, Renderer,
    Result, Show, Stats, Target, Timings, World,
};
use wgpu::TextureView;

implements!(Timings { Clone, std::fmt::Debug, Default, ThreadSafe, PanicSafe });
fields!(Timings { passes: Vec<PassTime>, wall_clock: bool });

implements!(PassTime { Clone, Copy, std::fmt::Debug, ThreadSafe, PanicSafe });
fields!(PassTime { name: &'static str, start_ms: f64, ms: f64 });

implements!(Stats { Clone, Copy, std::fmt::Debug, Default, ThreadSafe, PanicSafe });
fields!(Stats {
    born_per_second: f64,
    alive: u64,
    drawn: u64,
    budget_share: f32,
    slots: u64,
    pool_bytes: u64,
    gpu_bytes: u64,
    ticks: u32,
    dispatches: u32,
    draws: u32,
    created: u32,
});

implements!(Particle { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Particle {
    id: u64, emitter: usize, layer: Arc<str>, age: f32, life: f32, position: [f64; 3],
    velocity: [f32; 3], size: f32, color: [f32; 3], alpha: f32, weight: f32,
});

implements!(Renderer { ThreadSafe });
functions!(<Renderer> {
    fn stats(it: &mut Renderer) -> Result<Stats>;
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Renderer;
    fn set_draw(it: &mut Renderer, draw: Draw);
    fn set_show(it: &mut Renderer, show: Show);
    fn prepare(
        it: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        fires: &Fires,
        cameras: &[Camera],
    ) -> Result<()>;
    fn draw(
        it: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        view: usize,
        target: &Target<'_>,
    ) -> Result<()>;
    fn reset(it: &mut Renderer);
    fn lights(it: &mut Renderer, fires: &Fires) -> Vec<Light>;
    fn bounds(it: &mut Renderer, fires: &Fires) -> Option<[[f64; 3]; 2]>;
    fn load_shaders(it: &mut Renderer, folder: Option<&Path>) -> Result<()>;
    fn set_timing(it: &mut Renderer, enabled: bool);
    fn timings(it: &mut Renderer) -> Result<Timings>;
    fn touch_particles(it: &mut Renderer, encoder: &mut wgpu::CommandEncoder) -> Result<()>;
    fn render(
        it: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        target: &Target<'_>,
    ) -> Result<()>;
});

implements!(Target<'static> { Clone, Copy, std::fmt::Debug, ThreadSafe });
fields!(Target<'static> {
    color: &'static TextureView, format: wgpu::TextureFormat, corner: Option<[u32; 2]>,
    resolve: Option<&'static TextureView>, depth: Option<&'static TextureView>,
    backdrop: Option<&'static TextureView>, post: Post, clear: Option<[f32; 4]>, linear: bool,
    transparent: bool,
});
functions!(<Target<'_>> {
    fn new(color: &TextureView) -> Target<'_>;
});

implements!(Draw { Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, ThreadSafe, PanicSafe });
variants!(Draw { Auto, Splat, Quads });

implements!(Show { Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, ThreadSafe, PanicSafe });
variants!(Show { Fire, Importance, Curvature, Lod, Overdraw });

implements!(Headless { ThreadSafe });
functions!(<Headless> {
    fn new(adapter: Option<&str>) -> Result<Headless>;
    fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Headless;
    fn adapter(it: &Headless) -> &wgpu::AdapterInfo;
    fn device(it: &Headless) -> &wgpu::Device;
    fn queue(it: &Headless) -> &wgpu::Queue;
    fn renderer(it: &mut Headless) -> &mut Renderer;
    fn render(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<Image>;
    fn render_linear(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<Image<f32>>;
    fn render_transparent(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<Image<f32>>;
    fn start(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<PendingImage>;
    fn finish(it: &mut Headless, pending: PendingImage) -> Result<Image>;
    fn draw(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<()>;
    fn simulate(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<()>;
    fn particles(it: &mut Headless, world: &World, size: [u32; 2]) -> Result<Vec<Particle>>;
});

implements!(PendingImage { Send, Unpin });

functions!(pyrelight {
    fn useful_features(adapter: &wgpu::Adapter) -> wgpu::Features;
    fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter>;
    fn open_device(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<(wgpu::Adapter, wgpu::Device, wgpu::Queue)>;
});
