//! Rules for branches and switches.

use x4k_ir::{BinaryOp, Condition, Edge, Op, Terminator, Type, UnaryOp, Value};

use super::Simplifier;
use crate::support::query::is_undefined;
use crate::support::shape::EdgeId;

impl Simplifier<'_> {
    /// For the only way into the current block.
    pub(super) fn learn_from_edge(&mut self, edge: EdgeId) {
        match self.function.blocks[edge.from].terminator {
            Terminator::Branch { condition, .. } => self.assume(condition, edge.index == 0),
            Terminator::Switch {
                value, ref cases, ..
            } if edge.index < cases.len() => {
                let case = self.constant(self.ty(value), cases[edge.index].0);
                self.assume_comparison(Condition::Eq, value, case);
            }
            _ => {}
        }
    }

    pub(super) fn terminator(&mut self) {
        let place = &mut self.function.blocks[self.block].terminator;
        let mut terminator = std::mem::replace(place, Terminator::Unreachable);
        terminator.for_each_operand_mut(|value| *value = self.replacements.resolve(*value));
        while let Some(simpler) = self.simplify_terminator(&terminator) {
            (terminator, self.changed) = (simpler, true);
        }
        self.function.blocks[self.block].terminator = terminator;
    }

    fn simplify_terminator(&mut self, terminator: &Terminator) -> Option<Terminator> {
        match terminator {
            Terminator::Branch {
                condition,
                then,
                otherwise,
            } => self.branch(*condition, then, otherwise),
            Terminator::Switch {
                value,
                cases,
                otherwise,
            } => self.switch(*value, cases, otherwise),
            _ => None,
        }
    }

    fn branch(&mut self, condition: Value, then: &Edge, otherwise: &Edge) -> Option<Terminator> {
        let arbitrary = is_undefined(self.function, condition) || then == otherwise;
        if let Some(holds) = self.truth(condition).or(arbitrary.then_some(false)) {
            return Some(Terminator::Jump(
                if holds { then } else { otherwise }.clone(),
            ));
        }
        if let Some((BinaryOp::Xor, inner, 1)) = self.as_with_constant(condition) {
            return Some(Terminator::Branch {
                condition: inner,
                then: otherwise.clone(),
                otherwise: then.clone(),
            });
        }
        // Both ways lead to one block, and differ only in passing the condition itself.
        let pairs = || then.args.iter().zip(&otherwise.args);
        let as_bool = |(&a, &b): (&Value, &Value)| match (self.bits(a), self.bits(b)) {
            (Some(yes @ (0 | 1)), Some(no)) if self.ty(a) == Type::I8 && yes ^ no == 1 => Some(no),
            _ => None,
        };
        if then.block != otherwise.block
            || !pairs().all(|pair| pair.0 == pair.1 || as_bool(pair).is_some())
        {
            return None;
        }
        let flips: Vec<_> = pairs().map(as_bool).collect();
        let mut edge = then.clone();
        for (arg, flip) in edge.args.iter_mut().zip(flips) {
            if let Some(flip) = flip {
                *arg = self.with_constant(BinaryOp::Xor, condition, flip);
            }
        }
        Some(Terminator::Jump(edge))
    }

    fn switch(
        &mut self,
        value: Value,
        cases: &[(u32, Edge)],
        otherwise: &Edge,
    ) -> Option<Terminator> {
        let ty = self.ty(value);
        let with = |value, cases| Terminator::Switch {
            value,
            cases,
            otherwise: otherwise.clone(),
        };
        if cases.iter().any(|(_, edge)| edge == otherwise) {
            let distinct = cases.iter().filter(|(_, edge)| edge != otherwise);
            return Some(with(value, distinct.cloned().collect()));
        }
        match (self.op(value), cases) {
            (Some(Op::Undefined), _) | (_, []) => Some(Terminator::Jump(otherwise.clone())),
            (Some(&Op::Const(bits)), _) => {
                let found = cases.iter().find(|(case, _)| *case == bits);
                Some(Terminator::Jump(
                    found.map_or(otherwise, |(_, edge)| edge).clone(),
                ))
            }
            (_, [(case, then)]) => {
                let case = self.constant(ty, *case);
                Some(Terminator::Branch {
                    condition: self.compare(Condition::Eq, value, case),
                    then: then.clone(),
                    otherwise: otherwise.clone(),
                })
            }
            (Some(&Op::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), inner)), _) => {
                let narrow = self.ty(inner);
                let possible = cases.iter().filter_map(|(case, edge)| {
                    let low = case & narrow.mask();
                    (op.evaluate(narrow, ty, low) == *case).then(|| (low, edge.clone()))
                });
                Some(with(inner, possible.collect()))
            }
            _ => None,
        }
    }
}
