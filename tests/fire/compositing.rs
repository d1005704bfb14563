//! What a real renderer needs: fog, depth ranges, motion vectors and a reduced resolution.

use half::f16;
use pyrelight::{
    Camera, Draw, Falloff, Fog, Image, MotionVectors, Post, Resolution, Target, Viewpoint, World,
    compare,
};
use wgpu::{TextureFormat as Format, TextureView};

use crate::{
    host::{FLOAT, linear_target},
    support::{
        FLAME, Gpu, PATHS, SIZE, Sketch, assert_near, brightness, difference, gpu, light,
        light_within, open, pixel, world_at,
    },
};

const ENDLESS: f32 = f32::INFINITY;

impl Gpu {
    fn picture(&mut self, world: &World, change: impl FnOnce(&mut Target<'_>)) -> Image<f32> {
        let color = self.texture(FLOAT, 1);
        let mut target = linear_target(&color);
        change(&mut target);
        self.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
        self.read(&color)
    }

    fn write(&self, view: &TextureView, image: &Image<f32>) {
        let texels: Vec<_> = image.pixels().iter().map(|pixel| pixel.map(f16::from_f32)).collect();
        let (texture, bytes_per_row) = (view.texture(), Some(8 * image.width()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let bytes = bytemuck::cast_slice(&texels);
        self.queue().write_texture(texture.as_image_copy(), bytes, layout, texture.size());
    }

    /// Draws what is beyond `depth`, then a pane that lets through `tint`, and then the rest.
    fn through_a_pane(&mut self, world: &World, depth: f32, tint: [f32; 4]) -> Image<f32> {
        let far = self.picture(world, |target| {
            (target.range, target.clear) = (Some([depth, ENDLESS]), Some(SKY));
        });
        let color = self.texture(FLOAT, 1);
        self.write(&color, &map(&far, |pixel| std::array::from_fn(|i| pixel[i] * tint[i])));
        let mut target = Target::new(&color);
        (target.post, target.range) = (Post::LINEAR, Some([-ENDLESS, depth]));
        self.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
        self.read(&color)
    }
}

const SKY: [f32; 4] = [0.1, 0.15, 0.25, 1.0];

fn map<T: Copy>(image: &Image<f32>, change: impl Fn([f32; 4]) -> [T; 4]) -> Image<T> {
    let pixels = image.pixels().iter().map(|&pixel| change(pixel)).collect();
    Image::new(image.width(), image.height(), pixels).unwrap()
}

fn flip(a: &Image<f32>, b: &Image<f32>) -> f64 {
    let byte = |value: f32| ((1.0 - (-value).exp()).powf(1.0 / 2.2) * 255.0).round() as u8;
    let shown = |image| map(image, |[r, g, b, _]| [byte(r), byte(g), byte(b), 255]);
    compare(&shown(a), &shown(b)).unwrap().mean.into()
}

#[test]
fn fog_dims_flame_by_distance_and_height() {
    // Ten metres from the camera, and level with it.
    let (mut gpu, sketch) = (gpu(), Sketch::new("burst = 1; size = 0.4"));
    let (world, raised) = (sketch.at(0.5), sketch.emitter("position = [0, 1.5, 0]").at(0.5));
    let fog = |falloff| Fog::new([5.0; 3], falloff);
    let exponential = fog(Falloff::Exponential { density: 0.1 });
    let (mut thin, mut low) = (exponential, exponential);
    (thin.opacity, low.height, low.base) = (0.5, Some(1.0), 0.5);
    let rising = 1.5_f64.hypot(10.0) * 0.5_f64.exp() * (1.0 - (-1.5_f64).exp()) / 1.5;
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        for (world, fog, expected) in [
            (&world, fog(Falloff::Linear { start: 4.0, end: 12.0 }), 0.25),
            (&world, exponential, (-1.0_f64).exp()),
            (&world, fog(Falloff::ExponentialSquared { density: 0.05 }), (-0.25_f64).exp()),
            (&world, thin, 0.5 + 0.5 * (-1.0_f64).exp()),
            (&world, low, (-(0.5_f64.exp())).exp()),
            (&raised, low, (-0.1 * rising).exp()),
        ] {
            let [clear, foggy] = [None, Some(fog)].map(|fog| gpu.picture(world, |it| it.fog = fog));
            assert_near(light(&foggy) / light(&clear), expected, 0.01, (draw, fog));
        }
    }
}

#[test]
fn what_hides_the_scene_vanishes_in_thick_fog() {
    let mut gpu = gpu();
    let fog = Fog::new([SKY[0], SKY[1], SKY[2]], Falloff::Linear { start: 0.0, end: 5.0 });
    for blend in ["smoke", "alpha"] {
        let layer = format!("burst = 4; size = 1.5; alpha = 0.5; color = 0; blend = {blend}");
        let world = Sketch::new(&layer).at(0.5);
        let [clear, foggy] = [None, Some(fog)].map(|fog| {
            let image = gpu.picture(&world, |it| (it.fog, it.clear) = (fog, Some(SKY)));
            brightness(pixel(&image, 64, 64)) / brightness(SKY)
        });
        assert!(clear < 0.3, "{blend}: {clear}");
        assert_near(foggy, 1.0, 0.02, blend);
    }
}

#[test]
fn two_depth_ranges_add_up_to_one_draw() {
    let mut gpu = gpu();
    for name in ["campfire", "oil-fire"] {
        let scene = open(name, &[]);
        let world = world_at(&scene, 3.0);
        let Viewpoint { position, target, .. } = world.viewpoint();
        let middle = glam::DVec3::from(position).distance(target.into()) as f32;
        let whole = gpu.picture(&world, |target| target.clear = Some(SKY));
        let near =
            gpu.picture(&world, |it| (it.clear, it.range) = (Some(SKY), Some([0.0, middle])));
        let [joined, half] =
            [&gpu.through_a_pane(&world, middle, [1.0; 4]), &near].map(|it| flip(&whole, it));
        println!("{name}: FLIP {joined:.4} joined, {half:.4} for the near range alone");
        assert!(joined < 0.02 && joined < 0.4 * half, "{name}: {joined}, {half}");
    }
}

#[test]
fn a_pane_in_front_tints_the_flame_and_one_behind_does_not() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let bare = gpu.picture(&world, |_| {});
    let red = |image: &Image<f32>| image.pixels().iter().map(|it| f64::from(it[0])).sum::<f64>();
    let sky = 0.25 * f64::from(SKY[0]) * 128.0 * 128.0;
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        for (depth, share) in [(8.0, 0.25), (12.0, 1.0)] {
            let seen = gpu.through_a_pane(&world, depth, [0.25, 1.0, 1.0, 1.0]);
            assert_near((red(&seen) - sky) / red(&bare), share, 0.03, (draw, depth));
        }
    }
}

fn sample(image: &Image<f32>, place: glam::Vec2) -> [f32; 4] {
    let place = (place - 0.5).clamp(glam::Vec2::ZERO, glam::Vec2::splat(126.999));
    let at = |x, y| glam::Vec4::from(pixel(image, place.x as u32 + x, place.y as u32 + y));
    let row = |y| at(0, y).lerp(at(1, y), place.x.fract());
    row(0).lerp(row(1), place.y.fract()).into()
}

#[test]
fn motion_vectors_carry_the_last_frame_to_this_one() {
    let mut gpu = gpu();
    let scene = open("campfire", &[]);
    let (color, seconds) = (gpu.texture(FLOAT, 1), 1.0 / 60.0);
    // The camera moves and the fire burns; the camera alone moves; the fire alone burns.
    for (sideways, time_scale, most) in [(0.06, 1.0, 0.5), (0.06, 0.0, 0.2), (0.0, 1.0, 0.9)] {
        let mut fires = world_at(&scene, 3.0).fires().clone();
        let id = fires.ids().next().unwrap();
        fires.set_time_scale(id, time_scale).unwrap();
        let mut viewpoint = world_at(&scene, 0.0).viewpoint();
        let previous = Camera::from_viewpoint(&viewpoint, SIZE);
        gpu.frame(&fires, &[(previous, linear_target(&color))]).unwrap();
        let last = gpu.read(&color);

        fires.set_time(3.0 + f64::from(seconds)).unwrap();
        (viewpoint.position[0], viewpoint.target[0]) = (sideways, sideways);
        let (vectors, mut target) = (gpu.texture(FLOAT, 1), linear_target(&color));
        target.motion = Some(MotionVectors::new(&vectors, previous, seconds));
        gpu.frame(&fires, &[(Camera::from_viewpoint(&viewpoint, SIZE), target)]).unwrap();
        let (now, vectors) = (gpu.read(&color), gpu.read(&vectors));
        let warped = (0..).zip(vectors.pixels()).map(|(index, &[x, y, ..])| {
            let place = glam::uvec2(index % 128, index / 128).as_vec2() + 0.5;
            sample(&last, place - glam::vec2(x, y) * 128.0)
        });
        let warped = Image::new(128, 128, warped.collect()).unwrap();
        let left = difference(&now, &warped) / difference(&now, &last);
        println!("camera {sideways} m, time scale {time_scale}: {left:.3} of the error is left");
        assert!(left < most, "{sideways}, {time_scale}: {left}");
        assert_eq!(pixel(&vectors, 2, 125), [0.0; 4], "the host's vectors stay where no fire is");
    }
}

#[test]
fn the_reactive_mask_rises_to_the_share_of_the_fire() {
    let mut gpu = gpu();
    let (color, mask) = (gpu.texture(FLOAT, 1), gpu.texture(FLOAT, 1));
    let hosts = Image::new(128, 128, vec![[0.25; 4]; 128 * 128]).unwrap();
    // One particle, of light or of optical depth 1 at its centre.
    for layer in ["color = 1", "color = 0; blend = smoke"] {
        let world = Sketch::new("burst = 1; size = 2; alpha = 1").layer(layer).at(0.5);
        gpu.write(&mask, &hosts);
        let mut target = linear_target(&color);
        target.reactive = Some(&mask);
        gpu.renderer().set_draw(Draw::Quads);
        gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
        let mask = gpu.read(&mask);
        assert_near(pixel(&mask, 64, 64)[0].into(), 1.0 - (-1.0_f64).exp(), 0.02, layer);
        assert_eq!([pixel(&mask, 36, 64)[0], pixel(&mask, 4, 4)[0]], [0.25; 2]);
    }
}

/// Draws a slanted wall and a pole one pixel wide, both next to a camera with reversed depth.
fn draw_occluders(gpu: &Gpu, depth: &TextureView) {
    let source = "
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.9, 1.0);
        }
        @fragment fn fragment(@builtin(position) p: vec4f) {
            if u32(p.x) != 57u && u32(p.x) < 50u + u32(p.y) / 3u { discard; }
        }";
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module =
        &gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (entry_point, compilation_options) = (None, wgpu::PipelineCompilationOptions::default);
    let pipeline = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Format::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            targets: &[],
        }),
        multiview_mask: None,
        cache: None,
    });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
}

#[test]
fn a_reduced_fire_keeps_its_light_and_the_edges_of_the_scene() {
    let mut gpu = gpu();
    let sketch = Sketch::new("burst = 3000; size = 0.4; alpha = 0.01");
    let world = sketch.layer("shape = { kind = 'sphere', radius = 1.2 }").at(0.5);
    let mut viewpoint = world.viewpoint();
    (viewpoint.position, viewpoint.ortho) = ([0.0, 0.0, 5.0], None);
    let camera = Camera::from_viewpoint(&viewpoint, SIZE);
    let (color, depth) = (gpu.texture(FLOAT, 1), gpu.texture(Format::Depth32Float, 1));
    draw_occluders(&gpu, &depth);
    let mut target = linear_target(&color);
    target.depth = Some(&depth);
    let [full, half, quarter] =
        [Resolution::Full, Resolution::Half, Resolution::Quarter].map(|it| {
            gpu.renderer().set_resolution(it);
            // The rasteriser tests depth at every pixel, so it is the reference.
            gpu.renderer().set_draw(if it == Resolution::Full { Draw::Quads } else { Draw::Auto });
            gpu.frame(world.fires(), &[(camera, target)]).unwrap();
            gpu.read(&color)
        });
    for (name, image) in [("half", half), ("quarter", quarter)] {
        assert_near(light(&image), light(&full), 0.02, name);
        for y in 48..80 {
            let edge = 50 + y / 3;
            let open = brightness(pixel(&full, edge - 1, y));
            assert_near(brightness(pixel(&image, edge - 1, y)), open, 0.25, (name, y));
            let leaked =
                light_within(&image, edge..128, y..y + 1) + brightness(pixel(&image, 57, y));
            assert!(leaked < 0.02 * open, "{name}, row {y}: {leaked} of {open}");
        }
    }
}

#[test]
fn a_reduced_fire_stays_in_place_at_any_size() {
    let (mut gpu, sketch) = (gpu(), Sketch::new("burst = 1; size = 0.8"));
    let world = sketch.emitter("position = [1.2, -1.2, 0]").at(0.5);
    let [full, quarter] = [Resolution::Full, Resolution::Quarter].map(|resolution| {
        gpu.renderer().set_resolution(resolution);
        crate::support::centre_and_spread(&gpu.render_linear(&world, [125, 121]).unwrap()).0
    });
    assert!(full.distance(quarter) < 0.2, "{full} and {quarter}");
}

#[test]
fn a_wrong_fog_range_or_mask_is_named() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let (color, bytes) = (gpu.texture(FLOAT, 1), gpu.texture(Format::Rgba8UnormSrgb, 1));
    let camera = world.camera(SIZE);
    for cause in ["fog.density", "fog.end", "range", "motion must", "seconds", "reactive"] {
        let (mut target, fog) = (Target::new(&color), |falloff| Some(Fog::new([0.0; 3], falloff)));
        match cause {
            "fog.density" => target.fog = fog(Falloff::Exponential { density: -1.0 }),
            "fog.end" => target.fog = fog(Falloff::Linear { start: 2.0, end: 1.0 }),
            "range" => target.range = Some([f32::NAN, 1.0]),
            "motion must" => target.motion = Some(MotionVectors::new(&bytes, camera, 0.1)),
            "seconds" => target.motion = Some(MotionVectors::new(&color, camera, f32::NAN)),
            _ => target.reactive = Some(&bytes),
        }
        let error = gpu.frame(world.fires(), &[(camera, target)]).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
