//! Bounds the number of values that compete for registers, whose conflicts grow as its square.

use std::collections::BTreeSet;

use crate::code::{Reg, Routine};

/// Several times the number of real registers, so that the choice among these is still a good one.
const MOST_AT_ONCE: usize = 64;

/// The virtual registers to keep in the frame, so that few enough are left between their first and
/// last mentions at any point. Of those that `may_go`, the longest lived go first.
pub fn surplus(routine: &Routine, may_go: impl Fn(Reg) -> bool) -> Vec<Reg> {
    let mut ends = vec![None; routine.register_count as usize];
    let mut by_start = Vec::new();
    let labels = routine.reverse_postorder().into_iter();
    for (at, inst) in labels
        .flat_map(|label| &routine.blocks[label].insts)
        .enumerate()
    {
        let mut mention = |reg: Reg| {
            if ends[reg.index()].replace(at).is_none() && reg.is_virtual() && may_go(reg) {
                by_start.push((at, reg));
            }
        };
        inst.for_each_read(|reg, _| mention(reg));
        inst.written_register().into_iter().for_each(mention);
    }
    let mut open = BTreeSet::new();
    let mut surplus = Vec::new();
    for (start, reg) in by_start {
        while open.first().is_some_and(|&(end, _)| end < Some(start)) {
            open.pop_first();
        }
        open.insert((ends[reg.index()], reg));
        if open.len() > MOST_AT_ONCE {
            surplus.extend(open.pop_last().map(|(_, reg)| reg));
        }
    }
    surplus
}
