//! Which cells and faces gas can occupy.

use super::{
    grid::{Field, Grid},
    obstacle::Obstacle,
};

/// Masks that are 1 where gas may be, and 0 in solids and ghosts.
pub(super) struct Openings {
    pub cells: Field,
    pub faces: [Field; 3],
}

/// The centre of a cell, in metres.
pub(super) fn centre(grid: &Grid, cell_size: f32, point: [usize; 3]) -> [f32; 3] {
    let origin = [grid.cells[0] as f32 / 2.0, 0.0, grid.cells[2] as f32 / 2.0];
    [0, 1, 2].map(|axis| (point[axis] as f32 + 0.5 - origin[axis]) * cell_size)
}

impl Openings {
    pub fn new(grid: &Grid, cell_size: f32, obstacles: &[Obstacle]) -> Self {
        let tests: Vec<_> = obstacles.iter().map(|solid| solid.solid_test(cell_size)).collect();
        let mut free = grid.field();
        let mut faces = [grid.field(), grid.field(), grid.field()];
        let mut reached = Vec::new();
        for point in grid.points() {
            if tests.iter().any(|is_solid| is_solid(centre(grid, cell_size, point))) {
                continue;
            }
            let index = grid.index(point);
            free[index] = 1.0;
            for (axis, faces) in faces.iter_mut().enumerate() {
                if point[axis] == 0 && axis != 1 {
                    faces[index] = 1.0;
                    reached.push(index);
                }
                if point[axis] + 1 == grid.cells[axis] {
                    faces[index + grid.strides[axis] as usize] = 1.0;
                    reached.push(index);
                }
            }
        }

        // A pocket sealed from the open air has no defined pressure, so it counts as solid.
        let mut cells = grid.field();
        while let Some(index) = reached.pop() {
            if std::mem::replace(&mut cells[index], 1.0) == 1.0 {
                continue;
            }
            for (faces, stride) in faces.iter_mut().zip(grid.strides) {
                for neighbour in [index - stride as usize, index + stride as usize] {
                    if free[neighbour] == 1.0 {
                        faces[index.max(neighbour)] = 1.0;
                        reached.push(neighbour);
                    }
                }
            }
        }
        Self { cells, faces }
    }
}
