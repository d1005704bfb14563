//! What actors know of fire at each tick: the fires that burn, and the cells in danger.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec3, Vec2};

use crate::{
    fire::{FireId, Fires},
    game::{
        grid::Cell,
        spread::Wildfire,
        squad::{self, Crowd, Danger},
    },
};

/// Monsters keep this many times the square root of a flame's width from it, in metres.
const SHUNNED: f32 = 6.0;
/// Squads walk round fires that stand still below this height.
const UNDERFOOT: f64 = 1.0;
/// Seconds between looks at a spreading fire.
const LOOK_SECONDS: f64 = 0.25;
/// Fuel is threatened if the front would reach it within this many seconds, and is this near.
const WARNING_SECONDS: f32 = 1.5;
const FARTHEST_THREAT: f32 = 24.0;
/// A cell is part of the front until that has gone this many metres past it.
const FRONT_DEPTH: f32 = 1.5;

/// A burning fire, and the squad whose leader carries it.
pub(super) type Shunned = (squad::Fire, Option<usize>);

/// The fires that burnt at each tick. [`Fires`] forgets what a game removes or has long since
/// moved, so from a game's first change on, this keeps what actors saw.
#[derive(Clone)]
pub(super) struct FireLog {
    carriers: BTreeMap<FireId, usize>,
    /// The fires before any change, and the tick of that change.
    original: Arc<Fires>,
    changed_at: u64,
    /// By the tick from which each list held, for the ticks before `logged_until`.
    log: BTreeMap<u64, Arc<[Shunned]>>,
    logged_until: u64,
}

impl FireLog {
    pub fn new(fires: &Fires, carriers: BTreeMap<FireId, usize>) -> Self {
        let (original, log) = (Arc::new(fires.clone()), BTreeMap::new());
        Self { carriers, original, changed_at: u64::MAX, log, logged_until: 0 }
    }

    /// Notes that the fires may be different from `tick` on.
    pub fn change(&mut self, tick: u64) {
        self.changed_at = self.changed_at.min(tick);
        self.logged_until = self.logged_until.min(tick);
        self.log.split_off(&tick);
    }

    pub fn at(&mut self, tick: u64, fires: &Fires) -> Arc<[Shunned]> {
        if tick < self.changed_at {
            return self.burning(&self.original, tick);
        }
        let logged = self.log.range(..=tick).next_back().map(|(_, list)| list.clone());
        if tick < self.logged_until {
            return logged.unwrap_or_default();
        }
        let burning = self.burning(fires, tick);
        if logged.as_ref() != Some(&burning) {
            self.log.insert(tick, burning.clone());
        }
        self.logged_until = tick + 1;
        burning
    }

    fn burning(&self, fires: &Fires, tick: u64) -> Arc<[Shunned]> {
        let time = tick as f64 / fires.settings().tick_rate;
        let burning = fires.iter().filter(|(_, fire)| fire.is_burning(time));
        let shunned = burning.map(|(id, fire)| {
            let reach = fire.emitter.effect.layers.first().map_or(0.0, |flame| flame.shape.reach());
            let width = 2.0 * reach * fire.controls(time).scale;
            let disc =
                |at: DVec3| squad::Fire::new(at.x as f32, at.z as f32, SHUNNED * width.sqrt());
            let position = fire.track().position(time);
            match self.carriers.get(&id) {
                Some(&carrier) => (disc(DVec3::ZERO), Some(carrier)),
                // To the half metre, which keeps the log short.
                None if !fire.track().is_still() => (disc((position * 2.0).round() / 2.0), None),
                None if position.y < UNDERFOOT => (disc(position).hazard(width + 0.5), None),
                None => (disc(position), None),
            }
        });
        shunned.collect()
    }
}

/// Brings the crowd's marks up to its tick. They follow from what had burnt by then alone, so no
/// one foresees a later ignition when the tick is played again.
pub(super) fn mark_danger(crowd: &mut Crowd, wildfire: &Wildfire, tick_rate: f64) {
    let (tick, every) = (crowd.ticks(), (LOOK_SECONDS * tick_rate).ceil() as u64);
    if !tick.is_multiple_of(every) {
        return;
    }
    let marks = |tick: u64| dangers(wildfire, tick as f64 / tick_rate);
    let (before, now) = (tick.checked_sub(every).map(marks).unwrap_or_default(), marks(tick));
    for &cell in before.keys().filter(|cell| !now.contains_key(cell)) {
        crowd.set_danger(cell, Danger::None);
    }
    now.into_iter().for_each(|(cell, danger)| crowd.set_danger(cell, danger));
}

fn dangers(wildfire: &Wildfire, time: f64) -> BTreeMap<Cell, Danger> {
    let mut marks = BTreeMap::new();
    for burn in wildfire.alight_at(time) {
        marks.insert(burn.cell, Danger::Burning);
        let front = wildfire.front_velocity(burn.cell);
        let Some(front) = front
            .filter(|front| (time - burn.lit - LOOK_SECONDS) as f32 * front.speed < FRONT_DEPTH)
        else {
            continue;
        };
        let steps = (front.speed * WARNING_SECONDS).min(FARTHEST_THREAT).ceil() as u32;
        let ahead = (1..=steps).map(|step| {
            let offset = (Vec2::from(front.direction) * step as f32).round().as_ivec2();
            Cell::new(burn.cell.x + offset.x, burn.cell.y + offset.y)
        });
        for cell in ahead.take_while(|&cell| wildfire.map().fuel(cell).is_some()) {
            if wildfire.burn(cell).is_none_or(|burn| burn.lit > time) {
                marks.insert(cell, Danger::Threatened);
            }
        }
    }
    marks
}
