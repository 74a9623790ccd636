//! Starting up, and the interrupt vectors.

use crate::global::Global;
use crate::{draw, frame, input, math, video};
use x4k_sdk::cpu::{ALL_MASKED, NONE_MASKED, write_status};
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::Register;
use x4k_sdk::registers::mfp::{self, Channel};

const FIRST_MFP_VECTOR: u8 = 0x40;

static STARTED: Global<bool> = Global::new(false);

/// Takes charge of the hardware, the first time that any call needs it.
#[inline(always)]
pub fn start() {
    if !STARTED.get() {
        take_charge();
    }
}

/// Being an export, it saves the registers that it uses, so its many callers need not.
#[inline(never)]
pub fn take_charge() {
    if STARTED.replace(true) {
        return;
    }
    write_status(ALL_MASKED);
    mfp::VECTOR.write(FIRST_MFP_VECTOR);
    math::start();
    video::start();
    draw::pen::reset();
    input::start();
    frame::start();
    write_status(NONE_MASKED);
}

/// Points an exception vector at a function marked `interrupt`.
pub fn set_vector(number: u8, handler: fn()) {
    // SAFETY: the vector table is RAM that holds no Rust value.
    unsafe { ((number as usize * 4) as *mut usize).write_volatile(handler as usize) }
}

/// The enable and mask registers of a channel, and its bit in them.
fn controls(channel: Channel) -> (Register<u8>, Register<u8>, u8) {
    let bit = 1 << (channel as u8 & 7);
    if (channel as u8) < 8 {
        (mfp::ENABLE_B, mfp::MASK_B, bit)
    } else {
        (mfp::ENABLE_A, mfp::MASK_A, bit)
    }
}

/// Lets an MFP channel interrupt, with a function marked `interrupt` as its handler.
pub fn attach(channel: Channel, handler: fn()) {
    let (enable, mask, bit) = controls(channel);
    without_interrupts(|| {
        set_vector(FIRST_MFP_VECTOR + channel as u8, handler);
        enable.set_bits(bit);
        mask.set_bits(bit);
    });
}

/// Silences an MFP channel, and forgets its pending request.
pub fn detach(channel: Channel) {
    let (enable, _, bit) = controls(channel);
    without_interrupts(|| enable.clear_bits(bit));
}

/// Hides which function this is. Called so, it saves the registers that it uses, and the quick
/// path of its caller need not.
#[inline(always)]
pub fn out_of_the_way<F: Copy>(function: &'static F) -> F {
    // SAFETY: it is a reference.
    unsafe { (function as *const F).read_volatile() }
}
