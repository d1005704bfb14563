//! A document being played: its world, its time, and what has been steered by hand.

pub mod clock;
pub mod orbit;
#[cfg(test)]
mod tests;

use clock::Clock;
use glam::DVec3;
use pyrelight::{Lod, Result, Scene, Viewpoint, World, grid::Cell};

use super::document::{
    Document,
    tree::{get, numbers},
};

/// A leader sent somewhere by hand. Orders outlive the worlds that edits replace.
struct Order {
    time: f64,
    squad: usize,
    goal: Cell,
}

pub struct Session {
    document: Document,
    /// The document's scene, or that with one layer alone.
    scene: Scene,
    world: World,
    /// The same world at full detail, while the view is split.
    reference: Option<World>,
    pub clock: Clock,
    orders: Vec<Order>,
    /// The camera once it has been moved by hand, measured from [`anchor`].
    hand: Option<Viewpoint>,
    /// The effect and the layer.
    solo: Option<(String, String)>,
    pub has_overlays: bool,
    /// Whether the worlds have had their effects replaced since they were made.
    is_patched: bool,
    /// Counts the changes to the world that its time and its camera do not show.
    revision: u64,
}

impl Session {
    pub fn new(document: Document) -> Result<Self> {
        let scene = document.scene().clone();
        let world = World::new(&scene)?;
        let mut session = Self {
            clock: Clock::new(scene.time(), end_of(&world)),
            document,
            scene,
            world,
            reference: None,
            orders: Vec::new(),
            hand: None,
            solo: None,
            has_overlays: false,
            is_patched: false,
            revision: 0,
        };
        session.update(None)?;
        Ok(session)
    }

    /// Plays another document, from its own start and with its own camera.
    pub fn open(&mut self, document: Document) -> Result<()> {
        let (revision, has_overlays) = (self.revision + 1, self.has_overlays);
        *self = Self { revision, has_overlays, ..Self::new(document)? };
        Ok(())
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn reference(&self) -> Option<&World> {
        self.reference.as_ref()
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes the document, and makes a new world from it at the present time.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let value = change(&mut self.document)?;
        self.rebuild().map(|()| value)
    }

    /// The same for a change to effects alone. A new world would have to walk its actors all the
    /// way from time 0, too slow for a drag, so until the gesture ends only the fires are replaced.
    pub fn tune(&mut self, change: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        change(&mut self.document)?;
        if self.world.crowd().is_none_or(|crowd| crowd.actors().is_empty()) {
            return self.rebuild();
        }
        self.read_scene()?;
        self.is_patched = true;
        self.revision += 1;
        let tuned = World::new(&self.scene)?;
        for world in std::iter::once(&mut self.world).chain(&mut self.reference) {
            let ids: Vec<_> = world.fires().ids().collect();
            let emitters = tuned.fires().ids().filter_map(|id| tuned.fires().get(id));
            for (id, tuned) in ids.into_iter().zip(emitters) {
                world.fires_mut().retune(id, |emitter| emitter.effect = tuned.effect.clone())?;
            }
        }
        Ok(())
    }

    pub fn end_gesture(&mut self) -> Result<()> {
        self.document.end_gesture();
        if self.is_patched { self.rebuild() } else { Ok(()) }
    }

    pub fn solo(&self) -> Option<(&str, &str)> {
        self.solo.as_ref().map(|(effect, layer)| (effect.as_str(), layer.as_str()))
    }

    /// Shows one layer of an effect without the others. The document knows nothing of it.
    pub fn set_solo(&mut self, solo: Option<(&str, &str)>) -> Result<()> {
        self.solo = solo.map(|(effect, layer)| (effect.into(), layer.into()));
        self.rebuild()
    }

    pub fn set_split(&mut self, is_split: bool) -> Result<()> {
        self.reference = is_split.then(|| self.replay(&at_full_detail(&self.scene))).transpose()?;
        self.revision += 1;
        Ok(())
    }

    pub fn send_leader(&mut self, squad: usize, goal: Cell) -> Result<()> {
        for world in std::iter::once(&mut self.world).chain(&mut self.reference) {
            world.send_leader(squad, goal)?;
        }
        let time = self.world.time();
        self.orders.retain(|order| order.time <= time);
        self.orders.push(Order { time, squad, goal });
        self.revision += 1;
        Ok(())
    }

    /// Moves the camera by hand.
    pub fn steer(&mut self, change: impl FnOnce(&mut Viewpoint)) {
        let mut view = self.world.viewpoint();
        change(&mut view);
        orbit::shift(&mut view, -anchor(&mut self.world));
        self.hand = Some(view);
        aim(&mut self.world, self.hand);
    }

    pub fn is_steered(&self) -> bool {
        self.hand.is_some()
    }

    pub fn reset_camera(&mut self) {
        self.hand = None;
        aim(&mut self.world, None);
    }

    /// Brings the world to the clock's time, with at most `budget` particles.
    pub fn update(&mut self, budget: Option<u32>) -> Result<()> {
        let mut settings = self.scene.settings().clone();
        settings.detail.budget = settings.detail.budget.min(budget.unwrap_or(u32::MAX));
        if settings.detail.budget != self.world.fires().settings().detail.budget {
            self.world.fires_mut().set_settings(settings)?;
            self.revision += 1;
        }
        for world in std::iter::once(&mut self.world).chain(&mut self.reference) {
            world.seek(self.clock.time())?;
            world.set_overlays(self.has_overlays);
            aim(world, self.hand);
        }
        Ok(())
    }

    /// The world as it is now, with the scene's own budget whatever the frame rate.
    pub fn unthrottled(&self) -> Result<World> {
        self.replay(&self.scene)
    }

    /// Where each `[[emitter]]` is now. A grid of copies has one place, its middle.
    pub fn fire_positions(&self) -> Vec<DVec3> {
        let fires = self.world.fires();
        let mut ids = fires.ids();
        let position = |emitter| {
            let counts = numbers(get(get(emitter, "grid"), "count"), 2);
            let copies = ids.by_ref().take(((counts[0] * counts[1]) as usize).max(1));
            let places: Vec<_> =
                copies.filter_map(|id| fires.position(id)).map(DVec3::from).collect();
            places.iter().sum::<DVec3>() / places.len().max(1) as f64
        };
        self.document.emitters().iter().map(position).collect()
    }

    fn rebuild(&mut self) -> Result<()> {
        self.is_patched = false;
        self.read_scene()?;
        self.world = self.replay(&self.scene)?;
        self.set_split(self.reference.is_some())
    }

    fn read_scene(&mut self) -> Result<()> {
        let solo = self.solo().map(|(effect, layer)| self.document.solo_overrides(effect, layer));
        self.scene = match solo.filter(|overrides| !overrides.is_empty()) {
            Some(overrides) => self.document.scene_with(&overrides)?,
            None => {
                self.solo = None;
                self.document.scene().clone()
            }
        };
        Ok(())
    }

    fn replay(&self, scene: &Scene) -> Result<World> {
        let mut world = World::new(scene)?;
        for order in &self.orders {
            world.seek(order.time)?;
            // An edit may have removed the squad or walled off the goal, which ends the order.
            _ = world.send_leader(order.squad, order.goal);
        }
        world.seek(self.clock.time())?;
        world.set_overlays(self.has_overlays);
        aim(&mut world, self.hand);
        Ok(world)
    }
}

/// What a hand-held camera is measured from: where a squad may be followed, the target of the
/// scene's own camera.
fn anchor(world: &mut World) -> DVec3 {
    if world.crowd().is_none_or(|crowd| crowd.squads().len() == 0) {
        return DVec3::ZERO;
    }
    world.set_viewpoint(None);
    world.viewpoint().target.into()
}

fn aim(world: &mut World, mut hand: Option<Viewpoint>) {
    if let Some(view) = &mut hand {
        orbit::shift(view, anchor(world));
    }
    world.set_viewpoint(hand);
}

fn at_full_detail(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    let detail = &mut scene.settings_mut().detail;
    (detail.lod, detail.cull) = (Lod::Off, 0.0);
    detail.budget = detail.budget.max(pyrelight::Detail::default().budget);
    scene
}

/// When the last fire is out, if all of them are one-shots and nothing else goes on.
fn end_of(world: &World) -> Option<f64> {
    let fires = world.fires();
    let ends = fires.ids().map(|id| {
        let emitter = fires.get(id).filter(|emitter| emitter.repeat.is_none())?;
        Some(emitter.start + f64::from(emitter.effect.length()?))
    });
    let last = ends.collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::max);
    last.filter(|_| world.crowd().is_none_or(|crowd| crowd.actors().is_empty()))
}
