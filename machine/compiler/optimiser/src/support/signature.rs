//! Changes the parameters and results of a function, in its body and at its calls.

use x4k_ir::{
    Callee, FuncId, Function, Inst, Module, Op, Terminator, Type, UnaryOp, Value, ValueData,
    ValueDef,
};

use super::calls::CallGraph;
use super::edit::{Emitter, Replacements};

/// What becomes of one parameter or result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Keep,
    Drop,
    /// Passed as an `I16`, and restored by this extension.
    Narrow(UnaryOp),
}

pub struct Change {
    pub id: FuncId,
    pub params: Vec<Fate>,
    pub results: Vec<Fate>,
}

/// Returns the functions that changed.
pub fn change_signatures(
    module: &mut Module,
    graph: &CallGraph,
    changes: Vec<Change>,
) -> Vec<FuncId> {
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
