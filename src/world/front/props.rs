//! The fires of props that stand on burning cells.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec3, IVec2, Vec3Swizzles};

use super::{blocks::view_height, effects::FrontEffects, key::FireKey};
use crate::{
    base::camera::Camera,
    fire::{Emitter, Keyframe},
    game::{grid::Cell, spread::Wildfire},
    scene::{Atlas, Scene},
};

/// The height of a prop whose fire has a scale of 1, and of the lowest that has one.
const PROP_HEIGHT: f32 = 3.0;
const LOWEST_PROP: f32 = 0.8;
/// A prop's fire fades out between views of these many times its height.
const FADES: [f64; 2] = [30.0, 40.0];
/// Its strength over the burn of its cell.
const STRENGTH: [(f64, f32); 4] = [(0.0, 0.0), (0.15, 1.0), (0.5, 1.0), (1.0, 0.0)];

/// A fire for each tall prop on a burning cell.
pub(super) fn prop_fires(
    (wildfire, front): (&Wildfire, &FrontEffects),
    (scene, atlases): (&Scene, &[Arc<Atlas>]),
    camera: &Camera,
) -> Vec<(FireKey, Emitter)> {
    let Some((effect, terrain)) = front.props.as_ref().zip(scene.terrain.as_ref()) else {
        return Vec::new();
    };
    let mut standing = BTreeMap::new();
    for prop in &scene.props {
        let [x, _, z] = prop.position.map(|metres| metres.round() as i32);
        standing.insert(Cell::new(x, z), (&prop.sprite[..], prop.position.into(), prop.scale));
    }
    let since = wildfire.time() - f64::from(effect.longest_life());
    let fires = wildfire.out_between(since, f64::MAX).filter_map(|burn| {
        let Cell { x, y } = burn.cell;
        let on_map = || Some((terrain.prop(burn.cell)?, DVec3::new(x.into(), 0.0, y.into()), 1.0));
        let (name, foot, scale) = standing.get(&burn.cell).copied().or_else(on_map)?;
        let height = atlases.iter().find_map(|atlas| {
            Some(atlas.sprites.get(name)?[0].height() as f32 / atlas.pixels_per_metre * scale)
        })?;
        let heights = view_height(camera, foot.xz()) / f64::from(height);
        let share = ((FADES[1] - heights) / (FADES[1] - FADES[0])).min(1.0);
        if height < LOWEST_PROP || share <= 0.0 {
            return None;
        }
        let position = foot + DVec3::Y * f64::from(0.35 * height);
        let mut fire = Emitter::new(effect.clone(), position.into());
        let seconds = f64::from(wildfire.map().fuel(burn.cell)?.burn);
        fire.keys.strength = STRENGTH
            .map(|(along, strength)| Keyframe::new(burn.lit + along * seconds, strength))
            .into();
        (fire.start, fire.stop) = (burn.lit, Some(burn.out));
        (fire.scale, fire.intensity) = (height / PROP_HEIGHT, share as f32);
        Some((FireKey::of_prop(IVec2::new(x, y)), fire))
    });
    fires.collect()
}
