//! Appends instructions to a function, folding what is constant so that dead code is never lowered.

use rustc_hash::FxHashMap;
use x4k_ir::{
    BinaryOp, Block, Condition, Edge, Function, MessageId, Op, OriginId, Symbol, Table, Terminator,
    Type, UnaryOp, Value, entity,
};

use crate::diagnostics::{Reported, Result};

/// Why the code after an expression is not lowered.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// Control does not get there. The current block is ended.
    Diverged,
    Failed(Reported),
}

impl From<Reported> for Stop {
    fn from(reported: Reported) -> Self {
        Self::Failed(reported)
    }
}

pub type Flow<T> = std::result::Result<T, Stop>;

/// `None` if control does not go on.
pub fn reached<T>(flow: Flow<T>) -> Result<Option<T>> {
    match flow {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Diverged) => Ok(None),
        Err(Stop::Failed(reported)) => Err(reported),
    }
}

/// One value for each leaf of a type. Empty for a type that lives in memory.
pub type Scalars = Vec<Value>;

entity!(
    /// A later point where paths meet. It only becomes a block if several do.
    Join,
    "join"
);

/// A value that is known before the program runs: a number, added to the symbol's address if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub symbol: Option<Symbol>,
    pub bits: u32,
}

pub struct Builder {
    pub function: Function,
    pub origin: Option<OriginId>,
    block: Block,
    /// Operations without operands. They sit in the entry block, once each.
    shared: FxHashMap<(Op, Type), Value>,
    /// The open blocks that have arrived at each join, and what they bring.
    joins: Table<Join, Vec<(Block, Scalars)>>,
}

impl Builder {
    pub fn new(function: Function) -> Self {
        Self {
            function,
            origin: None,
            block: Function::ENTRY,
            shared: FxHashMap::default(),
            joins: Table::default(),
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn emit_many(&mut self, op: Op, results: &[Type]) -> Scalars {
        self.function
            .append(self.block, op, results, self.origin)
            .to_vec()
    }

    pub fn emit(&mut self, op: Op, result: Type) -> Value {
        self.function.append(self.block, op, &[result], self.origin)[0]
    }

    pub fn perform(&mut self, op: Op) {
        self.function.append(self.block, op, &[], self.origin);
    }

    pub fn shared(&mut self, op: Op, ty: Type) -> Value {
        let make = || {
            self.function
                .append(Function::ENTRY, op.clone(), &[ty], self.origin)[0]
        };
        *self.shared.entry((op.clone(), ty)).or_insert_with(make)
    }

    pub fn constant(&mut self, ty: Type, bits: u32) -> Value {
        self.shared(Op::Const(bits & ty.mask()), ty)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.shared(Op::Undefined, ty)
    }

    pub fn address(&mut self, symbol: Symbol) -> Value {
        self.shared(Op::Address(symbol), Type::Ptr)
    }

    pub fn bits_of(&self, value: Value) -> Option<u32> {
        self.function.constant(value)
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.function.op_of(value), Some(Op::Undefined))
    }

    pub fn known(&self, value: Value) -> Option<Known> {
        let (symbol, bits) = match *self.function.op_of(value)? {
            Op::Const(bits) => (None, bits),
            Op::Address(symbol) => (Some(symbol), 0),
            Op::Offset(base, bytes) => match *self.function.op_of(base)? {
                Op::Address(symbol) => (Some(symbol), self.bits_of(bytes)?),
                _ => return None,
            },
            _ => return None,
        };
        Some(Known { symbol, bits })
    }

    pub fn materialise(&mut self, known: Known, ty: Type) -> Value {
        let Some(symbol) = known.symbol else {
            return self.constant(ty, known.bits);
        };
        let base = self.address(symbol);
        let pointer = self.offset_by(base, known.bits);
        self.convert(pointer, ty, false)
    }

    pub fn offset(&mut self, base: Value, bytes: Value) -> Value {
        match (self.bits_of(base), self.bits_of(bytes)) {
            (_, Some(0)) => base,
            (Some(base), Some(bytes)) => self.constant(Type::Ptr, base.wrapping_add(bytes)),
            _ => self.emit(Op::Offset(base, bytes), Type::Ptr),
        }
    }

    pub fn offset_by(&mut self, base: Value, bytes: u32) -> Value {
        if bytes == 0 {
            return base;
        }
        let bytes = self.constant(Type::I32, bytes);
        self.offset(base, bytes)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value, to: Type) -> Value {
        match self.bits_of(operand) {
            Some(bits) => self.constant(to, op.evaluate(self.ty(operand), to, bits)),
            None => self.emit(Op::Unary(op, operand), to),
        }
    }

    /// Changes a value's width, or turns it into or out of a pointer.
    pub fn convert(&mut self, value: Value, to: Type, is_signed: bool) -> Value {
        let from = self.ty(value);
        if from == to {
            value
        } else if from == Type::Ptr {
            let number = self.unary(UnaryOp::PtrToInt, value, Type::I32);
            self.convert(number, to, false)
        } else if to == Type::Ptr {
            let number = self.convert(value, Type::I32, is_signed);
            self.unary(UnaryOp::IntToPtr, number, to)
        } else if to < from {
            self.unary(UnaryOp::Truncate, value, to)
        } else if is_signed {
            self.unary(UnaryOp::SignExtend, value, to)
        } else {
            self.unary(UnaryOp::ZeroExtend, value, to)
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::{Add, Mul, Or, Shl, ShrS, ShrU, Sub, Xor};
        let ty = self.ty(left);
        match (op, self.bits_of(left), self.bits_of(right)) {
            (_, Some(a), Some(b)) if let Some(bits) = op.evaluate(ty, a, b) => {
                self.constant(ty, bits)
            }
            (Add | Sub | Or | Xor | Shl | ShrU | ShrS, _, Some(0)) | (Mul, _, Some(1)) => left,
            (Add | Or | Xor, Some(0), _) | (Mul, _, Some(0)) => right,
            _ => self.emit(Op::Binary(op, left, right), ty),
        }
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u32) -> Value {
        let right = self.constant(self.ty(left), right);
        self.binary(op, left, right)
    }

    fn outcome(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        Some(condition.holds(self.ty(left), self.bits_of(left)?, self.bits_of(right)?))
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        match self.outcome(condition, left, right) {
            Some(holds) => self.constant(Type::I8, holds.into()),
            None => self.emit(Op::Compare(condition, left, right), Type::I8),
        }
    }

    pub fn compare_with(&mut self, condition: Condition, left: Value, right: u32) -> Value {
        let right = self.constant(self.ty(left), right);
        self.compare(condition, left, right)
    }

    pub fn check(
        &mut self,
        condition: Condition,
        left: Value,
        right: Value,
        message: MessageId,
    ) -> Flow<()> {
        match self.outcome(condition, left, right) {
            Some(true) => {}
            Some(false) => return Err(self.end(Terminator::Panic(message))),
            None => self.perform(Op::Check {
                condition,
                left,
                right,
                message,
            }),
        }
        Ok(())
    }

    /// Ends the current block. Nothing may be emitted until another is entered.
    pub fn end(&mut self, terminator: Terminator) -> Stop {
        let block = &mut self.function.blocks[self.block];
        block.terminator = terminator;
        block.terminator_origin = self.origin;
        Stop::Diverged
    }

    pub fn join(&mut self) -> Join {
        self.joins.push(Vec::new())
    }

    pub fn arrive(&mut self, join: Join, values: Scalars) -> Stop {
        self.joins[join].push((self.block, values));
        Stop::Diverged
    }

    /// Arrives with the outcome of some code, if that gets to its end.
    pub fn arrive_after(&mut self, join: Join, flow: Flow<Scalars>) -> Result<()> {
        if let Some(values) = reached(flow)? {
            self.arrive(join, values);
        }
        Ok(())
    }

    /// Goes to the join, where `None` is a point that is never reached.
    pub fn leave(&mut self, join: Option<Join>) -> Stop {
        match join {
            Some(join) => self.arrive(join, Vec::new()),
            None => self.end(Terminator::Unreachable),
        }
    }

    /// Goes on from a join, once every path has arrived.
    pub fn resume(&mut self, join: Join) -> Flow<Scalars> {
        let arrivals = std::mem::take(&mut self.joins[join]);
        let (first_block, first_values) = arrivals.first().cloned().ok_or(Stop::Diverged)?;
        if arrivals.len() == 1 {
            self.block = first_block;
            return Ok(first_values);
        }
        let block = self.function.add_block();
        for (from, args) in arrivals {
            self.block = from;
            self.end(Terminator::Jump(Edge { block, args }));
        }
        Ok(self.enter(block, &first_values))
    }

    fn enter(&mut self, block: Block, like: &[Value]) -> Scalars {
        self.block = block;
        let param = |&value: &Value| self.function.add_param(block, self.function.ty(value));
        like.iter().map(param).collect()
    }

    /// Starts a block that later code jumps back to, and gives its parameters.
    pub fn begin_loop(&mut self, initial: &[Value]) -> (Block, Scalars) {
        let block = self.function.add_block();
        self.repeat(block, initial.to_vec());
        (block, self.enter(block, initial))
    }

    pub fn repeat(&mut self, block: Block, args: Scalars) -> Stop {
        self.end(Terminator::Jump(Edge { block, args }))
    }

    fn edge_to(&mut self, join: Join) -> Edge {
        let block = self.function.add_block();
        self.joins[join].push((block, Vec::new()));
        block.into()
    }

    /// Goes to the join if `condition` is `when`, and otherwise goes on.
    pub fn leave_if(&mut self, condition: Value, when: bool, join: Join) -> Flow<()> {
        match self.bits_of(condition) {
            Some(bits) if (bits != 0) == when => return Err(self.leave(Some(join))),
            Some(_) => return Ok(()),
            None => {}
        }
        let next = self.function.add_block();
        let (mut then, mut otherwise) = (self.edge_to(join), next.into());
        if !when {
            std::mem::swap(&mut then, &mut otherwise);
        }
        self.end(Terminator::Branch {
            condition,
            then,
            otherwise,
        });
        self.block = next;
        Ok(())
    }

    /// Goes to the join of the case that `value` equals, and otherwise goes on.
    pub fn switch(&mut self, value: Value, cases: &[(u32, Join)]) -> Flow<()> {
        if cases.len() < 2 || self.bits_of(value).is_some() {
            for &(bits, join) in cases {
                let is_equal = self.compare_with(Condition::Eq, value, bits);
                self.leave_if(is_equal, true, join)?;
            }
            return Ok(());
        }
        let mask = self.ty(value).mask();
        let mut edges: FxHashMap<Join, Edge> = FxHashMap::default();
        let case = |&(bits, join): &(u32, Join)| {
            let edge = edges.entry(join).or_insert_with(|| self.edge_to(join));
            (bits & mask, edge.clone())
        };
        let cases = cases.iter().map(case).collect();
        let next = self.function.add_block();
        self.end(Terminator::Switch {
            value,
            cases,
            otherwise: next.into(),
        });
        self.block = next;
        Ok(())
    }
}
