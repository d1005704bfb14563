//! The shadows of billboards: each is the sprite's silhouette, projected onto the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    atlas::bounding_radius,
    lights::BinnedLights,
    shaders::{Billboard, Globals, Silhouette},
    view::View,
};

/// A sprite throws shadows from this many lights, the brightest.
const MOST_SHADOWS: usize = 2;

/// The contact, moon and fire shadows of the grounded billboards within `globals.shaded`.
pub(super) fn silhouettes(
    billboards: &[Billboard],
    view: &View,
    lights: &BinnedLights,
    globals: &Globals,
) -> Vec<Silhouette> {
    let ([x, z, width, depth], to_moon) = (globals.shaded, Vec3::from(globals.to_moon));
    let (mut shapes, right) = (Vec::new(), view.right);
    for billboard in billboards {
        let (anchor, size) = (Vec3::from(billboard.anchor), Vec2::from(billboard.size));
        let beyond =
            (Vec2::new(x, z) - anchor.xz()).max(anchor.xz() - Vec2::new(x + width, z + depth));
        let bottom = anchor.y - billboard.hang * view.stretch;
        if bottom > 0.2 || f64::from(beyond.max_element()) > bounding_radius(size.abs()) {
            continue;
        }
        let across = right * size.x;
        // A holder that hangs below the ground appears nearer the camera; move its shadow too.
        let foot = anchor.xz() - right.perp() * bottom.min(0.0) * 0.6;
        let darkness = if billboard.holder > 0 { 200 } else { u8::MAX };
        let along = right.perp() * (0.55 * size.x.abs()).min(0.9);
        // A sprite's bottom edge is the object's front, so most of the contact shadow lies behind it.
        shapes.push(Silhouette {
            foot: (foot - 0.6 * along).into(),
            along: along.into(),
            across: (across * if size.y > 2.0 { 0.7 } else { 0.9 }).into(),
            darkness: [0, 0, 0, darkness],
            ..Silhouette::default()
        });
        if billboard.holder > 0 {
            continue;
        }
        let shape = Silhouette { rect: billboard.rect, foot: foot.into(), ..Silhouette::default() };
        let along = (-to_moon.xz() / to_moon.y * size.y).into();
        shapes.push(Silhouette { along, across: across.into(), darkness: [0, 0, 0, 127], ..shape });
        shapes.extend(fire_shadows(shape, size, right, lights));
    }
    shapes
}

fn fire_shadows(
    shape: Silhouette,
    size: Vec2,
    right: Vec2,
    lights: &BinnedLights,
) -> impl Iterator<Item = Silhouette> {
    let foot = Vec2::from(shape.foot);
    let mut brightest = [(0.0, None); MOST_SHADOWS + 1];
    for light in lights.near(foot) {
        let mut entry = (light.brightness(light.foot().distance(foot)), Some(light));
        for held in &mut brightest {
            if entry.0 > held.0 {
                std::mem::swap(held, &mut entry);
            }
        }
    }
    // Fade each shadow as the next brightest light catches up, so that swapping them does not pop.
    let runner_up = brightest[MOST_SHADOWS].0.max(0.02);
    brightest.into_iter().take(MOST_SHADOWS).filter_map(move |(brightness, light)| {
        let (light, lead) = (light?, brightness / runner_up - 1.0);
        let (away, distance) = (foot - light.foot()).normalize_and_length();
        let strength = lead.clamp(0.0, 1.0) * (2.0 * distance - 1.0).clamp(0.0, 1.0);
        let mut darkness = [0; 4];
        darkness[light.channel as usize] = (240.0 * strength) as u8;
        // A light lower than the sprite would cast an endless shadow, so clamp the length.
        let length = size.y * (distance / (light.position[1].max(0.0) + 0.8)).clamp(0.7, 1.9);
        let across = away.perp() * size.x * away.perp().dot(right).signum();
        (strength > 0.0).then_some(Silhouette {
            along: (away * length).into(),
            across: across.into(),
            spread: (0.5 * length / distance).min(1.0),
            darkness,
            ..shape
        })
    })
}
