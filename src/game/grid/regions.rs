//! Which open cells are joined to which, kept up to date as cells open and close.
//!
//! A legal diagonal can always be walked as two straight moves, so four neighbours are enough.

use std::ops::Range;

use super::direction::{self, bit, turn};

const BLOCKED: u32 = 0;
/// `FLOODED + n` marks the cells that flood `n` has reached while a region is tested for a split.
const FLOODED: u32 = u32::MAX - 3;

#[derive(Clone)]
pub(super) struct Regions {
    /// The region of each cell.
    labels: Vec<u32>,
    /// The number of cells with each label.
    sizes: Vec<u32>,
    unused_labels: Vec<u32>,
    steps: [isize; 8],
    /// Scratch, empty between calls.
    floods: [Flood; 4],
}

/// A flood fill that takes a run of a row at a time.
#[derive(Clone, Default)]
struct Flood {
    runs: Vec<Range<usize>>,
    /// How many runs it has spread from.
    done: usize,
    cells: u32,
}

impl Flood {
    fn is_growing(&self) -> bool {
        self.done < self.runs.len()
    }

    fn clear(&mut self) {
        self.runs.clear();
        (self.done, self.cells) = (0, 0);
    }
}

impl Regions {
    pub fn new(open: &[bool], stride: usize) -> Self {
        // Label each run of a row, and unite it with the runs above it under the lowest label.
        let mut labels = vec![BLOCKED; open.len()];
        let mut parents = vec![BLOCKED];
        for index in (stride..open.len()).filter(|&index| open[index]) {
            labels[index] = match (labels[index - 1], labels[index - stride]) {
                (BLOCKED, BLOCKED) => {
                    let label = parents.len() as u32;
                    parents.push(label);
                    label
                }
                (label, BLOCKED) | (BLOCKED, label) => label,
                (left, above) if left == above => left,
                (left, above) => {
                    let (left, above) = (root(&mut parents, left), root(&mut parents, above));
                    parents[left.max(above) as usize] = left.min(above);
                    left.min(above)
                }
            };
        }
        // Number the roots. A parent comes before its children, so it already has its final label.
        let mut sizes = vec![0];
        for label in 1..parents.len() {
            parents[label] = if parents[label] as usize == label {
                sizes.push(0);
                sizes.len() as u32 - 1
            } else {
                parents[parents[label] as usize]
            };
        }
        for run in labels.chunk_by_mut(|a, b| a == b).filter(|run| run[0] != BLOCKED) {
            let label = parents[run[0] as usize];
            run.fill(label);
            sizes[label as usize] += run.len() as u32;
        }
        let steps = direction::index_steps(stride);
        Self { labels, sizes, unused_labels: Vec::new(), steps, floods: Default::default() }
    }

    #[inline]
    pub fn is_open(&self, index: usize) -> bool {
        self.labels[index] != BLOCKED
    }

    #[inline]
    pub fn connected(&self, a: usize, b: usize) -> bool {
        self.is_open(a) && self.labels[a] == self.labels[b]
    }

    pub fn size(&self, index: usize) -> usize {
        self.sizes[self.labels[index] as usize] as usize
    }

    /// The set of directions in which the next cell is open.
    pub fn open_neighbours(&self, index: usize) -> u8 {
        (0..8).fold(0, |set, way| {
            set | u8::from(self.is_open(index.wrapping_add_signed(self.steps[way]))) << way
        })
    }

    /// Opens a blocked cell. The largest region beside it takes in the others.
    pub fn open(&mut self, index: usize) {
        let sides = self.sides(index);
        let largest = sides
            .into_iter()
            .filter(|&side| self.is_open(side))
            .max_by_key(|&side| self.size(side));
        let label = match largest {
            Some(side) => self.labels[side],
            None => self.new_label(),
        };
        for side in sides {
            if self.is_open(side) && self.labels[side] != label {
                self.absorb(side, label);
            }
        }
        self.labels[index] = label;
        self.sizes[label as usize] += 1;
    }

    /// Blocks an open cell, and gives a new label to each part that this cuts off.
    pub fn block(&mut self, index: usize) {
        let label = std::mem::replace(&mut self.labels[index], BLOCKED);
        self.sizes[label as usize] -= 1;
        if self.sizes[label as usize] == 0 {
            self.unused_labels.push(label);
        }
        // One side for each group of sides that are still joined round the cell.
        let open = self.open_neighbours(index);
        let moves = direction::legal_moves(open);
        let seeds = [0, 2, 4, 6].map(|way| open & bit(way) != 0 && moves & bit(turn(way, -1)) == 0);
        if seeds.iter().filter(|&&seed| seed).count() < 2 {
            return;
        }
        for (flood, side) in self.sides(index).into_iter().enumerate() {
            if seeds[flood] {
                self.claim(flood, side, FLOODED + flood as u32);
            }
        }
        self.split(label);
    }

    /// Grows the seeded floods, smallest first, until at most one group of them can still grow.
    /// That group keeps `label`, so a small part is cut off without a walk over the large one.
    fn split(&mut self, label: u32) {
        // Floods that have met share a group.
        let mut groups = [0, 1, 2, 3];
        let keeper = loop {
            let mut growing = (0..4).filter(|&flood| self.floods[flood].is_growing());
            let smallest = growing.clone().min_by_key(|&flood| self.floods[flood].cells);
            // One flood stops at a time, and the loop ends while a group is left.
            let flood = smallest.expect("a flood is still growing");
            if growing.all(|other| groups[other] == groups[flood]) {
                break groups[flood];
            }
            self.spread(flood, label, FLOODED + flood as u32, |other| {
                let (ours, theirs) = (groups[flood], groups[other]);
                groups = groups.map(|group| if group == theirs { ours } else { group });
            });
        };
        let mut new_labels = [None; 4];
        new_labels[keeper] = Some(label);
        for (flood, group) in groups.into_iter().enumerate() {
            let cells = self.floods[flood].cells;
            if cells > 0 {
                let new = *new_labels[group].get_or_insert_with(|| self.new_label());
                self.sizes[label as usize] -= cells;
                self.sizes[new as usize] += cells;
                self.floods[flood].runs.iter().for_each(|run| self.labels[run.clone()].fill(new));
                self.floods[flood].clear();
            }
        }
    }

    /// Gives `label` to the whole region of the cell `start`.
    fn absorb(&mut self, start: usize, label: u32) {
        let old = self.labels[start];
        self.claim(0, start, label);
        while self.floods[0].is_growing() {
            self.spread(0, old, label, |_| ());
        }
        self.floods[0].clear();
        self.sizes[label as usize] += std::mem::take(&mut self.sizes[old as usize]);
        self.unused_labels.push(old);
    }

    /// Takes a flood's next run, and claims the runs labelled `old` that touch it above and below.
    fn spread(&mut self, flood: usize, old: u32, mark: u32, mut meet: impl FnMut(usize)) {
        let run = self.floods[flood].runs[self.floods[flood].done].clone();
        self.floods[flood].done += 1;
        for step in [self.steps[2], self.steps[6]] {
            let (mut index, end) =
                (run.start.wrapping_add_signed(step), run.end.wrapping_add_signed(step));
            while index < end {
                let found = self.labels[index];
                if found == old {
                    index = self.claim(flood, index, mark);
                    continue;
                }
                if found >= FLOODED && found != mark {
                    meet((found - FLOODED) as usize);
                }
                index +=
                    self.labels[index..end].iter().take_while(|&&label| label == found).count();
            }
        }
    }

    /// Marks the run of like cells round `index`, adds it to a flood, and gives its end.
    fn claim(&mut self, flood: usize, index: usize, mark: u32) -> usize {
        let old = self.labels[index];
        let start =
            index - self.labels[..index].iter().rev().take_while(|&&label| label == old).count();
        let end = index + self.labels[index..].iter().take_while(|&&label| label == old).count();
        self.labels[start..end].fill(mark);
        self.floods[flood].runs.push(start..end);
        self.floods[flood].cells += (end - start) as u32;
        end
    }

    fn new_label(&mut self) -> u32 {
        self.unused_labels.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }

    #[inline]
    fn sides(&self, index: usize) -> [usize; 4] {
        [0, 2, 4, 6].map(|way| index.wrapping_add_signed(self.steps[way]))
    }
}

/// The root of `label` in a union-find forest, halving the path on the way.
fn root(parents: &mut [u32], mut label: u32) -> u32 {
    while parents[label as usize] != label {
        parents[label as usize] = parents[parents[label as usize] as usize];
        label = parents[label as usize];
    }
    label
}
