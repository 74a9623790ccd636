//! Builds a value where it is moved to, going only by where slots' lives begin and end.

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_ir::{
    Block, Callee, FuncId, Function, Inst, Intrinsic, Module, Op, Slot, Table, Type, Value,
};

use super::Span;
use crate::homes::Ledger;
use crate::support::address::{root, slot_and_offset, split_constant};
use crate::support::edit::{redirect_slots, remove_insts};
use crate::support::query::{is_pure, placed_insts};

/// Each slot that is tried costs a walk over the function. So many steps may be taken in all.
const MAX_STEPS: usize = 1 << 22;

/// The functions whose first parameter is [`Intrinsic::Unshared`], until signatures change.
#[derive(Default)]
pub struct Unshared(FxHashSet<FuncId>);

impl Unshared {
    /// Takes the promises out of the module.
    pub fn take(module: &mut Module) -> Self {
        let mut promised = FxHashSet::default();
        for id in module.functions.keys() {
            let function = &mut module.functions[id];
            let entry = &function.blocks[Function::ENTRY];
            let promise = Op::Intrinsic(
                Intrinsic::Unshared,
                entry.params.iter().copied().take(1).collect(),
            );
            let found =
                (entry.insts.iter().copied()).find(|&inst| function.insts[inst].op == promise);
            if remove_insts(function, found) {
                promised.insert(id);
            }
        }
        Self(promised)
    }

    pub fn has(&self, id: FuncId) -> bool {
        self.0.contains(&id)
    }
}

/// A slot that is copied whole becomes the part of an object at the other end of the copy, if the
/// two are never in use together. That object is another slot, or an unshared parameter.
///
/// Unlike `elide_copies` it needs no facts, so it runs first, and also where addresses get away.
pub fn coalesce_slots(
    function: &mut Function,
    id: FuncId,
    unshared: &Unshared,
    ledger: &Ledger,
) -> bool {
    let result = unshared
        .has(id)
        .then(|| function.blocks[Function::ENTRY].params[0]);
    let (mut steps, mut changed) = (MAX_STEPS, false);
    while coalesce_some(function, result, unshared, ledger, &mut steps) {
        changed = true;
    }
    changed
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object {
    Slot(Slot),
    Result,
}

/// An instruction, or the terminator after the last.
type Point = (Block, usize);

struct Move {
    slot: Slot,
    /// The slot is the source of the copies.
    builds: bool,
    /// At their other end, with a pointer to its start.
    other: (Object, Value),
    span: Span,
    copies: Vec<Inst>,
}

fn coalesce_some(
    function: &mut Function,
    result: Option<Value>,
    unshared: &Unshared,
    ledger: &Ledger,
    steps: &mut usize,
) -> bool {
    let moves = find_moves(function, result);
    if moves.is_empty() {
        return false;
    }
    let survey = Survey::new(function, result, unshared);
    let (mut chosen, mut removed) = (Vec::<Move>::new(), Vec::new());
    for found in moves {
        let Some(left) = steps.checked_sub(function.insts.len()) else {
            break;
        };
        // What the survey says of a merged slot is out of date.
        let clashes = |earlier: &Move| {
            earlier.slot == found.slot
                || earlier.other.0 == Object::Slot(found.slot)
                || found.other.0 == Object::Slot(earlier.slot)
                || earlier.other.0 == found.other.0
                    && (earlier.span.overlaps(found.span) || earlier.builds != found.builds)
        };
        *steps = left;
        if !chosen.iter().any(clashes)
            && let Some(discards) = survey.judge(&found)
        {
            removed.extend(discards.into_iter().chain(found.copies.iter().copied()));
            chosen.push(found);
        }
    }
    let mut places = Table::filled(function.slots.len(), None);
    for found in &chosen {
        places[found.slot] = Some((found.other.1, found.span.start as i32));
        let Object::Slot(other) = found.other.0 else {
            continue;
        };
        let (name, other) = (
            function.slots[found.slot].name.clone(),
            &mut function.slots[other],
        );
        if !found.builds {
            ledger.lose_part(other, found.span.start, found.span.bytes());
        }
        if other.name.is_empty() && other.bytes == found.span.bytes() {
            other.name = name;
        }
    }
    if remove_insts(function, removed) {
        redirect_slots(function, &places);
    }
    !chosen.is_empty()
}

fn object_at(function: &Function, result: Option<Value>, base: Value) -> Option<Object> {
    match function.op_of(base) {
        Some(&Op::SlotAddress(slot)) => Some(Object::Slot(slot)),
        _ => (Some(base) == result).then_some(Object::Result),
    }
}

fn find_moves(function: &Function, result: Option<Value>) -> Vec<Move> {
    let (mut moves, mut known) = (Vec::<Move>::new(), FxHashMap::default());
    for inst in placed_insts(function) {
        let Op::Copy {
            to,
            from,
            bytes,
            align: 2,
        } = function.insts[inst].op
        else {
            continue;
        };
        for (own, other, builds) in [(from, to, true), (to, from, false)] {
            if let Some((slot, 0)) = slot_and_offset(function, own)
                && let (base, offset @ 0..) = split_constant(function, other)
                && let Some(object) = object_at(function, result, base)
                && bytes == function.slots[slot].bytes
                && object != Object::Slot(slot)
                && (builds || object != Object::Result)
            {
                let index = *known
                    .entry((slot, builds, object, offset))
                    .or_insert(moves.len());
                if index == moves.len() {
                    let (other, span) = ((object, base), Span::new(offset as u32, bytes));
                    moves.push(Move {
                        slot,
                        builds,
                        other,
                        span,
                        copies: Vec::new(),
                    });
                }
                moves[index].copies.push(inst);
            }
        }
    }
    moves
}

/// How a walk goes on from a point.
enum Step {
    Onward,
    Stop,
    Fail,
}

impl Step {
    fn unless(stops: bool, fails: bool) -> Self {
        match (stops, fails) {
            (true, _) => Self::Stop,
            (_, true) => Self::Fail,
            _ => Self::Onward,
        }
    }
}

struct Survey<'a> {
    function: &'a Function,
    /// Where each object's address is used: for a plain access to some bytes, or else for any.
    uses: FxHashMap<Object, Vec<(Point, Span)>>,
    /// These may also be reached where their addresses are not seen.
    got_away: FxHashSet<Object>,
}

impl<'a> Survey<'a> {
    fn new(function: &'a Function, result: Option<Value>, unshared: &Unshared) -> Self {
        let (mut uses, mut got_away) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        let mut add = |point: Point, value: Value, bytes: Option<u32>| {
            if function.ty(value) == Type::Ptr
                && let base = root(function, value)
                && let Some(object) = object_at(function, result, base)
            {
                let span = match (split_constant(function, value), bytes) {
                    ((start, offset @ 0..), Some(bytes)) if start == base => {
                        Span::new(offset as u32, bytes)
                    }
                    _ => Span::ALL,
                };
                got_away.extend(bytes.is_none().then_some(object));
                uses.entry(object).or_default().push((point, span));
            }
        };
        for (block, data) in function.blocks.iter() {
            for (index, &inst) in data.insts.iter().enumerate() {
                let (point, width) = ((block, index), |value| function.ty(value).bytes());
                match function.insts[inst].op {
                    Op::Offset(..) => {}
                    Op::Store {
                        address: to, value, ..
                    } => {
                        add(point, to, Some(width(value)));
                        add(point, value, None);
                    }
                    Op::Fill {
                        to, value, count, ..
                    } => {
                        add(point, to, Some(count.saturating_mul(width(value))));
                        add(point, value, None);
                    }
                    Op::Load { address, .. } => {
                        add(point, address, Some(width(function.insts[inst].results[0])))
                    }
                    Op::Copy {
                        to, from, bytes, ..
                    } => [to, from]
                        .into_iter()
                        .for_each(|end| add(point, end, Some(bytes))),
                    Op::Call(Callee::Direct(callee), ref args) if unshared.has(callee) => {
                        add(point, args[0], Some(u32::MAX));
                        args[1..].iter().for_each(|&arg| add(point, arg, None));
                    }
                    ref op => op.for_each_operand(|value| add(point, value, None)),
                }
            }
            (data.terminator).for_each_operand(|value| add((block, data.insts.len()), value, None));
        }
        Self {
            function,
            uses,
            got_away,
        }
    }

    /// In order.
    fn uses_of(&self, object: Object, span: Span) -> Vec<Point> {
        let uses = self.uses.get(&object).into_iter().flatten();
        uses.filter(|(_, own)| own.overlaps(span))
            .map(|&(point, _)| point)
            .collect()
    }

    fn inst(&self, (block, index): Point) -> Option<Inst> {
        self.function.blocks[block].insts.get(index).copied()
    }

    fn op(&self, point: Point) -> Option<&Op> {
        self.inst(point).map(|inst| &self.function.insts[inst].op)
    }

    fn discards(&self, point: Point, object: Object) -> bool {
        matches!(self.op(point), Some(&Op::Discard(slot)) if object == Object::Slot(slot))
    }

    /// If the move can go, the marks of the other object's life that must go too.
    fn judge(&self, found: &Move) -> Option<Vec<Inst>> {
        let (itself, other) = (Object::Slot(found.slot), found.other.0);
        let (own, others) = (
            self.uses_of(itself, Span::ALL),
            self.uses_of(other, found.span),
        );
        let is_in = |points: &[Point], point| points.binary_search(&point).is_ok();
        let is_copy = |&point: &Point| {
            self.inst(point)
                .is_some_and(|inst| found.copies.contains(&inst))
        };
        let (copies, builders): (Vec<_>, Vec<_>) = own.iter().copied().partition(is_copy);
        if !found.builds {
            // The slot takes over what it is copied from, which must outlast it and never be wanted again.
            let leaves_it_alone = || {
                self.walk(&copies, |point| {
                    Step::unless(self.discards(point, other), is_in(&others, point))
                }) && self.walk(&own, |point| {
                    Step::unless(
                        self.discards(point, itself),
                        is_in(&others, point) || self.discards(point, other),
                    )
                })
            };
            let is_apart = !builders.iter().any(|&point| is_in(&others, point));
            return (!self.got_away.contains(&other) && is_apart && leaves_it_alone())
                .then(Vec::new);
        }
        let gets_away = self.got_away.contains(&itself);

        let ends_at_the_copy = self.walk(&copies, |point| match self.op(point) {
            _ if self.discards(point, itself) => Step::Stop,
            _ if is_in(&own, point) => Step::Fail,
            Some(Op::Discard(_)) | None => Step::Onward,
            Some(op) if gets_away && !is_pure(op) => Step::Fail,
            Some(_) => Step::Onward,
        });
        let mut discards = Vec::new();
        let builds_apart = !builders.iter().any(|&point| is_in(&others, point))
            && self.walk(&builders, |point| {
                discards.extend(self.inst(point).filter(|_| self.discards(point, other)));
                Step::unless(
                    is_copy(&point) || self.discards(point, itself),
                    is_in(&others, point),
                )
            });
        let finds_it_unused = || {
            self.walk(&others, |point| {
                Step::unless(self.discards(point, other), is_in(&builders, point))
            })
        };
        (ends_at_the_copy && builds_apart && finds_it_unused()).then_some(discards)
    }

    /// Follows every path from just after the starts, which are in order. Returns whether none fails.
    fn walk(&self, starts: &[Point], mut step: impl FnMut(Point) -> Step) -> bool {
        let mut pending = Vec::from_iter(starts.iter().map(|&(block, index)| (block, index + 1)));
        let mut entered = Table::filled(self.function.blocks.len(), false);
        'paths: while let Some((block, first)) = pending.pop() {
            let data = &self.function.blocks[block];
            for index in first..=data.insts.len() {
                match step((block, index)) {
                    Step::Fail => return false,
                    Step::Onward if starts.binary_search(&(block, index)).is_err() => {}
                    _ => continue 'paths,
                }
            }
            let next = (data.terminator.edges())
                .filter(|edge| !std::mem::replace(&mut entered[edge.block], true));
            pending.extend(next.map(|edge| (edge.block, 0)));
        }
        true
    }
}
