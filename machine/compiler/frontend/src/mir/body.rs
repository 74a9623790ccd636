//! The parts of a body: locals, places, operands, statements and blocks.

use std::rc::Rc;

use x4k_ir::{Section, Table, entity};

use crate::defs::DefId;
use crate::intern::Name;
use crate::sources::Span;
use crate::tree::{BinaryOp, ExprId, UnaryOp};
use crate::ty::{Args, Mutability, Ty};

entity!(Local, "_");
entity!(Block, "block");
entity!(SourceScope, "scope");

/// Its types may mention the generic parameters of its definition.
#[derive(Default)]
pub struct Body {
    /// [`Body::RESULT`], the parameters, and then the rest.
    pub locals: Table<Local, LocalData>,
    /// A closure's first is a pointer to what it has captured.
    pub param_count: u32,
    pub scopes: Table<SourceScope, ScopeData>,
    /// All are reached. Each comes before its successors, except where a loop goes round.
    pub blocks: Table<Block, BlockData>,
}

impl Body {
    pub const RESULT: Local = Local(0);
    pub const ENTRY: Block = Block(0);

    pub fn params(&self) -> impl Iterator<Item = Local> + use<> {
        (1..=self.param_count).map(Local)
    }
}

pub struct LocalData {
    pub role: Role,
    pub ty: Ty,
    pub span: Span,
    pub scope: SourceScope,
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable(Name),
    Temporary,
    /// Tells whether some place of this type still has a value to drop.
    DropFlag(Ty),
}

/// What is done to a local's own bytes, and not to what it points to.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// More than one statement writes it, or one writes a part of it.
    pub changes: bool,
    /// The strongest borrow of it.
    pub borrow: Option<Mutability>,
    pub is_indexed: bool,
    pub is_dropped: bool,
}

/// A stretch of source that has variables of its own.
pub struct ScopeData {
    pub parent: Option<SourceScope>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Local(Local),
    Static(DefId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Projection {
    /// Of a reference or a raw pointer.
    Deref,
    /// By declared position. A struct, tuple or closure has only variant 0.
    Field {
        variant: usize,
        field: usize,
        ty: Ty,
    },
    /// By a `usize` that has been checked.
    Index(Local),
    Element(u32),
    /// 1 is the last element.
    FromEnd(u32),
    /// What is left without some elements at each end.
    Middle {
        before: u32,
        after: u32,
        ty: Ty,
    },
}

#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub base: Base,
    pub projections: Vec<Projection>,
}

impl From<Local> for Place {
    fn from(local: Local) -> Self {
        Self {
            base: Base::Local(local),
            projections: Vec::new(),
        }
    }
}

impl Place {
    pub fn then(mut self, projection: Projection) -> Self {
        self.projections.push(projection);
        self
    }

    /// The local whose bytes hold the place.
    pub fn holder(&self) -> Option<Local> {
        match self.base {
            Base::Local(local) if !self.projections.contains(&Projection::Deref) => Some(local),
            _ => None,
        }
    }

    pub fn as_local(&self) -> Option<Local> {
        self.holder().filter(|_| self.projections.is_empty())
    }
}

#[derive(Clone)]
pub enum Constant {
    /// An integer, `char` or `bool`.
    Int(i128),
    /// As its digits.
    Float(Rc<str>),
    /// The value of a constant parameter.
    Param(Ty),
    /// A `&str` or a `&[u8; N]`, with the section and alignment of its bytes.
    Bytes(Rc<[u8]>, Section, u32),
    /// The value of a `FnDef` type, which says it all.
    Function,
    /// A constant item, perhaps a trait's.
    Item(DefId, Args),
    /// A `const` block in the same definition.
    Block(ExprId),
    /// An expression made of constants, in the same definition. If it panics, it does so at run time.
    Promoted(ExprId),
}

#[derive(Clone)]
pub enum Operand {
    Copy(Place),
    /// The place has no value afterwards.
    Move(Place),
    Constant(Constant, Ty),
}

/// A value of the type of the place that it is assigned to. No operand overlaps that place, unless
/// it is the very same.
#[derive(Clone)]
pub enum Rvalue {
    Use(Operand),
    /// A reference or a raw pointer.
    Borrow(Mutability, Place),
    /// A reference that lasts as long as the program.
    BorrowConstant(Constant, Ty),
    /// Of a slice.
    Length(Place),
    /// A tuple, struct, enum variant or closure, with its fields by position.
    Record {
        ty: Ty,
        variant: usize,
        fields: Vec<(usize, Rvalue)>,
    },
    Array(Vec<Rvalue>),
    Repeat(Box<Rvalue>),
    /// These five are as in the typed tree.
    Unary(UnaryOp, Operand),
    Binary(BinaryOp, Operand, Operand),
    Cast(Operand),
    Unsize(Operand),
    ToFnPtr(Operand),
    /// A callee that is moved here is dropped by the call. Nothing unwinds, so this ends no block.
    Call(Operand, Vec<Operand>),
}

#[derive(Clone)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum StatementKind {
    /// The local begins afresh, without a value.
    Live(Local),
    /// A variable goes out of scope. Jumps out of the scope do without this.
    Dead(Local),
    Assign(Place, Rvalue),
    /// A compound assignment of a scalar, such as `+=`.
    Update(Place, BinaryOp, Operand),
    /// Panics unless the index is less than the length.
    CheckIndex(Local, Operand),
    /// Does nothing if the flag is false, or if the place is in a variant that its enum is not.
    Drop {
        place: Place,
        flag: Option<Local>,
    },
}

/// What a switch looks at in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// An integer of up to 32 bits, a `char` or a `bool`.
    Value,
    /// The position of an enum's variant.
    Variant,
    /// Of a slice.
    Length,
}

/// Inclusive, in order, and apart.
pub type Ranges = Vec<(i128, i128)>;

/// Sorts ranges, and joins those that touch.
pub fn joined(mut all: Ranges) -> Ranges {
    all.sort_unstable();
    all.dedup_by(|&mut (low, high), (_, end)| {
        let touches = low <= *end + 1;
        *end = if touches { high.max(*end) } else { *end };
        touches
    });
    all
}

pub enum Terminator {
    /// Only this may lead back to an earlier block.
    Jump(Block),
    Branch {
        condition: Operand,
        then: Block,
        otherwise: Block,
    },
    /// The cases are apart. Without `otherwise`, one is sure to apply.
    Switch {
        place: Place,
        subject: Subject,
        cases: Vec<(Ranges, Block)>,
        otherwise: Option<Block>,
    },
    Return,
    Panic(Rc<str>),
    Unreachable,
}

pub struct BlockData {
    pub statements: Vec<Statement>,
    pub terminator: Terminator,
    /// Of the terminator.
    pub span: Span,
    /// A loop goes round to here.
    pub is_header: bool,
}
