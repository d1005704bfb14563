//! The Bevy app, which has no window, and the reading of its pictures.

use std::{
    fs::File,
    io::BufWriter,
    path::Path,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::{CameraOutputMode, Hdr, RenderTarget},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    math::DVec3,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        render_asset::RenderAssets,
        render_resource::{
            BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo,
            TexelCopyBufferLayout, Texture, TextureFormat, TextureUsages,
        },
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
        view::ViewTarget,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_hanabi::HanabiPlugin;
use bevy_pyrelight::{Fire, FireEffect, FirePlugin, FireSettings};

use crate::{Fallible, TICK_SECONDS, hanabi, options::Options};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;

/// A bevy app that is stepped by hand.
pub struct Bench {
    pub app: App,
    pub device: RenderDevice,
    camera: Entity,
    output: Handle<Image>,
}

impl Bench {
    pub fn new(options: &Options) -> Fallible<Self> {
        let scene = options.workload.scene(options.particles, options.size)?;
        let staged = pyrelight::World::new(&scene)?;
        let viewpoint = staged.viewpoint();
        let [eye, target] =
            [viewpoint.position, viewpoint.target].map(|it| DVec3::from(it).as_vec3());

        let mut app = App::new();
        // Without bevy's `multi_threaded` feature this group has no pipelined rendering.
        let engine = DefaultPlugins
            .set(LogPlugin { level: Level::WARN, ..default() })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            // Nothing here reads `AppExit`, so leave Ctrl-C to end the process.
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
        app.add_plugins(engine);
        // Each is alone, so that neither pays for the other.
        match (options.empty, options.pyrelight) {
            (true, _) => &mut app,
            (_, true) => app.add_plugins(FirePlugin),
            (_, false) => app.add_plugins(HanabiPlugin),
        };
        app.insert_resource(ClearColor(Color::BLACK)).insert_resource(
            TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(TICK_SECONDS)),
        );
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let mut output =
            Image::new_target_texture(WIDTH, HEIGHT, TextureFormat::Rgba8UnormSrgb, None);
        output.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let output = world.add_asset(output);
        let camera = world
            .spawn((
                Camera3d::default(),
                RenderTarget::Image(output.clone().into()),
                Projection::Perspective(PerspectiveProjection {
                    fov: viewpoint.fov.to_radians(),
                    ..default()
                }),
                Transform::from_translation(eye).looking_at(target, Vec3::Y),
                Hdr,
                Msaa::Off,
                Tonemapping::None,
                DebandDither::Disabled,
            ))
            .id();
        if !options.empty && options.pyrelight {
            world.resource_mut::<FireSettings>().simulation = scene.settings().clone();
            let fires = staged.fires();
            let emitter =
                fires.ids().find_map(|id| fires.get(id)).ok_or("the scene has no fire")?;
            let effect = world.add_asset(FireEffect(emitter.effect.clone()));
            world.spawn(Fire::new(effect));
        } else if !options.empty {
            hanabi::spawn(world, options);
        }

        let device = world.resource::<RenderDevice>().clone();
        Ok(Self { app, device, camera, output })
    }

    /// Runs `count` ticks and returns the milliseconds that each took, the GPU waited for.
    pub fn run(&mut self, count: u32, draw: bool) -> Fallible<Vec<f64>> {
        // hanabi stops simulating when no camera is active. A camera that skips its output
        // stays active, yet runs no render pass.
        let mut camera = self.app.world_mut().entity_mut(self.camera);
        camera.get_mut::<Camera>().ok_or("no camera")?.output_mode =
            if draw { CameraOutputMode::default() } else { CameraOutputMode::Skip };
        (0..count)
            .map(|_| {
                let start = Instant::now();
                self.app.update();
                self.device.poll(PollType::wait_indefinitely())?;
                Ok(start.elapsed().as_secs_f64() * 1e3)
            })
            .collect()
    }

    /// Linear red, green and blue of the last drawn frame, summed over the HDR target.
    pub fn light(&mut self) -> Fallible<[f64; 3]> {
        let world = self.app.sub_app_mut(RenderApp).world_mut();
        let view = world.query::<&ViewTarget>().single(world)?;
        let texture = view.main_texture().clone();
        if texture.format() != TextureFormat::Rgba16Float {
            return Err(format!("the HDR target is {:?}", texture.format()).into());
        }
        let mut sum = [0.0; 3];
        for pixel in self.read(&texture, 8)?.chunks_exact(8) {
            for (total, half) in sum.iter_mut().zip(pixel.chunks_exact(2)) {
                *total += unsigned_half(u16::from_le_bytes([half[0], half[1]]));
            }
        }
        Ok(sum)
    }

    pub fn save_png(&self, path: &Path) -> Fallible<()> {
        let world = self.app.sub_app(RenderApp).world();
        let images = world.resource::<RenderAssets<GpuImage>>();
        let output = images.get(&self.output).ok_or("no output image")?;
        let pixels = self.read(&output.texture, 4)?;

        let file = File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), WIDTH, HEIGHT);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        Ok(writer.finish()?)
    }

    /// The bytes of a frame-sized texture. `WIDTH` is a multiple of 256, so rows need no padding.
    fn read(&self, texture: &Texture, pixel_bytes: u32) -> Fallible<Vec<u8>> {
        let buffer = self.device.create_buffer(&BufferDescriptor {
            label: Some("readback"),
            size: u64::from(WIDTH * HEIGHT * pixel_bytes),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            TexelCopyBufferInfo {
                buffer: &buffer,
                layout: TexelCopyBufferLayout {
                    bytes_per_row: Some(WIDTH * pixel_bytes),
                    ..default()
                },
            },
            texture.size(),
        );
        let queue = self.app.world().resource::<RenderQueue>();
        queue.submit([encoder.finish()]);
        let slice = buffer.slice(..);
        slice.map_async(MapMode::Read, |mapped| mapped.expect("readback failed"));
        self.device.poll(PollType::wait_indefinitely())?;
        Ok(slice.get_mapped_range()?.to_vec())
    }
}

/// Decodes a finite, non-negative 16-bit float.
fn unsigned_half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff) / 1024.0;
    match i32::from(bits >> 10 & 0x1f) {
        0 => fraction * 2_f64.powi(-14),
        exponent => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    }
}
