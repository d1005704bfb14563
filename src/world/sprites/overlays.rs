//! The overlays: the paths being walked, and each squad's slots with the followers heading for them.

use glam::{DVec2, DVec3};

use super::{
    shaders::{CELL, DIGIT, OUTLINE, OverlayShape, STROKE},
    view::View,
};
use crate::{
    game::{
        grid::Cell,
        squad::{Actor, Role, Slot},
    },
    world::World,
};

const LEADER: [u8; 3] = [255, 214, 92];
const MONSTER: [u8; 3] = [226, 96, 255];
const FREE_SLOT: [u8; 3] = [150, 170, 190];
const CLAIMED_SLOT: [u8; 3] = [84, 230, 240];
const SHARED_SLOT: [u8; 3] = [255, 96, 80];

/// The overlay shapes in view.
pub(super) fn shapes(world: &World, view: &View) -> Vec<OverlayShape> {
    let mut builder = OverlayBuilder { view, shapes: Vec::new() };
    let Some(crowd) = world.crowd().filter(|_| world.overlays()) else { return builder.shapes };
    let actors: Vec<_> = world.own_actors().collect();
    for actor in &actors {
        builder.add_path(actor, crowd.path(actor.id));
    }
    for slot in crowd.squads().flat_map(|squad| crowd.slots(squad)) {
        builder.add_slot(&slot, &actors);
    }
    builder.shapes
}

struct OverlayBuilder<'a> {
    view: &'a View,
    shapes: Vec<OverlayShape>,
}

impl OverlayBuilder<'_> {
    fn add_path(&mut self, actor: &Actor, ahead: &[Cell]) {
        if ahead.is_empty() {
            return;
        }
        let color = if actor.role == Role::Monster { MONSTER } else { LEADER };
        let mut from = position(actor);
        for to in [&actor.cell].into_iter().chain(ahead).map(|&cell| centre(cell)) {
            self.add(CELL, [to; 2], 0.44, color, 36);
            self.add(STROKE, [from, to], 0.035, color, 230);
            from = to;
        }
        self.add(OUTLINE, [from; 2], 0.44, color, 255);
    }

    fn add_slot(&mut self, slot: &Slot, actors: &[Actor]) {
        let at = centre(slot.cell);
        let color = [FREE_SLOT, CLAIMED_SLOT, SHARED_SLOT][slot.weight.min(2) as usize];
        self.add(OUTLINE, [at; 2], 0.44, color, 200);
        let find = |id| actors.binary_search_by_key(id, |actor: &Actor| actor.id).ok();
        for index in slot.actors.iter().filter_map(find) {
            self.add(STROKE, [position(&actors[index]), at], 0.025, color, 200);
        }
        // In the near corner, where whoever stands on the slot does not hide it.
        let mut spot = at + DVec2::new(0.26, 0.22);
        for digit in slot.weight.to_string().bytes().rev() {
            self.add(DIGIT + u32::from(digit - b'0'), [spot; 2], 0.15, color, 255);
            spot.x -= 0.24;
        }
    }

    fn add(&mut self, kind: u32, ends: [DVec2; 2], radius: f32, [r, g, b]: [u8; 3], alpha: u8) {
        let [from, to] = ends.map(|end| DVec3::new(end.x, 0.0, end.y));
        if self.view.may_see(from.min(to) - 1.0, from.max(to) + 1.0) {
            let [start, end] = ends.map(|end| self.view.local_2d(end).into());
            let color = [r, g, b, alpha];
            self.shapes.push(OverlayShape {
                start,
                end,
                radius,
                kind,
                color,
                ..OverlayShape::default()
            });
        }
    }
}

fn position(actor: &Actor) -> DVec2 {
    actor.position_f64.into()
}

fn centre(cell: Cell) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into())
}
