//! One frame: let time pass, run the panels, draw the world if it has changed, and present.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use pyrelight::{Headless, Result, export::write_png};
use winit::window::Window;

use super::{
    display::Display,
    stage::Shot,
    studio::{Request, Studio},
    ui::Panels,
};

/// Counting particles waits for the GPU, so it is done only this often during play.
const MEASURE_EVERY: Duration = Duration::from_millis(500);
/// Between tries while the window cannot be drawn to.
const RETRY: Duration = Duration::from_millis(200);
/// A display that does not pace frames is not drawn to faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub struct Frames {
    panels: Panels,
    shaders: Option<PathBuf>,
    /// When the last frame began, if it was one of play.
    last: Option<Instant>,
    /// When the cost was last measured, and whether with the time of each pass.
    measured: Option<(Instant, bool)>,
}

impl Frames {
    pub fn new(shaders: Option<PathBuf>) -> Self {
        Self { panels: Panels::default(), shaders, last: None, measured: None }
    }

    /// Keeps the time until the next frame from counting as play.
    pub fn rest(&mut self) {
        self.last = None;
    }

    /// Returns how long the next frame can wait. After an error the display must be opened again.
    pub fn draw(
        &mut self,
        studio: &mut Studio,
        window: &Window,
        display: &mut Display,
    ) -> Result<Duration> {
        let start = Instant::now();
        display.check()?;
        let Some(frame) = display.acquire(window)? else {
            self.rest();
            return Ok(RETRY);
        };
        if let Some(last) = self.last {
            let seconds = (start - last).as_secs_f64();
            studio.session.clock.advance(seconds);
            studio.meter.add_frame(seconds);
            studio.governor.observe(seconds);
        }

        let context = display.input.egui_ctx().clone();
        let (input, reference) = (display.input.take_egui_input(window), display.stage.reference);
        let output = context.run_ui(input, |ui| self.panels.show(ui, studio, reference));
        display.input.handle_platform_output(window, output.platform_output);
        let unused = display.update_textures(output.textures_delta);
        let is_playing = studio.session.clock.is_playing;
        self.last = is_playing.then_some(start);

        // A picture that stands still has all the time it needs.
        let is_hurried = is_playing || context.input(|input| input.pointer.is_decidedly_dragging());
        let largest = display.largest_side();
        let size = self.panels.picture_size().map(|side| side.clamp(1, largest));
        let drawn = self.draw_world(studio, display, size, is_hurried);
        // The panels were laid out before the figures or the fault that they should show.
        let is_stale = !matches!(drawn, Ok(false));
        if let Err(error) = drawn {
            display.check()?;
            studio.halt(error);
        }
        display.check()?;
        display.present(
            window,
            frame,
            output.shapes,
            (self.panels.viewport(), output.pixels_per_point),
        );
        unused.iter().for_each(|id| display.painter.free_texture(id));
        display.check()?;

        if let Some(request) = studio.request.take() {
            match request {
                Request::Screenshot => {
                    let saved = self.screenshot(studio, size);
                    studio.report(saved);
                }
                Request::RestartGpu => display.destroy_device(),
            }
            return Ok(Duration::ZERO);
        }
        if is_playing || is_stale {
            return Ok(SHORTEST_FRAME.saturating_sub(start.elapsed()));
        }
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        Ok(viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }

    /// Says whether there was anything new to draw.
    fn draw_world(
        &mut self,
        studio: &mut Studio,
        display: &mut Display,
        size: [u32; 2],
        is_hurried: bool,
    ) -> Result<bool> {
        if studio.is_halted() {
            return Ok(false);
        }
        let governor = Some(&studio.governor).filter(|_| is_hurried);
        let scale = governor.map_or(1.0, |governor| governor.scale());
        studio.session.update(governor.and_then(|governor| governor.budget()))?;
        let world = studio.session.world();
        let shot = Shot {
            size: size.map(|side| (side as f32 * scale).ceil() as u32),
            draw: studio.draw,
            show: studio.show,
            revision: studio.session.revision(),
            time: world.time(),
            viewpoint: world.viewpoint(),
            has_overlays: world.overlays(),
        };
        let is_timed = self.panels.shows_cost();
        let lacks_times = is_timed && self.measured.is_none_or(|(_, was_timed)| !was_timed);
        if display.stage.shows(&shot) && !lacks_times {
            return Ok(false);
        }
        display.stage.draw(&studio.session, shot, is_timed, &mut display.painter)?;
        studio.meter.size = shot.size;
        let is_due = self.measured.is_none_or(|(when, _)| when.elapsed() >= MEASURE_EVERY);
        if is_due || lacks_times || !is_hurried {
            self.measured = Some((Instant::now(), is_timed));
            if let Some((stats, timings)) = display.stage.measure()? {
                let budget = studio.session.world().fires().settings().detail.budget;
                studio.governor.count(stats.alive, budget, stats.budget_share);
                studio.meter.record(stats, &timings);
            }
        }
        Ok(true)
    }

    /// Draws the picture afresh, by the very path that `render` takes.
    fn screenshot(&self, studio: &mut Studio, size: [u32; 2]) -> Result<()> {
        let world = studio.session.unthrottled()?;
        let mut headless = Headless::new(Some(&studio.meter.adapter))?;
        headless.renderer().set_draw(studio.draw);
        headless.renderer().set_show(studio.show);
        headless.renderer().load_shaders(self.shaders.as_deref())?;
        let path = studio.unused_path("png");
        write_png(&path, &headless.render(&world, size)?)?;
        let ([width, height], time) = (size, world.time());
        studio.say(format!("Saved {} (--size {width}x{height} --time {time})", path.display()));
        Ok(())
    }
}
