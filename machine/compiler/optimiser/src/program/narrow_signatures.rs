//! Narrows the parameters and results of functions that are only called directly.

use x4k_ir::{FuncId, Function, Module, Type};

use crate::facts::{Fact, Facts};
use crate::support::signature::{Change, Fate, change_signatures};

/// Passes as `I16` the `I32` values that always fit. Returns the functions that changed.
pub fn narrow_signatures(module: &mut Module, facts: &Facts) -> Vec<FuncId> {
    let graph = &facts.graph;
    let fate = |ty: Type, fact: Option<Fact>| {
        let extension = fact
            .filter(|_| ty == Type::I32)
            .and_then(|fact| fact.range.extension_from(Type::I16));
        extension.map_or(Fate::Keep, Fate::Narrow)
    };
    let plan = |id: FuncId| {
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
    let changes = graph.private(module).map(plan).collect();
    change_signatures(module, graph, changes)
}
