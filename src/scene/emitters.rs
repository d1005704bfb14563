//! Placing a scene's fires.

use std::{collections::HashSet, sync::Arc};

use super::{
    atlas::Sprites,
    foreign::Fire,
    keys::{EmitterKeys, Scatter},
    model::PlacedEmitter,
    node::Node,
    values::check_rising,
};
use crate::{
    base::{
        bounds::Bounds,
        error::Result,
        limits::{MAX_EMITTERS, MAX_SCENE_LAYERS, MAX_TIME, MAX_WAYPOINTS},
    },
    fire::{
        Emitter, Waypoint,
        effect::{Effect, Layer},
    },
};

/// A map's fires have seeds of their own, which the scene's other fires do not shift.
const FIRST_MAP_SEED: u64 = 1 << 32;

/// The fires placed so far, and what they have used of the limits.
pub(super) struct Emitters<'a> {
    pub placed: Vec<PlacedEmitter>,
    seed: u64,
    squads: usize,
    sprites: Sprites<'a>,
    effects: HashSet<*const Effect>,
    layers: usize,
    waypoints: u64,
}

impl<'a> Emitters<'a> {
    pub fn new(seed: u64, squads: usize, sprites: Sprites<'a>) -> Self {
        let (placed, effects) = (Vec::new(), HashSet::new());
        Self { placed, seed, squads, sprites, effects, layers: 0, waypoints: 0 }
    }

    /// Adds the `[[emitter]]` at `node`.
    pub fn add(&mut self, keys: EmitterKeys, effect: Arc<Effect>, node: &Node) -> Result<()> {
        let prop = match node.get("prop") {
            Some(written) => self.sprites.find_optional(keys.prop, &written.site)?,
            None => default_prop(&effect),
        };
        let carrier = keys.carrier.among(self.squads, node.nearest("carrier"))?;
        let mut emitter = Emitter { effect, ..keys.emitter };
        let motions =
            [("velocity", emitter.velocity != [0.0; 3]), ("path", !emitter.path.is_empty())];
        if let Some((key, _)) = motions.into_iter().find(|&(_, moves)| moves && carrier.is_some()) {
            let message = format!("a fire that has a `carrier` cannot have a `{key}` too");
            return Err(node.nearest(key).site.error(message));
        }
        complete_path(&mut emitter.path, (emitter.position, emitter.rotation), node.list("path"))?;
        self.push(PlacedEmitter { emitter, carrier, prop }, keys.grid.as_ref(), node)
    }

    /// Adds the `index`-th fire of the map that `node` names.
    pub fn add_from_map(
        &mut self,
        (index, fire): (u64, &Fire),
        effect: Arc<Effect>,
        node: &Node,
    ) -> Result<()> {
        let prop = match fire.prop.clone() {
            None => default_prop(&effect),
            written => self.sprites.find_optional(written, &node.site)?,
        };
        let &Fire { position, scale, intensity, light, .. } = fire;
        let seed = Some(FIRST_MAP_SEED + index);
        let emitter = Emitter { scale, intensity, light, seed, ..Emitter::new(effect, position) };
        self.push(PlacedEmitter { emitter, carrier: None, prop }, None, node)
    }

    /// Adds the fire of the `[[model]]` at `node`.
    pub fn add_from_model(&mut self, emitter: Emitter, node: &Node) -> Result<()> {
        self.push(PlacedEmitter { emitter, carrier: None, prop: None }, None, node)
    }

    fn push(&mut self, original: PlacedEmitter, grid: Option<&Scatter>, node: &Node) -> Result<()> {
        let emitter = &original.emitter;
        emitter.check_keys().map_err(|fault| node.blame(fault))?;
        let [columns, rows] = grid.map_or([1; 2], |grid| grid.count);
        self.count(emitter, u64::from(columns) * u64::from(rows), node)?;
        let Some(grid) = grid else {
            self.placed.push(original);
            return Ok(());
        };
        let variance = node.nearest("grid.scale_variance");
        Bounds::SCALE
            .check_spread("scale", emitter.scale, grid.scale_variance)
            .map_err(|fault| variance.site.error(fault.message))?;
        for cell in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            let mut copy = original.clone();
            let in_grid = u64::from(cell[1] * columns + cell[0]);
            copy.emitter.seed = emitter.seed.map(|seed| seed ^ in_grid << 40);
            let number = copy.emitter.seed.unwrap_or(self.placed.len() as u64);
            scatter(&mut copy.emitter, grid, cell, draws(self.seed, number));
            copy.emitter.check_keys().map_err(|fault| {
                node.nearest("grid").site.error(format!("in one copy, {}", fault.message))
            })?;
            self.placed.push(copy);
        }
        Ok(())
    }

    fn count(&mut self, emitter: &Emitter, copies: u64, node: &Node) -> Result<()> {
        if self.effects.insert(Arc::as_ptr(&emitter.effect)) {
            self.layers += emitter.effect.layers.len();
        }
        self.waypoints += copies * emitter.path.len() as u64;
        let totals = [
            (self.placed.len() as u64 + copies, MAX_EMITTERS, "emitters", "grid.count"),
            (self.layers as u64, MAX_SCENE_LAYERS, "layers", "effect"),
            (self.waypoints, MAX_WAYPOINTS, "waypoints", "path"),
        ];
        match totals.into_iter().find(|&(total, limit, ..)| total > limit as u64) {
            Some((total, limit, what, key)) => Err(node.nearest(key).site.error(format!(
                "this brings the scene to {total} {what}, above the limit of {limit}"
            ))),
            None => Ok(()),
        }
    }
}

fn default_prop(effect: &Effect) -> Option<String> {
    match effect.name.to_lowercase().as_str() {
        "campfire" | "bonfire" => Some("logs".into()),
        "torch" => Some("stick".into()),
        "candle" => Some("candle".into()),
        _ => None,
    }
}

/// Carries over what each waypoint leaves out.
pub(super) fn complete_path(
    path: &mut [Waypoint],
    (mut position, mut rotation): ([f64; 3], [f32; 3]),
    nodes: &[Node],
) -> Result<()> {
    check_rising(path.iter().map(|waypoint| waypoint.time), nodes)?;
    for (waypoint, node) in path.iter_mut().zip(nodes) {
        position = if node.has("position") { waypoint.position } else { position };
        rotation = if node.has("rotation") { waypoint.rotation } else { rotation };
        (waypoint.position, waypoint.rotation) = (position, rotation);
    }
    Ok(())
}

fn scatter(emitter: &mut Emitter, grid: &Scatter, cell: [u32; 2], draws: [f64; 4]) {
    let signed = draws.map(|draw| 2.0 * draw - 1.0);
    let [x, z] = [0, 1].map(|axis| {
        let from_middle = f64::from(cell[axis]) - f64::from(grid.count[axis] - 1) / 2.0;
        from_middle * grid.spacing[axis] + signed[axis] * grid.jitter
    });
    let waypoints = emitter.path.iter_mut().map(|waypoint| &mut waypoint.position);
    for position in waypoints.chain([&mut emitter.position]) {
        position[0] += x;
        position[2] += z;
    }
    let scales =
        emitter.keys.scale.iter_mut().map(|key| &mut key.value).chain([&mut emitter.scale]);
    scales.for_each(|scale| *scale += signed[2] as f32 * grid.scale_variance);
    let delay = draws[3] * grid.delay;
    emitter.keys.delay(delay);
    emitter.start += delay;
    emitter.stop = emitter.stop.map(|stop| stop + delay);
}

/// Four numbers in 0..1 for one emitter, by SplitMix64. Stored scenes depend on them, so they come
/// from no generator that might change.
fn draws(seed: u64, emitter: u64) -> [f64; 4] {
    let mix = |state: u64| {
        let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    std::array::from_fn(|draw| {
        let count = emitter.wrapping_mul(4).wrapping_add(draw as u64 + 1);
        let step = count.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mix(mix(seed).wrapping_add(step)) >> 11) as f64 / (1_u64 << 53) as f64
    })
}

/// A moment when every endless fire is fully grown or, if there is none, a third of the way through
/// the first one-shot.
pub(super) fn burning_time(emitters: &[PlacedEmitter]) -> f64 {
    let (mut grown, mut first_shot) = (None::<f64>, None::<f64>);
    for PlacedEmitter { emitter, .. } in emitters {
        let after = |seconds| emitter.after(emitter.start, seconds).unwrap_or(emitter.start);
        if let Some(length) = emitter.effect.length() {
            let time = emitter.start + (after(length) - emitter.start) / 3.0;
            first_shot = Some(first_shot.map_or(time, |first| first.min(time)));
        } else {
            let layers = emitter.effect.families();
            let growth = |(root, life): (&Layer, f32)| root.delay.max() + life;
            let time = after(layers.map(growth).fold(0.0, f32::max));
            let time = (time.floor() + 1.0).min(emitter.stop.unwrap_or(f64::INFINITY));
            grown = Some(grown.map_or(time, |last| last.max(time)));
        }
    }
    grown.or(first_shot).unwrap_or_default().min(MAX_TIME)
}
