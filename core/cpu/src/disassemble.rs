//! Machine code as text, in Motorola's syntax.

use crate::decode::decode;
use crate::instruction::{
    Binary, Bit, Extended, Form, Instruction, Mode, Operand, Operation, Shift, Size, Unary,
};

/// One instruction, disassembled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly {
    /// For example `move.w 4(a0,d1.w),-(sp)`.
    pub text: String,
    /// In bytes.
    pub length: u32,
    /// The 24-bit address that a branch, jump or call goes to, where the instruction alone tells.
    pub target: Option<u32>,
    pub flow: Flow,
}

/// Where execution goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To the target or to the next instruction.
    Branch,
    Jump,
    Call,
    Return,
    /// The bytes are not a whole, legal instruction.
    Illegal,
}

/// Disassembles the instruction that `code` begins with, which lies at `address`.
///
/// An illegal opcode, or one that `code` cuts short, comes back as data. The length is zero only if
/// `code` is empty.
///
/// ```
/// let branch = x4k_cpu::disassemble(0x2000, &[0x66, 0x10]);
/// assert_eq!(branch.text, "bne.s $2012");
/// assert_eq!((branch.length, branch.target), (2, Some(0x2012)));
/// ```
pub fn disassemble(address: u32, code: &[u8]) -> Disassembly {
    let data = |text, length| Disassembly {
        text,
        length,
        target: None,
        flow: Flow::Illegal,
    };
    let opcode = match *code {
        [] => return data(String::new(), 0),
        [byte] => return data(format!("dc.b ${byte:02x}"), 1),
        [0x4A, 0xFC, ..] => return data("illegal".into(), 2),
        [high, low, ..] => u16::from_be_bytes([high, low]),
    };
    let Some(instruction) = decode(opcode).filter(|found| found.length() as usize <= code.len())
    else {
        return data(format!("dc.w ${opcode:04x}"), 2);
    };

    let mut reader = Reader {
        instruction,
        address,
        code,
        position: 2,
        register_list: 0,
        named_address: None,
    };
    if instruction.operation == Operation::MoveMultiple {
        reader.register_list = reader.word();
    }
    let mut text = mnemonic(&instruction);
    let operands = [instruction.source, instruction.destination]
        .into_iter()
        .flatten();
    for (separator, operand) in [' ', ','].into_iter().zip(operands) {
        text.push(separator);
        text += &reader.operand(operand);
    }
    let flow = flow(instruction.operation);
    let target = reader.named_address.filter(|_| flow != Flow::Next);
    Disassembly {
        text,
        length: instruction.length(),
        target,
        flow,
    }
}

fn flow(operation: Operation) -> Flow {
    match operation {
        Operation::Branch(0) | Operation::Jump => Flow::Jump,
        Operation::Branch(_) | Operation::DecrementAndBranch(_) => Flow::Branch,
        Operation::BranchToSubroutine | Operation::JumpToSubroutine => Flow::Call,
        Operation::ReturnAndRestore
        | Operation::ReturnFromException
        | Operation::ReturnFromSubroutine => Flow::Return,
        _ => Flow::Next,
    }
}

fn mnemonic(instruction: &Instruction) -> String {
    const CONDITIONS: [&str; 16] = [
        "t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt",
        "le",
    ];
    let variant = match (
        instruction.operation,
        instruction.source,
        instruction.destination,
    ) {
        (Operation::Branch(0) | Operation::DecrementAndBranch(1), ..) => "ra",
        (
            Operation::Branch(condition)
            | Operation::DecrementAndBranch(condition)
            | Operation::Set(condition),
            ..,
        ) => CONDITIONS[usize::from(condition)],
        (Operation::Binary(_, Form::Immediate), ..) => "i",
        (Operation::Binary(_, Form::Quick), ..) => "q",
        (Operation::Binary(_, Form::ToAddressRegister), ..)
        | (
            Operation::Move,
            Some(Operand::Effective(..)),
            Some(Operand::Effective(Mode::AddressRegister, _)),
        ) => "a",
        _ => "",
    };
    let suffix = match (instruction.size, instruction.destination) {
        (_, Some(Operand::ShortBranch(_))) => ".s",
        (Some(Size::Byte), _) => ".b",
        (Some(Size::Word), _) => ".w",
        (Some(Size::Long), _) => ".l",
        (None, _) => "",
    };
    [stem(instruction.operation), variant, suffix].concat()
}

fn stem(operation: Operation) -> &'static str {
    match operation {
        Operation::Binary(Binary::Add, _) => "add",
        Operation::Binary(Binary::And, _) => "and",
        Operation::Binary(Binary::Compare, _) => "cmp",
        Operation::Binary(Binary::ExclusiveOr, _) => "eor",
        Operation::Binary(Binary::Or, _) => "or",
        Operation::Binary(Binary::Subtract, _) => "sub",
        Operation::Bit(Bit::Change) => "bchg",
        Operation::Bit(Bit::Clear) => "bclr",
        Operation::Bit(Bit::Set) => "bset",
        Operation::Bit(Bit::Test) => "btst",
        Operation::Branch(_) => "b",
        Operation::BranchToSubroutine => "bsr",
        Operation::Check => "chk",
        Operation::CompareMemory => "cmpm",
        Operation::DecrementAndBranch(_) => "db",
        Operation::DivideSigned => "divs",
        Operation::DivideUnsigned => "divu",
        Operation::Exchange => "exg",
        Operation::Extended(Extended::Add) => "addx",
        Operation::Extended(Extended::AddDecimal) => "abcd",
        Operation::Extended(Extended::Subtract) => "subx",
        Operation::Extended(Extended::SubtractDecimal) => "sbcd",
        Operation::Jump => "jmp",
        Operation::JumpToSubroutine => "jsr",
        Operation::Link => "link",
        Operation::LoadAddress => "lea",
        Operation::Move => "move",
        Operation::MoveMultiple => "movem",
        Operation::MovePeripheral => "movep",
        Operation::MoveQuick => "moveq",
        Operation::MultiplySigned => "muls",
        Operation::MultiplyUnsigned => "mulu",
        Operation::Nothing => "nop",
        Operation::PushAddress => "pea",
        Operation::Reset => "reset",
        Operation::ReturnAndRestore => "rtr",
        Operation::ReturnFromException => "rte",
        Operation::ReturnFromSubroutine => "rts",
        Operation::Set(_) => "s",
        Operation::Shift(Shift::ArithmeticLeft) => "asl",
        Operation::Shift(Shift::ArithmeticRight) => "asr",
        Operation::Shift(Shift::LogicalLeft) => "lsl",
        Operation::Shift(Shift::LogicalRight) => "lsr",
        Operation::Shift(Shift::RotateExtendedLeft) => "roxl",
        Operation::Shift(Shift::RotateExtendedRight) => "roxr",
        Operation::Shift(Shift::RotateLeft) => "rol",
        Operation::Shift(Shift::RotateRight) => "ror",
        Operation::SignExtend => "ext",
        Operation::Stop => "stop",
        Operation::Swap => "swap",
        Operation::Test => "tst",
        Operation::TestAndSet => "tas",
        Operation::Trap => "trap",
        Operation::TrapOnOverflow => "trapv",
        Operation::Unary(Unary::Clear) => "clr",
        Operation::Unary(Unary::Negate) => "neg",
        Operation::Unary(Unary::NegateDecimal) => "nbcd",
        Operation::Unary(Unary::NegateExtended) => "negx",
        Operation::Unary(Unary::Not) => "not",
        Operation::Unlink => "unlk",
    }
}

/// Turns one instruction's extension words into operands.
struct Reader<'a> {
    instruction: Instruction,
    address: u32,
    code: &'a [u8],
    position: usize,
    register_list: u16,
    named_address: Option<u32>,
}

impl Reader<'_> {
    fn word(&mut self) -> u16 {
        self.position += 2;
        u16::from_be_bytes([self.code[self.position - 2], self.code[self.position - 1]])
    }

    fn long(&mut self) -> u32 {
        u32::from(self.word()) << 16 | u32::from(self.word())
    }

    fn pc(&self) -> u32 {
        self.address.wrapping_add(self.position as u32)
    }

    fn name_address(&mut self, address: u32) -> String {
        let address = address % crate::ADDRESS_SPACE;
        self.named_address = Some(address);
        format!("${address:x}")
    }

    fn word_relative(&mut self) -> String {
        let address = self.pc().wrapping_add(self.word() as i16 as u32);
        self.name_address(address)
    }

    fn operand(&mut self, operand: Operand) -> String {
        match operand {
            Operand::Effective(mode, register) => self.effective(mode, register),
            Operand::Quick(value) => format!("#{value}"),
            Operand::ShortBranch(offset) => {
                self.name_address(self.pc().wrapping_add(offset as u32))
            }
            Operand::WordBranch => self.word_relative(),
            Operand::RegisterList => register_list(match self.instruction.destination {
                Some(Operand::Effective(Mode::PreDecrement, _)) => {
                    self.register_list.reverse_bits()
                }
                _ => self.register_list,
            }),
            Operand::ConditionCodes => "ccr".into(),
            Operand::StatusRegister => "sr".into(),
            Operand::UserStackPointer => "usp".into(),
        }
    }

    fn effective(&mut self, mode: Mode, register: u8) -> String {
        let base = register_name(register + 8);
        match mode {
            Mode::DataRegister => register_name(register).into(),
            Mode::AddressRegister => base.into(),
            Mode::Indirect => format!("({base})"),
            Mode::PostIncrement => format!("({base})+"),
            Mode::PreDecrement => format!("-({base})"),
            Mode::Displacement => format!("{}({base})", signed(self.word() as i16)),
            Mode::Indexed => {
                let word = self.word();
                format!("{}({base},{})", word as i8, index(word))
            }
            Mode::AbsoluteShort => {
                let word = self.word();
                self.name_address(word as i16 as u32);
                format!("${word:x}.w")
            }
            Mode::AbsoluteLong => {
                let long = self.long();
                self.name_address(long);
                format!("${long:x}.l")
            }
            Mode::PcDisplacement => self.word_relative() + "(pc)",
            Mode::PcIndexed => {
                let (pc, word) = (self.pc(), self.word());
                format!(
                    "${:x}(pc,{})",
                    pc.wrapping_add(word as i8 as u32),
                    index(word)
                )
            }
            Mode::Immediate => {
                let value = match (self.instruction.operation, self.instruction.size) {
                    (Operation::Link, _) => signed(self.word() as i16),
                    (Operation::Bit(_), _) => (self.word() as u8).to_string(),
                    (_, Some(Size::Byte)) => unsigned(u32::from(self.word() as u8)),
                    (_, Some(Size::Long)) => unsigned(self.long()),
                    _ => unsigned(self.word().into()),
                };
                format!("#{value}")
            }
        }
    }
}

fn register_name(number: u8) -> &'static str {
    const NAMES: [&str; 16] = [
        "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6",
        "sp",
    ];
    NAMES[usize::from(number)]
}

fn index(extension: u16) -> String {
    let size = if extension & 0x800 == 0 { 'w' } else { 'l' };
    format!("{}.{size}", register_name((extension >> 12) as u8))
}

fn unsigned(value: u32) -> String {
    if value < 10 {
        value.to_string()
    } else {
        format!("${value:x}")
    }
}

/// Small offsets read best in decimal, and large ones, being addresses, in hexadecimal.
fn signed(value: i16) -> String {
    match value {
        ..=-256 => format!("-${:x}", value.unsigned_abs()),
        256.. => format!("${value:x}"),
        _ => value.to_string(),
    }
}

/// Runs of registers, such as `d2-d4/a2`.
fn register_list(mask: u16) -> String {
    let numbers: Vec<u8> = (0..16).filter(|number| mask >> number & 1 != 0).collect();
    let runs: Vec<String> = numbers
        .chunk_by(|&previous, &next| next == previous + 1 && next != 8)
        .map(|run| match *run {
            [first, .., last] => format!("{}-{}", register_name(first), register_name(last)),
            _ => register_name(run[0]).into(),
        })
        .collect();
    if runs.is_empty() {
        "#0".into()
    } else {
        runs.join("/")
    }
}
