//! The moved vertices of burning meshes, on the GPU for as long as births need them.

use std::{collections::HashMap, sync::Arc};

use glam::Vec4;

use crate::fire::particles::{
    FramePlan,
    layout::{Pose, RingParams},
};

/// Vertices in the table: half of what it can hold on default limits.
const MOST_VERTICES: usize = 1 << 22;

/// The ticks of births whose vertices surely fit in the table.
pub(super) fn most_ticks(frame: &FramePlan) -> u64 {
    if frame.vertices.is_empty() {
        return u64::MAX;
    }
    let newest = frame
        .streams
        .iter()
        .filter_map(|s| Some((s.fire, frame.vertices.get(&s.poses.start)?.len())));
    let each_tick: usize = newest.collect::<HashMap<_, _>>().into_values().sum();
    (MOST_VERTICES / each_tick.max(1)) as u64
}

/// Lists the vertices that the newborn of `rings` need, and notes in `poses` where they are.
pub(super) fn gather<'a>(
    frame: &FramePlan,
    rings: impl Iterator<Item = &'a RingParams>,
    poses: &mut [Pose],
) -> Vec<Vec4> {
    let (mut table, mut starts) = (Vec::new(), HashMap::new());
    for ring in rings.filter(|ring| ring.newborn > 0) {
        let oldest = ring.newborn_ticks.min(ring.oldest_age as u32 + 1) + 1;
        for pose in (ring.first_pose..=ring.last_pose).take(oldest as usize + 1) {
            let Some(vertices) = frame.vertices.get(&(pose as usize)) else { continue };
            poses[pose as usize].vertices =
                *starts.entry(Arc::as_ptr(vertices)).or_insert_with(|| {
                    table.extend(vertices.iter().map(|vertex| vertex.extend(0.0)));
                    (table.len() - vertices.len() + 1) as u32
                });
        }
    }
    table
}
