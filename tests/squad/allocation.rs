//! A steady tick allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pyrelight::squad::{Crowd, Fire, Strategy};

use crate::crowds::busy;
use crate::support::*;

thread_local! {
    /// Counted for each thread, because tests run side by side.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes unchanged to the system allocator. `realloc` and `alloc_zeroed`
// default to calling `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(crowd: &mut Crowd, seconds: u32) -> u64 {
    let before = ALLOCATIONS.get();
    for _ in 0..seconds * RATE as u32 {
        let [x, y] = crowd.actors()[0].position;
        crowd.set_fires(&[Fire::new(x, y, 3.0), Fire::new(11.0, 11.0, 2.0).hazard(1.5)]);
        crowd.tick();
    }
    ALLOCATIONS.get() - before
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for &strategy in Strategy::ALL {
        for grid in [open(30, 30), rooms()] {
            let mut crowd = busy(&grid, 2, 8, 4, true);
            for id in crowd.squads() {
                crowd.set_strategy(id, strategy);
            }
            // Buffers grow to fit the largest search so far. A hazard over the whole map makes wide
            // searches, and time lets the monsters make theirs.
            crowd.set_fires(&[Fire::new(0.0, 0.0, 0.0).hazard(99.0)]);
            run(&mut crowd, 30.0);
            assert!(allocations_in(&mut crowd, 900) > 0);
            assert_eq!(allocations_in(&mut crowd, 120), 0, "{strategy:?}");
        }
    }
}
