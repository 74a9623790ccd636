//! The screen that reports a panic, or any other exception, with the author's lines that led to it.

use super::machine_code::Catcher;
use super::plan::{Plan, Row};
use super::screen::{self, Writer};
use super::{chips, keys, output, ports};
use crate::global::Global;
use x4k_sdk::cpu::{ALL_MASKED, write_status};
use x4k_sdk::registers::system;

const BUS_ERROR: u8 = 2;
const ADDRESS_ERROR: u8 = 3;
const ZERO_DIVIDE: u8 = 5;
const CHK: u8 = 6;
/// As that of a Rust program that panics.
const STATUS: u16 = 101;
const MOST_CALLS: u8 = 16;

/// With the illegal instruction, the privilege violation and the two unused lines of opcodes.
static CATCHERS: [Catcher; 8] = [
    Catcher::new(BUS_ERROR, report),
    Catcher::new(ADDRESS_ERROR, report),
    Catcher::new(4, report),
    Catcher::new(ZERO_DIVIDE, report),
    Catcher::new(CHK, report),
    Catcher::new(8, report),
    Catcher::new(10, report),
    Catcher::new(11, report),
];
/// The ROM's handler would end the process with our vectors still in place.
static INTERRUPT_SWITCH: Catcher = Catcher::new(31, leave_at_once);

static PLAN: Global<Option<&'static Plan>> = Global::new(None);

pub fn catch_exceptions(plan: &'static Plan) {
    PLAN.set(Some(plan));
    CATCHERS.iter().for_each(Catcher::install);
    if super::session().is_some() {
        INTERRUPT_SWITCH.install();
    }
}

fn leave_at_once(_: u8, _: *const u16) {
    const ACKNOWLEDGE: u8 = 0x04;

    system::CONTROL.write(system::CONTROL.read() & 0x0A | ACKNOWLEDGE);
    super::exit(0);
}

fn report(vector: u8, frame: *const u16) {
    write_status(ALL_MASKED);
    chips::silence();
    screen::reset();
    let mut writer = Writer::new();
    // An exception in the report itself must not start it again.
    if let Some(plan) = PLAN.replace(None) {
        describe(plan, vector, frame, &mut |text| {
            writer.write(text);
            text.bytes().for_each(output::push);
        });
    }
    if super::session().is_some() {
        writer.write("\nPress BREAK to return to Human68k.");
        chips::start_keyboard();
        while !keys::asked_to_leave() && !chips::is_switched_off() {
            keys::poll();
        }
    }
    super::exit(STATUS);
}

fn describe(plan: &Plan, vector: u8, frame: *const u16, write: &mut dyn FnMut(&str)) {
    // SAFETY: the CPU has just stacked the frame.
    let long = |word: usize| unsafe { *frame.add(word).cast::<u32>() };
    let offset_of = |address: u32| address.wrapping_sub(plan.base as usize as u32);
    let (frame_words, mut offset) = match vector {
        BUS_ERROR | ADDRESS_ERROR => (7, offset_of(long(5) - 2)),
        ZERO_DIVIDE | CHK => (3, offset_of(long(1) - 2)),
        _ => (3, offset_of(long(1))),
    };
    // A panic is a `CHK` of up to six bytes, or a short branch to one byte past its own end.
    let panic = plan.panics.as_slice().iter().rfind(|panic| match vector {
        ADDRESS_ERROR => offset_of(long(1)) == panic.offset + 3,
        _ => vector == CHK && offset.wrapping_sub(panic.offset) < 6,
    });
    match (panic, vector) {
        (Some(panic), _) => {
            offset = panic.offset;
            write("The game panicked:\n\n");
            write(plan.text(panic.message));
        }
        (None, BUS_ERROR | ADDRESS_ERROR) => {
            write("The game crashed: it cannot access $");
            write(core::str::from_utf8(&ports::hexadecimal(long(1))[2..]).unwrap_or(""));
        }
        (None, _) => write("The game crashed on a bad instruction"),
    }
    write("\n\n");

    let mut stack = frame.wrapping_add(frame_words).cast::<u8>();
    for _ in 0..MOST_CALLS {
        let Some(row) = row_at(plan, offset) else {
            return;
        };
        let place = plan.text(row.place);
        if !place.is_empty() {
            write("at ");
            write(place);
            write("\n");
        }
        let returns = stack.wrapping_add(row.stack_depth as usize);
        stack = returns.wrapping_add(4);
        if row.stack_depth % 2 != 0 || stack > plan.stack_end {
            return;
        }
        // SAFETY: it is on the stack.
        offset = offset_of(unsafe { *returns.cast::<u32>() }).wrapping_sub(2);
    }
}

/// The last row is for all that follows the code, and ends a backtrace.
fn row_at(plan: &Plan, offset: u32) -> Option<&Row> {
    plan.rows
        .as_slice()
        .iter()
        .rfind(|row| row.offset <= offset)
}
