//! A small game: lead the party with the arrows or WASD, throw fire with Space, and keep the
//! monsters off. Each gem wins a follower, and the game is lost with the last.
//!
//! `cargo run --release --example party` opens a window. With `-- examples/party/play.txt end.png`
//! it plays that script with no window, and draws the end.

mod game;

use std::{collections::HashSet, sync::Arc, time::Instant};

use game::{Game, Result, TICK};
use pyrelight::{Headless, Renderer, Target, export::write_png, open_device, squad::Role};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

const KEYS: [(&str, [KeyCode; 2]); 5] = [
    ("left", [KeyCode::ArrowLeft, KeyCode::KeyA]),
    ("right", [KeyCode::ArrowRight, KeyCode::KeyD]),
    ("up", [KeyCode::ArrowUp, KeyCode::KeyW]),
    ("down", [KeyCode::ArrowDown, KeyCode::KeyS]),
    ("throw", [KeyCode::Space, KeyCode::Enter]),
];

fn main() -> Result {
    let mut game = Game::new()?;
    let [script, picture] = [1, 2].map(|index| std::env::args().nth(index));
    let Some(script) = script else {
        let mut app = App { game, screen: None, held: HashSet::new(), clock: Instant::now() };
        return Ok(EventLoop::new()?.run_app(&mut app)?);
    };
    for line in std::fs::read_to_string(script)?.lines() {
        match &Vec::from_iter(line.split_whitespace())[..] {
            [] | ["#", ..] => {}
            ["expect", words @ ..] if score(&game).contains(&words.join(" ")) => {}
            ["expect", ..] => return Err(format!("`{line}`, but: {}", score(&game)).into()),
            [ticks, keys @ ..] => {
                (0..ticks.parse()?).try_for_each(|_: u32| game.tick(|key| keys.contains(&key)))?
            }
        }
    }
    println!("{}", score(&game));
    let image = Headless::new(None)?.render(&game.world, [640, 360])?;
    Ok(write_png(picture.unwrap_or("party.png".into()), &image)?)
}

fn score(game: &Game) -> String {
    let (followers, Game { gems, slain, .. }) = (game.actors(Role::Follower).len(), game);
    let burnt = game.world.wildfire().map_or(0, |fire| fire.burns().len());
    let grass = if burnt > 0 { "lit" } else { "green" };
    format!("followers: {followers}, gems: {gems}, monsters slain: {slain}, grass: {grass}")
}

struct App {
    game: Game,
    screen: Option<Screen>,
    held: HashSet<PhysicalKey>,
    /// The time up to which the game has been played.
    clock: Instant,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.screen = Some(Screen::open(events).expect("cannot open a window"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                self.held.insert(event.physical_key);
            }
            WindowEvent::KeyboardInput { event, .. } => _ = self.held.remove(&event.physical_key),
            WindowEvent::RedrawRequested => self.frame().expect("cannot play a frame"),
            _ => {}
        }
    }
}

impl App {
    fn frame(&mut self) -> Result {
        let due = (self.clock.elapsed().as_secs_f64() / TICK) as u32;
        self.clock += std::time::Duration::from_secs_f64(TICK) * due;
        let is_down = |code: &KeyCode| self.held.contains(&(*code).into());
        let held = |key: &str| KEYS.iter().any(|it| it.0 == key && it.1.iter().any(is_down));
        // After a stall the game slows down, rather than leaping ahead.
        (0..due.min(12)).try_for_each(|_| self.game.tick(held))?;
        if self.game.actors(Role::Follower).is_empty() {
            println!("Lost after {:.0} s; {}", self.game.world.time(), score(&self.game));
            self.game = Game::new()?;
        }
        self.screen.as_mut().map_or(Ok(()), |screen| screen.show(&self.game))
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    gpu: (wgpu::Adapter, wgpu::Device, wgpu::Queue),
    size: Option<[u32; 2]>,
    renderer: Renderer,
}

impl Screen {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let display = Box::new(events.owned_display_handle());
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window.clone())?;
        let gpu = open_device(&instance, None, Some(&surface))?;
        Ok(Self { renderer: Renderer::new(&gpu.1, &gpu.2), window, surface, gpu, size: None })
    }

    fn show(&mut self, game: &Game) -> Result {
        let Self { window, surface, gpu: (adapter, device, queue), size, renderer } = self;
        window.set_title(&score(game));
        window.request_redraw();
        let [width, height] = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1));
        if size.replace([width, height]) != Some([width, height]) {
            let config = surface.get_default_config(adapter, width, height).ok_or("no surface")?;
            surface.configure(device, &config);
        }
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(frame) | Suboptimal(frame)) = surface.get_current_texture() else {
            *size = None;
            return Ok(());
        };
        let view = frame.texture.create_view(&Default::default());
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, &game.world, &Target::new(&view))?;
        queue.submit([encoder.finish()]);
        queue.present(frame);
        Ok(())
    }
}
