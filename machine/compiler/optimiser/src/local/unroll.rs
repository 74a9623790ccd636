//! Unrolls loops that are shorter that way.

use rustc_hash::FxHashMap;
use x4k_ir::{Block, Function, LoopId, Op, Type, Value};

use crate::support::address::{slot_and_offset, split_constant};
use crate::support::cost;
use crate::support::induction::{counters, exit_tests};
use crate::support::query::homes;
use crate::support::range::Range;
use crate::support::shape::{EdgeId, Shape};
use crate::support::twins::{Twin, copy_insts, repair_uses};

const MAX_TURNS: i64 = 4;
/// A slot up to this size becomes values once it is only reached at constant offsets.
const SMALL_SLOT: u32 = 16;

/// Takes the first turn off such a loop. The rest is then another, until nothing is left.
pub fn unroll_small_loops(function: &mut Function) -> bool {
    if function.blocks.len() < 3 {
        return false;
    }
    let shape = Shape::new(function);
    if shape.loops.loops.is_empty() {
        return false;
    }
    let homes = homes(function);
    let is_worth = |&id: &LoopId| {
        let data = &shape.loops.loops[id];
        let entry = shape.entry(function, id).filter(|_| {
            data.blocks
                .iter()
                .all(|&block| shape.loops.innermost(block) == Some(id))
        });
        entry.is_some_and(|entry| {
            exit_tests(function, &shape, &homes, id).iter().any(|test| {
                let known = |value| {
                    Some(Range::constant(
                        function.ty(value),
                        function.constant(value)?,
                    ))
                };
                let start = known(entry.get(function).args[test.counter.index]);
                let passes = start
                    .zip(known(test.limit))
                    .and_then(|(start, limit)| test.most_passes(start, limit));
                let turns = passes
                    .filter(|_| data.latches.contains(&test.stay.from))
                    .map(|passes| passes + 1);
                turns.is_some_and(|turns| {
                    turns <= MAX_TURNS && is_shorter(function, &shape, id, entry, turns as i32)
                })
            })
        })
    };
    let chosen: Vec<_> = shape.loops.loops.keys().filter(is_worth).collect();
    let mut twins = Vec::new();
    let mut touched = Vec::new();
    for id in chosen {
        let (blocks, entry) = (&shape.loops.loops[id].blocks, shape.entry(function, id));
        // A copy of the way in would miss being moved.
        if let Some(entry) = entry.filter(|entry| !touched.contains(&entry.from)) {
            peel(function, blocks, entry, &mut twins);
            touched.extend(blocks);
        }
    }
    if !touched.is_empty() {
        repair_uses(function, &twins);
    }
    !touched.is_empty()
}

fn is_shorter(function: &Function, shape: &Shape, id: LoopId, entry: EdgeId, turns: i32) -> bool {
    let counters = counters(function, shape, id);
    let start_of = |value: Value| {
        let base = split_constant(function, value).0;
        let counter = counters.iter().find(|counter| counter.param == base)?;
        Some(entry.get(function).args[counter.index])
    };
    let is_known = |value| {
        function
            .constant(start_of(value).unwrap_or(value))
            .is_some()
    };
    let is_in_slot = |address| {
        let place = start_of(address).and_then(|start| slot_and_offset(function, start));
        place.is_some_and(|(slot, _)| function.slots[slot].bytes <= SMALL_SLOT)
    };
    let setup = counters.iter().map(|counter| {
        if function.ty(counter.param) == Type::Ptr {
            4
        } else {
            2
        }
    });
    let (mut rolled, mut each) = (setup.sum::<i32>(), -2);
    for data in shape.loops.loops[id]
        .blocks
        .iter()
        .map(|&block| &function.blocks[block])
    {
        for op in data.insts.iter().map(|&inst| &function.insts[inst].op) {
            let bytes = cost::op(function, op);
            let (before, after) = match *op {
                Op::Binary(_, left, right) | Op::Compare(_, left, right)
                    if is_known(left) && is_known(right) =>
                {
                    (1, 0)
                }
                Op::Load { address, .. } | Op::Store { address, .. } if is_in_slot(address) => {
                    (bytes + 1, 0)
                }
                Op::Load { address, .. } | Op::Store { address, .. }
                    if start_of(address).is_some() =>
                {
                    (bytes - 2, bytes)
                }
                _ => (bytes, bytes),
            };
            (rolled, each) = (rolled + before, each + after);
        }
        let ending = cost::terminator(&data.terminator);
        (rolled, each) = (rolled + ending, each + ending);
    }
    each * turns <= rolled
}

/// The copy of the header has the entry's edge, and the copy of each latch leads to the loop.
fn peel(function: &mut Function, blocks: &[Block], entry: EdgeId, twins: &mut Vec<Twin>) {
    let copies: FxHashMap<Block, Block> = blocks
        .iter()
        .map(|&block| (block, function.add_block()))
        .collect();
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for &home in blocks {
        let (copy, mut data) = (copies[&home], function.blocks[home].clone());
        let mut defined: Vec<_> = data
            .params
            .iter()
            .map(|&param| (param, function.add_param(copy, function.ty(param))))
            .collect();
        values.extend(defined.iter().copied());
        copy_insts(function, home, copy, &mut values, &mut defined);
        twins.extend(defined.into_iter().map(|(original, value)| Twin {
            original,
            home,
            copy,
            value,
        }));
        data.terminator
            .for_each_operand_mut(|value| *value = *values.get(value).unwrap_or(value));
        for edge in data
            .terminator
            .edges_mut()
            .filter(|edge| edge.block != blocks[0])
        {
            edge.block = *copies.get(&edge.block).unwrap_or(&edge.block);
        }
        function.blocks[copy].terminator = data.terminator;
        function.blocks[copy].terminator_origin = data.terminator_origin;
    }
    entry.get_mut(function).block = copies[&blocks[0]];
}
