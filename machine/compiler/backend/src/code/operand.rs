//! Operands: registers, constants and the addressing modes.

use x4k_ir::{GlobalId, Type};

use super::{FrameSlot, Reg, RoutineId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Byte,
    Word,
    Long,
}

impl Size {
    pub const fn of(ty: Type) -> Self {
        match ty {
            Type::I8 => Self::Byte,
            Type::I16 => Self::Word,
            Type::I32 | Type::Ptr => Self::Long,
        }
    }

    pub const fn bytes(self) -> i32 {
        1 << self as u32
    }

    pub const fn bits(self) -> u32 {
        8 << self as u32
    }

    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// Extends the sign of a number of this size.
    pub const fn signed(self, value: i32) -> i32 {
        let spare = 32 - self.bits();
        value << spare >> spare
    }

    pub const fn doubled(self) -> Option<Self> {
        match self {
            Self::Byte => Some(Self::Word),
            Self::Word => Some(Self::Long),
            Self::Long => None,
        }
    }
}

/// An address that is not known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// A plain number. Variables and assets are placed before any code is chosen, so their
    /// addresses are numbers too, unless the program is relocatable.
    Zero,
    /// In a relocatable program, the start of the variables, which the assets follow.
    Data,
    Routine(RoutineId),
    Constant(GlobalId),
    InitialValues,
    /// From the stack pointer to a local whose address the program may hold.
    Local(FrameSlot),
    /// From the stack pointer to a virtual register that lives in memory.
    Spill(FrameSlot),
    /// From the stack pointer to the arguments above the return address.
    Arguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub anchor: Anchor,
    pub offset: i32,
    /// The loader adds the program's address to it. Any other anchor fits a sign-extended word.
    pub is_relocated: bool,
}

impl Constant {
    pub const fn number(offset: i32) -> Self {
        Self::at(Anchor::Zero).plus(offset)
    }

    pub const fn at(anchor: Anchor) -> Self {
        Self {
            anchor,
            offset: 0,
            is_relocated: false,
        }
    }

    pub fn as_number(self) -> Option<i32> {
        (self.anchor == Anchor::Zero).then_some(self.offset)
    }

    pub const fn plus(self, bytes: i32) -> Self {
        Self {
            offset: self.offset.wrapping_add(bytes),
            ..self
        }
    }

    /// Whether it fits a sign-extended word.
    pub fn is_short(self) -> bool {
        self.as_number()
            .map_or(!self.is_relocated, |number| i16::try_from(number).is_ok())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    None,
    PostIncrement,
    PreDecrement,
}

/// The memory at `base + index + displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub base: Option<Reg>,
    /// A word is sign-extended.
    pub index: Option<(Reg, Size)>,
    pub displacement: Constant,
    pub step: Step,
    pub volatile: bool,
}

impl Memory {
    pub const fn absolute(displacement: Constant) -> Self {
        Self {
            base: None,
            index: None,
            displacement,
            step: Step::None,
            volatile: false,
        }
    }

    pub const fn based(base: Reg, displacement: Constant) -> Self {
        Self {
            base: Some(base),
            ..Self::absolute(displacement)
        }
    }

    pub const fn at(base: Reg) -> Self {
        Self::based(base, Constant::number(0))
    }

    pub const fn stepping(base: Reg, step: Step) -> Self {
        Self {
            step,
            ..Self::at(base)
        }
    }

    pub const fn frame(anchor: Anchor, offset: i32) -> Self {
        Self::based(Reg::STACK, Constant::at(anchor).plus(offset))
    }

    pub fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        self.base.into_iter().chain(self.index.map(|(reg, _)| reg))
    }

    /// Whether the 68000 has an addressing mode for it.
    pub fn is_encodable(&self) -> bool {
        let number = self.displacement.as_number();
        match (self.base, self.index, self.step) {
            (None, None, Step::None) => true,
            (Some(_), None, Step::None) => self.displacement.is_short(),
            (Some(_), Some(_), Step::None) => {
                number.is_some_and(|bytes| i8::try_from(bytes).is_ok())
            }
            (Some(_), None, _) => number == Some(0),
            _ => false,
        }
    }

    /// The memory some bytes further on, if the same addressing mode reaches it.
    pub fn plus(self, bytes: i32) -> Option<Self> {
        let moved = Self {
            displacement: self.displacement.plus(bytes),
            ..self
        };
        moved.is_encodable().then_some(moved)
    }

    /// Whether accessing it twice is the same as accessing it once.
    pub fn is_plain(&self) -> bool {
        !self.volatile && self.step == Step::None
    }

    /// Whether nothing but an instruction that names it can change it.
    pub fn is_private(&self) -> bool {
        matches!(
            self.displacement.anchor,
            Anchor::Spill(_) | Anchor::Constant(_)
        )
    }

    /// Whether two accesses could touch the same byte, given that their registers do not change
    /// between them.
    pub fn may_overlap(&self, size: Size, other: &Self, other_size: Size) -> bool {
        let (mine, theirs) = (self.displacement, other.displacement);
        if self.step != Step::None || other.step != Step::None {
            return !self.is_private() && !other.is_private();
        }
        if (self.base, self.index, mine.anchor) == (other.base, other.index, theirs.anchor) {
            let distance = theirs.offset.wrapping_sub(mine.offset);
            return -other_size.bytes() < distance && distance < size.bytes();
        }
        let is_fixed = |memory: &Self| {
            memory.index.is_none() && memory.base.is_none_or(|base| base == Reg::STACK)
        };
        !(self.is_private() || other.is_private() || is_fixed(self) && is_fixed(other))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    None,
    Reg(Reg),
    /// A number is sign-extended from the size at which it is used.
    Immediate(Constant),
    Memory(Memory),
}

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    pub fn number(self) -> Option<i32> {
        match self {
            Self::Immediate(constant) => constant.as_number(),
            _ => None,
        }
    }

    pub fn memory(self) -> Option<Memory> {
        match self {
            Self::Memory(memory) => Some(memory),
            _ => None,
        }
    }

    pub fn is_data_register(self) -> bool {
        self.reg().is_some_and(Reg::is_data)
    }

    pub fn is_address_register(self) -> bool {
        self.reg().is_some_and(Reg::is_address)
    }

    pub fn is_plain(self) -> bool {
        self.memory().is_none_or(|memory| memory.is_plain())
    }

    pub fn registers(self) -> impl Iterator<Item = Reg> {
        let pair = match self {
            Self::Reg(reg) => [Some(reg), None],
            Self::Memory(memory) => [memory.base, memory.index.map(|(reg, _)| reg)],
            Self::None | Self::Immediate(_) => [None, None],
        };
        pair.into_iter().flatten()
    }

    pub fn mentions(self, reg: Reg) -> bool {
        self.registers().any(|mentioned| mentioned == reg)
    }

    pub fn rename(&mut self, mut replace: impl FnMut(Reg) -> Reg) {
        match self {
            Self::Reg(reg) => *reg = replace(*reg),
            Self::Memory(memory) => {
                memory.base = memory.base.map(&mut replace);
                memory.index = memory.index.map(|(reg, size)| (replace(reg), size));
            }
            Self::None | Self::Immediate(_) => {}
        }
    }

    /// The low part of an operand of size `from`.
    pub fn narrowed(self, from: Size, to: Size) -> Option<Self> {
        match self {
            _ if from == to => Some(self),
            _ if from < to || !self.is_plain() => None,
            Self::Memory(memory) => memory.plus(from.bytes() - to.bytes()).map(Self::Memory),
            Self::Immediate(constant) => Some(to.signed(constant.as_number()?).into()),
            Self::Reg(_) | Self::None => Some(self),
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        Self::Immediate(Constant::number(number))
    }
}

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Self {
        Self::Immediate(constant)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Self {
        Self::Memory(memory)
    }
}
