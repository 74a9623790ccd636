//! Loop counters, and the tests that end loops.

use x4k_ir::{Block, Condition, Function, LoopId, Op, Table, Terminator, Value};

use super::address::split_constant;
use super::edit::Emitter;
use super::query::is_pure;
use super::range::{Range, limits};
use super::shape::{EdgeId, Shape, incoming};

/// A parameter of a loop's header that every turn moves by the same constant.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub param: Value,
    /// Among the header's parameters.
    pub index: usize,
    pub step: i32,
}

/// A branch that every turn meets: the loop goes on while `counter + ahead condition limit`.
#[derive(Clone, Copy, Debug)]
pub struct ExitTest {
    pub counter: Counter,
    pub ahead: i32,
    pub condition: Condition,
    /// Defined before the loop.
    pub limit: Value,
    pub comparison: Value,
    pub stay: EdgeId,
}

pub fn counters(function: &Function, shape: &Shape, id: LoopId) -> Vec<Counter> {
    let header = shape.loops.loops[id].header;
    let counter = |(index, &param): (usize, &Value)| {
        let edges = incoming(function, &shape.cfg, header);
        let mut steps = edges
            .filter(|(edge, _)| shape.loops.contains(id, edge.from))
            .map(|(_, edge)| split_constant(function, edge.args[index]));
        let (base, step) = steps.next()?;
        let is_steady = base == param && step != 0 && steps.all(|other| other == (base, step));
        is_steady.then_some(Counter { param, index, step })
    };
    function.blocks[header]
        .params
        .iter()
        .enumerate()
        .filter_map(counter)
        .collect()
}

pub fn exit_tests(
    function: &Function,
    shape: &Shape,
    homes: &Table<Value, Block>,
    id: LoopId,
) -> Vec<ExitTest> {
    let counters = counters(function, shape, id);
    let test = |&from: &Block| {
        let Terminator::Branch {
            condition: comparison,
            ref then,
            ref otherwise,
        } = function.blocks[from].terminator
        else {
            return None;
        };
        let &Op::Compare(condition, left, right) = function.op_of(comparison)? else {
            return None;
        };
        let (index, condition) =
            match [then, otherwise].map(|edge| shape.loops.contains(id, edge.block)) {
                [true, false] => (0, condition),
                [false, true] => (1, condition.negated()),
                _ => return None,
            };
        if !shape.on_every_turn(id, from) || shape.loops.innermost(from) != Some(id) {
            return None;
        }
        let readings = [(left, condition, right), (right, condition.swapped(), left)];
        readings.into_iter().find_map(|(tested, condition, limit)| {
            let (param, ahead) = split_constant(function, tested);
            let &counter = counters.iter().find(|counter| counter.param == param)?;
            let stay = EdgeId { from, index };
            let is_fixed = !shape.loops.contains(id, *homes.get(limit)?);
            is_fixed.then_some(ExitTest {
                counter,
                ahead,
                condition,
                limit,
                comparison,
                stay,
            })
        })
    };
    shape.loops.loops[id]
        .blocks
        .iter()
        .filter_map(test)
        .collect()
}

impl ExitTest {
    /// The most times that it passes in one run of the loop, given what the counter starts as.
    pub fn most_passes(&self, start: Range, limit: Range) -> Option<i64> {
        use Condition::*;
        let step = i64::from(self.counter.step);
        let first = start.plus(Range::constant(start.ty, self.ahead as u32));
        let signed = self.condition.is_signed();
        let (least, greatest) = limits(start.ty, signed);
        let ((first_low, first_high), (limit_low, limit_high)) =
            (first.bounds(signed), limit.bounds(signed));
        // From the first value tested to the last that passes, after which it must not wrap.
        let reach = match self.condition {
            Ne => {
                let distance = limit.plus(first.negated());
                let (low, high, stride) = if step > 0 {
                    distance
                } else {
                    distance.negated()
                }
                .view(false);
                let lands = low % step == 0 && stride.is_multiple_of(step.unsigned_abs());
                return lands.then_some(high / step.abs());
            }
            LtU | LtS | LeU | LeS if step > 0 => {
                let last = limit_high - i64::from(matches!(self.condition, LtU | LtS));
                (last + step <= greatest).then_some(last - first_low)?
            }
            GtU | GtS | GeU | GeS if step < 0 => {
                let last = limit_low + i64::from(matches!(self.condition, GtU | GtS));
                (last + step >= least).then_some(first_high - last)?
            }
            _ => return None,
        };
        Some(if reach < 0 { 0 } else { reach / step.abs() + 1 })
    }
}

/// Adds a parameter to a loop's header. `next` emits its value for the next turn, at each latch.
pub fn add_variable(
    function: &mut Function,
    shape: &Shape,
    id: LoopId,
    start: Value,
    mut next: impl FnMut(&mut Emitter, Value) -> Value,
) -> Value {
    let header = shape.loops.loops[id].header;
    let param = function.add_param(header, function.ty(start));
    let edges: Vec<_> = incoming(function, &shape.cfg, header)
        .map(|(edge, _)| edge)
        .collect();
    for edge in edges {
        let arg = match shape.loops.contains(id, edge.from) {
            true => Emitter::append(function, edge.from, |emitter| next(emitter, param)),
            false => start,
        };
        edge.get_mut(function).args.push(arg);
    }
    param
}

/// Whether a counter does nothing but step itself and feed the instructions that `is_spared` picks.
pub fn only_feeds(
    function: &Function,
    shape: &Shape,
    counter: Counter,
    is_spared: impl Fn(Value) -> bool,
) -> bool {
    let mut derived = vec![counter.param];
    let mut is_needed = false;
    for data in shape.cfg.order.iter().map(|&block| &function.blocks[block]) {
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            let mut uses_it = false;
            inst.op
                .for_each_operand(|value| uses_it |= derived.contains(&value));
            match inst.results[..] {
                _ if !uses_it => {}
                [result] if is_spared(result) => {}
                [result] if is_pure(&inst.op) => derived.push(result),
                _ => return false,
            }
        }
        let mut uses = 0;
        data.terminator
            .for_each_operand(|value| uses += usize::from(derived.contains(&value)));
        let steps = |edge: &&x4k_ir::Edge| {
            let is_back =
                function.blocks[edge.block].params.get(counter.index) == Some(&counter.param);
            is_back && derived.contains(&edge.args[counter.index])
        };
        is_needed |= uses > data.terminator.edges().filter(steps).count();
    }
    !is_needed
}
