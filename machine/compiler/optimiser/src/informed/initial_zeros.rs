//! Removes the clearing of variables that are still as the console left them.

use x4k_ir::{Block, Function, Op, Table};

use crate::facts::{Access, Base, Object};
use crate::informed::Context;
use crate::support::edit::remove_insts;

/// Looks at the stores of `main` that run at most once, before anything else can write there.
pub fn drop_initial_zeros(context: Context, function: &mut Function) -> bool {
    let (module, facts, cfg) = (context.module, context.facts, &context.local.shape.cfg);
    if module.entry != Some(context.id) || facts.is_reentrant(context.id) {
        return false;
    }
    let mut written: Vec<Access> = Vec::new();
    let note_writes = |written: &mut Vec<Access>, inst| {
        let own = context.effects(function, inst);
        let effects = facts.memory.with_callees(&function.insts[inst].op, &own);
        written.extend(effects.flat_map(|effects| &effects.writes));
    };
    let mut noted: Table<Block, bool> = Table::filled(function.blocks.len(), false);
    let mut needless = Vec::new();
    for &block in &cfg.order {
        let mut earlier = cfg.predecessors(block).to_vec();
        while let Some(before) = earlier.pop() {
            if !std::mem::replace(&mut noted[before], true) {
                function.blocks[before]
                    .insts
                    .iter()
                    .for_each(|&inst| note_writes(&mut written, inst));
                earlier.extend(cfg.predecessors(before));
            }
        }
        if std::mem::replace(&mut noted[block], true) {
            continue;
        }
        for &inst in &function.blocks[block].insts {
            if let Op::Store { value, .. } | Op::Fill { value, .. } = function.insts[inst].op
                && function.constant(value) == Some(0)
                && let Some(place) = context.destination(function, inst)
                && let Base::Object(Object::Global(id)) = place.access.base
                && let global = &module.globals[id]
                && global.relocations.is_empty()
                && global.bytes.iter().all(|&byte| byte == 0)
                && !written
                    .iter()
                    .any(|&write| facts.memory.may_alias(write, place.access))
            {
                needless.push(inst);
            } else {
                note_writes(&mut written, inst);
            }
        }
    }
    remove_insts(function, needless)
}
