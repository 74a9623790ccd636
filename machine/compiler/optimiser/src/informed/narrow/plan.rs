//! Decides which values to narrow.

use x4k_ir::{BinaryOp, Condition, Function, Inst, Op, Table, Type, UnaryOp, Value};

use crate::informed::Context;
use crate::support::query::placed_insts;
use crate::support::range::{Range, limits};

pub struct Plan {
    pub to: Type,
    chosen: Table<Value, bool>,
}

/// The condition that says the same of the truncated operands.
pub fn comparison_in(to: Type, condition: Condition, operands: [Range; 2]) -> Option<Condition> {
    let both_fit = |signed| operands.iter().all(|range| range.fits(to, signed));
    if both_fit(true) {
        return Some(condition);
    }
    both_fit(false).then(|| {
        if condition.is_signed() {
            condition.unsigned()
        } else {
            condition
        }
    })
}

/// Sets of values, each with what narrowing it saves.
struct Groups {
    parent: Table<Value, Option<Value>>,
    saving: Table<Value, i32>,
}

impl Groups {
    fn leader(&mut self, value: Value) -> Option<Value> {
        let mut leader = self.parent[value]?;
        while let Some(above) = self.parent[leader].filter(|&above| above != leader) {
            self.parent[leader] = self.parent[above];
            leader = above;
        }
        Some(leader)
    }

    fn unite(&mut self, a: Value, b: Value) {
        if let (Some(a), Some(b)) = (self.leader(a), self.leader(b))
            && a != b
        {
            self.parent[a] = Some(b);
            self.saving[b] += self.saving[a];
        }
    }

    fn credit(&mut self, value: Value, bytes: i32) {
        if let Some(leader) = self.leader(value) {
            self.saving[leader] += bytes;
        }
    }
}

impl Plan {
    pub fn new(
        context: Context,
        function: &Function,
        demand: &Table<Value, u32>,
        to: Type,
    ) -> Self {
        let count = function.values.len();
        let mut plan = Self {
            to,
            chosen: Table::default(),
        };
        let mut groups = Groups {
            parent: Table::filled(count, None),
            saving: Table::filled(count, 0),
        };
        let is_small = |value: Value| {
            let ty = function.ty(value);
            let fits = || context.range(function, value).extension_from(to).is_some();
            to < ty
                && ty != Type::Ptr
                && demand[value] > 0
                && (demand[value] <= to.bits() || fits())
        };
        let params = function
            .blocks
            .values()
            .skip(1)
            .flat_map(|block| &block.params);
        let params = params
            .filter(|&&param| is_small(param))
            .map(|&param| (param, i32::from(to == Type::I16)));
        let results = placed_insts(function).filter_map(|inst| {
            let &result = function.insts[inst]
                .results
                .first()
                .filter(|&&result| is_small(result))?;
            Some((
                result,
                plan.saving(context, function, inst, demand[result])?,
            ))
        });
        for (value, saving) in params.chain(results) {
            (groups.parent[value], groups.saving[value]) = (Some(value), saving);
        }

        let mut needed_wide = Table::filled(count, false);
        for inst in placed_insts(function) {
            let data = &function.insts[inst];
            let user = data
                .results
                .first()
                .copied()
                .filter(|&result| groups.parent[result].is_some());
            match (user, &data.op) {
                (Some(_), Op::Load { .. }) => {}
                (Some(user), op) => op.for_each_operand(|operand| groups.unite(operand, user)),
                (_, &Op::Unary(UnaryOp::Truncate, _)) if function.ty(data.results[0]) <= to => {}
                (_, &Op::Binary(BinaryOp::Shl | BinaryOp::ShrU | BinaryOp::ShrS, shifted, _)) => {
                    needed_wide[shifted] = true
                }
                (_, &Op::Offset(..)) if plan.takes_index(context, function, inst) => {}
                (
                    _,
                    &(Op::Compare(condition, left, right)
                    | Op::Check {
                        condition,
                        left,
                        right,
                        ..
                    }),
                ) if comparison_in(to, condition, context.operand_ranges(function, inst))
                    .is_some() =>
                {
                    groups.unite(left, right);
                    groups.credit(
                        left,
                        if function.ty(left) == Type::I32 && to == Type::I16 {
                            2
                        } else {
                            0
                        },
                    );
                }
                (_, op) => op.for_each_operand(|operand| needed_wide[operand] = true),
            }
        }
        for block in function.blocks.values() {
            let mut uses = Vec::new();
            block.terminator.for_each_operand(|value| uses.push(value));
            let args = block
                .terminator
                .edges()
                .flat_map(|edge| edge.args.iter().zip(&function.blocks[edge.block].params));
            for (&arg, &param) in args {
                uses.pop();
                needed_wide[arg] |= groups.parent[param].is_none();
                groups.unite(arg, param);
            }
            uses.into_iter().for_each(|value| needed_wide[value] = true);
        }
        for value in function.values.keys().filter(|&value| needed_wide[value]) {
            let extension = context.range(function, value).extension_from(to);
            groups.credit(
                value,
                -extension_cost(
                    extension.unwrap_or(UnaryOp::SignExtend),
                    to,
                    function.ty(value),
                ),
            );
        }
        let pays = |value| {
            groups
                .leader(value)
                .is_some_and(|leader| groups.saving[leader] > 0)
        };
        plan.chosen = function.values.keys().map(pays).collect();
        plan
    }

    pub fn is_empty(&self) -> bool {
        !self.chosen.values().any(|&chosen| chosen)
    }

    pub fn narrows(&self, value: Value) -> bool {
        self.chosen.get(value) == Some(&true)
    }

    pub fn takes_index(&self, context: Context, function: &Function, offset: Inst) -> bool {
        self.to == Type::I16 && context.operand_ranges(function, offset)[1].fits(self.to, true)
    }

    /// What doing the instruction narrowly saves, if it can be done so. Bytes are no quicker than
    /// words, so there only extensions count.
    fn saving(
        &self,
        context: Context,
        function: &Function,
        inst: Inst,
        demand: u32,
    ) -> Option<i32> {
        use BinaryOp::*;
        let (to, data) = (self.to, &function.insts[inst]);
        let wide = function.ty(data.results[0]);
        let [left, right] = context.operand_ranges(function, inst);
        let plain = i32::from(to == Type::I16);
        let (op, count) = match data.op {
            Op::Load {
                volatile: false, ..
            } => return Some(0),
            Op::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), operand) => {
                let from = function.ty(operand);
                let op = context
                    .range(function, data.results[0])
                    .extension_from(to)
                    .unwrap_or(op);
                return Some(if from <= to {
                    extension_cost(op, to, wide)
                } else {
                    0
                });
            }
            Op::Unary(UnaryOp::Truncate, _) => return Some(0),
            Op::Unary(UnaryOp::Neg | UnaryOp::Not, _) => return Some(plain),
            Op::Binary(op, ..) => (op, right.bounds(false).1),
            _ => return None,
        };
        let is_short = count < i64::from(to.bits());
        let moves_nothing_in = i64::from(demand) + count <= i64::from(to.bits());
        let overflows = left.bounds(true).0 == limits(to, true).0 && right.contains(wide.mask());
        let (possible, saving) = match op {
            Add | Sub | And | Or | Xor => (true, plain),
            Shl => (is_short, plain),
            ShrU | ShrS => (
                is_short && (moves_nothing_in || left.fits(to, op == ShrS)),
                plain,
            ),
            Mul => (to == Type::I16, 4),
            DivU | RemU => (
                to == Type::I16 && left.fits(to, false) && right.fits(to, false),
                8,
            ),
            DivS | RemS => (
                to == Type::I16 && left.fits(to, true) && right.fits(to, true) && !overflows,
                8,
            ),
            RotateLeft | RotateRight => (false, 0),
        };
        possible.then_some(saving)
    }
}

fn extension_cost(op: UnaryOp, from: Type, to: Type) -> i32 {
    match op {
        UnaryOp::SignExtend if (from, to) != (Type::I8, Type::I32) => 2,
        _ => 3,
    }
}
