//! Inlining for speed, where a call takes about as long as its callee.

use rustc_hash::FxHashMap;
use x4k_ir::heat::{self, Heat};
use x4k_ir::{Abi, Callee, Cfg, Function, Inline, Inst, Module, Op, Table};

use super::{estimate, splice};
use crate::driver::{Driver, Outcome};
use crate::support::cost;
use crate::support::query::placed_insts;

const LARGEST_CALLEE: i32 = 40;
/// `BSR`, `RTS`, and a move or two.
const CALL_CYCLES: i64 = 42;
/// Half of the budget, were it not packed. A larger program needs its bytes more than the time.
const LARGEST_PROGRAM: i32 = 2048;

/// While a program has bytes to spare, a brief function goes into each caller that is hot enough
/// to pay for them. The firmware has no `main`, and is left alone.
pub fn inline_hot_calls(driver: &mut Driver) -> Outcome {
    let Some(main) = driver.module.entry else {
        return Ok(());
    };
    let bottom_up = driver.reached();
    let sizes = bottom_up
        .iter()
        .map(|&id| cost::function(&driver.module.functions[id]));
    if sizes.sum::<i32>() > LARGEST_PROGRAM {
        return Ok(());
    }
    let mut entries = Table::filled(driver.module.functions.len(), Heat::default());
    entries[main] = Heat::ONCE;
    heat::propagate(driver.module, &bottom_up, &mut entries);
    let mut brief = Table::filled(entries.len(), false);
    for id in bottom_up {
        let mut function = driver.take(id);
        let heats = heat::estimate(&function, entries[id]);
        let sites: FxHashMap<Inst, Heat> = (function.blocks.iter())
            .flat_map(|(block, data)| data.insts.iter().map(move |&inst| (inst, block)))
            .filter(|&(inst, _)| matches!(function.insts[inst].op, Op::Call(Callee::Direct(callee), _) if brief[callee]))
            .map(|(inst, block)| (inst, heats[block]))
            .collect();
        let copied = estimate::CopiedSlots::of(&function);
        let Module {
            functions, sources, ..
        } = &mut *driver.module;
        let inlined = splice::inline_calls(&mut function, sources, |caller, call, callee| {
            let (heat, body) = (sites.get(&call)?, &functions[callee]);
            let growth = estimate::growth(caller, &copied, &caller.insts[call], body);
            (heat.cost(growth.into(), -CALL_CYCLES) < 0).then_some(body)
        });
        if inlined {
            driver.verify_function(&function, "inline_hot_calls")?;
            driver.tidy(&mut function)?;
        }
        brief[id] = is_brief(&function);
        driver.module.functions[id] = function;
    }
    Ok(())
}

/// Small, with no loop and no call.
fn is_brief(function: &Function) -> bool {
    let has_loop = || {
        let cfg = Cfg::new(function);
        cfg.order.iter().any(|&block| cfg.is_header(block))
    };
    function.inline != Inline::Never
        && function.abi != Abi::Interrupt
        && cost::function(function) <= LARGEST_CALLEE
        && placed_insts(function).all(|inst| !matches!(function.insts[inst].op, Op::Call(..)))
        && !has_loop()
}
