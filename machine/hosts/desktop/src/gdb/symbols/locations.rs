//! Where gdb finds a variable's bytes.

use gimli::write::{Address, Expression};
use x4k_cart::debug::{Home, Variable};

use super::frames::STACK_POINTER;

/// Of a variable that is not kept whole, no more than this is shown.
const MAX_PIECES: usize = 4096;
const MAX_PIECED_BYTES: u32 = 64 << 10;
const MAX_COPY_BYTES: u32 = 64;

/// `stack_depth` is the distance from the stack pointer to a local's return address.
pub fn location(variable: &Variable, size: u32, stack_depth: u32) -> Expression {
    let push_address = |expression: &mut Expression, offset: u32| {
        let in_frame = |from: i32| i64::from(stack_depth) + i64::from(from);
        match variable.home {
            Home::Address(at) => {
                expression.op_addr(Address::Constant(at.wrapping_add(offset).into()))
            }
            Home::Frame(from) => {
                expression.op_breg(STACK_POINTER, in_frame(from) + i64::from(offset))
            }
            Home::BehindFrame(from) => {
                expression.op_breg(STACK_POINTER, in_frame(from));
                expression.op_deref();
                expression.op_plus_uconst(offset.into());
            }
        }
    };
    let mut expression = Expression::new();
    if variable.scope.as_ref().is_some_and(|scope| scope.is_copy) {
        // As a value with no address, since changing the copy would change nothing.
        for offset in (0..size.min(MAX_COPY_BYTES)).step_by(4) {
            let bytes = (size - offset).min(4);
            push_address(&mut expression, offset);
            expression.op_deref_size(bytes as u8);
            expression.op(gimli::DW_OP_stack_value);
            if bytes < size {
                expression.op_piece(bytes.into());
            }
        }
    } else if variable.lost.is_empty() {
        push_address(&mut expression, 0);
    } else if size <= MAX_PIECED_BYTES {
        let kept: Vec<_> = (0..size).map(|offset| variable.keeps(offset)).collect();
        let mut offset = 0;
        for piece in kept.chunk_by(|a, b| a == b).take(MAX_PIECES) {
            if piece[0] {
                push_address(&mut expression, offset);
            }
            expression.op_piece(piece.len() as u64);
            offset += piece.len() as u32;
        }
        if offset < size {
            expression.op_piece((size - offset).into());
        }
    }
    expression
}
