//! The vertical blank, which Timer A counts, and the calls that wait for it.

use crate::draw::markup::{self, Markup};
use crate::draw::pen;
use crate::global::Global;
use crate::video::{layers, sprites};
use crate::{handlers, input, rows, sound, system};
use x4k_sdk::cpu::{ALL_MASKED, NONE_MASKED, wait_for_interrupt, write_status};
use x4k_sdk::registers::mfp::{self, Channel};
use x4k_sdk::registers::system::CONTRAST;
use x4k_sdk::{Buttons, pad, status};

const FULL_BRIGHTNESS: u8 = 15;
const PAUSED_BRIGHTNESS: u8 = 11;
/// The contrast glides a step in 50 ms, which is just over three frames in the fastest preset.
const FRAMES_PER_STEP: u16 = 3;

/// What the game is doing when the vertical blank comes.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Game {
    /// The sprite queue may be half built, so it must not be shown.
    Working,
    Waiting,
    Presenting,
}

static GAME: Global<Game> = Global::new(Game::Working);

pub(crate) fn start() {
    const COUNT_EVENTS: u8 = 8;
    const VERTICAL_DISPLAY_PIN: u8 = 1 << 4;
    const RASTER_PIN: u8 = 1 << 6;

    mfp::TIMER_A_CONTROL.write(0);
    mfp::ACTIVE_EDGE.clear_bits(VERTICAL_DISPLAY_PIN | RASTER_PIN);
    mfp::TIMER_A_DATA.write(1);
    mfp::TIMER_A_CONTROL.write(COUNT_EVENTS);
    system::attach(Channel::TimerA, vertical_blank);
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn vertical_blank() {
    let game = GAME.replace(Game::Working);
    if game == Game::Presenting {
        sprites::flush();
    }
    if game == Game::Working {
        status::DROPPED_FRAMES.write(status::DROPPED_FRAMES.read().wrapping_add(1));
    } else {
        layers::commit_scrolling();
    }
    layers::restore_scrolling();
    if rows::are_in_use() {
        rows::restart(game != Game::Working);
    }
    input::sample();
    handlers::run_vertical_blank();
    #[cfg(feature = "x68000")]
    crate::x68000::watch_for_the_end(game != Game::Working);
}

/// Sleeps through the next vertical blank, then reads the input.
fn pass_frame(game: Game) {
    if rows::are_in_use() {
        rows::finish_buffer();
    }
    sleep(game);
    input::publish();
    status::FRAME_COUNT.write(status::FRAME_COUNT.read().wrapping_add(1));
}

/// Every interrupt wakes it for a moment. A profile shows that time under this name.
#[inline(never)]
fn sleep(game: Game) {
    // Interrupts stay masked between the test and the sleep, so that none is slept through.
    write_status(ALL_MASKED);
    GAME.set(game);
    while GAME.get() != Game::Working {
        wait_for_interrupt();
        write_status(ALL_MASKED);
    }
    write_status(NONE_MASKED);
}

pub fn present() {
    system::start();
    sprites::finish_queue();
    pass_frame(Game::Presenting);
}

pub fn wait(frames: u16) {
    system::start();
    for _ in 0..frames {
        pass_frame(Game::Waiting);
    }
}

pub fn wait_for_press(frames: u16) -> bool {
    for _ in 0..frames {
        wait(1);
        if status::ANY_PRESSED.read() {
            return true;
        }
    }
    false
}

pub fn pause_on_start(notice: &Markup) -> bool {
    let paused = pad::pressed(Buttons::START);
    if paused {
        pause(notice);
    }
    paused
}

#[inline(never)]
fn pause(notice: &Markup) {
    let (pen, brightness) = (pen::get(), brightness());
    pen::reset();
    markup::show_text(notice);
    sound::pause_music(true);
    CONTRAST.write(brightness.min(PAUSED_BRIGHTNESS));
    wait(1);
    while !pad::pressed(Buttons::START) {
        wait(1);
    }
    // The press that ends the pause is not for the game.
    wait(1);
    sound::pause_music(false);
    CONTRAST.write(brightness);
    pen::reset();
    markup::erase_text(notice);
    pen::set(pen);
}

fn brightness() -> u8 {
    CONTRAST.read() & FULL_BRIGHTNESS
}

pub fn fade_out() {
    let steps = brightness() as u16;
    set_brightness(0);
    wait(steps * FRAMES_PER_STEP + 2);
}

pub fn fade_in() {
    set_brightness(FULL_BRIGHTNESS);
}

pub fn set_brightness(level: u8) {
    CONTRAST.write(level.min(FULL_BRIGHTNESS));
}
