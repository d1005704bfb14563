//! A frame's passes.

mod bloom;
mod canvas;
mod census;
mod importance;
mod layout;
mod picture;
mod programs;
mod quads;
mod scene;
mod sight;
mod splat;
mod sprites;
mod target;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::{DMat4, DVec3};

use canvas::Canvas;
pub use census::{Particle, Stats};
use importance::RecordKey;
use layout::View;
use sight::{Sight, Sighting, WIDEST_SPLAT_NEAR_DEPTH};
pub use target::{Draw, Show, Target};

use crate::{
    Camera, Detail, Error, Fires, Importance, Light, Post, Result, Timings,
    gpu::{Commands, Gpu, Resource, Shaders},
    particles::{Plans, Roster, Simulation},
};

/// Simulates and draws fires on a host's device.
///
/// Each frame, call [`prepare`](Self::prepare) once and [`draw`](Self::draw) once for each view,
/// and submit the encoder. None of that waits for the GPU, touches a file or starts a thread.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    frame: Frame,
}

/// What the last `prepare` left, and the pictures that are kept between frames.
#[derive(Default)]
struct Frame {
    draw: Draw,
    show: Show,
    plans: Plans,
    roster: Roster,
    simulation: Simulation,
    time: f64,
    detail: Detail,
    cameras: Vec<Camera>,
    /// For each camera, the record of importance that this frame wants.
    keys: Vec<RecordKey>,
    canvases: Vec<Canvas>,
    sprites: sprites::SpriteLayer,
}

impl Renderer {
    /// Needs no more than the default limits, and no optional feature, though it is faster with the
    /// [`useful_features`](crate::useful_features). Pipelines are compiled when
    /// an effect first needs them.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { gpu: Gpu::new(device, queue), frame: Frame::default() }
    }

    /// Chooses how particles become pixels.
    pub fn set_draw(&mut self, draw: Draw) {
        self.frame.draw = draw;
    }

    /// Chooses the picture or a debug view.
    pub fn set_show(&mut self, show: Show) {
        self.frame.show = show;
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
        self.begin_frame();
        self.record(encoder, |frame, commands| {
            frame.advance(commands, (fires, fires.time()), cameras, true)
        })
    }

    /// Draws the fires as the `view`-th camera of the last `prepare` sees them.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: usize,
        target: &Target<'_>,
    ) -> Result<()> {
        // Before anything is recorded, so that a refusal costs the other views nothing.
        self.frame.camera_for(view, target, &self.gpu)?;
        self.record(encoder, |frame, commands| frame.paint(commands, view, target))
    }

    /// Call this after dropping an encoder that holds its work, unsubmitted. The next frame then
    /// replays what was lost.
    pub fn reset(&mut self) {
        self.frame.forget();
    }

    /// The light of each burning fire at the time of `fires`. The CPU works it out, so it is there
    /// at once, whether or not the fire is in view.
    pub fn lights(&mut self, fires: &Fires) -> Vec<Light> {
        self.frame.plans.lights(fires, |_| true)
    }

    /// Opposite corners of a box that holds every particle at the time of `fires`, with room to
    /// spare; `None` if there is none, or more than a frame can hold.
    pub fn bounds(&mut self, fires: &Fires) -> Option<[[f64; 3]; 2]> {
        let mut roster = Roster::default();
        roster.call(&mut self.frame.plans, (fires, fires.time()), &[], false).ok()?;
        let boxes = roster.streams.iter().map(|stream| stream.bounds);
        boxes
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(|corners| corners.map(DVec3::into))
    }

    /// Uses the WGSL files in `folder` in place of the built-in ones of the same name, or with
    /// `None` goes back to those. If any fails to compile, nothing changes.
    ///
    /// This is for experiments: the shaders' names, bindings and structs may change in any version.
    pub fn load_shaders(&mut self, folder: Option<&Path>) -> Result<()> {
        let shaders = folder.map(|folder| Shaders::from_folder(folder, programs::PROGRAMS));
        self.gpu.set_shaders(shaders.transpose()?.unwrap_or_default());
        self.frame.forget();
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

    /// Records a pass, timed as `floor`, that only reads and writes what the step does: the
    /// least that a step could cost on this device. It changes nothing. It serves the benchmarks,
    /// and is no part of the stable interface.
    #[doc(hidden)]
    pub fn touch_particles(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.record(encoder, |frame, commands| frame.simulation.run(commands, "floor", "touch"))
    }

    fn begin_frame(&mut self) {
        self.gpu.begin_frame();
        self.frame.simulation.ticks = 0;
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        record: impl FnOnce(&mut Frame, &mut Commands<'_>) -> Result<()>,
    ) -> Result<()> {
        let recorded = self.gpu.record(encoder, |commands| record(&mut self.frame, commands));
        // The host may well drop the encoder now, and with it work that was taken as done.
        recorded.inspect_err(|_| self.frame.forget())
    }
}

impl Frame {
    /// Drops all that is on the GPU. The next frame replays it.
    fn forget(&mut self) {
        self.simulation = Simulation::default();
        self.canvases.clear();
        self.cameras.clear();
        self.sprites = sprites::SpriteLayer::default();
    }

    fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        (fires, time): (&Fires, f64),
        cameras: &[Camera],
        sleep: bool,
    ) -> Result<()> {
        for camera in cameras {
            camera.check()?;
            commands.gpu.check_size("image", camera.size)?;
        }
        self.roster.call(&mut self.plans, (fires, time), cameras, sleep)?;
        (self.time, self.detail) = (time, fires.settings().detail.clone());
        self.cameras = cameras.to_vec();
        self.keys = cameras.iter().map(|camera| record_key(fires, time, camera.size)).collect();
        self.canvases.resize_with(cameras.len(), Canvas::default);
        self.simulation.advance(commands, &self.roster)
    }

    fn needs_record(&self, detail: &Detail) -> bool {
        detail.cull > 0.0 || matches!(self.show, Show::Importance | Show::Curvature)
    }

    fn has_record(&self, view: usize, key: RecordKey) -> bool {
        let made = self.canvases.get(view).and_then(|canvas| canvas.record.made);
        made.is_some_and(|(made, ..)| made == key)
    }

    /// Records importance for `view`, unless it has the record that this frame wants.
    fn refresh_record(
        &mut self,
        commands: &mut Commands<'_>,
        view: usize,
        post: Post,
    ) -> Result<()> {
        if !self.needs_record(&self.detail) || self.has_record(view, self.keys[view]) {
            return Ok(());
        }
        self.canvases[view].record.made = Some((self.keys[view], self.cameras[view], self.time));
        // With nothing to cull, the importance view still needs a scale.
        let keep = if self.detail.cull > 0.0 { 1.0 - self.detail.cull } else { 0.5 };
        let (mut sight, canvas) = self.sight(commands.gpu, view, None, Show::Fire)?;
        sight.cull = false;
        canvas.record.refresh(commands, &sight, post, keep)
    }

    /// The camera of `view`, if `target` suits it.
    fn camera_for(&self, view: usize, target: &Target<'_>, gpu: &Gpu) -> Result<Camera> {
        let camera = *self.cameras.get(view).ok_or_else(|| {
            Error::invalid(format!("view {view} is not among the cameras that were prepared"))
        })?;
        target.check(&camera, gpu.device.features()).map(|()| camera)
    }

    fn paint(
        &mut self,
        commands: &mut Commands<'_>,
        view: usize,
        target: &Target<'_>,
    ) -> Result<()> {
        let camera = self.camera_for(view, target, commands.gpu)?;
        let burning = !self.simulation.batches.is_empty();
        if burning {
            self.refresh_record(commands, view, target.post)?;
        }
        let depth = target.depth.filter(|_| burning);
        let corner = target.corner.unwrap_or_default();
        let surfaces =
            depth.map(|depth| self.canvases[view].surfaces(commands, &camera, depth, corner));
        let (sight, canvas) = self.sight(commands.gpu, view, surfaces.transpose()?, self.show)?;
        canvas.draw(commands, &sight, target)
    }

    fn sight(
        &mut self,
        gpu: &mut Gpu,
        view: usize,
        surfaces: Option<Resource>,
        show: Show,
    ) -> Result<(Sight<'_>, &mut Canvas)> {
        let (camera, has_depth) = (&self.cameras[view], surfaces.is_some());
        let (anchor, recorded) = (self.roster.anchor, self.needs_record(&self.detail));
        let canvas = &mut self.canvases[view];
        let (recorder, recorded_at) =
            canvas.record.made.map_or((*camera, self.time), |(_, c, t)| (c, t));
        let to_view = camera.view * DMat4::from_translation(anchor);
        let importance = self.detail.importance;
        let uniform = View {
            to_clip: camera.to_clip(anchor).to_cols_array_2d(),
            to_depth: (to_view.row(2) * camera.forward_sign()).as_vec4().into(),
            record_to_clip: recorder.to_clip(anchor).to_cols_array_2d(),
            size: camera.size.map(|side| side as f32),
            focal: camera.focal() as f32,
            lag: self.roster.lag as f32,
            record_age: (self.time - recorded_at) as f32,
            use_visual: matches!(importance, Importance::Both | Importance::Visual).into(),
            use_curvature: matches!(importance, Importance::Both | Importance::Curvature).into(),
            split: if has_depth { WIDEST_SPLAT_NEAR_DEPTH } else { f32::MAX },
        };
        let mut resources = vec![
            ("view", gpu.uniform(&uniform)),
            ("bilinear", gpu.bilinear()),
            ("surfaces", surfaces.unwrap_or_else(|| gpu.blank_integers())),
        ];
        resources.extend(canvas.record.resources(gpu, camera, recorded)?);
        let sighting =
            |batch| Sighting::new(batch, &self.roster, camera, (self.draw, show, has_depth));
        let sight = Sight {
            sightings: self.simulation.batches.iter().filter_map(sighting).collect(),
            simulation: &self.simulation,
            resources,
            size: camera.size,
            has_depth,
            cull: self.detail.cull > 0.0,
            show,
        };
        Ok((sight, canvas))
    }
}

fn record_key(fires: &Fires, time: f64, size: [u32; 2]) -> RecordKey {
    let (tick, lag) = fires.settings().tick_at(time);
    let tick = tick - i64::from(lag > 0.0);
    // Counted from the start of the period, so that a loop refreshes at the same ticks each time.
    let counted = fires.settings().period_ticks().map_or(tick, |period| tick % period);
    let first_tick = tick - counted % i64::from(fires.settings().detail.refresh);
    RecordKey { revision: fires.revision, first_tick, size }
}
