//! The moments that a flipbook's cells show.

use super::settings::Flipbook;
use crate::{
    base::error::{Error, Result},
    export::period::make_periodic,
    scene::Scene,
    world::World,
};

/// Seconds in the loop of an endless fire, if none are asked for.
const DEFAULT_PERIOD: f64 = 2.0;
/// Retiming splits the cells into this many equal runs, each with a pace of its own.
const RUNS: usize = 16;
/// The share of the cells that retiming still spreads evenly, so that slow smoke keeps some.
const EVEN_SHARE: f64 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    pub start: f64,
    pub seconds: f64,
    pub looped: bool,
    pub cells: u32,
    /// Seconds from the start at even steps through the cells, from the first to past the last.
    pub knots: Vec<f64>,
    /// How far into its own time a cell is drawn.
    offset: f64,
    /// Whether emitters keep their `repeat`.
    repeats: bool,
}

impl Timeline {
    /// Makes `scene` periodic if it is to loop.
    pub fn of(flipbook: &Flipbook, scene: &mut Scene) -> Result<Self> {
        let (&Flipbook { from, to, period, .. }, cells) = (flipbook, flipbook.cells());
        let emitters = || scene.emitters.iter().map(|placed| &placed.emitter);
        let first = emitters().map(|emitter| emitter.start).reduce(f64::min);
        let first = first.ok_or_else(|| Error::invalid("the scene has no emitter to bake"))?;
        let last = emitters().try_fold(first, |latest, emitter| Some(latest.max(emitter.end()?)));
        let Some(end) = to.or(last).filter(|_| period.is_none()) else {
            let (start, seconds) = (from.unwrap_or(0.0), period.unwrap_or(DEFAULT_PERIOD));
            make_periodic(scene.settings_mut(), seconds, cells)?;
            let knots = vec![0.0, seconds];
            return Ok(Self {
                start,
                seconds,
                looped: true,
                cells,
                knots,
                offset: 0.0,
                repeats: true,
            });
        };
        let start = from.unwrap_or(first);
        let repeats = to.is_some() && emitters().any(|emitter| emitter.repeat.is_some());
        let empty = |cause| Err(Error::invalid(format!("the stretch of time is empty: {cause}")));
        if end <= first {
            return empty(format!("it ends at {end} s, and nothing burns before {first} s"));
        }
        if let Some(last) = last.filter(|&last| last <= start && !repeats) {
            return empty(format!("it starts at {start} s, and the fire is over at {last:.2} s"));
        }
        // A whole one-shot is empty at both ends, so its cells show the middles of their intervals.
        let offset = if from.is_some() { 0.0 } else { 0.5 };
        let (seconds, knots) = (end - start, vec![0.0, end - start]);
        Ok(Self { start, seconds, looped: false, cells, knots, offset, repeats })
    }

    /// A world at the start.
    pub fn world(&self, scene: &Scene) -> Result<World> {
        let mut scene = scene.clone();
        if !self.repeats {
            scene.emitters.iter_mut().for_each(|placed| placed.emitter.repeat = None);
        }
        let mut world = World::new(&scene)?;
        world.seek(self.start)?;
        Ok(world)
    }

    /// Gives each of some equal parts of the time a share of the cells that follows its `change`.
    pub fn retime(&mut self, changes: &[f64]) {
        let (total, parts) = (changes.iter().sum::<f64>(), changes.len() as f64);
        if total <= 0.0 {
            return;
        }
        let share = |change: &f64| EVEN_SHARE / parts + (1.0 - EVEN_SHARE) * change / total;
        let parts_until = |mut cells: f64| -> f64 {
            let used = changes.iter().map(share).map(|share| {
                let used = (cells / share).clamp(0.0, 1.0);
                cells -= share;
                used
            });
            used.sum()
        };
        let knot = |run| parts_until(run as f64 / RUNS as f64) / parts * self.seconds;
        self.knots = (0..RUNS).map(knot).chain([self.seconds]).collect();
    }

    pub fn is_even(&self) -> bool {
        self.knots.len() == 2
    }

    /// The scene's time in a cell.
    pub fn time(&self, cell: u32) -> f64 {
        self.start + self.elapsed(f64::from(cell) + self.offset)
    }

    /// Seconds for which a cell shows.
    pub fn duration(&self, cell: u32) -> f64 {
        match self.is_even() {
            true => self.seconds / f64::from(self.cells),
            false => self.elapsed(f64::from(cell + 1)) - self.elapsed(cell.into()),
        }
    }

    /// The cells that have played `seconds` after the start, up to all of them.
    pub fn position(&self, seconds: f64) -> f64 {
        let played = |run: &[f64]| ((seconds - run[0]) / (run[1] - run[0])).clamp(0.0, 1.0);
        self.knots.windows(2).map(played).sum::<f64>() * f64::from(self.cells) / self.runs()
    }

    pub fn runs(&self) -> f64 {
        (self.knots.len() - 1) as f64
    }

    /// Seconds from the start until `cells` have played.
    fn elapsed(&self, cells: f64) -> f64 {
        let runs = cells / f64::from(self.cells) * self.runs();
        let run = (runs as usize).min(self.knots.len() - 2);
        self.knots[run] + (self.knots[run + 1] - self.knots[run]) * (runs - run as f64)
    }
}
