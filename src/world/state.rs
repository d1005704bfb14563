//! A scene at one time: its fires, its actors and its camera. Nothing here uses the GPU.

use glam::{DVec3, Vec2};

use super::timeline::ActorTimeline;
use crate::{
    base::{
        camera::{Camera, Viewpoint},
        error::{Error, Result},
        limits::MAX_POSES,
    },
    fire::{FireId, Fires, Waypoint},
    game::{
        grid::Cell,
        squad::{Actor, Crowd},
    },
    scene::Scene,
};

/// A camera that follows a leader aims at where it has been, on average, over this many seconds.
const FOLLOW_SECONDS: f64 = 1.5;

/// A scene at one time. The state at a time is the same however that time is reached.
#[derive(Clone)]
pub struct World {
    scene: Scene,
    fires: Fires,
    timeline: Option<ActorTimeline>,
    /// Each carried fire, with its carrier and its offset from the carrier's feet.
    carried: Vec<(FireId, usize, DVec3)>,
    /// Seconds of the leaders' past that a frame can need.
    memory: f64,
    viewpoint: Option<Viewpoint>,
    overlays: bool,
}

impl World {
    /// The scene at time 0.
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut fires = Fires::new(scene.settings.clone())?;
        scene.post.check()?;
        fires.set_colliders(scene.colliders.clone());
        let (mut carried, mut longest_life) = (Vec::new(), 0.0_f32);
        for placed in &scene.emitters {
            let id = fires.spawn_checked(placed.emitter.clone());
            if let Some(carrier) = placed.carrier {
                carried.push((id, carrier, placed.emitter.position.into()));
                longest_life = longest_life.max(placed.emitter.effect.longest_life());
            }
        }
        // Importance is recorded up to `refresh` ticks before a frame.
        let lookback = f64::from(scene.settings.detail.refresh + 4) / scene.settings.tick_rate;
        let memory = f64::from(longest_life).max(FOLLOW_SECONDS) + lookback;
        let ticks = carried.len() * (memory * scene.settings.tick_rate) as usize;
        if ticks > MAX_POSES {
            return Err(Error::invalid(format!(
                "the carried fires must remember {ticks} ticks of motion, above the limit of {MAX_POSES}"
            )));
        }
        let mut world = Self {
            timeline: ActorTimeline::new(scene, memory)?,
            scene: scene.clone(),
            fires,
            carried,
            memory,
            viewpoint: None,
            overlays: false,
        };
        world.seek(0.0)?;
        Ok(world)
    }

    /// Goes to `time`, in seconds, in either direction.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        self.fires.set_time(time)?;
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        let (tick_rate, (tick, _)) =
            (self.scene.settings.tick_rate, self.scene.settings.tick_at(time));
        timeline.seek(tick as u64);
        for &(id, carrier, offset) in &self.carried {
            let first = tick - (self.memory * tick_rate) as i64;
            let [x, y, z] = self.fires.get(id).map_or([0.0; 3], |emitter| emitter.rotation);
            let mut faced_west = None;
            let poses = (first..=tick)
                .filter_map(|tick| Some((tick, timeline.leader_pose(carrier, tick)?)));
            let moves = poses.map(|(tick, pose)| {
                // The sprite is mirrored to face west, and so is what it holds.
                let (hand, rotation) = match pose.faces_west {
                    true => (offset.with_x(-offset.x), [-x, 180.0 - y, -z]),
                    false => (offset, [x, y, z]),
                };
                let position = on_ground(pose.position) + hand;
                let jump = faced_west.replace(pose.faces_west) == Some(!pose.faces_west);
                Waypoint {
                    jump,
                    rotation,
                    ..Waypoint::new(tick as f64 / tick_rate, position.into())
                }
            });
            self.fires.carry(id, moves);
        }
        Ok(())
    }

    /// In seconds.
    pub fn time(&self) -> f64 {
        self.fires.time()
    }

    /// The scene that it was made from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Its fires, in the order of the scene's emitters.
    pub fn fires(&self) -> &Fires {
        &self.fires
    }

    /// Its fires, to change while it runs. Set the time with [`seek`](Self::seek).
    pub fn fires_mut(&mut self) -> &mut Fires {
        &mut self.fires
    }

    /// Its actors at the first tick that is not before its time; `None` without a map.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.timeline.as_ref().map(|timeline| &timeline.crowd)
    }

    /// Sends the leader of the scene's `squad`-th squad to `goal`. The order is remembered, so
    /// going back and playing again repeats it; any order that came later is forgotten.
    pub fn send_leader(&mut self, squad: usize, goal: Cell) -> Result<()> {
        let timeline =
            self.timeline.as_mut().ok_or_else(|| Error::invalid("the scene has no squad"))?;
        timeline.order(squad, goal)?;
        Ok(())
    }

    /// Where the camera is now.
    pub fn viewpoint(&self) -> Viewpoint {
        self.viewpoint_at(self.time())
    }

    /// Takes the camera over, or with `None` gives it back to the scene.
    pub fn set_viewpoint(&mut self, viewpoint: Option<Viewpoint>) {
        if std::mem::replace(&mut self.viewpoint, viewpoint) != viewpoint {
            self.fires.touch();
        }
    }

    /// The camera now, for a picture of `size`.
    pub fn camera(&self, size: [u32; 2]) -> Camera {
        self.camera_at(self.time(), size)
    }

    /// Whether paths, slots and assignments are drawn.
    pub fn overlays(&self) -> bool {
        self.overlays
    }

    /// Draws paths, slots and assignments, or not.
    pub fn set_overlays(&mut self, overlays: bool) {
        self.overlays = overlays;
    }

    /// Replaces the scene's sun, which replays nothing.
    #[cfg(feature = "export")]
    pub(crate) fn set_sun(&mut self, sun: crate::fire::Sun) {
        self.scene.lighting.outside.sun = Some(sun);
    }

    /// The actors, each where it is drawn at the present time.
    pub(crate) fn actors(&self) -> impl Iterator<Item = Actor> + '_ {
        let (_, lag) = self.scene.settings.tick_at(self.time());
        self.timeline.iter().flat_map(move |timeline| timeline.actors(lag as f32))
    }

    /// For a time no more than a few ticks ago.
    pub(crate) fn camera_at(&self, time: f64, size: [u32; 2]) -> Camera {
        Camera::from_viewpoint(&self.viewpoint_at(time), size)
    }

    fn viewpoint_at(&self, time: f64) -> Viewpoint {
        self.viewpoint
            .unwrap_or_else(|| self.scene.camera.at(time, self.followed(time).unwrap_or_default()))
    }

    fn followed(&self, time: f64) -> Option<DVec3> {
        let (timeline, squad) = (self.timeline.as_ref()?, self.scene.camera.follow?);
        let (tick, lag) = self.scene.settings.tick_at(time);
        let count = (FOLLOW_SECONDS * self.scene.settings.tick_rate) as i64;
        let (mut sum, mut weights) = (DVec3::ZERO, 0.0);
        for ago in 0..count {
            let [now, before] = [0, 1].map(|older| timeline.leader_pose(squad, tick - ago - older));
            let weight = (count - ago) as f64;
            sum += on_ground(now?.position).lerp(on_ground(before?.position), lag) * weight;
            weights += weight;
        }
        Some(sum / weights)
    }
}

fn on_ground(position: Vec2) -> DVec3 {
    DVec3::new(position.x.into(), 0.0, position.y.into())
}
