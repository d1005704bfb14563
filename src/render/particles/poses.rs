//! The fires' poses, and the moved vertices of burning meshes, as far back as one step reads them.

use std::{collections::HashMap, sync::Arc};

use glam::Vec4;

use crate::fire::{
    history::{History, Moment},
    particles::{
        FramePlan, Stream,
        layout::{Pose, RingParams, fixed_point},
    },
};

/// Vertices in the table: half of what it can hold on default limits.
const MOST_VERTICES: usize = 1 << 22;

/// The ticks of births whose vertices surely fit in the table.
pub(super) fn most_ticks(frame: &FramePlan) -> u64 {
    let newest = frame.histories.iter().filter_map(|(_, it)| it.vertices.first()?.as_ref());
    let each_tick: usize = newest.map(|vertices| vertices.len()).sum();
    MOST_VERTICES.checked_div(each_tick).map_or(u64::MAX, |ticks| ticks as u64)
}

pub(super) struct PoseTables {
    pub poses: Vec<Pose>,
    pub vertices: Vec<Vec4>,
}

/// How many ticks before the frame's the births of a ring's step reach back.
fn birth_reach(ring: &RingParams) -> usize {
    (ring.early + ring.newborn_ticks.min(ring.oldest_age as u32 + 1) + 2) as usize
}

fn pose(history: &History, ago: usize) -> Pose {
    let Moment { motion, conditions } = history.moment(ago);
    let [x, y, z] = fixed_point(motion.position);
    Pose {
        x,
        y,
        z,
        scale: conditions.scale,
        tint: conditions.tint.into(),
        intensity: conditions.intensity,
        rotation: conditions.rotation.into(),
        inherited: motion.inherited.into(),
        wind: conditions.wind.into(),
        ..Pose::default()
    }
}

impl PoseTables {
    /// Also tells each of `rings` where its poses are. `streams` has the stream of each.
    pub fn new(frame: &FramePlan, rings: &mut [RingParams], streams: &[&Stream]) -> Self {
        let mut reaches = vec![0; frame.histories.len()];
        for (ring, stream) in rings.iter().zip(streams) {
            // Only in a flow or among colliders does a step ask how the fire moved at the birth.
            let has_flow = stream.plan.root().layer().advection().is_some();
            let is_whole = has_flow || !stream.colliders.is_empty();
            let reach = if is_whole { usize::MAX } else { birth_reach(ring) };
            reaches[stream.history] = reach.max(reaches[stream.history]);
        }
        let (mut poses, mut starts) = (Vec::new(), vec![0]);
        for ((_, history), reach) in frame.histories.iter().zip(reaches) {
            let count = history.conditions.len().max(reach).min(history.len());
            poses.extend((0..count).map(|ago| pose(history, ago)));
            starts.push(poses.len());
        }

        let (mut vertices, mut listed) = (Vec::new(), HashMap::new());
        for (ring, stream) in rings.iter_mut().zip(streams) {
            let (start, last) = (starts[stream.history], starts[stream.history + 1] - 1);
            let first = last.min(start + ring.early as usize);
            (ring.first_pose, ring.last_pose) = (first as u32, last as u32);
            if ring.newborn == 0 || stream.plan.root().layer().shape.as_mesh().is_none() {
                continue;
            }
            let moved = &frame.histories[stream.history].1.vertices;
            let moments = poses[start..=last].iter_mut().zip(moved);
            for (pose, moved) in moments.take(birth_reach(ring)).skip(first - start) {
                let Some(moved) = moved else { continue };
                pose.vertices = *listed.entry(Arc::as_ptr(moved)).or_insert_with(|| {
                    vertices.extend(moved.iter().map(|vertex| vertex.extend(0.0)));
                    (vertices.len() - moved.len() + 1) as u32
                });
            }
        }
        Self { poses, vertices }
    }
}
