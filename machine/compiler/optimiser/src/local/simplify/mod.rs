//! Folds constants, applies algebraic rules and shares equal values, in one walk down the
//! dominator tree.

mod arithmetic;
mod comparisons;
mod conversions;
mod memory;
mod terminators;

use rustc_hash::FxHashMap;
use x4k_ir::{
    BinaryOp, Block, Callee, Cfg, Condition, Dominators, Function, Inline, Inst, Intrinsic, Module,
    Op, OriginId, Symbol, Table, Terminator, Type, UnaryOp, Value,
};

use crate::support::address::{is_in_object, shown_in_object};
use crate::support::edit::Replacements;
use crate::support::query::{is_pure, is_undefined, use_counts};
use crate::support::shape::incoming;

/// Leaves end up once each, at the start of the entry block. What it makes dead is left for
/// `remove_dead_code`.
pub fn simplify(module: &Module, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(function, &cfg);
    let mut simplifier = Simplifier {
        module,
        dominators: &dominators,
        uses: use_counts(function),
        homes: Table::filled(function.values.len(), None),
        visited: Table::filled(function.blocks.len(), false),
        available: FxHashMap::with_capacity_and_hasher(function.insts.len(), Default::default()),
        function,
        replacements: Replacements::default(),
        leaves: Vec::new(),
        insts: Vec::new(),
        block: Function::ENTRY,
        origin: None,
        changed: false,
    };
    for &block in &dominators.preorder {
        simplifier.visit(&cfg, block);
    }
    let (leaves, changed) = (simplifier.leaves, simplifier.changed);
    function.blocks[Function::ENTRY].insts.splice(..0, leaves);
    changed
}

/// A pure operation, as a key.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Expression {
    Op(Op, Type),
    /// What a branch has shown about a `bool`, or that a pointer's use has shown it not to be null.
    Truth(Value),
}

struct Simplifier<'a> {
    module: &'a Module,
    function: &'a mut Function,
    dominators: &'a Dominators,
    /// Approximate, so it may guide a rule but not justify it.
    uses: Table<Value, u32>,
    homes: Table<Value, Option<Block>>,
    visited: Table<Block, bool>,
    /// With the block from which on each holds.
    available: FxHashMap<Expression, (Value, Block)>,
    replacements: Replacements,
    leaves: Vec<Inst>,
    /// The new contents of `block`.
    insts: Vec<Inst>,
    block: Block,
    origin: Option<OriginId>,
    changed: bool,
}

impl Simplifier<'_> {
    fn visit(&mut self, cfg: &Cfg, block: Block) {
        self.block = block;
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        self.insts.reserve(insts.len());
        let ending = if self.enter(cfg, block) {
            insts.into_iter().find_map(|inst| self.inst(inst))
        } else {
            Some(Terminator::Unreachable)
        };
        if let Some(terminator) = ending {
            self.function.blocks[block].terminator = terminator;
            self.function.blocks[block].terminator_origin = self.origin;
            self.changed = true;
        } else {
            self.origin = self.function.blocks[block].terminator_origin;
            self.terminator();
        }
        self.function.blocks[block].insts = std::mem::take(&mut self.insts);
        self.visited[block] = true;
    }

    /// Learns from the edges into the block, and returns whether any is left.
    fn enter(&mut self, cfg: &Cfg, block: Block) -> bool {
        for &param in &self.function.blocks[block].params {
            self.homes[param] = Some(block);
        }
        if block == Function::ENTRY {
            return true;
        }
        let (first, more) = {
            let edges = incoming(self.function, cfg, block).map(|(edge, _)| edge);
            let mut entries = edges.filter(|edge| !self.dominators.dominates(block, edge.from));
            (entries.next(), entries.next().is_some())
        };
        let Some(first) = first else {
            return false;
        };
        if !more && self.visited[first.from] {
            self.learn_from_edge(first);
        }
        for index in 0..self.function.blocks[block].params.len() {
            let param = self.function.blocks[block].params[index];
            if let Some(value) = self.sole_argument(cfg, param, index) {
                self.changed = true;
                self.replace(param, value);
            }
        }
        true
    }

    /// The one value that a parameter can have, apart from undefined ones.
    fn sole_argument(&self, cfg: &Cfg, param: Value, index: usize) -> Option<Value> {
        let edges = incoming(self.function, cfg, self.block);
        let args = edges.map(|(_, edge)| self.replacements.resolve(edge.args[index]));
        let mut sole = None;
        for arg in args.filter(|&arg| arg != param) {
            match sole {
                Some(known) if known == arg => {}
                Some(_) if is_undefined(self.function, arg) => {}
                Some(known) if !is_undefined(self.function, known) => return None,
                _ => sole = Some(arg),
            }
        }
        let home = self.homes[sole?]?;
        sole.filter(|_| home != self.block && self.dominators.dominates(home, self.block))
    }

    fn replace(&mut self, old: Value, new: Value) {
        self.uses[new] += self.uses[old].saturating_sub(1);
        self.replacements.insert(old, new);
    }

    /// Returns a terminator if the block ends at this instruction.
    fn inst(&mut self, inst: Inst) -> Option<Terminator> {
        let data = &mut self.function.insts[inst];
        (data.op).for_each_operand_mut(|value| *value = self.replacements.resolve(*value));
        self.origin = data.origin;
        if is_pure(&data.op) {
            let (op, result) = (data.op.clone(), data.results[0]);
            let is_leaf = op.is_leaf();
            let value = self.make(op, self.function.ty(result), Some(inst));
            if value != result {
                self.changed |= !is_leaf;
                self.replace(result, value);
            }
            return None;
        }
        match data.op {
            Op::Check { .. } => return self.check(inst),
            Op::Load { .. } | Op::Store { .. } | Op::Copy { .. } | Op::Fill { .. } => {
                let is_gone = self.fold_access(inst);
                self.changed |= is_gone;
                if is_gone {
                    return None;
                }
            }
            Op::Call(Callee::Indirect(_), _) => self.make_direct(inst),
            Op::Intrinsic(Intrinsic::IsConstant, ref args) => {
                let (operand, result) = (args[0], data.results[0]);
                let is_constant = self.bits(operand).is_some();
                if is_constant || self.function.inline != Inline::Always {
                    let answer = self.constant(Type::I8, is_constant.into());
                    self.replace(result, answer);
                    self.changed = true;
                    return None;
                }
            }
            _ => {}
        }
        self.keep(inst);
        None
    }

    fn make_direct(&mut self, inst: Inst) {
        let data = &self.function.insts[inst];
        let types = |values: &[Value]| {
            values
                .iter()
                .map(|&value| self.ty(value))
                .collect::<Vec<_>>()
        };
        if let Op::Call(Callee::Indirect(callee), ref args) = data.op
            && let Some(&Op::Address(Symbol::Function(id))) = self.op(callee)
            && let signature = &self.module.functions[id].signature
            && types(args) == signature.params
            && types(&data.results) == signature.results
        {
            self.function.insts[inst].op = Op::Call(Callee::Direct(id), args.clone());
            self.changed = true;
        }
    }

    fn keep(&mut self, inst: Inst) {
        let data = &self.function.insts[inst];
        let (list, home) = match data.op.is_leaf() {
            true => (&mut self.leaves, Function::ENTRY),
            false => (&mut self.insts, self.block),
        };
        list.push(inst);
        if let Some(pointer) = shown_in_object(self.function, &data.op)
            && !is_in_object(self.function, pointer)
            && self.lookup(&Expression::Truth(pointer)).is_none()
        {
            self.available
                .insert(Expression::Truth(pointer), (pointer, self.block));
        }
        for &result in &data.results {
            if self.homes.get(result).is_none() {
                self.homes.push(None);
                self.uses.push(1);
            }
            self.homes[result] = Some(home);
        }
    }

    fn emit(&mut self, op: Op, results: &[Type]) -> Inst {
        let inst = self.function.make_inst(op, results, self.origin);
        self.keep(inst);
        inst
    }

    fn lookup(&self, expression: &Expression) -> Option<Value> {
        let &(value, from) = self.available.get(expression)?;
        self.dominators.dominates(from, self.block).then_some(value)
    }

    /// The simplest value for a pure operation, which is `original`'s own if there is no other.
    fn make(&mut self, op: Op, ty: Type, original: Option<Inst>) -> Value {
        let simpler = match op {
            Op::Binary(op, left, right) => self.simplify_binary(op, left, right),
            Op::Unary(op, operand) => self.simplify_unary(op, operand, ty),
            Op::Compare(condition, left, right) => self.simplify_compare(condition, left, right),
            Op::Offset(base, bytes) => self.simplify_offset(base, bytes),
            _ => None,
        };
        if let Some(value) = simpler {
            return value;
        }
        let key = expression(op.clone(), ty);
        if let Some(value) = self.lookup(&key) {
            return value;
        }
        let from = if op.is_leaf() {
            Function::ENTRY
        } else {
            self.block
        };
        let inst = match original {
            Some(inst) => {
                self.keep(inst);
                inst
            }
            None => self.emit(op, &[ty]),
        };
        let value = self.function.insts[inst].results[0];
        self.available.insert(key, (value, from));
        value
    }

    fn build(&mut self, op: Op, ty: Type) -> Value {
        self.make(op, ty, None)
    }

    fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    fn op(&self, value: Value) -> Option<&Op> {
        self.function.op_of(value)
    }

    fn bits(&self, value: Value) -> Option<u32> {
        self.function.constant(value)
    }

    fn is_used_once(&self, value: Value) -> bool {
        self.uses[value] <= 1
    }

    /// The value as `left op constant`.
    fn as_with_constant(&self, value: Value) -> Option<(BinaryOp, Value, u32)> {
        match *self.op(value)? {
            Op::Binary(op, left, right) => Some((op, left, self.bits(right)?)),
            _ => None,
        }
    }

    fn as_extension(&self, value: Value) -> Option<(UnaryOp, Value)> {
        match *self.op(value)? {
            Op::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), inner) => Some((op, inner)),
            _ => None,
        }
    }

    fn constant(&mut self, ty: Type, bits: u32) -> Value {
        self.build(Op::Const(bits & ty.mask()), ty)
    }

    fn unary(&mut self, op: UnaryOp, operand: Value, ty: Type) -> Value {
        self.build(Op::Unary(op, operand), ty)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.build(Op::Binary(op, left, right), self.ty(left))
    }

    fn with_constant(&mut self, op: BinaryOp, left: Value, bits: u32) -> Value {
        let right = self.constant(self.ty(left), bits);
        self.binary(op, left, right)
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.build(Op::Compare(condition, left, right), Type::I8)
    }

    fn offset(&mut self, base: Value, bytes: u32) -> Value {
        let bytes = self.constant(Type::I32, bytes);
        self.build(Op::Offset(base, bytes), Type::Ptr)
    }
}

/// The key that an operation shares with its mirror image.
fn expression(op: Op, ty: Type) -> Expression {
    let op = match op {
        Op::Binary(op, a, b) if a > b && arithmetic::is_commutative(op) => Op::Binary(op, b, a),
        Op::Compare(condition, a, b) if a > b => Op::Compare(condition.swapped(), b, a),
        op => op,
    };
    Expression::Op(op, ty)
}
