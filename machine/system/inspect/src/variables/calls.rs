//! Walks the stack, also out of interrupt handlers, where a frame may well end.

use x4k_cart::debug::SymbolKind;
use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::{Console, Stop};

pub const MAX_CALLS: usize = 256;
const RTE: u16 = 0x4e73;
/// Saving registers and making a frame take no more instructions than this.
const MAX_PROLOGUE: usize = 4;

#[derive(Clone, Copy)]
pub struct Call {
    /// Within the instruction that runs next, or that made the call.
    pub address: u32,
    /// For a handler, where the status register is saved.
    pub return_address_at: u32,
}

/// Innermost first.
pub fn calls(console: &Console) -> impl Iterator<Item = Call> {
    let address = match console.stop() {
        Some(Stop::Faulted(fault)) => fault.address,
        _ => console.cpu().pc,
    };
    let mut next = Some((address, console.cpu().a[7]));
    let step = move || {
        let (address, stack) = next.map(|(address, stack)| (address & ADDRESS_MASK, stack))?;
        let at = stack.wrapping_add(stack_depth(console, address)?);
        next = match console.debug_info_at(address).row_at(address)?.stack_depth {
            // Two bytes back is inside the call, whatever its length.
            Some(_) => (console.peek_long(at)).map(|to| (to.wrapping_sub(2), at.wrapping_add(4))),
            None => (console.peek_long(at.wrapping_add(2))).map(|to| (to, at.wrapping_add(6))),
        };
        Some(Call {
            address,
            return_address_at: at,
        })
    };
    std::iter::from_fn(step).take(MAX_CALLS)
}

/// The distance from the stack pointer to the return address, or in a handler to the saved status
/// register, before the instruction at an address runs.
pub fn stack_depth(console: &Console, address: u32) -> Option<u32> {
    let debug = console.debug_info_at(address);
    let function = (debug.symbol_at(address)).filter(|it| it.kind == SymbolKind::Function)?;
    let in_handler = || handler_depth(console, function.address, address);
    Some(
        debug
            .row_at(address)?
            .stack_depth
            .unwrap_or_else(in_handler),
    )
}

/// The tables give no depth in a handler, but it only moves the stack at its start and its end.
fn handler_depth(console: &Console, start: u32, address: u32) -> u32 {
    let run = |from: u32, until: u32, sign: i32| {
        let (mut at, mut bytes) = (from, 0);
        for _ in 0..MAX_PROLOGUE {
            match stack_move(console, at) {
                Some((growth, length)) if at != until && growth.signum() == sign => {
                    (at, bytes) = (at.wrapping_add(length), bytes + growth.unsigned_abs());
                }
                _ => break,
            }
        }
        (at, bytes)
    };
    match run(address, 0, -1) {
        (end, left) if console.peek_word(end) == Some(RTE) => left,
        _ => run(start, address, 1).1,
    }
}

/// How many bytes an instruction of a prologue or epilogue adds to the stack, and its length.
fn stack_move(console: &Console, at: u32) -> Option<(i32, u32)> {
    let (opcode, operand) = (
        console.peek_word(at)?,
        console.peek_word(at.wrapping_add(2)).unwrap_or(0),
    );
    let (listed, quick) = (
        4 * operand.count_ones() as i32,
        (i32::from(opcode >> 9) + 7) % 8 + 1,
    );
    Some(match opcode {
        // `MOVEM.L` and `MOVE.L` to `-(SP)` and from `(SP)+`.
        0x48e7 => (listed, 4),
        0x4cdf => (-listed, 4),
        0x2f00..=0x2f0f => (4, 2),
        _ if opcode & 0xf1bf == 0x201f => (-4, 2),
        // `LEA`, `SUBQ` and `ADDQ`.
        0x4fef => (-i32::from(operand as i16), 4),
        _ if opcode & 0xf13f == 0x510f => (quick, 2),
        _ if opcode & 0xf13f == 0x500f => (-quick, 2),
        _ => return None,
    })
}
