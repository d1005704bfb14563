//! The order of a frame's work: plan it, step the particles, and draw each view.

use glam::{DMat4, DVec2, Vec3};

use super::{
    batch_view::{BatchView, ViewOptions, WIDEST_SPLAT_NEAR_DEPTH, check_fill, is_lit},
    gpu::{Commands, Gpu, Resource},
    importance::ImportanceKey,
    inspect::{self, Particle, Stats},
    layout::View,
    motion,
    output::Output,
    particles::Simulation,
    resolution::Resolution,
    smoke::{GroundShadow, SmokeVolumes},
    target::{Draw, Show, Target},
    view_images::ViewImages,
    view_plan::ViewPlan,
};
use crate::{
    base::{
        camera::Camera,
        error::{Error, Result},
    },
    fire::{
        Detail, Fires, Importance, Lighting, Post,
        particles::{FramePlan, Light, PlanCache},
    },
};

/// What the last `advance` left, and the pictures that are kept between frames.
#[derive(Default)]
pub(crate) struct FireRenderer {
    pub draw: Draw,
    pub show: Show,
    /// Set before `advance`.
    pub resolution: Resolution,
    pub plans: PlanCache,
    /// Set before `advance`.
    pub lighting: Lighting,
    /// Whether smoke shadows the ground. Set before `advance`.
    pub has_ground: bool,
    /// The fires' lights, if any smoke scatters them.
    lights: Vec<Light>,
    shadow: SmokeVolumes,
    frame: FramePlan,
    pub simulation: Simulation,
    time: f64,
    detail: Detail,
    /// The host's cameras, and the same at the fire's resolution.
    given_cameras: Vec<Camera>,
    cameras: Vec<Camera>,
    drifts: Vec<[f32; 4]>,
    /// For each camera, the record of importance that this frame wants.
    keys: Vec<ImportanceKey>,
    views: Vec<ViewImages>,
}

impl FireRenderer {
    /// Drops all that is on the GPU. The next frame replays it.
    pub fn forget(&mut self) {
        self.simulation = Simulation::default();
        self.views.clear();
        self.shadow = SmokeVolumes::default();
        self.cameras.clear();
        self.given_cameras.clear();
    }

    pub fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        (fires, time): (&Fires, f64),
        cameras: &[Camera],
        sleep: bool,
    ) -> Result<()> {
        for camera in cameras {
            camera.check()?;
            commands.gpu.check_size("image", camera.size)?;
        }
        let given = cameras;
        let cameras: &Vec<_> = &given.iter().map(|camera| self.resolution.reduce(camera)).collect();
        let sun = self.lighting.sun.filter(|_| self.has_ground);
        self.frame.to_sun = sun.map(|sun| sun.unit_direction().as_dvec3()).filter(|to| to.y > 0.0);
        self.frame.build(&mut self.plans, (fires, time), cameras, sleep)?;
        (self.time, self.detail) = (time, fires.settings().detail.clone());
        (self.given_cameras, self.cameras) = (given.to_vec(), cameras.clone());
        self.drifts.clear();
        for of_fire in self.frame.streams.chunk_by(|a, b| a.fire == b.fire) {
            let drift = motion::drift(fires, &of_fire[0], time);
            self.drifts.extend(std::iter::repeat_n(drift, of_fire.len()));
        }
        self.keys = cameras.iter().map(|camera| importance_key(fires, time, camera.size)).collect();
        self.views.resize_with(cameras.len(), ViewImages::default);
        self.views.iter_mut().for_each(|images| images.splat.begin_frame());
        self.simulation.advance(commands, &self.frame)?;
        let has_sun = self.lighting.sun.is_some();
        let is_any_lit = self.simulation.batches.iter().any(|batch| is_lit(&batch.plan, has_sun));
        self.lights = if is_any_lit { self.lights_of(fires) } else { Vec::new() };
        Ok(())
    }

    /// The shadow that smoke throws `within` two corners of the ground, if there is a sun.
    pub fn ground_shadow(
        &mut self,
        commands: &mut Commands<'_>,
        within: [DVec2; 2],
    ) -> Result<Option<GroundShadow>> {
        let Some(sun) = self.lighting.sun else { return Ok(None) };
        let mut volumes = std::mem::take(&mut self.shadow);
        let plan = self.first_view(commands.gpu)?;
        let shadow =
            plan.map_or(Ok(None), |(plan, _)| volumes.on_ground(commands, &plan, sun, within));
        self.shadow = volumes;
        shadow
    }

    /// Advances as `advance` does, for one camera whose past is known. Importance is then always
    /// recorded at the first tick of its stretch, so that a frame which is sought finds the map
    /// that playing would have left.
    pub fn advance_exactly(
        &mut self,
        commands: &mut Commands<'_>,
        fires: &Fires,
        (camera_at, post): (impl Fn(f64) -> Camera, Post),
        sleep: bool,
    ) -> Result<()> {
        let camera = camera_at(fires.time());
        let key = importance_key(fires, fires.time(), self.resolution.reduce(&camera).size);
        if self.needs_importance(&fires.settings().detail) && !self.has_importance(0, key) {
            let then = key.first_tick as f64 / fires.settings().tick_rate;
            commands.gpu.submit(|commands| {
                self.advance(commands, (fires, then), &[camera_at(then)], true)?;
                self.refresh_importance(commands, 0, post)
            })?;
        }
        self.advance(commands, (fires, fires.time()), &[camera], sleep)
    }

    /// Counts the last frame, which must have been submitted.
    pub fn stats(&mut self, gpu: &mut Gpu) -> Result<Stats> {
        let frame = &self.frame;
        let (born_per_second, budget_share) = (frame.born_per_second, frame.budget_share as f32);
        let (counters, gpu_bytes, pipelines) = (gpu.counters, gpu.bytes(), gpu.library().count());
        let [alive, drawn] = match self.inspected_view(gpu)? {
            Some(plan) => inspect::count(gpu, &plan)?,
            None => [0; 2],
        };
        let wiped = self.views.iter().map(|images| images.splat.wiped_bytes(gpu));
        let cleared_bytes = counters.cleared_bytes + wiped.sum::<Result<u64>>()?;
        gpu.counters = counters;
        Ok(Stats {
            born_per_second,
            alive,
            drawn,
            budget_share,
            slots: self.simulation.slots(),
            pool_bytes: self.simulation.pool_bytes(),
            gpu_bytes,
            ticks: self.simulation.ticks,
            dispatches: counters.dispatches,
            draws: counters.draws,
            submissions: counters.submissions,
            created: counters.created,
            pipelines,
            cleared_bytes,
        })
    }

    /// The live particles of the last frame, by emitter, layer and birth.
    pub fn particles(&mut self, gpu: &mut Gpu) -> Result<Vec<Particle>> {
        self.inspected_view(gpu)?.map_or(Ok(Vec::new()), |plan| inspect::list(gpu, &plan))
    }

    /// The first camera's view of the last frame, if that had any particle.
    fn first_view(&mut self, gpu: &mut Gpu) -> Result<Option<(ViewPlan<'_>, &mut ViewImages)>> {
        if self.simulation.batches.is_empty() || self.cameras.is_empty() {
            return Ok(None);
        }
        let recorded = self.has_importance(0, self.keys[0]);
        let (mut plan, images) = self.plan(gpu, 0, None, Show::Fire)?;
        plan.culling = plan.culling.filter(|_| recorded);
        Ok(Some((plan, images)))
    }

    /// The same with the smoke grid, if culling needs that.
    fn inspected_view(&mut self, gpu: &mut Gpu) -> Result<Option<ViewPlan<'_>>> {
        let Some(&camera) = self.cameras.first() else { return Ok(None) };
        let Some((mut plan, images)) = self.first_view(gpu)? else { return Ok(None) };
        let grid = match plan.culling {
            Some(_) => {
                gpu.submit_untimed(|it| images.smoke_grid.in_view(it, &plan, &camera, &[]))?
            }
            None => SmokeVolumes::blank(gpu),
        };
        plan.resources.extend(grid);
        Ok(Some(plan))
    }

    fn needs_importance(&self, detail: &Detail) -> bool {
        detail.cull > 0.0 || matches!(self.show, Show::Importance | Show::Curvature)
    }

    fn has_importance(&self, view: usize, key: ImportanceKey) -> bool {
        let made = self.views.get(view).and_then(|images| images.importance.made);
        made.is_some_and(|(made, ..)| made == key)
    }

    /// Records importance for `view`, unless it has the record that this frame wants.
    fn refresh_importance(
        &mut self,
        commands: &mut Commands<'_>,
        view: usize,
        post: Post,
    ) -> Result<()> {
        if !self.needs_importance(&self.detail) || self.has_importance(view, self.keys[view]) {
            return Ok(());
        }
        self.views[view].importance.made = Some((self.keys[view], self.cameras[view], self.time));
        // With nothing to cull, the importance view still needs a scale.
        let keep = if self.detail.cull > 0.0 { 1.0 - self.detail.cull } else { 0.5 };
        let (mut plan, images) = self.plan(commands.gpu, view, None, Show::Fire)?;
        plan.culling = None;
        images.importance.refresh(commands, &plan, post, keep)
    }

    /// The camera of `view`, if `target` suits it.
    pub fn camera_for(&self, view: usize, target: &Target<'_>, gpu: &Gpu) -> Result<Camera> {
        let camera = *self.given_cameras.get(view).ok_or_else(|| {
            Error::invalid(format!("view {view} is not among the cameras that were prepared"))
        })?;
        target.check(&camera, &gpu.device).map(|()| camera)
    }

    pub fn paint(
        &mut self,
        commands: &mut Commands<'_>,
        view: usize,
        target: &Target<'_>,
    ) -> Result<()> {
        let camera = self.camera_for(view, target, commands.gpu)?;
        let burning = !self.simulation.batches.is_empty();
        if burning {
            self.refresh_importance(commands, view, target.post)?;
        }
        let depth = target.depth.filter(|_| burning);
        check_fill(&self.frame, &self.cameras[view], self.options(self.show, depth.is_some()))?;
        let corner = target.corner.unwrap_or_default();
        let output = Output::new(target, self.show, self.resolution);
        let seen = (&camera, self.resolution.shrink());
        let depth = depth.map(|it| self.views[view].depth.convert(commands, seen, it, corner));
        let (depth, reduced) = (depth.transpose()?, self.cameras[view]);
        let lights = std::mem::take(&mut self.lights);
        let scene_depth = depth.as_ref().map(|depth| depth.reduced.clone());
        let (mut plan, images) = self.plan(commands.gpu, view, scene_depth, self.show)?;
        plan.set_fog_and_range(commands.gpu, &camera, target);
        let has_wide = plan.batches.iter().any(|view| view.splat && view.quads);
        let nearest = match depth.as_ref().filter(|_| has_wide) {
            Some(depth) => images.depth.nearest(commands, &depth.reduced, plan.size)?,
            None => commands.gpu.blank_integers(),
        };
        plan.resources.push(("nearest_depth", nearest));
        let smoke = images.smoke_grid.in_view(commands, &plan, &reduced, &lights)?;
        plan.resources.extend(smoke);
        images.draw(commands, &plan, (target, &output, camera.size), depth)?;
        self.lights = lights;
        Ok(())
    }

    pub fn lights_of(&mut self, fires: &Fires) -> Vec<Light> {
        self.frame.lights.all(&mut self.plans, fires)
    }

    fn options(&self, show: Show, has_depth: bool) -> ViewOptions {
        let nearby = self.lights.iter().map(|light| light.power / light.radius.powi(2).max(1e-9));
        let incident = open_light(self.lighting).max_element() + nearby.fold(0.0, f32::max) / 4.0;
        // The splat lets a particle reach over an edge, and scaling up would make that plain.
        let keeps_edges = has_depth && self.resolution != Resolution::Full;
        let draw = if keeps_edges && self.draw == Draw::Auto { Draw::Quads } else { self.draw };
        ViewOptions { draw, show, has_depth, incident }
    }

    /// Fails as drawing `fires` would for being past a limit, but needs no GPU.
    pub fn check(fires: &Fires, camera: &Camera, has_depth: bool) -> Result<()> {
        let mut renderer = Self::default();
        renderer.frame.build(&mut renderer.plans, (fires, fires.time()), &[*camera], true)?;
        check_fill(&renderer.frame, camera, renderer.options(Show::Fire, has_depth))
    }

    fn plan(
        &mut self,
        gpu: &mut Gpu,
        view: usize,
        scene_depth: Option<Resource>,
        show: Show,
    ) -> Result<(ViewPlan<'_>, &mut ViewImages)> {
        let (camera, has_depth) = (&self.cameras[view], scene_depth.is_some());
        let options = self.options(show, has_depth);
        let (anchor, recorded) = (self.frame.anchor, self.needs_importance(&self.detail));
        let images = &mut self.views[view];
        let (recorder, recorded_at) =
            images.importance.made.map_or((*camera, self.time), |(_, c, t)| (c, t));
        let to_view = camera.view * DMat4::from_translation(anchor);
        let importance = self.detail.importance;
        let uniform = View {
            open_light: open_light(self.lighting).into(),
            to_clip: camera.to_clip(anchor).to_cols_array_2d(),
            to_depth: (to_view.row(2) * camera.forward_sign()).as_vec4().into(),
            importance_to_clip: recorder.to_clip(anchor).to_cols_array_2d(),
            size: camera.size.map(|side| side as f32),
            focal: camera.focal() as f32,
            importance_age: (self.time - recorded_at) as f32,
            use_visual: matches!(importance, Importance::Both | Importance::Visual).into(),
            use_curvature: matches!(importance, Importance::Both | Importance::Curvature).into(),
            split: if has_depth { WIDEST_SPLAT_NEAR_DEPTH } else { f32::MAX },
            cull: self.detail.cull,
            ..View::default()
        };
        let mut resources = vec![
            ("view", gpu.uniform(&uniform)),
            ("bilinear", gpu.bilinear()),
            ("scene_depth", scene_depth.unwrap_or_else(|| gpu.blank_integers())),
        ];
        resources.extend(images.importance.resources(gpu, camera, recorded)?);
        let on_screen = |batch| BatchView::new(batch, &self.frame, camera, options);
        let plan = ViewPlan {
            batches: self.simulation.batches.iter().filter_map(on_screen).collect(),
            simulation: &self.simulation,
            frame: &self.frame,
            drifts: &self.drifts,
            view: uniform,
            resources,
            size: camera.size,
            has_depth,
            has_fog: false,
            has_range: false,
            culling: (self.detail.cull > 0.0).then_some(importance),
            show,
            lighting: self.lighting,
        };
        Ok((plan, images))
    }
}

/// What falls on smoke that nothing shadows.
fn open_light(lighting: Lighting) -> Vec3 {
    lighting.sun.map_or(Vec3::ZERO, |sun| sun.color.into()) + Vec3::from(lighting.ambient)
}

fn importance_key(fires: &Fires, time: f64, size: [u32; 2]) -> ImportanceKey {
    let (tick, lag) = fires.settings().tick_at(time);
    let tick = tick - i64::from(lag > 0.0);
    // Counted from the start of the period, so that a loop refreshes at the same ticks each time.
    let counted = fires.settings().period_ticks().map_or(tick, |period| tick % period);
    let first_tick = tick - counted % i64::from(fires.settings().detail.refresh);
    ImportanceKey { revision: fires.revision, first_tick, size }
}
