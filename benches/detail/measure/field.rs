//! Many fires at many distances.

use pyrelight::{Scene, Source};

use crate::support::Result;

pub const MOST_ERROR: f64 = 0.08;

/// Twenty campfires from 10 to 200 m away, side by side on screen, at the default detail.
pub fn campfires() -> Result<Scene> {
    let mut text = String::from(
        "format = 1\ntime = 6.0\n[camera]\nposition = [0, 1.7, 0]\ntarget = [0, 1.7, -1]\nfov = 40\n",
    );
    for index in 0..20 {
        let distance = 10.0 * f64::from(index + 1);
        // 7 shares no factor with 20, so each has a bearing of its own, far from the last one's.
        let bearing = (f64::from((index * 7 + 10) % 20) - 9.5) * 0.055;
        let (x, z) = (distance * bearing.sin(), -distance * bearing.cos());
        text += &format!("[[emitter]]\neffect = \"campfire\"\nposition = [{x:.3}, 0, {z:.3}]\n");
    }
    Ok(Scene::parse(&Source::new("field", text), &[])?)
}

/// Moments spread over the flight of `wildfire`'s camera.
pub fn wildfire_moments(scene: &Scene) -> [f64; 3] {
    [0.0, 7.0, 19.0].map(|later| scene.time() + later)
}
