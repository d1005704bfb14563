//! Adaptive quality: dynamic resolution and a particle budget that hold a target frame rate.

/// The least share of the full work that is ever done.
const MIN_WORK_SHARE: f64 = 1.0 / 32.0;
/// Fewer particles than this are not worth saving.
const MIN_BUDGET: f64 = 20_000.0;
/// Steps of quality to each doubling. A step resizes textures and the pool, so they are few.
const STEPS_PER_DOUBLING: f64 = 3.0;

#[derive(Default)]
pub struct AdaptiveQuality {
    /// The frame rate to hold.
    pub target: Option<f32>,
    /// The base-2 logarithm of the share of the work that there is time for.
    wanted: f64,
    /// `wanted`, rounded to a step, with hysteresis.
    level: f64,
    /// Seconds a frame, smoothed.
    frame_time: Option<f64>,
    /// The least budget that would thin nothing.
    demand: Option<f64>,
}

impl AdaptiveQuality {
    pub fn new(target: Option<f32>) -> Self {
        Self { target, ..Self::default() }
    }

    /// Adapts to one frame of play that took `seconds`.
    pub fn add_frame(&mut self, seconds: f64) {
        let Some(target) = self.target else {
            *self = Self::default();
            return;
        };
        // One stall, as when shaders compile, must not count for much.
        let frame_time = self.frame_time.map_or(1.0 / f64::from(target), |frame_time| {
            frame_time + 0.3 * (seconds.min(2.0 * frame_time) - frame_time)
        });
        self.frame_time = Some(frame_time);
        let headroom = -(frame_time * f64::from(target)).log2();
        let doublings_a_second = match headroom {
            ..-0.1 => 2.0 * headroom.max(-1.0),
            // Vsync at the target rate hides any spare time, so quality creeps up to find it.
            -0.03..0.3 => 0.04,
            0.3.. => headroom.min(1.0),
            _ => 0.0,
        };
        self.wanted = (self.wanted + doublings_a_second * seconds.min(0.15))
            .clamp(MIN_WORK_SHARE.log2(), 0.0);
        if (self.wanted - self.level).abs() * STEPS_PER_DOUBLING >= 0.9 {
            self.level = (self.wanted * STEPS_PER_DOUBLING).round() / STEPS_PER_DOUBLING;
        }
    }

    /// Records how many particles are alive, and what share of the births `budget` allowed.
    pub fn set_particle_count(&mut self, alive: u64, budget: u32, budget_share: f32) {
        // A budget counts the most that could be alive, which in a flame is about twice those that are.
        let demand = match f64::from(budget_share) {
            1.0 => 2.0 * alive as f64,
            share => f64::from(budget) / share.max(1e-6),
        };
        if self.demand.is_none_or(|known| !(0.7..1.4).contains(&(demand / known))) {
            self.demand = Some(demand);
        }
    }

    /// The share of the full work to do.
    fn work_share(&self) -> f64 {
        if self.target.is_some() { self.level.exp2() } else { 1.0 }
    }

    /// The share of the picture's width and height to draw.
    pub fn scale(&self) -> f32 {
        self.work_share().powf(0.35) as f32
    }

    /// The most particles to keep alive, if fewer than the scene asks for.
    pub fn budget(&self) -> Option<u32> {
        let demand = self.demand.filter(|_| self.work_share() < 1.0)?;
        Some((demand * self.work_share().powf(0.7)).max(MIN_BUDGET) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays on a machine that takes `full` seconds for a whole frame, and returns each frame's time.
    fn play(quality: &mut AdaptiveQuality, full: f64, frames: usize) -> Vec<f64> {
        let frame = |_| {
            let (before, seconds) = (quality.scale(), 0.004 + full * quality.work_share());
            quality.add_frame(seconds);
            assert!((quality.scale() / before - 1.0).abs() < 0.2, "the scale jumped");
            seconds
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn a_slow_machine_settles_near_the_target_and_a_fast_one_recovers() {
        let mut quality = AdaptiveQuality::new(Some(30.0));
        quality.set_particle_count(50_000, 2_000_000, 1.0);
        let settled = play(&mut quality, 0.3, 900).split_off(300);
        let mean = settled.iter().sum::<f64>() / settled.len() as f64;
        assert!((0.025..0.037).contains(&mean), "{mean}");
        assert!(quality.scale() < 0.6 && quality.budget().unwrap() < 30_000);
        play(&mut quality, 0.005, 2000);
        assert_eq!((quality.scale(), quality.budget()), (1.0, None));
    }

    #[test]
    fn particles_are_thinned_as_much_as_pixels() {
        let mut quality = AdaptiveQuality { level: -2.0, ..AdaptiveQuality::new(Some(30.0)) };
        quality.set_particle_count(30_000, 100_000, 0.2);
        let share = f64::from(quality.budget().unwrap()) / 500_000.0;
        assert!((share - f64::from(quality.scale()).powi(2)).abs() < 1e-3, "{share}");
    }

    #[test]
    fn neither_one_stall_nor_the_lack_of_a_target_costs_work_share() {
        let mut quality = AdaptiveQuality::new(Some(30.0));
        play(&mut quality, 0.02, 20);
        quality.add_frame(3.0);
        assert_eq!(quality.scale(), 1.0);
        let mut quality = AdaptiveQuality::new(None);
        play(&mut quality, 1.0, 50);
        assert_eq!((quality.scale(), quality.budget()), (1.0, None));
    }
}
