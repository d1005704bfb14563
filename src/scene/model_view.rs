//! The scene that shows a bare model burning.

use glam::Vec3;

use crate::fire::Mesh;

/// The text of a scene that shows the model `file` burning.
pub(super) fn scene_text(file: &str, mesh: &Mesh) -> String {
    // One that was made in centimetres or millimetres would burn like a city.
    let scale =
        (0..3).map(|n| 0.1_f32.powi(n)).find(|scale| mesh.size() * scale <= 30.0).unwrap_or(1e-3);
    let (size, extent) = (mesh.size() * scale, mesh.extent.times(scale));
    let edges = extent.max - extent.min;
    let height = (edges.y + 1.15 * size).max(0.8 * edges.with_y(0.0).length());
    let target = extent.centre().with_y(extent.min.y + 0.46 * (edges.y + size));
    let position = target + Vec3::new(0.42, 0.2, 0.885) * (1.85 * height + 0.3 * edges.z);
    let [position, target] = [position, target].map(|place| place.to_array());
    format!(
        "format = 1\nbackground = [0.012, 0.014, 0.02]\n\n[camera]\nposition = {position:?}\ntarget = {target:?}\nfov = 35.0\n\n\
         [lighting]\nsun = {{ direction = [-0.5, 0.7, 0.5], color = [0.35, 0.37, 0.45] }}\nambient = [0.07, 0.08, 0.11]\n\n\
         [[model]]\nfile = {file}\nscale = {scale:?}\nburn = true\n"
    )
}
