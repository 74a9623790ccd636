//! Replaces a few neighbouring instructions with shorter or quicker ones.

use std::collections::VecDeque;

use super::liveness::{Liveness, before};
use super::pointers;
use crate::code::{BitOp, Inst, Lanes, Op, Operand, Reg, RegSet, Routine, Shift, Size};

/// The instructions from some point on, and what is live after each.
pub struct Window<'a> {
    pub insts: &'a [Inst],
    pub live: &'a [Lanes],
}

/// How many instructions go, and what takes their place.
pub type Replacement = (usize, Vec<Inst>);

const PATTERNS: [fn(&Window) -> Option<Replacement>; 10] = [
    drop_unused,
    operate_in_place,
    operate_backwards,
    skip_register,
    pointers::fold_address,
    start_from_constant,
    narrow_to_live_part,
    narrow_to_changed_part,
    compare_by_subtracting,
    load_constant_quickly,
];

/// Returns whether it changed anything.
pub fn apply(routine: &mut Routine) -> bool {
    let mut liveness = Liveness::new(routine);
    let mut changed = false;
    for label in liveness.order.clone().into_iter().rev() {
        let at_end = liveness.at_end(routine, label);
        let insts = &mut routine.blocks[label].insts;
        // Backwards, so that liveness is always up to date in the window.
        let mut done = VecDeque::with_capacity(insts.len());
        let mut live = VecDeque::with_capacity(insts.len());
        let before_all = |done: &VecDeque<Inst>, live: &VecDeque<Lanes>| {
            done.front().map_or(at_end, |first| before(live[0], first))
        };
        while let Some(inst) = insts.pop() {
            live.push_front(before_all(&done, &live));
            done.push_front(inst);
            let window = Window {
                insts: done.make_contiguous(),
                live: live.make_contiguous(),
            };
            if let Some((count, new)) = PATTERNS.iter().find_map(|pattern| pattern(&window)) {
                done.drain(..count);
                live.drain(..count);
                insts.extend(new);
                changed = true;
            }
        }
        liveness.at_start[label] = before_all(&done, &live);
        *insts = done.into();
    }
    changed
}

impl Window<'_> {
    pub fn is_dead_after(&self, index: usize, lanes: Lanes) -> bool {
        !self.live[index].overlaps(lanes)
    }

    /// The replacement, if it is legal and shorter, or as long and has fewer instructions.
    pub fn if_better(&self, count: usize, new: Vec<Inst>) -> Option<Replacement> {
        let measure = |insts: &[Inst]| (insts.iter().map(Inst::bytes).sum::<u32>(), insts.len());
        (new.iter().all(Inst::is_legal) && measure(&new) < measure(&self.insts[..count]))
            .then_some((count, new))
    }
}

fn drop_unused(window: &Window) -> Option<Replacement> {
    let inst = &window.insts[0];
    let is_idle = inst
        .as_copy()
        .is_some_and(|(from, to)| from == to && (to.is_data() || inst.size == Size::Long));
    let written = if is_idle {
        inst.lanes_written() & Lanes::FLAGS
    } else {
        inst.lanes_written()
    };
    (!inst.has_side_effects() && window.is_dead_after(0, written)).then_some((1, Vec::new()))
}

/// `MOVE x,r; OP y,r; MOVE r,x` becomes `OP y,x`, and likewise with two operations.
fn operate_in_place(window: &Window) -> Option<Replacement> {
    let load = window.insts[0];
    let (place, reg) = (load.source, load.destination.reg()?);
    if load.op != Op::Move || !place.is_plain() || place.mentions(reg) {
        return None;
    }
    let store = Inst::new(Op::Move, load.size, reg, place);
    let last = (2..=3).find(|&index| {
        window
            .insts
            .get(index)
            .is_some_and(|inst| inst.identity() == store)
    })?;
    let operations = &window.insts[1..last];
    let mut new = Vec::new();
    for inst in operations {
        let is_update =
            inst.written_register() == Some(reg) && inst.destination_read() == Some(inst.size);
        let sees_place = operations.len() > 1
            && (inst.source.memory().is_some()
                || place.reg().is_some_and(|place| inst.source.mentions(place)));
        if !is_update || inst.source.mentions(reg) || !inst.source.is_plain() || sees_place {
            return None;
        }
        let direct = Inst {
            destination: place.narrowed(load.size, inst.size)?,
            ..*inst
        };
        match inst.source {
            Operand::Memory(_) if !direct.is_legal() => {
                new.extend([
                    inst.with(Op::Move, inst.source_read()?, inst.source, reg),
                    Inst {
                        source: reg.into(),
                        ..direct
                    },
                ]);
            }
            _ => new.push(direct),
        }
    }
    let final_op = operations[operations.len() - 1];
    let keeps_sign_flags =
        final_op.size == load.size && !matches!(final_op.op, Op::Bit(_) | Op::Divide { .. });
    let changed = Lanes::changed(reg, load.size)
        | if keeps_sign_flags {
            Lanes::CARRY_FLAGS
        } else {
            Lanes::FLAGS
        }
        | address_register_effects(place, load.size);
    window
        .if_better(last + 1, new)
        .filter(|_| window.is_dead_after(last, changed))
}

/// What a move to an address register treats differently from arithmetic on one.
fn address_register_effects(place: Operand, size: Size) -> Lanes {
    place
        .reg()
        .filter(|reg| reg.is_address())
        .map_or(Lanes::NONE, |reg| Lanes::FLAGS | Lanes::above(reg, size))
}

/// `OP x,r; MOVE r,x` becomes `OP r,x`, also where `x` first had to be loaded.
fn operate_backwards(window: &Window) -> Option<Replacement> {
    let (place, inst, store, loaded) = match *window.insts {
        [
            load @ Inst {
                op: Op::Move,
                destination: Operand::Reg(loaded),
                ..
            },
            inst,
            store,
            ..,
        ] if inst.source == load.destination
            && inst.size == load.size
            && !load.source.mentions(loaded)
            && inst.destination != inst.source =>
        {
            (load.source, inst, store, Some(loaded))
        }
        [inst, store, ..] => (inst.source, inst, store, None),
        _ => return None,
    };
    let reg = inst.destination.reg()?;
    let last = 1 + usize::from(loaded.is_some());
    let changed = Lanes::changed(reg, inst.size)
        | loaded.map_or(Lanes::NONE, |loaded| Lanes::changed(loaded, inst.size))
        | Lanes::CARRY_FLAGS
        | address_register_effects(place, inst.size);
    let applies = inst.op.is_commutative()
        && store.identity() == Inst::new(Op::Move, inst.size, reg, place)
        && place.is_plain()
        && !place.mentions(reg)
        && window.is_dead_after(last, changed);
    applies.then(|| window.if_better(last + 1, vec![inst.with(inst.op, inst.size, reg, place)]))?
}

/// `MOVE x,r; OP r,y` becomes `OP x,y`.
fn skip_register(window: &Window) -> Option<Replacement> {
    let [
        load @ Inst {
            op: Op::Move,
            destination: Operand::Reg(reg),
            ..
        },
        inst,
        ..,
    ] = *window.insts
    else {
        return None;
    };
    let takes_any_constant = matches!(inst.op, Op::Move | Op::Add | Op::Compare);
    let applies = window.is_dead_after(0, load.lanes_written() & Lanes::FLAGS)
        && window.is_dead_after(1, Lanes::changed(reg, load.size))
        && load.stepped_registers().next().is_none()
        && (takes_any_constant || !matches!(load.source, Operand::Immediate(_)));
    applies.then(|| window.if_better(2, vec![inst.substituted(reg, load.source, load.size)?]))?
}

/// `MOVE x,r; OP #n,r` becomes `MOVEQ #n,r; OP x,r`.
fn start_from_constant(window: &Window) -> Option<Replacement> {
    let [
        load @ Inst {
            op: Op::Move,
            destination: Operand::Reg(reg),
            ..
        },
        inst,
        ..,
    ] = *window.insts
    else {
        return None;
    };
    let number = inst
        .source
        .number()
        .filter(|&number| i8::try_from(number).is_ok())?;
    let size = if inst.op == Op::And && number >= 0 {
        inst.size.min(load.size)
    } else {
        inst.size
    };
    let applies = inst.op.is_commutative()
        && inst.destination == load.destination
        && reg.is_data()
        && !load.source.mentions(reg)
        && window.is_dead_after(1, Lanes::above(reg, inst.size));
    let operation = inst.with(inst.op, size, load.source.narrowed(load.size, size)?, reg);
    applies.then(|| {
        window.if_better(
            2,
            vec![inst.with(Op::Move, Size::Long, number, reg), operation],
        )
    })?
}

/// Works only on the part of a register that will be read.
fn narrow_to_live_part(window: &Window) -> Option<Replacement> {
    let inst = window.insts[0];
    let reg = inst.destination.reg().filter(|reg| reg.is_data())?;
    let is_enough = |size: Size| {
        size < inst.size
            && window.is_dead_after(
                0,
                (Lanes::of(reg, inst.size) - Lanes::of(reg, size)) | Lanes::FLAGS,
            )
    };
    let keeps_all = |size: Size| {
        inst.source
            .number()
            .is_some_and(|mask| size.signed(mask) == -1)
    };
    let source = match inst.op {
        Op::And
            if [Size::Byte, Size::Word]
                .into_iter()
                .any(|size| is_enough(size) && keeps_all(size)) =>
        {
            return Some((1, Vec::new()));
        }
        Op::ExtendSign if is_enough(inst.destination_read()?) => return Some((1, Vec::new())),
        _ if !is_enough(Size::Word) => return None,
        Op::Shift(Shift::Left) => inst.source,
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Eor | Op::Neg | Op::Not => {
            inst.source.narrowed(Size::Long, Size::Word)?
        }
        Op::Move if inst.source.memory().is_some() => {
            inst.source.narrowed(Size::Long, Size::Word)?
        }
        _ => return None,
    };
    Some((1, vec![inst.with(inst.op, Size::Word, source, reg)]))
}

/// Logic with a long constant that leaves the high word alone, or changes only one bit.
fn narrow_to_changed_part(window: &Window) -> Option<Replacement> {
    let inst = window.insts[0];
    let number = inst
        .source
        .number()
        .filter(|_| inst.size == Size::Long && window.is_dead_after(0, Lanes::FLAGS))?;
    let (changed, bit_op) = match inst.op {
        Op::And => (!number as u32, BitOp::Clear),
        Op::Or => (number as u32, BitOp::Set),
        Op::Eor => (number as u32, BitOp::Change),
        _ => return None,
    };
    let low_word = inst.destination.narrowed(Size::Long, Size::Word)?;
    let new = match changed {
        0xFFFF if inst.op == Op::And => inst.with(Op::Move, Size::Word, 0, low_word),
        ..=0xFFFF => inst.with(inst.op, Size::Word, Size::Word.signed(number), low_word),
        _ if changed.is_power_of_two() => inst.with(
            Op::Bit(bit_op),
            Size::Long,
            changed.ilog2() as i32,
            inst.destination,
        ),
        _ => return None,
    };
    window.if_better(1, vec![new])
}

/// `SUBQ` sets the flags as a comparison does, in half the bytes.
fn compare_by_subtracting(window: &Window) -> Option<Replacement> {
    let inst = window.insts[0];
    let reg = inst
        .destination
        .reg()
        .filter(|reg| inst.op == Op::Compare && reg.is_data())?;
    let new = match inst
        .source
        .number()
        .filter(|_| window.is_dead_after(0, Lanes::of(reg, inst.size)))?
    {
        1..=8 => Inst {
            op: Op::Sub,
            ..inst
        },
        number @ -8..=-1 if window.is_dead_after(0, Lanes::CARRY_FLAGS) => {
            inst.with(Op::Add, inst.size, -number, reg)
        }
        _ => return None,
    };
    Some((1, vec![new]))
}

/// A small long constant is shorter by way of `MOVEQ`, and so is testing an address register by moving it.
fn load_constant_quickly(window: &Window) -> Option<Replacement> {
    let inst = window.insts[0];
    let number = inst
        .source
        .number()
        .filter(|&number| inst.size == Size::Long && i8::try_from(number).is_ok())?;
    let busy = window.live[0] | inst.lanes_read() | inst.lanes_written();
    let scratch: Reg = (RegSet::DATA - busy.registers()).iter().next()?;
    let new = match inst.op {
        _ if !inst.changes_flags() => return None,
        Op::Compare if number == 0 => {
            vec![inst.with(Op::Move, Size::Long, inst.destination, scratch)]
        }
        _ => vec![
            inst.with(Op::Move, Size::Long, number, scratch),
            Inst {
                source: scratch.into(),
                ..inst
            },
        ],
    };
    window.if_better(1, new)
}
