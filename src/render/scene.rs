//! Drawing a whole world in one call.

use super::{Frame, Renderer, Target, record_key, sprites::SpriteLayer};
use crate::{Result, World, gpu::Commands};

impl Renderer {
    /// Prepares and draws `world` at its present time, with its own camera, background and
    /// post-processing. On one adapter the result depends on nothing else: not on the frames
    /// before, and not on any timing.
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
        self.begin_frame();
        self.record(encoder, |frame, commands| {
            frame.advance_world(commands, world, target.size(), true)?;
            let [r, g, b] = world.scene().background;
            let clear = if target.transparent { [0.0; 4] } else { [r, g, b, 1.0] };
            let target = Target { clear: Some(clear), ..*target };
            if !SpriteLayer::is_needed(world.scene()) {
                frame.sprites = SpriteLayer::default();
                return frame.paint(commands, 0, &target);
            }
            let lights = frame.plans.lights(world.fires(), |_| true);
            let (backdrop, depth) =
                frame.sprites.draw(commands, world, &frame.cameras[0], &lights)?;
            frame.paint(
                commands,
                0,
                &Target { backdrop: Some(&backdrop), depth: Some(&depth), ..target },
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
        self.begin_frame();
        self.record(encoder, |frame, commands| frame.advance_world(commands, world, size, sleep))
    }
}

impl Frame {
    fn advance_world(
        &mut self,
        commands: &mut Commands<'_>,
        world: &World,
        size: [u32; 2],
        sleep: bool,
    ) -> Result<()> {
        let (fires, post) = (world.fires(), world.scene().post);
        let key = record_key(fires, world.time(), size);
        // Importance is always recorded at the first tick of its stretch, so that a frame which is
        // sought finds the record that playing would have left.
        if self.needs_record(&fires.settings().detail) && !self.has_record(0, key) {
            let then = key.first_tick as f64 / fires.settings().tick_rate;
            commands.gpu.submit(|commands| {
                self.advance(commands, (fires, then), &[world.camera_at(then, size)], true)?;
                self.refresh_record(commands, 0, post)
            })?;
        }
        self.advance(commands, (fires, world.time()), &[world.camera(size)], sleep)
    }
}
