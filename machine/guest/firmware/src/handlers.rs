//! The game's own handlers: ordinary functions, called from the firmware's interrupt routines.

use crate::global::Global;
use crate::system;
use crate::video::mode;
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::crtc;
use x4k_sdk::registers::mfp::{self, Channel};

type Handler = Global<Option<fn()>>;

static RASTER: Handler = Global::new(None);
static TIMER: Handler = Global::new(None);
static VERTICAL_BLANK: Handler = Global::new(None);

const TIMER_D_MODE: u8 = 0x07;
const EVERY_50_MICROSECONDS: u8 = 7;
const NO_RASTER_LINE: u16 = 1023;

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
    run(&RASTER);
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn timer_interrupt() {
    run(&TIMER);
}

pub(crate) fn run_vertical_blank() {
    run(&VERTICAL_BLANK);
}

pub fn on_raster(y: i16, handler: fn()) {
    // Reaching the handler takes longer than a horizontal blank, so it is asked for early.
    const LINES_EARLY: u16 = 1;

    let attached = RASTER.get().is_some();
    install(&RASTER, Some(handler));
    crtc::RASTER_LINE.write(mode::line_of_row(y).wrapping_sub(LINES_EARLY));
    if !attached {
        system::attach(Channel::Raster, raster_interrupt);
    }
}

pub fn stop_raster() {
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
