//! Billboards: the actors and props in view, sorted from back to front.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    atlas::{BillboardFrame, GpuAtlas, Heading, Sprite, bounding_radius},
    shaders::{Billboard, GONE_OUT, HOLDS_FLAME},
    view::View,
};
use crate::{
    fire::{Emitter, FireId},
    game::{grid::Cell, spread::Wildfire, squad::Actor},
    world::{World, hash::cell_hash},
};

/// Metres walked in one walk cycle.
const WALK_CYCLE: f32 = 2.0;
const IDLE_FRAMES_A_SECOND: f64 = 1.6;
/// The texels from the bottom of a built-in prop to its flame. Any other burns at its top.
const FLAME_HEIGHTS: [(&str, f32); 2] = [("logs", 7.0), ("brazier", 19.0)];
/// The widest flame that `logs` hold at their own size, in metres from its axis.
const HEARTH_RADIUS: f32 = 0.4;
/// The shares of its cell's burn after which a prop is all black, and has no ember left.
const CHARRED: f32 = 0.35;
const COOLED: f32 = 2.0;
/// The share of a burning prop's texels that glow at first.
const EMBERS: f32 = 0.5;

pub(super) struct Billboards<'a> {
    atlas: &'a GpuAtlas,
    view: &'a View,
    wildfire: Option<&'a Wildfire>,
    pub instances: Vec<Billboard>,
}

impl<'a> Billboards<'a> {
    /// `on_map` are the props of the map's cells, and where they stand.
    pub fn new(
        world: &'a World,
        on_map: impl Iterator<Item = (Sprite, DVec3)>,
        atlas: &'a GpuAtlas,
        view: &'a View,
    ) -> Self {
        let (mut billboards, scene) = (
            Self { atlas, view, wildfire: world.wildfire(), instances: Vec::new() },
            world.scene(),
        );
        on_map.for_each(|(sprite, position)| billboards.add_prop(sprite, position, 1.0));
        for prop in &scene.props {
            if let Some(sprite) = atlas.sprite(&prop.sprite) {
                billboards.add_prop(sprite, prop.position.into(), prop.scale);
            }
        }
        if scene.terrain.is_some() {
            // A world spawns the scene's fires first, and its host may since have removed some.
            for (placed, id) in scene.emitters.iter().zip((0..).map(FireId)) {
                if let Some((name, flame)) = placed.prop.as_ref().zip(world.fires().position(id)) {
                    let is_lit =
                        world.fires().fire(id).is_some_and(|fire| fire.is_burning(world.time()));
                    billboards.add_holder(name, flame.into(), &placed.emitter, is_lit);
                }
            }
        }
        for placed in &world.host.sprites {
            let Some(sprite) = atlas.sprite(&placed.name) else { continue };
            let frame = atlas.billboard_frame(sprite, placed.frame);
            let billboard = billboards.billboard(frame, placed.position.into(), placed.scale);
            billboards
                .instances
                .extend(billboard.map(|billboard| mirrored_if(placed.mirrored, billboard)));
        }
        for actor in world.own_actors().chain(world.host.actors.iter().copied()) {
            billboards.add_actor(&actor, world.time());
        }
        let depth_key = |billboard: &Billboard| {
            view.right.perp_dot(Vec3::from(billboard.anchor).xz()) - billboard.setback
        };
        billboards.instances.sort_by(|a, b| depth_key(a).total_cmp(&depth_key(b)));
        billboards
    }

    /// A billboard anchored at `foot`, unless it is culled.
    fn billboard(&self, frame: BillboardFrame, foot: DVec3, scale: f32) -> Option<Billboard> {
        let size = frame.size * scale;
        self.view.may_see(foot - bounding_radius(size), foot + bounding_radius(size)).then(|| {
            Billboard {
                rect: frame.rect,
                anchor: self.view.local(foot).into(),
                hang: 2.0 * frame.texel * scale,
                size: size.into(),
                ..Billboard::default()
            }
        })
    }

    fn add_prop(&mut self, sprite: Sprite, position: DVec3, scale: f32) {
        let bits = cell_hash((position.xz() * 16.0).round().as_ivec2());
        let (burnt, remains) = (self.burnt_share(position), self.atlas.remains(sprite));
        let billboard = |sprite| {
            let billboard =
                self.billboard(self.atlas.billboard_frame(sprite, bits >> 8), position, scale)?;
            let embers = EMBERS * (1.0 - burnt / COOLED).max(0.0);
            Some(Billboard {
                setback: depth_bias(bits),
                charred: burnt / CHARRED,
                embers,
                ..billboard
            })
        };
        let consumed = if remains.is_some() { (burnt - CHARRED) / (1.0 - CHARRED) } else { 0.0 };
        let billboards = [
            remains.filter(|_| consumed > 0.0).and_then(billboard),
            billboard(sprite)
                .filter(|_| consumed < 1.0)
                .map(|billboard| Billboard { consumed, ..billboard }),
        ];
        self.instances.extend(billboards.into_iter().flatten());
    }

    /// How far the cell at `position` is through its burn. It goes on past 1 as the cell cools.
    fn burnt_share(&self, position: DVec3) -> f32 {
        let cell = Cell::new(position.x.round() as i32, position.z.round() as i32);
        let share = self.wildfire.and_then(|wildfire| {
            let lit = wildfire.burn(cell)?.lit;
            Some((wildfire.time() - lit) as f32 / wildfire.map().fuel(cell)?.burn)
        });
        share.unwrap_or_default()
    }

    /// A holder hangs from its flame and lies just behind it, whatever the angle of the view.
    fn add_holder(&mut self, name: &str, flame: DVec3, emitter: &Emitter, is_lit: bool) {
        let Some(sprite) = self.atlas.sprite(name) else { return };
        let frame = self.atlas.billboard_frame(sprite, 0);
        let radius =
            emitter.effect.layers.first().map_or(0.0, |flame| flame.shape.reach()) * emitter.scale;
        let scale = if name == "logs" { (radius / HEARTH_RADIUS).max(1.0) } else { 1.0 };
        let known = FLAME_HEIGHTS.iter().find(|(known, _)| *known == name);
        let top = frame.size.y - frame.texel;
        let hang = known.map_or(top, |(_, texels)| (texels / 24.0 + frame.texel).min(top)) * scale;
        let setback = (0.4 * frame.size.x * scale).max(0.15);
        let billboard = self.billboard(frame, flame, scale);
        let holder = if is_lit { HOLDS_FLAME } else { GONE_OUT };
        self.instances.extend(billboard.map(|billboard| Billboard {
            hang,
            setback,
            holder,
            ..billboard
        }));
    }

    fn add_actor(&mut self, actor: &Actor, time: f64) {
        let (facing, right) = (Vec2::from(actor.facing), self.view.right);
        let heading = match facing.dot(right) {
            ..-0.5 => Heading::West,
            0.5.. => Heading::East,
            _ if right.perp_dot(facing) < 0.0 => Heading::North,
            _ => Heading::South,
        };
        let pose = self.atlas.pose(actor.role, actor.id, heading, actor.moving);
        // Offset the animation, so that actors do not walk in step.
        let phase = f64::from(cell_hash(IVec2::new(actor.id as i32, 1)) % 64) / 16.0;
        let number = phase
            + match actor.moving {
                true => f64::from(actor.walked / WALK_CYCLE * pose.sprite.count as f32),
                false => time * IDLE_FRAMES_A_SECOND,
            };
        let foot = DVec3::new(actor.position_f64[0], 0.0, actor.position_f64[1]);
        let billboard =
            self.billboard(self.atlas.billboard_frame(pose.sprite, number as u32), foot, 1.0);
        let billboard =
            billboard.map(|billboard| Billboard { setback: depth_bias(actor.id), ..billboard });
        self.instances.extend(billboard.map(|billboard| mirrored_if(pose.mirrored, billboard)));
    }
}

fn mirrored_if(mirrored: bool, mut billboard: Billboard) -> Billboard {
    billboard.size[0] *= if mirrored { -1.0 } else { 1.0 };
    billboard
}

/// A small depth offset that stops billboards in one row from z-fighting.
fn depth_bias(bits: u32) -> f32 {
    (bits % 16) as f32 * 0.003
}
