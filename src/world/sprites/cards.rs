//! The upright sprites in view, from back to front, and the shadows that they throw.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    art::{Art, Cutout, Heading, Sprite},
    cell_hash,
    lamps::Lamps,
    shaders::{Card, Silhouette},
    view::View,
};
use crate::{
    fire::{Emitter, FireId},
    game::squad::Actor,
    world::World,
};

/// Metres walked in one round of a walk's frames.
const STRIDE: f32 = 2.0;
const IDLE_FRAMES_A_SECOND: f64 = 1.6;
/// The texels from the bottom of a built-in prop to its flame. Any other burns at its top.
const FLAME_HEIGHTS: [(&str, f32); 2] = [("logs", 7.0), ("brazier", 19.0)];
/// The widest flame that `logs` hold at their own size, in metres from its axis.
const HEARTH_RADIUS: f32 = 0.4;
/// Away from `TO_MOON` in `light.wgsl`, for each metre of height.
const MOON_SHADOW: Vec2 = Vec2::new(0.62, -0.5);
/// A sprite throws shadows from this many lamps, the brightest.
const MOST_SHADOWS: usize = 2;

/// Kinds of holder. Mirrored in `cards.wgsl`.
const HOLDS_FLAME: u32 = 1;
const GONE_OUT: u32 = 2;

/// How far a sprite of this size, or its shadow, can reach from its foot.
pub(super) fn reach(size: Vec2) -> f64 {
    f64::from(2.0 * size.y + size.x)
}

pub(super) struct Cards<'a> {
    art: &'a Art,
    view: &'a View,
    pub cards: Vec<Card>,
}

impl<'a> Cards<'a> {
    /// `on_map` are the props of the map's cells, and where they stand.
    pub fn new(
        world: &World,
        on_map: impl Iterator<Item = (Sprite, DVec3)>,
        art: &'a Art,
        view: &'a View,
    ) -> Self {
        let (mut cards, scene) = (Self { art, view, cards: Vec::new() }, world.scene());
        on_map.for_each(|(sprite, position)| cards.add_prop(sprite, position, 1.0));
        for prop in &scene.props {
            if let Some(sprite) = art.sprite(&prop.sprite) {
                cards.add_prop(sprite, prop.position.into(), prop.scale);
            }
        }
        if scene.terrain.is_some() {
            // A world spawns the scene's fires first, and its host may since have removed some.
            for (placed, id) in scene.emitters.iter().zip((0..).map(FireId)) {
                if let Some((name, flame)) = placed.prop.as_ref().zip(world.fires().position(id)) {
                    cards.add_holder(name, flame.into(), &placed.emitter, world.time());
                }
            }
        }
        world.actors().for_each(|actor| cards.add_actor(&actor, world.time()));
        let nearness =
            |card: &Card| view.right.perp_dot(Vec3::from(card.anchor).xz()) - card.setback;
        cards.cards.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        cards
    }

    /// A card that stands on `foot`, if it is in view.
    fn card(&self, cutout: Cutout, foot: DVec3, scale: f32) -> Option<Card> {
        let size = cutout.size * scale;
        self.view.sees(foot - reach(size), foot + reach(size)).then(|| Card {
            rect: cutout.rect,
            anchor: self.view.local(foot).into(),
            hang: 2.0 * cutout.texel * scale,
            size: size.into(),
            ..Card::default()
        })
    }

    fn add_prop(&mut self, sprite: Sprite, position: DVec3, scale: f32) {
        let bits = cell_hash((position.xz() * 16.0).round().as_ivec2());
        let card = self.card(self.art.cutout(sprite, bits >> 8), position, scale);
        self.cards.extend(card.map(|card| Card { setback: untie(bits), ..card }));
    }

    /// A holder hangs from its flame and lies just behind it, whatever the angle of the view.
    fn add_holder(&mut self, name: &str, flame: DVec3, emitter: &Emitter, time: f64) {
        let Some(sprite) = self.art.sprite(name) else { return };
        let cutout = self.art.cutout(sprite, 0);
        let radius =
            emitter.effect.layers.first().map_or(0.0, |flame| flame.shape.reach()) * emitter.scale;
        let scale = if name == "logs" { (radius / HEARTH_RADIUS).max(1.0) } else { 1.0 };
        let known = FLAME_HEIGHTS.iter().find(|(known, _)| *known == name);
        let top = cutout.size.y - cutout.texel;
        let hang = known.map_or(top, |(_, texels)| (texels / 24.0 + cutout.texel).min(top)) * scale;
        let setback = (0.4 * cutout.size.x * scale).max(0.15);
        let card = self.card(cutout, flame, scale);
        let is_lit = time >= emitter.start && emitter.stop.is_none_or(|stop| time < stop);
        let holder = if is_lit { HOLDS_FLAME } else { GONE_OUT };
        self.cards.extend(card.map(|card| Card { hang, setback, holder, ..card }));
    }

    fn add_actor(&mut self, actor: &Actor, time: f64) {
        let (facing, right) = (Vec2::from(actor.facing), self.view.right);
        let heading = match facing.dot(right) {
            ..-0.5 => Heading::West,
            0.5.. => Heading::East,
            _ if right.perp_dot(facing) < 0.0 => Heading::North,
            _ => Heading::South,
        };
        let pose = self.art.pose(actor.role, actor.id, heading, actor.moving);
        // No two keep time with each other.
        let phase = f64::from(cell_hash(IVec2::new(actor.id as i32, 1)) % 64) / 16.0;
        let frame = phase
            + match actor.moving {
                true => f64::from(actor.walked / STRIDE * pose.sprite.count as f32),
                false => time * IDLE_FRAMES_A_SECOND,
            };
        let foot = DVec3::new(actor.position[0].into(), 0.0, actor.position[1].into());
        if let Some(mut card) = self.card(self.art.cutout(pose.sprite, frame as u32), foot, 1.0) {
            card.size[0] *= if pose.mirrored { -1.0 } else { 1.0 };
            card.setback = untie(actor.id);
            self.cards.push(card);
        }
    }

    /// The shadows of those that stand on the ground within `[x, z, width, depth]`.
    pub fn silhouettes(&self, lamps: &Lamps, [x, z, width, depth]: [f32; 4]) -> Vec<Silhouette> {
        let (mut shapes, right) = (Vec::new(), self.view.right);
        for card in &self.cards {
            let (anchor, size) = (Vec3::from(card.anchor), Vec2::from(card.size));
            let beyond =
                (Vec2::new(x, z) - anchor.xz()).max(anchor.xz() - Vec2::new(x + width, z + depth));
            let bottom = anchor.y - card.hang * self.view.stretch;
            if bottom > 0.2 || f64::from(beyond.max_element()) > reach(size.abs()) {
                continue;
            }
            let across = right * size.x;
            // A holder's foot shows lower on screen than its place, by as much as it hangs too low.
            let foot = anchor.xz() - right.perp() * bottom.min(0.0) * 0.6;
            let darkness = if card.holder > 0 { 200 } else { u8::MAX };
            let along = right.perp() * (0.55 * size.x.abs()).min(0.9);
            // A picture's bottom edge is the front of what it shows, so most of the patch lies behind.
            shapes.push(Silhouette {
                foot: (foot - 0.6 * along).into(),
                along: along.into(),
                across: (across * if size.y > 2.0 { 0.7 } else { 0.9 }).into(),
                darkness: [0, 0, 0, darkness],
                ..Silhouette::default()
            });
            if card.holder > 0 {
                continue;
            }
            let shape = Silhouette { rect: card.rect, foot: foot.into(), ..Silhouette::default() };
            let along = (MOON_SHADOW * size.y).into();
            shapes.push(Silhouette {
                along,
                across: across.into(),
                darkness: [0, 0, 0, 127],
                ..shape
            });
            shapes.extend(fire_shadows(shape, size, right, lamps));
        }
        shapes
    }
}

/// Keeps cards in one row from fighting over their depth.
fn untie(bits: u32) -> f32 {
    (bits % 16) as f32 * 0.003
}

fn fire_shadows(
    shape: Silhouette,
    size: Vec2,
    right: Vec2,
    lamps: &Lamps,
) -> impl Iterator<Item = Silhouette> {
    let foot = Vec2::from(shape.foot);
    let mut brightest = [(0.0, None); MOST_SHADOWS + 1];
    for lamp in lamps.near(foot) {
        let mut entry = (lamp.brightness(lamp.foot().distance(foot)), Some(lamp));
        for held in &mut brightest {
            if entry.0 > held.0 {
                std::mem::swap(held, &mut entry);
            }
        }
    }
    // A shadow has faded by the time that the next lamp takes its place.
    let runner_up = brightest[MOST_SHADOWS].0.max(0.02);
    brightest.into_iter().take(MOST_SHADOWS).filter_map(move |(brightness, lamp)| {
        let (lamp, lead) = (lamp?, brightness / runner_up - 1.0);
        let (away, distance) = (foot - lamp.foot()).normalize_and_length();
        let strength = lead.clamp(0.0, 1.0) * (2.0 * distance - 1.0).clamp(0.0, 1.0);
        let mut darkness = [0; 4];
        darkness[lamp.channel as usize] = (240.0 * strength) as u8;
        // A flame lower than a head would throw a shadow without end, so these are kept short.
        let length = size.y * (distance / (lamp.position[1].max(0.0) + 0.8)).clamp(0.7, 1.9);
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
