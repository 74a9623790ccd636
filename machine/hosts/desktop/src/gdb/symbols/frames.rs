//! Call-frame information: how gdb gets from an instruction to its caller.

use gimli::Register;
use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, Expression, FrameDescriptionEntry,
    FrameTable,
};
use x4k_console::cpu::ADDRESS_MASK;

use super::{ENCODING, Routine};

const STACK_POINTER: Register = Register(15);
const RETURN_ADDRESS: Register = Register(24);
const RETURN_ADDRESS_BYTES: u32 = 4;

pub fn describe(routines: &[Routine]) -> FrameTable {
    let mut table = FrameTable::default();
    let common = table.add_cie(CommonInformationEntry::new(ENCODING, 1, -1, RETURN_ADDRESS));
    for routine in routines {
        let start = routine.addresses.start;
        let mut entry = FrameDescriptionEntry::new(
            Address::Constant(start.into()),
            routine.addresses.end - start,
        );
        let mut rows = routine.rows.clone();
        rows.dedup_by_key(|row| row.stack_depth);
        for row in rows {
            let depth = row.stack_depth.filter(|depth| *depth <= ADDRESS_MASK);
            let frame_size = (depth.unwrap_or(0) + RETURN_ADDRESS_BYTES) as i32;
            let caller = match depth {
                Some(_) => CallFrameInstruction::ValExpression(RETURN_ADDRESS, return_address()),
                None => CallFrameInstruction::Undefined(RETURN_ADDRESS),
            };
            for rule in [CallFrameInstruction::Cfa(STACK_POINTER, frame_size), caller] {
                entry.add_instruction(row.address - start, rule);
            }
        }
        table.add_fde(common, entry);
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
