//! Where the smoke grid lies, and how fine it is.

use glam::{DMat4, DVec2, DVec3, DVec4};

use crate::{
    base::camera::Camera,
    fire::particles::Stream,
    render::{layout::SmokeGrid, rect::Rect},
};

/// The fewest and the most rows of cells in a picture.
const ROWS: [f64; 2] = [12.0, 120.0];
/// The most where no smoke is lit, and the grid only puts it in order.
const UNLIT_ROWS: f64 = 40.0;
/// A cell is no finer than this share of a particle's width.
const CELL_OF_WIDTH: f64 = 0.4;
/// Smoke that is thinner than this optical depth casts faint shadows, and gets coarser cells.
const THICK: f64 = 2.0;
/// A slice is this many cells thick, if there is room.
const SLICE_CELLS: f64 = 1.4;
/// The nearest stretch of smoke has at most the first, whatever lies beyond it. The rest share what
/// is left of the second.
const MOST_SLICES: [f64; 2] = [88.0, 124.0];
/// Smoke that reaches the camera has slices from this share of its farthest depth on.
const NEAREST_SHARE: f64 = 0.02;
/// Cells along the longer side of the shadow on the ground.
const SHADOW_CELLS: f64 = 126.0;
/// A cell can hold an optical depth of a million.
const PRECISION: f32 = 4096.0;

fn corners([min, max]: [DVec3; 2]) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |bits| {
        DVec3::select(glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min)
    })
}

/// The pixels that a stream's cells should be wide.
fn wanted_cell(stream: &Stream, [fewest, most]: [f64; 2]) -> f64 {
    let cell = (CELL_OF_WIDTH * stream.width * f64::from(stream.growth)).max(fewest);
    (cell * (THICK / stream.optical_depth().max(1e-9)).clamp(1.0, 4.0)).min(most)
}

/// Joins ranges that overlap, and then the farthest ones, until four are left.
fn stretches(mut ranges: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut joined: Vec<[f64; 2]> = Vec::new();
    for range in ranges {
        let is_full = joined.len() == 4;
        match joined.last_mut() {
            Some(last) if range[0] <= last[1] || is_full => last[1] = last[1].max(range[1]),
            _ => joined.push(range),
        }
    }
    joined
}

/// The grid for `streams` of smoke, which cover `rect` of the camera's picture.
pub(super) fn in_view(
    camera: &Camera,
    anchor: DVec3,
    rect: Rect,
    streams: &[&Stream],
    is_lit: bool,
) -> SmokeGrid {
    let size = glam::UVec2::from(camera.size).as_dvec2();
    let side = size.y.max(size.x / 1.9);
    let limits =
        [(side / if is_lit { ROWS[1] } else { UNLIT_ROWS }).max(2.0), (side / ROWS[0]).max(2.0)];
    let cell = streams.iter().map(|stream| wanted_cell(stream, limits)).fold(limits[1], f64::min);
    // Counted from the picture's corner, so that one fire does not shift another's cells.
    let first = (rect.first.as_dvec2() / cell).floor() - 2.0;
    let columns = (rect.last.as_dvec2() / cell).ceil() + 2.0 - first;

    let to_view = camera.view * DMat4::from_translation(anchor);
    let (to_clip, to_depth) = (camera.projection * to_view, to_view.row(2) * camera.forward_sign());
    let w = to_clip.row(3);
    let x = (to_clip.row(0) + w) * (size.x / 2.0 / cell) - w * first.x;
    let y = (w - to_clip.row(1)) * (size.y / 2.0 / cell) - w * first.y;

    let (is_perspective, focal) = (!camera.is_orthographic(), camera.focal() / cell);
    let thickness = SLICE_CELLS / focal;
    let range = |stream: &&Stream| {
        let depths =
            corners(stream.bounds).map(|corner| to_depth.dot((corner - anchor).extend(1.0)));
        let [near, far] = depths
            .fold([f64::MAX, f64::MIN], |[near, far], depth| [near.min(depth), far.max(depth)]);
        let [near, far] = if is_perspective {
            [near.max(far * NEAREST_SHARE), far].map(|depth| depth.max(1e-6).ln())
        } else {
            [near, far]
        };
        // An empty slice at each end keeps the stretches apart.
        [near - thickness, far + thickness]
    };
    let stretches = stretches(streams.iter().map(range).collect());
    let wanted: Vec<f64> = stretches.iter().map(|[near, far]| (far - near) / thickness).collect();
    let nearest = wanted.first().map_or(0.0, |slices| slices.min(MOST_SLICES[0]));
    let share = ((MOST_SLICES[1] - nearest) / wanted.iter().skip(1).sum::<f64>()).min(1.0);

    let mut grid = SmokeGrid {
        to_column: DMat4::from_cols(x, y, to_depth, w).transpose().as_mat4().to_cols_array_2d(),
        from_column: DMat4::from_cols(x, y, to_depth, DVec4::W)
            .transpose()
            .inverse()
            .as_mat4()
            .to_cols_array_2d(),
        perspective: is_perspective.into(),
        focal: focal as f32,
        precision_scale: PRECISION,
        ..SmokeGrid::default()
    };
    let mut slices = 0.0;
    for (index, ([near, far], wanted)) in stretches.into_iter().zip(wanted).enumerate() {
        let given = if index == 0 { nearest } else { wanted * share }.max(1.0);
        // Whole slices, so that none spans the gap to the next stretch.
        let (rate, whole) = (given / (far - near), given.ceil());
        (grid.starts[index], grid.lengths[index], grid.rates[index]) =
            (near as f32, (whole / rate) as f32, rate as f32);
        slices += whole;
    }
    grid.cells = columns.extend(slices).as_vec3().into();
    grid
}

/// A grid of one slice that looks along the sun's rays, and the corner and the size of the ground
/// that its columns cover.
pub(super) fn on_ground(
    to_sun: DVec3,
    anchor: DVec3,
    streams: &[&Stream],
    within: [DVec2; 2],
) -> Option<(SmokeGrid, [DVec2; 2])> {
    let slant = DVec2::new(to_sun.x, to_sun.z) / to_sun.y;
    let shadows = streams.iter().flat_map(|stream| corners(stream.bounds));
    let shadows = shadows.map(|corner| DVec2::new(corner.x, corner.z) - slant * corner.y.max(0.0));
    let [min, max] = shadows
        .fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)]);
    let [min, max] = [min.max(within[0]), max.min(within[1])];
    if !min.cmplt(max).all() {
        return None;
    }
    // Fixed in the world, so that the shadow does not crawl as the camera moves.
    let cell = ((max - min).max_element() / (SHADOW_CELLS - 3.0)).log2().ceil().exp2();
    let first = (min / cell).floor() - 1.0;
    let columns = (max / cell).ceil() + 1.0 - first;
    let origin = DVec2::new(anchor.x, anchor.z) - slant * anchor.y - first * cell;
    let x = DVec4::new(1.0, -slant.x, 0.0, origin.x) / cell;
    let z = DVec4::new(0.0, -slant.y, 1.0, origin.y) / cell;
    let grid = SmokeGrid {
        to_column: DMat4::from_cols(x, z, DVec4::ZERO, DVec4::W)
            .transpose()
            .as_mat4()
            .to_cols_array_2d(),
        lengths: [1.0, 0.0, 0.0, 0.0],
        rates: [1.0, 0.0, 0.0, 0.0],
        cells: columns.extend(1.0).as_vec3().into(),
        // A slanting ray spreads a particle's shadow over more ground.
        focal: (1.0 / cell / to_sun.y.sqrt()) as f32,
        precision_scale: PRECISION,
        ..SmokeGrid::default()
    };
    Some((grid, [first * cell, columns * cell]))
}
