//! After `precompile`, nothing that a game does compiles a pipeline.

use std::sync::Arc;

use pyrelight::{
    Camera, Collider, ColliderShape, Draw, Emitter, Falloff, Fires, Fog, Lighting, MotionVectors,
    Renderer, Resolution, Settings, Sun, Target, Viewpoint, effect::Effect,
};
use wgpu::TextureFormat as Format;

use crate::{
    host::{FLOAT, linear_target},
    support::{Gpu, SIZE, difference, gpu, light},
};

const TORCH: &str = "format = 1
    [effect.torch]
    flame = { rate = 3000, life = 0.5, velocity = [0, 1, 0], drag = 1, size = 0.1, alpha = 0.05 }
    trail = { parent = { layer = 'haze', on = 'life' }, rate = 10, life = 0.2, size = 0.05 }
    haze = { rate = 20, life = 0.5, size = 0.3, alpha = 0.02, blend = 'haze' }";
const CHIMNEY: &str = "format = 1
    [effect.chimney]
    smoke = { rate = 300, life = 0.5, size = 0.3, alpha = 0.02, blend = 'smoke' }
    ash = { rate = 30, life = 0.5, size = 0.05, blend = 'alpha' }
    glint = { rate = 30, life = 0.5, size = 0.05, display = true }";

fn from(distance: f64) -> Camera {
    let mut viewpoint = Viewpoint::default();
    (viewpoint.position, viewpoint.target) = ([0.0, 0.3, distance], [0.0, 0.3, 0.0]);
    Camera::from_viewpoint(&viewpoint, SIZE)
}

fn frame(gpu: &Gpu, renderer: &mut Renderer, fires: &Fires, view: (Camera, &Target<'_>)) {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    renderer.prepare(&mut encoder, fires, &[view.0]).unwrap();
    renderer.draw(&mut encoder, 0, view.1).unwrap();
    gpu.queue().submit([encoder.finish()]);
}

/// Does all that a game can to two effects. Returns the steps at which pipelines were compiled.
fn play(
    gpu: &Gpu,
    renderer: &mut Renderer,
    [torch, chimney]: &[Arc<Effect>; 2],
    (settings, mut target): (&Settings, Target<'_>),
) -> Vec<&'static str> {
    let mut fires = Fires::new(settings.clone()).unwrap();
    let id = fires.spawn(Emitter::new(torch.clone(), [0.0; 3])).unwrap();
    let (mut distance, mut compiled) = (3.0, Vec::new());
    let steps = "start move wind recolour local near far smoke sun fog range collider quads alone";
    for step in steps.split(' ') {
        fires.set_time(fires.time() + 0.1).unwrap();
        match step {
            "move" => fires.move_to(id, [0.1, 0.0, 0.0]).unwrap(),
            "wind" => fires.set_wind([1.0, 0.0, 0.0]).unwrap(),
            "recolour" => fires.retune(id, |emitter| emitter.saturation = 0.0).unwrap(),
            "local" => fires.retune(id, |emitter| emitter.local = true).unwrap(),
            "near" => distance = 0.6,
            "far" => distance = 40.0,
            "smoke" => {
                distance = 2.0;
                fires.spawn(Emitter::new(chimney.clone(), [0.0; 3])).unwrap();
                fires.set_time(fires.time() + 0.3).unwrap();
            }
            "sun" => {
                let mut lighting = Lighting::default();
                lighting.sun = Some(Sun::default());
                renderer.set_lighting(lighting).unwrap();
            }
            "fog" => target.fog = Some(Fog::new([0.5; 3], Falloff::Exponential { density: 0.1 })),
            "range" => target.range = Some([0.0, 2.0]),
            "collider" => {
                fires.add_collider(Collider::new(ColliderShape::Sphere(0.1), [0.0; 3])).unwrap();
            }
            "quads" => renderer.set_draw(Draw::Quads),
            "alone" => assert!(fires.remove(id)),
            _ => {}
        }
        let before = renderer.pipelines();
        frame(gpu, renderer, &fires, (from(distance), &target));
        compiled.extend((renderer.pipelines() > before).then_some(step));
    }
    compiled
}

#[test]
fn nothing_is_compiled_after_precompiling() {
    let gpu = gpu();
    let effects = [TORCH, CHIMNEY].map(|text| Effect::from_toml(text).unwrap());
    let [color, depth, vectors, mask] =
        [Format::Rgba8UnormSrgb, Format::Depth32Float, FLOAT, Format::R8Unorm]
            .map(|format| gpu.texture(format, 1));
    let mut plain = Target::new(&color);
    plain.depth = Some(&depth);
    let mut upscaled = plain;
    (upscaled.motion, upscaled.reactive) =
        (Some(MotionVectors::new(&vectors, from(3.0), 0.1)), Some(&mask));
    let mut culled = Settings::default();
    culled.detail.cull = 0.5;

    let mut renderer = Renderer::new(gpu.device(), gpu.queue());
    for (target, settings, resolution) in
        [(plain, Settings::default(), Resolution::Full), (upscaled, culled, Resolution::Half)]
    {
        renderer = renderer.fork();
        renderer.set_resolution(resolution);
        for effect in &effects {
            let work = renderer.precompile(effect, &settings, &target);
            std::thread::spawn(|| work.run()).join().unwrap().unwrap();
        }
        println!("{resolution:?}: {} pipelines", renderer.pipelines());
        assert_eq!(play(&gpu, &mut renderer, &effects, (&settings, target)), [""; 0]);
    }
}

#[test]
fn precompiled_pipelines_draw_the_same_picture() {
    let gpu = gpu();
    let color = gpu.texture(FLOAT, 1);
    let (target, mut fires) = (linear_target(&color), Fires::new(Settings::default()).unwrap());
    let effect = Effect::from_toml(TORCH).unwrap();
    fires.spawn(Emitter::new(effect.clone(), [0.0; 3])).unwrap();
    fires.set_time(1.0).unwrap();
    let [special, general] = [false, true].map(|precompiles| {
        let mut renderer = Renderer::new(gpu.device(), gpu.queue());
        if precompiles {
            renderer.precompile(&effect, fires.settings(), &target).run().unwrap();
        }
        let before = renderer.pipelines();
        frame(&gpu, &mut renderer, &fires, (from(3.0), &target));
        assert_eq!(renderer.pipelines() == before, precompiles);
        gpu.read(&color)
    });
    assert!(light(&special) > 10.0 && difference(&special, &general) < 1e-3);
}
