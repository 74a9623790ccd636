//! Stack frames.
//!
//! From the stack pointer up: arguments of calls, spilled registers, locals from small to large,
//! saved registers, the return address, and the routine's own arguments.

use x4k_ir::Table;
use x4k_profile::MemoryLayout;

use crate::Error;
use crate::code::{Anchor, Exit, FrameSlot, Inst, Memory, Op, Operand, Reg, RegSet, Routine, Size};

/// Half of the RAM.
const MOST_FRAME_BYTES: u32 = 1 << 20;
const LONGEST_STEP: u32 = MemoryLayout::CONSOLE.min_guard;

pub struct Frame {
    bytes: u32,
    saved: RegSet,
}

impl Frame {
    /// Gives each slot that is used its place, and rewrites the operands that name it.
    pub fn lay_out(routine: &mut Routine, saved: RegSet) -> Result<Self, Error> {
        let mut slots: Vec<(bool, u32, FrameSlot)> = Vec::new();
        for memory in routine
            .insts()
            .flat_map(|inst| [inst.source, inst.destination])
            .filter_map(Operand::memory)
        {
            if let anchor @ (Anchor::Spill(slot) | Anchor::Local(slot)) = memory.displacement.anchor
            {
                slots.push((
                    matches!(anchor, Anchor::Local(_)),
                    routine.slots[slot],
                    slot,
                ));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        let mut offsets = Table::filled(routine.slots.len(), 0);
        let mut bytes = u64::from(routine.outgoing_bytes);
        for (_, size, slot) in slots {
            offsets[slot] = bytes as i32;
            bytes += u64::from(size).next_multiple_of(2);
        }
        let too_large = |routine: &Routine, limit| Error::FrameTooLarge {
            function: routine.name.clone(),
            bytes,
            limit,
        };
        if bytes > MOST_FRAME_BYTES.into() {
            return Err(too_large(routine, MOST_FRAME_BYTES));
        }

        let arguments = bytes as i32 + 4 * saved.len() as i32 + 4;
        for operand in routine
            .insts_mut()
            .flat_map(|inst| [&mut inst.source, &mut inst.destination])
        {
            if let Operand::Memory(memory) = operand {
                let place = &mut memory.displacement;
                // A spill keeps its anchor, which says that no pointer reaches it.
                (place.anchor, place.offset) = match place.anchor {
                    Anchor::Spill(slot) => (place.anchor, place.offset + offsets[slot]),
                    Anchor::Local(slot) => (Anchor::Zero, place.offset + offsets[slot]),
                    Anchor::Arguments => (Anchor::Zero, place.offset + arguments),
                    _ => continue,
                };
            }
        }
        for block in routine.blocks.values_mut() {
            reach_far_locals(&mut block.insts);
        }
        if routine
            .insts()
            .flat_map(|inst| [inst.source, inst.destination])
            .any(is_out_of_reach)
        {
            return Err(too_large(routine, i16::MAX as u32));
        }
        Ok(Self {
            bytes: bytes as u32,
            saved,
        })
    }

    /// Adds the code that sets the frame up and takes it down.
    pub fn build(&self, routine: &mut Routine) {
        let (mut prologue, mut epilogue) = (Vec::new(), Vec::new());
        let is_used =
            routine.outgoing_bytes > 0 || routine.insts().any(|inst| inst.mentions(Reg::STACK));
        let returns = routine
            .blocks
            .values()
            .any(|block| block.exit == Exit::Return);
        if !self.saved.is_empty() && (returns || is_used) {
            prologue.push(Inst::bare(Op::Push(self.saved)));
            epilogue.push(Inst::bare(Op::Pop(self.saved)));
        }
        if self.bytes > 0 && is_used {
            // Touching the stack at each step keeps a large frame from leaping the guard under it.
            let grow = |bytes: u32| Inst::new(Op::Add, Size::Long, -(bytes as i32), Reg::STACK);
            let touch = Inst::new(Op::Compare, Size::Word, 0, Memory::at(Reg::STACK));
            for _ in 0..self.bytes / LONGEST_STEP {
                prologue.extend([grow(LONGEST_STEP), touch]);
            }
            if !self.bytes.is_multiple_of(LONGEST_STEP) {
                prologue.push(grow(self.bytes % LONGEST_STEP));
            }
            epilogue.insert(
                0,
                Inst::new(Op::Add, Size::Long, self.bytes as i32, Reg::STACK),
            );
        }
        let origin = routine.insts().find_map(|inst| inst.origin);
        for block in routine
            .blocks
            .values_mut()
            .filter(|block| block.exit == Exit::Return)
        {
            block.insts.extend(epilogue.iter().map(|&inst| Inst {
                origin: block.exit_origin,
                ..inst
            }));
        }
        routine.blocks[Routine::ENTRY].insts.splice(
            0..0,
            prologue.into_iter().map(|inst| Inst { origin, ..inst }),
        );
    }
}

fn is_out_of_reach(operand: Operand) -> bool {
    operand.memory().is_some_and(|memory| {
        memory.base == Some(Reg::STACK) && i16::try_from(memory.displacement.offset).is_err()
    })
}

/// In a large frame, selection reaches every local through a `LEA`, which may need to become a sum.
fn reach_far_locals(insts: &mut Vec<Inst>) {
    for index in (0..insts.len()).rev() {
        let inst = insts[index];
        if let (Op::Lea, Operand::Memory(memory)) = (inst.op, inst.source)
            && is_out_of_reach(inst.source)
        {
            insts[index] = inst.with(Op::Move, Size::Long, Reg::STACK, inst.destination);
            insts.insert(
                index + 1,
                inst.with(
                    Op::Add,
                    Size::Long,
                    memory.displacement.offset,
                    inst.destination,
                ),
            );
        }
    }
}
