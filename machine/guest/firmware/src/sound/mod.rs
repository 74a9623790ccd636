//! Music and effects: firmware calls 48 to 63.
//!
//! A call only queues a request. The driver, which runs from the YM2151's Timer A, is alone in
//! touching the chips and its own state, so it can work with other interrupts let in.

mod driver;
pub(crate) mod hardware;
pub(crate) mod output;
mod part;
mod queue;
pub(crate) mod sampler;
mod score;
#[cfg(test)]
mod tests;
mod track;
mod voices;
mod wave;

use crate::global::Global;
use crate::system;
use driver::{Driver, Request};
use hardware::Hardware;
use output::Chip;
use score::Cursor;
use x4k_sdk::cpu::write_status;
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::{mfp, opm};
use x4k_sdk::sound::format::DRIVER_RATE;

const TIMER_A_HIGH: u8 = 0x10;
const TIMER_A_LOW: u8 = 0x11;
const TIMER_CONTROL: u8 = 0x14;
/// Timer A counts samples up to 1024 from here.
const TIMER_A_START: u16 = 1024 - 62_500 / DRIVER_RATE;
/// Timer A runs and may interrupt, and its flag is cleared.
const REARM_TIMER_A: u8 = 0x15;

const TIMER_A_EXPIRED: u8 = 0x01;

/// The status register that lets in the MFP, and so raster handlers and the sprite flush. The
/// mouse stays out: its handler may be the one that was interrupted.
const ALL_BUT_MFP_MASKED: u16 = 0x2500;

static DRIVER: Global<Driver> = Global::new(Driver::SILENT);
static STARTED: Global<bool> = Global::new(false);
static DRIVER_IS_RUNNING: Global<bool> = Global::new(false);

/// What the game is told. They take its queued requests into account, as the driver's own cannot.
static MUSIC_IS_PLAYING: Global<bool> = Global::new(false);
static EFFECT_IS_PLAYING: Global<bool> = Global::new(false);

fn ask(request: Request) {
    if !STARTED.get() {
        start();
    }
    queue::push(request);
}

#[inline(never)]
fn start() {
    STARTED.set(true);
    system::start();
    // SAFETY: the interrupt that also uses the driver is not attached yet.
    unsafe { (*DRIVER.as_ptr()).number_channels() };
    system::attach(mfp::Channel::Opm, timer_interrupt);
    Hardware.write(TIMER_A_HIGH, (TIMER_A_START >> 2) as u8);
    Hardware.write(TIMER_A_LOW, TIMER_A_START as u8 & 3);
    Hardware.write(TIMER_CONTROL, REARM_TIMER_A);
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn timer_interrupt() {
    write_status(ALL_BUT_MFP_MASKED);
    system::out_of_the_way(&(serve_timer as fn()))();
}

/// Called out of the way, so that the registers it needs are saved after the mask is lowered.
///
/// An interrupt that finds the driver running leaves the timer's flag up, and the MFP will not see
/// another edge until it is cleared. So the flag is looked at again after the driver has finished.
#[inline(never)]
fn serve_timer() {
    let running = DRIVER_IS_RUNNING.as_ptr();
    // SAFETY: `running` points to a variable, and keeps a second borrow of the driver from being made.
    unsafe {
        while !running.read_volatile() && timer_has_expired() {
            running.write_volatile(true);
            // An interrupt may have served this expiry just before `running` was set.
            if timer_has_expired() {
                run_driver(&mut *DRIVER.as_ptr());
            }
            running.write_volatile(false);
        }
    }
}

fn timer_has_expired() -> bool {
    opm::DATA.read() & TIMER_A_EXPIRED != 0
}

#[inline(never)]
fn run_driver(driver: &mut Driver) {
    Hardware.write(TIMER_CONTROL, REARM_TIMER_A);
    while let Some(request) = queue::pop() {
        driver.obey(&mut Hardware, request);
    }
    driver.run(&mut Hardware);
    publish(&MUSIC_IS_PLAYING, driver.music_is_playing);
    publish(&EFFECT_IS_PLAYING, driver.effect_is_playing);
}

fn publish(answer: &Global<bool>, truth: bool) {
    if answer.get() != truth {
        without_interrupts(|| {
            // A handler may have asked for something since the driver looked.
            if queue::is_empty() {
                answer.set(truth);
            }
        });
    }
}

/// # Safety
/// `score` must be the MML compiler's output, and never change.
pub unsafe fn play_music(score: *const u8) {
    // SAFETY: the caller's promise.
    ask(Request::PlayMusic(unsafe { Cursor::new(score) }));
    MUSIC_IS_PLAYING.set(true);
}

pub fn stop_music() {
    ask(Request::StopMusic);
    MUSIC_IS_PLAYING.set(false);
}

pub fn pause_music(paused: bool) {
    ask(Request::PauseMusic(paused));
}

pub fn fade_music(tenths: u8) {
    ask(Request::FadeMusic(tenths));
}

pub fn music_is_playing() -> bool {
    MUSIC_IS_PLAYING.get()
}

pub fn set_music_tempo(tempo: u8) {
    ask(Request::MusicTempo(tempo));
}

pub fn set_music_volume(volume: u8) {
    ask(Request::MusicVolume(volume));
}

/// # Safety
/// As for [`play_music`].
pub unsafe fn play_effect(score: *const u8) {
    // SAFETY: the caller's promise.
    unsafe { play_effect_transposed(score, 0) }
}

/// # Safety
/// As for [`play_music`].
pub unsafe fn play_effect_transposed(score: *const u8, semitones: i8) {
    // SAFETY: the caller's promise.
    ask(Request::PlayEffect(
        unsafe { Cursor::new(score) },
        semitones,
    ));
    EFFECT_IS_PLAYING.set(true);
}

pub fn stop_effects() {
    ask(Request::StopEffects);
    EFFECT_IS_PLAYING.set(false);
}

pub fn effect_is_playing() -> bool {
    EFFECT_IS_PLAYING.get()
}
