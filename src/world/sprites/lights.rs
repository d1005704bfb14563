//! Tiled light culling: each fire that lights the view becomes a `PointLight`, and is
//! listed in the bins of a grid on the ground.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    chunks::Chunks,
    shaders::{Globals, PointLight},
    view::{Rect, View},
};
use crate::{fire::particles::Light, world::World};

/// The eye adapts: a fire ten times as strong seems about five times as bright, and less red.
const GAIN: f32 = 11.0;
const RESPONSE: f32 = 0.7;
const SATURATION: f32 = 0.6;
/// Falloff is softened within this many metres plus flame radii, so a flame outshines the ground.
const SMALLEST_CORE: f32 = 0.7;
const CORE_RADII: f32 = 3.0;
/// A light's range ends where it would have fallen to this.
const FAINTEST: f32 = 0.07;
const LONGEST_RANGE: f32 = 200.0;

/// Bins cover what is in view up to this height. Anything taller uses the nearest bin.
const BINNED_HEIGHT: f64 = 5.0;
const SMALLEST_BIN: f32 = 2.0;
const MOST_BINS_A_SIDE: f32 = 128.0;
/// Bins are enlarged until all their lists together are shorter than this.
const MOST_ENTRIES: f32 = 1e6;
/// A fuller bin keeps the strongest lights.
const MOST_IN_A_BIN: u32 = 256;

/// Pairs of a number of lights and the size, in angles and distances, of their shadow maps.
const SHADOW_SIZES: [(usize, [u32; 2]); 3] = [(64, [256, 64]), (512, [128, 32]), (4096, [64, 16])];
/// The colour channels of the sprites' shadow mask. Each light uses one.
const CHANNELS: u32 = 3;

pub(super) struct BinnedLights {
    /// Those with walls in range come first.
    pub lights: Vec<PointLight>,
    pub shadowed: u32,
    /// Where each bin's list starts in this same array, and then the lists of lights.
    pub bins: Vec<u32>,
    grid: BinGrid,
}

impl BinnedLights {
    pub fn new(world: &World, fires: &[Light], view: &View, walls: Option<&Chunks>) -> Self {
        let (mut lights, mut unshadowed, mut lit) = (Vec::new(), Vec::new(), None::<Rect>);
        let most_shadowed = SHADOW_SIZES[SHADOW_SIZES.len() - 1].0;
        let of_front = world.scene().spreading.as_ref().map_or(1.0, |spreading| spreading.light);
        for fire in fires {
            // The scene's own multipliers apply linearly, outside the response curve.
            let own = world.fires().controls(fire.fire).map_or(of_front, |controls| controls.light);
            let gain = GAIN * own * world.scene().lighting.fire;
            let strength = gain * (fire.power / own).powf(RESPONSE);
            let range = (strength / FAINTEST).sqrt().min(LONGEST_RANGE);
            let (mut position, reach) = (DVec3::from(fire.position), f64::from(range));
            if !(strength > 1e-4 && view.may_see(position - reach, position + reach)) {
                continue;
            }
            let source = world.fires().position(fire.fire).map_or(position, DVec3::from);
            position = clamp_to_ground(source, position, fire.radius.into());
            if let Some(walls) = walls {
                position = clamp_to_walls(walls, source, position);
            }
            let area = Rect::around(position.xz(), reach);
            lit = Some(lit.map_or(area, |lit| lit.union(area)));
            let color = Vec3::from(fire.color).max(Vec3::ZERO).powf(SATURATION) * strength.min(1e8);
            let position = view.local(position).into();
            let core = (SMALLEST_CORE + CORE_RADII * fire.radius).powi(2);
            let light =
                PointLight { position, range, color: color.into(), core, ..PointLight::default() };
            let is_walled = walls.is_some_and(|walls| walls.has_walls_in(area));
            if is_walled && lights.len() < most_shadowed { &mut lights } else { &mut unshadowed }
                .push(light);
        }
        let shadowed = lights.len() as u32;
        lights.append(&mut unshadowed);
        assign_channels(&mut lights);

        let seen =
            [0.0, BINNED_HEIGHT].into_iter().filter_map(|height| view.visible_part(lit?, height));
        let area = seen.reduce(Rect::union).or(lit).map_or([0.0; 4], |area| view.local_rect(area));
        let grid = BinGrid::new(area, &lights);
        Self { bins: grid.fill(&lights), lights, shadowed, grid }
    }

    /// The lights that may reach a point.
    pub fn near(&self, point: Vec2) -> impl Iterator<Item = &PointLight> {
        let bin = self.grid.index(self.grid.bin(point));
        let list = &self.bins[self.bins[bin] as usize..self.bins[bin + 1] as usize];
        list.iter().map(|&index| &self.lights[index as usize])
    }

    /// The size of one shadow map, and how many lie in a row.
    pub fn shadow_layout(&self) -> ([u32; 2], u32) {
        let fitting = SHADOW_SIZES.iter().find(|(most, _)| self.shadowed as usize <= *most);
        let size = fitting.map_or(SHADOW_SIZES[0].1, |&(_, size)| size);
        (size, 2048 / size[0])
    }

    pub fn write_uniforms(&self, globals: &mut Globals) {
        globals.bin_corner = self.grid.corner.into();
        globals.bin_count = self.grid.count.into();
        globals.bins_per_metre = self.grid.side.recip();
        (globals.shadow_size, globals.shadow_columns) = self.shadow_layout();
        globals.shadowed = self.shadowed;
    }
}

impl PointLight {
    pub(super) fn foot(&self) -> Vec2 {
        Vec3::from(self.position).xz()
    }

    /// Its light at a distance, as `firelight` in `light.wgsl` has it.
    pub(super) fn brightness(&self, distance: f32) -> f32 {
        let (square, reach) = (distance * distance, self.range * self.range);
        let window = (1.0 - square / reach).max(0.0);
        Vec3::from(self.color).max_element() * window * window / (square + self.core)
    }
}

/// A jet that is aimed down has the centre of its light underground, where none of it is seen. This
/// brings it back to where the jet strikes, and `radius` above.
fn clamp_to_ground(emitter: DVec3, centre: DVec3, radius: f64) -> DVec3 {
    let lowest = radius.min(emitter.y / 2.0).max(0.0);
    if centre.y >= lowest || emitter.y <= centre.y.max(0.0) {
        return centre;
    }
    emitter.lerp(centre, (emitter.y / (emitter.y - centre.y)).min(1.0)).with_y(lowest)
}

/// Unless walls are colliders, particles fly through them, and can take the centre of a jet's light
/// along. This brings it back to the emitter's side.
fn clamp_to_walls(walls: &Chunks, emitter: DVec3, centre: DVec3) -> DVec3 {
    const STEP: f64 = 0.125;
    const MOST_STEPS: f64 = 256.0;
    const CLEARANCE: f64 = 0.4;
    let (direction, length) = (centre - emitter).xz().normalize_and_length();
    if length < STEP {
        return centre;
    }
    let cell_at = |along: f64| (emitter.xz() + direction * along).round().as_ivec2();
    let steps = ((length + CLEARANCE) / STEP).min(MOST_STEPS) as u32;
    let wall = (1..=steps).map(|step| f64::from(step) * STEP).find(|&along| {
        let height = f64::from(walls.wall_at(cell_at(along)));
        cell_at(along) != cell_at(0.0) && height > centre.y.max(0.0)
    });
    wall.map_or(centre, |along| {
        emitter.lerp(centre, (along - CLEARANCE).max(0.0) / length).with_y(centre.y)
    })
}

/// A shadow in the mask blocks every light of its channel, so spread those lights far apart.
fn assign_channels(lights: &mut [PointLight]) {
    const LOOK_BACK: usize = 32;
    for index in 0..lights.len() {
        let (here, before) =
            (lights[index].foot(), &lights[index.saturating_sub(LOOK_BACK)..index]);
        let separation = |&channel: &u32| {
            let sharing = before.iter().filter(|other| other.channel == channel);
            sharing
                .map(|other| other.foot().distance_squared(here) as u32)
                .min()
                .unwrap_or(u32::MAX)
        };
        lights[index].channel = (0..CHANNELS).max_by_key(separation).unwrap_or_default();
    }
}

struct BinGrid {
    corner: Vec2,
    side: f32,
    count: IVec2,
}

impl BinGrid {
    fn new([x, z, width, depth]: [f32; 4], lights: &[PointLight]) -> Self {
        let longest = width.max(depth);
        let mut side = (longest / MOST_BINS_A_SIDE).max(SMALLEST_BIN);
        let entries = |side: f32| -> f32 {
            lights.iter().map(|light| ((2.0 * light.range).min(longest) / side + 1.0).powi(2)).sum()
        };
        while side < longest && entries(side) > MOST_ENTRIES {
            side *= 1.5;
        }
        let count = (Vec2::new(width, depth) / side).ceil().as_ivec2().max(IVec2::ONE);
        Self { corner: Vec2::new(x, z), side, count }
    }

    fn bin(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / self.side).as_ivec2().clamp(IVec2::ZERO, self.count - 1)
    }

    fn index(&self, bin: IVec2) -> usize {
        (bin.y * self.count.x + bin.x) as usize
    }

    /// The runs of bins that a light reaches, one for each row.
    fn reached(&self, light: &PointLight) -> impl Iterator<Item = std::ops::RangeInclusive<usize>> {
        let (foot, range) = (light.foot(), light.range);
        let light_row = self.bin(foot).y;
        (self.bin(foot - range).y..=self.bin(foot + range).y).map(move |row| {
            let edge = self.corner.y + self.side * (row + i32::from(row < light_row)) as f32;
            let gap = if row == light_row { 0.0 } else { edge - foot.y };
            let half = (range * range - gap * gap).max(0.0).sqrt();
            let at = |x: f32| self.index(self.bin(foot.with_x(x)).with_y(row));
            at(foot.x - half)..=at(foot.x + half)
        })
    }

    fn fill(&self, lights: &[PointLight]) -> Vec<u32> {
        let mut lengths = vec![0; self.count.element_product() as usize];
        for bin in lights.iter().flat_map(|light| self.reached(light)).flatten() {
            lengths[bin] += 1;
        }
        let mut order: Vec<_> = (0..lights.len()).collect();
        if lengths.iter().any(|&length| length > MOST_IN_A_BIN) {
            order.sort_by(|&a, &b| lights[b].range.total_cmp(&lights[a].range));
        }
        let mut bins = vec![lengths.len() as u32 + 1];
        for (bin, &length) in lengths.iter().enumerate() {
            bins.push(bins[bin] + length.min(MOST_IN_A_BIN));
        }
        let mut next = bins.clone();
        bins.resize(bins[lengths.len()] as usize, 0);
        for index in order {
            for bin in self.reached(&lights[index]).flatten() {
                if next[bin] < bins[bin + 1] {
                    bins[next[bin] as usize] = index as u32;
                    next[bin] += 1;
                }
            }
        }
        bins
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::hash::cell_hash;

    #[test]
    fn a_bin_lists_every_light_that_reaches_it_and_none_far_beyond() {
        let draw = |a, b| (cell_hash(IVec2::new(a, b)) >> 8) as f32 / (1 << 24) as f32;
        let light = |n| PointLight {
            position: [draw(n, 0) * 120.0 - 10.0, 1.0, draw(n, 1) * 120.0 - 10.0],
            range: 1.0 + 14.0 * draw(n, 2),
            ..PointLight::default()
        };
        let lights: Vec<_> = (0..200).map(light).collect();
        let grid = BinGrid::new([0.0, 0.0, 100.0, 100.0], &lights);
        let binned = BinnedLights { bins: grid.fill(&lights), lights, shadowed: 0, grid };
        for point in (0..500).map(|n| Vec2::new(draw(n, 3), draw(n, 4)) * 94.0 + 3.0) {
            let gap = |light: &PointLight| light.foot().distance(point) - light.range;
            let reaching = binned.lights.iter().filter(|light| gap(light) < 0.0).count();
            assert_eq!(binned.near(point).filter(|light| gap(light) < 0.0).count(), reaching);
            assert!(binned.near(point).all(|light| gap(light) < 1.5 * SMALLEST_BIN));
        }
    }
}
