//! Copies and fills. Their loops are written in place: one is no longer than a call with its arguments.

use x4k_ir::Value;

use super::{Location, Selector};
use crate::code::{Anchor, Condition, Exit, Memory, Op, Operand, Reg, Size, Step};
use crate::placement::alignment;

/// Up to this many moves name their addresses; more go through `(An)+`.
const MOST_DIRECT_MOVES: u32 = 2;
/// A loop takes three words beside its move.
const MOST_UNROLLED_MOVES: u32 = 4;
const MOST_UNROLLED_HOT_MOVES: u32 = 8;
/// `DBRA` counts with a word.
const MOST_WORD_ROUNDS: u32 = 0x1_0000;

/// `count` moves of one size, then the smaller ones that finish the job.
struct Pieces {
    size: Size,
    count: u32,
    tail: Vec<Size>,
}

impl Pieces {
    fn new(bytes: u32, widest: Size) -> Self {
        let rest = bytes % widest.bytes() as u32;
        let tail = [Size::Word, Size::Byte]
            .into_iter()
            .filter(|size| rest & size.bytes() as u32 != 0)
            .collect();
        Self {
            size: widest,
            count: bytes / widest.bytes() as u32,
            tail,
        }
    }

    fn len(&self) -> u32 {
        self.count + self.tail.len() as u32
    }

    fn sizes(&self) -> impl Iterator<Item = Size> {
        std::iter::repeat_n(self.size, self.count as usize).chain(self.tail.iter().copied())
    }
}

impl Selector<'_> {
    pub(super) fn copy(&mut self, to: Value, from: Value, bytes: u32, align: u32) {
        let (from, to) = (self.memory(from), self.memory(to));
        let is_even = align == 2 || self.is_even(from) && self.is_even(to);
        let pieces = Pieces::new(bytes, if is_even { Size::Long } else { Size::Byte });
        self.transfer(from.into(), to, &pieces);
    }

    pub(super) fn fill(&mut self, to: Value, value: Value, count: u32, align: u32) {
        if matches!(self.locations[value], Location::Undefined) {
            return;
        }
        let (size, to) = (self.size(value), self.memory(to));
        let (source, widest) = match self.number(value) {
            Some(number) if align == 2 || size > Size::Byte || self.is_even(to) => {
                let repeated = (number as u32 & size.mask()) * (u32::MAX / size.mask());
                ((repeated as i32).into(), Size::Long)
            }
            _ => (self.operand(value), size),
        };
        self.transfer(
            source,
            to,
            &Pieces::new(count.saturating_mul(size.bytes() as u32), widest),
        );
    }

    /// Whether the address is even whatever the program does.
    fn is_even(&self, memory: Memory) -> bool {
        let anchor_is_even = match memory.displacement.anchor {
            Anchor::Constant(id) => alignment(&self.around.module.globals[id]) == 2,
            _ => true,
        };
        anchor_is_even
            && memory.displacement.offset % 2 == 0
            && memory.registers().all(|reg| reg == Reg::STACK)
    }

    /// A source in memory advances with the destination; any other is repeated.
    fn transfer(&mut self, source: Operand, to: Memory, pieces: &Pieces) {
        let piece_of = |source: Operand, size: Size| {
            source
                .number()
                .map_or(source, |number| size.signed(number).into())
        };
        if pieces.len() <= MOST_DIRECT_MOVES {
            let mut offset = 0;
            for size in pieces.sizes() {
                let source = source.memory().map_or(piece_of(source, size), |from| {
                    self.displaced(from, offset).into()
                });
                let to = self.displaced(to, offset);
                self.emit(Op::Move, size, source, to);
                offset += size.bytes();
            }
            return;
        }

        let is_hot = self.heat().is_hot();
        let source = match source {
            Operand::Memory(from) => self.cursor(from).into(),
            // `CLR` needs no register, but it reads before it writes.
            Operand::Immediate(_)
                if source.number() != Some(0)
                    || is_hot && pieces.count > MOST_UNROLLED_HOT_MOVES =>
            {
                self.copy_of(pieces.size, piece_of(source, pieces.size))
                    .into()
            }
            _ => source,
        };
        let to = self.cursor(to);
        if pieces.count
            <= if is_hot && pieces.size > Size::Byte {
                MOST_UNROLLED_HOT_MOVES
            } else {
                MOST_UNROLLED_MOVES
            }
        {
            for _ in 0..pieces.count {
                self.emit(Op::Move, pieces.size, source, to);
            }
        } else {
            self.repeat(pieces.count, |selector| {
                selector.emit(Op::Move, pieces.size, source, to)
            });
        }
        for &size in &pieces.tail {
            self.emit(Op::Move, size, source, to);
        }
    }

    fn cursor(&mut self, memory: Memory) -> Memory {
        let pointer = self.routine.new_register();
        self.load_address(memory, pointer);
        Memory::stepping(pointer, Step::PostIncrement)
    }

    fn repeat(&mut self, rounds: u32, body: impl FnOnce(&mut Self)) {
        let (size, first, last) = if rounds <= MOST_WORD_ROUNDS {
            (Size::Word, rounds - 1, -1)
        } else {
            (Size::Long, rounds, 0)
        };
        let counter = self.copy_of(size, size.signed(first as i32));
        let heat = self.heat();
        let (again, done) = (self.new_block(heat.in_loop()), self.new_block(heat));
        self.end_block(Exit::Jump(again));
        self.current = again;
        body(self);
        self.emit(Op::Add, size, -1, counter);
        self.emit(Op::Compare, size, last, counter);
        self.end_block(Exit::Branch {
            condition: Condition::NotEqual,
            then: again,
            otherwise: done,
        });
        self.current = done;
    }
}
