//! The moments that a flipbook's cells show.

use crate::{
    base::error::{Error, Result},
    export::period::make_periodic,
    fire::Emitter,
    scene::Scene,
    world::World,
};

/// Seconds in the loop of an endless fire, if none are asked for.
const DEFAULT_PERIOD: f64 = 2.0;

pub(super) struct Timeline {
    pub start: f64,
    pub seconds: f64,
    pub looped: bool,
    cells: u32,
}

impl Timeline {
    /// Makes `scene` periodic if it is to loop.
    pub fn of(scene: &mut Scene, period: Option<f64>, cells: u32) -> Result<Self> {
        let emitters = || scene.emitters.iter().map(|placed| &placed.emitter);
        let start = emitters().map(|emitter| emitter.start).reduce(f64::min);
        let start = start.ok_or_else(|| Error::invalid("the scene has no emitter to bake"))?;
        let end = emitters().try_fold(start, |latest, emitter| Some(latest.max(end(emitter)?)));
        if let (None, Some(end)) = (period, end) {
            return Ok(Self { start, seconds: end - start, looped: false, cells });
        }
        let seconds = period.unwrap_or(DEFAULT_PERIOD);
        make_periodic(scene.settings_mut(), seconds, cells)?;
        Ok(Self { start: 0.0, seconds, looped: true, cells })
    }

    /// A world at the start, in which a one-shot plays once.
    pub fn world(&self, scene: &Scene) -> Result<World> {
        let mut scene = scene.clone();
        if !self.looped {
            scene.emitters.iter_mut().for_each(|placed| placed.emitter.repeat = None);
        }
        let mut world = World::new(&scene)?;
        world.seek(self.start)?;
        Ok(world)
    }

    /// Seconds from one cell to the next.
    pub fn step(&self) -> f64 {
        self.seconds / f64::from(self.cells)
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        // A one-shot is empty at both ends, so its cells show the middles of their intervals.
        let offset = if self.looped { 0.0 } else { 0.5 };
        (0..self.cells).map(move |cell| self.start + (f64::from(cell) + offset) * self.step())
    }
}

/// When its last particle dies, if it plays once.
fn end(emitter: &Emitter) -> Option<f64> {
    let spent = emitter.effect.length().map(|length| emitter.start + f64::from(length));
    let stopped = emitter.stop.map(|stop| stop + f64::from(emitter.effect.longest_life()));
    spent.into_iter().chain(stopped).reduce(f64::min)
}
