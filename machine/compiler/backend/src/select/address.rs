//! Folds pointer arithmetic into addressing modes.

use x4k_ir::{Slot, Value};

use super::{Computation, Location, Selector};
use crate::code::{Anchor, Constant, FrameSlot, Memory, Op, Operand, Reg, Size};

/// From more accesses than this, an indexed address is better kept in a register.
const MOST_INDEXED_ACCESSES: u32 = 2;

impl Selector<'_> {
    pub(super) fn slot_address(&mut self, slot: Slot) -> Location {
        let memory = self.frame_memory(Anchor::Local(FrameSlot(slot.0)), 0);
        as_location(memory)
    }

    pub(super) fn frame_memory(&mut self, anchor: Anchor, offset: i32) -> Memory {
        let memory = Memory::frame(anchor, offset);
        if self.has_far_frame {
            Memory::at(self.compute(Op::Lea, Size::Long, memory))
        } else {
            memory
        }
    }

    /// The memory that a pointer points to.
    pub(super) fn memory(&mut self, pointer: Value) -> Memory {
        match self.locations[pointer] {
            Location::Constant(address) => Memory::absolute(address),
            Location::Address(memory) => memory,
            Location::Reg(_) | Location::Undefined => Memory::at(self.register(pointer)),
        }
    }

    pub(super) fn offset(&mut self, result: Value, base: Value, bytes: Value) -> Location {
        let start = self.memory(base);
        let usage = self.usage[result];
        let memory = match self.number(bytes) {
            Some(bytes) => self.displaced(start, bytes),
            None => self.indexed(start, bytes),
        };
        let is_fixed = memory.registers().all(|reg| reg == Reg::STACK);
        let is_costly = memory.index.is_some()
            && (usage.accesses > MOST_INDEXED_ACCESSES || usage.is_accessed_elsewhere);
        if !is_fixed && (usage.is_needed_whole || is_costly) {
            Location::Reg(self.address_register(memory))
        } else {
            as_location(memory)
        }
    }

    /// An address that is only known at run time is kept in the frame, for the debugger to find.
    pub(super) fn mark(&mut self, address: Value, local: Value) {
        let mut memory = self.memory(address);
        let is_indirect = memory.registers().any(|reg| reg != Reg::STACK);
        let local = self.number(local).expect("a mark has a constant") as u16;
        let op = Op::Mark { local, is_indirect };
        if is_indirect {
            let twin = (self.routine.insts()).find(|it| (it.op, it.origin) == (op, self.origin));
            memory = (twin.and_then(|twin| twin.source.memory()))
                .unwrap_or_else(|| Memory::frame(Anchor::Local(self.routine.slots.push(4)), 0));
            let pointer = self.operand(address);
            self.emit(Op::Move, Size::Long, pointer, memory);
        }
        self.emit(op, Size::Long, memory, Operand::None);
    }

    /// The memory some bytes further on, by whatever it takes.
    pub(super) fn displaced(&mut self, memory: Memory, bytes: i32) -> Memory {
        if let Some(moved) = memory
            .plus(bytes)
            .filter(|moved| self.stays_short(moved.displacement))
        {
            return moved;
        }
        let base = self.address_register(memory);
        Memory::at(base).plus(bytes).unwrap_or_else(|| {
            let sum = self.copy_of(Size::Long, base);
            self.emit(Op::Add, Size::Long, bytes, sum);
            Memory::at(sum)
        })
    }

    /// Whether an anchored constant is sure to fit a word once the anchor is placed, if it must.
    fn stays_short(&self, constant: Constant) -> bool {
        let is_within =
            |bytes: usize| usize::try_from(constant.offset).is_ok_and(|offset| offset <= bytes);
        match constant.anchor {
            Anchor::Zero => true,
            _ if constant.is_relocated => true,
            Anchor::Constant(id) => {
                let margin = self.around.placement.code_margin;
                is_within(self.around.module.globals[id].bytes.len())
                    || (1 - margin..margin).contains(&constant.offset)
            }
            Anchor::Local(slot) => is_within(self.routine.slots[slot] as usize),
            _ => constant.offset == 0,
        }
    }

    fn indexed(&mut self, memory: Memory, bytes: Value) -> Memory {
        let size = if self.ranges[bytes].fits_signed(16) {
            Size::Word
        } else {
            Size::Long
        };
        // A short address can be the displacement, and then the index is the base.
        if memory.base.is_none() && memory.displacement.is_short() {
            let base = self.recall(Computation::Index(bytes)).unwrap_or_else(|| {
                let index = self.low(bytes, size);
                let op = if size == Size::Word {
                    Op::Extend {
                        signed: true,
                        from: size,
                    }
                } else {
                    Op::Move
                };
                let base = self.compute(op, Size::Long, index);
                self.computed.push((Computation::Index(bytes), base));
                base
            });
            return Memory::based(base, memory.displacement);
        }
        let index = match self.low(bytes, size) {
            Operand::Reg(index) => index,
            other => self.copy_of(size, other),
        };
        let direct = Memory {
            index: Some((index, size)),
            ..memory
        };
        if memory.index.is_none() && direct.is_encodable() {
            return direct;
        }
        Memory {
            index: direct.index,
            ..Memory::at(self.address_register(memory))
        }
    }

    /// A register with the memory's address, which must not be changed.
    fn address_register(&mut self, memory: Memory) -> Reg {
        if let Location::Reg(base) = as_location(memory) {
            return base;
        }
        let result = self.routine.new_register();
        self.load_address(memory, result);
        result
    }

    /// Sums are spelt out, so that `to` can be any register or memory. Those that end up in an
    /// address register become `LEA` again later.
    pub(super) fn load_address(&mut self, memory: Memory, to: Reg) {
        match (memory.base, memory.index, memory.displacement.as_number()) {
            (None, ..) => self.emit(Op::Move, Size::Long, memory.displacement, to),
            (Some(base), None, Some(bytes)) if base != Reg::STACK => {
                self.emit(Op::Move, Size::Long, base, to);
                if bytes != 0 {
                    self.emit(Op::Add, Size::Long, bytes, to);
                }
            }
            (Some(base), Some((index, size)), Some(0)) => {
                self.emit(Op::Move, Size::Long, base, to);
                self.emit(
                    if size == Size::Word {
                        Op::AddOffset
                    } else {
                        Op::Add
                    },
                    Size::Long,
                    index,
                    to,
                );
            }
            _ => self.emit(Op::Lea, Size::Long, memory, to),
        }
    }
}

fn as_location(memory: Memory) -> Location {
    match memory.base {
        None => Location::Constant(memory.displacement),
        Some(base) if memory == Memory::at(base) => Location::Reg(base),
        Some(_) => Location::Address(memory),
    }
}
