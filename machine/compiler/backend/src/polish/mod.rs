//! Improvements to code whose registers are allocated.

mod flow;
mod known;
mod liveness;
mod patterns;
mod pointers;
mod redundancy;
mod tails;

pub use tails::merge_tails;

use crate::code::{Lanes, RegSet, Routine};
use liveness::Liveness;

/// Each round opens chances for the next, but few are left after this many.
const MOST_ROUNDS: usize = 4;

/// Only the registers in `changeable` may be used as scratch.
pub fn polish(routine: &mut Routine, changeable: RegSet) {
    routine.results |= Lanes::all_of(RegSet::ALLOCATABLE - changeable);
    flow::simplify(routine);
    flow::form_counted_loops(routine);
    patterns::apply(routine);
    flow::hoist_defaults(routine);
    for _ in 0..MOST_ROUNDS {
        flow::simplify(routine);
        if !(redundancy::remove(routine) | patterns::apply(routine)) {
            break;
        }
    }
    // `(An)+` hides an address from the other passes, so it comes last.
    let liveness = Liveness::new(routine);
    for &label in &liveness.order {
        let live = liveness.at_end(routine, label);
        pointers::use_steps(&mut routine.blocks[label].insts, live);
    }
    flow::simplify(routine);
}
