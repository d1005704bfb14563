//! Which particles exist in a frame, decided on the CPU.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use glam::DVec3;

use super::{
    culling::born_share,
    instancing::Signature,
    layout::TrailPoint,
    light::{LightCache, LightSum},
    obstacles::{ROOM_TO_GROW, history_of},
    plan::{LayerPlan, PlanCache},
    schedule::{TICK, fire_seed, schedule},
    stream::Stream,
    thinning::{Thinning, fit_budget},
    trail::{sweep, trail},
};
use crate::{
    base::{
        camera::Camera,
        error::{Diagnostic, Error, Result},
        limits::{MAX_POSES, MAX_RINGS, MAX_STREAMS},
    },
    fire::{
        Fire, FireId, Fires, Lod,
        collider::NearCollider,
        history::{Agreement, Envelope, History},
    },
};

/// The streams of one frame.
#[derive(Default)]
pub(crate) struct FramePlan {
    pub streams: Vec<Stream>,
    /// Of each fire in turn.
    pub trails: Vec<TrailPoint>,
    /// Those near each fire in turn.
    pub colliders: Vec<NearCollider>,
    /// What positions on the GPU are relative to.
    pub anchor: DVec3,
    /// Set before `build`, if smoke shadows the ground. Smoke whose shadow is in view is then kept.
    pub to_sun: Option<DVec3>,
    /// The number of layers with each, seen or not.
    pub signatures: HashMap<Signature, u32>,
    pub born_per_second: f64,
    /// The factor by which the budget thinned every stream.
    pub budget_share: f64,
    pub lights: LightCache,
    /// Of each fire that has a stream, in the order of their ids. The next frame compares its own
    /// with these, and so finds what a move, an edit or a rollback has changed.
    pub histories: Vec<(FireId, History)>,
    lineage: Option<u64>,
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
        let eyes: Vec<DVec3> = cameras.iter().map(Camera::eye).collect();
        self.anchor = eyes.first().copied().unwrap_or_default();
        self.streams.clear();
        self.trails.clear();
        self.colliders.clear();
        self.signatures.clear();
        let mut counted = HashSet::new();
        let mut earlier = std::mem::take(&mut self.histories);
        if fires.lineage.is_some_and(|lineage| self.lineage.replace(lineage) != Some(lineage)) {
            earlier.clear();
        }
        let (mut earlier, mut moments) = (earlier.into_iter().peekable(), 0);
        for (id, fire) in fires.iter() {
            while earlier.next_if(|&(old, _)| old < id).is_some() {}
            let earlier = earlier.next_if(|&(old, _)| old == id).map(|(_, history)| history);
            let (first, plans) = (self.streams.len(), plans.of(fire));
            if plans.first().is_some_and(|plan| counted.insert(plan.id)) {
                for signature in plans.iter().filter_map(|plan| plan.signature) {
                    *self.signatures.entry(signature).or_default() += 1;
                }
            }
            let count = plans.iter().map(|plan| plan.history_ticks()).max().unwrap_or(0);
            let sun = self.to_sun;
            let is_seen = |plan: &LayerPlan, bounds: [DVec3; 2]| {
                let to_sun = sun.filter(|_| plan.layer().absorbs());
                let [min, max] = to_sun.map_or(bounds, |to_sun| with_shadow(bounds, to_sun));
                !sleep || cameras.iter().any(|camera| camera.sees_box(min, max))
            };
            // A moving fire's history is dear, so one that is far out of view gets none. One that
            // was in view a frame ago is not worth that test.
            let is_unseen = |envelope: Envelope| {
                !plans.iter().any(|plan| is_seen(plan, plan.bounds.round(&envelope, ROOM_TO_GROW)))
            };
            let may_sleep = sleep && earlier.is_none();
            if may_sleep && Envelope::new(fires, fire, time, count).is_some_and(is_unseen) {
                continue;
            }
            let history = history_of((fires, fire), (time, earlier.as_ref()), plans.iter());
            for plan in plans.iter() {
                self.add_streams(fires, (id, fire), (plan, &history), |bounds| {
                    is_seen(plan, bounds)
                });
            }
            if self.streams.len() == first {
                continue;
            }
            let agreement =
                earlier.map_or(Agreement::Nothing, |old| history.agreement(&old, count));
            let mut light = None;
            for stream in &mut self.streams[first..] {
                stream.agreement = agreement;
                let detail = &fires.settings().detail;
                stream.measure_on_screen(detail.lod, cameras, &eyes);
                stream.wanted = stream.wanted.min(born_share(&stream.plan, &plans, detail));
                if stream.plan.layer().glow != 0.0.into() {
                    let light = light
                        .get_or_insert_with(|| LightSum::new(fires, (id, fire), &plans, &history));
                    stream.light = light.intensity.extend(light.centre().y).into();
                }
            }
            if let Some(sum) = light.filter(|_| time == fires.time()) {
                self.lights.keep(fires, (id, fire), &sum, &history);
            }
            self.trails.extend(trail(&history));
            self.colliders.extend(history.colliders.iter().flat_map(|near| &near.list).cloned());
            moments += history.len();
            self.histories.push((id, history));
            self.check_size(moments)?;
        }
        self.thin(fires);
        let rings = self.streams.iter().map(|stream| stream.thinning.subsequences().count());
        if rings.sum::<usize>() > MAX_RINGS {
            let cause = format!(
                "thinning splits the fires in view into more than the limit of {MAX_RINGS} parts"
            );
            return Err(Diagnostic::new(cause).with_help("use fewer fires or layers").into());
        }
        Ok(())
    }

    fn check_size(&self, moments: usize) -> Result<()> {
        let cause = if self.streams.len() > MAX_STREAMS {
            format!(
                "the fires in view have more than the limit of {MAX_STREAMS} layers and repeats"
            )
        } else if moments > MAX_POSES {
            format!("the moving fires in view live more than the limit of {MAX_POSES} ticks in all")
        } else {
            return Ok(());
        };
        Err(Error::invalid(cause))
    }

    /// Adds the streams of one layer of one fire, if their bounds are `seen`.
    fn add_streams(
        &mut self,
        fires: &Fires,
        (id, fire): (FireId, &Fire),
        (plan, history): (&Arc<LayerPlan>, &History),
        seen: impl Fn([DVec3; 2]) -> bool,
    ) {
        let (settings, &History { tick, lag, position, local_rotation, .. }) =
            (fires.settings(), history);
        let fire_seed = fire_seed(settings, id, fire);
        schedule((fire, fire_seed), plan, settings, tick, |births| {
            let living = births.living(tick, plan.span_ticks);
            if living.is_empty() && births.rate(tick) == 0.0 {
                return;
            }
            let oldest =
                (births.age(living.start, tick) / TICK).clamp(0, plan.history_ticks() as i128);
            let Some(sweep) = sweep(history, oldest as usize + 2, plan.bounds.launch_in(history))
            else {
                return;
            };
            let colliders = history.colliders.as_ref().map_or(0, |near| near.list.len());
            let extent = if colliders > 0 && plan.is_deflected() {
                plan.bounds.deflected(&sweep, ROOM_TO_GROW)
            } else {
                plan.bounds.extent(&sweep, ROOM_TO_GROW)
            };
            let bounds = [extent.min, extent.max].map(|corner| position + corner.as_dvec3());
            if !seen(bounds) {
                return;
            }
            self.streams.push(Stream {
                plan: plan.clone(),
                fire: id,
                tick,
                lag,
                agreement: Agreement::Nothing,
                fire_seed,
                particles: births.most_living(plan.span_ticks),
                births,
                position,
                local_rotation,
                bounds,
                scales: sweep.scales,
                intensity: sweep.intensity,
                tint: sweep.tint,
                saturation: fire.emitter.saturation,
                light: [0.0; 4],
                history: self.histories.len(),
                trail_points: self.trails.len()..self.trails.len() + history.motions.len(),
                colliders: self.colliders.len()..self.colliders.len() + colliders,
                detail_scale: sweep.detail_scale,
                trail: (sweep.trail.max - sweep.trail.min).length(),
                pixels: 0.0,
                width: 0.0,
                magnification: 0.0,
                wanted: 1.0,
                thinning: Thinning::NONE,
                growth: 1.0,
            });
        });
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
            let rate = stream.births.rate(stream.tick) * settings.tick_rate;
            self.born_per_second += rate * stream.thinning.share();
        }
    }
}

/// A box that holds the one from `min` to `max`, and its shadow on the ground.
fn with_shadow([min, max]: [DVec3; 2], to_sun: DVec3) -> [DVec3; 2] {
    let thrown = -to_sun * max.y.max(0.0) / to_sun.y.max(0.01);
    [min.min(min + thrown), max.max(max + thrown)]
}
