//! Fire in a program that already has a renderer. `host.rs` is that renderer, and knows nothing of
//! Pyrelight; all that the fire takes is in this file.
//!
//! `cargo run --example embed -- embed.png`

mod host;

use std::error::Error;

use host::{Host, Lamp, SIZE};
use pyrelight::{Camera, Emitter, Fires, Image, Renderer, Settings, Target, effect::Effect};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("embed.png".into());
    let host = Host::new()?;

    let mut renderer = Renderer::new(&host.device, &host.queue);
    let mut fires = Fires::new(Settings::default())?;
    fires.spawn(Emitter::new(Effect::builtin("campfire")?, [0.0, 0.05, 0.0]))?;
    let torch = fires.spawn(Emitter::new(Effect::builtin("torch")?, [1.0, 0.9, -0.5]))?;
    let camera = Camera::new(host.view, host.projection, SIZE);

    for frame in 0..=15 {
        let time = 5.0 + f64::from(frame) / 30.0;
        let hand = [1.0 + 0.6 * (time - 5.0), 0.9, -0.5];
        fires.set_time(time)?;
        fires.move_to(torch, hand)?;

        let mut encoder = host.device.create_command_encoder(&Default::default());
        let lights = renderer.lights(&fires);
        let lamps = lights.iter().map(|l| Lamp::new(l.position, l.color, l.power, l.radius));
        host.draw(&mut encoder, lamps, hand);

        let mut target = Target::new(&host.screen);
        target.depth = Some(&host.depth);
        target.backdrop = Some(&host.light);
        renderer.prepare(&mut encoder, &fires, &[camera])?;
        renderer.draw(&mut encoder, 0, &target)?;
        host.queue.submit([encoder.finish()]);
    }

    pyrelight::export::write_png(&path, &Image::new(SIZE[0], SIZE[1], host.screenshot()?)?)?;
    println!("wrote {path}");
    Ok(())
}
