//! What the firmware needs on a real X68000, in place of all that the console's host does: loading,
//! the power-on state, the ports, the records and the report of a panic.
//!
//! Only a build with the feature `x68000` has this. The compiler links that build into the game,
//! and sends accesses to the console's own addresses (the status block, the ports and the save RAM)
//! to variables, here as anywhere. docs/x68000-export.md describes the result.

pub mod boot;
mod chips;
mod fault;
mod human68k;
pub(crate) mod keys;
mod machine_code;
mod memory;
mod output;
pub mod plan;
pub mod ports;
mod records;
mod screen;
mod unpack;

use crate::global::Global;
use crate::system;
use human68k::{Process, Session};
use machine_code::iocs;
use plan::Plan;
use unpack::Unpacker;
use x4k_sdk::cpu::{ALL_MASKED, write_status};
use x4k_sdk::registers::{console, mfp};

// The compiler's driver knows these numbers as `Service`.
#[cfg_attr(target_arch = "m68k", export(1000))]
pub const BOOT: unsafe fn() = boot::boot;
#[cfg_attr(target_arch = "m68k", export(1001))]
pub const START: unsafe fn(Option<&'static Process>, &'static Plan) = start;
#[cfg_attr(target_arch = "m68k", export(1002))]
pub const LOCATE: unsafe fn(*mut u8) -> *mut u8 = ports::locate;
#[cfg_attr(target_arch = "m68k", export(1003))]
pub const TRACE: unsafe fn(u32) = ports::trace;
#[cfg_attr(target_arch = "m68k", export(1004))]
pub const PRINT: unsafe fn(u8) = output::push;
#[cfg_attr(target_arch = "m68k", export(1005))]
pub const EXIT: unsafe fn(u16) = exit;

/// How long a game that is not waiting for a frame may put off its end. Saving takes less.
const MOST_FRAMES_TO_FINISH: u8 = 60;

/// There is none after booting from the floppy.
static SESSION: Global<Option<Session>> = Global::new(None);
static FRAMES_PUT_OFF: Global<u8> = Global::new(0);

/// # Safety
///
/// The plan must describe the program, just as it was loaded.
unsafe fn start(process: Option<&'static Process>, plan: &'static Plan) {
    // SAFETY: no variable has been used, and the file's packed bytes lie where they will be.
    unsafe {
        memory::copy_longs_backwards(plan.variables, plan.packed, plan.packed_longs);
        memory::clear_longs(plan.variables, plan.variable_longs);
    }
    system::out_of_the_way(&(run as fn(_, _)))(process, plan);
}

fn run(process: Option<&'static Process>, plan: &'static Plan) {
    const ONTIME: u8 = 0x7F;

    let mut seed = iocs(ONTIME, 0, 0) << 8;
    let mut first_step = boot::STEPS;
    if let Some(process) = process {
        seed ^= human68k::time_of_day();
        SESSION.set(Some(Session::begin(process)));
        screen::reset();
        first_step = 0;
    }
    write_status(ALL_MASKED);
    console::SEED.write(seed ^ mfp::TIMER_C_DATA.read() as u32);
    chips::silence();
    unpack_assets(plan, first_step);
    chips::power_on();
    fault::catch_exceptions(plan);
    (plan.main)();
    exit(0);
}

fn unpack_assets(plan: &Plan, first_step: u16) {
    // SAFETY: the exporter leaves a margin, so that the output never overtakes the input.
    unsafe {
        let mut unpacker = Unpacker::new(plan.packed.cast(), plan.assets, plan.unpacked_bytes);
        let share = plan.unpacked_bytes / (screen::BAR_STEPS - first_step) as usize + 1;
        for step in first_step..screen::BAR_STEPS {
            screen::show_progress(step);
            unpacker.advance(share);
        }
        for &pointer in plan.pointers.as_slice() {
            *plan.address_of(pointer).cast::<usize>() += plan.base as usize;
        }
    }
}

fn session() -> Option<&'static Session> {
    // SAFETY: it is set once, before anything asks for it.
    unsafe { (*SESSION.as_ptr()).as_ref() }
}

/// Runs in every vertical blank, to end the game when the player asks for that.
#[inline(always)]
pub(crate) fn watch_for_the_end(game_is_waiting: bool) {
    if keys::asked_to_leave() && session().is_some() || chips::is_switched_off() {
        let put_off = FRAMES_PUT_OFF.replace(FRAMES_PUT_OFF.get() + 1);
        if game_is_waiting || put_off == MOST_FRAMES_TO_FINISH {
            system::out_of_the_way(&(exit as fn(u16)))(0);
        }
    }
}

/// Returns to Human68k. Without that, it leaves the picture as it is until the power goes.
fn exit(status: u16) {
    write_status(ALL_MASKED);
    chips::silence();
    if let Some(session) = session() {
        session.end(status);
    }
    while !chips::is_switched_off() {}
    chips::cut_power();
}
