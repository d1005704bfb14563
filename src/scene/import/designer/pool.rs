//! An engine's capped pool of particles, run to learn how many births it lets through.

use super::{
    engine::{Engine, STEP},
    random::Random,
};
use crate::fire::effect::Spread;

/// A larger pool behaves as one of this size does, in proportion.
const LARGEST: f32 = 2000.0;
/// A smaller one is run again, up to this often, until as many slots have been tried.
const MOST_RUNS: f32 = 100.0;

pub(super) struct Pool {
    pub engine: Engine,
    pub cap: f32,
    /// In seconds. A life below 0 counts as 0.
    pub life: Spread<f32>,
}

impl Pool {
    /// Births a second while there is room. A mean life of 0 is the idiom for "fill the pool now".
    pub fn asked_rate(&self) -> f32 {
        let slots = if self.engine == Engine::Starling { self.cap - 1.0 } else { self.cap };
        if self.life.mean > 0.0 { slots.max(1.0) / self.life.mean } else { f32::INFINITY }
    }

    /// The mean number of births in each of the first `steps` steps, those born dead included.
    pub fn births(&self, steps: usize) -> Vec<f32> {
        let cap = self.cap.min(LARGEST);
        let runs = (LARGEST / cap).min(MOST_RUNS).ceil();
        let asked = self.asked_rate() * STEP * cap / self.cap;
        let (mut births, mut random) = (vec![0; steps], Random::new());
        for _ in 0..runs as u32 {
            self.run(cap as u32, asked, &mut random, &mut births);
        }
        births.into_iter().map(|count| count as f32 / runs * (self.cap / cap)).collect()
    }

    /// Adds one run to `births`, with `asked` births a step.
    fn run(&self, cap: u32, asked: f32, random: &mut Random, births: &mut [u32]) {
        let is_starling = self.engine == Engine::Starling;
        // How many slots come free at the start of each step.
        let mut freed = vec![0; births.len()];
        // Starling has its first birth at once, and the others after one interval.
        let (mut room, mut owed) = (cap, if is_starling { 1.0 } else { 0.0 });
        for (step, born) in births.iter_mut().enumerate() {
            room += freed[step];
            // While the pool is full, Starling drops its births; the others stop the clock.
            if room > 0 || is_starling {
                owed += asked;
            }
            while owed >= 1.0 && room > 0 {
                (owed, *born) = (owed - 1.0, *born + 1);
                let lived = (random.draw(self.life) / STEP).ceil() as usize;
                // Starling gives no slot to one that is born dead.
                if lived > 0 || !is_starling {
                    room -= 1;
                    freed.get_mut(step + lived.max(1)).into_iter().for_each(|slots| *slots += 1);
                }
            }
            if is_starling {
                owed = owed.fract();
            }
        }
    }
}
