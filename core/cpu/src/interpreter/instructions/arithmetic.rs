//! Arithmetic, logic, shifts and bit operations.

use crate::interpreter::alu::{Compare, Operator};
use crate::interpreter::operand::{
    Byte, DataRegister, Destination, Long, Quick, Source, Width, Word,
};
use crate::interpreter::step::{Step, Transfer};
use crate::interpreter::{A0, Outcome};

/// Applies `O` to the operand in the lower field.
#[inline(always)]
fn modify<O: Operator, W: Width, D: Destination>(step: &mut Step, source: u32) -> Outcome {
    let (value, place) = D::open::<W>(step, step.lower())?;
    let result = O::apply::<W>(&mut step.core.flags, value, source);
    if O::WRITES {
        D::write_back::<W>(step, place, result)
    } else {
        Ok(())
    }
}

/// `ADD <ea>,Dn` and its like.
#[inline(always)]
pub fn to_data_register<O: Operator, W: Width, S: Source>(step: &mut Step) -> Outcome {
    let source = S::read::<W>(step, step.lower())?;
    let destination = step.register(step.upper()) & W::MASK;
    let result = O::apply::<W>(&mut step.core.flags, destination, source);
    if O::WRITES {
        step.set_register::<W>(step.upper(), result);
    }
    if W::IS_LONG {
        step.idle(if O::WRITES && !S::IN_MEMORY { 4 } else { 2 });
    }
    Ok(())
}

/// `ADD Dn,<ea>`, `ADDI`, `ADDQ` and their like.
#[inline(always)]
pub fn to_operand<O: Operator, W: Width, S: Source, D: Destination>(step: &mut Step) -> Outcome {
    let source = S::read::<W>(step, step.upper())?;
    if W::IS_LONG && !D::IN_MEMORY {
        step.idle(if O::WRITES { 4 } else { 2 });
    }
    modify::<O, W, D>(step, source)
}

/// `ADDA`, `SUBA` and `CMPA`, which work on all 32 bits. Only the last sets flags.
#[inline(always)]
pub fn to_address_register<O: Operator, W: Width, S: Source>(step: &mut Step) -> Outcome {
    let source = W::sign_extend(S::read::<W>(step, step.lower())?);
    step.idle(if !O::WRITES || W::IS_LONG && S::IN_MEMORY {
        2
    } else {
        4
    });
    modify_address::<O>(step, A0 | step.upper(), source);
    Ok(())
}

#[inline(always)]
pub fn quick_to_address_register<O: Operator>(step: &mut Step) -> Outcome {
    let source = Quick::read::<Long>(step, step.upper())?;
    step.idle(4);
    modify_address::<O>(step, A0 | step.lower(), source);
    Ok(())
}

#[inline(always)]
fn modify_address<O: Operator>(step: &mut Step, register: usize, source: u32) {
    let destination = step.register(register);
    if O::WRITES {
        let mut unused_flags = step.core.flags;
        step.set_register::<Long>(
            register,
            O::apply::<Long>(&mut unused_flags, destination, source),
        );
    } else {
        O::apply::<Long>(&mut step.core.flags, destination, source);
    }
}

/// `CLR` as an AND with zero, for it does read its operand, and `NOT` as an exclusive OR with ones.
#[inline(always)]
pub fn with_constant<O: Operator, W: Width, D: Destination, const VALUE: u32>(
    step: &mut Step,
) -> Outcome {
    if W::IS_LONG && !D::IN_MEMORY {
        step.idle(2);
    }
    modify::<O, W, D>(step, VALUE & W::MASK)
}

/// `NEG`, `NEGX` and `NBCD`: subtractions from zero.
#[inline(always)]
pub fn negate<O: Operator, W: Width, D: Destination, const DECIMAL: bool>(
    step: &mut Step,
) -> Outcome {
    let (value, place) = D::open::<W>(step, step.lower())?;
    let result = O::apply::<W>(&mut step.core.flags, 0, value);
    if (W::IS_LONG || DECIMAL) && !D::IN_MEMORY {
        step.idle(2);
    }
    D::write_back::<W>(step, place, result)
}

#[inline(always)]
pub fn test<W: Width, S: Source>(step: &mut Step) -> Outcome {
    let value = S::read::<W>(step, step.lower())?;
    step.core.flags.test::<W>(value);
    Ok(())
}

#[inline(always)]
pub fn test_and_set<D: Destination>(step: &mut Step) -> Outcome {
    let (value, place) = D::open::<Byte>(step, step.lower())?;
    step.core.flags.test::<Byte>(value);
    if D::IN_MEMORY {
        step.idle(2);
    }
    D::write_back::<Byte>(step, place, value | 0x80)
}

/// `EXT`, from `Narrow` to `Wide`.
#[inline(always)]
pub fn sign_extend<Narrow: Width, Wide: Width>(step: &mut Step) -> Outcome {
    let value = Narrow::sign_extend(step.register(step.lower()));
    step.core.flags.test::<Wide>(value);
    step.set_register::<Wide>(step.lower(), value);
    Ok(())
}

/// `ADDX`, `SUBX`, `ABCD` and `SBCD` between data registers.
#[inline(always)]
pub fn extended_in_registers<O: Operator, W: Width, const DECIMAL: bool>(
    step: &mut Step,
) -> Outcome {
    if DECIMAL {
        step.idle(2);
    }
    to_data_register::<O, W, DataRegister>(step)
}

/// The same in memory, where one delay serves both decrements and long words go low half first.
#[inline(always)]
pub fn extended_in_memory<O: Operator, W: Width>(step: &mut Step) -> Outcome {
    step.idle(2);
    let (source, _) = read_downwards::<W>(step, step.lower())?;
    let (destination, transfer) = read_downwards::<W>(step, step.upper())?;
    let result = O::apply::<W>(&mut step.core.flags, destination, source);
    step.prefetch();
    step.write::<W>(transfer, result)
}

#[inline(always)]
fn read_downwards<W: Width>(step: &mut Step, register: usize) -> Outcome<(u32, Transfer)> {
    let address = step
        .register(A0 | register)
        .wrapping_sub(W::stride(register));
    let transfer = Transfer::at(address).descending().leading(2);
    let outcome = step.read::<W>(transfer);
    if !W::IS_LONG || outcome.is_ok() {
        step.set_register::<Long>(A0 | register, address);
    }
    Ok((outcome?, transfer))
}

#[inline(always)]
pub fn compare_memory<W: Width>(step: &mut Step) -> Outcome {
    // The source's register moves on as each word is read, the destination's only afterwards.
    let (lower, upper) = (step.lower(), step.upper());
    let address = step.register(A0 | lower);
    step.offset_register(A0 | lower, W::stride(lower).min(2));
    let source = step.read::<W>(Transfer::at(address).leading(2))?;
    step.set_register::<Long>(A0 | lower, address.wrapping_add(W::stride(lower)));
    let destination = step.read::<W>(Transfer::at(step.register(A0 | upper)).leading(2))?;
    step.offset_register(A0 | upper, W::stride(upper));
    Compare::apply::<W>(&mut step.core.flags, destination, source);
    Ok(())
}

#[inline(always)]
pub fn shift_register<O: Operator, W: Width, Count: Source>(step: &mut Step) -> Outcome {
    let count = Count::read::<Long>(step, step.upper())? % 64;
    step.idle(2 * count + if W::IS_LONG { 4 } else { 2 });
    modify::<O, W, DataRegister>(step, count)
}

#[inline(always)]
pub fn shift_memory<O: Operator, D: Destination>(step: &mut Step) -> Outcome {
    modify::<O, Word, D>(step, 1)
}

/// `BTST`, `BCHG`, `BCLR` and `BSET` on a data register. Altering its high half takes longer.
#[inline(always)]
pub fn bit_in_register<O: Operator, Number: Source, const CLOCKS: u32>(step: &mut Step) -> Outcome {
    let number = Number::read::<Byte>(step, step.upper())? % 32;
    step.idle(CLOCKS + if O::WRITES && number >= 16 { 2 } else { 0 });
    modify::<O, Long, DataRegister>(step, number)
}

/// `BTST Dn,#data`.
#[inline(always)]
pub fn bit_in_immediate<O: Operator>(step: &mut Step) -> Outcome {
    let (number, value) = (step.register(step.upper()), step.fetch::<Byte>());
    O::apply::<Byte>(&mut step.core.flags, value, number);
    step.idle(2);
    Ok(())
}
