//! What each opcode means. The interpreter and the disassembler both start from here, so they agree
//! on which opcodes are legal and how long each instruction is.

use crate::instruction::{
    Binary, Bit, Extended, Form, Instruction, Mode, Operand, Operation, Shift, Size, Unary,
};

impl Mode {
    const fn bit(self) -> Modes {
        1 << self as u16
    }
}

/// A set of modes. The names are the categories of Motorola's manual.
type Modes = u16;
const ANY: Modes = 0xFFF;
const DATA: Modes = ANY & !Mode::AddressRegister.bit();
const ALTERABLE: Modes = Mode::PcDisplacement.bit() - 1;
const DATA_ALTERABLE: Modes = DATA & ALTERABLE;
const MEMORY_ALTERABLE: Modes = DATA_ALTERABLE & !Mode::DataRegister.bit();
const CONTROL: Modes = DATA
    & !(Mode::DataRegister.bit()
        | Mode::PostIncrement.bit()
        | Mode::PreDecrement.bit()
        | Mode::Immediate.bit());

const IMMEDIATE: Operand = Operand::Effective(Mode::Immediate, 4);
const BYTE: Option<Size> = Some(Size::Byte);
const WORD: Option<Size> = Some(Size::Word);
const LONG: Option<Size> = Some(Size::Long);

/// The instruction that `opcode` begins, if the 68000 has one.
pub fn decode(opcode: u16) -> Option<Instruction> {
    let opcode = Opcode(opcode);
    match opcode.0 >> 12 {
        0x0 => opcode.immediate_or_bit(),
        0x1 => opcode.move_of(BYTE),
        0x2 => opcode.move_of(LONG),
        0x3 => opcode.move_of(WORD),
        0x4 => opcode.miscellaneous(),
        0x5 => opcode.quick_or_conditional(),
        0x6 => opcode.branch(),
        0x7 if !opcode.direction() => two(
            Operation::MoveQuick,
            None,
            Operand::Quick(opcode.0 as i8),
            opcode.upper(Mode::DataRegister),
        ),
        0x8 => opcode.or_line(),
        0x9 => opcode.arithmetic(Binary::Subtract, Extended::Subtract),
        0xB => opcode.compare_line(),
        0xC => opcode.and_line(),
        0xD => opcode.arithmetic(Binary::Add, Extended::Add),
        0xE => opcode.shift(),
        _ => None,
    }
}

fn bare(operation: Operation) -> Option<Instruction> {
    Some(Instruction {
        operation,
        size: None,
        source: None,
        destination: None,
    })
}

fn one(operation: Operation, size: Option<Size>, operand: Operand) -> Option<Instruction> {
    Some(Instruction {
        operation,
        size,
        source: None,
        destination: Some(operand),
    })
}

fn two(
    operation: Operation,
    size: Option<Size>,
    source: Operand,
    destination: Operand,
) -> Option<Instruction> {
    Some(Instruction {
        operation,
        size,
        source: Some(source),
        destination: Some(destination),
    })
}

/// Address registers have no byte operations.
fn sized(modes: Modes, size: Option<Size>) -> Modes {
    if size == BYTE { modes & DATA } else { modes }
}

#[derive(Clone, Copy)]
struct Opcode(u16);

impl Opcode {
    fn size(self) -> Option<Size> {
        [BYTE, WORD, LONG, None][usize::from(self.0 >> 6 & 3)]
    }

    fn direction(self) -> bool {
        self.0 & 0x100 != 0
    }

    fn mode_field(self) -> u16 {
        self.0 >> 3 & 7
    }

    fn upper_field(self) -> u8 {
        (self.0 >> 9 & 7) as u8
    }

    fn condition(self) -> u8 {
        (self.0 >> 8 & 15) as u8
    }

    fn lower(self, mode: Mode) -> Operand {
        Operand::Effective(mode, (self.0 & 7) as u8)
    }

    fn upper(self, mode: Mode) -> Operand {
        Operand::Effective(mode, self.upper_field())
    }

    fn quick(self) -> Operand {
        Operand::Quick(match self.upper_field() {
            0 => 8,
            count => count as i8,
        })
    }

    fn effective(self, allowed: Modes) -> Option<Operand> {
        let mode = Mode::from_fields(self.0)?;
        (allowed & mode.bit() != 0).then(|| self.lower(mode))
    }

    fn immediate_or_bit(self) -> Option<Instruction> {
        if self.direction() {
            return match self.mode_field() {
                1 => self.move_peripheral(),
                _ => self.bit(self.upper(Mode::DataRegister), DATA),
            };
        }
        let binary = match self.upper_field() {
            0 => Binary::Or,
            1 => Binary::And,
            2 => Binary::Subtract,
            3 => Binary::Add,
            4 => return self.bit(IMMEDIATE, DATA & !Mode::Immediate.bit()),
            5 => Binary::ExclusiveOr,
            6 => Binary::Compare,
            _ => return None,
        };
        let is_logic = matches!(binary, Binary::Or | Binary::And | Binary::ExclusiveOr);
        let destination = match self.0 & 0xFF {
            0x3C if is_logic => Operand::ConditionCodes,
            0x7C if is_logic => Operand::StatusRegister,
            _ => self.effective(DATA_ALTERABLE)?,
        };
        two(
            Operation::Binary(binary, Form::Immediate),
            Some(self.size()?),
            IMMEDIATE,
            destination,
        )
    }

    fn bit(self, number: Operand, testable: Modes) -> Option<Instruction> {
        let bit = [Bit::Test, Bit::Change, Bit::Clear, Bit::Set][usize::from(self.0 >> 6 & 3)];
        let allowed = if bit == Bit::Test {
            testable
        } else {
            DATA_ALTERABLE
        };
        two(Operation::Bit(bit), None, number, self.effective(allowed)?)
    }

    fn move_peripheral(self) -> Option<Instruction> {
        let size = if self.0 & 0x40 == 0 { WORD } else { LONG };
        let (register, memory) = (
            self.upper(Mode::DataRegister),
            self.lower(Mode::Displacement),
        );
        match self.0 & 0x80 {
            0 => two(Operation::MovePeripheral, size, memory, register),
            _ => two(Operation::MovePeripheral, size, register, memory),
        }
    }

    fn move_of(self, size: Option<Size>) -> Option<Instruction> {
        let destination_fields = Self(self.0 >> 3 & 0o70 | u16::from(self.upper_field()));
        let destination = destination_fields.effective(sized(ALTERABLE, size))?;
        two(
            Operation::Move,
            size,
            self.effective(sized(ANY, size))?,
            destination,
        )
    }

    fn miscellaneous(self) -> Option<Instruction> {
        use Operation::{Check, LoadAddress, Move, MoveMultiple};
        let size = self.size();
        let data_register = self.lower(Mode::DataRegister);
        let unary = |unary| {
            one(
                Operation::Unary(unary),
                size,
                self.effective(DATA_ALTERABLE)?,
            )
        };
        let transfer_size = if self.0 & 0x40 == 0 { WORD } else { LONG };
        match (self.0 >> 8 & 15, size) {
            (_, LONG) if self.direction() => two(
                Check,
                WORD,
                self.effective(DATA)?,
                self.upper(Mode::DataRegister),
            ),
            (_, None) if self.direction() => two(
                LoadAddress,
                None,
                self.effective(CONTROL)?,
                self.upper(Mode::AddressRegister),
            ),
            (0x0, None) => two(
                Move,
                WORD,
                Operand::StatusRegister,
                self.effective(DATA_ALTERABLE)?,
            ),
            (0x0, _) => unary(Unary::NegateExtended),
            (0x2, Some(_)) => unary(Unary::Clear),
            (0x4, None) => two(Move, WORD, self.effective(DATA)?, Operand::ConditionCodes),
            (0x4, _) => unary(Unary::Negate),
            (0x6, None) => two(Move, WORD, self.effective(DATA)?, Operand::StatusRegister),
            (0x6, _) => unary(Unary::Not),
            (0x8, BYTE) => unary(Unary::NegateDecimal),
            (0x8, WORD) if self.mode_field() == 0 => one(Operation::Swap, None, data_register),
            (0x8, WORD) => one(Operation::PushAddress, None, self.effective(CONTROL)?),
            (0x8, _) if self.mode_field() == 0 => {
                one(Operation::SignExtend, transfer_size, data_register)
            }
            (0x8, _) => {
                let memory = self.effective(CONTROL & ALTERABLE | Mode::PreDecrement.bit())?;
                two(MoveMultiple, transfer_size, Operand::RegisterList, memory)
            }
            (0xA, None) => one(Operation::TestAndSet, None, self.effective(DATA_ALTERABLE)?),
            (0xA, _) => one(Operation::Test, size, self.effective(DATA_ALTERABLE)?),
            (0xC, LONG | None) => {
                let memory = self.effective(CONTROL | Mode::PostIncrement.bit())?;
                two(MoveMultiple, transfer_size, memory, Operand::RegisterList)
            }
            (0xE, WORD) => self.system(),
            (0xE, LONG) => one(Operation::JumpToSubroutine, None, self.effective(CONTROL)?),
            (0xE, None) => one(Operation::Jump, None, self.effective(CONTROL)?),
            _ => None,
        }
    }

    fn system(self) -> Option<Instruction> {
        let register = self.lower(Mode::AddressRegister);
        match self.0 & 0xFF {
            0x40..=0x4F => one(Operation::Trap, None, Operand::Quick(self.0 as i8 & 15)),
            0x50..=0x57 => two(Operation::Link, None, register, IMMEDIATE),
            0x58..=0x5F => one(Operation::Unlink, None, register),
            0x60..=0x67 => two(Operation::Move, LONG, register, Operand::UserStackPointer),
            0x68..=0x6F => two(Operation::Move, LONG, Operand::UserStackPointer, register),
            0x70 => bare(Operation::Reset),
            0x71 => bare(Operation::Nothing),
            0x72 => one(Operation::Stop, None, IMMEDIATE),
            0x73 => bare(Operation::ReturnFromException),
            0x75 => bare(Operation::ReturnFromSubroutine),
            0x76 => bare(Operation::TrapOnOverflow),
            0x77 => bare(Operation::ReturnAndRestore),
            _ => None,
        }
    }

    fn quick_or_conditional(self) -> Option<Instruction> {
        match self.size() {
            None if self.mode_field() == 1 => two(
                Operation::DecrementAndBranch(self.condition()),
                None,
                self.lower(Mode::DataRegister),
                Operand::WordBranch,
            ),
            None => one(
                Operation::Set(self.condition()),
                None,
                self.effective(DATA_ALTERABLE)?,
            ),
            size => {
                let binary = if self.direction() {
                    Binary::Subtract
                } else {
                    Binary::Add
                };
                let destination = self.effective(sized(ALTERABLE, size))?;
                two(
                    Operation::Binary(binary, Form::Quick),
                    size,
                    self.quick(),
                    destination,
                )
            }
        }
    }

    fn branch(self) -> Option<Instruction> {
        let operation = match self.condition() {
            1 => Operation::BranchToSubroutine,
            condition => Operation::Branch(condition),
        };
        match self.0 as i8 {
            0 => one(operation, WORD, Operand::WordBranch),
            offset => one(operation, BYTE, Operand::ShortBranch(offset)),
        }
    }

    fn or_line(self) -> Option<Instruction> {
        match (self.direction(), self.size(), self.mode_field()) {
            (false, None, _) => self.multiply_or_divide(Operation::DivideUnsigned),
            (true, None, _) => self.multiply_or_divide(Operation::DivideSigned),
            (true, BYTE, 0 | 1) => self.extended(Extended::SubtractDecimal),
            _ => self.binary(Binary::Or, DATA, MEMORY_ALTERABLE),
        }
    }

    fn and_line(self) -> Option<Instruction> {
        let exchange = |upper, lower| {
            two(
                Operation::Exchange,
                None,
                self.upper(upper),
                self.lower(lower),
            )
        };
        match (self.direction(), self.size(), self.mode_field()) {
            (false, None, _) => self.multiply_or_divide(Operation::MultiplyUnsigned),
            (true, None, _) => self.multiply_or_divide(Operation::MultiplySigned),
            (true, BYTE, 0 | 1) => self.extended(Extended::AddDecimal),
            (true, WORD, 0) => exchange(Mode::DataRegister, Mode::DataRegister),
            (true, WORD, 1) => exchange(Mode::AddressRegister, Mode::AddressRegister),
            (true, LONG, 1) => exchange(Mode::DataRegister, Mode::AddressRegister),
            _ => self.binary(Binary::And, DATA, MEMORY_ALTERABLE),
        }
    }

    fn compare_line(self) -> Option<Instruction> {
        match (self.direction(), self.size(), self.mode_field()) {
            (true, size @ Some(_), 1) => two(
                Operation::CompareMemory,
                size,
                self.lower(Mode::PostIncrement),
                self.upper(Mode::PostIncrement),
            ),
            (true, Some(_), _) => self.binary(Binary::ExclusiveOr, DATA, DATA_ALTERABLE),
            _ => self.binary(Binary::Compare, ANY, 0),
        }
    }

    fn arithmetic(self, binary: Binary, extended: Extended) -> Option<Instruction> {
        match (self.direction(), self.size(), self.mode_field()) {
            (true, Some(_), 0 | 1) => self.extended(extended),
            _ => self.binary(binary, ANY, MEMORY_ALTERABLE),
        }
    }

    fn binary(self, binary: Binary, sources: Modes, destinations: Modes) -> Option<Instruction> {
        let register = self.upper(Mode::DataRegister);
        match (self.direction(), self.size()) {
            (is_long, None) => two(
                Operation::Binary(binary, Form::ToAddressRegister),
                if is_long { LONG } else { WORD },
                self.effective(sources)?,
                self.upper(Mode::AddressRegister),
            ),
            (false, size) => {
                let source = self.effective(sized(sources, size))?;
                two(
                    Operation::Binary(binary, Form::ToDataRegister),
                    size,
                    source,
                    register,
                )
            }
            (true, size) => {
                let destination = self.effective(destinations)?;
                two(
                    Operation::Binary(binary, Form::FromDataRegister),
                    size,
                    register,
                    destination,
                )
            }
        }
    }

    fn extended(self, extended: Extended) -> Option<Instruction> {
        let mode = if self.mode_field() == 0 {
            Mode::DataRegister
        } else {
            Mode::PreDecrement
        };
        two(
            Operation::Extended(extended),
            self.size(),
            self.lower(mode),
            self.upper(mode),
        )
    }

    fn multiply_or_divide(self, operation: Operation) -> Option<Instruction> {
        two(
            operation,
            WORD,
            self.effective(DATA)?,
            self.upper(Mode::DataRegister),
        )
    }

    fn shift(self) -> Option<Instruction> {
        const SHIFTS: [[Shift; 2]; 4] = [
            [Shift::ArithmeticRight, Shift::ArithmeticLeft],
            [Shift::LogicalRight, Shift::LogicalLeft],
            [Shift::RotateExtendedRight, Shift::RotateExtendedLeft],
            [Shift::RotateRight, Shift::RotateLeft],
        ];
        let operation = |kind: usize| {
            Some(Operation::Shift(
                SHIFTS.get(kind)?[usize::from(self.direction())],
            ))
        };
        if self.size().is_none() {
            return one(
                operation(self.upper_field().into())?,
                WORD,
                self.effective(MEMORY_ALTERABLE)?,
            );
        }
        let count = if self.0 & 0x20 == 0 {
            self.quick()
        } else {
            self.upper(Mode::DataRegister)
        };
        two(
            operation(usize::from(self.mode_field() & 3))?,
            self.size(),
            count,
            self.lower(Mode::DataRegister),
        )
    }
}
