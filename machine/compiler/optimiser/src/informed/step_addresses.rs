//! Strength reduction: an address or product that moves steadily gets a variable of its own.

use x4k_ir::{BinaryOp, Block, Function, LoopId, Op, Table, Type, UnaryOp, Value};

use super::Context;
use crate::support::edit::{Emitter, Replacements};
use crate::support::induction::{Counter, add_variable, counters, exit_tests, only_feeds};
use crate::support::query::{homes, is_pure, signed_constant};
use crate::support::range::Range;

/// The most variables that may stand in for one counter.
const MAX_VARIABLES: usize = 3;
/// The most values that are followed from one counter.
const MAX_MOTIONS: usize = 20;

/// Done where it saves a multiplication, or where the counter is then needed only to end the loop.
/// It needs preheaders.
pub fn step_addresses(context: Context, function: &mut Function) -> bool {
    let shape = &context.local.shape;
    let mut changed = false;
    for id in shape.loops_to_reshape().rev() {
        let Some(entry) = shape.entry(function, id) else {
            continue;
        };
        for counter in counters(function, shape, id) {
            let homes = homes(function);
            let mut survey = Survey {
                context,
                function,
                homes: &homes,
                id,
                linear: Vec::new(),
            };
            let chosen = survey.choose(counter);
            let linear = survey.linear;
            let mut replacements = Replacements::default();
            for motion in chosen {
                let first = entry.get(function).args[counter.index];
                let start = Emitter::append(function, entry.from, |emitter| {
                    recompute(emitter, &linear, motion.value, counter.param, first)
                });
                let variable =
                    add_variable(function, shape, id, start, |emitter, now| {
                        match emitter.function.ty(now) {
                            Type::Ptr => emitter.offset(now, motion.step as i32),
                            _ => emitter.with_constant(BinaryOp::Add, now, motion.step as u32),
                        }
                    });
                replacements.insert(motion.value, variable);
            }
            changed |= replacements.apply(function);
        }
    }
    changed
}

/// A value that each turn moves by the same step.
#[derive(Clone, Copy)]
struct Motion {
    value: Value,
    step: i64,
    /// Over all turns, whether it is computed in them or not.
    range: Range,
    multiplies: bool,
}

struct Survey<'a> {
    context: Context<'a>,
    function: &'a Function,
    homes: &'a Table<Value, Block>,
    id: LoopId,
    linear: Vec<Motion>,
}

impl Survey<'_> {
    fn choose(&mut self, counter: Counter) -> Vec<Motion> {
        let (function, shape) = (self.function, &self.context.local.shape);
        if function.ty(counter.param) == Type::Ptr {
            return Vec::new();
        }
        let range = self.context.range(function, counter.param);
        self.linear.push(Motion {
            value: counter.param,
            step: counter.step.into(),
            range,
            multiplies: false,
        });
        let blocks = shape.loops.loops[self.id].blocks.iter();
        let insts = blocks
            .flat_map(|&block| &function.blocks[block].insts)
            .map(|&inst| &function.insts[inst]);
        let mut used = Vec::new();
        for inst in insts {
            let motion = (is_pure(&inst.op) && self.linear.len() < MAX_MOTIONS)
                .then(|| self.motion_of(&inst.op, inst.results[0]))
                .flatten();
            match motion {
                Some(motion) => self.linear.push(motion),
                None => inst.op.for_each_operand(|value| used.push(value)),
            }
        }
        let is_address = |motion: &&Motion| function.ty(motion.value) == Type::Ptr;
        let is_product = |motion: &&Motion| {
            matches!(
                function.op_of(motion.value),
                Some(Op::Binary(BinaryOp::Mul, ..))
            )
        };
        let addresses: Vec<Motion> = self.linear.iter().filter(is_address).copied().collect();
        let tests = exit_tests(function, shape, self.homes, self.id);
        let is_spared = |value| {
            addresses.iter().any(|motion| motion.value == value)
                || tests.iter().any(|test| test.comparison == value)
        };
        if addresses.len() <= MAX_VARIABLES && only_feeds(function, shape, counter, is_spared) {
            return addresses;
        }
        let mut costly: Vec<Motion> = addresses
            .into_iter()
            .filter(|motion| motion.multiplies)
            .collect();
        if costly.is_empty() {
            costly.extend(self.linear.iter().filter(is_product));
        }
        costly.truncate(MAX_VARIABLES);
        costly
    }

    fn find(&self, value: Value) -> Option<Motion> {
        self.linear
            .iter()
            .copied()
            .find(|motion| motion.value == value)
    }

    /// The value as one that does not move at all.
    fn fixed(&self, value: Value) -> Option<Motion> {
        let is_outside = !self
            .context
            .local
            .shape
            .loops
            .contains(self.id, self.homes[value]);
        let range = self.context.range(self.function, value);
        is_outside.then_some(Motion {
            value,
            step: 0,
            range,
            multiplies: false,
        })
    }

    fn motion_of(&self, op: &Op, value: Value) -> Option<Motion> {
        let ty = self.function.ty(value);
        let motion = match *op {
            Op::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), operand) => {
                extended(self.find(operand)?, op, ty)?
            }
            Op::Offset(base, index) => {
                self.fixed(base)?;
                extended(self.find(index)?, UnaryOp::SignExtend, Type::I32)?
            }
            Op::Binary(op, left, right) => {
                let either = |value| self.find(value).or_else(|| self.fixed(value));
                let (a, b) = (either(left)?, either(right)?);
                let constant = signed_constant(self.function, right).map(i64::from);
                let step = match op {
                    BinaryOp::Add => a.step + b.step,
                    BinaryOp::Sub => a.step - b.step,
                    BinaryOp::Mul => a.step * constant?,
                    BinaryOp::Shl => a.step << constant?,
                    _ => return None,
                };
                let multiplies = a.multiplies || b.multiplies || op == BinaryOp::Mul;
                Motion {
                    value,
                    step: ty.signed(step as u32).into(),
                    range: a.range.binary(op, b.range),
                    multiplies,
                }
            }
            _ => return None,
        };
        (motion.step != 0).then_some(Motion { value, ..motion })
    }
}

/// An extension keeps the step only if the narrow value never wraps around.
fn extended(motion: Motion, op: UnaryOp, to: Type) -> Option<Motion> {
    let (low, high) = motion.range.bounds(op == UnaryOp::SignExtend);
    let is_steady = motion.range.ty == to
        || high - low + motion.step.abs() <= i64::from(motion.range.ty.mask());
    is_steady.then(|| Motion {
        range: motion.range.unary(op, to),
        ..motion
    })
}

/// The value as it is when the counter is `first`.
fn recompute(
    emitter: &mut Emitter,
    linear: &[Motion],
    value: Value,
    counter: Value,
    first: Value,
) -> Value {
    let moves = linear.iter().any(|motion| motion.value == value);
    match emitter.function.op_of(value).cloned() {
        _ if value == counter => first,
        Some(mut op) if moves => {
            op.for_each_operand_mut(|operand| {
                *operand = recompute(emitter, linear, *operand, counter, first)
            });
            emitter.value(op, emitter.function.ty(value))
        }
        _ => value,
    }
}
