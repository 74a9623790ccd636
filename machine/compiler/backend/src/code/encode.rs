//! Machine words for instructions, each in its shortest encoding.

use super::{Anchor, Constant, Inst, Memory, Op, Operand, Reg, RegSet, Shift, Size, Step};

const ALTERNATE_FORM: u16 = 0x0100;
const JSR: u16 = 0x4E80;
const JMP: u16 = 0x4EC0;

/// One instruction's words.
#[derive(Clone, Copy, Default)]
pub struct Words {
    words: [u16; 5],
    len: usize,
    /// A bit for each word at which a relocated address starts.
    relocated: u8,
}

impl Words {
    pub fn as_slice(&self) -> &[u16] {
        &self.words[..self.len]
    }

    /// How many bytes into the instruction each relocated address is.
    pub fn relocations(self) -> impl Iterator<Item = usize> {
        let words = (0..self.len).filter(move |index| self.relocated >> index & 1 != 0);
        words.map(|index| 2 * index)
    }

    fn push(&mut self, word: u16) {
        self.words[self.len] = word;
        self.len += 1;
    }

    fn push_long(&mut self, long: i32, is_relocated: bool) {
        self.relocated |= u8::from(is_relocated) << self.len;
        self.push((long >> 16) as u16);
        self.push(long as u16);
    }
}

impl Inst {
    /// A call counts as if it could not be a short branch.
    pub fn bytes(&self) -> u32 {
        2 * Encoder::new(&|_| 0).inst(self).len as u32
    }
}

pub struct Encoder<'a> {
    address_of: &'a dyn Fn(Anchor) -> i32,
    words: Words,
}

/// A register's number in the upper register field.
fn upper(reg: Reg) -> u16 {
    (reg.0 as u16 & 7) << 9
}

fn size_field(size: Size) -> u16 {
    (size as u16) << 6
}

impl<'a> Encoder<'a> {
    pub fn new(address_of: &'a dyn Fn(Anchor) -> i32) -> Self {
        let mut words = Words::default();
        words.push(0);
        Self { address_of, words }
    }

    /// A jump to where the instruction would call.
    pub fn tail_call(mut self, inst: &Inst) -> Words {
        self.words.words[0] = JMP | self.operand(inst.source, Size::Long);
        self.words
    }

    /// The instruction must be legal, with real registers.
    pub fn inst(mut self, inst: &Inst) -> Words {
        self.words.words[0] = self.opcode(inst);
        self.words
    }

    /// Adds the extension words, and returns the first.
    fn opcode(&mut self, inst: &Inst) -> u16 {
        let &Inst {
            size,
            source,
            destination,
            ..
        } = inst;
        let target = upper(destination.reg().unwrap_or(Reg(0)));
        match inst.op {
            Op::Move => self.move_to(size, source, destination),
            Op::Lea => 0x41C0 | target | self.operand(source, size),
            Op::Add | Op::Sub => self.sum(inst),
            Op::AddOffset => 0xD0C0 | target | self.operand(source, Size::Word),
            Op::AddWithCarry => 0xD100 | target | size_field(size) | self.operand(source, size),
            Op::And => self.two_way(0xC000, 0x0200, inst),
            Op::Or => self.two_way(0x8000, 0x0000, inst),
            Op::Eor => match source {
                Operand::Reg(reg) => 0xB100 | upper(reg) | self.sized(destination, size),
                _ => self.immediate(0x0A00, inst),
            },
            Op::Compare if destination.is_address_register() => {
                self.on_address_register(0xB0C0, inst)
            }
            Op::Compare if source.number() == Some(0) => 0x4A00 | self.sized(destination, size),
            Op::Compare => self.two_way(0xB000, 0x0C00, inst),
            Op::Neg => 0x4400 | self.sized(destination, size),
            Op::Not => 0x4600 | self.sized(destination, size),
            Op::Swap => 0x4840 | self.operand(destination, size),
            Op::ExtendSign => 0x4840 + size_field(size) + self.operand(destination, size),
            Op::Shift(Shift::Left) if source.number() == Some(1) => {
                0xD000 | target | self.sized(destination, size)
            }
            Op::Shift(shift) => self.shift(shift, inst),
            Op::Bit(op) => {
                let number = source.reg().map_or(0x0800, |reg| 0x0100 | upper(reg));
                if let Some(bit) = source.number() {
                    self.words.push(bit as u16);
                }
                number | (op as u16) << 6 | self.operand(destination, size)
            }
            Op::Multiply { signed } => {
                0xC0C0 | u16::from(signed) << 8 | target | self.operand(source, Size::Word)
            }
            Op::Divide { signed } => {
                0x80C0 | u16::from(signed) << 8 | target | self.operand(source, Size::Word)
            }
            Op::Set(condition) => {
                0x50C0 | (condition as u16) << 8 | self.operand(destination, size)
            }
            Op::Trap(condition, _) => 0x6001 | (condition as u16) << 8,
            Op::CheckBounds(_) => 0x4180 | target | self.operand(source, Size::Word),
            Op::Call(_) => JSR | self.operand(source, size),
            Op::ReadStatus => 0x40C0 | self.operand(destination, size),
            Op::WriteStatus => 0x46C0 | self.operand(source, size),
            Op::Stop => {
                self.words.push(0x2000);
                0x4E72
            }
            Op::Push(registers) => self.transfer_registers(registers, Step::PreDecrement),
            Op::Pop(registers) => self.transfer_registers(registers, Step::PostIncrement),
            // The linker writes a dispatch with its table, and the others leave no code.
            Op::Dispatch
            | Op::Fence
            | Op::Mark { .. }
            | Op::Undefined
            | Op::Insert
            | Op::Extend { .. } => {
                self.words.len = 0;
                0
            }
        }
    }

    fn value(&self, constant: Constant) -> i32 {
        match constant.anchor {
            Anchor::Zero | Anchor::Spill(_) => constant.offset,
            anchor => (self.address_of)(anchor).wrapping_add(constant.offset),
        }
    }

    /// Adds the operand's extension words, and returns its mode and register fields.
    fn operand(&mut self, operand: Operand, size: Size) -> u16 {
        match operand {
            Operand::None => 0,
            Operand::Reg(reg) => reg.0 as u16,
            Operand::Immediate(constant) => {
                let value = self.value(constant);
                match size {
                    Size::Byte => self.words.push((value as u8).into()),
                    Size::Word => self.words.push(value as u16),
                    Size::Long => self.words.push_long(value, constant.is_relocated),
                }
                0o74
            }
            Operand::Memory(memory) => self.memory(memory),
        }
    }

    fn memory(&mut self, memory: Memory) -> u16 {
        let displacement = self.value(memory.displacement);
        let Some(base) = memory.base else {
            if memory.displacement.is_short() {
                self.words.push(displacement as u16);
                return 0o70;
            }
            self.words
                .push_long(displacement, memory.displacement.is_relocated);
            return 0o71;
        };
        let is_placed = matches!(memory.displacement.anchor, Anchor::Zero | Anchor::Spill(_));
        let mode = match (memory.step, memory.index) {
            (Step::PostIncrement, _) => 0o30,
            (Step::PreDecrement, _) => 0o40,
            (Step::None, Some((index, size))) => {
                self.words.push(
                    (index.0 as u16) << 12
                        | u16::from(size == Size::Long) << 11
                        | u16::from(displacement as u8),
                );
                0o60
            }
            (Step::None, None) if is_placed && displacement == 0 => 0o20,
            (Step::None, None) => {
                self.words.push(displacement as u16);
                0o50
            }
        };
        mode | base.0 as u16 & 7
    }

    fn sized(&mut self, operand: Operand, size: Size) -> u16 {
        size_field(size) | self.operand(operand, size)
    }

    fn move_to(&mut self, size: Size, source: Operand, destination: Operand) -> u16 {
        let number = source.number();
        match (source, destination) {
            (_, Operand::Reg(reg)) if reg.is_address() && number == Some(0) => {
                0x91C0 | upper(reg) | reg.0 as u16
            }
            (Operand::Immediate(address), Operand::Reg(reg)) if reg.is_address() => {
                0x41C0 | upper(reg) | self.memory(Memory::absolute(address))
            }
            (_, Operand::Reg(reg))
                if size == Size::Long
                    && let Some(quick) = number.and_then(|number| i8::try_from(number).ok()) =>
            {
                0x7000 | upper(reg) | u16::from(quick as u8)
            }
            // `CLR` reads before it writes.
            _ if number == Some(0)
                && destination.memory().is_none_or(|memory| !memory.volatile) =>
            {
                0x4200 | self.sized(destination, size)
            }
            _ => {
                let (from, to) = (self.operand(source, size), self.operand(destination, size));
                [0x1000, 0x3000, 0x2000][size as usize] | (to & 0o7) << 9 | (to & 0o70) << 3 | from
            }
        }
    }

    /// Adding a negative constant may become subtracting, so only N and Z mean anything after it.
    fn sum(&mut self, inst: &Inst) -> u16 {
        let is_sub = inst.op == Op::Sub;
        match (inst.source, inst.destination) {
            _ if let Some(number) = inst
                .source
                .number()
                .filter(|number| (1..=8).contains(&number.unsigned_abs())) =>
            {
                let form = if is_sub == (number > 0) {
                    ALTERNATE_FORM
                } else {
                    0
                };
                0x5000
                    | (number.unsigned_abs() as u16 & 7) << 9
                    | form
                    | self.sized(inst.destination, inst.size)
            }
            (Operand::Immediate(bytes), Operand::Reg(reg))
                if reg.is_address() && !is_sub && bytes.is_short() =>
            {
                0x41C0 | upper(reg) | self.memory(Memory::based(reg, bytes))
            }
            (_, Operand::Reg(reg)) if reg.is_address() => {
                self.on_address_register(if is_sub { 0x90C0 } else { 0xD0C0 }, inst)
            }
            _ if is_sub => self.two_way(0x9000, 0x0400, inst),
            _ => self.two_way(0xD000, 0x0600, inst),
        }
    }

    /// `ADDA`, `SUBA` and `CMPA`, whose word forms extend the source.
    fn on_address_register(&mut self, opcode: u16, inst: &Inst) -> u16 {
        let is_word = inst.size == Size::Word
            || matches!(inst.source, Operand::Immediate(constant) if constant.is_short());
        let (form, size) = if is_word {
            (0, Size::Word)
        } else {
            (ALTERNATE_FORM, Size::Long)
        };
        opcode
            | form
            | upper(inst.destination.reg().unwrap_or(Reg(0)))
            | self.operand(inst.source, size)
    }

    /// An operation that has forms to a data register, from one, and with a constant.
    fn two_way(&mut self, opcode: u16, with_constant: u16, inst: &Inst) -> u16 {
        match (inst.source, inst.destination) {
            (Operand::Immediate(_), _) => self.immediate(with_constant, inst),
            (source, Operand::Reg(reg)) => opcode | upper(reg) | self.sized(source, inst.size),
            (source, destination) => {
                opcode
                    | ALTERNATE_FORM
                    | upper(source.reg().unwrap_or(Reg(0)))
                    | self.sized(destination, inst.size)
            }
        }
    }

    fn immediate(&mut self, opcode: u16, inst: &Inst) -> u16 {
        self.operand(inst.source, inst.size);
        opcode | self.sized(inst.destination, inst.size)
    }

    fn shift(&mut self, shift: Shift, inst: &Inst) -> u16 {
        let opcode = match shift {
            Shift::RightSigned => 0xE000,
            Shift::Right => 0xE008,
            Shift::Left => 0xE108,
            Shift::RotateRight => 0xE018,
            Shift::RotateLeft => 0xE118,
        };
        let count = match inst.source {
            Operand::Reg(reg) => upper(reg) | 0x20,
            constant => (constant.number().unwrap_or(0) as u16 & 7) << 9,
        };
        opcode | count | self.sized(inst.destination, inst.size)
    }

    fn transfer_registers(&mut self, registers: RegSet, step: Step) -> u16 {
        let stack = Memory::stepping(Reg::STACK, step);
        let only = registers.iter().next().filter(|_| registers.len() == 1);
        match (only, step) {
            (Some(reg), Step::PreDecrement) => self.move_to(Size::Long, reg.into(), stack.into()),
            (Some(reg), _) => self.move_to(Size::Long, stack.into(), reg.into()),
            (None, Step::PreDecrement) => {
                self.words.push(registers.0.reverse_bits());
                0x48C0 | self.memory(stack)
            }
            (None, _) => {
                self.words.push(registers.0);
                0x4CC0 | self.memory(stack)
            }
        }
    }
}
