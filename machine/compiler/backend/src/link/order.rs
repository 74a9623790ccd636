//! Orders a routine's blocks so that few need a jump, least of all in loops.

use std::cmp::Reverse;

use x4k_ir::Table;

use crate::code::{Exit, Label, Routine};

/// Chains blocks along their edges, the most valuable first, then lays the chains in source order.
pub fn order_blocks(routine: &Routine) -> Vec<Label> {
    let order = routine.reverse_postorder();
    let mut position = Table::filled(routine.blocks.len(), 0);
    for (index, &label) in order.iter().enumerate() {
        position[label] = index as i64;
    }
    let mut is_jumped_back_to = Table::filled(routine.blocks.len(), false);
    for &label in &order {
        if let Exit::Jump(target) = routine.blocks[label].exit {
            is_jumped_back_to[target] |= position[target] <= position[label];
        }
    }

    let mut edges = Vec::new();
    for &from in &order {
        let block = &routine.blocks[from];
        let leaves_loop = block
            .exit
            .targets()
            .any(|target| routine.blocks[target].depth < block.depth);
        for to in block.exit.targets() {
            let depth = block.depth.min(routine.blocks[to].depth);
            let is_forward = position[to] > position[from];
            let rank = match block.exit {
                Exit::Jump(_) if is_forward => (0, -position[from]),
                Exit::Jump(_) => (2, -position[from]),
                Exit::Count { done, .. } if to == done => (0, i64::MIN),
                // A loop that tests at its top is laid with the test last, and entered by a jump.
                Exit::Branch { .. }
                    if is_jumped_back_to[from] && leaves_loop && depth == block.depth =>
                {
                    (3, position[to])
                }
                Exit::Branch { .. } if is_forward => (1, position[to]),
                _ => continue,
            };
            edges.push((Reverse(depth), rank, from, to));
        }
    }
    edges.sort_unstable();

    let mut next: Table<Label, Option<Label>> = Table::filled(routine.blocks.len(), None);
    let mut is_head = Table::filled(routine.blocks.len(), true);
    // For the two ends of each chain, the other end.
    let mut other_end: Table<Label, Label> = routine.blocks.keys().collect();
    for (.., from, to) in edges {
        if next[from].is_none() && is_head[to] && other_end[from] != to && to != Routine::ENTRY {
            let (head, tail) = (other_end[from], other_end[to]);
            (next[from], is_head[to]) = (Some(to), false);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let heads = order.into_iter().filter(|&label| is_head[label]);
    heads
        .flat_map(|head| std::iter::successors(Some(head), |&label| next[label]))
        .collect()
}
