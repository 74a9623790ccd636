//! Guesses what is left of a callee once it is inlined at one site.

use x4k_ir::{Block, Callee, Function, InstData, Op, Slot, Table, Terminator, Value};

use crate::support::address::{slot_and_offset, split_constant};
use crate::support::cost;
use crate::support::query::{is_leaf, placed_insts};

/// A slot up to this size is likely to become values once no call takes its address.
const SMALL_SLOT: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Guess {
    Unknown,
    Constant(u32),
    /// A fixed place in a small slot of the caller.
    InSlot {
        is_copied: bool,
    },
}

/// Whether each slot of a caller is copied out. If it became values, its stores would only move there.
pub struct CopiedSlots(Table<Slot, bool>);

impl CopiedSlots {
    pub fn of(caller: &Function) -> Self {
        let mut copied = Table::filled(caller.slots.len(), false);
        for inst in placed_insts(caller) {
            if let Op::Copy { to, from, .. } = caller.insts[inst].op
                && let Some((slot, _)) = slot_and_offset(caller, from)
            {
                copied[slot] |= slot_and_offset(caller, to).is_none();
            }
        }
        Self(copied)
    }
}

/// How many bytes the caller grows by; negative if it shrinks.
pub fn growth(caller: &Function, copied: &CopiedSlots, call: &InstData, callee: &Function) -> i32 {
    let Op::Call(_, args) = &call.op else {
        return i32::MAX;
    };
    let mut guesses = Table::filled(callee.values.len(), Guess::Unknown);
    let mut bytes = -cost::call(args.len(), call.results.len());
    for (&param, &arg) in callee.blocks[Function::ENTRY].params.iter().zip(args) {
        if let Some(bits) = caller.constant(arg) {
            guesses[param] = Guess::Constant(bits);
        } else if let Some((slot, _)) = slot_and_offset(caller, arg)
            && caller.slots[slot].bytes <= SMALL_SLOT
        {
            guesses[param] = Guess::InSlot {
                is_copied: copied.0[slot],
            };
        }
        if is_leaf(caller, split_constant(caller, arg).0) {
            bytes -= 1;
        }
    }
    let mut reached: Table<Block, bool> = Table::filled(callee.blocks.len(), false);
    reached[Function::ENTRY] = true;
    for (block, data) in callee.blocks.iter() {
        if !reached[block] {
            continue;
        }
        for inst in data.insts.iter().map(|&inst| &callee.insts[inst]) {
            bytes += remaining_cost(callee, inst, &mut guesses);
        }
        let tested = match data.terminator {
            Terminator::Branch {
                condition: value, ..
            }
            | Terminator::Switch { value, .. } => guesses[value],
            _ => Guess::Unknown,
        };
        match (tested, &data.terminator) {
            (
                Guess::Constant(bits),
                Terminator::Branch {
                    then, otherwise, ..
                },
            ) => {
                reached[if bits == 0 { otherwise } else { then }.block] = true;
            }
            (
                Guess::Constant(bits),
                Terminator::Switch {
                    cases, otherwise, ..
                },
            ) => {
                let case = cases.iter().find(|(case, _)| *case == bits);
                reached[case.map_or(otherwise, |(_, edge)| edge).block] = true;
            }
            (_, terminator) => {
                bytes += cost::terminator(terminator);
                terminator
                    .edges()
                    .for_each(|edge| reached[edge.block] = true);
            }
        }
    }
    bytes
}

fn remaining_cost(callee: &Function, inst: &InstData, guesses: &mut Table<Value, Guess>) -> i32 {
    use Guess::{Constant, InSlot};
    let ty = |value| callee.ty(value);
    let is_in_slot = |address| matches!(guesses[address], InSlot { .. });
    let guess = match inst.op {
        Op::Const(bits) => Some(Constant(bits)),
        Op::Unary(op, operand) => match guesses[operand] {
            Constant(bits) => Some(Constant(op.evaluate(
                ty(operand),
                ty(inst.results[0]),
                bits,
            ))),
            _ => None,
        },
        Op::Binary(op, left, right) => match (guesses[left], guesses[right]) {
            (Constant(a), Constant(b)) => op.evaluate(ty(left), a, b).map(Constant),
            _ => None,
        },
        Op::Compare(condition, left, right)
        | Op::Check {
            condition,
            left,
            right,
            ..
        } => match (guesses[left], guesses[right]) {
            (Constant(a), Constant(b)) => Some(Constant(condition.holds(ty(left), a, b).into())),
            _ => None,
        },
        Op::Offset(base, bytes) => match (guesses[base], guesses[bytes]) {
            (place @ InSlot { .. }, Constant(_)) => Some(place),
            (_, Constant(_)) => return 0,
            _ => None,
        },
        Op::Load { address, .. } if is_in_slot(address) => return 0,
        Op::Store { address, .. } if guesses[address] == (InSlot { is_copied: false }) => return 0,
        Op::Copy { to, from, .. } if is_in_slot(to) || is_in_slot(from) => {
            return cost::op(callee, &inst.op) / 2;
        }
        Op::Call(Callee::Firmware(_), ref args) => {
            return cost::call(args.len(), inst.results.len());
        }
        _ => None,
    };
    match (guess, inst.results.first()) {
        (Some(guess), Some(&result)) => guesses[result] = guess,
        (Some(_), None) => {}
        (None, _) => return cost::op(callee, &inst.op),
    }
    0
}
