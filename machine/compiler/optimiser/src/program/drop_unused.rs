//! Trims the parameters and results of functions that are only called directly.

use x4k_ir::{FuncId, Function, Module, Op, Table, Terminator, Value};

use crate::support::calls::{CallGraph, calls_to};
use crate::support::edit::Replacements;
use crate::support::query::use_counts;
use crate::support::signature::{Change, Fate, change_signatures};

/// Removes parameters that are not used but to be passed on to the function itself, and results
/// that no caller uses. Returns the functions that changed.
pub fn drop_unused(module: &mut Module) -> Vec<FuncId> {
    let graph = CallGraph::new(module);
    for &id in &graph.bottom_up {
        reuse_arguments(module, &graph, id);
    }
    let mut uses: Table<FuncId, Table<Value, u32>> =
        Table::filled(module.functions.len(), Table::default());
    for &id in &graph.bottom_up {
        uses[id] = use_counts(&module.functions[id]);
    }
    let fate = |is_used| if is_used { Fate::Keep } else { Fate::Drop };
    let plan = |id: FuncId| {
        let function = &module.functions[id];
        let is_needed = |(index, &param): (usize, &Value)| {
            let passes_it = |call: &&x4k_ir::InstData| matches!(&call.op, Op::Call(_, args) if args[index] == param);
            let passed_on = if graph.is_recursive[id] {
                calls_to(function, id).filter(passes_it).count()
            } else {
                0
            };
            uses[id][param] as usize > passed_on
        };
        let is_wanted = |index: usize| {
            graph.distinct_callers(id).into_iter().any(|caller| {
                calls_to(&module.functions[caller], id)
                    .any(|call| uses[caller][call.results[index]] > 0)
            })
        };
        Change {
            id,
            params: function.blocks[Function::ENTRY]
                .params
                .iter()
                .enumerate()
                .map(is_needed)
                .map(fate)
                .collect(),
            results: (0..function.signature.results.len())
                .map(is_wanted)
                .map(fate)
                .collect(),
        }
    };
    let changes = graph.private(module).map(plan).collect();
    change_signatures(module, &graph, changes)
}

/// A caller already has a result that is always one of its arguments.
fn reuse_arguments(module: &mut Module, graph: &CallGraph, id: FuncId) {
    let function = &module.functions[id];
    let returns = || {
        function
            .blocks
            .values()
            .filter_map(|block| match &block.terminator {
                Terminator::Return(values) => Some(values),
                _ => None,
            })
    };
    let as_param = |result: usize| {
        let mut params = function.blocks[Function::ENTRY].params.iter();
        Some((
            result,
            params.position(|&param| returns().all(|values| values[result] == param))?,
        ))
    };
    let results = (0..function.signature.results.len()).filter(|_| returns().next().is_some());
    let echoes: Vec<_> = results.filter_map(as_param).collect();
    for caller in graph
        .distinct_callers(id)
        .into_iter()
        .filter(|_| !echoes.is_empty())
    {
        let mut replacements = Replacements::default();
        for call in calls_to(&module.functions[caller], id) {
            if let Op::Call(_, args) = &call.op {
                echoes.iter().for_each(|&(result, param)| {
                    replacements.insert(call.results[result], args[param])
                });
            }
        }
        replacements.apply(&mut module.functions[caller]);
    }
}
