//! The desktop viewer: it plays a scene, edits it and saves it.
//!
//! Each layer knows only those before it: `document` is the text and its history, `session` plays
//! it, `studio` adds files and commands, `ui` shows all that, and `app` gives it a window and a GPU.

mod app;
mod backdrop;
mod display;
mod document;
mod frame;
mod governor;
mod meter;
mod session;
mod stage;
mod studio;
mod ui;
mod visibility;
mod watch;

use std::path::PathBuf;

use pyrelight::{Draw, Error, Result, Source};
use winit::event_loop::EventLoop;

/// What to show, and how.
pub struct Options {
    pub source: Source,
    /// `KEY=VALUE` edits, which are shown but never saved.
    pub overrides: Vec<String>,
    /// Of the window, in pixels.
    pub size: Option<[u32; 2]>,
    pub draw: Draw,
    pub adapter: Option<String>,
    /// A folder of shaders to use and to watch.
    pub shaders: Option<PathBuf>,
    pub target_fps: Option<f32>,
}

/// Opens the window, and returns when it is closed.
pub fn run(options: Options) -> Result<()> {
    let mut app = app::App::new(options)?;
    EventLoop::new()
        .map_err(no_window)?
        .run_app(&mut app)
        .map_err(|error| app.abandon(no_window(error)))?;
    app.finish()
}

fn no_window(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    // winit puts the place in its own source before the cause.
    let cause = cause
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*cause, |(_, cause)| cause);
    Error::no_adapter(format!(
        "there is no display to open a window on ({}); `pyrelight render -o fire.png` needs none",
        cause.trim_end_matches('.')
    ))
}
