//! Keeps one of each set of identical functions.

use rustc_hash::FxHashMap;
use x4k_ir::{Callee, FuncId, Function, Module, Op, Table, Terminator};

use crate::support::calls::CallGraph;
use crate::support::query::placed_insts;

/// Direct calls go to the first of the set. A function that can panic is only merged with one
/// that would blame the same lines, for its calls too.
pub fn merge_twins(module: &mut Module) {
    let graph = CallGraph::new(module);
    let panicking = panicking_functions(module, &graph);
    let mut kept: Table<FuncId, FuncId> = module.functions.keys().collect();
    let mut by_size: FxHashMap<usize, Vec<FuncId>> = FxHashMap::default();
    for &id in &graph.bottom_up {
        redirect(&mut module.functions[id], &kept);
        let alike = by_size.entry(module.functions[id].insts.len()).or_default();
        match alike
            .iter()
            .find(|&&other| are_twins(module, &panicking, id, other))
        {
            Some(&other) => kept[id] = other,
            None => alike.push(id),
        }
    }
    for &id in graph.bottom_up.iter().filter(|&&id| graph.is_recursive[id]) {
        redirect(&mut module.functions[id], &kept);
    }
}

/// Marks the functions that can panic, themselves or in anything that they call.
fn panicking_functions(module: &Module, graph: &CallGraph) -> Table<FuncId, bool> {
    let mut panicking = Table::filled(module.functions.len(), false);
    let panics_itself = |&id: &FuncId| {
        let function = &module.functions[id];
        let mut blocks = function.blocks.values();
        blocks.any(|block| matches!(block.terminator, Terminator::Panic(_)))
            || placed_insts(function).any(|inst| can_panic(&function.insts[inst].op, &panicking))
    };
    let mut pending: Vec<_> = graph
        .bottom_up
        .iter()
        .copied()
        .filter(panics_itself)
        .collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut panicking[id], true) {
            pending.extend(&graph.callers[id]);
        }
    }
    panicking
}

fn can_panic(op: &Op, panicking: &Table<FuncId, bool>) -> bool {
    match *op {
        Op::Call(Callee::Direct(callee), _) => panicking[callee],
        Op::Call(Callee::Indirect(_) | Callee::Firmware(_), _) | Op::Check { .. } => true,
        _ => false,
    }
}

fn redirect(function: &mut Function, kept: &Table<FuncId, FuncId>) {
    for inst in placed_insts(function).collect::<Vec<_>>() {
        if let Op::Call(Callee::Direct(callee), _) = &mut function.insts[inst].op {
            *callee = kept[*callee];
        }
    }
}

/// Both are compact, so equal code has equal numbers.
fn are_twins(module: &Module, panicking: &Table<FuncId, bool>, a: FuncId, b: FuncId) -> bool {
    let (a, b) = (&module.functions[a], &module.functions[b]);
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
            a.op == b.op && (!can_panic(&a.op, panicking) || line(a.origin) == line(b.origin))
        })
    };
    let same_blocks = || {
        a.blocks.values().zip(b.blocks.values()).all(|(a, b)| {
            let panics = matches!(a.terminator, Terminator::Panic(_));
            (&a.params, &a.insts, &a.terminator) == (&b.params, &b.insts, &b.terminator)
                && (!panics || line(a.terminator_origin) == line(b.terminator_origin))
        })
    };
    (&a.signature, a.abi, a.blocks.len(), &a.values)
        == (&b.signature, b.abi, b.blocks.len(), &b.values)
        && slots(a) == slots(b)
        && same_insts()
        && same_blocks()
}
