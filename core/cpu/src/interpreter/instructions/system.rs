//! Traps, the status register and the privileged instructions.

use crate::interpreter::alu::Operator;
use crate::interpreter::flags::Flags;
use crate::interpreter::operand::{Destination, Long, Source, Word};
use crate::interpreter::step::Step;
use crate::interpreter::{A0, Outcome};
use crate::{Activity, Vector};

pub fn illegal(step: &mut Step) -> Outcome {
    Err(step.core.refuse(match step.opcode >> 12 {
        0xA => Vector::LINE_A,
        0xF => Vector::LINE_F,
        _ => Vector::ILLEGAL_INSTRUCTION,
    }))
}

#[inline(always)]
pub fn no_operation(_: &mut Step) -> Outcome {
    Ok(())
}

pub fn trap(step: &mut Step) -> Outcome {
    Err(step.trap(Vector::trap(step.opcode as u8)))
}

pub fn trap_on_overflow(step: &mut Step) -> Outcome {
    if step.core.flags.overflow {
        Err(step.trap(Vector::TRAPV))
    } else {
        Ok(())
    }
}

#[inline(always)]
pub fn check<S: Source>(step: &mut Step) -> Outcome {
    let bound = S::read::<Word>(step, step.lower())? as i16;
    let value = step.register(step.upper()) as i16;
    step.core.flags.test::<Word>(value as u32);
    if (0..=bound).contains(&value) {
        step.idle(6);
        return Ok(());
    }
    // The chip first tests the bound less the value, and only then the sign.
    let fails_first_test = bound.checked_sub(value).is_none_or(|room| room < 0);
    step.idle(if fails_first_test { 4 } else { 6 });
    Err(step.trap(Vector::CHK))
}

/// Writes the whole status register, or only its condition codes, and refills the prefetch queue.
#[inline(always)]
fn write_status<const WHOLE: bool>(step: &mut Step, value: u32) {
    if WHOLE {
        step.core.set_sr(value as u16);
    } else {
        step.core.flags = Flags::from_bits(value as u16);
    }
    step.idle(8);
}

#[inline(always)]
pub fn move_to_status<S: Source, const WHOLE: bool>(step: &mut Step) -> Outcome {
    if WHOLE {
        step.require_supervisor()?;
    }
    let value = S::read::<Word>(step, step.lower())?;
    write_status::<WHOLE>(step, value);
    Ok(())
}

/// `ANDI`, `ORI` and `EORI` to the status register or the condition codes.
#[inline(always)]
pub fn logic_to_status<O: Operator, const WHOLE: bool>(step: &mut Step) -> Outcome {
    if WHOLE {
        step.require_supervisor()?;
    }
    let (status, source) = (step.core.sr(), step.fetch::<Word>());
    let value = O::apply::<Word>(&mut step.core.flags, status.into(), source);
    step.idle(4);
    write_status::<WHOLE>(step, value);
    Ok(())
}

#[inline(always)]
pub fn move_from_status<D: Destination>(step: &mut Step) -> Outcome {
    let (_, place) = D::open::<Word>(step, step.lower())?;
    if !D::IN_MEMORY {
        step.idle(2);
    }
    D::write_back::<Word>(step, place, step.core.sr().into())
}

pub fn move_to_user_stack_pointer(step: &mut Step) -> Outcome {
    step.require_supervisor()?;
    step.core.cpu.inactive_sp = step.register(A0 | step.lower());
    Ok(())
}

pub fn move_from_user_stack_pointer(step: &mut Step) -> Outcome {
    step.require_supervisor()?;
    step.set_register::<Long>(A0 | step.lower(), step.core.cpu.inactive_sp);
    Ok(())
}

pub fn return_from_exception(step: &mut Step) -> Outcome {
    step.require_supervisor()?;
    let (status, target) = (step.pop::<Word>()?, step.pop::<Long>()?);
    step.core.set_sr(status as u16);
    step.jump(target, step.pc)
}

pub fn reset(step: &mut Step) -> Outcome {
    step.require_supervisor()?;
    step.core.with_bus(4, |bus, cycle| bus.reset_devices(cycle));
    step.idle(128);
    Ok(())
}

pub fn stop(step: &mut Step) -> Outcome {
    step.require_supervisor()?;
    let status = step.fetch::<Word>();
    step.refund_bus_cycle();
    step.core.set_sr(status as u16);
    step.core.cpu.activity = Activity::Stopped;
    Ok(())
}
