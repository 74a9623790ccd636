//! The game's own handlers: ordinary functions, called from the firmware's interrupt routines.

use crate::global::Global;
use crate::video::mode;
use crate::{rows, system};
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::crtc;
use x4k_sdk::registers::mfp::{self, Channel};

type Handler = Global<Option<fn()>>;

static RASTER: Handler = Global::new(None);
static TIMER: Handler = Global::new(None);
static VERTICAL_BLANK: Handler = Global::new(None);

const TIMER_D_MODE: u8 = 0x07;
const EVERY_50_MICROSECONDS: u8 = 7;
pub(crate) const NO_RASTER_LINE: u16 = 1023;

fn run(handler: &Handler) {
    if let Some(function) = handler.get() {
        function();
    }
}

fn install(handler: &Handler, function: Option<fn()>) {
    system::start();
    without_interrupts(|| handler.set(function));
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn raster_interrupt() {
    // SAFETY: the interrupt is attached only while there is a handler.
    (unsafe { RASTER.get().unwrap_unchecked() })();
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn timer_interrupt() {
    run(&TIMER);
}

pub(crate) fn run_vertical_blank() {
    run(&VERTICAL_BLANK);
}

/// A handler may call this on every row, so it is kept to a few instructions.
pub fn on_raster(y: i16, handler: fn()) {
    if RASTER.get().is_none() {
        return system::out_of_the_way(&(attach_raster as fn(_, _)))(y, handler);
    }
    aim_raster(y, handler);
}

#[inline(always)]
fn aim_raster(y: i16, handler: fn()) {
    // Reaching the handler takes longer than a horizontal blank, so it is asked for early.
    const LINES_EARLY: u16 = 1;

    // SAFETY: it is our own variable. One instruction writes it, so no interrupt sees half.
    unsafe { RASTER.as_ptr().write_volatile(Some(handler)) };
    crtc::RASTER_LINE.write(mode::line_of_row(y).wrapping_sub(LINES_EARLY));
}

fn attach_raster(y: i16, handler: fn()) {
    system::start();
    rows::stop_rows();
    aim_raster(y, handler);
    system::attach(Channel::Raster, raster_interrupt);
}

pub fn stop_raster() {
    if rows::are_in_use() {
        return;
    }
    system::detach(Channel::Raster);
    crtc::RASTER_LINE.write(NO_RASTER_LINE);
    install(&RASTER, None);
}

pub fn on_timer(period: u8, handler: fn()) {
    stop_timer();
    install(&TIMER, Some(handler));
    mfp::TIMER_D_DATA.write(period);
    mfp::TIMER_CD_CONTROL.set_bits(EVERY_50_MICROSECONDS);
    system::attach(Channel::TimerD, timer_interrupt);
}

pub fn stop_timer() {
    system::detach(Channel::TimerD);
    mfp::TIMER_CD_CONTROL.clear_bits(TIMER_D_MODE);
}

pub fn on_vertical_blank(handler: fn()) {
    install(&VERTICAL_BLANK, Some(handler));
}

pub fn stop_vertical_blank() {
    install(&VERTICAL_BLANK, None);
}
