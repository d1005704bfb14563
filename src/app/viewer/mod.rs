//! The desktop viewer: it plays a scene, edits it and saves it.
//!
//! Each layer knows only those before it:
//!
//! | Module | Adds |
//! |---|---|
//! | `job` | Work on another thread |
//! | `document` | The scene's text, its undo history and its flows |
//! | `playback` | A world made from it, a clock and a camera |
//! | `bake` | A flipbook made from it, and exported files |
//! | `editor` | Files, the selection and commands |
//! | `ui` | The egui panels that show all that |
//! | `app` | A window, its `graphics` and its `frame` loop |

mod app;
mod bake;
mod blit;
mod clicks;
mod document;
mod editor;
mod error;
mod frame;
mod frame_stats;
mod graphics;
mod job;
mod options;
mod playback;
mod quality;
mod scene_view;
mod ui;
mod visibility;
mod watch;

use pyrelight::Result;
use winit::event_loop::EventLoop;

use self::error::no_window;
pub use self::options::Options;

/// Opens the window, and returns when it is closed.
pub fn run(options: Options) -> Result<()> {
    let mut app = app::App::new(options)?;
    let ran = EventLoop::new().map_err(no_window)?.run_app(&mut app);
    let ran = ran.map_err(|error| app.save_edits_before(no_window(error)));
    // This cancels its jobs.
    let outcome = app.finish();
    job::wait_for_all();
    ran.and(outcome)
}
