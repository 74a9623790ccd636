//! Counts each thread's heap, and refuses it more than a cap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Past this the test program aborts, rather than take the machine with it.
const CAP: isize = 512 << 20;

thread_local! {
    static IN_USE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counted;

#[global_allocator]
static HEAP: Counted = Counted;

fn charge(layout: Layout, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let wanted = IN_USE.get().saturating_add_unsigned(layout.size());
    if wanted > CAP {
        return std::ptr::null_mut();
    }
    IN_USE.set(wanted);
    PEAK.set(PEAK.get().max(wanted));
    allocate()
}

// SAFETY: every block comes from `System` and goes back to it, and counting allocates nothing.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        charge(layout, || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        charge(layout, || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.set(IN_USE.get() - layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Does the work, and checks that it never held more than so many MiB besides what was held before.
pub fn within<T>(mebibytes: isize, work: impl FnOnce() -> T) -> T {
    let before = IN_USE.get();
    PEAK.set(before);
    let result = work();
    let used = PEAK.get() - before;
    assert!(used <= mebibytes << 20, "it took {} MiB", used >> 20);
    result
}
