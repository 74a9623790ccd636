//! Which operands each instruction accepts.

use super::{BitOp, Class, Inst, Op, Operand, Reg, Size};

/// What kind of operand something is, or could become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    None,
    Data,
    Address,
    /// A virtual register, which may still get either class.
    Virtual,
    Immediate,
    Memory,
}

impl From<Class> for Shape {
    fn from(class: Class) -> Self {
        match class {
            Class::Data => Self::Data,
            Class::Address => Self::Address,
        }
    }
}

impl Operand {
    pub fn shape(self) -> Shape {
        match self {
            Self::None => Shape::None,
            Self::Reg(reg) if reg.is_virtual() => Shape::Virtual,
            Self::Reg(reg) if reg.is_data() => Shape::Data,
            Self::Reg(_) => Shape::Address,
            Self::Immediate(_) => Shape::Immediate,
            Self::Memory(_) => Shape::Memory,
        }
    }
}

impl Inst {
    pub fn is_legal(&self) -> bool {
        // Until registers are allocated, a byte can pass through an address register as a word.
        let is_byte_in_address_register =
            |operand: Operand, size| size == Some(Size::Byte) && operand.is_address_register();
        let is_real = |operand: Operand| operand.shape() != Shape::Virtual;
        let needs_widening = is_real(self.source)
            && is_real(self.destination)
            && (is_byte_in_address_register(self.source, self.source_read())
                || is_byte_in_address_register(self.destination, Some(self.size)));
        !needs_widening && self.accepts(self.source.shape(), self.destination.shape())
    }

    /// The instruction with `value` in place of a register that it only reads, if that is legal.
    pub fn substituted(&self, reg: Reg, value: Operand, size: Size) -> Option<Self> {
        let mut result = *self;
        if self.source == reg.into() && !self.destination.mentions(reg) {
            result.source = value.narrowed(size, self.source_read()?)?;
        } else if self.destination == reg.into()
            && !self.source.mentions(reg)
            && !self.writes_destination()
        {
            result.destination = value.narrowed(size, self.size)?;
            // In memory, only a byte's bits can be tested.
            if let (Op::Bit(BitOp::Test), Some(bit), Operand::Memory(memory)) =
                (self.op, self.source.number(), result.destination)
                && memory.is_plain()
            {
                result = self.with(
                    self.op,
                    Size::Byte,
                    bit % 8,
                    memory.plus(self.size.bytes() - 1 - bit / 8)?,
                );
            }
        } else {
            return None;
        }
        result.is_legal().then_some(result)
    }

    /// Whether its operation and size can be had with such operands.
    pub fn accepts(&self, source: Shape, destination: Shape) -> bool {
        use Shape::{Address, Data, Immediate, Memory, Virtual};
        if source == Virtual {
            return self.accepts(Data, destination) || self.accepts(Address, destination);
        }
        if destination == Virtual {
            return self.accepts(source, Data) || self.accepts(source, Address);
        }
        let is_byte = self.size == Size::Byte;
        match (self.op, source, destination) {
            (_, _, Immediate) => false,
            (Op::Move, Address, Memory) | (Op::Move, Memory, Address) => !is_byte,
            (Op::Move | Op::Undefined, ..) => true,
            (Op::Insert, _, Data | Memory) => source != Address || !is_byte,
            (Op::Extend { .. }, Immediate, _) => false,
            (Op::Extend { .. }, _, Data) => true,
            (Op::Extend { signed, from }, _, Address) => signed && from == Size::Word,
            (Op::Lea | Op::AddOffset, _, Address) => true,
            (Op::Add | Op::Sub, Address, Data) | (Op::Add | Op::Sub, _, Address) => !is_byte,
            (Op::Compare, Address, Data) => !is_byte,
            // `CMPA` compares all 32 bits, whatever its size.
            (Op::Compare, _, Address) => self.size == Size::Long,
            (Op::Compare, Immediate, Memory) => true,
            (
                Op::Add | Op::Sub | Op::And | Op::Or | Op::Compare,
                Data | Immediate | Memory,
                Data,
            ) => true,
            (Op::Add | Op::Sub | Op::And | Op::Or | Op::Eor, Data | Immediate, Memory) => true,
            (Op::Eor | Op::Shift(_) | Op::Bit(_), Data | Immediate, Data) => true,
            (Op::Bit(_), Data | Immediate, Memory) => is_byte,
            (Op::AddWithCarry, Data, Data) => true,
            (Op::Neg | Op::Not | Op::Set(_), _, Data | Memory) => true,
            (Op::Swap | Op::ExtendSign | Op::Dispatch | Op::ReadStatus, _, Data) => true,
            (
                Op::Multiply { .. } | Op::Divide { .. } | Op::CheckBounds(_),
                Data | Immediate | Memory,
                Data,
            ) => true,
            (Op::Mark { .. }, Memory, _) => self.source.registers().all(|reg| reg == Reg::STACK),
            (Op::WriteStatus, Data | Immediate | Memory, _) => true,
            (Op::Trap(..) | Op::Call(_) | Op::Stop | Op::Fence | Op::Push(_) | Op::Pop(_), ..) => {
                true
            }
            _ => false,
        }
    }
}
