//! Where a scene's camera is at any time.

use glam::{DQuat, DVec3};

use crate::{base::camera::Viewpoint, scene::CameraRig};

impl CameraRig {
    /// `followed` is what the position and the target are measured from.
    pub(super) fn at(&self, time: f64, followed: DVec3) -> Viewpoint {
        let viewpoint = self.keyed(time);
        let target = DVec3::from(viewpoint.target);
        let turn = DQuat::from_rotation_y((self.orbit * time).to_radians());
        let position = target + turn * (DVec3::from(viewpoint.position) - target);
        Viewpoint {
            position: (position + followed).into(),
            target: (target + followed).into(),
            ..viewpoint
        }
    }

    fn keyed(&self, time: f64) -> Viewpoint {
        let lap = self.keys.last().map_or(0.0, |last| last.time);
        let time = if self.looped && lap > 0.0 { time.rem_euclid(lap) } else { time };
        let next = self.keys.partition_point(|key| key.time <= time);
        match (next.checked_sub(1).map(|last| &self.keys[last]), self.keys.get(next)) {
            (Some(from), Some(to)) if !to.cut => {
                let along = (time - from.time) / (to.time - from.time);
                let (a, b) = (from.viewpoint, to.viewpoint);
                let point = |a: [f64; 3], b: [f64; 3]| DVec3::from(a).lerp(b.into(), along).into();
                let number = |a: f32, b: f32| a + (b - a) * along as f32;
                Viewpoint {
                    position: point(a.position, b.position),
                    target: point(a.target, b.target),
                    fov: number(a.fov, b.fov),
                    ortho: a.ortho.map(|height| number(height, b.ortho.unwrap_or(height))),
                    ..a
                }
            }
            (Some(only), _) | (None, Some(only)) => only.viewpoint,
            (None, None) => self.viewpoint,
        }
    }
}
