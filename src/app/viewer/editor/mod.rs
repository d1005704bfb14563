//! The viewer's state and commands. It needs no window and no GPU.

mod exports;
mod files;
mod selection;
#[cfg(test)]
mod tests;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use files::{Destination, Prompt};
use pyrelight::{Diagnostic, Draw, Error, Result, Show};
pub use selection::{Mode, Tool};

use super::{
    bake::{Baker, export::Format},
    document::{Document, solids::Solid},
    frame_stats::FrameStats,
    playback::Playback,
    quality::AdaptiveQuality,
    watch::Watcher,
};

pub const VIEWS: [(Show, &str); 5] = [
    (Show::Fire, "Fire"),
    (Show::Importance, "Importance"),
    (Show::Curvature, "Curvature"),
    (Show::Lod, "Level of detail"),
    (Show::Overdraw, "Overdraw"),
];

/// The frames for which the window says that a scene is opening, before it draws that scene. A first
/// picture can take seconds, as its shaders are compiled. One frame still shows the dialog that chose it.
const OPENING_FRAMES: u8 = 2;

/// What a key or a menu can ask for.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Leave(Destination),
    Gallery,
    Browse,
    Save,
    SaveAs,
    Export(Format),
    Screenshot,
    Undo,
    Redo,
    Play,
    Step(i8),
    Speed(isize),
    Rewind,
    Still,
    Remove,
    ResetCamera,
    KeepCamera,
    Overlays,
    NextView,
    Split,
    Panels,
    Keys,
    RestartGpu,
}

/// A command that needs the GPU.
pub enum GpuRequest {
    Screenshot,
    RestartGpu,
}

/// Errors that stay on screen until their cause is gone.
#[derive(Default)]
pub struct Problems {
    pub scene: Option<Error>,
    pub shaders: Option<Error>,
    /// Why nothing is drawn, and the revision of the playback at which drawing stopped.
    pub drawing: Option<(Error, u64)>,
    /// The scene's file has changed under unsaved edits.
    pub has_conflict: bool,
}

/// A notification that is shown for a few seconds.
pub struct Message {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

pub struct Editor {
    pub playback: Playback,
    pub baker: Baker,
    pub quality: AdaptiveQuality,
    pub frame_stats: FrameStats,
    pub draw: Draw,
    pub show: Show,
    /// The `[[emitter]]` that is selected.
    pub fire: Option<usize>,
    /// The collider or model that is selected.
    pub solid: Option<Solid>,
    /// The effect that is being edited and that new fires burn, if one was chosen.
    pub effect: Option<String>,
    /// The name of the layer that was last chosen.
    pub layer: String,
    pub tool: Tool,
    pub mode: Mode,
    pub shows_grid: bool,
    /// The squad that clicks and keys move.
    pub squad: usize,
    pub shows_panels: bool,
    pub shows_keys: bool,
    pub prompt: Option<Prompt>,
    pub problems: Problems,
    pub message: Option<Message>,
    pub gpu_request: Option<GpuRequest>,
    /// What is left of [`OPENING_FRAMES`].
    pub opening_frames: u8,
    pub is_done: bool,
    /// The picture that the flipbook's palette was read from.
    palette_file: Option<PathBuf>,
    watcher: Watcher,
    /// When to read a broken scene again. A file that it lacks is not among the watched ones.
    retry: Option<Instant>,
}

impl Editor {
    pub fn new(document: Document, draw: Draw, target_fps: Option<f32>) -> Result<Self> {
        let mut editor = Self {
            playback: Playback::new(document)?,
            baker: Baker::default(),
            quality: AdaptiveQuality::new(target_fps),
            frame_stats: FrameStats::default(),
            draw,
            show: Show::Fire,
            fire: None,
            solid: None,
            effect: None,
            layer: String::new(),
            tool: Tool::Select,
            mode: Mode::Move,
            shows_grid: false,
            squad: 0,
            shows_panels: true,
            shows_keys: false,
            prompt: None,
            problems: Problems::default(),
            message: None,
            gpu_request: None,
            opening_frames: OPENING_FRAMES,
            is_done: false,
            palette_file: None,
            watcher: Watcher::default(),
            retry: None,
        };
        editor.reset_selection();
        editor.show_first_warning();
        Ok(editor)
    }

    fn show_first_warning(&mut self) {
        if let Some(first) = self.document().scene().warnings().first() {
            self.notify(format!("Warning: {}. The Scene tab lists them all.", first.message));
        }
    }

    pub fn document(&self) -> &Document {
        self.playback.document()
    }

    pub fn title(&self) -> String {
        let Problems { scene, shaders, drawing, .. } = &self.problems;
        let mark = if self.document().is_modified() { "*" } else { "" };
        let is_faulty = scene.is_some() || shaders.is_some() || drawing.is_some();
        let is_faulty = is_faulty || self.document().solver().failure().is_some();
        let state = if is_faulty { " (error)" } else { "" };
        let name = Diagnostic::escape(self.document().source().name());
        format!("{name}{mark}{state} - Pyrelight")
    }

    /// Changes the document, or says why not.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> Result<T>) -> Option<T> {
        self.message.take_if(|message| message.is_error);
        let outcome = self.playback.edit(change);
        self.check_selection();
        self.report(outcome)
    }

    /// Takes in what other threads have finished, and says whether the window must show it.
    pub fn poll_jobs(&mut self) -> bool {
        let outcome = self.playback.poll();
        let is_news = self.report(outcome).unwrap_or(true);
        let was_busy = self.baker.progress().is_some();
        let exported = self.baker.poll(self.playback.document());
        if let Some(news) = exported.and_then(|outcome| self.report(outcome)) {
            self.notify(news);
        }
        is_news || was_busy != self.baker.progress().is_some()
    }

    /// Shows the error, if there is one.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let text = |error| match error {
            // Its line and column are in a rejected text, which the user never sees.
            Error::Input(fault) if fault.place.is_some() => fault.message,
            other => other.to_string(),
        };
        outcome.map_err(|error| self.set_message(text(error), true)).ok()
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.set_message(text.into(), false);
    }

    fn set_message(&mut self, text: String, is_error: bool) {
        self.message =
            Some(Message { text, is_error, until: Instant::now() + Duration::from_secs(6) });
    }

    /// Stops drawing the world until it changes.
    pub fn stop_drawing(&mut self, error: Error) {
        self.playback.clock.is_playing = false;
        self.problems.drawing = Some((error, self.playback.revision()));
    }

    pub fn is_drawing_stopped(&mut self) -> bool {
        let (revision, is_playing) = (self.playback.revision(), self.playback.clock.is_playing);
        self.problems.drawing.take_if(|(_, failed)| *failed != revision || is_playing);
        self.problems.drawing.is_some()
    }

    pub fn run(&mut self, command: Command) {
        let (time, tick_rate) =
            (self.document().scene().time(), self.document().scene().settings().tick_rate);
        let clock = &mut self.playback.clock;
        match command {
            Command::Leave(destination) => self.leave(destination),
            Command::Gallery => self.prompt = Some(Prompt::Gallery),
            Command::Browse => self.prompt = Some(Prompt::Open),
            Command::Save => self.save(None),
            Command::SaveAs => self.prompt = Some(Prompt::SaveAs(None)),
            Command::Export(_) if self.baker.is_exporting() => {
                self.notify("An export is under way.")
            }
            Command::Export(format) => self.prompt = Some(Prompt::Export(format)),
            Command::Screenshot => self.gpu_request = Some(GpuRequest::Screenshot),
            Command::RestartGpu => self.gpu_request = Some(GpuRequest::RestartGpu),
            Command::Undo => _ = self.edit(Document::undo),
            Command::Redo => _ = self.edit(Document::redo),
            Command::Play => clock.is_playing ^= true,
            Command::Step(ticks) => clock.step(ticks.into(), tick_rate),
            Command::Speed(steps) => clock.shift_speed(steps),
            Command::Rewind => clock.set(0.0),
            Command::Still => clock.pause_at(time),
            Command::Remove => self.remove_selected(),
            Command::ResetCamera => self.playback.reset_camera(),
            Command::KeepCamera => {
                let viewpoint = self.playback.world().viewpoint();
                if self.edit(|document| document.set_camera(&viewpoint)).is_some() {
                    self.playback.reset_camera();
                }
            }
            Command::Overlays => self.playback.has_overlays ^= true,
            Command::NextView => {
                let index =
                    VIEWS.iter().position(|&(show, _)| show == self.show).unwrap_or_default();
                self.show = VIEWS[(index + 1) % VIEWS.len()].0;
            }
            Command::Split => {
                let outcome = self.playback.set_split(self.playback.reference().is_none());
                self.report(outcome);
            }
            Command::Panels => self.shows_panels ^= true,
            Command::Keys => self.shows_keys ^= true,
        }
    }
}
