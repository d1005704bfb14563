//! A solved flow: how it is made, and how it is looked up.

use std::{fmt, ops::ControlFlow};

use super::{
    gas::{Gas, between},
    noise::smoothstep,
    packing::{Range, quantise},
    settings::FlowSettings,
};
use crate::base::error::{Error, Result};

/// The velocity and heat of a gas over space and time, as plain data.
///
/// The same settings give the same table, bit for bit, with any number of threads.
///
/// ```
/// use pyrelight::flow::{Flow, FlowSettings};
///
/// let mut settings = FlowSettings::default();
/// settings.cells = 12;
/// let flow = Flow::solve(&settings)?;
/// let (velocity, heat) = flow.sample([0.0, 0.5, 0.0], 1.0);
/// assert!(velocity[1] > 0.0 && heat > 0.0);
/// assert_eq!(Flow::from_bytes(&flow.to_bytes())?, flow);
/// # Ok::<(), pyrelight::Error>(())
/// ```
#[derive(Clone)]
pub struct Flow {
    settings: FlowSettings,
    ranges: Vec<Range>,
    texels: Vec<[u8; 4]>,
    divergence: f32,
    /// Of the ranges and texels, so that tables compare quickly.
    checksum: u32,
}

impl PartialEq for Flow {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum && self.settings == other.settings
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flow")
            .field("cells", &self.cells())
            .field("frames", &self.ranges.len())
            .field("checksum", &self.checksum)
            .finish_non_exhaustive()
    }
}

impl Flow {
    pub(super) fn new(
        settings: FlowSettings,
        ranges: Vec<Range>,
        texels: Vec<[u8; 4]>,
        divergence: f32,
    ) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        ranges.as_flattened().as_flattened().iter().for_each(|n| hasher.update(&n.to_le_bytes()));
        hasher.update(texels.as_flattened());
        Self { settings, ranges, texels, divergence, checksum: hasher.finalize() }
    }

    /// Solves a flow on the current rayon pool. It takes seconds, so keep it away from the frame.
    ///
    /// Settings out of range or past a limit are refused at once. A solve that blows up is an error
    /// that names the setting to lower.
    pub fn solve(settings: &FlowSettings) -> Result<Self> {
        Self::solve_with(settings, |_| ControlFlow::Continue(()))
    }

    /// As [`solve`](Self::solve), calling `progress` on this thread with the share that is done,
    /// up to 1. If it breaks, the solve ends with an error.
    pub fn solve_with(
        settings: &FlowSettings,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        settings.check()?;
        let mut gas = Gas::new(settings)?;
        let (cells, frames) = (settings.table_cells(), settings.frames());
        let (rate, overlap) = (f64::from(settings.table_rate()), settings.overlap());
        let warm_up = f64::from(settings.warm_up);
        let end = warm_up + (overlap + frames - 1) as f64 / rate;
        let mut advance = |gas: &mut Gas, time: f64| {
            while !gas.has_reached(time) {
                // Inside the pool, each of a step's many loops starts without waking a thread.
                rayon::scope(|_| gas.step_towards(time))?;
                if progress((gas.time() / end) as f32).is_break() {
                    return Err(Error::invalid("the solve of a flow was cancelled"));
                }
            }
            Ok(())
        };

        let mut lead_in = Vec::with_capacity(overlap);
        let mut ranges = Vec::with_capacity(frames);
        let mut texels = Vec::with_capacity(frames * cells.iter().product::<usize>());
        for number in 0..overlap + frames {
            advance(&mut gas, warm_up + number as f64 / rate)?;
            let mut frame = gas.frame();
            if number < overlap {
                lead_in.push(frame);
                continue;
            }
            // A loop's end fades into what came before its start. A blend of flows is still a flow.
            if let Some(faded) = number.checked_sub(frames) {
                let share = smoothstep((faded + 1) as f32 / (overlap + 1) as f32);
                for (cell, early) in frame.iter_mut().zip(&lead_in[faded]) {
                    *cell = between(share, |end| [*cell, *early][end]);
                }
            }
            ranges.push(quantise(cells, &frame, &mut texels));
        }
        Ok(Self::new(settings.clone(), ranges, texels, gas.divergence()))
    }

    /// What was solved.
    pub fn settings(&self) -> &FlowSettings {
        &self.settings
    }

    /// How far the solve was from conserving volume: the root mean square over cells of unwanted
    /// outflow, as a share of the highest speed, averaged over steps.
    pub fn divergence(&self) -> f32 {
        self.divergence
    }

    /// The velocity and the heat, from 0 to 1, at a place and time.
    ///
    /// Places outside the domain take the nearest value in it. Times outside the table wrap if it
    /// is looped, and take the nearest frame if not.
    pub fn sample(&self, position: [f32; 3], seconds: f32) -> ([f32; 3], f32) {
        let (cells, frames) = (self.settings.table_cells(), self.ranges.len());
        let split = |place: f32, last: usize| {
            let place = if place > 0.0 { place.min(last as f32) } else { 0.0 };
            (place as usize, place - (place as usize) as f32)
        };
        let per_metre = cells[0] as f32 / self.settings.width;
        let [(x, u), (y, v), (z, w)] = [0, 1, 2].map(|axis| {
            let origin = if axis == 1 { 0.0 } else { cells[axis] as f32 / 2.0 };
            split(position[axis] * per_metre + origin - 0.5, cells[axis] - 1)
        });
        let place = seconds * self.frames_per_second();
        let (first, share) = if self.settings.looped {
            split(place.rem_euclid(frames as f32), frames)
        } else {
            split(place, frames - 1)
        };
        let [vx, vy, vz, heat] = between(share, |later| {
            let frame = (first + later) % frames;
            let line = |y: usize, z: usize| {
                let start = ((frame * cells[2] + z) * cells[1] + y) * cells[0] + x;
                between(u, |right| self.texels[start + right].map(f32::from))
            };
            let bytes = between(w, |on| between(v, |up| line(y + up, z + on)));
            let [low, span] = &self.ranges[frame];
            std::array::from_fn(|channel| low[channel] + span[channel] * bytes[channel] / 255.0)
        });
        ([vx, vy, vz], heat)
    }

    /// Velocity and heat at cell centres: x fastest, then y, z and frame.
    pub(crate) fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    /// `low` and `span` of each frame. A value is `low + span * byte / 255`.
    pub(crate) fn ranges(&self) -> &[[[f32; 4]; 2]] {
        &self.ranges
    }

    pub(crate) fn cells(&self) -> [u32; 3] {
        self.settings.table_cells().map(|count| count as u32)
    }

    /// The domain, in metres.
    pub(crate) fn size(&self) -> [f32; 3] {
        self.cells().map(|count| self.settings.width * (count as f32 / self.settings.cells as f32))
    }

    /// Frame `n` is at `n` over this many seconds.
    pub(crate) fn frames_per_second(&self) -> f32 {
        self.settings.table_rate()
    }
}
