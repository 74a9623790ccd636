//! Puts the firmware into a game's module.

use std::collections::BTreeMap;

use x4k_ir::{Callee, FuncId, Module, Op, Symbol, Terminator};

use crate::Error;

/// Returns the firmware's exports. Its lines are forgotten, since a report names only the author's.
pub(super) fn append(game: &mut Module, mut firmware: Module) -> BTreeMap<u16, FuncId> {
    let functions = game.functions.len() as u32;
    let (globals, messages) = (game.globals.len() as u32, game.messages.len() as u32);
    let renumber = |symbol: &mut Symbol| match symbol {
        Symbol::Function(id) => id.0 += functions,
        Symbol::Global(id) => id.0 += globals,
    };
    for function in firmware.functions.values_mut() {
        for inst in function.insts.values_mut() {
            inst.origin = None;
            match &mut inst.op {
                Op::Address(symbol) => renumber(symbol),
                Op::Call(Callee::Direct(callee), _) => callee.0 += functions,
                Op::Check { message, .. } => message.0 += messages,
                _ => {}
            }
        }
        for block in function.blocks.values_mut() {
            block.terminator_origin = None;
            if let Terminator::Panic(message) = &mut block.terminator {
                message.0 += messages;
            }
        }
        game.functions.push(function.clone());
    }
    for global in firmware.globals.values_mut() {
        (global.relocations.iter_mut()).for_each(|pointer| renumber(&mut pointer.symbol));
        game.globals.push(global.clone());
    }
    for message in firmware.messages.values() {
        game.messages.push(message.clone());
    }
    let exports = firmware.exports.into_iter();
    exports
        .map(|(number, id)| (number, FuncId(id.0 + functions)))
        .collect()
}

/// Makes firmware calls ordinary ones, and exports those that the module then reaches, so that they
/// save their own registers as they do on the console.
pub(super) fn call_directly(
    module: &mut Module,
    served: &BTreeMap<u16, FuncId>,
) -> Result<(), Error> {
    for inst in (module.functions.values_mut()).flat_map(|function| function.insts.values_mut()) {
        if let Op::Call(callee, _) = &mut inst.op
            && let Callee::Firmware(number) = *callee
        {
            let missing = || Error::Internal(format!("there is no firmware call {number}"));
            *callee = Callee::Direct(*served.get(&number).ok_or_else(missing)?);
        }
    }
    let reached = module.reached();
    let served = served.iter().map(|(&number, &id)| (number, id));
    module.exports = (served.filter(|&(_, id)| reached.contains(&Symbol::Function(id)))).collect();
    Ok(())
}
