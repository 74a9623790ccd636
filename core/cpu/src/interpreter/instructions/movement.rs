//! Instructions that move data and addresses.

use crate::instruction::Mode;
use crate::interpreter::access::BUS_CLOCKS;
use crate::interpreter::operand::{
    Address, Byte, Displacement, Long, Source, Width, Word, displaced,
};
use crate::interpreter::step::{Step, Transfer};
use crate::interpreter::{A0, Outcome, SP};

#[inline(always)]
pub fn to_data_register<W: Width, S: Source>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    step.core.flags.test::<W>(value);
    step.set_register::<W>(step.upper(), value);
    Ok(())
}

#[inline(always)]
pub fn to_address_register<W: Width, S: Source>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    step.set_register::<Long>(A0 | step.upper(), W::sign_extend(value));
    Ok(())
}

/// `MOVE` to `(An)` or `(An)+`. The register moves on only if the write succeeds.
#[inline(always)]
pub fn to_indirect<W: Width, S: Source, const INCREMENT: bool>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    let address = step.register(A0 | step.upper());
    if W::IS_LONG {
        let outcome = step.write::<W>(Transfer::at(address).leading(2), value);
        if S::IN_MEMORY && outcome.is_err() {
            step.core.flags.test::<Word>(value);
        }
        outcome?;
        step.core.flags.test::<W>(value);
    } else {
        step.core.flags.test::<W>(value);
        step.write::<W>(Transfer::at(address).leading(2), value)?;
    }
    if INCREMENT {
        step.set_register::<Long>(
            A0 | step.upper(),
            address.wrapping_add(W::stride(step.upper())),
        );
    }
    Ok(())
}

/// `MOVE` to `-(An)` prefetches first, which hides the decrement's delay.
#[inline(always)]
pub fn to_predecrement<W: Width, S: Source>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    let address = step
        .register(A0 | step.upper())
        .wrapping_sub(W::stride(step.upper()));
    step.core.flags.test::<W>(value);
    step.prefetch();
    let outcome = step.write::<W>(Transfer::at(address).descending().leading(2), value);
    if !W::IS_LONG || outcome.is_ok() {
        step.set_register::<Long>(A0 | step.upper(), address);
    }
    if !W::IS_LONG && outcome.is_err() {
        step.core.blame_next_opcode(step.pc);
    }
    outcome
}

/// `MOVE` to a mode with extension words.
#[inline(always)]
pub fn to_memory<W: Width, S: Source, D: Address>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    let location = D::locate::<W>(step, step.upper());
    // After a read, the write goes ahead of the fetch that replaces the address's second word.
    let writes_early = S::IN_MEMORY && matches!(location.mode, Mode::AbsoluteLong);
    if writes_early {
        step.refund_bus_cycle();
    }
    let outcome = step.write::<W>(
        Transfer::at(location.address).leading(if writes_early { -2 } else { 0 }),
        value,
    );
    let flags = &mut step.core.flags;
    // A long word's flags are set a half at a time, and a fault shows how far that had got.
    match location.mode {
        _ if !W::IS_LONG || outcome.is_ok() => flags.test::<W>(value),
        _ if writes_early => flags.test::<Word>(value),
        Mode::Displacement | Mode::Indexed if !S::IN_MEMORY => {
            (flags.negative, flags.zero) = (W::is_negative(value), value >> 16 == 0);
        }
        _ => flags.test::<W>(value),
    }
    if writes_early {
        step.idle(BUS_CLOCKS);
    }
    outcome
}

#[inline(always)]
pub fn quick(step: &mut Step) -> Outcome {
    let value = Byte::sign_extend(step.opcode);
    step.core.flags.test::<Long>(value);
    step.set_register::<Long>(step.upper(), value);
    Ok(())
}

/// The numbers of the set bits, ascending.
#[inline(always)]
fn listed(mut list: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (list != 0).then(|| list.trailing_zeros() as usize);
        list &= list.wrapping_sub(1);
        number
    })
}

#[inline(always)]
pub fn store_multiple<W: Width, D: Address>(step: &mut Step) -> Outcome {
    let list = step.fetch::<Word>();
    let mut address = D::locate::<W>(step, step.lower()).address;
    for register in listed(list) {
        step.write::<W>(Transfer::at(address).leading(2), step.register(register))?;
        address = address.wrapping_add(W::BYTES);
    }
    Ok(())
}

/// `MOVEM` to `-(An)`, whose list runs from A7 to D0. An is stored as it was at the start.
#[inline(always)]
pub fn push_multiple<W: Width>(step: &mut Step) -> Outcome {
    let list = step.fetch::<Word>();
    let mut address = step.register(A0 | step.lower());
    for bit in listed(list) {
        address = address.wrapping_sub(W::BYTES);
        step.write::<W>(
            Transfer::at(address).descending().leading(2),
            step.register(bit ^ 15),
        )?;
    }
    step.set_register::<Long>(A0 | step.lower(), address);
    Ok(())
}

#[inline(always)]
pub fn load_multiple<W: Width, S: Address, const INCREMENT: bool>(step: &mut Step) -> Outcome {
    let list = step.fetch::<Word>();
    let location = S::locate::<W>(step, step.lower());
    let mut transfer = Transfer {
        program_space: location.is_pc_relative(),
        ..Transfer::at(location.address).leading(2)
    };
    for register in listed(list) {
        let value = step.read::<W>(transfer)?;
        step.set_register::<Long>(register, W::sign_extend(value));
        transfer.address = transfer.address.wrapping_add(W::BYTES);
    }
    // The chip reads one word too many.
    step.read::<Word>(transfer)?;
    if INCREMENT {
        step.set_register::<Long>(A0 | step.lower(), transfer.address);
    }
    Ok(())
}

/// `MOVEP`, to or from every other byte.
#[inline(always)]
pub fn peripheral<W: Width, const TO_MEMORY: bool>(step: &mut Step) -> Outcome {
    let address = Displacement::locate::<W>(step, step.lower()).address;
    let mut value = 0;
    for index in 0..W::BYTES {
        let transfer = Transfer::at(address.wrapping_add(2 * index));
        if TO_MEMORY {
            step.write::<Byte>(
                transfer,
                step.register(step.upper()) >> (W::BITS - 8 - 8 * index),
            )?;
        } else {
            value = value << 8 | step.read::<Byte>(transfer)?;
        }
    }
    if !TO_MEMORY {
        step.set_register::<W>(step.upper(), value);
    }
    Ok(())
}

#[inline(always)]
fn effective_address<S: Address>(step: &mut Step) -> u32 {
    let location = S::locate::<Long>(step, step.lower());
    if location.is_indexed() {
        step.idle(2);
    }
    location.address
}

#[inline(always)]
pub fn load_address<S: Address>(step: &mut Step) -> Outcome {
    let address = effective_address::<S>(step);
    step.set_register::<Long>(A0 | step.upper(), address);
    Ok(())
}

#[inline(always)]
pub fn push_address<S: Address>(step: &mut Step) -> Outcome {
    let address = effective_address::<S>(step);
    step.push::<Long>(address)
}

#[inline(always)]
pub fn link(step: &mut Step) -> Outcome {
    let frame = step.register(SP).wrapping_sub(4);
    let stack = displaced(step, frame);
    step.push::<Long>(step.register(A0 | step.lower()))?;
    step.set_register::<Long>(A0 | step.lower(), frame);
    step.set_register::<Long>(SP, stack);
    Ok(())
}

#[inline(always)]
pub fn unlink(step: &mut Step) -> Outcome {
    let frame = step.register(A0 | step.lower());
    let outer_frame = step.read::<Long>(Transfer::at(frame).leading(2))?;
    step.set_register::<Long>(SP, frame.wrapping_add(4));
    step.set_register::<Long>(A0 | step.lower(), outer_frame);
    Ok(())
}

#[inline(always)]
pub fn exchange(step: &mut Step) -> Outcome {
    let upper_bank = if step.opcode & 0xF8 == 0x48 { A0 } else { 0 };
    let (upper, lower) = (upper_bank | step.upper(), (step.opcode & 15) as usize);
    step.core.registers.swap(upper, lower);
    step.idle(2);
    Ok(())
}

#[inline(always)]
pub fn swap(step: &mut Step) -> Outcome {
    let value = step.register(step.lower()).rotate_left(16);
    step.core.flags.test::<Long>(value);
    step.set_register::<Long>(step.lower(), value);
    Ok(())
}
