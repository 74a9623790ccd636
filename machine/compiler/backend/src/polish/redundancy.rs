//! Removes instructions whose work is already done, and uses registers that hold what is needed.
//!
//! Every change leaves registers and memory exactly as they would have been, so what was worked
//! out for the code before stays true. The flags may differ, so they are followed in the new code.

use x4k_ir::Table;

use super::known::{self, Known, disturbs};
use super::liveness::{Liveness, after_each};
use crate::code::{Exit, Inst, Label, Lanes, Op, Operand, Routine};

/// Comparisons that would set the flags as they are, with the flags that this holds for.
type Flags = Vec<(Inst, Lanes)>;

/// Returns whether it changed anything.
pub fn remove(routine: &mut Routine) -> bool {
    let liveness = Liveness::new(routine);
    let entrances = routine.entrances(&liveness.order);
    let mut known_at_start = known::analyse(routine, &liveness.order);
    let mut flags_at_start: Table<Label, Flags> = Table::filled(routine.blocks.len(), Vec::new());
    let mut changed = false;
    for &label in &liveness.order {
        let live = after_each(
            &routine.blocks[label].insts,
            liveness.at_end(routine, label),
        );
        let block = &mut routine.blocks[label];
        let mut known = known_at_start[label].take().unwrap_or_default();
        let mut flags = std::mem::take(&mut flags_at_start[label]);
        let old = std::mem::take(&mut block.insts);
        for (index, inst) in old.iter().enumerate() {
            let wanted_flags = live[index] & inst.lanes_written() & Lanes::FLAGS;
            let is_needless = wanted_flags.is_empty()
                && (known.is_settled(inst) || is_needless_clear(&known, inst, old.get(index + 1)));
            let is_repeated = flags.iter().any(|(test, valid)| {
                *test == inst.identity() && (wanted_flags - *valid).is_empty()
            });
            if !is_needless && !is_repeated {
                let cheaper = with_registers(&known, inst);
                block.insts.push(cheaper);
                follow_flags(&mut flags, &cheaper);
                known.apply(inst);
            }
        }
        changed |= block.insts != old;
        if matches!(block.exit, Exit::Branch { .. }) {
            for target in block
                .exit
                .targets()
                .filter(|&target| entrances[target] == 1)
            {
                flags_at_start[target].clone_from(&flags);
            }
        }
    }
    changed
}

/// Clearing a register for a narrow move is needless if the part that the move leaves is clear.
fn is_needless_clear(known: &Known, inst: &Inst, next: Option<&Inst>) -> bool {
    let (Some(next), Operand::Reg(reg)) = (next, inst.destination) else {
        return false;
    };
    (inst.op, inst.source.number(), next.op) == (Op::Move, Some(0), Op::Move)
        && reg.is_data()
        && next.destination == inst.destination
        && !next.source.mentions(reg)
        && known
            .bits(inst.destination)
            .matches(0, inst.size.mask() & !next.size.mask())
}

/// The instruction with a register in place of a constant or memory, if that is no longer.
fn with_registers(known: &Known, inst: &Inst) -> Inst {
    let holder = |operand: Operand, size| {
        let is_replaceable =
            operand.is_plain() && matches!(operand, Operand::Immediate(_) | Operand::Memory(_));
        known
            .register_holding(operand, size)
            .filter(|_| is_replaceable)
            .map(Operand::Reg)
    };
    let mut cheaper = *inst;
    if let Some(register) = inst
        .source_read()
        .and_then(|size| holder(inst.source, size))
    {
        cheaper.source = register;
    } else if let Some(register) =
        holder(inst.destination, inst.size).filter(|_| !inst.writes_destination())
    {
        cheaper.destination = register;
    }
    let saves_access = cheaper.accesses().count() < inst.accesses().count();
    if cheaper != *inst
        && cheaper.is_legal()
        && cheaper.bytes() < inst.bytes() + u32::from(saves_access)
    {
        cheaper
    } else {
        *inst
    }
}

fn follow_flags(flags: &mut Flags, inst: &Inst) {
    if !inst.changes_flags() {
        return flags.retain(|(test, _)| !disturbs(inst, test));
    }
    let test = |operand| Inst::new(Op::Compare, inst.size, 0, operand);
    flags.clear();
    match inst.op {
        Op::Compare => flags.push((inst.identity(), Lanes::FLAGS)),
        Op::Move => {
            flags.push((test(inst.destination), Lanes::FLAGS));
            flags.extend(
                Some((test(inst.source), Lanes::FLAGS)).filter(|(test, _)| !disturbs(inst, test)),
            );
        }
        Op::And | Op::Or | Op::Eor | Op::Not | Op::Swap | Op::ExtendSign | Op::Multiply { .. } => {
            flags.push((test(inst.destination), Lanes::FLAGS))
        }
        Op::Add | Op::Sub | Op::Neg | Op::Shift(_) => {
            flags.push((test(inst.destination), Lanes::SIGN_FLAGS))
        }
        _ => {}
    }
    flags.retain(|(test, _)| {
        test.source.is_plain()
            && test.destination.is_plain()
            && inst.stepped_registers().all(|reg| !test.mentions(reg))
    });
}
