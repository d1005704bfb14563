//! One frame: let time pass, run the panels, draw the world if it has changed, and present.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use pyrelight::{Headless, Result, export::write_png};
use winit::window::Window;

use super::{
    clicks::ClickQueue,
    document::tree::{get, is_on},
    editor::{Editor, GpuRequest},
    graphics::Graphics,
    scene_view::ViewState,
    ui::Panels,
};

/// Counting particles waits for the GPU, so it is done only this often during play.
const MEASURE_EVERY: Duration = Duration::from_millis(500);
/// How long to wait while the window cannot be drawn to.
const RETRY: Duration = Duration::from_millis(200);
/// The shortest frame, for a screen without vsync.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The same while a sheet is previewed, which leaves time for the next bake.
const PREVIEW_FRAME: Duration = Duration::from_millis(30);

/// What one frame leaves for the next.
pub struct FrameLoop {
    panels: Panels,
    clicks: ClickQueue,
    shaders: Option<PathBuf>,
    /// When the last frame began, if it was one of play.
    last: Option<Instant>,
    /// When the cost was last measured, and whether with the time of each pass.
    measured: Option<(Instant, bool)>,
}

impl FrameLoop {
    pub fn new(shaders: Option<PathBuf>) -> Self {
        Self {
            panels: Panels::default(),
            clicks: ClickQueue::default(),
            shaders,
            last: None,
            measured: None,
        }
    }

    /// Stops the time until the next frame from advancing the clock.
    pub fn skip_time(&mut self) {
        self.last = None;
    }

    /// Returns how long the next frame can wait. After an error the graphics must be opened again.
    pub fn draw(
        &mut self,
        editor: &mut Editor,
        window: &Window,
        graphics: &mut Graphics,
    ) -> Result<Duration> {
        let start = Instant::now();
        graphics.check()?;
        let Some(frame) = graphics.acquire(window)? else {
            self.skip_time();
            return Ok(RETRY);
        };
        if let Some(last) = self.last {
            let seconds = (start - last).as_secs_f64();
            editor.playback.clock.advance(seconds);
            if !editor.baker.is_watched {
                editor.frame_stats.add_frame(seconds);
                editor.quality.add_frame(seconds);
            }
        }

        editor.poll_jobs();
        let context = graphics.input.egui_ctx().clone();
        let (mut input, reference) =
            (graphics.input.take_egui_input(window), graphics.scene_view.reference);
        self.clicks.ration(&mut input.events);
        let output = context.run_ui(input, |ui| self.panels.show(ui, editor, reference));
        graphics.input.handle_platform_output(window, output.platform_output);
        let unused = graphics.update_textures(output.textures_delta);
        let is_playing = editor.playback.clock.is_playing;
        self.last = is_playing.then_some(start);

        // Quality is lowered only while the picture moves.
        let is_moving = is_playing || context.input(|input| input.pointer.is_decidedly_dragging());
        let largest = graphics.largest_side();
        let size = self.panels.picture_size().map(|side| side.clamp(1, largest));
        let drawn = self.draw_world(editor, graphics, size, is_moving);
        // The panels were laid out before the figures or the fault that they should show.
        let is_stale = !matches!(drawn, Ok(false)) || !self.clicks.is_empty();
        if let Err(error) = drawn {
            graphics.check()?;
            editor.stop_drawing(error);
        }
        graphics.check()?;
        graphics.present(
            window,
            frame,
            output.shapes,
            (self.panels.viewport(), output.pixels_per_point),
        );
        unused.iter().for_each(|id| graphics.painter.free_texture(id));
        graphics.check()?;

        // A screenshot waits for flows and actors, since it must equal `render`.
        let is_behind = editor.playback.is_catching_up() || editor.opening_frames > 0;
        let is_due = |request: &mut _| !(is_behind && matches!(request, GpuRequest::Screenshot));
        if let Some(gpu_request) = editor.gpu_request.take_if(is_due) {
            match gpu_request {
                GpuRequest::Screenshot => {
                    let saved = self.screenshot(editor, size);
                    editor.report(saved);
                }
                GpuRequest::RestartGpu => graphics.destroy_device(),
            }
            return Ok(Duration::ZERO);
        }
        if is_playing || is_stale {
            let shortest = if editor.baker.is_watched { PREVIEW_FRAME } else { SHORTEST_FRAME };
            return Ok(shortest.saturating_sub(start.elapsed()));
        }
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        Ok(viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }

    /// Says whether there was anything new to draw.
    fn draw_world(
        &mut self,
        editor: &mut Editor,
        graphics: &mut Graphics,
        size: [u32; 2],
        is_moving: bool,
    ) -> Result<bool> {
        if editor.opening_frames > 0 {
            editor.opening_frames -= 1;
            self.skip_time();
            return Ok(true);
        }
        if editor.is_drawing_stopped() || editor.baker.is_watched {
            return Ok(false);
        }
        let quality = Some(&editor.quality).filter(|_| is_moving);
        let scale = quality.map_or(1.0, |quality| quality.scale());
        editor.playback.update(quality.and_then(|quality| quality.budget()))?;
        let world = editor.playback.world();
        let state = ViewState {
            size: size.map(|side| (side as f32 * scale).ceil() as u32),
            draw: editor.draw,
            show: editor.show,
            revision: editor.playback.revision(),
            time: world.time(),
            viewpoint: world.viewpoint(),
            has_overlays: world.overlays(),
            is_styled: is_on(get(editor.document().values(), "style")),
        };
        let is_timed = self.panels.shows_cost();
        let lacks_times = is_timed && self.measured.is_none_or(|(_, was_timed)| !was_timed);
        if graphics.scene_view.shows(&state) && !lacks_times {
            return Ok(false);
        }
        graphics.scene_view.draw(&editor.playback, state, is_timed, &mut graphics.painter)?;
        editor.frame_stats.size = state.size;
        let is_due = self.measured.is_none_or(|(when, _)| when.elapsed() >= MEASURE_EVERY);
        if is_due || lacks_times || !is_moving {
            self.measured = Some((Instant::now(), is_timed));
            if let Some((stats, timings)) = graphics.scene_view.measure()? {
                let budget = editor.playback.world().fires().settings().detail.budget;
                editor.quality.set_particle_count(stats.alive, budget, stats.budget_share);
                editor.frame_stats.record(stats, &timings);
            }
        }
        Ok(true)
    }

    /// Draws the picture afresh, by the very path that `render` takes.
    fn screenshot(&self, editor: &mut Editor, size: [u32; 2]) -> Result<()> {
        let world = editor.playback.full_budget_world()?;
        let mut headless = Headless::new(Some(&editor.frame_stats.adapter))?;
        headless.renderer().set_draw(editor.draw);
        headless.renderer().set_show(editor.show);
        headless.renderer().load_shaders(self.shaders.as_deref())?;
        let path = editor.unused_path("png");
        write_png(&path, &headless.render(&world, size)?)?;
        let ([width, height], time) = (size, world.time());
        editor.notify(format!("Saved {} (--size {width}x{height} --time {time})", path.display()));
        Ok(())
    }
}
