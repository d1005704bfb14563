//! Which share of the births exists: level of detail and the budget.
//!
//! A birth's rank is its number with the bits reversed, and it exists while that is below the
//! share. The ranks between two neighbouring multiples of 2^-k are every 2^k-th birth, so any share
//! is a few evenly spaced subsequences, and the others take no thread and no memory.

use crate::fire::Lod;

/// Screen LOD takes a layer to be made for a bulk of this many pixels, and keeps that density.
const AUTHORED_PIXELS: f64 = 20_000.0;
/// Bounds on that density, in particles a pixel.
const DENSITY: (f64, f64) = (0.1, 9.0);
/// Screen LOD keeps at least this many of a layer, so that a far fire does not twinkle.
const FEWEST_PARTICLES: f64 = 200.0;
/// The finest steps of a share are 2^-7 of it, which keeps births within 2 % of the rule.
const FINEST_STEPS: i32 = 6;
const DEEPEST_LEVEL: i32 = 23;

/// The share that `lod` asks for.
pub(crate) fn wanted_share(lod: Lod, distance: f64, pixels: f64, particles: f64) -> f64 {
    match lod {
        Lod::Off => 1.0,
        Lod::Screen => {
            let density = (particles / AUTHORED_PIXELS).clamp(DENSITY.0, DENSITY.1);
            ((pixels * density).max(FEWEST_PARTICLES) / particles).min(1.0)
        }
        Lod::Linear { near, far, floor } => {
            let along = (distance - f64::from(near)) / f64::from(far - near);
            1.0 + (f64::from(floor) - 1.0) * along.clamp(0.0, 1.0)
        }
    }
}

/// Every 2^`level`-th birth, starting from `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subsequence {
    pub level: u32,
    pub offset: u32,
}

impl Subsequence {
    /// The ranks from `index` to `index + 1` times 2^-`level`.
    fn of_ranks(level: u32, index: u32) -> Self {
        Self { level, offset: index.reverse_bits().checked_shr(32 - level).unwrap_or(0) }
    }

    pub fn share(self) -> f64 {
        0.5_f64.powi(self.level as i32)
    }

    /// Itself in 2^`times` equal parts.
    pub fn split(self, times: u32) -> impl Iterator<Item = Self> {
        let level = self.level + times;
        (0..1 << times).map(move |part| Self { level, offset: self.offset | part << self.level })
    }
}

/// A share in whole steps of 2^-`level`, and one step more that is fading in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thinning {
    level: u32,
    steps: u32,
    fade: f64,
}

impl Thinning {
    pub const NONE: Self = Self { level: 0, steps: 1, fade: 0.0 };

    /// With `exact` unset the steps are octaves: more are born, but they lie as evenly as can be.
    pub fn new(share: f64, particles: f64, exact: bool) -> Self {
        if share <= 0.0 {
            return Self { steps: 0, ..Self::NONE };
        }
        let finer =
            ((share * particles).log2() as i32 - 1).clamp(0, FINEST_STEPS) * i32::from(exact);
        let level = (finer - share.log2().floor() as i32).min(DEEPEST_LEVEL + FINEST_STEPS);
        let steps = (share * 2_f64.powi(level)).max(1.0);
        Self { level: level as u32, steps: steps as u32, fade: steps.fract() }
    }

    /// The share of births that exist.
    pub fn share(self) -> f64 {
        (f64::from(self.steps) + self.fade.ceil()) * 0.5_f64.powi(self.level as i32)
    }

    /// The same, with the step that is fading in counted by its fade.
    pub fn smooth_share(self) -> f64 {
        (f64::from(self.steps) + self.fade) * 0.5_f64.powi(self.level as i32)
    }

    /// How far the share has gone, from 0 to 1, between the join of two halves that made
    /// `subsequence` and the join that will end it. 1 if nothing is thinned.
    pub fn since_joining(self, subsequence: Subsequence) -> f64 {
        if self.level.min(subsequence.level) == 0 {
            return 1.0;
        }
        let span = 1_u32 << self.level.saturating_sub(subsequence.level);
        (f64::from(self.steps % span) + self.fade) / f64::from(span)
    }

    /// The subsequences that exist, each with the weight that keeps the light whole.
    pub fn subsequences(self) -> impl Iterator<Item = (Subsequence, f64)> {
        let Self { level, steps, fade } = self;
        let weight = 2_f64.powi(level as i32) / (f64::from(steps) + fade);
        let whole = (0..=level).rev().filter(move |bit| steps >> bit & 1 == 1);
        let whole =
            whole.map(move |bit| (Subsequence::of_ranks(level - bit, (steps >> bit) - 1), weight));
        whole.chain((fade > 0.0).then(|| (Subsequence::of_ranks(level, steps), weight * fade)))
    }
}

/// The largest factor, at most 1, on all wanted shares at which `alive(factor)` fits the budget.
pub(crate) fn fit_budget(budget: f64, alive: impl Fn(f64) -> f64) -> f64 {
    if alive(1.0) <= budget {
        return 1.0;
    }
    // In octaves, since a scene can ask for a million times its budget.
    let (mut fits, mut overflows) = (-40.0_f64, 0.0_f64);
    for _ in 0..14 {
        let middle = (fits + overflows) / 2.0;
        *if alive(middle.exp2()) <= budget { &mut fits } else { &mut overflows } = middle;
    }
    fits.exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_the_births_ranked_below_the_share_and_keep_the_light() {
        for exact in [false, true] {
            for share in [1.0, 0.999, 0.75, 0.5, 0.3, 0.05, 0.0123] {
                let thinning = Thinning::new(share, 1e6, exact);
                let light: f64 = thinning
                    .subsequences()
                    .map(|(subsequence, weight)| subsequence.share() * weight)
                    .sum();
                assert!((light - 1.0).abs() < 1e-9, "{share}: {light}");
                let most = if exact { 1.016 } else { 2.0 };
                assert!((share..=share * most).contains(&thinning.share()));
                for birth in 0..20_000_u32 {
                    let holds = |&(subsequence, _): &(Subsequence, f64)| {
                        birth % (1 << subsequence.level) == subsequence.offset
                    };
                    let rank = f64::from(birth.reverse_bits()) / 2_f64.powi(32);
                    let expected = usize::from(rank < thinning.share());
                    assert_eq!(
                        thinning.subsequences().filter(holds).count(),
                        expected,
                        "{share} {birth}"
                    );
                }
            }
        }
    }
}
