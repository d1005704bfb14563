//! What games do with their frames: split them, drop them, and measure them in other units.

use glam::{Mat4, Vec3, camera::rh};
use pyrelight::{Camera, Error, Image};
use wgpu::{TextureFormat, TextureUsages};

use crate::{
    host::{FLOAT, linear_target},
    support::{FLAME, Gpu, SIZE, Sketch, assert_near, difference, gpu, light, pixel},
};

/// Fills `depth` with a wall before the fire, but for a window of 64 by 48 pixels at `corner`.
fn draw_wall_with_window(gpu: &Gpu, depth: &wgpu::TextureView, [x, y]: [u32; 2]) {
    let source = format!(
        "@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
        }}
        @fragment fn fragment(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {{
            let pixel = at.xy - vec2f({x}, {y});
            return select(0.1, 0.9, all(pixel > vec2f(0)) && all(pixel < vec2f(64, 48)));
        }}"
    );
    let module = &gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let pipeline = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.texture().format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[],
        }),
        multiview_mask: None,
        cache: None,
    });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(Default::default()),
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
fn a_view_fills_its_part_of_a_larger_target_and_no_more() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let camera = world.camera(SIZE);
    let usage =
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    for has_backdrop in [false, true] {
        let mut draw = |size, corner, window| {
            let [color, backdrop] = [(); 2].map(|()| gpu.texture_with(FLOAT, 1, size, usage));
            let depth = gpu.texture_with(TextureFormat::Depth32Float, 1, size, usage);
            draw_wall_with_window(&gpu, &depth, window);
            let mut behind = linear_target(&backdrop);
            behind.corner = corner;
            let mut target = linear_target(&color);
            (target.corner, target.depth) = (corner, Some(&depth));
            (target.clear, target.post.bloom) = (Some([0.0, 0.0, 0.5, 1.0]), 0.3);
            target.backdrop = has_backdrop.then_some(&backdrop);
            gpu.frame(world.fires(), &[(camera, behind), (camera, target)]).unwrap();
            gpu.read(&color)
        };
        let alone = draw(SIZE, None, [0, 0]);
        let mut error_of_part = |window| {
            let part = draw([256, 160], Some([100, 20]), window);
            let inside = (0..128 * 128).map(|n| pixel(&part, 100 + n % 128, 20 + n / 128));
            let inside = Image::new(128, 128, inside.collect()).unwrap();
            assert_near(light(&part), light(&inside), 1e-6, "nothing lies outside");
            difference(&alone, &inside)
        };
        // Depth that was read without either half of the corner would look like one of the last two.
        let errors = [[100, 20], [0, 20], [100, 0]].map(&mut error_of_part);
        assert!(errors[0] < 1e-3 && errors[1] > 1e-3 && errors[2] > 1e-3, "{errors:?}");
    }
    let color = gpu.texture(FLOAT, 1);
    let mut target = linear_target(&color);
    target.corner = Some([1, 0]);
    let error = gpu.frame(world.fires(), &[(camera, target)]).unwrap_err();
    assert!(error.to_string().contains("corner (1, 0)"), "{error}");
}

#[test]
fn a_refused_target_costs_the_next_draw_nothing_and_a_dropped_frame_is_made_good() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let (color, camera) = (gpu.texture(FLOAT, 1), world.camera(SIZE));
    let wide = gpu.texture(TextureFormat::Rgba8Unorm, 1);
    let mut dropped = gpu.device().create_command_encoder(&Default::default());
    gpu.renderer().prepare(&mut dropped, world.fires(), &[camera]).unwrap();
    gpu.renderer().reset();

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let renderer = gpu.renderer();
    renderer.prepare(&mut encoder, world.fires(), &[camera]).unwrap();
    let mut wrong = linear_target(&wide);
    wrong.format = FLOAT;
    assert!(matches!(renderer.draw(&mut encoder, 0, &wrong), Err(Error::Input(_))));
    renderer.draw(&mut encoder, 0, &linear_target(&color)).unwrap();
    gpu.queue().submit([encoder.finish()]);
    let fresh = gpu.linear(&Sketch::new(FLAME).at(1.0));
    assert!(difference(&gpu.read(&color), &fresh) < 1e-3);
}

#[test]
fn other_units_and_a_turned_screen_get_the_same_light() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).set("detail.lod = screen").at(1.0));
    let color = gpu.texture(FLOAT, 1);
    for is_flat in [false, true] {
        let lights = [(1.0, 0.0), (100.0, 0.0), (0.1, 0.0), (1.0, 90.0_f32)].map(|(unit, turn)| {
            let view = rh::view::look_at_mat4(Vec3::Z * 6.0 * unit, Vec3::ZERO, Vec3::Y);
            let (half, near, far) = (3.0 * unit, 0.1 * unit, 100.0 * unit);
            let projection = match is_flat {
                true => rh::proj::directx::orthographic(-half, half, -half, half, near, far),
                false => rh::proj::directx::perspective(0.9, 1.0, near, far),
            };
            let view = view * Mat4::from_scale(Vec3::splat(unit));
            let projection = Mat4::from_rotation_z(turn.to_radians()) * projection;
            let camera = Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d(), SIZE);
            gpu.frame(world.fires(), &[(camera, linear_target(&color))]).unwrap();
            light(&gpu.read(&color))
        });
        assert!(lights[0] > 10.0);
        lights.iter().for_each(|&found| assert_near(found, lights[0], 0.01, lights));
    }
}

#[test]
fn a_layer_of_display_values_leaves_light_above_white() {
    let bright = Sketch::new("burst = 1; size = 2; alpha = 8");
    let spark = "effect.test.spark = { burst = 1, display = true, position = [1.5, 1.5, 0] }";
    let mut gpu = gpu();
    let [alone, beside] =
        [&bright, &bright.set(spark)].map(|sketch| pixel(&gpu.linear(&sketch.at(0.1)), 64, 64)[0]);
    assert!(alone > 7.0);
    assert_near(beside.into(), alone.into(), 0.01, "red");
}

#[test]
fn a_world_is_rendered_into_a_part_of_the_target() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let mut drawn = |size, corner, extent| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let color = gpu.texture_with(FLOAT, 1, size, usage);
        let mut target = linear_target(&color);
        (target.corner, target.extent) = (corner, extent);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        gpu.renderer().render(&mut encoder, &world, &target).unwrap();
        gpu.queue().submit([encoder.finish()]);
        gpu.read(&color)
    };
    let alone = drawn([64, 128], None, None);
    for (left, extent) in [(0, Some([64, 128])), (64, None)] {
        let split = drawn(SIZE, Some([left, 0]), extent);
        let half = split.pixels().chunks(128).flat_map(|row| &row[left as usize..][..64]);
        assert!(half.eq(alone.pixels()) && light(&alone) > 0.0);
        assert_eq!(light(&split), light(&alone));
    }
}
