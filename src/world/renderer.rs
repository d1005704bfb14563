//! The public renderer: a front over the fire's renderer and the sprite layer.

use std::{path::Path, sync::Arc};

use glam::DVec3;

use super::{
    World,
    models::{MODELS, ModelLayer},
    sprites::{self, SpriteLayer},
};
use crate::{
    base::{camera::Camera, error::Result},
    fire::{
        Fires, Lighting, Settings,
        effect::Effect,
        particles::{FramePlan, Light},
    },
    render::{
        self, Draw, FireRenderer, Particle, Precompile, Resolution, Show, Stats, Target,
        gpu::{Commands, Gpu, Program, Shaders, Timings},
    },
};

/// Simulates and draws fires on a host's device.
///
/// Each frame, call [`prepare`](Self::prepare) once and [`draw`](Self::draw) once for each view,
/// and submit the encoder. None of that waits for the GPU, touches a file or starts a thread.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    fire: FireRenderer,
    layers: Layers,
    lighting: Lighting,
    resolution: Resolution,
}

/// What is drawn behind a world's fire.
#[derive(Default)]
struct Layers {
    sprites: SpriteLayer,
    models: ModelLayer,
}

impl Renderer {
    /// Needs no more than the default limits, and no optional feature, though it is faster with the
    /// [`useful_features`](crate::useful_features). Pipelines are compiled when
    /// an effect first needs them, or ahead by [`precompile`](Self::precompile).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::on(Gpu::new(device, queue))
    }

    /// A new renderer for other fires, which shares this one's compiled pipelines from now on.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self::on(self.gpu.fork())
    }

    fn on(gpu: Gpu) -> Self {
        let (fire, layers, lighting, resolution) = Default::default();
        Self { gpu, fire, layers, lighting, resolution }
    }

    /// The work of compiling all that `effect` can need, for [`Precompile::run`] on any thread.
    ///
    /// After it, [`prepare`](Self::prepare) and [`draw`](Self::draw) compile nothing for that effect
    /// on a target of this kind, at the present resolution and under settings with the same
    /// sampling, culling and gusts. The target's size, fog and range do not matter.
    pub fn precompile(
        &self,
        effect: &Arc<Effect>,
        settings: &Settings,
        target: &Target<'_>,
    ) -> Precompile {
        Precompile::new(&self.gpu, (effect, settings), &as_drawn(target), self.resolution)
    }

    /// How many pipelines have been compiled so far. It does not wait for the GPU.
    pub fn pipelines(&self) -> u32 {
        self.gpu.library().count()
    }

    /// Sets the size at which the fire is drawn, from the next `prepare` on.
    pub fn set_resolution(&mut self, resolution: Resolution) {
        self.resolution = resolution;
    }

    /// Chooses how particles become pixels.
    pub fn set_draw(&mut self, draw: Draw) {
        self.fire.draw = draw;
    }

    /// Chooses the picture or a debug view.
    pub fn set_show(&mut self, show: Show) {
        self.fire.show = show;
    }

    /// Sets the sun and the sky that light smoke, from the next `prepare` on. It is free to call in
    /// every frame. [`render`](Self::render) uses its scene's own.
    pub fn set_lighting(&mut self, lighting: Lighting) -> Result<()> {
        lighting.check_keys()?;
        self.lighting = lighting;
        Ok(())
    }

    /// Brings the particles to the time of `fires`, at the detail that `cameras` need.
    ///
    /// The encoder of the frame before must have been submitted. A long leap in time is split over
    /// submissions of its own, so that none of them keeps the GPU for long.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        fires: &Fires,
        cameras: &[Camera],
    ) -> Result<()> {
        self.begin_frame(self.lighting);
        self.record(encoder, |fire, _, commands| {
            fire.advance(commands, (fires, fires.time()), cameras, true)
        })
    }

    /// Draws the fires as the `view`-th camera of the last `prepare` sees them.
    ///
    /// A view so heavy that it could make a driver reset the GPU is split: what `encoder` holds is
    /// then submitted early.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: usize,
        target: &Target<'_>,
    ) -> Result<()> {
        // Before anything is recorded, so that a refusal costs the other views nothing.
        self.fire.camera_for(view, target, &self.gpu)?;
        self.record(encoder, |fire, _, commands| fire.paint(commands, view, &as_drawn(target)))
    }

    /// Call this after dropping an encoder that holds its work, unsubmitted. The next frame then
    /// replays what was lost.
    pub fn reset(&mut self) {
        self.forget();
    }

    /// The light of each burning fire at the time of `fires`. The CPU works it out, so it is there
    /// at once, whether or not the fire is in view.
    pub fn lights(&mut self, fires: &Fires) -> Vec<Light> {
        self.fire.lights_of(fires)
    }

    /// Opposite corners of a box that holds every particle at the time of `fires`, with room to
    /// spare; `None` if there is none, or more than a frame can hold.
    pub fn bounds(&mut self, fires: &Fires) -> Option<[[f64; 3]; 2]> {
        let mut frame = FramePlan::default();
        frame.build(&mut self.fire.plans, (fires, fires.time()), &[], false).ok()?;
        let boxes = frame.streams.iter().map(|stream| stream.bounds);
        boxes
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(|corners| corners.map(DVec3::into))
    }

    /// Uses the WGSL files in `folder` in place of the built-in ones of the same name, or with
    /// `None` goes back to those. If any fails to compile, nothing changes.
    ///
    /// This is for experiments: the shaders' names, bindings and structs may change in any version.
    pub fn load_shaders(&mut self, folder: Option<&Path>) -> Result<()> {
        let shaders = folder.map(|folder| Shaders::from_folder(folder, &programs()));
        self.gpu.set_shaders(shaders.transpose()?.unwrap_or_default());
        self.forget();
        Ok(())
    }

    /// Times each pass from now on: with timestamps if the device has `TIMESTAMP_QUERY`, and
    /// otherwise by submitting the encoder and waiting round every pass.
    pub fn set_timing(&mut self, enabled: bool) {
        self.gpu.set_timing(enabled);
    }

    /// The times of the last frame, which must have been submitted. It waits for the GPU.
    pub fn timings(&mut self) -> Result<Timings> {
        self.gpu.timings()
    }

    /// Counts the last frame, which must have been submitted. It waits for the GPU.
    pub fn stats(&mut self) -> Result<Stats> {
        self.fire.stats(&mut self.gpu)
    }

    /// Records a pass, timed as `floor`, that only reads and writes what the step does: the
    /// least that a step could cost on this device. It changes nothing.
    pub fn touch_particles(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.record(encoder, |fire, _, commands| fire.simulation.run(commands, "floor", "touch"))
    }

    /// Prepares and draws `world` at its present time, with its own camera, background and
    /// post-processing. On one adapter the result depends on nothing else: not on the frames
    /// before, and not on any timing. For split screen, give the target a `corner` and an `extent`.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        target: &Target<'_>,
    ) -> Result<()> {
        self.render_as(encoder, world, &Target { post: world.scene().post, ..*target })
    }

    /// [`render`](Self::render), with the target's post-processing.
    pub(crate) fn render_as(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        target: &Target<'_>,
    ) -> Result<()> {
        self.begin_frame(world.scene().lighting.outside);
        let size = target.picture_size()?;
        self.fire.has_ground = world.scene().terrain.is_some();
        self.record(encoder, |fire, layers, commands| {
            let camera_at = |time: f64| world.camera_at(time, size);
            let frame = world.frame_fires(size)?;
            fire.advance_exactly(commands, &frame.fires, (camera_at, world.scene().post), true)?;
            let [r, g, b] = world.scene().background;
            let clear = if target.transparent { [0.0; 4] } else { [r, g, b, 1.0] };
            let target = Target { clear: Some(clear), ..*target };
            let has_sprites = SpriteLayer::is_needed(world);
            if !has_sprites && world.scene().models.is_empty() {
                *layers = Layers::default();
                return fire.paint(commands, 0, &target);
            }
            let lights = frame.pool_lights(fire.lights_of(&frame.fires));
            let camera = camera_at(world.time());
            let shadow = SpriteLayer::ground_in_view(world, &camera)
                .map(|ground| fire.ground_shadow(commands, ground));
            let shadow = shadow.transpose()?.flatten();
            let sprites = has_sprites
                .then(|| layers.sprites.draw(commands, world, &camera, (&lights, shadow)));
            let (moment, view) = ((world.scene(), world.time()), (&camera, &lights[..]));
            let (backdrop, depth) =
                layers.models.draw(commands, moment, view, sprites.transpose()?)?;
            fire.paint(
                commands,
                0,
                &Target {
                    backdrop: Some(&backdrop),
                    depth: Some(&depth),
                    has_open_backdrop: !target.transparent,
                    ..target
                },
            )
        })
    }

    /// Advances the particles without drawing them.
    pub(crate) fn simulate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        size: [u32; 2],
        sleep: bool,
    ) -> Result<()> {
        self.begin_frame(world.scene().lighting.outside);
        self.record(encoder, |fire, _, commands| {
            let camera_at = |time: f64| world.camera_at(time, size);
            let frame = world.frame_fires(size)?;
            fire.advance_exactly(commands, &frame.fires, (camera_at, world.scene().post), sleep)
        })
    }

    /// The live particles of the last frame, by emitter, layer and birth.
    pub(crate) fn particles(&mut self) -> Result<Vec<Particle>> {
        self.fire.particles(&mut self.gpu)
    }

    fn forget(&mut self) {
        self.fire.forget();
        self.layers = Layers::default();
    }

    fn begin_frame(&mut self, lighting: Lighting) {
        (self.fire.lighting, self.fire.resolution) = (lighting, self.resolution);
        self.fire.has_ground = false;
        self.gpu.begin_frame();
        self.fire.simulation.ticks = 0;
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        record: impl FnOnce(&mut FireRenderer, &mut Layers, &mut Commands<'_>) -> Result<()>,
    ) -> Result<()> {
        let recorded =
            self.gpu.record(encoder, |commands| record(&mut self.fire, &mut self.layers, commands));
        // The host may well drop the encoder now, and with it work that was taken as done.
        recorded.inspect_err(|_| self.forget())
    }
}

impl World {
    /// Fails if its present frame, drawn at `size`, is past a limit. It needs no GPU.
    pub fn check_frame(&self, size: [u32; 2]) -> Result<()> {
        let has_depth = SpriteLayer::is_needed(self) || !self.scene().models.is_empty();
        FireRenderer::check(&self.frame_fires(size)?.fires, &self.camera(size), has_depth)
    }
}

fn as_drawn<'a>(target: &Target<'a>) -> Target<'a> {
    Target { has_open_backdrop: target.transparent, ..*target }
}

/// Every shader program.
pub(super) fn programs() -> Vec<&'static Program> {
    [render::PROGRAMS, sprites::shaders::PROGRAMS, &[&MODELS]].concat()
}
