//! Jump threading: an edge that decides a later branch goes straight to its outcome.

use rustc_hash::FxHashMap;
use x4k_ir::{Block, Cfg, Condition, Edge, Function, Op, Table, Terminator, Type, Value};

use crate::support::address::{is_in_object, shown_in_object, split_constant};
use crate::support::bits::possible_bits;
use crate::support::cost;
use crate::support::query::is_pure;
use crate::support::range::Range;
use crate::support::shape::{EdgeId, Shape, incoming};
use crate::support::twins::{Twin, copy_insts, repair_uses};

/// Bytes of code that one edge may copy: about what its test and constant took.
const BUDGET: i32 = 6;
const MAX_PATH: usize = 6;
/// How many branches above an edge are asked what they know.
const MAX_HISTORY: usize = 3;

/// The blocks on the way are copied for that edge. On the way into a loop whose first test is
/// known, this moves the test to the bottom. No loop is peeled or given a second entry.
pub fn thread_jumps(function: &mut Function) -> bool {
    if function.blocks.len() < 3 {
        return false;
    }
    let shape = Shape::new(function);
    let mut threads = Vec::new();
    // A block may be copied or have an edge moved in one batch, but not both.
    let mut copied = Table::filled(function.blocks.len(), false);
    let mut moved = Table::filled(function.blocks.len(), false);
    let mut reshaped = Table::filled(shape.loops.loops.len(), false);
    for &block in &shape.cfg.order {
        if shape.cfg.predecessors(block).len() < 2 {
            continue;
        }
        for (edge, _) in incoming(function, &shape.cfg, block) {
            let Some(thread) = Walk::new(function, &shape.cfg, edge)
                .decide()
                .into_iter()
                .rfind(|thread| {
                    keeps_loops_whole(function, &shape, thread)
                        || later_turns(function, &shape, thread).is_some()
                })
            else {
                continue;
            };
            let loops = || {
                thread
                    .path
                    .iter()
                    .filter_map(|&block| shape.loop_headed_by(block))
            };
            if copied[edge.from]
                || thread
                    .path
                    .iter()
                    .any(|&block| moved[block] || block == edge.from)
                || loops().any(|id| reshaped[id])
            {
                continue;
            }
            loops().for_each(|id| reshaped[id] = true);
            thread.path.iter().for_each(|&block| copied[block] = true);
            moved[edge.from] = true;
            threads.push((later_turns(function, &shape, &thread), thread));
        }
    }
    if threads.is_empty() {
        return false;
    }
    let mut copies = Vec::new();
    for (later, thread) in &threads {
        // A loop that turns to begin with an inner one needs a header of its own.
        let (outer, target) = (
            shape.loop_headed_by(thread.path[0]),
            thread.outcome.get(function).block,
        );
        if outer.is_some()
            && shape
                .loop_headed_by(target)
                .is_some_and(|inner| shape.loops.loops[inner].parent == outer)
        {
            thread.outcome.split(function);
        }
        copy_path(function, thread, &mut copies);
        if let Some(later) = later {
            function.blocks[later.from].terminator = Terminator::Jump(later.get(function).clone());
        }
    }
    repair_uses(function, &copies);
    true
}

struct Thread {
    edge: EdgeId,
    path: Vec<Block>,
    /// The edge by which each block of the path is left.
    exits: Vec<usize>,
    /// It decides only one branch.
    is_shortest: bool,
    outcome: EdgeId,
}

fn keeps_loops_whole(function: &Function, shape: &Shape, thread: &Thread) -> bool {
    let target = thread.outcome.get(function).block;
    let mut previous = thread.edge.from;
    thread.path.iter().all(|&block| {
        let from = std::mem::replace(&mut previous, block);
        let Some(id) = shape.loop_headed_by(block) else {
            return true;
        };
        if !shape.loops.contains(id, target) {
            return true;
        }
        if thread.path.contains(&target) {
            return false;
        }
        if shape.loops.contains(id, from) {
            return shape.dominators.dominates(target, thread.edge.from);
        }
        // A loop that already ends with a test only turns so as to end with its counter's.
        let counts = |tester: Block| tests_a_parameter(function, tester, block);
        let mut latches = shape.loops.loops[id].latches.iter();
        block == thread.path[0]
            && thread.is_shortest
            && shape.entry(function, id).is_some()
            && shape.on_every_turn(id, target)
            && shape.loops.innermost(thread.outcome.from) == Some(id)
            && shape.exits(function, id, thread.outcome.from)
            && !latches.any(|&latch| {
                shape.exits(function, id, latch) && (!counts(thread.outcome.from) || counts(latch))
            })
    })
}

/// If the thread enters a loop whose header only tells its first turn from the rest, the edge that
/// the rest take. The loop then begins where the two ways meet.
fn later_turns(function: &Function, shape: &Shape, thread: &Thread) -> Option<EdgeId> {
    let (&[header], first) = (&thread.path[..], thread.outcome.get(function).block) else {
        return None;
    };
    let id = shape.loop_headed_by(header)?;
    shape
        .entry(function, id)
        .filter(|&entry| entry == thread.edge)?;
    let Terminator::Branch { .. } = function.blocks[header].terminator else {
        return None;
    };
    let later = EdgeId {
        from: header,
        index: 1 - thread.outcome.index,
    };
    let takes_later = |edge| {
        let threads = Walk::new(function, &shape.cfg, edge).decide();
        threads
            .first()
            .is_some_and(|thread| thread.outcome == later)
    };
    let mut edges = incoming(function, &shape.cfg, header).map(|(edge, _)| edge);
    let is_meeting = |block| {
        block != header && shape.loops.contains(id, block) && shape.on_every_turn(id, block)
    };
    let mut onward = (function.blocks[first].terminator.edges())
        .filter(|edge| shape.loops.contains(id, edge.block));
    let meets = is_meeting(first)
        || shape.cfg.predecessors(first).len() == 1
            && onward.next().is_some_and(|edge| is_meeting(edge.block))
            && onward.next().is_none();
    (meets && edges.all(|edge| edge == thread.edge || takes_later(edge))).then_some(later)
}

fn tests_a_parameter(function: &Function, tester: Block, header: Block) -> bool {
    let is_param = |value| {
        function.blocks[header]
            .params
            .contains(&split_constant(function, value).0)
    };
    match function.blocks[tester].terminator {
        Terminator::Branch { condition, .. } => match function.op_of(condition) {
            Some(&Op::Compare(_, left, right)) => is_param(left) || is_param(right),
            _ => is_param(condition),
        },
        _ => true,
    }
}

/// What a value of the path is known to be.
#[derive(Clone, Copy)]
enum Known {
    /// A value from before the path.
    Earlier(Value),
    Constant(u32),
    Nothing,
}

/// Follows one edge, knowing its arguments and the branches that led to it.
struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    edge: EdgeId,
    known: Vec<(Value, Known)>,
}

impl<'a> Walk<'a> {
    fn new(function: &'a Function, cfg: &'a Cfg, edge: EdgeId) -> Self {
        Self {
            function,
            cfg,
            edge,
            known: Vec::new(),
        }
    }

    /// A thread for each branch that is decided, each longer than the last.
    fn decide(mut self) -> Vec<Thread> {
        let mut threads = Vec::new();
        self.follow(&mut threads);
        threads
    }

    fn follow(&mut self, threads: &mut Vec<Thread>) -> Option<()> {
        let function = self.function;
        let mut edge = self.edge.get(function);
        let (mut path, mut exits) = (Vec::new(), Vec::new());
        let mut bytes = 0;
        while path.len() < MAX_PATH && !path.contains(&edge.block) {
            path.push(edge.block);
            let data = &function.blocks[edge.block];
            let args: Vec<_> = edge.args.iter().map(|&arg| self.get(arg)).collect();
            self.known.extend(data.params.iter().copied().zip(args));
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                let folded = is_pure(&inst.op)
                    .then(|| self.fold(&inst.op, inst.results[0]))
                    .flatten();
                if folded.is_none() {
                    bytes += cost::op(function, &inst.op);
                    if bytes > BUDGET {
                        return None;
                    }
                }
                let known = folded.map_or(Known::Nothing, Known::Constant);
                self.known
                    .extend(inst.results.iter().map(|&result| (result, known)));
            }
            let index = match &data.terminator {
                Terminator::Jump(next) => {
                    exits.push(0);
                    edge = next;
                    continue;
                }
                Terminator::Branch { condition, .. } => {
                    usize::from(self.range(*condition).as_constant()? == 0)
                }
                Terminator::Switch { value, cases, .. } => {
                    let range = self.range(*value);
                    let possible = cases.iter().position(|&(case, _)| range.contains(case));
                    if possible.is_some() {
                        range.as_constant()?;
                    }
                    possible.unwrap_or(cases.len())
                }
                _ => return None,
            };
            let outcome = EdgeId {
                from: edge.block,
                index,
            };
            exits.push(index);
            threads.push(Thread {
                edge: self.edge,
                path: path.clone(),
                exits: exits.clone(),
                is_shortest: threads.is_empty(),
                outcome,
            });
            edge = outcome.get(function);
            // Going further is not worth any more copying.
            bytes = BUDGET;
        }
        None
    }

    fn get(&self, value: Value) -> Known {
        let found = self.known.iter().rfind(|(known, _)| *known == value);
        found.map_or(Known::Earlier(value), |&(_, known)| known)
    }

    /// The edge, and those above it that are the only way there.
    fn history(&self) -> impl Iterator<Item = EdgeId> {
        let above = |edge: &EdgeId| match self.cfg.predecessors(edge.from) {
            [_] => Some(incoming(self.function, self.cfg, edge.from).next()?.0),
            _ => None,
        };
        std::iter::successors(Some(self.edge), above).take(MAX_HISTORY)
    }

    /// The comparisons that the history shows to hold.
    fn comparisons(&self) -> impl Iterator<Item = (Condition, Value, Value)> {
        self.history().filter_map(|edge| {
            let Terminator::Branch { condition, .. } = self.function.blocks[edge.from].terminator
            else {
                return None;
            };
            let &Op::Compare(condition, left, right) = self.function.op_of(condition)? else {
                return None;
            };
            Some((
                if edge.index == 0 {
                    condition
                } else {
                    condition.negated()
                },
                left,
                right,
            ))
        })
    }

    fn is_not_null(&self, pointer: Value) -> bool {
        let function = self.function;
        let mut earlier = self
            .history()
            .flat_map(|edge| &function.blocks[edge.from].insts);
        is_in_object(function, pointer)
            || earlier
                .any(|&inst| shown_in_object(function, &function.insts[inst].op) == Some(pointer))
    }

    fn range(&self, value: Value) -> Range {
        let (function, ty) = (self.function, self.function.ty(value));
        let value = match self.get(value) {
            Known::Constant(bits) => return Range::constant(ty, bits),
            Known::Nothing => return Range::full(ty),
            Known::Earlier(value) => value,
        };
        match function.op_of(value) {
            Some(&Op::Const(bits)) => return Range::constant(ty, bits),
            _ if ty == Type::Ptr && self.is_not_null(value) => {
                return Range::between(ty, 1, u32::MAX.into());
            }
            _ => {}
        }
        for edge in self.history() {
            match function.blocks[edge.from].terminator {
                Terminator::Branch { condition, .. } if condition == value => {
                    return Range::constant(ty, (edge.index == 0).into());
                }
                Terminator::Switch {
                    value: tested,
                    ref cases,
                    ..
                } if tested == value && edge.index < cases.len() => {
                    return Range::constant(ty, cases[edge.index].0);
                }
                _ => {}
            }
        }
        let range = Range::between(ty, 0, possible_bits(function, value).into());
        self.comparisons()
            .fold(range, |range, (condition, left, right)| {
                let bound = function.constant(right).filter(|_| left == value);
                let narrower =
                    bound.and_then(|bits| range.satisfying(condition, Range::constant(ty, bits)));
                narrower.unwrap_or(range)
            })
    }

    fn fold(&self, op: &Op, result: Value) -> Option<u32> {
        match *op {
            Op::Const(bits) => Some(bits),
            Op::Unary(op, operand) => self
                .range(operand)
                .unary(op, self.function.ty(result))
                .as_constant(),
            Op::Binary(op, left, right) => {
                self.range(left).binary(op, self.range(right)).as_constant()
            }
            Op::Compare(condition, left, right) => {
                let repeated = || {
                    let (Known::Earlier(left), Known::Earlier(right)) =
                        (self.get(left), self.get(right))
                    else {
                        return None;
                    };
                    let mut same = self
                        .comparisons()
                        .filter(|&(_, a, b)| (a, b) == (left, right));
                    let (earlier, ..) = same.find(|&(earlier, ..)| {
                        earlier == condition || earlier == condition.negated()
                    })?;
                    Some(earlier == condition)
                };
                let holds = self.range(left).decide(condition, self.range(right));
                holds.or_else(repeated).map(u32::from)
            }
            _ => None,
        }
    }
}

fn copy_path(function: &mut Function, thread: &Thread, twins: &mut Vec<Twin>) {
    let copy = function.add_block();
    let mut edge = std::mem::replace(thread.edge.get_mut(function), copy.into());
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for (&home, &index) in thread.path.iter().zip(&thread.exits) {
        let data = function.blocks[home].clone();
        let mut defined: Vec<_> = data.params.into_iter().zip(edge.args).collect();
        values.extend(defined.iter().copied());
        copy_insts(function, home, copy, &mut values, &mut defined);
        twins.extend(defined.into_iter().map(|(original, value)| Twin {
            original,
            home,
            copy,
            value,
        }));

        let next = EdgeId { from: home, index }.get(function);
        edge = Edge {
            block: next.block,
            args: next
                .args
                .iter()
                .map(|arg| *values.get(arg).unwrap_or(arg))
                .collect(),
        };
        function.blocks[copy].terminator_origin = data.terminator_origin;
    }
    function.blocks[copy].terminator = Terminator::Jump(edge);
}
