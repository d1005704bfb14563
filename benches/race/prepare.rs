//! Prints the CPU's milliseconds in `prepare` and `lights` for 1,000 fires that move every frame:
//! first with all of them in view, and then with none. `scripts/race.py` builds it against any
//! commit, so it uses only what the first release offered.

use std::{error::Error, time::Instant};

use pyrelight::{Camera, Emitter, Fires, Headless, Renderer, Settings, Viewpoint, effect::Effect};

const FIRES: u32 = 1000;
/// Longer than any life, so that each fire has a full history of moves.
const UNTIMED_FRAMES: u32 = 240;
const TIMED_FRAMES: u32 = 9;

fn place(index: u32, time: f64) -> [f64; 3] {
    let (sin, cos) = (time + f64::from(index)).sin_cos();
    [f64::from(index % 40) * 3.0 - 60.0 + cos, 1.0, f64::from(index / 40) * -3.0 + sin]
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The times of `prepare` and of `lights`, for a camera that looks at `target`.
fn measure(gpu: &Headless, target: [f64; 3]) -> Result<[f64; 2], Box<dyn Error>> {
    let (mut fires, torch) = (Fires::new(Settings::default())?, Effect::builtin("torch")?);
    let spawn = |index| fires.spawn(Emitter::new(torch.clone(), place(index, 0.0)));
    let ids = (0..FIRES).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let mut viewpoint = Viewpoint::default();
    (viewpoint.position, viewpoint.target) = ([0.0, 60.0, 90.0], target);
    let camera = Camera::from_viewpoint(&viewpoint, [1280, 720]);
    let mut renderer = Renderer::new(gpu.device(), gpu.queue());
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..UNTIMED_FRAMES + TIMED_FRAMES {
        fires.set_time(f64::from(frame) / 60.0)?;
        for (index, &id) in (0..).zip(&ids) {
            fires.move_to(id, place(index, fires.time()))?;
        }
        if frame < UNTIMED_FRAMES {
            continue;
        }
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let start = Instant::now();
        renderer.prepare(&mut encoder, &fires, &[camera])?;
        let prepared = Instant::now();
        assert_eq!(renderer.lights(&fires).len(), FIRES as usize);
        times[0].push((prepared - start).as_secs_f64() * 1e3);
        times[1].push(prepared.elapsed().as_secs_f64() * 1e3);
        gpu.queue().submit([encoder.finish()]);
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    }
    Ok(times.map(median))
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Headless::new(None)?;
    let [seen, lights] = measure(&gpu, [0.0, 0.0, -36.0])?;
    let [unseen, _] = measure(&gpu, [0.0, 60.0, 200.0])?;
    println!(r#"{{"seen": {seen}, "lights": {lights}, "unseen": {unseen}}}"#);
    Ok(())
}
