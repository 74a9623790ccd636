//! Instructions and terminators.

use crate::{Block, FuncId, MessageId, OriginId, Slot, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    I8,
    I16,
    I32,
    /// A 32-bit address. It stays apart from `I32` to guide alias analysis and register choice.
    Ptr,
}

impl Type {
    pub const fn bytes(self) -> u32 {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::Ptr => 4,
        }
    }

    pub const fn bits(self) -> u32 {
        self.bytes() * 8
    }

    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// Reads a constant of this type as signed.
    pub const fn signed(self, bits: u32) -> i32 {
        let spare = 32 - self.bits();
        (bits << spare) as i32 >> spare
    }
}

/// Operands and result share one integer type, except for the count of a shift or rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// The four divisions require a divisor other than 0, and the signed ones no overflow.
    /// The front end guards them with [`Op::Check`].
    DivU,
    DivS,
    RemU,
    RemS,
    And,
    Or,
    Xor,
    /// The count has any integer type, and must be less than the width of the value.
    Shl,
    ShrU,
    ShrS,
    /// The count has any integer type, and is taken modulo the width of the value.
    RotateLeft,
    RotateRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    /// To a wider integer.
    ZeroExtend,
    SignExtend,
    /// To a narrower integer.
    Truncate,
    /// `Ptr` to `I32`.
    PtrToInt,
    /// `I32` to `Ptr`.
    IntToPtr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    LtU,
    LeU,
    GtU,
    GeU,
    LtS,
    LeS,
    GtS,
    GeS,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Direct(FuncId),
    /// A `Ptr` to a function with [`crate::Abi::Fixed`].
    Indirect(Value),
    /// The numbered firmware call, with [`crate::Abi::Fixed`].
    Firmware(u16),
}

/// Instructions of the 68000 that Rust cannot spell. No memory access moves across one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// `() -> I16`
    ReadStatus,
    /// `(I16) -> ()`
    WriteStatus,
    /// `STOP #$2000`: unmasks interrupts and sleeps until one has been handled.
    WaitForInterrupt,
    /// No code: `compiler_fence`. With a `Ptr`, what that leads to may from then on be read or changed
    /// at any fence. An `I16` constant after it is the number of the local that lies there.
    Fence,
    /// `(any) -> I8`: whether the value is a constant once each [`crate::Inline::Always`] function
    /// around it is inlined. 0 is always a right answer.
    IsConstant,
    /// `(Ptr) -> ()`, of the first parameter, with no code: what it points to starts undefined,
    /// nothing else reaches that during the call, and the pointer is not kept.
    Unshared,
    /// The number of a [`FloatOp`](crate::float::FloatOp) and two operands of four `I32`s each, the
    /// highest first, giving four. Only the interpreter runs it: it is for constants.
    Float,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Bits above the result's width are 0. A `Ptr` constant is an absolute address.
    Const(u32),
    /// Any bits at all, as read from padding. Each use may see different ones.
    Undefined,
    Address(Symbol),
    SlotAddress(Slot),
    /// A `Ptr` moved by an `I32` or a sign-extended `I16` number of bytes, within its object.
    /// Null is in no object, so only a constant address may be moved from or to it.
    Offset(Value, Value),
    Unary(UnaryOp, Value),
    Binary(BinaryOp, Value, Value),
    /// Two values of one type, giving a `bool`.
    Compare(Condition, Value, Value),
    /// A volatile access happens exactly once, at its own width, in order with the others.
    Load {
        address: Value,
        volatile: bool,
    },
    Store {
        address: Value,
        value: Value,
        volatile: bool,
    },
    /// The two ranges are the same or apart. `align` is 1 or 2 and holds for both.
    Copy {
        to: Value,
        from: Value,
        bytes: u32,
        align: u32,
    },
    /// Stores `value`, of any type, `count` times in a row.
    Fill {
        to: Value,
        value: Value,
        count: u32,
        align: u32,
    },
    /// The slot's contents become undefined: a local's life begins or ends here. A pointer to it
    /// that was stored or passed on earlier may not be used again.
    Discard(Slot),
    /// Has as many results as the callee.
    Call(Callee, Vec<Value>),
    Intrinsic(Intrinsic, Vec<Value>),
    /// Panics unless the condition holds. An index is checked as `index LtU length`.
    Check {
        condition: Condition,
        left: Value,
        right: Value,
        message: MessageId,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstData {
    pub op: Op,
    pub results: Vec<Value>,
    pub origin: Option<OriginId>,
}

/// A way to a block, with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub block: Block,
    pub args: Vec<Value>,
}

impl From<Block> for Edge {
    fn from(block: Block) -> Self {
        Self {
            block,
            args: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(Edge),
    /// On a `bool`.
    Branch {
        condition: Value,
        then: Edge,
        otherwise: Edge,
    },
    /// The cases are distinct constants of the value's integer type.
    Switch {
        value: Value,
        cases: Vec<(u32, Edge)>,
        otherwise: Edge,
    },
    Return(Vec<Value>),
    Panic(MessageId),
    /// Never reached by a program without undefined behaviour.
    Unreachable,
}

impl Op {
    /// Has no operands and the same value everywhere in a call.
    pub fn is_leaf(&self) -> bool {
        matches!(
            self,
            Self::Const(_) | Self::Undefined | Self::Address(_) | Self::SlotAddress(_)
        )
    }

    /// The function or global that it names.
    pub fn symbol(&self) -> Option<Symbol> {
        match *self {
            Self::Address(symbol) => Some(symbol),
            Self::Call(Callee::Direct(function), _) => Some(Symbol::Function(function)),
            _ => None,
        }
    }

    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Const(_)
            | Self::Undefined
            | Self::Address(_)
            | Self::SlotAddress(_)
            | Self::Discard(_) => {}
            Self::Unary(_, a) | Self::Load { address: a, .. } => visit(*a),
            Self::Offset(a, b)
            | Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::Store {
                address: a,
                value: b,
                ..
            }
            | Self::Copy { to: a, from: b, .. }
            | Self::Fill {
                to: a, value: b, ..
            }
            | Self::Check {
                left: a, right: b, ..
            } => {
                visit(*a);
                visit(*b);
            }
            Self::Call(Callee::Indirect(callee), args) => {
                visit(*callee);
                args.iter().copied().for_each(visit);
            }
            Self::Call(_, args) | Self::Intrinsic(_, args) => args.iter().copied().for_each(visit),
        }
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Self::Const(_)
            | Self::Undefined
            | Self::Address(_)
            | Self::SlotAddress(_)
            | Self::Discard(_) => {}
            Self::Unary(_, a) | Self::Load { address: a, .. } => visit(a),
            Self::Offset(a, b)
            | Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::Store {
                address: a,
                value: b,
                ..
            }
            | Self::Copy { to: a, from: b, .. }
            | Self::Fill {
                to: a, value: b, ..
            }
            | Self::Check {
                left: a, right: b, ..
            } => {
                visit(a);
                visit(b);
            }
            Self::Call(Callee::Indirect(callee), args) => {
                visit(callee);
                args.iter_mut().for_each(visit);
            }
            Self::Call(_, args) | Self::Intrinsic(_, args) => args.iter_mut().for_each(visit),
        }
    }
}

impl Terminator {
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        let (first, cases, last): (_, &[(u32, Edge)], _) = match self {
            Self::Jump(edge) => (Some(edge), &[], None),
            Self::Branch {
                then, otherwise, ..
            } => (Some(then), &[], Some(otherwise)),
            Self::Switch {
                cases, otherwise, ..
            } => (None, cases, Some(otherwise)),
            Self::Return(_) | Self::Panic(_) | Self::Unreachable => (None, &[], None),
        };
        first
            .into_iter()
            .chain(cases.iter().map(|(_, edge)| edge))
            .chain(last)
    }

    /// The edge that [`Self::edges`] gives at `index`, without a walk through a switch's cases.
    pub fn edge(&self, index: usize) -> Option<&Edge> {
        match self {
            Self::Switch { cases, .. } if index < cases.len() => Some(&cases[index].1),
            _ => self.edges().nth(index),
        }
    }

    pub fn edge_mut(&mut self, index: usize) -> Option<&mut Edge> {
        match self {
            Self::Switch {
                cases, otherwise, ..
            } => match index == cases.len() {
                true => Some(otherwise),
                false => cases.get_mut(index).map(|(_, edge)| edge),
            },
            _ => self.edges_mut().nth(index),
        }
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let (first, cases, last): (_, &mut [(u32, Edge)], _) = match self {
            Self::Jump(edge) => (Some(edge), &mut [], None),
            Self::Branch {
                then, otherwise, ..
            } => (Some(then), &mut [], Some(otherwise)),
            Self::Switch {
                cases, otherwise, ..
            } => (None, cases, Some(otherwise)),
            Self::Return(_) | Self::Panic(_) | Self::Unreachable => (None, &mut [], None),
        };
        first
            .into_iter()
            .chain(cases.iter_mut().map(|(_, edge)| edge))
            .chain(last)
    }

    /// Visits the arguments of its edges too.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Branch {
                condition: value, ..
            }
            | Self::Switch { value, .. } => visit(*value),
            Self::Return(values) => values.iter().copied().for_each(&mut visit),
            Self::Jump(_) | Self::Panic(_) | Self::Unreachable => {}
        }
        self.edges()
            .flat_map(|edge| &edge.args)
            .copied()
            .for_each(visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Self::Branch {
                condition: value, ..
            }
            | Self::Switch { value, .. } => visit(value),
            Self::Return(values) => values.iter_mut().for_each(&mut visit),
            Self::Jump(_) | Self::Panic(_) | Self::Unreachable => {}
        }
        self.edges_mut()
            .flat_map(|edge| &mut edge.args)
            .for_each(visit);
    }
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::LtU => Self::GeU,
            Self::LeU => Self::GtU,
            Self::GtU => Self::LeU,
            Self::GeU => Self::LtU,
            Self::LtS => Self::GeS,
            Self::LeS => Self::GtS,
            Self::GtS => Self::LeS,
            Self::GeS => Self::LtS,
        }
    }

    /// The same condition with its operands exchanged.
    pub const fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::LtU => Self::GtU,
            Self::LeU => Self::GeU,
            Self::GtU => Self::LtU,
            Self::GeU => Self::LeU,
            Self::LtS => Self::GtS,
            Self::LeS => Self::GeS,
            Self::GtS => Self::LtS,
            Self::GeS => Self::LeS,
        }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::LtS | Self::LeS | Self::GtS | Self::GeS)
    }

    /// The same relation between unsigned numbers.
    pub const fn unsigned(self) -> Self {
        match self {
            Self::LtS => Self::LtU,
            Self::LeS => Self::LeU,
            Self::GtS => Self::GtU,
            Self::GeS => Self::GeU,
            other => other,
        }
    }

    pub const fn holds(self, ty: Type, left: u32, right: u32) -> bool {
        let (signed_left, signed_right) = (ty.signed(left), ty.signed(right));
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::LtU => left < right,
            Self::LeU => left <= right,
            Self::GtU => left > right,
            Self::GeU => left >= right,
            Self::LtS => signed_left < signed_right,
            Self::LeS => signed_left <= signed_right,
            Self::GtS => signed_left > signed_right,
            Self::GeS => signed_left >= signed_right,
        }
    }
}

impl BinaryOp {
    /// The result for two constants, or `None` where the operation's requirements are not met.
    pub fn evaluate(self, ty: Type, left: u32, right: u32) -> Option<u32> {
        let (signed_left, signed_right) = (ty.signed(left), ty.signed(right));
        let count = (right < ty.bits()).then_some(right);
        let rotate_left = |by: u32| left << by | left.checked_shr(ty.bits() - by).unwrap_or(0);
        let bits = match self {
            Self::Add => left.wrapping_add(right),
            Self::Sub => left.wrapping_sub(right),
            Self::Mul => left.wrapping_mul(right),
            Self::DivU => left.checked_div(right)?,
            Self::DivS => signed_left.checked_div(signed_right)? as u32,
            Self::RemU => left.checked_rem(right)?,
            Self::RemS => signed_left.checked_rem(signed_right)? as u32,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Shl => left << count?,
            Self::ShrU => left >> count?,
            Self::ShrS => (signed_left >> count?) as u32,
            Self::RotateLeft => rotate_left(right % ty.bits()),
            Self::RotateRight => rotate_left(right.wrapping_neg() % ty.bits()),
        };
        Some(bits & ty.mask())
    }
}

impl UnaryOp {
    pub const fn evaluate(self, from: Type, to: Type, operand: u32) -> u32 {
        let bits = match self {
            Self::Neg => operand.wrapping_neg(),
            Self::Not => !operand,
            Self::SignExtend => from.signed(operand) as u32,
            Self::ZeroExtend | Self::Truncate | Self::PtrToInt | Self::IntToPtr => operand,
        };
        bits & to.mask()
    }
}
