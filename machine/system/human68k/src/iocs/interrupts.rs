//! Vectors, and the MFP's interrupts.

use x4k_console::cpu::Vector;
use x4k_console::video::address::crtc_register;

use crate::calls::{Calls, Outcome, Service};
use crate::crash::unset_vector;
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::work;

const ACTIVE_EDGES: u32 = 0xe8_8003;
/// Each of these is for channels 15-8, and is followed by that for 7-0.
const ENABLE: u32 = 0xe8_8007;
const MASK: u32 = 0xe8_8013;
const VECTOR_BASE: u32 = 0xe8_8017;
const TIMER_A_CONTROL: u32 = 0xe8_8019;
const TIMER_C_D_CONTROL: u32 = 0xe8_801d;
const TIMER_A_DATA: u32 = 0xe8_801f;
const TIMER_C_DATA: u32 = 0xe8_8023;
const TIMER_D_DATA: u32 = 0xe8_8025;

const FIRST_VECTOR: u8 = 0x40;
const FM: u8 = 0x43;
const TIMER_D: u8 = 0x44;
const TIMER_C: u8 = 0x45;
const V_DISP: u8 = 0x46;
const KEYBOARD: u8 = 0x4c;
const TIMER_A: u8 = 0x4d;
const RASTER: u8 = 0x4e;
const H_SYNC: u8 = 0x4f;

pub const CALLS: Calls = &[
    ("6A _OPMINTST", |m| install(m, FM, |_| {})),
    ("6B _TIMERDST", on_timer_d),
    ("6C _VDISPST", on_vertical_blank),
    ("6D _CRTCRAS", on_raster),
    ("6E _HSYNCST", |m| install(m, H_SYNC, |_| {})),
    ("80 _B_INTVCS", |m| {
        let (number, handler) = (m.d_word(1), m.a(1));
        Ok(m.exchange_long(4 * u32::from(number), handler))
    }),
    ("FD _ABORTRST", |m| {
        switch(m, KEYBOARD, true);
        Ok(0)
    }),
];

pub fn start(m: &mut Machine) {
    for vector in (2..=255).map(Vector) {
        let handler = match vector.0 {
            11 => rom::stub(Service::LineF),
            47 => Routine::Iocs.address(),
            TIMER_C => Routine::Tick.address(),
            KEYBOARD => Routine::Keyboard.address(),
            0x54 | 0x55 => Routine::Mouse.address(),
            0x68 | 0x69 => Routine::DmaInterrupt.address(),
            0x6a | 0x6b => Routine::AdpcmInterrupt.address(),
            FM | TIMER_D | V_DISP | TIMER_A | RASTER | H_SYNC => unset_vector(vector),
            24 | 0x40..=0x67 => Routine::Rte.address(),
            _ => unset_vector(vector),
        };
        m.set_long(vector.address(), handler);
    }
    let jobs = [
        (1, rom::stub(Service::PollMouse)),
        (50, rom::stub(Service::Blink)),
        // The floppy's motor.
        (200, Routine::Rts.address()),
        (6000, rom::stub(Service::Minute)),
    ];
    for (job, (period, routine)) in (work::TICK_JOBS..).step_by(8).zip(jobs) {
        m.set_words(job, [period; 2]);
        m.set_long(job + 4, routine);
    }
    for (register, value) in [
        (ACTIVE_EDGES, 0x06),
        (VECTOR_BASE, FIRST_VECTOR),
        (TIMER_A_DATA, 1),
        (TIMER_A_CONTROL, 8),
        // 200 counts of 50 microseconds.
        (TIMER_C_DATA, 200),
        (TIMER_C_D_CONTROL, 0x70),
        (ENABLE, 0x18),
        (ENABLE + 2, 0x26),
        (MASK, 0x18),
        (MASK + 2, 0x26),
    ] {
        m.set_byte(register, value);
    }
}

fn switch(m: &mut Machine, vector: u8, is_on: bool) {
    let (half, bit) = (2 * u32::from(vector < FIRST_VECTOR + 8), 1 << (vector % 8));
    for register in [ENABLE, MASK] {
        m.change_byte(register + half, bit, if is_on { bit } else { 0 });
    }
}

/// a1 is the handler, or 0 to remove it. If there is one already, that is the result.
fn install(m: &mut Machine, vector: u8, prepare: fn(&mut Machine)) -> Outcome {
    let (handler, address) = (m.a(1), Vector(vector).address());
    let old = m.long(address);
    if handler == 0 {
        switch(m, vector, false);
        m.set_long(address, unset_vector(Vector(vector)));
    } else if old >> 24 == 0 {
        return Ok(old);
    } else {
        m.set_long(address, handler);
        prepare(m);
        switch(m, vector, true);
    }
    Ok(0)
}

pub fn fm_handler(m: &mut Machine) -> u32 {
    m.long(Vector(FM).address())
}

/// Installs it unless there is one.
pub fn offer_fm_handler(m: &mut Machine, handler: u32) {
    if fm_handler(m) >> 24 != 0 {
        m.set_long(Vector(FM).address(), handler);
        switch(m, FM, true);
    }
}

fn on_timer_d(m: &mut Machine) -> Outcome {
    install(m, TIMER_D, |m| {
        let [prescaler, count] = m.d_word(1).to_be_bytes();
        m.change_byte(TIMER_C_D_CONTROL, 7, 0);
        m.set_byte(TIMER_D_DATA, count);
        m.change_byte(TIMER_C_D_CONTROL, 7, prescaler);
    })
}

fn on_vertical_blank(m: &mut Machine) -> Outcome {
    install(m, TIMER_A, |m| {
        let [edge, count] = m.d_word(1).to_be_bytes();
        m.set_byte(TIMER_A_CONTROL, 0);
        m.change_byte(ACTIVE_EDGES, 0x10, edge << 4);
        m.set_byte(TIMER_A_DATA, count);
        m.set_byte(TIMER_A_CONTROL, 8);
    })
}

fn on_raster(m: &mut Machine) -> Outcome {
    install(m, RASTER, |m| {
        let line = m.d_word(1);
        m.set_word(crtc_register(9), line);
    })
}
