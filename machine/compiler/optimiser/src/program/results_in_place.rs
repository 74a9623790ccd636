//! Lets `place = function(..)` build its result in the place.

use x4k_ir::{
    Callee, FuncId, Function, Inst, Module, Op, Section, Symbol, Table, Type, UnaryOp, Value,
};

use crate::local::Unshared;
use crate::support::address::{root, slot_and_offset, split_constant};
use crate::support::calls::CallGraph;
use crate::support::edit::{redirect_slots, remove_insts};
use crate::support::query::{is_pure, placed_insts, use_counts};

/// The memory that a function and its callees can come to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// What its arguments point into, and constants.
    Arguments,
    /// Also variables, the hardware and the firmware.
    Variables,
    Anything,
}

/// Where a call's result is at once copied to a place that the callee cannot reach, the call is
/// given that place. The facts could not show this: a callee that is given two places may write to
/// either. Returns the functions that changed.
pub fn build_results_in_place(module: &mut Module, unshared: &Unshared) -> Vec<FuncId> {
    let bottom_up = CallGraph::new(module).bottom_up;
    let mut reaches = Table::filled(module.functions.len(), Reach::Anything);
    let mut changed = Vec::new();
    for id in bottom_up {
        let function = &module.functions[id];
        let each = placed_insts(function).map(|inst| reach(module, function, inst, &reaches));
        reaches[id] = each.max().unwrap_or(Reach::Arguments);

        let (mut places, mut copies) = (Table::filled(function.slots.len(), None), Vec::new());
        let uses = use_counts(function);
        for block in function.blocks.values() {
            for (index, &call) in block.insts.iter().enumerate() {
                let mut rest = block.insts[index + 1..].iter().copied();
                if let Op::Call(Callee::Direct(callee), ref args) = function.insts[call].op
                    && unshared.has(callee)
                    && let Some((slot, 0)) =
                        slot_and_offset(function, args[0]).filter(|_| uses[args[0]] == 2)
                    && let Some(steps) = rest
                        .clone()
                        .position(|inst| !is_idle(&function.insts[inst].op))
                    && let Some(copy) = rest.clone().nth(steps)
                    && let Op::Copy {
                        to,
                        from,
                        bytes,
                        align: 2,
                    } = function.insts[copy].op
                    && (from, bytes) == (args[0], function.slots[slot].bytes)
                    && let (base, offset) = split_constant(function, to)
                    && !rest
                        .by_ref()
                        .take(steps)
                        .any(|inst| begins(function, inst, base))
                    && is_out_of_reach(module, function, base, &args[1..], reaches[callee])
                {
                    places[slot] = Some((base, offset));
                    copies.push(copy);
                }
            }
        }
        let function = &mut module.functions[id];
        if remove_insts(function, copies) {
            redirect_slots(function, &places);
            changed.push(id);
        }
    }
    changed
}

fn is_idle(op: &Op) -> bool {
    is_pure(op) || matches!(op, Op::Discard(_))
}

/// Whether the pointer, or the life of what it points to, begins at the instruction.
fn begins(function: &Function, inst: Inst, pointer: Value) -> bool {
    let data = &function.insts[inst];
    match data.op {
        Op::Discard(slot) => {
            function.op_of(root(function, pointer)) == Some(&Op::SlotAddress(slot))
        }
        _ => data.results.contains(&pointer),
    }
}

fn is_constant(module: &Module, function: &Function, pointer: Value) -> bool {
    let op = function.op_of(root(function, pointer));
    matches!(op, Some(&Op::Address(Symbol::Global(id))) if module.globals[id].section != Section::Variable)
}

fn reach(
    module: &Module,
    function: &Function,
    inst: Inst,
    reaches: &Table<FuncId, Reach>,
) -> Reach {
    let data = &function.insts[inst];
    let gives_pointer = data
        .results
        .iter()
        .any(|&result| function.ty(result) == Type::Ptr);
    match data.op {
        Op::Call(Callee::Direct(callee), _) => reaches[callee],
        Op::Call(Callee::Indirect(_), _) | Op::Unary(UnaryOp::IntToPtr, _) => Reach::Anything,
        Op::Load { address, .. } if gives_pointer && is_constant(module, function, address) => {
            Reach::Variables
        }
        Op::Load { .. } | Op::Call(..) if gives_pointer => Reach::Anything,
        Op::Address(Symbol::Global(id)) if module.globals[id].section == Section::Variable => {
            Reach::Variables
        }
        Op::Const(1..) if gives_pointer => Reach::Variables,
        Op::Call(..) | Op::Intrinsic(..) => Reach::Variables,
        _ => Reach::Arguments,
    }
}

fn is_out_of_reach(
    module: &Module,
    function: &Function,
    place: Value,
    args: &[Value],
    reach: Reach,
) -> bool {
    let slot_of = |pointer| match function.op_of(root(function, pointer)) {
        Some(&Op::SlotAddress(slot)) => Some(slot),
        _ => None,
    };
    let is_given = function.blocks[Function::ENTRY]
        .params
        .contains(&root(function, place));
    let is_apart = |&arg: &Value| {
        function.ty(arg) != Type::Ptr
            || is_constant(module, function, arg)
            || match (slot_of(place), slot_of(arg)) {
                (Some(own), Some(other)) => own != other,
                (Some(_), None) => function.blocks[Function::ENTRY]
                    .params
                    .contains(&root(function, arg)),
                (None, other) => is_given && other.is_some(),
            }
    };
    let allowed = if slot_of(place).is_some() {
        Reach::Variables
    } else {
        Reach::Arguments
    };
    reach <= allowed && args.iter().all(is_apart)
}
