//! Follows values from memory through the CPU's registers, an instruction at a time.

use std::ops::Range;

use x4k_console::Console;
use x4k_console::cpu::instruction::{Binary, Bit, Mode, Operand, Operation, Size, Unary};
use x4k_console::cpu::{ADDRESS_MASK, Cpu, decode};

use crate::effect::Effect;

/// D0 to D7, then A0 to A7.
const REGISTERS: usize = 16;
const A0: usize = 8;

/// A value was read from `address` by the instruction that began at `clock`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub address: u32,
    pub clock: u64,
}

#[derive(Clone, Copy)]
enum Location {
    Register(usize),
    /// With the address register that led to it.
    Memory(u32, Option<usize>),
    /// A constant, or the status register.
    Elsewhere,
}

/// Finds an instruction's operands, given the registers as they were before it.
struct Operands<'a> {
    console: &'a Console,
    registers: [u32; REGISTERS],
    /// Of the next extension word.
    position: u32,
    bytes: u32,
}

impl Operands<'_> {
    fn word(&mut self) -> u32 {
        self.position = self.position.wrapping_add(2);
        let word = self.console.peek_word(self.position.wrapping_sub(2));
        word.unwrap_or(0) as i16 as u32
    }

    fn indexed(&mut self, base: u32) -> u32 {
        const LONG_INDEX: u32 = 1 << 11;
        let extension = self.word();
        let index = match self.registers[extension as usize >> 12 & 15] {
            index if extension & LONG_INDEX != 0 => index,
            index => index as i16 as u32,
        };
        (base.wrapping_add(index)).wrapping_add(extension as i8 as u32)
    }

    fn locate(&mut self, operand: Option<Operand>) -> Location {
        let Some(Operand::Effective(mode, number)) = operand else {
            return Location::Elsewhere;
        };
        let (number, pc) = (usize::from(number), self.position);
        let base = self.registers[A0 + number];
        let step = if number == 7 {
            self.bytes.max(2)
        } else {
            self.bytes
        };
        let address = match mode {
            Mode::DataRegister => return Location::Register(number),
            Mode::AddressRegister => return Location::Register(A0 + number),
            Mode::Immediate => {
                self.position = pc.wrapping_add(self.bytes.max(2));
                return Location::Elsewhere;
            }
            Mode::Indirect => base,
            Mode::PostIncrement => {
                self.registers[A0 + number] = base.wrapping_add(step);
                base
            }
            Mode::PreDecrement => {
                self.registers[A0 + number] = base.wrapping_sub(step);
                base.wrapping_sub(step)
            }
            Mode::Displacement => base.wrapping_add(self.word()),
            Mode::Indexed => self.indexed(base),
            Mode::AbsoluteShort => self.word(),
            Mode::AbsoluteLong => self.word() << 16 | self.word() & 0xFFFF,
            Mode::PcDisplacement => pc.wrapping_add(self.word()),
            Mode::PcIndexed => self.indexed(pc),
        };
        let is_based = (Mode::Indirect as u8..=Mode::Indexed as u8).contains(&(mode as u8));
        Location::Memory(address & ADDRESS_MASK, is_based.then_some(A0 + number))
    }

    /// The registers that `movem` names, each with its place in memory.
    fn list(&mut self, memory: Option<Operand>) -> Vec<(Location, Location)> {
        let mask = self.word() as u16;
        let is_descending = matches!(memory, Some(Operand::Effective(Mode::PreDecrement, _)));
        let Location::Memory(mut address, base) = self.locate(memory) else {
            return Vec::new();
        };
        let pair = |bit: usize| {
            let (register, step) = match is_descending {
                true => (REGISTERS - 1 - bit, self.bytes.wrapping_neg()),
                false => (bit, self.bytes),
            };
            let here = Location::Memory(address, base);
            address = address.wrapping_add(step) & ADDRESS_MASK;
            (Location::Register(register), here)
        };
        let bits = (0..REGISTERS).filter(|bit| mask >> bit & 1 != 0);
        bits.map(pair).collect()
    }
}

/// Where the value in each register came from. Arithmetic keeps that of its first operand.
#[derive(Default)]
pub(super) struct Flow {
    before: Option<Cpu>,
    registers: [Option<Source>; REGISTERS],
    /// What the last instruction wrote to memory or read from the asset bank, and whether it copied
    /// that straight from memory.
    used: Vec<(Range<u32>, Option<Source>, bool)>,
}

impl Flow {
    /// Takes in the step that has just run.
    pub fn follow(&mut self, console: &Console) {
        self.used.clear();
        if let Some(before) = self.before.replace(console.cpu().clone())
            && Effect::since(&before, console).is_instruction()
        {
            self.execute(&before, console);
        }
    }

    /// None unless the last instruction used this byte. A constant has no source.
    pub fn source_of(&self, address: u32) -> Option<Option<Source>> {
        let mut used = self.used.iter();
        let (bytes, source, is_copy) = used.find(|(bytes, ..)| bytes.contains(&address))?;
        let offset = if *is_copy { address - bytes.start } else { 0 };
        Some(source.map(|source| Source {
            address: source.address + offset,
            ..source
        }))
    }

    /// What is read from the asset bank comes from where its pointer did. What is read from a chip
    /// or from the firmware's tables is nobody's request.
    fn source(&self, location: Location, clock: u64, console: &Console) -> Option<Source> {
        let layout = console.layout();
        match location {
            Location::Register(number) => self.registers[number],
            Location::Memory(address, base) if layout.assets.contains(&address) => {
                self.registers[base?]
            }
            Location::Memory(address, _) if address < layout.ram.end => {
                Some(Source { address, clock })
            }
            _ => None,
        }
    }

    fn execute(&mut self, before: &Cpu, console: &Console) {
        let Some(instruction) = console.peek_word(before.pc).and_then(decode) else {
            return;
        };
        let bytes = match instruction.size {
            Some(Size::Long) => 4,
            Some(Size::Word) => 2,
            Some(Size::Byte) | None => 1,
        };
        let mut operands = Operands {
            console,
            registers: std::array::from_fn(|index| [before.d, before.a][index / 8][index % 8]),
            position: before.pc.wrapping_add(2),
            bytes,
        };
        let moves = match (instruction.source, instruction.destination) {
            (Some(Operand::RegisterList), memory) => operands.list(memory),
            (memory, Some(Operand::RegisterList)) => {
                let pairs = operands.list(memory).into_iter();
                pairs.map(|(register, memory)| (memory, register)).collect()
            }
            (source, destination) => vec![(operands.locate(source), operands.locate(destination))],
        };
        for (from, to) in moves {
            let source = |location| self.source(location, before.clock, console);
            let (given, held) = (source(from), source(to));
            for (location, source) in [(from, given), (to, held)] {
                if let Location::Memory(address, _) = location
                    && console.layout().assets.contains(&address)
                {
                    self.used.push((address..address + bytes, source, false));
                }
            }
            let result = match instruction.operation {
                Operation::Move | Operation::MoveMultiple => given,
                Operation::Exchange => {
                    if let Location::Register(number) = from {
                        self.registers[number] = held;
                    }
                    given
                }
                Operation::Binary(Binary::Compare, _)
                | Operation::Bit(Bit::Test)
                | Operation::CompareMemory
                | Operation::Test
                | Operation::Check => continue,
                Operation::LoadAddress => match from {
                    Location::Memory(_, Some(base)) => self.registers[base],
                    _ => None,
                },
                Operation::MoveQuick | Operation::Unary(Unary::Clear) | Operation::Set(_) => None,
                _ => held.or(given),
            };
            match to {
                Location::Register(number) => self.registers[number] = result,
                Location::Memory(address, _) => {
                    let is_copy = matches!(from, Location::Memory(..));
                    (self.used).push((address..address + bytes, result, is_copy));
                }
                Location::Elsewhere => {}
            }
        }
    }
}
