//! A scene at one time: its fires, its actors and its camera. Nothing here uses the GPU.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::{
    front::{FrameFires, FrontEffects},
    host::HostArt,
    spreading::{self, level, refused},
    timeline::{ActorTimeline, first_crowd},
};
use crate::{
    base::{
        camera::{Camera, Viewpoint},
        error::{Error, Result},
        limits::MAX_POSES,
    },
    fire::{FireId, Fires, Waypoint},
    game::{
        spread::Wildfire,
        squad::{Actor, Crowd},
    },
    scene::Scene,
};

/// A camera that follows a leader aims at where it has been, on average, over this many seconds.
const FOLLOW_SECONDS: f64 = 1.5;

/// A scene at one time. The state at a time is the same however that time is reached.
///
/// To roll back, keep a clone and put it back.
#[derive(Clone)]
pub struct World {
    pub(super) scene: Scene,
    pub(super) fires: Fires,
    pub(super) timeline: Option<ActorTimeline>,
    pub(super) wildfire: Option<Wildfire>,
    /// The wind when `fires` was lent out, to tell whether the game has changed it.
    pub(super) lent_wind: Option<[f32; 3]>,
    front: Option<Arc<FrontEffects>>,
    pub(super) host: HostArt,
    /// Each carried fire, with its carrier and its offset from the carrier's feet.
    carried: Vec<(FireId, usize, DVec3)>,
    /// Seconds of the leaders' past that a frame can need.
    pub(super) memory: f64,
    pub(super) viewpoint: Option<Viewpoint>,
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
        let spreading = scene.spreading.as_deref();
        let wildfire = spreading.map(|spreading| spreading::wildfire(spreading, &scene.settings));
        let mut world = Self {
            timeline: first_crowd(scene)?
                .map(|crowd| ActorTimeline::new(scene, crowd, &fires, memory)),
            wildfire: wildfire.transpose().map_err(refused)?,
            lent_wind: None,
            front: spreading.map(|spreading| Arc::new(FrontEffects::new(spreading))),
            host: HostArt::default(),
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
        if self.lent_wind.take().is_some_and(|wind| wind != self.fires.wind()) {
            self.drive_wildfire()?;
        }
        self.fires.set_time(time)?;
        if let Some(wildfire) = &mut self.wildfire {
            wildfire.set_time(time).map_err(refused)?;
        }
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        let (tick_rate, (tick, _)) =
            (self.scene.settings.tick_rate, self.scene.settings.tick_at(time));
        timeline.seek(tick as u64, (&self.fires, self.wildfire.as_ref()));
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

    /// Its fires, to change while it runs. Set the time with [`seek`](Self::seek). Actors and the
    /// spreading fire feel a change from now on; their past stays as it was.
    pub fn fires_mut(&mut self) -> &mut Fires {
        self.lent_wind.get_or_insert(self.fires.wind());
        self.timeline.iter_mut().for_each(ActorTimeline::change_fires);
        &mut self.fires
    }

    /// The fire that spreads over its map; `None` if that has no fuel. Its flames are not among
    /// [`fires`](Self::fires).
    pub fn wildfire(&self) -> Option<&Wildfire> {
        self.wildfire.as_ref()
    }

    /// Gives the spreading fire the wind that the particles have now.
    pub(super) fn drive_wildfire(&mut self) -> Result<()> {
        let Some(wildfire) = &mut self.wildfire else { return Ok(()) };
        wildfire.hold_wind(level(self.fires.wind())).map_err(refused)
    }

    /// Its actors at the first tick that is not before its time; `None` without a map.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.timeline.as_ref().map(|timeline| &timeline.crowd)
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

    /// The actors of its crowd in order of id, each where it is drawn at the present time.
    pub(super) fn own_actors(&self) -> impl Iterator<Item = Actor> + '_ {
        let (_, lag) = self.scene.settings.tick_at(self.time());
        self.timeline.iter().flat_map(move |timeline| timeline.actors(lag as f32))
    }

    /// Its own fires, and the flames of its spreading fire in the detail that a picture needs.
    pub(super) fn frame_fires(&self, size: [u32; 2]) -> Result<FrameFires<'_>> {
        let Some(front) = self.wildfire.as_ref().zip(self.front.as_deref()) else {
            return Ok(FrameFires::without_front(&self.fires));
        };
        let atlases = self.host.atlases(&self.scene);
        FrameFires::new(&self.fires, front, (&self.scene, &atlases), &self.camera(size))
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

fn on_ground(position: DVec2) -> DVec3 {
    DVec3::new(position.x, 0.0, position.y)
}
