//! Burning cells merged into square blocks, each drawn as one fire.
//!
//! The blocks are those of a quadtree. One that is small in the view stands for all within it, so
//! the number of fires grows with the logarithm of the front's length. Levels cross-fade.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};

use super::{
    cell::{CellFlame, TALL_SECONDS},
    effects::{FrontEffects, TOP_LEVEL, Wall},
    key::FireKey,
};
use crate::{
    base::camera::Camera,
    fire::{Emitter, Keyframe, Waypoint},
    game::spread::Wildfire,
};

/// A block of flame starts to stand for its quarters where the view is the first of these times as
/// high as it is wide, and does so alone at the second.
const FLAME_MERGES: [f64; 2] = [15.0, 19.0];
const SMOKE_MERGES: [f64; 2] = [7.0, 9.0];
/// Seconds between a block's keyframes. Each shows its cells as they were one step earlier, so a
/// cell that has yet to catch changes no keyframe that is in use.
const FLAME_STEP: f64 = 0.125;
const SMOKE_STEP: f64 = 0.5;

/// The metres that the view spans from top to bottom at `point`. It grows outside the view.
pub(super) fn view_height(camera: &Camera, point: DVec2) -> f64 {
    let seen = camera.view.transform_point3(DVec3::new(point.x, 0.0, point.y));
    let depth = if camera.is_orthographic() { 1.0 } else { seen.z.abs() };
    (depth * f64::from(camera.size[1]) / camera.focal()).max(1.3 * seen.xy().length())
}

/// The flames and the smoke along the front.
pub(super) fn wall_fires(
    wildfire: &Wildfire,
    front: &FrontEffects,
    camera: &Camera,
) -> Vec<(FireKey, Emitter)> {
    let time = wildfire.time();
    let walls = front.walls.iter().map(|wall| Blocks { front, wall, camera, time });
    let since = walls.clone().map(|blocks| blocks.since()).fold(time, f64::min);
    // A slow front's flame outlasts a short burn, or the wall would have gaps.
    let burns = wildfire.out_between(since - f64::from(TALL_SECONDS[1]), f64::MAX);
    let flames = burns.filter_map(|burn| CellFlame::new(wildfire, burn));
    let mut flames: Vec<_> = flames.filter(|flame| flame.out() > since).collect();
    flames.sort_by_cached_key(|flame| z_order(flame.cell));
    let mut fires = Vec::new();
    for blocks in walls {
        let since = blocks.since();
        let cells = Vec::from_iter(flames.iter().filter(|flame| flame.out() > since));
        blocks.add(&cells, (TOP_LEVEL, 1.0), &mut fires);
    }
    fires
}

/// Interleaves the bits of x and y.
fn z_order(cell: IVec2) -> u64 {
    let spaced =
        |value: i32| (0..32).fold(0, |all, bit| all | (value as u64 >> bit & 1) << (2 * bit));
    spaced(cell.x) | spaced(cell.y) << 1
}

/// The fires of one wall in one frame.
struct Blocks<'a> {
    front: &'a FrontEffects,
    wall: &'a Wall,
    camera: &'a Camera,
    time: f64,
}

impl Blocks<'_> {
    fn step(&self) -> f64 {
        if self.wall.is_flame { FLAME_STEP } else { SMOKE_STEP }
    }

    /// The earliest time at which a flame can matter to this frame.
    fn since(&self) -> f64 {
        let life = self.wall.effect(TOP_LEVEL).longest_life();
        self.time - f64::from(life) - 4.0 * self.step()
    }

    /// `cells` are in Z-order, so that those of any block lie together. `share` is what blocks above
    /// `level` have left to draw.
    fn add(
        &self,
        cells: &[&CellFlame],
        (level, share): (u32, f32),
        fires: &mut Vec<(FireKey, Emitter)>,
    ) {
        let side = f64::from(1 << level);
        let [from, to] = if self.wall.is_flame { FLAME_MERGES } else { SMOKE_MERGES };
        for cells in cells.chunk_by(|a, b| a.cell >> level == b.cell >> level) {
            let block = cells[0].cell >> level;
            let widths = view_height(self.camera, (block.as_dvec2() + 0.5) * side - 0.5) / side;
            let merged = match level == self.wall.first_level {
                true => 1.0,
                false => ((widths - from) / (to - from)).clamp(0.0, 1.0) as f32,
            };
            if merged > 0.0 {
                let key = FireKey::of_block(block, level, self.wall.is_flame);
                fires.extend(self.fire(cells, level, share * merged).map(|fire| (key, fire)));
            }
            if merged < 1.0 {
                self.add(cells, (level - 1, share * (1.0 - merged)), fires);
            }
        }
    }

    fn fire(&self, cells: &[&CellFlame], level: u32, share: f32) -> Option<Emitter> {
        let (step, side) = (self.step(), (1 << level) as f32);
        let mut fire = Emitter::new(self.wall.effect(level).clone(), [0.0; 3]);
        for key in (self.since() / step).floor() as i64..=(self.time / step) as i64 + 1 {
            let (time, sum) = (key as f64 * step, Sum::new(cells, (key - 1) as f64 * step));
            // Weighted by strength, so that the tall flames of a block set its height.
            let mean = |total: f32| if sum.weight > 0.0 { total / sum.weight } else { 0.0 };
            let (strength, size, cover) = match self.wall.is_flame {
                true => (mean(sum.strength), mean(sum.size), sum.weight / mean(sum.strength)),
                false => (f32::from(sum.weight > 0.0), 1.0, sum.weight),
            };
            let keys = &mut fire.keys;
            keys.strength.push(Keyframe::new(time, strength));
            if sum.weight == 0.0 {
                keys.intensity.push(Keyframe::new(time, 0.0));
                continue;
            }
            keys.intensity.push(Keyframe::new(time, share * cover / side));
            keys.scale.push(Keyframe::new(time, size * self.front.scale));
            let [x, z] = (sum.position / f64::from(sum.weight)).into();
            let mut turn = sum.direction.x.atan2(sum.direction.y).to_degrees();
            if let Some(last) = fire.path.last() {
                turn += 360.0 * ((last.rotation[1] - turn) / 360.0).round();
            }
            fire.path
                .push(Waypoint { rotation: [0.0, turn, 0.0], ..Waypoint::new(time, [x, 0.0, z]) });
        }
        (!fire.path.is_empty()).then_some(fire)
    }
}

/// Over some cells at one time, each weighted by its strength.
#[derive(Default)]
struct Sum {
    weight: f32,
    strength: f32,
    size: f32,
    position: DVec2,
    direction: Vec2,
}

impl Sum {
    fn new(cells: &[&CellFlame], time: f64) -> Self {
        let mut sum = Self::default();
        for cell in cells {
            let weight = cell.strength(time);
            if weight > 1e-4 {
                sum.weight += weight;
                sum.strength += weight * weight;
                sum.size += weight * cell.size;
                sum.position += f64::from(weight) * cell.position(time);
                sum.direction += weight * cell.direction;
            }
        }
        sum
    }
}
