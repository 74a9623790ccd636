//! Bounds for a variable whose new values are made from its old ones: a loop's parameter, or a
//! place in memory.

use x4k_ir::{BinaryOp, Function, LoopId, Op, Type, UnaryOp, Value, ValueDef};

use super::fact::include;
use super::{Base, Fact, Local};
use crate::support::query::{defining_inst, is_undefined};
use crate::support::range::{Range, limits};
use crate::support::shape::incoming;

/// No search looks at more values than this.
const MAX_VISITS: usize = 200;

/// Says whether a value is the variable as it already was.
pub type IsOld<'a> = &'a dyn Fn(Value) -> bool;

pub struct Cycles<'a> {
    pub function: &'a Function,
    pub local: &'a Local,
    /// Values from outside this loop are taken as they are.
    pub within: Option<LoopId>,
}

/// One end of a range, in one reading of the bits. Lower ends are negated, so that further out is
/// always greater.
#[derive(Clone, Copy)]
pub struct End {
    pub signed: bool,
    pub upper: bool,
}

impl End {
    pub fn of(self, range: Range) -> i64 {
        let (low, high) = range.bounds(self.signed);
        if self.upper { high } else { -low }
    }

    /// The tightest range that has the ends that `reach` finds.
    pub fn enclose(ty: Type, reach: impl Fn(Self) -> i64) -> Option<Range> {
        let readings = [true, false].into_iter().filter_map(|signed| {
            let [low, high] = [false, true].map(|upper| reach(Self { signed, upper }));
            let low = low.checked_neg()?;
            (low <= high).then(|| Range::between(ty, low, high))
        });
        readings.reduce(|a, b| a.meet(b).unwrap_or(a))
    }
}

impl Cycles<'_> {
    fn is_inside(&self, value: Value) -> bool {
        self.within
            .is_none_or(|id| self.local.shape.loops.contains(id, self.local.homes[value]))
    }

    /// The arguments of a block's parameter, if the value is one.
    fn choices(&self, value: Value) -> Option<impl Iterator<Item = (Value, Fact)>> {
        let ValueDef::Param(block) = self.function.values[value].def else {
            return None;
        };
        if block == Function::ENTRY || !self.is_inside(value) {
            return None;
        }
        let index = self.function.blocks[block]
            .params
            .iter()
            .position(|&param| param == value)?;
        let edges = incoming(self.function, &self.local.shape.cfg, block);
        let args = edges
            .filter_map(move |(id, edge)| Some((edge.args[index], self.local.edge(id)?[index])));
        Some(args.filter(|&(arg, _)| !is_undefined(self.function, arg)))
    }

    /// The value as another, with what is known of it there, plus a step.
    fn as_step(&self, value: Value) -> Option<(Value, Fact, Range)> {
        let inst = defining_inst(self.function, value).filter(|_| self.is_inside(value))?;
        let [before, step] = self.local.operands[inst];
        let (from, by, step) = match self.function.insts[inst].op {
            Op::Binary(BinaryOp::Add, from, by) => (from, by, step.range),
            Op::Binary(BinaryOp::Sub, from, by) => (from, by, step.range.negated()),
            Op::Offset(from, by) => (from, by, step.range),
            _ => return None,
        };
        // A constant is known before the first round has come to it.
        let step = match (self.function.constant(by), &self.function.insts[inst].op) {
            (Some(bits), Op::Binary(BinaryOp::Add, ..) | Op::Offset(..)) => {
                Range::constant(step.ty, bits)
            }
            _ => step,
        };
        Some((
            from,
            before,
            step.unary(UnaryOp::SignExtend, before.range.ty),
        ))
    }

    /// What the variable can be, if it begins as `start` and only ever becomes one of `arriving`.
    pub fn solve(
        &self,
        ty: Type,
        start: Option<Fact>,
        arriving: &[(Value, Fact)],
        is_old: IsOld,
    ) -> Fact {
        let arriving: Vec<_> = arriving
            .iter()
            .copied()
            .filter(|&(value, _)| !is_undefined(self.function, value))
            .collect();
        let plain = start
            .into_iter()
            .chain(arriving.iter().map(|&(_, fact)| fact))
            .reduce(Fact::join);
        let Some(plain) = plain else {
            return Fact::anything(ty);
        };
        if ty == Type::Ptr {
            return self
                .target(start, &arriving, is_old)
                .map_or(plain, |fact| plain.meet(fact));
        }
        let range = End::enclose(ty, |end| {
            let first = start.map_or(i64::MIN, |start| end.of(start.range));
            self.reach(end, first, &arriving, is_old)
        });
        range.map_or(plain, |range| plain.meet(Fact::number(range)))
    }

    /// How far out new values can take the variable from `known`. An old value that is kept, or
    /// moved away from this end, takes it no further.
    pub fn reach(
        &self,
        end: End,
        mut known: i64,
        arriving: &[(Value, Fact)],
        is_old: IsOld,
    ) -> i64 {
        let mut pending: Vec<_> = arriving
            .iter()
            .map(|&(value, fact)| (value, end.of(fact.range)))
            .collect();
        let mut seen: Vec<(Value, i64)> = Vec::new();
        while let Some((value, cap)) = pending.pop() {
            if cap <= known
                || is_old(value)
                || seen
                    .iter()
                    .any(|&(other, under)| other == value && under >= cap)
            {
                continue;
            }
            seen.push((value, cap));
            let capped = |(value, fact): (Value, Fact)| (value, cap.min(end.of(fact.range)));
            if seen.len() > MAX_VISITS {
                known = cap;
            } else if let Some(choices) = self.choices(value) {
                pending.extend(choices.map(capped));
            } else if let Some((from, before, step)) = self.as_step(value)
                && moves_away(end, before.range, step)
            {
                pending.push(capped((from, before)));
            } else {
                known = cap;
            }
        }
        known
    }

    /// The object that a pointer stays in.
    fn target(
        &self,
        mut target: Option<Fact>,
        arriving: &[(Value, Fact)],
        is_old: IsOld,
    ) -> Option<Fact> {
        let mut pending = arriving.to_vec();
        let mut seen = Vec::new();
        let mut moves = false;
        while let Some((value, fact)) = pending.pop() {
            if is_old(value) || seen.contains(&value) {
                continue;
            } else if seen.len() > MAX_VISITS {
                return None;
            }
            if let Some(choices) = self.choices(value) {
                seen.push(value);
                pending.extend(choices);
            } else if let Some((from, before, _)) =
                self.as_step(value).filter(|_| fact.base == Base::Unknown)
            {
                seen.push(value);
                moves = true;
                pending.push((from, before));
            } else if self.is_inside(value) {
                include(&mut target, fact);
            } else {
                include(&mut target, fact.meet(self.local.values[value]));
            }
        }
        let range = if moves {
            Range::full(Type::I32)
        } else {
            target?.range
        };
        Some(Fact { range, ..target? })
    }

    /// What one turn adds to a loop's parameter, if it is never set to anything else.
    pub fn drift(&self, param: Value, arriving: &[(Value, Fact)]) -> Option<Range> {
        let zero = Range::constant(self.function.ty(param).min(Type::I32), 0);
        let mut known = vec![(param, Some(zero))];
        self.distance_of_any(&mut arriving.iter().map(|&(value, _)| value), &mut known)
    }

    fn distance_of_any(
        &self,
        values: &mut dyn Iterator<Item = Value>,
        known: &mut Vec<(Value, Option<Range>)>,
    ) -> Option<Range> {
        let mut joined = self.distance(values.next()?, known)?;
        for value in values {
            joined = joined.join(self.distance(value, known)?);
        }
        Some(joined)
    }

    /// How far a value is from the parameter that `known` began with.
    fn distance(&self, value: Value, known: &mut Vec<(Value, Option<Range>)>) -> Option<Range> {
        if let Some(&(_, distance)) = known.iter().find(|(other, _)| *other == value) {
            return distance;
        } else if known.len() > MAX_VISITS {
            return None;
        }
        let index = known.len();
        known.push((value, None));
        let shape = &self.local.shape;
        let home = self.local.homes[value];
        let distance = if let Some((from, _, step)) = self.as_step(value) {
            self.distance(from, known)?.plus(step)
        } else if let Some(inner) = shape.loop_headed_by(home) {
            let position = self.function.blocks[home]
                .params
                .iter()
                .position(|&param| param == value)?;
            let travel = self.local.travel[value]
                .filter(|_| self.is_inside(value) && Some(inner) != self.within)?;
            let start = shape.entry(self.function, inner)?.get(self.function).args[position];
            self.distance(start, known)?.plus(travel)
        } else {
            self.distance_of_any(&mut self.choices(value)?.map(|(value, _)| value), known)?
        };
        known[index].1 = Some(distance);
        Some(distance)
    }
}

/// Whether adding the step never goes towards the end, nor wraps around to it.
fn moves_away(end: End, before: Range, step: Range) -> bool {
    let ((low, high), (least_step, greatest_step)) = (before.bounds(end.signed), step.bounds(true));
    let (least, greatest) = limits(before.ty, end.signed);
    if end.upper {
        greatest_step <= 0 && low + least_step >= least
    } else {
        least_step >= 0 && high + greatest_step <= greatest
    }
}
