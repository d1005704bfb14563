//! A headless app, and one that the tests take turns on, so that its shaders are compiled once.

use std::{
    fmt::Write as _,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, LazyLock, Mutex, mpsc},
    time::{Duration, Instant},
};

use bevy::{
    app::{Plugins, PluginsState},
    camera::{Hdr, RenderTarget, ScalingMode},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{
        Level, LogPlugin,
        tracing::{Event, Subscriber, field::Field, subscriber::set_global_default},
        tracing_subscriber::{Layer, layer::Context, prelude::*, registry},
    },
    prelude::*,
    render::{
        RenderPlugin,
        gpu_readback::{Readback, ReadbackComplete},
        pipelined_rendering::PipelinedRenderingPlugin,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_pyrelight::{Fire, FireEffect, FirePlugin, FireSettings, pyrelight::effect::Effect};
use tempfile::TempDir;

use crate::picture::Picture;

/// The camera shows 4 m by 4 m round the origin, so a metre is 16 pixels.
pub const SIZE: UVec2 = UVec2::splat(64);
/// A small orange flame, whose particles live half a second.
pub const FLAME: &str = "format = 1
    [effect.test.flame]
    rate = 2000
    life = 0.5
    shape = { kind = 'sphere', radius = 0.2 }
    velocity = [0, 0.5, 0]
    drag = 1
    size = 0.3
    alpha = 0.004
    color = [1, 0.4, 0.1]";
const STEP: Duration = Duration::from_millis(100);
/// Only a hang should outlast this.
const PATIENCE: Duration = Duration::from_secs(180);

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct KeepErrors;

impl<S: Subscriber> Layer<S> for KeepErrors {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR {
            let mut text = String::new();
            event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
                write!(text, "{value:?} ").unwrap()
            });
            ERRORS.lock().unwrap().push(text);
        }
    }
}

/// The errors that were logged since the last call.
pub fn errors() -> Vec<String> {
    std::mem::take(&mut ERRORS.lock().unwrap())
}

#[track_caller]
pub fn assert_one_error(words: &[&str]) {
    let errors = errors();
    assert!(errors.len() == 1 && words.iter().all(|word| errors[0].contains(word)), "{errors:?}");
}

pub struct Game {
    pub app: App,
    pub assets: TempDir,
    pub flame: Handle<FireEffect>,
    spawned: Vec<Entity>,
}

/// Runs `test` on the shared app, which is then emptied. No error may be left in the log.
pub fn play(test: impl FnOnce(&mut Game) + Send + 'static) {
    type Job = (Box<dyn FnOnce(&mut Game) + Send>, mpsc::Sender<std::thread::Result<()>>);
    // An app cannot leave its thread.
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(|| {
            set_global_default(registry().with(KeepErrors)).unwrap();
            let mut game = Game::new(true, ());
            for (test, answer) in jobs {
                let result = catch_unwind(AssertUnwindSafe(|| {
                    test(&mut game);
                    assert_eq!(errors(), [""; 0]);
                }));
                answer.send(result).unwrap();
                game.empty();
            }
        });
        sender
    });
    let (answer, result) = mpsc::channel();
    JOBS.send((Box::new(test), answer)).unwrap();
    result.recv().unwrap().unwrap_or_else(|panic| resume_unwind(panic));
}

impl Game {
    /// With `lockstep`, a frame waits for its pipelines and is drawn before `update` returns.
    /// Without, the app is as a game has it.
    pub fn new<M>(lockstep: bool, plugins: impl Plugins<M>) -> Self {
        let (mut app, assets) = (App::new(), TempDir::new().unwrap());
        // Written before the watcher starts, which would load them again.
        let wisp = include_str!("../../assets/wisp.fire.toml");
        for (name, text) in [("wisp", wisp), ("typo", &FLAME.replace("life", "lief"))] {
            std::fs::write(assets.path().join(format!("{name}.fire.toml")), text).unwrap();
        }
        let exit_condition = ExitCondition::DontExit;
        let mut defaults = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .set(AssetPlugin { file_path: assets.path().display().to_string(), ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: lockstep, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        if lockstep {
            defaults = defaults.disable::<PipelinedRenderingPlugin>();
        }
        app.add_plugins((defaults, FirePlugin)).add_plugins(plugins);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let flame = app.world_mut().add_asset(FireEffect(Effect::from_toml(FLAME).unwrap()));
        Self { app, assets, flame, spawned: Vec::new() }
    }

    fn empty(&mut self) {
        for entity in std::mem::take(&mut self.spawned) {
            self.world().try_despawn(entity).ok();
        }
        self.world().insert_resource(FireSettings::default());
        self.world().resource_mut::<Time<Virtual>>().unpause();
        self.run(0.8);
        errors();
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.world().spawn(bundle).id();
        self.spawned.push(entity);
        entity
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn edit(&mut self, entity: Entity, change: impl FnOnce(&mut Fire)) {
        change(&mut self.world().get_mut::<Fire>(entity).unwrap());
    }

    /// A grown `FLAME`.
    pub fn fire(&mut self, x: f32, z: f32) -> Entity {
        let fire = Fire { prewarm: true, seed: Some(1), ..Fire::new(self.flame.clone()) };
        self.spawn((fire, Transform::from_xyz(x, 0.0, z)))
    }

    /// A matt box.
    pub fn block(
        &mut self,
        centre: Vec3,
        size: Vec3,
        material: impl Into<StandardMaterial>,
    ) -> Entity {
        let material = StandardMaterial { reflectance: 0.0, ..material.into() };
        let (mesh, material) = (
            self.world().add_asset::<Mesh>(Cuboid::from_size(size)),
            self.world().add_asset::<StandardMaterial>(material),
        );
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(centre)))
    }

    pub fn image(&mut self, size: UVec2) -> RenderTarget {
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let mut image = Image::new_target_texture(size.x, size.y, format, None);
        image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
        RenderTarget::Image(self.world().add_asset::<Image>(image).into())
    }

    /// A camera of either `kind` that looks along -z from 10 m, and shows linear light on black.
    pub fn camera_of(&mut self, kind: impl Bundle) -> Entity {
        let scaling_mode = ScalingMode::FixedVertical { viewport_height: 4.0 };
        let projection =
            OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
        let target = self.image(SIZE);
        self.spawn((
            (kind, Camera { clear_color: Color::BLACK.into(), ..default() }, target),
            (Projection::Orthographic(projection), Transform::from_xyz(0.0, 0.0, 10.0)),
            (Hdr, Msaa::Off, Tonemapping::Linear, DebandDither::Disabled),
            AmbientLight { brightness: 0.0, ..default() },
        ))
    }

    pub fn camera(&mut self) -> Entity {
        self.camera_of(Camera3d::default())
    }

    fn step(&mut self, by: Duration) {
        self.world().insert_resource(TimeUpdateStrategy::ManualDuration(by));
        self.app.update();
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP.as_secs_f32()).round() as u32).for_each(|_| self.step(STEP));
    }

    /// Draws frames, with the clock held, until `is_done`.
    pub fn wait(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened: {:?}", errors());
            self.step(Duration::ZERO);
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// What `camera` shows now. Bevy takes a few frames to show what was just spawned.
    pub fn picture(&mut self, camera: Entity) -> Picture {
        (0..3).for_each(|_| self.step(Duration::ZERO));
        let image = self.world().get::<RenderTarget>(camera).unwrap().as_image().unwrap().clone();
        let size = self.world().resource::<Assets<Image>>().get(&image).unwrap().size();
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let kept = bytes.clone();
        let keep = move |read: On<ReadbackComplete>| kept.lock().unwrap().clone_from(&read.data);
        // A `ReadbackOnce` from outside the schedule would be removed before the frame is drawn.
        let reader = self.world().spawn(Readback::texture(image)).observe(keep).id();
        self.wait(|_| !bytes.lock().unwrap().is_empty());
        self.world().despawn(reader);
        let bytes = bytes.lock().unwrap().clone();
        Picture { size, bytes }
    }
}
