//! Tidies selected code before it is allocated: fewer virtual registers, and more memory operands.

use std::collections::VecDeque;

use super::liveness::Liveness;
use crate::code::{Exit, Inst, Memory, Op, Operand, Reg, Routine, Size};

/// How many instructions ahead a partner is looked for.
const WINDOW: usize = 32;

pub fn combine(routine: &mut Routine) {
    remove_unused(routine);
    let counts = count_mentions(routine);
    commute(routine, &counts);
    for block in routine.blocks.values_mut() {
        fold_loads(&mut block.insts, &counts);
        while join_stores(&mut block.insts) {}
    }
}

/// How many instructions write and read a register.
#[derive(Clone, Copy, Default)]
struct Mentions {
    writes: u32,
    reads: u32,
}

fn count_mentions(routine: &Routine) -> Vec<Mentions> {
    let mut counts = vec![Mentions::default(); routine.register_count as usize];
    for inst in routine.insts() {
        inst.for_each_read(|reg, _| counts[reg.index()].reads += 1);
        if let Some(reg) = inst.written_register() {
            counts[reg.index()].writes += 1;
        }
    }
    counts
}

/// Removes what selection computed and then looked through.
fn remove_unused(routine: &mut Routine) {
    let mut is_stale = true;
    while std::mem::take(&mut is_stale) {
        let liveness = Liveness::new(routine);
        for &label in &liveness.order {
            let mut live = liveness.at_end(routine, label);
            let block = &mut routine.blocks[label];
            let mut flags_are_live = matches!(block.exit, Exit::Branch { .. });
            block.insts.reverse();
            block.insts.retain(|inst| {
                let is_used = inst.has_side_effects()
                    || inst
                        .written_register()
                        .map_or(flags_are_live, |reg| live.contains(reg));
                if is_used {
                    live.step_back(inst);
                    // Flags are always set by the instruction just before the one that reads them.
                    flags_are_live = !inst.flags_read().is_empty();
                }
                is_used
            });
            block.insts.reverse();
            is_stale |= live != *liveness.at_start(label);
        }
    }
}

/// In `MOVE a,r; OP b,r`, makes `a` the operand that dies there, so that `r` can take its register,
/// and `b` the one that is just loaded, so that it needs none.
fn commute(routine: &mut Routine, counts: &[Mentions]) {
    let mut is_loaded = vec![false; counts.len()];
    for inst in routine.insts() {
        if let Some((_, reg)) = as_single_use_load(inst, counts) {
            is_loaded[reg.index()] = true;
        }
    }
    let liveness = Liveness::new(routine);
    for &label in &liveness.order {
        let mut live = liveness.at_end(routine, label);
        let insts = &mut routine.blocks[label].insts;
        for index in (1..insts.len()).rev() {
            let (copy, inst) = (insts[index - 1], insts[index]);
            if let (Some((first, result)), Operand::Reg(second)) = (copy.as_copy(), inst.source)
                && (inst.op.is_commutative() || matches!(inst.op, Op::Multiply { .. }))
                && inst.destination == result.into()
                && Some(copy.size) == inst.destination_read()
                && first.is_virtual()
                && second != result
            {
                let merit = |reg: Reg| {
                    if live.contains(reg) {
                        0
                    } else {
                        2 - u32::from(is_loaded[reg.index()])
                    }
                };
                if merit(second) > merit(first) && (merit(second) == 2 || inst.op == Op::Eor) {
                    (insts[index - 1].source, insts[index].source) = (second.into(), first.into());
                }
            }
            live.step_back(&insts[index]);
        }
    }
}

fn as_single_use_load(inst: &Inst, counts: &[Mentions]) -> Option<(Memory, Reg)> {
    let (memory, reg) = (inst.source.memory()?, inst.destination.reg()?);
    let count = counts[reg.index()];
    (inst.op == Op::Move && reg.is_virtual() && count.writes == 1 && count.reads == 1)
        .then_some((memory, reg))
}

/// Makes a load that has one use into an operand of that use.
fn fold_loads(insts: &mut Vec<Inst>, counts: &[Mentions]) {
    let mut later = VecDeque::with_capacity(insts.len());
    while let Some(inst) = insts.pop() {
        if fold_load(&inst, later.iter_mut().take(WINDOW - 1), counts).is_none() {
            later.push_front(inst);
        }
    }
    *insts = later.into();
}

/// `None` if it is no such load, or must stay.
fn fold_load<'a>(
    load: &Inst,
    later: impl Iterator<Item = &'a mut Inst>,
    counts: &[Mentions],
) -> Option<()> {
    let (memory, reg) = as_single_use_load(load, counts)?;
    for inst in later {
        if inst.mentions(reg) {
            *inst = inst.substituted(reg, load.source, load.size)?;
            return Some(());
        }
        let is_ordered = inst.op.is_panic_site()
            || inst.op.is_barrier()
            || inst.accesses().any(|(other, _)| other.volatile);
        if inst.may_change(&memory, load.size)
            || inst.moves_address(&memory)
            || memory.volatile && is_ordered
        {
            break;
        }
    }
    None
}

/// Joins stores of constants to neighbouring addresses. Returns whether it found any.
fn join_stores(insts: &mut Vec<Inst>) -> bool {
    let as_store = |inst: &Inst| {
        Some((inst.source.number()?, inst.destination.memory()?))
            .filter(|(_, to)| inst.op == Op::Move && to.is_plain())
    };
    let count = insts.len();
    for index in (0..count).rev() {
        let first = insts[index];
        let (Some((value, memory)), Some(joined)) = (as_store(&first), first.size.doubled()) else {
            continue;
        };
        for later in index + 1..insts.len().min(index + WINDOW) {
            let inst = insts[later];
            if let Some((other_value, other)) = as_store(&inst).filter(|_| inst.size == first.size)
            {
                let (high, low, start) = match first.size.bytes() {
                    bytes if memory.plus(bytes) == Some(other) => {
                        (value, other_value, Some(memory))
                    }
                    bytes => (
                        other_value,
                        value,
                        memory.plus(-bytes).filter(|&before| before == other),
                    ),
                };
                if let Some(start) =
                    start.filter(|start| joined == Size::Long || is_even(start, insts, later))
                {
                    let value =
                        joined.signed(high << first.size.bits() | low & first.size.mask() as i32);
                    insts[later] = inst.with(Op::Move, joined, value, start);
                    insts.remove(index);
                    break;
                }
            }
            let is_seen = inst.accesses().any(|(other, size)| {
                other.volatile || other.may_overlap(size, &memory, first.size)
            });
            if is_seen
                || inst.op.is_barrier()
                || inst.op.is_panic_site()
                || inst.moves_address(&memory)
            {
                break;
            }
        }
    }
    insts.len() < count
}

/// An address is even if it is fixed and even, or if a word an even way from it is sure to be
/// accessed as well as the instruction at `index`.
fn is_even(memory: &Memory, insts: &[Inst], index: usize) -> bool {
    if memory.registers().all(|reg| reg == Reg::STACK) {
        return memory.displacement.offset % 2 == 0;
    }
    let is_witness = |(other, size): (Memory, Size)| {
        let distance = other
            .displacement
            .offset
            .wrapping_sub(memory.displacement.offset);
        size > Size::Byte && distance % 2 == 0 && memory.plus(distance) == Some(other)
    };
    let is_steady = |inst: &&Inst| !inst.moves_address(memory);
    let goes_on = |inst: &&Inst| !inst.op.is_barrier() && !inst.op.is_panic_site();
    let before = insts[..index].iter().rev().take_while(is_steady);
    let after = insts[index..]
        .iter()
        .take_while(is_steady)
        .take_while(goes_on);
    before
        .chain(after)
        .any(|inst| inst.accesses().any(is_witness))
}
