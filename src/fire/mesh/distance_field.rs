//! The distance to a mesh, on a grid. It has no sign, so open meshes and thin walls are solid too.

use glam::{IVec3, UVec3, Vec3};

use super::Mesh;

/// About so many cells, whatever the mesh's proportions.
const CELLS: f32 = 200_000.0;
const MOST_CELLS_A_SIDE: f32 = 256.0;
/// Triangles that lie on one another cost time, so this bounds their area in cell faces.
const MOST_FACES: f32 = 2e6;
/// Cells round the mesh.
const MARGIN: f32 = 2.0;

#[derive(Clone)]
pub(crate) struct DistanceField {
    /// The place of the first grid point.
    pub origin: Vec3,
    pub cell_size: f32,
    pub cells: UVec3,
    /// In cells, at each grid point; x runs fastest.
    distances: Vec<f32>,
}

/// The point of a triangle that is nearest to `point`.
fn nearest_on([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edges = edges.map(|(from, to)| {
        let along = (point - from).dot(to - from) / (to - from).length_squared().max(1e-20);
        from.lerp(to, along.clamp(0.0, 1.0))
    });
    let distance = |place: &Vec3| place.distance_squared(point);
    on_edges.into_iter().min_by(|p, q| distance(p).total_cmp(&distance(q))).unwrap_or(a)
}

/// Points on a triangle, no more than 1 apart, in rows across its longest edge.
fn points_on(mut corners: [Vec3; 3]) -> impl Iterator<Item = Vec3> {
    let edge = |first: usize| corners[first].distance(corners[(first + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| edge(a).total_cmp(&edge(b))).unwrap_or(0);
    corners.rotate_left(longest);
    let [a, b, c] = corners;
    let shares = |length: f32| {
        let count = length.ceil().max(1.0);
        (0..=count as u32).map(move |step| step as f32 / count)
    };
    let height = (c - a).reject_from(b - a).length();
    shares(if height.is_finite() { height } else { 0.0 }).flat_map(move |up| {
        let (from, to) = (a.lerp(c, up), b.lerp(c, up));
        shares(from.distance(to)).map(move |along| from.lerp(to, along))
    })
}

impl DistanceField {
    /// Between grid points the distance never falls to zero, so the solid starts this many cells out.
    pub const SKIN: f32 = 0.9;

    /// On the GPU.
    pub const UNITS_A_CELL: f32 = 128.0;

    pub fn cell_size(mesh: &Mesh) -> f32 {
        let size = mesh.extent.max - mesh.extent.min;
        let finest = size.max_element() / MOST_CELLS_A_SIDE;
        let volume = (size + 2.0 * MARGIN * finest).as_dvec3().element_product();
        let even = (volume / f64::from(CELLS)).cbrt() as f32;
        even.max(finest).max((mesh.area() / MOST_FACES).sqrt())
    }

    pub(super) fn new(mesh: &Mesh) -> Self {
        let cell_size = Self::cell_size(mesh);
        let origin = mesh.extent.min - MARGIN * cell_size;
        let cells = ((mesh.extent.max - origin) / cell_size + MARGIN).ceil().as_uvec3();
        let mut field = Self { origin, cell_size, cells, distances: Vec::new() };

        // Each grid point holds the nearest point of the mesh that it has heard of.
        let mut nearest = vec![Vec3::splat(1e9); (cells + 1).element_product() as usize];
        let offer = |nearest: &mut [Vec3], point: IVec3, place: Vec3| {
            let held = &mut nearest[field.index(point)];
            if place.distance_squared(point.as_vec3()) < held.distance_squared(point.as_vec3()) {
                *held = place;
            }
        };
        for corners in mesh.corners().map(|corners| corners.map(|c| (c - origin) / cell_size)) {
            let mut last = None;
            for cell in points_on(corners).map(|point| field.cell_of(point)) {
                if last.replace(cell) != Some(cell) {
                    for point in Self::CORNERS.map(|corner| cell + corner) {
                        offer(&mut nearest, point, nearest_on(corners, point.as_vec3()));
                    }
                }
            }
        }
        let points: Vec<IVec3> = Self::points(cells + 1).collect();
        for way in [1, -1, 1, -1] {
            for step in 0..points.len() {
                let point = points[if way > 0 { step } else { points.len() - 1 - step }];
                for axis in IVec3::AXES {
                    let passed = (point - axis * way).clamp(IVec3::ZERO, cells.as_ivec3());
                    let place = nearest[field.index(passed)];
                    offer(&mut nearest, point, place);
                }
            }
        }
        let pairs = points.iter().zip(nearest);
        field.distances = pairs.map(|(point, place)| place.distance(point.as_vec3())).collect();
        field
    }

    const CORNERS: [IVec3; 8] = {
        let mut corners = [IVec3::ZERO; 8];
        let mut bits = 0;
        while bits < 8 {
            corners[bits as usize] = IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
            bits += 1;
        }
        corners
    };

    fn points(count: UVec3) -> impl Iterator<Item = IVec3> {
        let [columns, rows, planes] = count.as_ivec3().into();
        let plane =
            move |z| (0..rows).flat_map(move |y| (0..columns).map(move |x| IVec3::new(x, y, z)));
        (0..planes).flat_map(plane)
    }

    fn index(&self, point: IVec3) -> usize {
        let (point, count) = (point.as_uvec3(), self.cells + 1);
        (point.x + count.x * (point.y + count.y * point.z)) as usize
    }

    fn cell_of(&self, place: Vec3) -> IVec3 {
        place.as_ivec3().clamp(IVec3::ZERO, self.cells.as_ivec3() - 1)
    }

    fn at_corners(&self, cell: IVec3) -> [f32; 8] {
        Self::CORNERS.map(|corner| self.distances[self.index(cell + corner)])
    }

    /// Each cell's eight corners, so that a shader needs one load.
    pub fn texels(&self) -> impl Iterator<Item = [u16; 8]> + '_ {
        Self::points(self.cells).map(|cell| {
            self.at_corners(cell).map(|cells| (cells * Self::UNITS_A_CELL).round() as u16)
        })
    }

    /// From `place` to the solid. Its twin is in `collide.wgsl`.
    pub fn distance(&self, place: Vec3) -> f32 {
        let place = (place - self.origin) / self.cell_size;
        let inside = place.clamp(Vec3::ZERO, self.cells.as_vec3());
        let cell = self.cell_of(inside);
        let along = inside - cell.as_vec3();
        let corners = Self::CORNERS.into_iter().zip(self.at_corners(cell));
        let weight = |corner: IVec3| (1.0 - (corner.as_vec3() - along).abs()).element_product();
        let within: f32 = corners.map(|(corner, distance)| weight(corner) * distance).sum();
        (within.hypot(place.distance(inside)) - Self::SKIN) * self.cell_size
    }
}
