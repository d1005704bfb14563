//! The event loop: when to draw, when to sleep, and what to do when the device is lost.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use pyrelight::{Error, Result};
use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Window, WindowId},
};

use super::{
    document::Document,
    editor::{Command, Destination, Editor},
    error::no_window,
    frame::FrameLoop,
    graphics::Graphics,
    options::Options,
    visibility::Visibility,
    watch::Watcher,
};

/// How often files are checked for changes, and a lost device is opened again.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How long to keep trying for a new device. A driver takes some seconds to reset.
const RECOVERY_TIMEOUT: Duration = Duration::from_secs(20);
/// The default frame-rate target on a software driver, which is unusable without one.
const SOFTWARE_FPS: f32 = 15.0;

pub struct App {
    editor: Editor,
    frame_loop: FrameLoop,
    size: Option<[u32; 2]>,
    adapter: Option<String>,
    shaders: Option<(PathBuf, Watcher)>,
    graphics: Option<Graphics>,
    window: Option<Arc<Window>>,
    title: String,
    visibility: Option<Visibility>,
    next_frame: Option<Instant>,
    next_poll: Instant,
    /// When the GPU first failed, if no frame has been shown since.
    failing_since: Option<Instant>,
    /// The times of recent device losses.
    losses: Vec<Instant>,
    outcome: Result<()>,
}

impl App {
    pub fn new(options: Options) -> Result<Self> {
        let Options { source, overrides, size, draw, adapter, shaders, target_fps } = options;
        Ok(Self {
            editor: Editor::new(Document::new(source, overrides)?, draw, target_fps)?,
            frame_loop: FrameLoop::new(shaders.clone()),
            size,
            adapter,
            shaders: shaders.map(|folder| (folder, Watcher::default())),
            graphics: None,
            window: None,
            title: String::new(),
            visibility: None,
            next_frame: None,
            next_poll: Instant::now(),
            failing_since: None,
            losses: Vec::new(),
            outcome: Ok(()),
        })
    }

    pub fn finish(self) -> Result<()> {
        self.outcome
    }

    /// Keeps unsaved edits in a file, since `error` is about to end the viewer.
    pub fn save_edits_before(&mut self, error: Error) -> Error {
        match self.editor.save_recovery_file() {
            Ok(Some(path)) => eprintln!("the unsaved edits are in {}", path.display()),
            Ok(None) => {}
            Err(fault) => eprintln!("the unsaved edits could not be kept: {fault}"),
        }
        error
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(self.save_edits_before(error));
        event_loop.exit();
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_title(self.editor.title());
        let attributes = match self.size {
            Some(size) => attributes.with_inner_size(PhysicalSize::<u32>::from(size)),
            None => attributes.with_inner_size(LogicalSize::new(1280, 760)),
        };
        self.window = Some(Arc::new(event_loop.create_window(attributes).map_err(no_window)?));
        self.visibility = self.window.as_deref().map(Visibility::of);
        self.open_graphics(event_loop)?;
        if self
            .graphics
            .as_ref()
            .is_some_and(|graphics| graphics.adapter.device_type == wgpu::DeviceType::Cpu)
        {
            self.editor.quality.target.get_or_insert(SOFTWARE_FPS);
        }
        Ok(())
    }

    fn open_graphics(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(window) = &self.window else { return Ok(()) };
        let graphics = Graphics::open(event_loop, window, self.adapter.as_deref())?;
        self.editor.frame_stats.adapter =
            format!("{} ({})", graphics.adapter.name, graphics.adapter.backend);
        self.editor.baker.set_adapter(&self.editor.frame_stats.adapter);
        self.graphics = Some(graphics);
        if let Some((_, watcher)) = &mut self.shaders {
            *watcher = Watcher::default();
        }
        self.poll_shaders();
        self.next_frame = Some(Instant::now());
        Ok(())
    }

    fn poll_shaders(&mut self) -> bool {
        let (Some((folder, watcher)), Some(graphics)) = (&mut self.shaders, &mut self.graphics)
        else {
            return false;
        };
        let has_changed = watcher.poll_folder(folder);
        if has_changed {
            self.editor.problems.shaders = graphics.scene_view.load_shaders(folder).err();
        }
        has_changed
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let shown = self.visibility.as_ref().zip(self.window.as_ref());
        let is_hidden = shown.is_none_or(|(visibility, window)| visibility.is_hidden(window));
        let (Some(window), Some(graphics), false) = (&self.window, &mut self.graphics, is_hidden)
        else {
            self.frame_loop.skip_time();
            self.next_frame = Some(Instant::now() + POLL_INTERVAL);
            return;
        };
        // wgpu and egui's painter panic in some of the calls that meet a lost device.
        let draw = AssertUnwindSafe(|| self.frame_loop.draw(&mut self.editor, window, graphics));
        match catch_unwind(draw).unwrap_or_else(|_| Err(Error::gpu("drawing broke off"))) {
            Ok(delay) => {
                self.failing_since = None;
                self.next_frame = Instant::now().checked_add(delay);
            }
            Err(error) => self.drop_graphics(event_loop, error),
        }
    }

    /// Drops all that belongs to the device. The document holds nothing of it, so edits survive.
    fn drop_graphics(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        let graphics = self.graphics.take();
        _ = catch_unwind(AssertUnwindSafe(|| drop(graphics)));
        let now = Instant::now();
        if now - *self.failing_since.get_or_insert(now) > RECOVERY_TIMEOUT {
            return self.stop(event_loop, error);
        }
        self.losses.retain(|&loss| now - loss < RECOVERY_TIMEOUT);
        self.losses.push(now);
        if self.losses.len() == 1 {
            eprintln!("{error}; opening it again");
        }
        self.editor.notify("The GPU was lost and has been restarted. Your edits are kept.");
        if self.losses.len() >= 3 {
            // The scene may be the cause, so the window comes back without it.
            self.editor.stop_drawing(error);
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none()
            && let Err(error) = self.open_window(event_loop)
        {
            self.stop(event_loop, error);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &self.window else { return };
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(event_loop),
            WindowEvent::CloseRequested => {
                self.editor.run(Command::Leave(Destination::Quit));
                // The question about unsaved edits must be seen.
                window.set_minimized(false);
            }
            WindowEvent::DroppedFile(path) => {
                self.editor.run(Command::Leave(Destination::Open(path.clone())));
            }
            WindowEvent::Occluded(is_occluded) => {
                self.visibility.iter_mut().for_each(|seen| seen.is_occluded = *is_occluded);
            }
            _ => {}
        }
        if let Some(graphics) = &mut self.graphics
            && graphics.input.on_window_event(window, &event).repaint
        {
            self.next_frame = Some(Instant::now());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.editor.is_done || event_loop.exiting() {
            return event_loop.exit();
        }
        if Instant::now() >= self.next_poll {
            if self.graphics.is_none()
                && let Err(error) = self.open_graphics(event_loop)
            {
                self.drop_graphics(event_loop, error);
            }
            if self.editor.poll_files() | self.editor.poll_jobs() | self.poll_shaders() {
                self.next_frame = Some(Instant::now());
            }
            self.next_poll = Instant::now() + POLL_INTERVAL;
        }
        let Some(window) = &self.window else { return };
        let title = self.editor.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        if self.next_frame.take_if(|due| *due <= Instant::now()).is_some() {
            window.request_redraw();
        }
        let wake = self.next_frame.map_or(self.next_poll, |due| due.min(self.next_poll));
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the connection to the display does.
        self.graphics = None;
        self.window = None;
    }
}
