//! Branches, jumps, returns, and `Scc`.

use crate::instruction::Mode;
use crate::interpreter::Outcome;
use crate::interpreter::flags::Flags;
use crate::interpreter::operand::{Address, Byte, Destination, Long, Width, Word};
use crate::interpreter::step::Step;

/// A branch's target, and the address after the branch. A word displacement is already in the
/// prefetch queue, so using it takes no time.
#[inline(always)]
fn branch_addresses<W: Width>(step: &Step) -> (u32, u32) {
    let (displacement, next) = match W::BYTES {
        1 => (step.opcode, step.pc),
        _ => (
            step.core.memory.word(step.pc).into(),
            step.pc.wrapping_add(2),
        ),
    };
    (step.pc.wrapping_add(W::sign_extend(displacement)), next)
}

#[inline(always)]
pub fn branch<W: Width, const CONDITION: u8>(step: &mut Step) -> Outcome {
    if step.core.flags.satisfy(CONDITION) {
        step.idle(2);
        return step.jump(branch_addresses::<W>(step).0, step.pc);
    }
    step.idle(4);
    if W::BYTES == 2 {
        step.fetch::<Word>();
    }
    Ok(())
}

#[inline(always)]
pub fn branch_to_subroutine<W: Width>(step: &mut Step) -> Outcome {
    let (target, next) = branch_addresses::<W>(step);
    step.idle(2);
    step.push::<Long>(next)?;
    step.jump(target, target)
}

#[inline(always)]
pub fn decrement_and_branch<const CONDITION: u8>(step: &mut Step) -> Outcome {
    let (target, next) = branch_addresses::<Word>(step);
    if step.core.flags.satisfy(CONDITION) {
        step.idle(8);
        step.pc = next;
        return Ok(());
    }
    // The chip fetches from the target before it knows whether the count has run out.
    step.idle(2);
    step.jump(target, next)?;
    let count = step.register(step.lower()) as u16;
    step.set_register::<Word>(step.lower(), count.wrapping_sub(1).into());
    if count == 0 {
        // Keeps this a host branch, so that the next fetch need not wait for the count.
        std::hint::cold_path();
        step.idle(4);
        step.pc = next;
    }
    Ok(())
}

/// A jump does not refill the prefetch queue behind its last extension word.
#[inline(always)]
fn jump_target<S: Address>(step: &mut Step) -> u32 {
    let location = S::locate::<Long>(step, step.lower());
    match location.mode {
        Mode::Indirect | Mode::Indexed | Mode::PcIndexed => {}
        Mode::AbsoluteLong => step.refund_bus_cycle(),
        _ => {
            step.refund_bus_cycle();
            step.idle(2);
        }
    }
    location.address
}

#[inline(always)]
pub fn jump<S: Address>(step: &mut Step) -> Outcome {
    let after_opcode = step.pc;
    let target = jump_target::<S>(step);
    step.jump(target, after_opcode)
}

#[inline(always)]
pub fn jump_to_subroutine<S: Address>(step: &mut Step) -> Outcome {
    let target = jump_target::<S>(step);
    let next = step.pc;
    step.jump(target, next)?;
    step.push::<Long>(next)
}

#[inline(always)]
pub fn return_from_subroutine(step: &mut Step) -> Outcome {
    let target = step.pop::<Long>()?;
    step.jump(target, step.pc)
}

#[inline(always)]
pub fn return_and_restore(step: &mut Step) -> Outcome {
    let (status, target) = (step.pop::<Word>()?, step.pop::<Long>()?);
    step.core.flags = Flags::from_bits(status as u16);
    step.jump(target, step.pc)
}

#[inline(always)]
pub fn set<D: Destination>(step: &mut Step) -> Outcome {
    let satisfied = step.core.flags.satisfy((step.opcode >> 8 & 15) as u8);
    let (_, place) = D::open::<Byte>(step, step.lower())?;
    if satisfied && !D::IN_MEMORY {
        step.idle(2);
    }
    D::write_back::<Byte>(step, place, if satisfied { 0xFF } else { 0 })
}
