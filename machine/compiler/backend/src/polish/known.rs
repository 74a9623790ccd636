//! What is known at a point in the code about the registers and memory.

use x4k_ir::Table;

use crate::code::{Exit, Inst, Label, Lanes, Op, Operand, Reg, Routine, Shift, Size};

/// More settled instructions than this are seldom of use.
const MOST_SETTLED: usize = 12;

/// The bits of a register that are known to be 0, and to be 1.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Bits {
    pub zeros: u32,
    pub ones: u32,
}

impl Bits {
    fn of(number: i32) -> Self {
        Self {
            zeros: !number as u32,
            ones: number as u32,
        }
    }

    fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self {
            zeros: change(self.zeros),
            ones: change(self.ones),
        }
    }

    /// Whether the bits under `mask` are those of `number`.
    pub fn matches(self, number: i32, mask: u32) -> bool {
        (self.zeros & !number as u32 | self.ones & number as u32) & mask == mask
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Known {
    bits: [Bits; 16],
    /// Instructions that would change nothing but the flags if they ran now.
    settled: Vec<Inst>,
}

/// What is known at the start of each block in `order`.
pub fn analyse(routine: &Routine, order: &[Label]) -> Table<Label, Option<Known>> {
    let mut at_start: Table<Label, Option<Known>> = Table::filled(routine.blocks.len(), None);
    let mut is_stale = Table::filled(routine.blocks.len(), false);
    (at_start[Routine::ENTRY], is_stale[Routine::ENTRY]) = (Some(Known::default()), true);
    while is_stale.values().any(|&is_stale| is_stale) {
        for &label in order {
            if !std::mem::take(&mut is_stale[label]) {
                continue;
            }
            let mut known = at_start[label].clone().unwrap_or_default();
            let block = &routine.blocks[label];
            block.insts.iter().for_each(|inst| known.apply(inst));
            if let Exit::Count { counter, .. } = block.exit {
                known.apply(&Inst::new(Op::Sub, Size::Word, 1, counter));
            }
            for target in block.exit.targets() {
                is_stale[target] |= match &mut at_start[target] {
                    Some(earlier) => earlier.keep_common(&known),
                    empty => empty.replace(known.clone()).is_none(),
                };
            }
        }
    }
    at_start
}

/// Whether running `inst` could change what `fact` reads or has written.
pub fn disturbs(inst: &Inst, fact: &Inst) -> bool {
    let lanes = (fact.lanes_read() | fact.lanes_written()) - Lanes::FLAGS;
    inst.lanes_written().overlaps(lanes)
        || fact
            .accesses()
            .any(|(memory, size)| inst.may_change(&memory, size))
}

impl Known {
    /// Returns whether anything was lost.
    fn keep_common(&mut self, other: &Self) -> bool {
        let (bits, count) = (self.bits, self.settled.len());
        for (mine, theirs) in self.bits.iter_mut().zip(other.bits) {
            *mine = Bits {
                zeros: mine.zeros & theirs.zeros,
                ones: mine.ones & theirs.ones,
            };
        }
        self.settled.retain(|fact| other.settled.contains(fact));
        bits != self.bits || count != self.settled.len()
    }

    pub fn bits(&self, operand: Operand) -> Bits {
        match operand {
            Operand::Reg(reg) => self.bits[reg.index()],
            _ => operand.number().map_or(Bits::default(), Bits::of),
        }
    }

    /// Whether the instruction would change nothing but the flags.
    pub fn is_settled(&self, inst: &Inst) -> bool {
        let mask = if inst.destination.is_address_register() {
            u32::MAX
        } else {
            inst.size.mask()
        };
        let bits = self.bits(inst.destination);
        match (inst.op, inst.source.number()) {
            _ if !inst.source.is_plain() || !inst.destination.is_plain() => false,
            (Op::Move, Some(number)) if bits.matches(number, mask) => true,
            (Op::And, Some(number)) => bits.matches(0, mask & !number as u32),
            (Op::ExtendSign, _) => bits.matches(0, mask & !(mask >> (inst.size.bits() / 2 + 1))),
            (Op::Move | Op::Lea, _) => self.settled.contains(&inst.identity()),
            _ => false,
        }
    }

    /// A register whose low part equals the operand.
    pub fn register_holding(&self, operand: Operand, size: Size) -> Option<Reg> {
        if let Some(number) = operand.number() {
            return (0..15)
                .map(Reg)
                .find(|reg| self.bits[reg.index()].matches(number, size.mask()));
        }
        self.settled.iter().find_map(|fact| {
            let is_wanted =
                fact.op == Op::Move && fact.source.narrowed(fact.size, size) == Some(operand);
            let is_stored =
                fact.op == Op::Move && fact.destination.narrowed(fact.size, size) == Some(operand);
            fact.destination
                .reg()
                .filter(|_| is_wanted)
                .or(fact.source.reg().filter(|_| is_stored))
        })
    }

    pub fn apply(&mut self, inst: &Inst) {
        let result = self.result(inst);
        for reg in inst.lanes_written().registers().iter() {
            let old = self.bits[reg.index()];
            let is_destination = inst.destination == reg.into();
            let mask = if is_destination && reg.is_data() {
                inst.size.mask()
            } else {
                u32::MAX
            };
            let new = if is_destination {
                result
            } else {
                Bits::default()
            };
            self.bits[reg.index()] = Bits {
                zeros: old.zeros & !mask | new.zeros & mask,
                ones: old.ones & !mask | new.ones & mask,
            };
        }
        if let (Op::CheckBounds(_), Some(bound), Operand::Reg(reg)) =
            (inst.op, inst.source.number(), inst.destination)
        {
            self.bits[reg.index()].zeros |= 0xFFFF & !((bound as u32 + 1).next_power_of_two() - 1);
        }

        self.settled.retain(|fact| !disturbs(inst, fact));
        let feeds_itself = inst
            .destination
            .reg()
            .is_some_and(|reg| inst.source.mentions(reg));
        if matches!(inst.op, Op::Move | Op::Lea)
            && inst.source.is_plain()
            && inst.destination.is_plain()
            && !feeds_itself
        {
            self.settle(inst);
        }
    }

    fn settle(&mut self, inst: &Inst) {
        let (source, destination) = (inst.source, inst.destination);
        let is_numeric = source.number().is_some() && destination.reg().is_some();
        if is_numeric || source.memory().is_some() && destination.memory().is_some() {
            return;
        }
        self.settled.push(inst.identity());
        // Moving a word back to an address register would extend it.
        let extends = source.is_address_register() && inst.size != Size::Long;
        if inst.op == Op::Move && !extends && !matches!(source, Operand::Immediate(_)) {
            self.settled
                .push(Inst::new(Op::Move, inst.size, destination, source));
        }
        self.settled
            .drain(..self.settled.len().saturating_sub(MOST_SETTLED));
    }

    /// The bits that the instruction leaves in its destination, within its size.
    fn result(&self, inst: &Inst) -> Bits {
        let (size, source, old) = (
            inst.size,
            self.bits(inst.source),
            self.bits(inst.destination),
        );
        let extended = |bits: Bits, from: Size| bits.map(|mask| from.signed(mask as i32) as u32);
        let highest = |bits: Bits| u64::from(!bits.zeros & size.mask());
        match (inst.op, inst.source.number()) {
            (Op::Move, _) => extended(source, size),
            _ if inst.destination.is_address_register() => Bits::default(),
            (Op::And, _) => Bits {
                zeros: old.zeros | source.zeros,
                ones: old.ones & source.ones,
            },
            (Op::Or, _) => Bits {
                zeros: old.zeros & source.zeros,
                ones: old.ones | source.ones,
            },
            (Op::Eor, _) => Bits {
                zeros: old.zeros & source.zeros,
                ones: 0,
            },
            (Op::Add, _) => Bits {
                zeros: !((highest(old) + highest(source) + 1).next_power_of_two() - 1) as u32,
                ones: 0,
            },
            (Op::Swap, _) => old.map(|mask| mask.rotate_left(16)),
            (Op::ExtendSign, _) => extended(
                old,
                if size == Size::Long {
                    Size::Word
                } else {
                    Size::Byte
                },
            ),
            (Op::Shift(Shift::Left), Some(count)) => Bits {
                zeros: !(!old.zeros << count),
                ones: old.ones << count,
            },
            (Op::Shift(Shift::Right), Some(count)) => Bits {
                zeros: !(highest(old) as u32 >> count),
                ones: (old.ones & size.mask()) >> count,
            },
            _ => Bits::default(),
        }
    }
}
