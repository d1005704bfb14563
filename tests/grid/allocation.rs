//! What must not allocate, checked by counting.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

use pyrelight::grid::{Cell, Grid, Map, Pathfinder, diagonal, line};

use crate::support::{at, noise};

thread_local! {
    static BYTES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

#[test]
fn lines_allocate_nothing() {
    let (from, to) = black_box((at(-5, 9), at(700, 300)));
    assert_eq!(
        bytes_allocated(|| assert_eq!(
            line(from, to).chain(diagonal(from, to)).map(black_box).count(),
            1412
        )),
        0
    );
}

#[test]
fn warm_queries_and_edits_allocate_nothing() {
    let mut grid =
        Grid::from_fn(64, 64, |cell| cell.x % 63 == 0 || !noise(1, cell).is_multiple_of(5))
            .unwrap();
    let (mut finder, mut out) = (Pathfinder::new(), Vec::new());
    let mut round = || {
        for y in 0..64 {
            grid.set_open(at(0, y), false);
            grid.set_open(at(0, y), true);
            assert!(finder.shortest_into(&grid, at(0, y), at(63, 63 - y), &mut out));
            assert!(finder.astar_into(
                &grid,
                at(0, y),
                at(63, y),
                |cell: Cell| 1.0 + (cell.y % 3) as f32,
                &mut out
            ));
        }
    };
    assert!(bytes_allocated(&mut round) > 0);
    assert_eq!(bytes_allocated(&mut round), 0);
}

#[test]
fn a_declared_size_is_not_allocated_on_trust() {
    for side in ["8192", "4000000000"] {
        let text = format!("type octile\nheight {side}\nwidth {side}\nmap\n...\n");
        assert!(bytes_allocated(|| assert!(Map::parse(&text).is_err())) < 256);
    }
}
