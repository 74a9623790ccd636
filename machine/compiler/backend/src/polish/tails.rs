//! Cross-jumping: blocks that end alike share one copy of their ending.

use rustc_hash::FxHashMap;

use super::flow;
use crate::code::{Block, Exit, Inst, Label, Routine};

pub fn merge_tails(routine: &mut Routine) {
    loop {
        let mut pending = groups(routine, &routine.reverse_postorder());
        if pending.is_empty() {
            return;
        }
        while let Some(group) = pending.pop() {
            share_last(routine, &group);
            pending.extend(groups(routine, &group));
        }
        flow::simplify(routine);
    }
}

/// The sets of two or more of the blocks that have the same exit and last instruction.
fn groups(routine: &Routine, labels: &[Label]) -> Vec<Vec<Label>> {
    let mut indices: FxHashMap<(&Exit, Option<Inst>), usize> = FxHashMap::default();
    let mut groups: Vec<Vec<Label>> = Vec::new();
    for &label in labels {
        let block = &routine.blocks[label];
        let last = block.insts.last().map(Inst::identity);
        if !matches!(block.exit, Exit::Table(_)) && last.is_some() {
            let index = *indices.entry((&block.exit, last)).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(label);
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

fn share_last(routine: &mut Routine, group: &[Label]) {
    let heat = group
        .iter()
        .map(|&label| routine.blocks[label].heat)
        .max()
        .unwrap_or_default();
    let model = &routine.blocks[group[0]];
    let insts = model.insts.last().copied().into_iter().collect();
    let shared = routine.blocks.push(Block {
        insts,
        exit: model.exit.clone(),
        exit_origin: model.exit_origin,
        heat,
    });
    for &label in group {
        let block = &mut routine.blocks[label];
        block.exit_origin = block.insts.pop().and_then(|inst| inst.origin);
        block.exit = Exit::Jump(shared);
    }
}
