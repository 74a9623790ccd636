//! Folds arithmetic on address registers into addressing modes.

use super::liveness::after_each;
use super::patterns::{Replacement, Window};
use crate::code::{Anchor, Constant, Inst, Lanes, Memory, Op, Operand, Reg, Size, Step};

/// If the instruction only computes an address into an address register: that address and register.
fn as_address(inst: &Inst) -> Option<(Memory, Reg)> {
    let reg = inst.destination.reg().filter(|reg| reg.is_address())?;
    let indexed = |index, size| Memory {
        index: Some((index, size)),
        ..Memory::at(reg)
    };
    let address = match (inst.op, inst.source) {
        (Op::Lea, Operand::Memory(memory)) => memory,
        (Op::Move, Operand::Immediate(constant)) => Memory::absolute(constant),
        (Op::Move, Operand::Reg(from)) if from.is_address() && inst.size == Size::Long => {
            Memory::at(from)
        }
        (Op::Add, Operand::Immediate(constant)) => Memory::based(reg, constant),
        (Op::Add, Operand::Reg(index)) => indexed(index, inst.size),
        (Op::AddOffset, Operand::Reg(index)) => indexed(index, Size::Word),
        _ => return None,
    };
    Some((address, reg))
}

/// `outer`, where its base `reg` holds the address `inner`.
fn compose(inner: Memory, reg: Reg, outer: Memory) -> Option<Memory> {
    let is_index = outer
        .index
        .is_some_and(|(index, _)| index == reg || inner.index.is_some());
    if outer.base != Some(reg) || outer.step != Step::None || is_index {
        return None;
    }
    // An anchored constant may not be moved, in case it stops being short.
    let displacement = match (inner.displacement, outer.displacement) {
        (only, zero) | (zero, only) if zero == Constant::number(0) => only,
        (first, second) => Constant::number(first.as_number()?.wrapping_add(second.as_number()?)),
    };
    let memory = Memory {
        base: inner.base,
        index: inner.index.or(outer.index),
        displacement,
        ..outer
    };
    memory.is_encodable().then_some(memory)
}

/// An address that is computed only for the next instruction becomes part of that.
pub fn fold_address(window: &Window) -> Option<Replacement> {
    let [first, mut second, ..] = *window.insts else {
        return None;
    };
    let (inner, reg) = as_address(&first)?;
    if second.written_register() != Some(reg) && !window.is_dead_after(1, Lanes::whole(reg)) {
        return None;
    }
    if let Some((outer, result)) = as_address(&second) {
        let address = compose(inner, reg, outer)?;
        let (op, source) = match (address.base, address.index) {
            (None, _) => (Op::Move, address.displacement.into()),
            (Some(base), _) if address == Memory::at(base) => (Op::Move, base.into()),
            (Some(base), None) if base == result && address.displacement.anchor == Anchor::Zero => {
                (Op::Add, address.displacement.into())
            }
            _ => (Op::Lea, Operand::Memory(address)),
        };
        return window.if_better(2, vec![second.with(op, Size::Long, source, result)]);
    }
    let only_overwritten = second.destination == reg.into() && second.destination_read().is_none();
    let is_argument =
        matches!(second.op, Op::Call(call) if call.arguments.overlaps(Lanes::whole(reg)));
    let operand = match (
        second.source.mentions(reg),
        second.destination.mentions(reg) && !only_overwritten,
    ) {
        (true, false) if !is_argument => &mut second.source,
        (false, true) if second.source.is_plain() => &mut second.destination,
        _ => return None,
    };
    *operand = compose(inner, reg, operand.memory()?)?.into();
    window.if_better(2, vec![second])
}

/// Uses `(An)+` and `-(An)` where a pointer walks over what it accesses.
pub fn use_steps(insts: &mut Vec<Inst>, live_at_end: Lanes) {
    let mut index = 0;
    while index < insts.len() {
        for base in [insts[index].source, insts[index].destination]
            .into_iter()
            .filter_map(|operand| operand.memory()?.base)
        {
            if base != Reg::STACK {
                walk_forwards(insts, index, base, live_at_end);
            }
        }
        if !step_backwards(insts, index) {
            index += 1;
        }
    }
}

/// The next instruction after `index` that reads or changes the register.
fn next_use(insts: &[Inst], index: usize, reg: Reg) -> Option<usize> {
    (index + 1..insts.len()).find(|&later| {
        (insts[later].lanes_read() | insts[later].lanes_written()).overlaps(Lanes::whole(reg))
    })
}

/// The offset and size of the access, if that is the instruction's only use of the register.
fn sole_access(inst: &Inst, base: Reg) -> Option<(i32, Size)> {
    let (memory, size) = inst
        .accesses()
        .find(|(memory, _)| memory.base == Some(base))?;
    let is_sole = inst.source.mentions(base) != inst.destination.mentions(base)
        && memory.index.is_none()
        && memory.step == Step::None;
    Some((memory.displacement.as_number()?, size)).filter(|_| is_sole)
}

fn set_step(inst: &mut Inst, base: Reg, step: Step) {
    for operand in [&mut inst.source, &mut inst.destination] {
        if let Operand::Memory(memory) = operand
            && memory.base == Some(base)
        {
            *memory = Memory {
                volatile: memory.volatile,
                ..Memory::stepping(base, step)
            };
        }
    }
}

fn as_increment(inst: &Inst, reg: Reg) -> Option<i32> {
    inst.source
        .number()
        .filter(|_| inst.op == Op::Add && inst.destination == reg.into())
}

fn walk_forwards(insts: &mut Vec<Inst>, start: usize, base: Reg, live_at_end: Lanes) {
    let (mut walk, mut walked, mut next) = (Vec::new(), 0, Some(start));
    while let Some(index) = next
        && let Some((_, size)) =
            sole_access(&insts[index], base).filter(|&(offset, _)| offset == walked)
    {
        walk.push(index);
        walked += size.bytes();
        next = next_use(insts, index, base);
    }
    let Some(&last) = walk.last() else { return };
    match next.and_then(|index| Some((index, as_increment(&insts[index], base)?))) {
        Some((index, bytes)) if bytes == walked => drop(insts.remove(index)),
        _ if walk.len() < 2 => return,
        Some((index, bytes)) => {
            insts[index] = insts[index].with(Op::Add, Size::Long, bytes.wrapping_sub(walked), base)
        }
        None if after_each(&insts[last..], live_at_end)[0].overlaps(Lanes::whole(base)) => return,
        None => {}
    }
    for index in walk {
        set_step(&mut insts[index], base, Step::PostIncrement);
    }
}

/// Joins a decrement with an access at the new address, whichever of them is at `index`. Returns
/// whether the instruction at `index` was removed.
fn step_backwards(insts: &mut Vec<Inst>, index: usize) -> bool {
    let inst = insts[index];
    for base in inst
        .source
        .registers()
        .chain(inst.destination.registers())
        .filter(|&reg| reg.is_address() && reg != Reg::STACK)
    {
        let Some(later) = next_use(insts, index, base) else {
            continue;
        };
        for (decrement, access) in [(index, later), (later, index)] {
            // `MOVE.L` to `-(An)` writes the low word first.
            if let Some((offset, size)) = sole_access(&insts[access], base)
                .filter(|_| insts[access].accesses().all(|(memory, _)| !memory.volatile))
                && as_increment(&insts[decrement], base) == Some(-size.bytes())
                && offset == if access < decrement { -size.bytes() } else { 0 }
            {
                set_step(&mut insts[access], base, Step::PreDecrement);
                insts.remove(decrement);
                return decrement == index;
            }
        }
    }
    false
}
