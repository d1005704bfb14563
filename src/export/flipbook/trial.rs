//! Small, quick pictures of a whole fire, from which it is framed and retimed.
//!
//! The renderer's bounds are safe but loose, so the pictures close in on what can be seen.

use glam::{DVec2, DVec3};

use super::{cell::VISIBLE, timeline::Timeline};
use crate::{
    base::{
        camera::Viewpoint,
        error::{Diagnostic, Error, Result},
    },
    export::{
        headless::{Headless, Output},
        pixels::{cover, places},
    },
    scene::Scene,
    world::World,
};

/// Pixels along a side of a trial picture.
pub(super) const SIDE: u32 = 128;
/// The fewest and the most steps of time in a trial. Between them, there is one for each cell.
const STEPS: [u32; 2] = [12, 32];
/// Thinning keeps the light, so this many particles show where a fire is.
const BUDGET: u32 = 40_000;
const MAX_TRIALS: usize = 8;
/// A fire that spans this share of a trial picture has been measured well enough.
const LARGE_ENOUGH: f64 = 0.3;

/// A rectangle in the plane that faces the camera, in metres, with y up.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub centre: DVec2,
    pub size: DVec2,
}

impl Window {
    fn square(self, scale: f64) -> Self {
        Self { size: DVec2::splat(scale * self.size.max_element()), ..self }
    }
}

/// A camera's own directions.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
}

impl Axes {
    pub fn of(viewpoint: &Viewpoint) -> Self {
        let forward = DVec3::from(viewpoint.target) - DVec3::from(viewpoint.position);
        let forward = forward.normalize_or(DVec3::NEG_Z);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        Self { right, up: right.cross(forward), forward }
    }
}

/// The scene's direction of view, through the middle of the fire.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    origin: DVec3,
    axes: Axes,
    /// To a camera that has every particle in front of it.
    distance: f64,
    oblique: f32,
}

impl Plane {
    fn new(viewpoint: Viewpoint, origin: DVec3, diameter: f64) -> Self {
        let (axes, oblique) =
            (Axes::of(&viewpoint), viewpoint.ortho.map_or(0.0, |_| viewpoint.oblique));
        // An oblique view shows the origin higher than it lies.
        let origin = origin + axes.up * origin.y * (f64::from(oblique) - axes.up.y).max(0.0);
        Self { origin, axes, distance: diameter + 1.0, oblique }
    }

    pub fn viewpoint(&self, window: Window) -> Viewpoint {
        let Axes { right, up, forward } = self.axes;
        let target = self.origin + right * window.centre.x + up * window.centre.y;
        Viewpoint {
            position: (target - forward * self.distance).into(),
            target: target.into(),
            ortho: Some(window.size.y as f32),
            oblique: self.oblique,
            ..Viewpoint::default()
        }
    }
}

pub(super) struct Trial {
    pub plane: Plane,
    view: Window,
    /// The alpha of each pixel, at each moment.
    pub covers: Vec<Vec<f32>>,
    /// How much the picture has changed at each moment since the one before.
    pub changes: Vec<f64>,
}

impl Trial {
    /// Pictures that hold the box that `find` gives for them, in pixels, at a useful size.
    pub fn run(
        headless: &mut Headless,
        (scene, timeline): (&Scene, &Timeline),
        find: impl Fn(&Self) -> Option<[DVec2; 2]>,
        keep_going: &mut dyn FnMut() -> Result<()>,
    ) -> Result<(Self, [DVec2; 2])> {
        let mut scene = scene.clone();
        // Bloom spreads by pixels, not metres, so it would reach the edge of any view.
        scene.post.bloom = 0.0;
        scene.settings.detail.budget = scene.settings.detail.budget.min(BUDGET);
        let mut world = timeline.world(&scene)?;
        let direction = world.viewpoint();
        let [low, high] = bounds(headless, &mut world, timeline)?.ok_or_else(nothing)?;
        let diameter = low.distance(high).max(1e-3);
        let plane = Plane::new(direction, low.midpoint(high), diameter);

        let mut view = Window { centre: DVec2::ZERO, size: DVec2::splat(1.1 * diameter) };
        let (mut seen, mut has_grown) = (None, false);
        for _ in 0..MAX_TRIALS {
            let mut trial = Self { plane, view, covers: Vec::new(), changes: Vec::new() };
            trial.draw(headless, &mut world, timeline, keep_going)?;
            let Some([first, last]) = find(&trial) else { break };
            let (found, side) = (trial.window([first, last]), f64::from(SIDE));
            seen = Some((trial, [first, last]));
            if first.min_element() < 1.0 || last.max_element() > side - 1.0 {
                (view, has_grown) = (view.square(1.8), true);
            } else if !has_grown && (last - first).max_element() < LARGE_ENOUGH * side {
                view = found.square(1.8);
            } else {
                break;
            }
        }
        seen.ok_or_else(nothing)
    }

    /// The part of the plane between two corners, which are in pixels from the top left.
    pub fn window(&self, corners: [DVec2; 2]) -> Window {
        let [first, last] = corners.map(|at| (at / f64::from(SIDE) - 0.5) * self.view.size);
        let centre = self.view.centre + first.midpoint(last) * DVec2::new(1.0, -1.0);
        Window { centre, size: last - first }
    }

    /// The column and row of each pixel that shows, at any moment, with its alpha.
    pub fn visible(&self) -> impl Iterator<Item = ([u32; 2], f32)> {
        let pixels = self.covers.iter().flat_map(|it| places([SIDE; 2]).zip(it.iter().copied()));
        pixels.filter(|&(_, cover)| cover >= VISIBLE / 4.0)
    }

    fn draw(
        &mut self,
        headless: &mut Headless,
        world: &mut World,
        timeline: &Timeline,
        keep_going: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        world.set_viewpoint(Some(self.plane.viewpoint(self.view)));
        let mut before: Option<Vec<[f32; 4]>> = None;
        for time in moments(timeline) {
            keep_going()?;
            world.seek(time)?;
            let image = headless.render_float(world, [SIDE; 2], Output::Transparent)?;
            let now = image.pixels();
            self.covers.push(now.iter().copied().map(cover).collect());
            if let Some(before) = before.replace(now.to_vec()) {
                let pairs = before.as_flattened().iter().zip(now.as_flattened());
                let squares = pairs.map(|(a, b)| f64::from(a.min(1.0) - b.min(1.0)).powi(2));
                self.changes.push(squares.sum());
            }
        }
        Ok(())
    }
}

fn nothing() -> Error {
    Diagnostic::new("there is nothing to bake: no frame shows a particle").into()
}

fn moments(timeline: &Timeline) -> impl Iterator<Item = f64> {
    let steps = timeline.cells.clamp(STEPS[0], STEPS[1]);
    (0..=steps)
        .map(move |step| timeline.start + timeline.seconds * f64::from(step) / f64::from(steps))
}

fn bounds(
    headless: &mut Headless,
    world: &mut World,
    timeline: &Timeline,
) -> Result<Option<[DVec3; 2]>> {
    let mut all: Option<[DVec3; 2]> = None;
    for time in moments(timeline) {
        world.seek(time)?;
        if let Some(now) = headless.renderer().bounds(world.fires()) {
            let [low, high] = now.map(DVec3::from);
            all = Some(all.map_or([low, high], |all| [all[0].min(low), all[1].max(high)]));
        }
    }
    Ok(all)
}
