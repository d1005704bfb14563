//! A small game's loop, as a server would run it: with no GPU. A client adds a `Renderer`, and
//! hands it the same `Fires` each frame.

use pyrelight::{Emitter, FireId, Fires, Settings, effect::Effect};
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TICKS_A_SECOND: u32 = 30;
const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
/// A guard dozes beside the woodpile, as a sphere.
const GUARD: ([f64; 3], f64) = ([1.1, 0.9, 0.0], 0.3);

#[derive(Serialize, Deserialize)]
struct Game {
    tick: u32,
    fires: Fires,
    torch: FireId,
    woodpile: FireId,
    /// Of the guard, from 100.
    health: f32,
    is_doused: bool,
}

impl Game {
    fn new() -> Result<Self> {
        let mut fires = Fires::new(Settings::default())?;
        let mut unlit = |name: &str, position, scale| -> Result<FireId> {
            let mut emitter = Emitter::new(Effect::builtin(name)?, position);
            (emitter.strength, emitter.scale) = (0.0, scale);
            Ok(fires.spawn(emitter)?)
        };
        let (torch, woodpile) =
            (unlit("torch", hand(0.0), 1.0)?, unlit("campfire", [0.0; 3], 2.0)?);
        Ok(Self { tick: 0, fires, torch, woodpile, health: 100.0, is_doused: false })
    }

    fn step(&mut self) -> Result {
        self.tick += 1;
        let (fires, time) = (&mut self.fires, f64::from(self.tick) / f64::from(TICKS_A_SECOND));
        let say = |news: &str| println!("{time:5.2} s  {news}");
        fires.set_time(time)?;
        fires.move_to(self.torch, hand(time))?;
        if self.tick == TICKS_A_SECOND / 2 {
            say("The torch is lit.");
            fires.set_strength(self.torch, 1.0)?;
        }
        if self.tick == 8 * TICKS_A_SECOND {
            say("The wind turns towards the guard.");
            fires.set_wind([9.0, 0.0, 0.0])?;
        }

        // The wood catches when a flame touches it, and then feeds itself until it is doused.
        let strength = fires.controls(self.woodpile).ok_or("the woodpile is gone")?.strength;
        let is_touched = || fires.heat_within([0.0; 3], 0.4).is_some_and(|heat| heat.in_flame);
        let growth = match (self.is_doused, strength > 0.0) {
            (true, _) => -1.0,
            (false, false) if !is_touched() => 0.0,
            _ => 0.4,
        };
        let next = (strength + growth * TICK).clamp(0.0, 1.0);
        match (strength, next) {
            (0.0, next) if next > 0.0 => say("The woodpile catches."),
            (..1.0, 1.0) => say("It is ablaze."),
            (was, 0.0) if was > 0.0 => say("It is out."),
            _ => {}
        }
        fires.set_strength(self.woodpile, next)?;

        if fires.heat_within(GUARD.0, GUARD.1).is_some_and(|heat| heat.in_flame) {
            if self.health == 100.0 {
                say("The guard is burnt!");
            }
            self.health -= 20.0 * TICK;
        }
        if self.health < 80.0 && !self.is_doused {
            say("He throws his bucket.");
            self.is_doused = true;
        }
        Ok(())
    }
}

/// The hero walks up, lowers the torch to the wood at 3 s, and walks back.
fn hand(time: f64) -> [f64; 3] {
    let away = (time - 3.0).abs().min(3.0);
    [-0.2 - away, 0.2 + 0.4 * away, 0.0]
}

fn main() -> Result {
    let mut game = Game::new()?;
    while game.tick < 12 * TICKS_A_SECOND {
        game.step()?;
    }
    assert!(game.is_doused && game.fires.flame_bounds(game.woodpile).is_none());

    // Any serde format will do.
    let save = postcard::to_allocvec(&game)?;
    println!("Saved in {} bytes. The guard's health is {:.0}.", save.len(), game.health);
    let mut loaded: Game = postcard::from_bytes(&save)?;
    for game in [&mut game, &mut loaded] {
        game.step()?;
    }
    let lights = |game: &Game| game.fires.lights_reaching(GUARD.0, GUARD.1, 1e-4);
    assert_eq!(lights(&loaded), lights(&game));
    println!("Loaded. Lights that reach him: {}.", lights(&loaded).len());
    Ok(())
}
