//! Recorded input: pairs of a number of frames and the buttons held, ended by 0 frames.

use super::pads::Reading;
use crate::global::Global;
use x4k_sdk::status;

static NEXT_PAIR: Global<*const u8> = Global::new(core::ptr::null());
static FRAMES_LEFT: Global<u8> = Global::new(0);
static HELD: Global<u8> = Global::new(0);

/// # Safety
///
/// `recording` must point to a whole recording that never moves.
pub unsafe fn play_demo(recording: *const u8) {
    NEXT_PAIR.set(recording);
    FRAMES_LEFT.set(0);
    HELD.set(0);
    status::DEMO_PLAYING.write(true);
}

pub(super) fn next_frame(interrupted: bool) -> Reading {
    let was_held = HELD.get();
    if FRAMES_LEFT.get() == 0 {
        let pair = NEXT_PAIR.get();
        // SAFETY: a recording goes on to a last pair of zeros, which ends the demo.
        unsafe {
            FRAMES_LEFT.set(*pair);
            HELD.set(*pair.add(1));
            NEXT_PAIR.set(pair.add(2));
        }
    }
    if interrupted || FRAMES_LEFT.get() == 0 {
        status::DEMO_PLAYING.write(false);
        HELD.set(0);
    }
    FRAMES_LEFT.set(FRAMES_LEFT.get().wrapping_sub(1));
    let held = HELD.get();
    let pressed = held & !was_held;
    Reading { held, pressed }
}
