//! Uses only the low word of long fields that hold small numbers.

use x4k_ir::{FuncId, Inst, Module, Op, Type, UnaryOp};

use crate::facts::{Access, Base, Effects, Facts};
use crate::homes::Ledger;
use crate::support::edit::{Emitter, Replacements};
use crate::support::query::placed_insts;

/// A load of a long whose high word only extends the low one.
struct SmallLoad {
    id: FuncId,
    inst: Inst,
    access: Access,
    extension: UnaryOp,
}

/// The high word is then neither read nor written, though the layout stays. Returns the functions
/// that changed.
pub fn narrow_fields(module: &mut Module, facts: &Facts, ledger: &Ledger) -> Vec<FuncId> {
    let mut loads = Vec::new();
    let mut reads = Vec::new();
    for &id in &facts.graph.bottom_up {
        let (function, local) = (&module.functions[id], facts.local(id));
        for inst in placed_insts(function) {
            let (data, effects) = (
                &function.insts[inst],
                Effects::of(module, function, local, inst),
            );
            if let Op::Load {
                volatile: false, ..
            } = data.op
                && function.ty(data.results[0]) == Type::I32
                && let Some(extension) = local
                    .value(function, data.results[0])
                    .range
                    .extension_from(Type::I16)
            {
                let access = effects.reads[0];
                reads.push(access.part(2, 2));
                loads.push(SmallLoad {
                    id,
                    inst,
                    access,
                    extension,
                });
            } else {
                reads.extend(effects.reads);
            }
        }
    }
    reads.sort_unstable();
    reads.dedup();
    let is_high_word_idle = |reads: &[Access], access: Access| {
        matches!(access.base, Base::Object(object) if !facts.memory.is_exposed(object))
            && !reads
                .iter()
                .any(|&read| facts.memory.may_alias(read, access.part(0, 2)))
    };
    while let Some(index) = loads
        .iter()
        .position(|load| !is_high_word_idle(&reads, load.access))
    {
        reads.push(loads.swap_remove(index).access);
    }

    let mut changed = Vec::new();
    for &id in &facts.graph.bottom_up {
        let function = &module.functions[id];
        let is_narrow_store = |&inst: &Inst| {
            matches!(function.insts[inst].op, Op::Store { value, volatile: false, .. } if function.ty(value) == Type::I32)
                && is_high_word_idle(
                    &reads,
                    Effects::of(module, function, facts.local(id), inst).writes[0],
                )
        };
        let stores: Vec<_> = placed_insts(function).filter(is_narrow_store).collect();
        for &inst in &stores {
            let written = Effects::of(module, function, facts.local(id), inst).writes[0];
            ledger.lose(module, written.part(0, 2), None);
        }
        let loads: Vec<_> = loads.iter().filter(|load| load.id == id).collect();
        if stores.is_empty() && loads.is_empty() {
            continue;
        }
        let mut replacements = Replacements::default();
        let mut emitter = Emitter::new(&mut module.functions[id]);
        for block in emitter.function.blocks.keys() {
            emitter.rewrite(block, |emitter, inst| {
                match emitter.function.insts[inst].op {
                    Op::Store { address, value, .. } if stores.contains(&inst) => {
                        let low = emitter.resize(value, Type::I16);
                        emitter.store(address, 2, low);
                    }
                    Op::Load { address, .. }
                        if let Some(load) = loads.iter().find(|load| load.inst == inst) =>
                    {
                        let low = emitter.load(address, 2, Type::I16);
                        let whole = emitter.convert(low, Type::I32, load.extension);
                        replacements.insert(emitter.function.insts[inst].results[0], whole);
                    }
                    _ => return true,
                }
                false
            });
        }
        replacements.apply(emitter.function);
        changed.push(id);
    }
    changed
}
