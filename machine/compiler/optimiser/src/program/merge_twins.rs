//! Keeps one of each set of identical functions.

use rustc_hash::FxHashMap;
use x4k_ir::{Callee, FuncId, Function, Module, Op, Table};

use crate::support::calls::CallGraph;
use crate::support::edit::placed_insts;

/// Direct calls go to the first of the set. A function that can panic is only merged with one
/// that would blame the same lines.
pub fn merge_twins(module: &mut Module) -> bool {
    let graph = CallGraph::new(module);
    let mut kept: Table<FuncId, FuncId> = module.functions.keys().collect();
    let mut by_size: FxHashMap<usize, Vec<FuncId>> = FxHashMap::default();
    for &id in &graph.bottom_up {
        redirect(&mut module.functions[id], &kept);
        let alike = by_size.entry(module.functions[id].insts.len()).or_default();
        match alike
            .iter()
            .find(|&&other| are_twins(module, &module.functions[id], &module.functions[other]))
        {
            Some(&other) => kept[id] = other,
            None => alike.push(id),
        }
    }
    for &id in graph.bottom_up.iter().filter(|&&id| graph.is_recursive[id]) {
        redirect(&mut module.functions[id], &kept);
    }
    kept.iter().any(|(id, &other)| id != other)
}

fn redirect(function: &mut Function, kept: &Table<FuncId, FuncId>) {
    for inst in placed_insts(function).collect::<Vec<_>>() {
        if let Op::Call(Callee::Direct(callee), _) = &mut function.insts[inst].op {
            *callee = kept[*callee];
        }
    }
}

/// Both are compact, so equal code has equal numbers.
fn are_twins(module: &Module, a: &Function, b: &Function) -> bool {
    let line = |origin: Option<x4k_ir::OriginId>| {
        let position = module.sources.author_position(origin?)?;
        Some((&position.file.path, position.line))
    };
    let slots = |function: &Function| {
        function
            .slots
            .values()
            .map(|slot| (slot.bytes, slot.align))
            .collect::<Vec<_>>()
    };
    let same_insts = || {
        a.insts.values().zip(b.insts.values()).all(|(a, b)| {
            a.op == b.op && (!matches!(a.op, Op::Check { .. }) || line(a.origin) == line(b.origin))
        })
    };
    let same_blocks = || {
        a.blocks.values().zip(b.blocks.values()).all(|(a, b)| {
            let can_panic = matches!(a.terminator, x4k_ir::Terminator::Panic(_));
            (&a.params, &a.insts, &a.terminator) == (&b.params, &b.insts, &b.terminator)
                && (!can_panic || line(a.terminator_origin) == line(b.terminator_origin))
        })
    };
    (&a.signature, a.abi, a.blocks.len(), &a.values)
        == (&b.signature, b.abi, b.blocks.len(), &b.values)
        && slots(a) == slots(b)
        && same_insts()
        && same_blocks()
}
