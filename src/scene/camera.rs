//! Completing and checking a scene's camera.

use glam::DVec3;

use super::{keys::CameraKeys, model::CameraRig, node::Node, terrain, values::check_rising};
use crate::{
    base::{camera::Viewpoint, error::Result, limits::MIN_REPEAT},
    game::terrain::{Surface, Terrain},
};

/// From the target to a camera that looks down from the south.
const THREE_QUARTER: DVec3 = DVec3::new(0.0, 12.0, 12.0);
/// The same for a Tiled map, whose art is drawn to be seen square on.
const TOP_DOWN: DVec3 = DVec3::new(0.0, 50.0, 0.0);
/// The metres that a top-down view of a leader spans.
const FOLLOWING_HEIGHT: f64 = 15.0;

/// `node` is `[camera]`, if the scene has it.
pub(super) fn rig(
    keys: CameraKeys,
    node: Option<&Node>,
    terrain: Option<&Terrain>,
    squads: usize,
) -> Result<CameraRig> {
    let mut rig = keys.rig;
    let has = |key| node.is_some_and(|node| node.has(key));
    if let Some(node) = node {
        rig.follow = keys.follow.among(squads, node.nearest("follow"))?;
    }
    if let Some(Terrain { grid, surface, .. }) = terrain {
        let is_flat = matches!(surface, Surface::Tiles(_));
        if squads > 0 && !["follow", "position", "target", "keys"].into_iter().any(has) {
            rig.follow = Some(0);
        }
        if !has("target") {
            let [x, z] = if rig.follow.is_some() { [0.0; 2] } else { terrain::middle(grid) };
            rig.viewpoint.target = [x, 0.0, z];
        }
        if !has("position") {
            let is_top_down = is_flat && !has("fov") && !has("keys");
            let arm = if is_top_down { TOP_DOWN } else { THREE_QUARTER };
            rig.viewpoint.position = (DVec3::from(rig.viewpoint.target) + arm).into();
            if is_top_down && !has("ortho") {
                let height = rig.follow.map_or(terrain::whole_view(grid), |_| FOLLOWING_HEIGHT);
                rig.viewpoint.ortho = Some(height as f32);
            }
        }
        if is_flat && !has("oblique") {
            rig.viewpoint.oblique = 1.0;
        }
    }
    let Some(node) = node else { return Ok(rig) };

    let nodes = node.list("keys");
    if nodes.is_empty() {
        check_direction(&rig.viewpoint, node)?;
    }
    check_rising(rig.keys.iter().map(|key| key.time), nodes)?;
    let mut last = rig.viewpoint;
    for (key, node) in rig.keys.iter_mut().zip(nodes) {
        let given = key.viewpoint;
        last = Viewpoint {
            position: if node.has("position") { given.position } else { last.position },
            target: if node.has("target") { given.target } else { last.target },
            fov: if node.has("fov") { given.fov } else { last.fov },
            ortho: if node.has("ortho") { given.ortho } else { last.ortho },
            ..last
        };
        check_direction(&last, node)?;
        key.viewpoint = last;
    }
    if rig.looped && rig.keys.last().is_some_and(|key| key.time < MIN_REPEAT) {
        let message = format!("keys that loop must last {MIN_REPEAT} s or more");
        return Err(node.nearest("loop").site.error(message));
    }
    Ok(rig)
}

fn check_direction(viewpoint: &Viewpoint, node: &Node) -> Result<()> {
    if DVec3::from(viewpoint.position).distance(viewpoint.target.into()) >= 1e-6 {
        return Ok(());
    }
    let culprit = node.get("target").unwrap_or(node.nearest("position"));
    Err(culprit.site.error("the camera's `position` and `target` are the same point"))
}
