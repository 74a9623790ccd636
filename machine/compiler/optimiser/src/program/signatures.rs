//! Trims the parameters and results of functions that are only called directly.

use x4k_ir::{
    Callee, FuncId, Function, Inst, Module, Op, Table, Terminator, Type, UnaryOp, Value, ValueData,
    ValueDef,
};

use crate::facts::{Fact, Facts};
use crate::support::calls::{CallGraph, calls_to};
use crate::support::edit::{Emitter, Replacements, use_counts};

/// What becomes of one parameter or result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Keep,
    Drop,
    /// Passed as an `I16`, and restored by this extension.
    Narrow(UnaryOp),
}

struct Change {
    id: FuncId,
    params: Vec<Fate>,
    results: Vec<Fate>,
}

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
    let plan = |&id: &FuncId| {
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
    let private = graph
        .bottom_up
        .iter()
        .filter(|&&id| graph.is_private(module, id));
    let changes = private.map(plan).collect();
    apply(module, &graph, changes)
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

/// Passes as `I16` the `I32` values that always fit. Returns the functions that changed.
pub fn narrow_signatures(module: &mut Module, facts: &Facts) -> Vec<FuncId> {
    let graph = &facts.graph;
    let fate = |ty: Type, fact: Option<Fact>| {
        let extension = fact
            .filter(|_| ty == Type::I32)
            .and_then(|fact| fact.range.extension_from(Type::I16));
        extension.map_or(Fate::Keep, Fate::Narrow)
    };
    let plan = |&id: &FuncId| {
        let function = &module.functions[id];
        let params = function.blocks[Function::ENTRY].params.iter();
        let results = function.signature.results.iter().zip(facts.results(id));
        Change {
            id,
            params: params
                .map(|&param| {
                    fate(
                        function.ty(param),
                        Some(facts.local(id).value(function, param)),
                    )
                })
                .collect(),
            results: results.map(|(&ty, &fact)| fate(ty, fact)).collect(),
        }
    };
    let private = graph
        .bottom_up
        .iter()
        .filter(|&&id| graph.is_private(module, id));
    let changes = private.map(plan).collect();
    apply(module, graph, changes)
}

fn apply(module: &mut Module, graph: &CallGraph, changes: Vec<Change>) -> Vec<FuncId> {
    let mut changed = Vec::new();
    for change in changes {
        if change
            .params
            .iter()
            .chain(&change.results)
            .all(|&fate| fate == Fate::Keep)
        {
            continue;
        }
        for caller in graph.distinct_callers(change.id) {
            change_calls(&mut module.functions[caller], &change);
            changed.push(caller);
        }
        change_body(&mut module.functions[change.id], &change);
        changed.push(change.id);
    }
    changed
}

/// The values as they are now passed.
fn send(emitter: &mut Emitter, values: &[Value], fates: &[Fate]) -> Vec<Value> {
    let sent = values
        .iter()
        .zip(fates)
        .filter_map(|(&value, fate)| match fate {
            Fate::Keep => Some(value),
            Fate::Drop => None,
            Fate::Narrow(_) => Some(emitter.resize(value, Type::I16)),
        });
    sent.collect()
}

/// The values as they now arrive at `def`, with code that makes the old ones from them.
fn receive(
    emitter: &mut Emitter,
    values: &[Value],
    fates: &[Fate],
    def: ValueDef,
    replacements: &mut Replacements,
) -> Vec<Value> {
    let received = values
        .iter()
        .zip(fates)
        .filter_map(|(&value, &fate)| match fate {
            Fate::Keep => Some(value),
            Fate::Drop => {
                replacements.insert(
                    value,
                    emitter.value(Op::Undefined, emitter.function.ty(value)),
                );
                None
            }
            Fate::Narrow(extension) => {
                let narrow = emitter
                    .function
                    .values
                    .push(ValueData { ty: Type::I16, def });
                replacements.insert(value, emitter.convert(narrow, Type::I32, extension));
                Some(narrow)
            }
        });
    received.collect()
}

fn change_calls(caller: &mut Function, change: &Change) {
    let mut replacements = Replacements::default();
    let mut emitter = Emitter::new(caller);
    let mut visit = |emitter: &mut Emitter, inst: Inst| {
        let callee = Callee::Direct(change.id);
        let data = &emitter.function.insts[inst];
        let (args, results) = match &data.op {
            Op::Call(called, args) if *called == callee => (args.clone(), data.results.clone()),
            _ => return true,
        };
        emitter.function.insts[inst].op = Op::Call(callee, send(emitter, &args, &change.params));
        emitter.insts.push(inst);
        emitter.function.insts[inst].results = receive(
            emitter,
            &results,
            &change.results,
            ValueDef::Result(inst),
            &mut replacements,
        );
        false
    };
    for block in emitter.function.blocks.keys() {
        emitter.rewrite(block, &mut visit);
    }
    replacements.apply(caller);
}

fn change_body(function: &mut Function, change: &Change) {
    let mut replacements = Replacements::default();
    let types = |function: &Function, values: &[Value]| {
        values.iter().map(|&value| function.ty(value)).collect()
    };
    let params = function.blocks[Function::ENTRY].params.clone();
    let mut emitter = Emitter::new(function);
    let params = receive(
        &mut emitter,
        &params,
        &change.params,
        ValueDef::Param(Function::ENTRY),
        &mut replacements,
    );
    emitter.rewrite(Function::ENTRY, |_, _| true);
    function.signature.params = types(function, &params);
    function.blocks[Function::ENTRY].params = params;

    let results = function.signature.results.iter().zip(&change.results);
    let results = results.filter(|(_, fate)| **fate != Fate::Drop);
    function.signature.results = results
        .map(|(&ty, &fate)| if fate == Fate::Keep { ty } else { Type::I16 })
        .collect();
    for block in function.blocks.keys() {
        if let Terminator::Return(values) = function.blocks[block].terminator.clone() {
            let values = Emitter::append(function, block, |emitter| {
                send(emitter, &values, &change.results)
            });
            function.blocks[block].terminator = Terminator::Return(values);
        }
    }
    replacements.apply(function);
}
