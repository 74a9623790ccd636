//! Register allocation, by colouring in order of priority.
//!
//! Each virtual register gets one home for its whole life: a data register, an address register
//! or a slot in the frame, whichever costs least. Most instructions can use any of them directly.

mod colour;
mod combine;
mod crowding;
mod expand;
mod graph;
mod liveness;
mod rewrite;

pub use colour::Duties;

use rustc_hash::FxHashMap;

use crate::Error;
use crate::code::{Class, Op, Reg, RegSet, Routine};
use crate::convention::Conventions;
use colour::Colouring;
use graph::Graph;
use rewrite::Homes;

/// Leaves only real registers and real instructions in the routine, and returns the registers that
/// it changes. Callees may be made to keep more registers.
pub fn allocate(
    routine: &mut Routine,
    conventions: &mut Conventions,
    duties: Duties,
) -> Result<RegSet, Error> {
    routine.clear_dead_blocks();
    combine::combine(routine);
    // Nothing can be stored after a jump, so a table's index stays where it is.
    let dispatches = routine.insts().filter(|inst| inst.op == Op::Dispatch);
    let mut pins: FxHashMap<Reg, Class> = dispatches
        .filter_map(|inst| Some((inst.destination.reg()?, Class::Data)))
        .collect();
    let surplus = crowding::surplus(routine, |reg| !pins.contains_key(&reg));
    let homes = Homes::in_frame(&surplus, routine);
    rewrite::rewrite(routine, &homes, &mut pins);

    loop {
        let graph = Graph::new(routine, |callee| {
            conventions
                .get(&callee)
                .is_some_and(|convention| convention.heat.is_some())
        });
        let Some(colouring) = Colouring::new(&graph, conventions, duties, &pins) else {
            return Err(Error::Internal(format!(
                "no register is left in `{}`",
                routine.name
            )));
        };
        let homes = Homes::new(&graph, &colouring.homes, routine);
        if !rewrite::rewrite(routine, &homes, &mut pins) {
            rename(routine, |reg| homes.register(reg).unwrap_or(reg));
            expand::expand(routine);
            for (callee, saves) in colouring.saves() {
                conventions
                    .entry(callee)
                    .and_modify(|convention| convention.saved |= saves);
            }
            refresh_calls(routine, conventions);
            return Ok(routine.insts().fold(RegSet::NONE, |written, inst| {
                written | inst.lanes_written().registers()
            }));
        }
    }
}

/// Tells each call what its callee changes by now.
pub fn refresh_calls(routine: &mut Routine, conventions: &Conventions) {
    for inst in routine.insts_mut() {
        if let Some(convention) = inst.callee().and_then(|callee| conventions.get(&callee))
            && let Op::Call(call) = &mut inst.op
        {
            call.clobbers = call.clobbers & convention.clobbers();
        }
    }
}

/// Also removes the moves that this makes pointless.
fn rename(routine: &mut Routine, name: impl Fn(Reg) -> Reg) {
    for block in routine.blocks.values_mut() {
        block.insts.retain_mut(|inst| {
            inst.source.rename(&name);
            inst.destination.rename(&name);
            inst.as_copy().is_none_or(|(from, to)| from != to)
        });
    }
    for (param, _) in &mut routine.params {
        *param = name(*param);
    }
}
