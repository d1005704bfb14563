//! A document being played: its world, its time, and the camera and leaders as the user moved them.

pub mod clock;
pub mod orbit;
#[cfg(test)]
mod tests;

use clock::Clock;
use glam::DVec3;
use pyrelight::{Lod, Result, Scene, Viewpoint, World, grid::Cell};

use super::{
    document::{
        Document,
        tree::{get, numbers},
    },
    job::{Job, Progress},
};

/// Seconds that actors walk between two looks at whether their walk is still wanted.
const STRIDE: f64 = 1.0;

/// A goal that the user gave a leader. It is given again whenever the actors walk afresh.
#[derive(Clone, Copy)]
struct LeaderOrder {
    time: f64,
    squad: usize,
    goal: Cell,
}

pub struct Playback {
    document: Document,
    /// The document's scene, or that with one layer alone.
    scene: Scene,
    world: World,
    /// The same world at full detail, while the view is split.
    reference: Option<World>,
    pub clock: Clock,
    orders: Vec<LeaderOrder>,
    /// The camera once the user has moved it, relative to [`camera_origin`].
    user_camera: Option<Viewpoint>,
    /// The effect and the layer that is shown alone.
    solo: Option<(String, String)>,
    pub has_overlays: bool,
    /// The walk from time 0 that an edit has made necessary. Meanwhile actors go on as they were.
    walk: Option<Job<World>>,
    /// Counts the changes to the world that its time and its camera do not show.
    revision: u64,
}

impl Playback {
    pub fn new(document: Document) -> Result<Self> {
        let scene = document.scene().clone();
        let world = World::new(&scene)?;
        let mut playback = Self {
            clock: Clock::new(scene.time(), end_of(&world)),
            document,
            scene,
            world,
            reference: None,
            orders: Vec::new(),
            user_camera: None,
            solo: None,
            has_overlays: false,
            walk: None,
            revision: 0,
        };
        playback.update(None)?;
        Ok(playback)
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

    /// Changes the document, and shows the result at the present time.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let value = change(&mut self.document)?;
        self.rebuild().map(|()| value)
    }

    pub fn end_gesture(&mut self) {
        self.document.end_gesture();
    }

    /// Takes in what other threads have finished, and says whether the world has changed.
    pub fn poll(&mut self) -> Result<bool> {
        let walked = self.walk.as_ref().and_then(Job::poll).inspect(|_| self.walk = None);
        let is_news = walked.transpose()?.map(|world| self.world = world).is_some();
        let is_news = is_news | self.document.poll_solver()?;
        if is_news {
            self.rebuild()?;
        }
        Ok(is_news)
    }

    /// Whether the world is not yet what `render` would make of the scene.
    pub fn is_catching_up(&self) -> bool {
        self.walk.is_some() || self.document.solver().progress().is_some()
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
        self.reference =
            is_split.then(|| self.world_of(&at_full_detail(&self.scene))).transpose()?;
        self.revision += 1;
        Ok(())
    }

    pub fn send_leader(&mut self, squad: usize, goal: Cell) -> Result<()> {
        for world in std::iter::once(&mut self.world).chain(&mut self.reference) {
            world.send_leader(squad, goal)?;
        }
        let time = self.world.time();
        self.orders.retain(|order| order.time <= time);
        self.orders.push(LeaderOrder { time, squad, goal });
        if self.walk.is_some() {
            self.start_walk();
        }
        self.revision += 1;
        Ok(())
    }

    /// Moves the camera by hand.
    pub fn move_camera(&mut self, change: impl FnOnce(&mut Viewpoint)) {
        let mut view = self.world.viewpoint();
        change(&mut view);
        orbit::shift(&mut view, -camera_origin(&mut self.world));
        self.user_camera = Some(view);
        apply_camera(&mut self.world, self.user_camera);
    }

    pub fn has_user_camera(&self) -> bool {
        self.user_camera.is_some()
    }

    pub fn reset_camera(&mut self) {
        self.user_camera = None;
        apply_camera(&mut self.world, None);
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
            apply_camera(world, self.user_camera);
        }
        Ok(())
    }

    /// The world as it is now, with the scene's own budget whatever the frame rate.
    pub fn full_budget_world(&self) -> Result<World> {
        self.world_of(&self.scene)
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
        self.read_scene()?;
        if !self.world.edit(&self.scene)? {
            self.start_walk();
        }
        self.set_split(self.reference.is_some())?;
        self.update(None)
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

    /// A copy of the world with other settings.
    fn world_of(&self, scene: &Scene) -> Result<World> {
        let mut world = self.world.clone();
        world.edit(scene)?;
        world.seek(self.clock.time()).map(|()| world)
    }

    fn start_walk(&mut self) {
        let (scene, orders, time) = (self.scene.clone(), self.orders.clone(), self.clock.time());
        self.walk = Some(Job::start(move |progress| walk(&scene, &orders, time, progress)));
    }
}

fn walk(scene: &Scene, orders: &[LeaderOrder], time: f64, progress: &Progress) -> Result<World> {
    let mut world = World::new(scene)?;
    let seek = |world: &mut World, time: f64| {
        while world.time() + STRIDE < time {
            progress.report(0.0)?;
            world.seek(world.time() + STRIDE)?;
        }
        world.seek(time)
    };
    for order in orders {
        seek(&mut world, order.time)?;
        // An edit may have removed the squad or walled off the goal, which ends the order.
        _ = world.send_leader(order.squad, order.goal);
    }
    seek(&mut world, time).map(|()| world)
}

/// The point that the user's camera is relative to. With squads it is the target of the scene's
/// camera, which may follow one; otherwise it is the origin.
fn camera_origin(world: &mut World) -> DVec3 {
    if world.crowd().is_none_or(|crowd| crowd.squads().len() == 0) {
        return DVec3::ZERO;
    }
    world.set_viewpoint(None);
    world.viewpoint().target.into()
}

fn apply_camera(world: &mut World, mut user_camera: Option<Viewpoint>) {
    if let Some(view) = &mut user_camera {
        orbit::shift(view, camera_origin(world));
    }
    world.set_viewpoint(user_camera);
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
        fires.get(id).filter(|it| it.repeat.is_none() && it.effect.length().is_some())?.end()
    });
    let last = ends.collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::max);
    last.filter(|_| world.crowd().is_none_or(|crowd| crowd.actors().is_empty()))
}
