//! Puts loops into the form of `DBRA`.

use x4k_ir::{BinaryOp, Condition, Function, Op, Terminator, Type, Value};

use crate::support::address::split_constant;
use crate::support::bits::possible_bits;
use crate::support::edit::Emitter;
use crate::support::induction::{ExitTest, add_variable, exit_tests, only_feeds};
use crate::support::query::{homes, use_counts};
use crate::support::range::Range;
use crate::support::shape::Shape;

/// A counter that only ends its loop gives way to one that counts down to -1, or to 0 if it
/// is too long for `DBRA`. It needs
/// preheaders, and `simplify` must not follow, since it would undo the form.
pub fn count_down(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    let mut changed = false;
    for id in shape.loops_to_reshape() {
        let Some(entry) = shape.entry(function, id) else {
            continue;
        };
        for test in exit_tests(function, &shape, &homes(function), id) {
            let uses = use_counts(function);
            if uses[test.comparison] != 1
                || !only_feeds(function, &shape, test.counter, |value| {
                    value == test.comparison
                })
            {
                continue;
            }
            let start = entry.get(function).args[test.counter.index];
            let Some(passes) = Emitter::append(function, entry.from, |emitter| {
                passes(emitter, &test, start)
            }) else {
                continue;
            };
            let counter = add_variable(function, &shape, id, passes, |_, now| now);
            let (left, more) = Emitter::append(function, test.stay.from, |emitter| {
                let left = emitter.with_constant(BinaryOp::Add, counter, u32::MAX);
                let ty = emitter.function.ty(left);
                let end = emitter.constant(ty, if ty == Type::I16 { u32::MAX } else { 0 });
                let condition = if test.stay.index == 0 {
                    Condition::Ne
                } else {
                    Condition::Eq
                };
                (left, emitter.compare(condition, left, end))
            });
            if let Terminator::Branch { condition, .. } =
                &mut function.blocks[test.stay.from].terminator
            {
                *condition = more;
            }
            for &latch in &shape.loops.loops[id].latches {
                let edges = function.blocks[latch].terminator.edges_mut();
                for edge in edges.filter(|edge| edge.block == shape.loops.loops[id].header) {
                    *edge.args.last_mut().expect("the counter was just added") = left;
                }
            }
            changed = true;
        }
    }
    changed
}

/// How often the test passes, as an `I16`. Failing that, how often it is made, as an `I32`.
fn passes(emitter: &mut Emitter, test: &ExitTest, start: Value) -> Option<Value> {
    let function = &*emitter.function;
    let ty = function.ty(start);
    if ty == Type::Ptr {
        return None;
    }
    if let (Some(start), Some(limit)) = (function.constant(start), function.constant(test.limit)) {
        let count = test.most_passes(Range::constant(ty, start), Range::constant(ty, limit))?;
        return Some(emitter.constant(Type::I16, u16::try_from(count).ok()?.into()));
    }
    let from_zero = function.constant(start) == Some(0) && test.ahead == 0;
    let is_short = ty != Type::I32 || (from_zero && possible_bits(function, test.limit) <= 0xffff);
    let is_exact = match test.condition {
        Condition::Ne => test.counter.step.abs() == 1,
        Condition::LtU => test.counter.step == 1 && from_zero,
        Condition::GtU => test.counter.step == -1 && function.constant(test.limit) == Some(0),
        _ => false,
    };
    if !is_exact || (!is_short && test.ahead == 0) {
        return None;
    }
    let (from, to) = if test.counter.step > 0 {
        (start, test.limit)
    } else {
        (test.limit, start)
    };
    let (to, beyond) = split_constant(function, to);
    let adjustment = beyond
        .wrapping_add(i32::from(!is_short) - test.ahead.wrapping_mul(test.counter.step))
        as u32;
    let (distance, adjustment) = match (function.constant(from), function.op_of(to)) {
        (Some(bits), _) => (to, adjustment.wrapping_sub(bits)),
        (_, Some(&Op::Binary(BinaryOp::Add, a, b))) if a == from || b == from => {
            (if a == from { b } else { a }, adjustment)
        }
        _ => (emitter.binary(BinaryOp::Sub, to, from), adjustment),
    };
    let count = match adjustment & ty.mask() {
        0 => distance,
        bits => emitter.with_constant(BinaryOp::Add, distance, bits),
    };
    Some(if is_short {
        emitter.resize(count, Type::I16)
    } else {
        count
    })
}
