//! Call-frame information: how gdb gets from an instruction to its caller.

use gimli::Register;
use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, Expression, FrameDescriptionEntry,
    FrameTable,
};
use x4k_console::cpu::ADDRESS_MASK;

use super::{ENCODING, Routine};

pub const STACK_POINTER: Register = Register(15);
const RETURN_ADDRESS: Register = Register(24);
const RETURN_ADDRESS_BYTES: u32 = 4;

/// Each depth has an entry of its own. Within one, gdb follows the rules at least as far as the
/// function's entry, and in a debug build that is past the prologue.
pub fn describe(routines: &[Routine]) -> FrameTable {
    let mut table = FrameTable::default();
    let common = table.add_cie(CommonInformationEntry::new(ENCODING, 1, -1, RETURN_ADDRESS));
    for routine in routines {
        let mut rows = routine.rows.clone();
        rows.dedup_by_key(|row| row.stack_depth);
        let ends = rows.iter().skip(1).map(|next| next.address);
        for (row, end) in rows.iter().zip(ends.chain([routine.addresses.end])) {
            let depth = row.stack_depth.filter(|depth| *depth <= ADDRESS_MASK);
            let frame_size = (depth.unwrap_or(0) + RETURN_ADDRESS_BYTES) as i32;
            let caller = match depth {
                Some(_) => CallFrameInstruction::ValExpression(RETURN_ADDRESS, return_address()),
                None => CallFrameInstruction::Undefined(RETURN_ADDRESS),
            };
            let start = Address::Constant(row.address.into());
            let mut entry = FrameDescriptionEntry::new(start, end - row.address);
            entry.add_instruction(0, CallFrameInstruction::Cfa(STACK_POINTER, frame_size));
            entry.add_instruction(0, caller);
            table.add_fde(common, entry);
        }
    }
    table
}

/// The long word under the frame's address, cut to the 24 bits that the symbols have.
fn return_address() -> Expression {
    let mut expression = Expression::new();
    expression.op_constu(RETURN_ADDRESS_BYTES.into());
    expression.op(gimli::DW_OP_minus);
    expression.op_deref();
    expression.op_constu(ADDRESS_MASK.into());
    expression.op(gimli::DW_OP_and);
    expression
}
