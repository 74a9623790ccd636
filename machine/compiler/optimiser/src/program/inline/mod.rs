//! Inlining by size, from the leaves of the call graph up.

mod estimate;
mod hot;
mod splice;

pub use hot::inline_hot_calls;

use x4k_ir::{Abi, FuncId, Inline, Module, Table};

use crate::driver::{Driver, Outcome};
use crate::local::{Unshared, coalesce_slots};
use crate::support::calls::{CallGraph, calls_to};
use crate::support::cost;
use estimate::CopiedSlots;

/// What a function costs apart from its body: its return, and some saving of registers.
const FUNCTION_OVERHEAD: i32 = 6;
/// No single site shrinks by taking in a larger callee, so none is estimated.
const LARGEST_ESTIMATED: i32 = 400;
/// A function stops taking in callees at this size, which is beyond any that fits the console.
const LARGEST_CALLER: usize = 40_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Only where the caller does not grow. This round also tidies each function for the first time.
    Sites,
    /// Also everywhere, when the callee's own body going away pays for that.
    Program,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Never,
    WhereItShrinks,
    Everywhere,
}

/// Tidies each function that took something in, before it is weighed for its own callers.
pub fn inline(driver: &mut Driver, scope: Scope, unshared: &Unshared) -> Outcome {
    let graph = CallGraph::new(driver.module);
    let mut verdicts = Table::filled(driver.module.functions.len(), Verdict::Never);
    for &id in &graph.bottom_up {
        let mut function = driver.take(id);
        let copied = CopiedSlots::of(&function);
        let Module {
            functions, sources, ..
        } = &mut *driver.module;
        let inlined = splice::inline_calls(&mut function, sources, |caller, call, callee| {
            let body = &functions[callee];
            let wanted = match verdicts[callee] {
                Verdict::Never => false,
                Verdict::WhereItShrinks => {
                    estimate::growth(caller, &copied, &caller.insts[call], body) <= 0
                }
                Verdict::Everywhere => true,
            };
            (wanted && caller.insts.len() < LARGEST_CALLER).then_some(body)
        });
        driver.verify_function(&function, "inline")?;
        if inlined || scope == Scope::Sites {
            driver.pass(&mut function, "coalesce_slots", |f| {
                coalesce_slots(f, id, unshared, driver.ledger)
            })?;
            driver.tidy(&mut function)?;
        }
        driver.module.functions[id] = function;
        verdicts[id] = judge(driver.module, &graph, id, scope);
    }
    Ok(())
}

fn judge(module: &Module, graph: &CallGraph, id: FuncId, scope: Scope) -> Verdict {
    let function = &module.functions[id];
    let calls_itself = graph.is_recursive[id] && calls_to(function, id).next().is_some();
    if function.inline == Inline::Never || function.abi == Abi::Interrupt || calls_itself {
        return Verdict::Never;
    }
    if function.inline == Inline::Always {
        return Verdict::Everywhere;
    }
    let size = cost::function(function);
    let may_go = scope == Scope::Program && !graph.is_open[id];
    if may_go && graph.callers[id].len() == 1 {
        return Verdict::Everywhere;
    }
    if size > LARGEST_ESTIMATED {
        return Verdict::Never;
    }
    let growth_in = |caller: FuncId| {
        let caller = &module.functions[caller];
        let copied = CopiedSlots::of(caller);
        calls_to(caller, id)
            .map(|call| estimate::growth(caller, &copied, call, function))
            .sum::<i32>()
    };
    if may_go
        && graph
            .distinct_callers(id)
            .into_iter()
            .map(growth_in)
            .sum::<i32>()
            <= size + FUNCTION_OVERHEAD
    {
        return Verdict::Everywhere;
    }
    Verdict::WhereItShrinks
}
