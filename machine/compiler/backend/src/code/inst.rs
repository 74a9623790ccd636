//! Instructions, and what each reads and writes.

use x4k_ir::{MessageId, OriginId};

use super::{Anchor, Constant, Lanes, Memory, Operand, Reg, RegSet, RoutineId, Size, Step};

/// The 68000's conditions, numbered as it encodes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Always = 0,
    Never = 1,
    Higher = 2,
    LowerOrSame = 3,
    HigherOrSame = 4,
    Lower = 5,
    NotEqual = 6,
    Equal = 7,
    Plus = 10,
    Minus = 11,
    GreaterOrEqual = 12,
    Less = 13,
    Greater = 14,
    LessOrEqual = 15,
}

impl Condition {
    pub const fn negated(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::Higher => Self::LowerOrSame,
            Self::LowerOrSame => Self::Higher,
            Self::HigherOrSame => Self::Lower,
            Self::Lower => Self::HigherOrSame,
            Self::NotEqual => Self::Equal,
            Self::Equal => Self::NotEqual,
            Self::Plus => Self::Minus,
            Self::Minus => Self::Plus,
            Self::GreaterOrEqual => Self::Less,
            Self::Less => Self::GreaterOrEqual,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
        }
    }

    pub const fn flags(self) -> Lanes {
        match self {
            Self::Always | Self::Never => Lanes::NONE,
            Self::NotEqual | Self::Equal | Self::Plus | Self::Minus => Lanes::SIGN_FLAGS,
            _ => Lanes::FLAGS,
        }
    }
}

impl From<x4k_ir::Condition> for Condition {
    fn from(condition: x4k_ir::Condition) -> Self {
        use x4k_ir::Condition as Ir;
        match condition {
            Ir::Eq => Self::Equal,
            Ir::Ne => Self::NotEqual,
            Ir::LtU => Self::Lower,
            Ir::LeU => Self::LowerOrSame,
            Ir::GtU => Self::Higher,
            Ir::GeU => Self::HigherOrSame,
            Ir::LtS => Self::Less,
            Ir::LeS => Self::LessOrEqual,
            Ir::GtS => Self::Greater,
            Ir::GeS => Self::GreaterOrEqual,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    Right,
    RightSigned,
    RotateLeft,
    RotateRight,
}

/// Numbered as the 68000 encodes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    Test = 0,
    Change = 1,
    Clear = 2,
    Set = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub arguments: Lanes,
    pub results: RegSet,
    /// Includes the results.
    pub clobbers: RegSet,
}

/// An operation stands for all its encodings: `Add` may become `ADDQ`, `ADDA`, `ADDI` or `LEA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Until registers are allocated, a register's bits above the size become undefined.
    Move,
    /// A move that keeps the bits above. Only until registers are allocated.
    Insert,
    /// From one size to the instruction's. Only until registers are allocated.
    Extend {
        signed: bool,
        from: Size,
    },
    /// Gives a register any value. Only until registers are allocated.
    Undefined,
    Lea,
    Add,
    /// Adds a sign-extended word to all of an address register.
    AddOffset,
    AddWithCarry,
    Sub,
    And,
    Or,
    Eor,
    Compare,
    Neg,
    Not,
    Swap,
    /// `EXT`: from half the size.
    ExtendSign,
    /// A constant count is 1 to 8.
    Shift(Shift),
    /// The bit's number is less than the size has bits.
    Bit(BitOp),
    /// Word by word, giving a long.
    Multiply {
        signed: bool,
    },
    /// Long by word, giving the remainder above the quotient.
    Divide {
        signed: bool,
    },
    Set(Condition),
    /// Panics if the condition holds, by a short branch to an odd address.
    Trap(Condition, MessageId),
    /// `CHK`: panics unless the destination is between 0 and the source.
    CheckBounds(MessageId),
    /// Of the source's address.
    Call(Call),
    /// Jumps through the block's table by the word in the destination, which it destroys.
    Dispatch,
    ReadStatus,
    WriteStatus,
    Stop,
    Fence,
    /// A fence, from which on a local is at the source's address, or at the one that is kept there.
    Mark {
        local: u16,
        is_indirect: bool,
    },
    Push(RegSet),
    Pop(RegSet),
}

impl Op {
    pub const fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::And | Self::Or | Self::Eor)
    }

    pub const fn is_panic_site(self) -> bool {
        matches!(self, Self::Trap(..) | Self::CheckBounds(_))
    }

    /// Whether memory may be read or changed in ways that the operands do not show.
    pub const fn is_barrier(self) -> bool {
        matches!(
            self,
            Self::Call(_)
                | Self::ReadStatus
                | Self::WriteStatus
                | Self::Stop
                | Self::Fence
                | Self::Mark { .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub size: Size,
    pub source: Operand,
    pub destination: Operand,
    pub origin: Option<OriginId>,
}

impl Inst {
    pub fn new(
        op: Op,
        size: Size,
        source: impl Into<Operand>,
        destination: impl Into<Operand>,
    ) -> Self {
        Self {
            op,
            size,
            source: source.into(),
            destination: destination.into(),
            origin: None,
        }
    }

    pub fn unary(op: Op, size: Size, destination: impl Into<Operand>) -> Self {
        Self::new(op, size, Operand::None, destination)
    }

    pub fn bare(op: Op) -> Self {
        Self::unary(op, Size::Word, Operand::None)
    }

    pub fn call(callee: RoutineId, call: Call) -> Self {
        let address = Memory::absolute(Constant::at(Anchor::Routine(callee)));
        Self::new(Op::Call(call), Size::Long, address, Operand::None)
    }

    /// Another instruction for the same place in the source.
    pub fn with(
        &self,
        op: Op,
        size: Size,
        source: impl Into<Operand>,
        destination: impl Into<Operand>,
    ) -> Self {
        Self {
            origin: self.origin,
            ..Self::new(op, size, source, destination)
        }
    }

    /// What must be equal for one copy to serve two places. A panic must still name its own line.
    pub fn identity(&self) -> Self {
        Self {
            origin: self
                .origin
                .filter(|_| self.op.is_panic_site() || matches!(self.op, Op::Mark { .. })),
            ..*self
        }
    }

    /// The routine that it calls directly.
    pub fn callee(&self) -> Option<RoutineId> {
        match (self.op, self.source.memory()?.displacement.anchor) {
            (Op::Call(_), Anchor::Routine(callee)) if self.source.registers().next().is_none() => {
                Some(callee)
            }
            _ => None,
        }
    }

    /// The source and destination of a move between registers.
    pub fn as_copy(&self) -> Option<(Reg, Reg)> {
        match (self.op, self.source, self.destination) {
            (Op::Move, Operand::Reg(from), Operand::Reg(to)) => Some((from, to)),
            _ => None,
        }
    }

    /// How much of the source is read, unless only its address is.
    pub fn source_read(&self) -> Option<Size> {
        match self.op {
            Op::Lea | Op::Call(_) | Op::Mark { .. } => None,
            Op::Extend { from, .. } => Some(from),
            Op::AddOffset | Op::Multiply { .. } | Op::Divide { .. } => Some(Size::Word),
            Op::Shift(_) | Op::Bit(_) => Some(Size::Byte),
            _ => Some(self.size),
        }
    }

    pub fn destination_read(&self) -> Option<Size> {
        match self.op {
            Op::Move
            | Op::Extend { .. }
            | Op::Undefined
            | Op::Lea
            | Op::Set(_)
            | Op::ReadStatus => None,
            Op::Multiply { .. } => Some(Size::Word),
            Op::ExtendSign if self.size == Size::Long => Some(Size::Word),
            Op::ExtendSign => Some(Size::Byte),
            _ => Some(self.size),
        }
    }

    pub fn writes_destination(&self) -> bool {
        !matches!(
            self.op,
            Op::Compare | Op::Bit(BitOp::Test) | Op::CheckBounds(_)
        )
    }

    pub fn written_register(&self) -> Option<Reg> {
        self.destination.reg().filter(|_| self.writes_destination())
    }

    pub fn written_memory(&self) -> Option<Memory> {
        self.destination
            .memory()
            .filter(|_| self.writes_destination())
    }

    /// The memory that its operands read or write.
    pub fn accesses(&self) -> impl Iterator<Item = (Memory, Size)> + use<> {
        let source = self.source.memory().zip(self.source_read());
        source
            .into_iter()
            .chain(self.destination.memory().map(|memory| (memory, self.size)))
    }

    pub fn may_change(&self, memory: &Memory, size: Size) -> bool {
        if self.op.is_barrier() {
            return !memory.is_private();
        }
        self.written_memory()
            .is_some_and(|written| written.may_overlap(self.size, memory, size))
    }

    /// Whether it changes a register that the address is made from.
    pub fn moves_address(&self, memory: &Memory) -> bool {
        let mut changed = self
            .written_register()
            .into_iter()
            .chain(self.stepped_registers());
        changed.any(|reg| memory.registers().any(|used| used == reg))
    }

    pub fn mentions(&self, reg: Reg) -> bool {
        self.source.mentions(reg) || self.destination.mentions(reg)
    }

    /// Visits each register that its operands read, and how much of it.
    pub fn for_each_read(&self, mut visit: impl FnMut(Reg, Size)) {
        for (operand, read) in [
            (&self.source, self.source_read()),
            (&self.destination, self.destination_read()),
        ] {
            match (operand, read) {
                (Operand::Reg(reg), Some(size)) => visit(*reg, size),
                (Operand::Memory(memory), _) => {
                    if let Some(base) = memory.base {
                        visit(base, Size::Long);
                    }
                    if let Some((index, size)) = memory.index {
                        visit(index, size);
                    }
                }
                _ => {}
            }
        }
    }

    /// The registers that `(An)+` and `-(An)` change.
    pub fn stepped_registers(&self) -> impl Iterator<Item = Reg> + use<> {
        let stepped = |operand: Operand| {
            operand
                .memory()
                .filter(|memory| memory.step != Step::None)?
                .base
        };
        [stepped(self.source), stepped(self.destination)]
            .into_iter()
            .flatten()
    }

    /// Whether it matters even if nothing reads the register and the flags that it writes.
    pub fn has_side_effects(&self) -> bool {
        self.op.is_barrier()
            || self.op.is_panic_site()
            || matches!(self.op, Op::Dispatch | Op::Push(_) | Op::Pop(_))
            || self.written_memory().is_some()
            || !self.source.is_plain()
            || !self.destination.is_plain()
    }

    pub fn flags_read(&self) -> Lanes {
        match self.op {
            Op::Set(condition) | Op::Trap(condition, _) => condition.flags(),
            _ => Lanes::NONE,
        }
    }

    /// With a virtual destination, this is the answer for a data register.
    pub fn changes_flags(&self) -> bool {
        match self.op {
            Op::Undefined
            | Op::Lea
            | Op::Set(_)
            | Op::Trap(..)
            | Op::ReadStatus
            | Op::Fence
            | Op::Mark { .. } => false,
            Op::Compare => true,
            _ => !self.destination.is_address_register(),
        }
    }

    /// What it reads, once registers are allocated.
    pub fn lanes_read(&self) -> Lanes {
        let mut lanes = self.flags_read();
        self.for_each_read(|reg, size| lanes |= Lanes::of(reg, size));
        if let Op::Call(call) = self.op {
            lanes |= call.arguments;
        }
        lanes
    }

    /// What it changes, once registers are allocated.
    pub fn lanes_written(&self) -> Lanes {
        let mut lanes = if self.changes_flags() {
            Lanes::FLAGS
        } else {
            Lanes::NONE
        };
        if let Some(reg) = self.written_register() {
            lanes |= Lanes::changed(reg, self.size);
        }
        for reg in self.stepped_registers() {
            lanes |= Lanes::whole(reg);
        }
        if let Op::Call(Call {
            clobbers: registers,
            ..
        })
        | Op::Pop(registers) = self.op
        {
            lanes |= Lanes::all_of(registers);
        }
        lanes
    }

    /// How many bytes it adds to the stack.
    pub fn stack_growth(&self) -> i32 {
        match (self.op, self.destination) {
            (Op::Push(registers), _) => 4 * registers.len() as i32,
            (Op::Pop(registers), _) => -4 * registers.len() as i32,
            (Op::Add, Operand::Reg(Reg::STACK)) => -self.source.number().unwrap_or(0),
            _ => 0,
        }
    }
}
