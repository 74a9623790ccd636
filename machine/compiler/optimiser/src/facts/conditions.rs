//! What is known at one point of a walk down the dominator tree, and how conditions add to it.

use x4k_ir::{BinaryOp, Condition, Function, Op, Table, Terminator, Type, UnaryOp, Value};

use super::{Base, Fact};
use crate::support::range::Range;
use crate::support::shape::EdgeId;

/// How many definitions back a condition is followed.
const DEPTH: u32 = 4;

/// Methods that assume something return `None` if it cannot be so.
pub struct Knowledge<'a> {
    function: &'a Function,
    pub now: Table<Value, Fact>,
    /// By some condition, here or on a path that was walked before.
    is_narrowed: Table<Value, bool>,
    undo: Vec<(Value, Fact)>,
}

/// The comparison's result, where the facts leave only one.
pub fn decide(condition: Condition, left: Fact, right: Fact) -> Option<bool> {
    let comparable = left.base == right.base && !left.or_null && !right.or_null;
    match left.base {
        Base::Zero if comparable => left.range.decide(condition, right.range),
        _ if right.is_null() && !left.may_be_null() => Some(condition.holds(Type::Ptr, 1, 0)),
        _ => None,
    }
}

impl<'a> Knowledge<'a> {
    pub fn new(function: &'a Function, now: Table<Value, Fact>) -> Self {
        Self {
            function,
            is_narrowed: Table::filled(now.len(), false),
            now,
            undo: Vec::new(),
        }
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for (value, fact) in self.undo.drain(mark..).rev() {
            self.now[value] = fact;
        }
    }

    pub fn set(&mut self, value: Value, fact: Fact) {
        self.is_narrowed[value] = true;
        self.undo
            .push((value, std::mem::replace(&mut self.now[value], fact)));
    }

    /// Brings up to date a value that was made from another before conditions narrowed that one.
    pub fn refresh(&mut self, value: Value) {
        self.refresh_within(value, 2);
    }

    fn refresh_within(&mut self, value: Value, depth: u32) {
        let (operand, op) = match self.function.op_of(value) {
            Some(op @ &Op::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, operand)) => {
                (operand, op)
            }
            Some(op @ &Op::Binary(_, left, right)) if self.function.constant(right).is_some() => {
                (left, op)
            }
            _ => return,
        };
        if depth > 1 {
            self.refresh_within(operand, depth - 1);
        }
        if !self.is_narrowed[operand] {
            return;
        }
        let (from, before) = (self.now[operand].range, self.now[value].range);
        let range = match *op {
            Op::Binary(op, _, right) => from.binary(op, self.now[right].range),
            Op::Unary(op, _) => from.unary(op, before.ty),
            _ => before,
        };
        if let Some(range) = before.meet(range).filter(|&range| range != before) {
            self.set(value, Fact::number(range));
        }
    }

    pub fn assume_edge(&mut self, edge: EdgeId) -> Option<()> {
        match self.function.blocks[edge.from].terminator {
            Terminator::Branch { condition, .. } => self.narrow(
                condition,
                Range::constant(Type::I8, (edge.index == 0).into()),
                DEPTH,
            ),
            Terminator::Switch {
                value, ref cases, ..
            } => {
                let case = |&(bits, _): &(u32, _)| Range::constant(self.function.ty(value), bits);
                let range = match cases.get(edge.index) {
                    Some(chosen) => case(chosen),
                    // Only the ends of a range can be taken off, so try the cases both ways.
                    None => (cases.iter().chain(cases.iter().rev()))
                        .try_fold(self.now[value].range, |rest, other| {
                            rest.satisfying(Condition::Ne, case(other))
                        })?,
                };
                self.narrow(value, range, DEPTH)
            }
            _ => Some(()),
        }
    }

    pub fn assume(&mut self, condition: Condition, left: Value, right: Value) -> Option<()> {
        self.compare(condition, left, right, DEPTH)
    }

    fn compare(
        &mut self,
        condition: Condition,
        left: Value,
        right: Value,
        depth: u32,
    ) -> Option<()> {
        let (left_fact, right_fact) = (self.now[left], self.now[right]);
        if self.function.ty(left) == Type::Ptr {
            if condition == Condition::Ne && right_fact.is_null() {
                self.set(
                    left,
                    Fact {
                        or_null: false,
                        ..left_fact
                    },
                );
            }
            return (decide(condition, left_fact, right_fact) != Some(false)).then_some(());
        }
        self.narrow(
            left,
            left_fact.range.satisfying(condition, right_fact.range)?,
            depth,
        )?;
        if right_fact.as_constant().is_some() {
            return Some(());
        }
        self.narrow(
            right,
            right_fact
                .range
                .satisfying(condition.swapped(), left_fact.range)?,
            depth,
        )
    }

    /// The value is in the range, and so what it was made from is narrowed too.
    fn narrow(&mut self, value: Value, range: Range, depth: u32) -> Option<()> {
        let before = self.now[value].range;
        let range = before.meet(range)?;
        if range == before {
            return Some(());
        }
        self.set(value, Fact::number(range));
        let (Some(op), Some(depth)) = (self.function.op_of(value), depth.checked_sub(1)) else {
            return Some(());
        };
        match *op {
            Op::Compare(condition, left, right) => match range.as_constant() {
                Some(0) => self.compare(condition.negated(), left, right, depth),
                Some(_) => self.compare(condition, left, right, depth),
                None => Some(()),
            },
            Op::Unary(op, operand) if self.function.ty(operand) != Type::Ptr => {
                let known = self.now[operand].range;
                let inverse = match op {
                    UnaryOp::Truncate => known.extension_from(range.ty),
                    UnaryOp::ZeroExtend | UnaryOp::SignExtend => Some(UnaryOp::Truncate),
                    _ => Some(op),
                };
                inverse.map_or(Some(()), |op| {
                    self.narrow(operand, range.unary(op, known.ty), depth)
                })
            }
            Op::Binary(op, left, right) => match (op, self.now[right].as_constant()) {
                (BinaryOp::Add, Some(step)) => self.narrow(
                    left,
                    range.plus(Range::constant(range.ty, step.wrapping_neg())),
                    depth,
                ),
                (BinaryOp::ShrU | BinaryOp::ShrS, Some(count @ 0..32)) => {
                    let (low, high) = range.bounds(op == BinaryOp::ShrS);
                    self.narrow(
                        left,
                        Range::between(range.ty, low << count, high << count | ((1 << count) - 1)),
                        depth,
                    )
                }
                // Both of two `bool`s hold, or neither does.
                (BinaryOp::And | BinaryOp::Or, None)
                    if range.as_constant() == Some((op == BinaryOp::And).into())
                        && [left, right]
                            .iter()
                            .all(|&side| self.now[side].range.bounds(false).1 <= 1) =>
                {
                    self.narrow(left, range, depth)?;
                    self.narrow(right, range, depth)
                }
                _ => Some(()),
            },
            _ => Some(()),
        }
    }
}
