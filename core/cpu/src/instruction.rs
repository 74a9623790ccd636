//! The vocabulary of decoded instructions.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Long,
}

/// An addressing mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    DataRegister,
    AddressRegister,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displacement,
    Indexed,
    AbsoluteShort,
    AbsoluteLong,
    PcDisplacement,
    PcIndexed,
    Immediate,
}

impl Mode {
    /// Decodes the mode and register fields in the low six bits.
    #[inline]
    pub fn from_fields(fields: u16) -> Option<Self> {
        Some(match (fields >> 3 & 7, fields & 7) {
            (0, _) => Self::DataRegister,
            (1, _) => Self::AddressRegister,
            (2, _) => Self::Indirect,
            (3, _) => Self::PostIncrement,
            (4, _) => Self::PreDecrement,
            (5, _) => Self::Displacement,
            (6, _) => Self::Indexed,
            (_, 0) => Self::AbsoluteShort,
            (_, 1) => Self::AbsoluteLong,
            (_, 2) => Self::PcDisplacement,
            (_, 3) => Self::PcIndexed,
            (_, 4) => Self::Immediate,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A mode and its register's number.
    Effective(Mode, u8),
    /// A number held in the opcode.
    Quick(i8),
    ShortBranch(i8),
    WordBranch,
    RegisterList,
    ConditionCodes,
    StatusRegister,
    UserStackPointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Compare,
    And,
    Or,
    ExclusiveOr,
}

/// The encodings of a [`Binary`] operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    ToDataRegister,
    ToAddressRegister,
    FromDataRegister,
    Immediate,
    Quick,
}

/// Arithmetic that takes in the extend flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extended {
    Add,
    Subtract,
    AddDecimal,
    SubtractDecimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Clear,
    Negate,
    NegateExtended,
    NegateDecimal,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit {
    Test,
    Change,
    Clear,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    ArithmeticRight,
    ArithmeticLeft,
    LogicalRight,
    LogicalLeft,
    RotateExtendedRight,
    RotateExtendedLeft,
    RotateRight,
    RotateLeft,
}

/// Conditions are the opcode's four-bit field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary(Binary, Form),
    Bit(Bit),
    Branch(u8),
    BranchToSubroutine,
    Check,
    CompareMemory,
    DecrementAndBranch(u8),
    DivideSigned,
    DivideUnsigned,
    Exchange,
    Extended(Extended),
    Jump,
    JumpToSubroutine,
    Link,
    LoadAddress,
    Move,
    MoveMultiple,
    MovePeripheral,
    MoveQuick,
    MultiplySigned,
    MultiplyUnsigned,
    Nothing,
    PushAddress,
    Reset,
    ReturnAndRestore,
    ReturnFromException,
    ReturnFromSubroutine,
    Set(u8),
    Shift(Shift),
    SignExtend,
    Stop,
    Swap,
    Test,
    TestAndSet,
    Trap,
    TrapOnOverflow,
    Unary(Unary),
    Unlink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub operation: Operation,
    /// Absent where the assembly language writes none.
    pub size: Option<Size>,
    pub source: Option<Operand>,
    /// Also the only operand of an instruction that has one.
    pub destination: Option<Operand>,
}

impl Instruction {
    /// The length in bytes, opcode included.
    pub fn length(&self) -> u32 {
        let extension = |operand| match operand {
            Some(Operand::Effective(mode, _)) => match mode {
                Mode::DataRegister
                | Mode::AddressRegister
                | Mode::Indirect
                | Mode::PostIncrement
                | Mode::PreDecrement => 0,
                Mode::AbsoluteLong => 4,
                Mode::Immediate if self.size == Some(Size::Long) => 4,
                _ => 2,
            },
            Some(Operand::WordBranch | Operand::RegisterList) => 2,
            _ => 0,
        };
        2 + extension(self.source) + extension(self.destination)
    }
}
