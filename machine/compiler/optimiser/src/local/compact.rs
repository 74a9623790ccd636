//! Renumbers a function without its dead parts.

use x4k_ir::{
    Block, BlockData, Entity, Function, Op, Slot, Table, Terminator, Value, ValueData, ValueDef,
};

/// Takes a table, and leaves room for as many entries.
fn renew<K: Entity, V>(table: &mut Table<K, V>) -> Table<K, V> {
    std::mem::replace(table, Table::with_capacity(table.len()))
}

/// Blocks come out in reverse postorder. A slot goes when nothing takes its address.
pub fn compact(function: &mut Function) -> bool {
    let order = function.reverse_postorder();
    let mut old_blocks = renew(&mut function.blocks);
    let mut old_insts = renew(&mut function.insts);
    let old_values = renew(&mut function.values);
    let old_slots = std::mem::take(&mut function.slots);

    let mut blocks = Table::filled(old_blocks.len(), Function::ENTRY);
    let mut slots: Table<Slot, Option<Slot>> = Table::filled(old_slots.len(), None);
    for (index, &block) in order.iter().enumerate() {
        blocks[block] = Block(index as u32);
        for &inst in &old_blocks[block].insts {
            if let Op::SlotAddress(slot) = old_insts[inst].op {
                slots[slot].get_or_insert_with(|| function.slots.push(old_slots[slot].clone()));
            }
        }
    }

    let mut values = Table::filled(old_values.len(), Value(u32::MAX));
    for block in order {
        let old = &mut old_blocks[block];
        let mut define = |values: &mut Table<Value, Value>, value: &mut Value, def| {
            let ty = old_values[*value].ty;
            values[*value] = function.values.push(ValueData { ty, def });
            *value = values[*value];
        };
        for param in &mut old.params {
            define(&mut values, param, ValueDef::Param(blocks[block]));
        }
        old.insts.retain_mut(|inst| {
            let old = &mut old_insts[*inst];
            let mut data = x4k_ir::InstData {
                op: std::mem::replace(&mut old.op, Op::Undefined),
                results: std::mem::take(&mut old.results),
                origin: old.origin,
            };
            if let Op::SlotAddress(slot) | Op::Discard(slot) = &mut data.op {
                let Some(kept) = slots[*slot] else {
                    return false;
                };
                *slot = kept;
            }
            data.op
                .for_each_operand_mut(|value| *value = values[*value]);
            *inst = x4k_ir::Inst(function.insts.len() as u32);
            for result in &mut data.results {
                define(&mut values, result, ValueDef::Result(*inst));
            }
            function.insts.push(data);
            true
        });
        let mut terminator = std::mem::replace(&mut old.terminator, Terminator::Unreachable);
        terminator.for_each_operand_mut(|value| *value = values[*value]);
        terminator
            .edges_mut()
            .for_each(|edge| edge.block = blocks[edge.block]);
        function.blocks.push(BlockData {
            params: std::mem::take(&mut old.params),
            insts: std::mem::take(&mut old.insts),
            terminator,
            terminator_origin: old.terminator_origin,
        });
    }
    false
}
