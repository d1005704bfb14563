//! The textures and cameras that hosts really have.

use glam::{
    Mat4, Vec3,
    camera::{lh, rh},
};
use half::f16;
use pyrelight::{Camera, Error, Headless, Image, Renderer, Target};
use wgpu::{TextureFormat as Format, TextureUsages};

use crate::{
    host::{FLOAT, linear_target},
    support::{
        FLAME, PATHS, SIZE, Sketch, assert_near, difference, gpu, light, light_within, pixel,
    },
};

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn every_kind_of_target_gets_the_same_light() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let expected = gpu.linear(&world);
    for (format, samples, linear, encoded) in [
        (Format::Rgba8Unorm, 1, false, true),
        (Format::Rgba8Unorm, 1, true, false),
        (Format::Rgba8UnormSrgb, 1, false, true),
        (Format::Bgra8UnormSrgb, 1, false, true),
        (Format::Rgb10a2Unorm, 1, false, true),
        (FLOAT, 1, false, false),
        (Format::Rgba8UnormSrgb, 4, false, true),
        (FLOAT, 4, false, false),
    ] {
        let (color, resolved) = (gpu.texture(format, samples), gpu.texture(format, 1));
        let mut target = linear_target(&color);
        (target.linear, target.clear) = (linear, Some([0.0, 0.0, 0.0, 1.0]));
        target.resolve = (samples > 1).then_some(&resolved);
        gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
        let found = gpu.read(target.resolve.unwrap_or(&color));
        for (found, expected) in found.pixels().iter().zip(expected.pixels()) {
            let stored = Vec3::from_slice(expected).map(|value| {
                let value = if format == FLOAT { value } else { value.min(1.0) };
                if encoded { encode(value) } else { value }
            });
            let is_same = stored.abs_diff_eq(Vec3::from_slice(found), 1.5 / 255.0);
            assert!(is_same, "{format:?} × {samples}: {found:?} for {stored}");
        }
    }
}

#[test]
fn fire_is_added_to_what_the_target_holds() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let (once, color) = (light(&gpu.linear(&world)), gpu.texture(FLOAT, 1));
    let mut target = linear_target(&color);
    for clear in [Some([0.25, 0.0, 0.0, 1.0]), None] {
        target.clear = clear;
        gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
    }
    assert_near(light(&gpu.read(&color)) - 0.25 * 128.0 * 128.0, 2.0 * once, 0.01, "light");
}

/// Each looks at the origin from 6 m, with +x to the right. The last number is the sign of z at the eye.
fn cameras() -> [(&'static str, Mat4, Mat4, f32); 7] {
    let right = rh::view::look_at_mat4(Vec3::Z * 6.0, Vec3::ZERO, Vec3::Y);
    let left = lh::view::look_at_mat4(Vec3::Z * -6.0, Vec3::ZERO, Vec3::Y);
    let ortho = |near, far| rh::proj::directx::orthographic(-2.0, 2.0, -2.0, 2.0, near, far);
    [
        ("normal", right, rh::proj::directx::perspective(0.7, 1.0, 0.1, 100.0), 1.0),
        ("reversed", right, rh::proj::directx::perspective(0.7, 1.0, 100.0, 0.1), 1.0),
        ("infinite", right, rh::proj::directx::perspective_infinite(0.7, 1.0, 0.1), 1.0),
        (
            "infinite reversed",
            right,
            rh::proj::directx::perspective_infinite_reverse(0.7, 1.0, 0.1),
            1.0,
        ),
        ("left-handed", left, lh::proj::directx::perspective(0.7, 1.0, 0.1, 100.0), -1.0),
        ("orthographic", right, ortho(0.1, 100.0), 1.0),
        ("orthographic reversed", right, ortho(100.0, 0.1), 1.0),
    ]
}

/// A wall through the origin must hide the fire on the right, behind it, and not that on the left.
fn assert_a_wall_hides(format: Format, samples: u32) {
    let mut gpu = gpu();
    let (color, depth) = (gpu.texture(FLOAT, 1), gpu.texture(format, samples));
    let depth_only = wgpu::TextureViewDescriptor {
        aspect: wgpu::TextureAspect::DepthOnly,
        ..Default::default()
    };
    let sampled = depth.texture().create_view(&depth_only);
    for (name, view, projection, near) in cameras() {
        let camera = Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d(), SIZE);
        // Both small and wide, since the two are tested against depth in different ways.
        let layer = "burst = 40; size = { mean = 0.5, variance = 0.4 }";
        let fire = |x: f32| format!("{{ effect = 'test', position = [{x}, 0, {}] }}", -x * near);
        let world =
            Sketch::new(layer).set(&format!("emitter = [{}, {}]", fire(-1.0), fire(1.0))).at(0.5);
        let wall = (projection * view).project_point3(Vec3::ZERO).z;
        let sky =
            if (projection * view).project_point3(Vec3::Z * near).z < wall { 1.0 } else { 0.0 };
        for draw in PATHS {
            gpu.renderer().set_draw(draw);
            let [bare, open, walled] = [None, Some(sky), Some(wall)].map(|stored| {
                let mut target = linear_target(&color);
                target.depth =
                    stored.inspect(|&stored| gpu.clear_depth(&depth, stored)).and(Some(&sampled));
                gpu.frame(world.fires(), &[(camera, target)]).unwrap();
                let image = gpu.read(&color);
                [0..64, 64..128].map(|columns| light_within(&image, columns, 0..128))
            });
            let what = (name, draw, bare, open, walled);
            assert!(bare[1] > 100.0 && walled[1] < 0.002 * bare[1], "{what:?}");
            // Clear of any surface, even the wide ones take the path that they take without depth.
            assert_near(open[0], bare[0], 1e-4, what);
            for (found, side) in [(open[0], 0), (open[1], 1), (walled[0], 0)] {
                assert_near(found, bare[side], 0.03, what);
            }
        }
    }
}

#[test]
fn depth_of_any_convention_hides_the_fire() {
    assert_a_wall_hides(Format::Depth32Float, 1);
    assert_a_wall_hides(Format::Depth24PlusStencil8, 1);
}

#[test]
fn multisampled_depth_hides_the_fire_or_on_gl_is_refused() {
    if gpu().adapter().backend != wgpu::Backend::Gl {
        return assert_a_wall_hides(Format::Depth32Float, 4);
    }
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let (color, depth) = (gpu.texture(FLOAT, 1), gpu.texture(Format::Depth32Float, 4));
    let mut target = linear_target(&color);
    target.depth = Some(&depth);
    let error = gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap_err();
    assert!(error.to_string().contains("multisampled"), "{error}");
}

#[test]
fn two_views_share_one_simulation() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let mut side = world.viewpoint();
    (side.position, side.ortho) = ([4.0, 2.0, 0.0], None);
    let cameras = [world.camera(SIZE), Camera::from_viewpoint(&side, [64, 96])];
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let colors = cameras.map(|camera| gpu.texture_with(FLOAT, 1, camera.size(), usage));
    let views = [0, 1].map(|view| (cameras[view], linear_target(&colors[view])));
    for time in [1.0, 1.05] {
        world.seek(time).unwrap();
        gpu.frame(world.fires(), &views).unwrap();
    }
    assert_eq!(gpu.renderer().stats().unwrap().ticks, 3);
    let together = colors.each_ref().map(|color| gpu.read(color));
    for (view, together) in views.into_iter().zip(together) {
        gpu.frame(world.fires(), &[view]).unwrap();
        assert!(difference(&gpu.read(view.1.color), &together) < 1e-3);
    }
}

#[test]
fn haze_bends_the_backdrop_near_it_and_nowhere_else() {
    let mut gpu = gpu();
    let (color, backdrop) = (gpu.texture(FLOAT, 1), gpu.texture(FLOAT, 1));
    let ramp = (0..128 * 128).map(|index| [(index % 128) as f32 / 128.0, 0.0, 0.0, 1.0]);
    let ramp = Image::new(128, 128, ramp.collect()).unwrap();
    let texels: Vec<_> = ramp.pixels().iter().map(|pixel| pixel.map(f16::from_f32)).collect();
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(128 * 8), ..Default::default() };
    let texture = backdrop.texture();
    gpu.queue().write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&texels),
        layout,
        texture.size(),
    );

    let mut target = linear_target(&color);
    target.backdrop = Some(&backdrop);
    let mut world = Sketch::new("burst = 1; size = 2; alpha = 0.05; blend = haze").at(0.5);
    gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
    let bent = gpu.read(&color);
    let shift = |x: u32| 128.0 * (pixel(&bent, x, 64)[0] - pixel(&ramp, x, 64)[0]);
    // At its steepest it bends by alpha × size, which is 3.2 pixels.
    assert_near(shift(78).abs().into(), 3.2, 0.1, "right of it");
    assert_near(shift(49).into(), (-shift(78)).into(), 0.1, "left of it");
    assert_eq!([shift(10), shift(120)], [0.0; 2]);

    world.seek(5.0).unwrap();
    gpu.frame(world.fires(), &[(world.camera(SIZE), target)]).unwrap();
    assert!(gpu.read(&color) == ramp, "without fire, the backdrop is still drawn");
}

#[test]
fn a_wrong_target_is_an_error_that_spoils_nothing() {
    let (mut gpu, world) = (gpu(), Sketch::new(FLAME).at(1.0));
    let (camera, expected) = (world.camera(SIZE), gpu.linear(&world));
    let [color, other, bytes, integers, depth] =
        [FLOAT, FLOAT, Format::Rgba8Unorm, Format::Rgba8Uint, Format::Depth32Float]
            .map(|format| gpu.texture(format, 1));
    let (multisampled, stencilled) =
        (gpu.texture(FLOAT, 4), gpu.texture(Format::Depth24PlusStencil8, 1));
    let small = gpu.texture_with(FLOAT, 1, [64, 64], TextureUsages::RENDER_ATTACHMENT);
    let sampled = gpu.texture_with(FLOAT, 1, SIZE, TextureUsages::TEXTURE_BINDING);
    let unsampled =
        gpu.texture_with(Format::Depth32Float, 1, SIZE, TextureUsages::RENDER_ATTACHMENT);
    fn with<'a>(color: &'a wgpu::TextureView, change: impl FnOnce(&mut Target<'a>)) -> Target<'a> {
        let mut target = Target::new(color);
        change(&mut target);
        target
    }
    for (cause, target) in [
        ("64x64", Target::new(&small)),
        ("RENDER_ATTACHMENT", Target::new(&sampled)),
        ("Rgba8Uint", Target::new(&integers)),
        ("Depth32Float", Target::new(&depth)),
        ("format", with(&color, |t| t.format = Format::Rgba8Unorm)),
        ("resolve", with(&color, |t| t.resolve = Some(&other))),
        ("resolve", with(&multisampled, |t| t.resolve = Some(&bytes))),
        ("resolve", with(&multisampled, |t| t.resolve = Some(&multisampled))),
        ("TEXTURE_BINDING", with(&color, |t| t.depth = Some(&unsampled))),
        ("depth", with(&color, |t| t.depth = Some(&integers))),
        ("aspect", with(&color, |t| t.depth = Some(&stencilled))),
        ("backdrop", with(&color, |t| t.backdrop = Some(&color))),
        ("backdrop", with(&color, |t| t.backdrop = Some(&depth))),
        ("exposure", with(&color, |t| t.post.exposure = f32::NAN)),
    ] {
        let error = gpu.frame(world.fires(), &[(camera, target)]).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let identity = Mat4::IDENTITY.to_cols_array_2d();
    for wrong in [
        Camera::new(identity, [[0.0; 4]; 4], SIZE),
        Camera::new([[f32::NAN; 4]; 4], identity, SIZE),
        world.camera([0, 0]),
        world.camera([1 << 20, 1]),
    ] {
        assert!(gpu.frame(world.fires(), &[(wrong, Target::new(&color))]).is_err(), "{wrong:?}");
    }
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    assert!(gpu.renderer().draw(&mut encoder, 7, &Target::new(&color)).is_err());

    gpu.frame(world.fires(), &[(camera, linear_target(&color))]).unwrap();
    assert!(gpu.read(&color) == expected);
}

#[test]
fn a_destroyed_device_is_an_error() {
    let _turn = gpu();
    let (mut doomed, mut world) = (Headless::new(None).unwrap(), Sketch::new("rate = 100").at(1.0));
    let pending = doomed.start(&world, SIZE).unwrap();
    let (device, queue) = (doomed.device().clone(), doomed.queue().clone());
    device.destroy();
    world.seek(2.0).unwrap();
    // It may have been drawn in time.
    assert!(matches!(doomed.finish(pending), Ok(_) | Err(Error::Gpu { .. })));
    assert!(matches!(doomed.render(&world, SIZE), Err(Error::Gpu { .. })));
    assert!(matches!(doomed.particles(&world, SIZE), Err(Error::Gpu { .. })));

    // A host's own renderer has no callback to tell it.
    let mut renderer = Renderer::new(&device, &queue);
    let mut encoder = device.create_command_encoder(&Default::default());
    let prepared = renderer.prepare(&mut encoder, world.fires(), &[world.camera(SIZE)]);
    assert!(matches!(prepared.and_then(|()| renderer.stats()), Err(Error::Gpu { .. })));
}
