//! Trading particles and pixels for frame rate.

/// The least share of the full work that is ever done.
const LOWEST: f64 = 1.0 / 32.0;
/// Fewer particles than this are not worth saving.
const LEAST_BUDGET: f64 = 20_000.0;
/// Steps of quality to each doubling. A step resizes textures and the pool, so they are few.
const STEPS: f64 = 3.0;

#[derive(Default)]
pub struct Governor {
    /// Frames a second.
    pub target: Option<f32>,
    /// The base-2 logarithm of the share of the work that there is time for.
    wanted: f64,
    /// `wanted`, at the last step that it reached.
    level: f64,
    /// Seconds a frame, smoothed.
    pace: Option<f64>,
    /// The least budget that would thin nothing.
    demand: Option<f64>,
}

impl Governor {
    pub fn new(target: Option<f32>) -> Self {
        Self { target, ..Self::default() }
    }

    /// Takes in the length of one frame of play, in seconds.
    pub fn observe(&mut self, seconds: f64) {
        let Some(target) = self.target else {
            *self = Self::default();
            return;
        };
        // One stall, as when shaders compile, must not count for much.
        let pace = self
            .pace
            .map_or(1.0 / f64::from(target), |pace| pace + 0.3 * (seconds.min(2.0 * pace) - pace));
        self.pace = Some(pace);
        let spare = -(pace * f64::from(target)).log2();
        let doublings_a_second = match spare {
            ..-0.1 => 2.0 * spare.max(-1.0),
            // A display that runs at the target hides the time to spare, so feel for it slowly.
            -0.03..0.3 => 0.04,
            0.3.. => spare.min(1.0),
            _ => 0.0,
        };
        self.wanted =
            (self.wanted + doublings_a_second * seconds.min(0.15)).clamp(LOWEST.log2(), 0.0);
        if (self.wanted - self.level).abs() * STEPS >= 0.9 {
            self.level = (self.wanted * STEPS).round() / STEPS;
        }
    }

    /// Takes in how many particles are alive, and what share of the births `budget` allowed.
    pub fn count(&mut self, alive: u64, budget: u32, budget_share: f32) {
        // A budget counts the most that could be alive, which in a flame is about twice those that are.
        let demand = match f64::from(budget_share) {
            1.0 => 2.0 * alive as f64,
            share => f64::from(budget) / share.max(1e-6),
        };
        if self.demand.is_none_or(|known| !(0.7..1.4).contains(&(demand / known))) {
            self.demand = Some(demand);
        }
    }

    fn quality(&self) -> f64 {
        if self.target.is_some() { self.level.exp2() } else { 1.0 }
    }

    /// The share of the picture's width and height to draw.
    pub fn scale(&self) -> f32 {
        self.quality().powf(0.35) as f32
    }

    /// The most particles to keep alive, if fewer than the scene asks for.
    pub fn budget(&self) -> Option<u32> {
        let demand = self.demand.filter(|_| self.quality() < 1.0)?;
        Some((demand * self.quality().powf(0.7)).max(LEAST_BUDGET) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays on a machine that takes `full` seconds for a whole frame, and returns each frame's time.
    fn play(governor: &mut Governor, full: f64, frames: usize) -> Vec<f64> {
        let frame = |_| {
            let (before, seconds) = (governor.scale(), 0.004 + full * governor.quality());
            governor.observe(seconds);
            assert!((governor.scale() / before - 1.0).abs() < 0.2, "the scale jumped");
            seconds
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn a_slow_machine_settles_near_the_target_and_a_fast_one_recovers() {
        let mut governor = Governor::new(Some(30.0));
        governor.count(50_000, 2_000_000, 1.0);
        let settled = play(&mut governor, 0.3, 900).split_off(300);
        let mean = settled.iter().sum::<f64>() / settled.len() as f64;
        assert!((0.025..0.037).contains(&mean), "{mean}");
        assert!(governor.scale() < 0.6 && governor.budget().unwrap() < 30_000);
        play(&mut governor, 0.005, 2000);
        assert_eq!((governor.scale(), governor.budget()), (1.0, None));
    }

    #[test]
    fn particles_are_thinned_as_much_as_pixels() {
        let mut governor = Governor { level: -2.0, ..Governor::new(Some(30.0)) };
        governor.count(30_000, 100_000, 0.2);
        let share = f64::from(governor.budget().unwrap()) / 500_000.0;
        assert!((share - f64::from(governor.scale()).powi(2)).abs() < 1e-3, "{share}");
    }

    #[test]
    fn neither_one_stall_nor_the_lack_of_a_target_costs_quality() {
        let mut governor = Governor::new(Some(30.0));
        play(&mut governor, 0.02, 20);
        governor.observe(3.0);
        assert_eq!(governor.scale(), 1.0);
        let mut governor = Governor::new(None);
        play(&mut governor, 1.0, 50);
        assert_eq!((governor.scale(), governor.budget()), (1.0, None));
    }
}
