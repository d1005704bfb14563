//! Which particles exist in a frame, decided on the CPU.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Vec3};

use super::{
    LayerPlan, Light, PlanCache,
    layout::Pose,
    light::LightSum,
    poses,
    sampling::mix,
    schedule::{Births, schedule},
    thinning::{Thinning, fit_budget, wanted_share},
};
use crate::{
    base::{
        camera::Camera,
        error::{Error, Result},
        limits::{MAX_POSES, MAX_STREAMS},
    },
    fire::{Fire, FireId, Fires, Lod},
};

/// Survivors of thinning grow until they are this many times as wide as the mean gap between them
/// on screen. Any more, and the blur does more harm than the gaps.
const GAPS_COVERED: f64 = 4.0;
/// The same under screen LOD. Its own gaps are under a pixel, so blur costs little. In those that a
/// budget adds, blur measures worse than the lattice that it hides, but looks more like fire.
const FINE_GAPS_COVERED: f64 = 8.5;
/// In pixels.
const WIDEST_GROWN: f64 = 16.0;
/// Bounds allow for particles this many times their size.
const ROOM_TO_GROW: f32 = 2.0;

/// The births of one layer of one fire, and how many of them exist.
pub(crate) struct Stream {
    pub plan: Arc<LayerPlan>,
    pub fire: FireId,
    pub(crate) revision: u64,
    /// When this changes, the births after the tick `settled` must be made again.
    pub(crate) steering: u64,
    pub(crate) settled: i64,
    pub(crate) fire_seed: u32,
    pub births: Births,
    pub position: DVec3,
    /// Corners of a box that holds all its light.
    pub bounds: [DVec3; 2],
    pub scale: f32,
    pub intensity: f32,
    pub saturation: f32,
    pub tint: Vec3,
    /// The fire's intensity and the height of its centre, if the layer reflects it.
    pub light: [f32; 4],
    pub moving: bool,
    pub(crate) poses: Range<usize>,
    /// The most that can be alive before thinning.
    pub particles: f64,
    /// Pixels that its bulk covers in the view where it is largest.
    pub pixels: f64,
    /// Of a typical particle in that view, in pixels.
    pub width: f64,
    /// Pixels to a metre in that view.
    pub magnification: f64,
    wanted: f64,
    pub(crate) thinning: Thinning,
    pub growth: f32,
}

/// The streams of one frame.
#[derive(Default)]
pub(crate) struct FramePlan {
    pub streams: Vec<Stream>,
    pub(crate) poses: Vec<Pose>,
    pub tick: i64,
    /// The `tick` of the call before.
    last_tick: i64,
    /// Ticks by which the frame precedes `tick`.
    pub lag: f64,
    /// What positions on the GPU are relative to.
    pub anchor: DVec3,
    pub born_per_second: f64,
    /// The factor by which the budget thinned every stream.
    pub budget_share: f64,
}

fn fire_seed(fires: &Fires, (id, fire): (FireId, &Fire)) -> u32 {
    mix(mix(0, fires.settings().seed), fire.emitter.seed.unwrap_or(id.0))
}

fn glow(
    fires: &Fires,
    (id, fire): (FireId, &Fire),
    plans: &[Arc<LayerPlan>],
    time: f64,
) -> LightSum {
    let (now, seed) = (fires.settings().tick_at(time), fire_seed(fires, (id, fire)));
    let mut glow = LightSum::default();
    for plan in plans {
        schedule((fire, seed), plan, fires.settings(), now.0, |b| {
            glow.add(plan, &b, (seed, fires.count()), now)
        });
    }
    glow
}

impl PlanCache {
    /// The light of each burning fire that `wanted` accepts.
    pub fn lights(&mut self, fires: &Fires, wanted: impl Fn(&Fire) -> bool) -> Vec<Light> {
        self.follow(fires);
        let light = |(id, fire): (FireId, &Fire)| {
            let plans = self.of(&fire.emitter.effect);
            glow(fires, (id, fire), &plans, fires.time()).light(id, fire, fires.time())
        };
        fires.iter().filter(|(_, fire)| wanted(fire)).filter_map(light).collect()
    }
}

impl FramePlan {
    /// With `sleep` set, streams that no camera sees are left out.
    pub fn build(
        &mut self,
        plans: &mut PlanCache,
        (fires, time): (&Fires, f64),
        cameras: &[Camera],
        sleep: bool,
    ) -> Result<()> {
        plans.follow(fires);
        let settings = fires.settings();
        self.last_tick = self.tick;
        (self.tick, self.lag) = settings.tick_at(time);
        let eyes: Vec<DVec3> = cameras.iter().map(Camera::eye).collect();
        self.anchor = eyes.first().copied().unwrap_or_default();
        self.streams.clear();
        self.poses.clear();
        for (id, fire) in fires.iter() {
            let (first, first_pose) = (self.streams.len(), self.poses.len());
            let plans = plans.of(&fire.emitter.effect);
            self.add_streams(fires, (id, fire), &plans, |[min, max]| {
                !sleep || cameras.iter().any(|camera| camera.sees_box(min, max))
            });
            let mut shine = None;
            for stream in &mut self.streams[first..] {
                stream.measure_on_screen(settings.detail.lod, cameras, &eyes);
                if stream.plan.layer().glow != 0.0.into() {
                    let (intensity, centre) = *shine
                        .get_or_insert_with(|| glow(fires, (id, fire), &plans, time).shine(fire));
                    stream.light = intensity.extend(centre.y).into();
                }
            }
            if self.streams.len() == first {
                self.poses.truncate(first_pose);
            }
            self.check_size()?;
        }
        self.thin(fires);
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let cause = if self.streams.len() > MAX_STREAMS {
            format!(
                "the fires in view have more than the limit of {MAX_STREAMS} layers and repeats"
            )
        } else if self.poses.len() > MAX_POSES {
            format!("the moving fires in view live more than the limit of {MAX_POSES} ticks in all")
        } else {
            return Ok(());
        };
        Err(Error::invalid(cause))
    }

    fn add_streams(
        &mut self,
        fires: &Fires,
        (id, fire): (FireId, &Fire),
        plans: &[Arc<LayerPlan>],
        seen: impl Fn([DVec3; 2]) -> bool,
    ) {
        let (settings, emitter, track) = (fires.settings(), &fire.emitter, fire.track());
        let position = track.position(self.tick as f64 / settings.tick_rate);
        let needed = |plan: &Arc<LayerPlan>| plan.span_ticks as usize + 3;
        let first_pose = self.poses.len();
        let count = plans.iter().map(needed).max().unwrap_or(0);
        poses::append(&mut self.poses, track, position, (self.tick, settings.tick_rate), count);
        let fire_seed = fire_seed(fires, (id, fire));
        let before_last_frame = (self.last_tick - 1) as f64 / settings.tick_rate;
        let settled = (fire.settled_before(before_last_frame) * settings.tick_rate).floor() as i64;
        for plan in plans {
            let poses = first_pose..self.poses.len().min(first_pose + needed(plan));
            let coasting = plan.bounds.coasting / emitter.scale;
            let (trail, launch) =
                poses::sweep(&self.poses[poses.clone()], plan.bounds.launch, coasting);
            let extent = plan.bounds.extent(launch, emitter.scale, ROOM_TO_GROW).plus(trail);
            let bounds = [extent.min, extent.max].map(|corner| position + corner.as_dvec3());
            if !seen(bounds) {
                continue;
            }
            let [width, length] = plan.bounds.bulk.map(|metres| metres * emitter.scale);
            let area = width * (length + (trail.max - trail.min).length());
            schedule((fire, fire_seed), plan, settings, self.tick, |births| {
                if births.living(self.tick, plan.span_ticks).is_empty()
                    && births.rate(self.tick) == 0.0
                {
                    return;
                }
                self.streams.push(Stream {
                    plan: plan.clone(),
                    fire: id,
                    revision: fire.revision,
                    steering: fire.steering,
                    settled,
                    fire_seed,
                    particles: births.most_living(plan.span_ticks),
                    births,
                    position,
                    bounds,
                    scale: emitter.scale,
                    intensity: emitter.intensity,
                    saturation: emitter.saturation,
                    tint: emitter.tint.into(),
                    light: [0.0; 4],
                    moving: !track.is_still(),
                    poses: poses.clone(),
                    pixels: area.into(),
                    width: 0.0,
                    magnification: 0.0,
                    wanted: 1.0,
                    thinning: Thinning::NONE,
                    growth: 1.0,
                });
            });
        }
    }

    fn thin(&mut self, fires: &Fires) {
        let settings = fires.settings();
        let exact = settings.detail.lod != Lod::Screen;
        let thinning = |stream: &Stream, factor: f64| {
            Thinning::new(stream.wanted * factor, stream.particles, exact || factor < 1.0)
        };
        let budget = f64::from(settings.detail.budget);
        let factor = fit_budget(budget, |factor| {
            let alive = self.streams.iter().map(|s| s.most_alive(thinning(s, factor).share()));
            alive.sum()
        });
        self.budget_share = factor;
        self.born_per_second = 0.0;
        for stream in &mut self.streams {
            stream.thinning = thinning(stream, factor);
            stream.growth = stream.growth(factor, settings.detail.lod) as f32;
            let rate = stream.births.rate(self.tick) * settings.tick_rate;
            self.born_per_second += rate * stream.thinning.share();
        }
    }
}

impl Stream {
    /// Turns `pixels` from square metres into pixels, and finds the share that LOD asks for.
    fn measure_on_screen(&mut self, lod: Lod, cameras: &[Camera], eyes: &[DVec3]) {
        let middle = self.position + (self.plan.bounds.middle * self.scale).as_dvec3();
        let magnification = cameras.iter().zip(eyes).map(|(camera, eye)| {
            let distance = if camera.is_orthographic() { 1.0 } else { eye.distance(middle) };
            camera.focal() / distance.max(1e-3)
        });
        let magnification = magnification.fold(0.0, f64::max);
        self.magnification = magnification;
        self.pixels *= magnification.powi(2);
        self.width = f64::from(self.plan.layer().size.mean_at(0.5) * self.scale) * magnification;
        let distance = eyes.iter().map(|eye| eye.distance(self.position)).fold(f64::MAX, f64::min);
        self.wanted = wanted_share(lod, distance, self.pixels, self.particles);
    }

    /// The factor on its particles' size, when the budget thins it by `factor`.
    fn growth(&self, factor: f64, lod: Lod) -> f64 {
        let share = self.wanted * factor;
        let gap = (self.pixels / (self.particles * share)).sqrt();
        let covered = if lod == Lod::Screen { FINE_GAPS_COVERED } else { GAPS_COVERED };
        let closing = (covered * gap).min(WIDEST_GROWN) / self.width;
        // Never more than restores the overlap that the layer has unthinned.
        closing.min(share.powf(-0.5)).clamp(1.0, 1e4)
    }

    /// With `share` of its births. A ring also holds the particles that died young.
    fn most_alive(&self, share: f64) -> f64 {
        let held = self.particles * share;
        if self.births.is_brief(self.plan.span_ticks) {
            return held;
        }
        let expected = held * self.plan.survival;
        // The count's variance is below the number of the dead, so this is five deviations or more.
        held.min(expected + 5.0 * (held - expected).sqrt())
    }

    /// The share of its births that exist.
    pub fn share(&self) -> f64 {
        self.thinning.share()
    }
}
