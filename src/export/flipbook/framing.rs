//! Finding the orthographic view that just holds every frame of a fire.
//!
//! The renderer's bounds are safe but loose, so small trial pictures close in on what can be seen.

use glam::{DVec2, DVec3};

use super::{cell, timeline::Timeline};
use crate::{
    base::{
        camera::Viewpoint,
        error::{Diagnostic, Result},
    },
    export::headless::Headless,
    scene::Scene,
    world::World,
};

/// The share of a cell's width and height, at each edge, that is left for the glow to fade in.
pub(super) const MARGIN: f32 = 0.05;
/// Pixels along a side of a trial picture.
const TRIAL: u32 = 192;
const MAX_TRIALS: usize = 8;
/// A fire that spans this share of a trial picture has been measured well enough.
const LARGE_ENOUGH: f64 = 0.4;

/// A rectangle in the plane that faces the camera, in metres, with y up.
#[derive(Clone, Copy)]
struct Window {
    centre: DVec2,
    size: DVec2,
}

impl Window {
    fn between(low: DVec2, high: DVec2) -> Self {
        Self { centre: low.midpoint(high), size: high - low }
    }

    fn square(self, scale: f64) -> Self {
        Self { size: DVec2::splat(scale * self.size.max_element()), ..self }
    }
}

/// The scene's direction of view, through the middle of the fire.
struct Plane {
    origin: DVec3,
    right: DVec3,
    up: DVec3,
    /// To a camera that has every particle in front of it.
    back: DVec3,
    oblique: f32,
}

impl Plane {
    fn new(viewpoint: Viewpoint, origin: DVec3, diameter: f64) -> Self {
        let forward = (DVec3::from(viewpoint.target) - DVec3::from(viewpoint.position)).normalize();
        let right = forward.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X);
        let (up, oblique) =
            (right.cross(forward), viewpoint.ortho.map_or(0.0, |_| viewpoint.oblique));
        // An oblique view shows the origin higher than it lies.
        let origin = origin + up * origin.y * (f64::from(oblique) - up.y).max(0.0);
        Self { origin, right, up, back: -forward * (diameter + 1.0), oblique }
    }

    fn viewpoint(&self, window: Window) -> Viewpoint {
        let target = self.origin + self.right * window.centre.x + self.up * window.centre.y;
        Viewpoint {
            position: (target + self.back).into(),
            target: target.into(),
            ortho: Some(window.size.y as f32),
            oblique: self.oblique,
            ..Viewpoint::default()
        }
    }
}

pub(super) fn fit(
    headless: &mut Headless,
    scene: &Scene,
    timeline: &Timeline,
    cell: [u32; 2],
    keep_going: &mut dyn FnMut() -> Result<()>,
) -> Result<Viewpoint> {
    // Bloom spreads by pixels, not metres, so it would reach the edge of any view.
    let mut scene = scene.clone();
    scene.post_mut().bloom = 0.0;
    let mut world = timeline.world(&scene)?;
    let direction = world.viewpoint();
    let nothing = || Diagnostic::new("there is nothing to bake: no frame shows a particle");
    let [low, high] = bounds(headless, &mut world, timeline)?.ok_or_else(nothing)?;
    let diameter = low.distance(high).max(1e-3);
    let plane = Plane::new(direction, low.midpoint(high), diameter);

    let mut view = Window { centre: DVec2::ZERO, size: DVec2::splat(1.1 * diameter) };
    let (mut seen, mut has_grown) = (None, false);
    for _ in 0..MAX_TRIALS {
        world.set_viewpoint(Some(plane.viewpoint(view)));
        let Some([first, last]) = lit_pixels(headless, &mut world, timeline, keep_going)? else {
            break;
        };
        // A pixel more on each side, for what was too faint at this size.
        let place = |x: f64, y: f64| {
            view.centre + (DVec2::new(x, -y) / f64::from(TRIAL) + DVec2::new(-0.5, 0.5)) * view.size
        };
        let lit = Window::between(
            place(f64::from(first[0]) - 1.0, f64::from(last[1]) + 2.0),
            place(f64::from(last[0]) + 2.0, f64::from(first[1]) - 1.0),
        );
        seen = Some(lit);
        if first.contains(&0) || last.contains(&(TRIAL - 1)) {
            (view, has_grown) = (view.square(1.8), true);
        } else if !has_grown && lit.size.max_element() < LARGE_ENOUGH * view.size.y {
            view = lit.square(1.5);
        } else {
            break;
        }
    }

    let lit = seen.ok_or_else(nothing)?;
    let aspect = f64::from(cell[0]) / f64::from(cell[1]);
    let height = lit.size.y.max(lit.size.x / aspect) / (1.0 - 2.0 * f64::from(MARGIN));
    Ok(plane.viewpoint(Window { size: DVec2::new(height * aspect, height), ..lit }))
}

fn bounds(
    headless: &mut Headless,
    world: &mut World,
    timeline: &Timeline,
) -> Result<Option<[DVec3; 2]>> {
    let mut all: Option<[DVec3; 2]> = None;
    for time in timeline.times() {
        world.seek(time)?;
        if let Some(now) = headless.renderer().bounds(world.fires()) {
            let [low, high] = now.map(DVec3::from);
            all = Some(all.map_or([low, high], |all| [all[0].min(low), all[1].max(high)]));
        }
    }
    Ok(all)
}

/// The first and last column and row that any frame lights.
fn lit_pixels(
    headless: &mut Headless,
    world: &mut World,
    timeline: &Timeline,
    keep_going: &mut dyn FnMut() -> Result<()>,
) -> Result<Option<[[u32; 2]; 2]>> {
    let (mut first, mut last) = ([u32::MAX; 2], [0; 2]);
    for time in timeline.times() {
        keep_going()?;
        world.seek(time)?;
        for [x, y] in cell::lit(&headless.render_transparent(world, [TRIAL; 2])?) {
            first = [first[0].min(x), first[1].min(y)];
            last = [last[0].max(x), last[1].max(y)];
        }
    }
    Ok((first[0] <= last[0]).then_some([first, last]))
}
