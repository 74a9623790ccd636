//! Copies a callee's body into its caller.

use rustc_hash::FxHashMap;
use x4k_ir::{
    Block, Callee, Edge, FuncId, Function, Inst, Op, Origin, OriginId, Slot, SourceMap, Table,
    Terminator, Value, ValueDef,
};

/// Inlines each call for which `choose` gives a body. The calls in those bodies stay.
pub fn inline_calls<'a>(
    caller: &mut Function,
    sources: &mut SourceMap,
    mut choose: impl FnMut(&Function, Inst, FuncId) -> Option<&'a Function>,
) -> bool {
    let mut changed = false;
    for block in caller.blocks.keys() {
        // From the end, so that each instruction is moved once.
        for index in (0..caller.blocks[block].insts.len()).rev() {
            let inst = caller.blocks[block].insts[index];
            if let Op::Call(Callee::Direct(id), _) = caller.insts[inst].op
                && let Some(callee) = choose(caller, inst, id)
            {
                splice(caller, sources, block, index, callee);
                changed = true;
            }
        }
    }
    changed
}

/// The callee's blocks are in reverse postorder, as `compact` leaves them.
fn splice(
    caller: &mut Function,
    sources: &mut SourceMap,
    block: Block,
    index: usize,
    callee: &Function,
) {
    let rest = caller.blocks[block].insts.split_off(index + 1);
    let call = caller.blocks[block]
        .insts
        .pop()
        .expect("the call is at the index");
    let call = caller.insts[call].clone();
    let mut origins = Origins {
        sources,
        site: call.origin,
        made: FxHashMap::default(),
    };

    let after = caller.add_block();
    for &result in &call.results {
        caller.values[result].def = ValueDef::Param(after);
    }
    let before = &mut caller.blocks[block];
    caller.blocks[after] = x4k_ir::BlockData {
        params: call.results,
        insts: rest,
        terminator: std::mem::replace(&mut before.terminator, Terminator::Unreachable),
        terminator_origin: before.terminator_origin,
    };

    let slots: Table<Slot, Slot> = callee
        .slots
        .values()
        .map(|slot| caller.slots.push(slot.clone()))
        .collect();
    for &slot in slots.values() {
        caller.append(block, Op::Discard(slot), &[], call.origin);
        let end = caller.make_inst(Op::Discard(slot), &[], call.origin);
        caller.blocks[after].insts.insert(0, end);
    }
    let blocks: Table<Block, Block> = (callee.blocks.keys())
        .map(|old| {
            if old == Function::ENTRY {
                block
            } else {
                caller.add_block()
            }
        })
        .collect();
    let mut values = Table::filled(callee.values.len(), Value(u32::MAX));
    let mut params = callee.blocks[Function::ENTRY].params.iter();
    call.op
        .for_each_operand(|arg| values[*params.next().expect("one for each argument")] = arg);

    let mut types = Vec::new();
    for (old, data) in callee.blocks.iter() {
        let new = blocks[old];
        for &param in data.params.iter().filter(|_| old != Function::ENTRY) {
            values[param] = caller.add_param(new, callee.ty(param));
        }
        for inst in data.insts.iter().map(|&inst| &callee.insts[inst]) {
            let mut op = inst.op.clone();
            op.for_each_operand_mut(|value| *value = values[*value]);
            if let Op::SlotAddress(slot) | Op::Discard(slot) = &mut op {
                *slot = slots[*slot];
            }
            types.clear();
            types.extend(inst.results.iter().map(|&result| callee.ty(result)));
            let origin = if op.is_leaf() {
                None
            } else {
                origins.inlined(inst.origin)
            };
            for (&old, &new) in inst
                .results
                .iter()
                .zip(caller.append(new, op, &types, origin))
            {
                values[old] = new;
            }
        }
        let mut terminator = data.terminator.clone();
        terminator.for_each_operand_mut(|value| *value = values[*value]);
        terminator
            .edges_mut()
            .for_each(|edge| edge.block = blocks[edge.block]);
        if let Terminator::Return(args) = terminator {
            terminator = Terminator::Jump(Edge { block: after, args });
        }
        caller.blocks[new].terminator = terminator;
        caller.blocks[new].terminator_origin = origins.inlined(data.terminator_origin);
    }
}

/// Extends chains of inlining by one call site.
struct Origins<'a> {
    sources: &'a mut SourceMap,
    site: Option<OriginId>,
    made: FxHashMap<OriginId, OriginId>,
}

impl Origins<'_> {
    fn inlined(&mut self, origin: Option<OriginId>) -> Option<OriginId> {
        if self.site.is_none() {
            return origin;
        }
        let mut chain = Vec::new();
        let mut next = origin;
        while let Some(id) = next.filter(|id| !self.made.contains_key(id)) {
            chain.push(id);
            next = self.sources.origins[id.0 as usize].inlined_at;
        }
        let outer = next.map(|id| self.made[&id]).or(self.site);
        chain.into_iter().rfold(outer, |inlined_at, id| {
            let place = self.sources.origins[id.0 as usize];
            let new = self.sources.add_origin(Origin {
                inlined_at,
                ..place
            });
            self.made.insert(id, new);
            Some(new)
        })
    }
}
