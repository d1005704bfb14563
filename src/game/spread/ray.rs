//! The fuel along a straight line between two cells, found without visiting open ground.

use std::sync::Arc;

use super::{fuel::FuelMap, states::CellStates};
use crate::game::grid::Cell;

/// The finest blocks of the pyramid are `1 << FINEST` cells wide.
const FINEST: u32 = 2;
/// A ray is given up after this many steps through mixed fuel, which bounds the cost of a cell.
const MAX_STEPS: u32 = 48;

/// For square blocks of each size, how many of their cells are doused or border on another speed.
/// Where there are none, a ray crosses the block in one step.
#[derive(Clone)]
pub(super) struct EdgePyramid {
    /// From the finest: the blocks in a row, and their counts.
    levels: Arc<Vec<(u32, Vec<u32>)>>,
}

impl EdgePyramid {
    pub fn new(map: &FuelMap) -> Self {
        let [width, height] = map.size();
        let coarsest = width.max(height).next_power_of_two().ilog2().max(FINEST);
        let levels = (FINEST..=coarsest).map(|shift| {
            let [columns, rows] = map.size().map(|side| side.div_ceil(1 << shift));
            (columns, vec![0; (columns * rows) as usize])
        });
        let mut pyramid = Self { levels: Arc::new(levels.collect()) };
        for cell in map.cells_between(map.origin(), map.last()) {
            let differs = |next| map.contains(next) && map.spread(next) != map.spread(cell);
            if differs(Cell::new(cell.x + 1, cell.y)) || differs(Cell::new(cell.x, cell.y + 1)) {
                pyramid.add(map.offset(cell), 1);
            }
        }
        pyramid
    }

    pub fn add(&mut self, [x, y]: [u32; 2], change: i32) {
        for (shift, (columns, counts)) in (FINEST..).zip(Arc::make_mut(&mut self.levels)) {
            let count = &mut counts[((y >> shift) * *columns + (x >> shift)) as usize];
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Whether the box with these opposite corners is sure to be all alike.
    fn is_uniform(&self, a: [u32; 2], b: [u32; 2]) -> bool {
        // Blocks at least as wide as the box: those under its corners cover it.
        let extent = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1]));
        let shift = extent.next_power_of_two().ilog2().max(FINEST);
        let (columns, counts) = &self.levels[(shift - FINEST) as usize];
        let count = |[x, y]: [u32; 2]| counts[((y >> shift) * columns + (x >> shift)) as usize];
        [a, b, [a[0], b[1]], [b[0], a[1]]].into_iter().all(|corner| count(corner) == 0)
    }
}

/// The fuel that a ray crosses.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The mean of 1 / `spread`, in s/m.
    pub slowness: f64,
    /// Whether `spread` is the same all the way.
    pub is_uniform: bool,
}

/// Follows the line between the centres of two different cells. Returns `None` if it touches a
/// cell that cannot carry fire, even at a corner, or takes more than `MAX_STEPS`.
pub(super) fn trace(
    map: &FuelMap,
    states: &CellStates,
    edges: &EdgePyramid,
    from: Cell,
    to: Cell,
) -> Option<Crossing> {
    let (line, spread) = (Line::new(from, to), map.spread(to));
    if edges.is_uniform(map.offset(from), map.offset(to)) {
        return (spread > 0.0).then(|| Crossing { slowness: slowness(spread), is_uniform: true });
    }
    let mut walk = Walk { map, states, edges, line, spread, is_uniform: true, steps: 0 };
    let sum = walk.sum(0, line.length)?;
    let slowness = if walk.is_uniform { slowness(spread) } else { sum / f64::from(line.length) };
    Some(Crossing { slowness, is_uniform: walk.is_uniform })
}

fn slowness(spread: f32) -> f64 {
    1.0 / f64::from(spread)
}

/// A line as `length` steps along its longer axis, during which it moves `rise` along the other.
#[derive(Clone, Copy)]
struct Line {
    from: Cell,
    signs: [i32; 2],
    is_steep: bool,
    length: i32,
    rise: i32,
}

impl Line {
    fn new(from: Cell, to: Cell) -> Self {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let (length, rise) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        Self {
            from,
            signs: [dx.signum(), dy.signum()],
            is_steep: dy.abs() > dx.abs(),
            length,
            rise,
        }
    }

    fn cell(&self, step: i32, across: i32) -> Cell {
        let (x, y) = if self.is_steep { (across, step) } else { (step, across) };
        Cell::new(self.from.x + self.signs[0] * x, self.from.y + self.signs[1] * y)
    }

    /// The first cell across the line that it touches at `step`.
    fn entry(&self, step: i32) -> i32 {
        ((2 * step - 1).max(0) * self.rise + self.length - 1) / (2 * self.length)
    }

    /// The last cell across the line that it touches at `step`.
    fn exit(&self, step: i32) -> i32 {
        ((2 * step + 1).min(2 * self.length) * self.rise + self.length) / (2 * self.length)
    }
}

struct Walk<'a> {
    map: &'a FuelMap,
    states: &'a CellStates,
    edges: &'a EdgePyramid,
    line: Line,
    /// That of the last cell, which `is_uniform` compares all others with.
    spread: f32,
    is_uniform: bool,
    steps: u32,
}

impl Walk<'_> {
    /// The slowness summed over the steps `first..=last`, by bisection.
    fn sum(&mut self, first: i32, last: i32) -> Option<f64> {
        let line = self.line;
        // The line starts and ends at the centres of cells, so those steps count half.
        let halves = u8::from(first == 0) + u8::from(last == line.length);
        let weight = f64::from(last - first + 1) - 0.5 * f64::from(halves);
        let (entry, exit) = (line.entry(first), line.exit(last));
        if first == last {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return None;
            }
            let touched = (entry..=exit).map(|across| self.sample(line.cell(first, across)));
            return Some(weight * touched.sum::<Option<f64>>()? / f64::from(exit - entry + 1));
        }
        let (start, end) = (line.cell(first, entry), line.cell(last, exit));
        if self.edges.is_uniform(self.map.offset(start), self.map.offset(end)) {
            return Some(weight * self.sample(start)?);
        }
        // The far half first: a ray that was clear to a neighbour is most often blocked there.
        let middle = first.midpoint(last);
        Some(self.sum(middle + 1, last)? + self.sum(first, middle)?)
    }

    fn sample(&mut self, cell: Cell) -> Option<f64> {
        let spread = self.map.spread(cell);
        self.is_uniform &= spread == self.spread;
        (spread > 0.0 && !self.states.is_doused(self.map.offset(cell))).then(|| slowness(spread))
    }
}
