//! Spells out the operations that stand for different instructions in different registers.
//!
//! From here on, every instruction means exactly what it means to the 68000.

use crate::code::{Inst, Op, Operand, Routine, Size};

pub fn expand(routine: &mut Routine) {
    for block in routine.blocks.values_mut() {
        let mut insts = Vec::with_capacity(block.insts.len());
        for inst in &block.insts {
            match inst.op {
                Op::Undefined => {}
                Op::Move => insts.push(plain_move(inst, inst.size)),
                Op::Insert => insts.push(Inst {
                    op: Op::Move,
                    ..*inst
                }),
                Op::Extend { signed: true, from } => extend_sign(inst, from, &mut insts),
                Op::Extend {
                    signed: false,
                    from,
                } => extend_with_zeros(inst, from, &mut insts),
                _ => insts.push(*inst),
            }
        }
        block.insts = insts;
    }
}

/// A move of at least `size`, after which the bits above do not matter.
fn plain_move(inst: &Inst, size: Size) -> Inst {
    let is_quick = inst
        .source
        .number()
        .is_some_and(|number| i8::try_from(number).is_ok());
    let size = if is_quick && inst.destination.is_data_register() {
        Size::Long
    } else if inst.source.is_address_register() || inst.destination.is_address_register() {
        size.max(Size::Word)
    } else {
        size
    };
    Inst {
        op: Op::Move,
        size,
        ..*inst
    }
}

fn extend_sign(inst: &Inst, from: Size, insts: &mut Vec<Inst>) {
    if inst.destination.is_address_register() {
        return insts.push(plain_move(inst, from));
    }
    if inst.source != inst.destination {
        insts.push(plain_move(inst, from));
    }
    let steps = [Size::Word, Size::Long]
        .into_iter()
        .filter(|&size| from < size && size <= inst.size);
    insts
        .extend(steps.map(|size| inst.with(Op::ExtendSign, size, Operand::None, inst.destination)));
}

fn extend_with_zeros(inst: &Inst, from: Size, insts: &mut Vec<Inst>) {
    let load = plain_move(inst, from);
    if load.size == from
        && !inst
            .destination
            .registers()
            .any(|reg| inst.source.mentions(reg))
    {
        return insts.extend([inst.with(Op::Move, Size::Long, 0, inst.destination), load]);
    }
    if inst.source != inst.destination {
        insts.push(load);
    }
    insts.push(inst.with(Op::And, inst.size, from.mask() as i32, inst.destination));
}
