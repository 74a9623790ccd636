//! The typed tree of a body, with nothing left implicit.
//!
//! Coercions, auto-dereferencing, method calls, overloaded operators, ranges, `while`, `?`,
//! destructuring assignment and default binding modes are all spelt out. Types may mention the
//! owner's generic parameters.
//!
//! `Local`, `Static`, `Deref`, `Field` and `Index` are places. Any other expression that stands
//! where a place is needed is put in a temporary. The tables may hold nodes that nothing refers
//! to, so walk from [`Body::value`].

use std::rc::Rc;

use x4k_ir::{Section, Table, entity};

use crate::defs::DefId;
use crate::intern::Name;
use crate::sources::Span;
pub use crate::ty::ClosureId;
use crate::ty::{Args, Mutability, Signature, Ty, list};

entity!(ExprId, "expr");
entity!(PatId, "pattern");
entity!(LocalId, "local");
entity!(LabelId, "label");

/// The code of a function, constructor, constant or static, and of the closures inside it.
#[derive(Clone, Debug)]
pub struct Body {
    pub params: Vec<PatId>,
    pub value: ExprId,
    pub exprs: Table<ExprId, Expr>,
    pub pats: Table<PatId, Pat>,
    /// Shared with the closures: a closure captures the locals that it uses and does not bind.
    pub locals: Table<LocalId, Local>,
    pub closures: Table<ClosureId, Closure>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Ty,
    /// Declared `mut`.
    pub is_mutable: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub params: Vec<PatId>,
    pub output: Ty,
    pub value: ExprId,
    pub is_move: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge
        )
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// An integer, `char` or `bool`, within its type's range.
    Int(i128),
    /// A float, as its digits.
    Float(Rc<str>),
    /// A `&str` or a `&[u8; N]`, and where its bytes lie.
    Bytes(Rc<[u8]>, Section),
    /// As `Bytes`, at an even address: data that the host made.
    Blob(Rc<[u8]>, Section),
    /// The value of a `FnDef` type, which says it all.
    Function,
    /// A constant item, perhaps a trait's.
    Const(DefId, Args),
    /// The value of a constant parameter.
    ConstParam(Ty),
    /// `const { .. }`, which uses no outer local.
    ConstBlock(ExprId),
    Closure(ClosureId),

    Local(LocalId),
    Static(DefId),
    /// Of a reference or a raw pointer.
    Deref(ExprId),
    /// Of a struct or a tuple, by declared position.
    Field(ExprId, usize),
    /// Of an array or slice place, by a `usize`; checked.
    Index(ExprId, ExprId),

    /// The address of a place, as a reference or a raw pointer, as the type says.
    Borrow(Mutability, ExprId),
    /// A tuple, struct or enum variant. `fields` are positions and values in order of evaluation;
    /// the remaining fields are then read from the place `base`.
    Construct {
        variant: usize,
        fields: Vec<(usize, ExprId)>,
        base: Option<ExprId>,
    },
    Array(Vec<ExprId>),
    /// Evaluated once, then copied to the length that the type gives.
    Repeat(ExprId),

    /// On an integer or a `bool`.
    Unary(UnaryOp, ExprId),
    /// On two integers, `bool`s, `char`s, raw pointers or function pointers of one type, but that
    /// a shift takes any integer on its right.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&`. In a condition, either side may be a `Let`.
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// Converts to the node's type: an integer, `bool`, `char` or enum (its discriminant) to an
    /// integer; `u8` to `char`; among raw pointers, function pointers and integers; a reference to
    /// a raw pointer. A wide pointer loses its length when the result is thin.
    Cast(ExprId),
    /// A pointer to an array becomes one to a slice, or any pointer one to a trait object. Those may
    /// be the end of a struct, and the pointer may be inside a `NonNull` or a `Ref`.
    Unsize(ExprId),
    /// A `FnDef`, or a closure that captures nothing, becomes a function pointer.
    ToFnPtr(ExprId),
    /// The operand has type `!`, so no value is ever made.
    NeverToAny(ExprId),

    /// The place and the value. The value is evaluated first.
    Assign(ExprId, ExprId),
    /// As `Binary`, then `Assign`. The value is evaluated first.
    AssignOp(BinaryOp, ExprId, ExprId),
    /// Once monomorphic, the callee is a `FnDef`, a function pointer or a closure, behind any
    /// number of references. The `Fn` traits have no methods: this is how all of them are called.
    Call(ExprId, Vec<ExprId>),

    /// Without a tail, the value is `()`, or else the end cannot be reached.
    Block(Vec<Stmt>, Option<ExprId>),
    /// A `bool` that binds the pattern when true. Only in the condition of an `If` or a guard.
    Let(PatId, ExprId),
    If(ExprId, ExprId, Option<ExprId>),
    /// The scrutinee is a place. The arms are exhaustive.
    Match(ExprId, Vec<Arm>),
    Loop(LabelId, ExprId),
    /// `iterator` is the call of `into_iter`, and `pat` matches its items.
    For {
        label: LabelId,
        pat: PatId,
        iterator: ExprId,
        body: ExprId,
    },
    /// A block that `Break` can leave.
    Labelled(LabelId, ExprId),
    Break(LabelId, Option<ExprId>),
    Continue(LabelId),
    /// From the innermost closure, or else the function.
    Return(Option<ExprId>),
    Panic(Rc<str>),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    /// `value` is a place. The pattern is irrefutable unless there is an `otherwise`, which
    /// diverges.
    Let {
        pat: PatId,
        value: Option<ExprId>,
        otherwise: Option<ExprId>,
    },
    Expr(ExprId),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pat: PatId,
    pub guard: Option<ExprId>,
    pub value: ExprId,
}

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    /// The type of the place that is matched.
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    /// Every alternative of an `Or` binds the same locals.
    Binding {
        local: LocalId,
        by_ref: Option<Mutability>,
        subpattern: Option<PatId>,
    },
    /// Through a reference.
    Deref(PatId),
    /// An integer, `char` or `bool` from the first value to the second, inclusive, each as its
    /// [rank](crate::ty::IntTy::rank).
    Range(i128, i128),
    /// A string or an aggregate constant. It matches if `eq(&place, &value)`, where `eq` is a
    /// `FnDef` type.
    Equals {
        value: ExprId,
        eq: Ty,
    },
    /// A tuple, struct or enum variant, with the fields that are looked at, by position.
    Variant(usize, Vec<(usize, PatId)>),
    /// An array or a slice. `rest` matches the middle, as an array or a slice in turn.
    Slice {
        before: Vec<PatId>,
        rest: Option<PatId>,
        after: Vec<PatId>,
    },
    Or(Vec<PatId>),
}

impl ExprKind {
    pub fn is_place(&self) -> bool {
        use ExprKind::{Deref, Field, Index, Local, Static};
        matches!(
            self,
            Local(_) | Static(_) | Deref(_) | Field(..) | Index(..)
        )
    }
}

impl Stmt {
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        let pair = match *self {
            Self::Let {
                value, otherwise, ..
            } => [value, otherwise],
            Self::Expr(value) => [Some(value), None],
        };
        pair.into_iter().flatten()
    }
}

impl Body {
    /// The expressions directly inside one, but for those that are evaluated at compile time.
    pub fn children(&self, id: ExprId) -> Vec<ExprId> {
        use ExprKind::*;
        match &self.exprs[id].kind {
            Int(_) | Float(_) | Bytes(..) | Blob(..) | Function | Const(..) | ConstParam(_)
            | ConstBlock(_) | Local(_) | Static(_) | Continue(_) | Panic(_) => Vec::new(),
            &Closure(closure) => vec![self.closures[closure].value],
            &(Deref(a)
            | Field(a, _)
            | Borrow(_, a)
            | Repeat(a)
            | Unary(_, a)
            | Cast(a)
            | Unsize(a)
            | ToFnPtr(a)
            | NeverToAny(a)
            | Let(_, a)
            | Loop(_, a)
            | Labelled(_, a)) => vec![a],
            &(Index(a, b)
            | Binary(_, a, b)
            | And(a, b)
            | Or(a, b)
            | Assign(a, b)
            | AssignOp(_, a, b)) => vec![a, b],
            &For { iterator, body, .. } => vec![iterator, body],
            &(Break(_, value) | Return(value)) => Vec::from_iter(value),
            &If(condition, then, otherwise) => {
                [condition, then].into_iter().chain(otherwise).collect()
            }
            Construct { fields, base, .. } => {
                fields.iter().map(|&(_, it)| it).chain(*base).collect()
            }
            Array(elements) => elements.clone(),
            Call(callee, args) => [callee].into_iter().chain(args).copied().collect(),
            Block(statements, tail) => statements
                .iter()
                .flat_map(Stmt::operands)
                .chain(*tail)
                .collect(),
            Match(scrutinee, arms) => {
                let arms = arms
                    .iter()
                    .flat_map(|arm| arm.guard.into_iter().chain([arm.value]));
                [*scrutinee].into_iter().chain(arms).collect()
            }
        }
    }

    /// The pattern and all that are inside it.
    pub fn patterns_in(&self, pat: PatId) -> impl Iterator<Item = &PatKind> {
        let mut waiting = vec![pat];
        std::iter::from_fn(move || {
            let kind = &self.pats[waiting.pop()?].kind;
            match kind {
                PatKind::Wild | PatKind::Range(..) | PatKind::Equals { .. } => {}
                PatKind::Binding { subpattern, .. } => waiting.extend(subpattern),
                PatKind::Deref(target) => waiting.push(*target),
                PatKind::Variant(_, fields) => {
                    waiting.extend(fields.iter().map(|&(_, field)| field))
                }
                PatKind::Slice {
                    before,
                    rest,
                    after,
                } => waiting.extend(before.iter().chain(rest).chain(after)),
                PatKind::Or(alternatives) => waiting.extend(alternatives),
            }
            Some(kind)
        })
    }

    pub fn closure_signature(&self, id: ClosureId) -> Signature {
        let Closure { params, output, .. } = &self.closures[id];
        let inputs: Vec<Ty> = params.iter().map(|&param| self.pats[param].ty).collect();
        Signature {
            inputs: list(&inputs),
            output: *output,
        }
    }
}
