//! Drawing frames, so that drawing, read-back and encoding overlap.

use std::{
    num::NonZero,
    panic,
    sync::mpsc,
    thread::{self, ScopedJoinHandle},
    time::Duration,
};

use pyrelight::{
    Error, Headless, Result, World,
    export::{self, Alpha, Picture},
};

use crate::cli::{interrupt, terminal};

/// The most threads that encode and save. Each holds a frame or two in memory.
const MAX_WORKERS: usize = 8;

/// Takes each frame's number and picture, in order.
type Sink<'a> = &'a mut dyn FnMut(u32, Picture) -> Result<()>;

/// The kind of picture that is wanted.
pub struct PictureSpec {
    pub size: [u32; 2],
    pub is_linear: bool,
    pub alpha: Option<Alpha>,
}

impl PictureSpec {
    pub fn draw(&self, headless: &mut Headless, world: &World) -> Result<Picture> {
        if self.is_linear {
            return headless.render_linear(world, self.size).map(Picture::Linear);
        }
        Ok(Picture::Display(match self.alpha {
            Some(alpha) => {
                export::to_8_bit(&headless.render_transparent(world, self.size)?, alpha)?
            }
            None => headless.render(world, self.size)?,
        }))
    }

    /// Draws `frames` in order. One is drawn while the one before it is read back.
    pub fn draw_all(
        &self,
        headless: &mut Headless,
        world: &mut World,
        frames: &[u32],
        fps: f64,
        sink: Sink<'_>,
    ) -> Result<()> {
        let progress = terminal::progress(frames.len() as u64);
        // The first frame replays every particle, which can take long.
        progress.enable_steady_tick(Duration::from_millis(200));
        let mut in_flight = None;
        for &frame in frames {
            interrupt::check()?;
            world.seek(f64::from(frame) / fps)?;
            if self.is_linear || self.alpha.is_some() {
                sink(frame, self.draw(headless, world)?)?;
            } else if let Some((earlier, pending)) =
                in_flight.replace((frame, headless.start(world, self.size)?))
            {
                sink(earlier, Picture::Display(headless.finish(pending)?))?;
            }
            progress.inc(1);
        }
        let Some((last, pending)) = in_flight else { return Ok(()) };
        sink(last, Picture::Display(headless.finish(pending)?))
    }
}

/// Runs `produce` with a sink that hands its frames in turn to threads that `save` them.
pub fn with_workers(
    save: impl Fn(u32, Picture) -> Result<()> + Sync,
    produce: impl FnOnce(Sink<'_>) -> Result<()>,
) -> Result<()> {
    let count = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
    let save = &save;
    thread::scope(|scope| {
        let start = |_| {
            let (sender, frames) = mpsc::sync_channel(1);
            let work = move || frames.iter().try_for_each(|(frame, picture)| save(frame, picture));
            (sender, scope.spawn(work))
        };
        let (senders, workers): (Vec<_>, Vec<_>) = (0..count).map(start).unzip();
        let mut turn = 0;
        let produced = produce(&mut |frame, picture| {
            turn = (turn + 1) % count;
            senders[turn]
                .send((frame, picture))
                .map_err(|_| Error::invalid("a frame was not saved"))
        });
        drop(senders);
        // A worker hangs up only when it has failed, and its error is the one to report.
        workers.into_iter().try_for_each(join).and(produced)
    })
}

fn join<T>(worker: ScopedJoinHandle<'_, T>) -> T {
    worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
