//! Where fuel enters, in lumps and puffs.

use super::{
    grid::{Field, Grid},
    noise::{lerp, noise, sine, smoothstep},
    openings::{Openings, centre},
    settings::FlowSettings,
};
use crate::base::bounds::Fault;

/// Patterns of lumps in each puff, or in each second if there are no puffs.
const PATTERNS_PER_PUFF: f32 = 2.0;

struct Cell {
    index: usize,
    /// Its centre, in lumps.
    point: [f32; 3],
    /// How much of it is in the source.
    share: f32,
    /// Whether gas can enter it from below, through the ground or from another cell.
    is_fed: bool,
    /// Its lump in the pattern that is fading out, and in the one that is fading in.
    lumps: [f32; 2],
}

pub(super) struct Source<'a> {
    settings: &'a FlowSettings,
    cells: Vec<Cell>,
    /// The pattern that is fading out.
    pattern: Option<i32>,
}

impl<'a> Source<'a> {
    pub fn new(
        settings: &'a FlowSettings,
        grid: &Grid,
        cell_size: f32,
        open: &Openings,
    ) -> Result<Self, Fault> {
        let radius = settings.source_radius.max(cell_size);
        let half_thickness = (settings.source_thickness / 2.0).max(cell_size);
        let rim = half_thickness.min(radius);
        let cell = |point: [usize; 3]| {
            let (index, [x, y, z]) = (grid.index(point), centre(grid, cell_size, point));
            let out = ((x * x + z * z).sqrt() - (radius - rim)).max(0.0);
            let up = ((y - settings.source_height).abs() - (half_thickness - rim)).max(0.0);
            let share = (0.5 + (rim - (out * out + up * up).sqrt()) / cell_size).min(1.0);
            let is_fed = point[1] == 0 || open.faces[1][index] == 1.0;
            let point = [x, y, z].map(|p| p / (settings.lump_size * radius));
            (share * open.cells[index] > 0.0).then_some(Cell {
                index,
                point,
                share,
                is_fed,
                lumps: [0.0; 2],
            })
        };
        let cells: Vec<_> = grid.points().filter_map(cell).collect();
        let message = "`obstacles` bury the source, or seal it from the open air";
        Fault::unless(!cells.is_empty(), "obstacles", message)?;
        Ok(Self { settings, cells, pattern: None })
    }

    /// The count of events at `rate` by `time`, and after how many they repeat. The source of a
    /// loop repeats with it, so that the two ends that are blended are already alike.
    fn count(&self, rate: f32, time: f32) -> (f32, i32) {
        let FlowSettings { looped, duration, .. } = *self.settings;
        let period = ((rate * duration + 0.5) as i32).max(1);
        if looped { (time * period as f32 / duration, period) } else { (time * rate, i32::MAX) }
    }

    /// The source's strength, about 1. Lumpiness makes each puff early or late, and strong or weak.
    fn pulse(&self, time: f32) -> f32 {
        let FlowSettings { puff_rate, puff_amount, lumpiness, seed, .. } = *self.settings;
        if puff_rate == 0.0 {
            return 1.0;
        }
        let (puffs, period) = self.count(puff_rate, time);
        let wander = |channel: f32| {
            let of_puff = |later: i32| noise(!seed, (puffs as i32 + later) % period, [channel; 3]);
            lumpiness * lerp(of_puff(0), of_puff(1), smoothstep(puffs.fract()))
        };
        let wave = sine(puffs + 0.15 * wander(0.0));
        (1.0 + puff_amount * wave) * (1.0 + 0.4 * puff_amount * wander(1.0))
    }

    /// Sets the fuel and upward speed in the source's cells.
    pub fn feed(&mut self, time: f32, fuel: &mut Field, rise: &mut Field) {
        let FlowSettings { puff_rate, lumpiness, seed, source_speed, .. } = *self.settings;
        let rate = PATTERNS_PER_PUFF * if puff_rate > 0.0 { puff_rate } else { 1.0 };
        let (patterns, period) = self.count(rate, time);
        let pattern = patterns as i32;
        if self.pattern.replace(pattern) != Some(pattern) {
            for cell in &mut self.cells {
                cell.lumps = [pattern, pattern + 1].map(|key| {
                    // Each pattern has its own lattice, or lumps would favour fixed places.
                    let key = key % period;
                    let shift = |axis: usize| noise(!seed, key, [2.0 + axis as f32; 3]);
                    noise(seed, key, [0, 1, 2].map(|axis| cell.point[axis] + shift(axis)))
                });
            }
        }
        let (pulse, fade) = (self.pulse(time), smoothstep(patterns.fract()));
        for &Cell { index, share, is_fed, lumps: [old, new], .. } in &self.cells {
            let lump = (2.5 * lerp(old, new, fade)).clamp(-1.0, 1.0);
            let strength = pulse * (1.0 + lumpiness * lump);
            fuel[index] = fuel[index].max(self.settings.fuel * strength * share);
            if is_fed {
                rise[index] = rise[index].max(source_speed * strength * share);
            }
        }
    }
}
