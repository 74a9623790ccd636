//! Puts the chips into the console's power-on state, whatever they were doing. Interrupts must be
//! masked.

use super::memory::clear_longs;
use super::screen;
use crate::global::Global;
use crate::handlers::NO_RASTER_LINE;
use crate::input::mouse;
use crate::memory::fill_words;
use crate::sound::hardware::Hardware;
use crate::sound::output::Chip;
use crate::sound::sampler::SampleChip;
use crate::video::mode::POWER_ON;
use x4k_sdk::registers::{adpcm, crtc, joystick, mfp, scc, sprite, video};

/// The MFP's pin of the front switch, which is high when that is off.
const POWER_SWITCH: u8 = 0x04;

/// A timer or a remote control can start the machine with its switch off.
static WAS_SWITCHED_ON: Global<bool> = Global::new(false);

/// At least so long at 10 MHz.
pub fn pause(milliseconds: u16) {
    for _ in 0..milliseconds as u32 * 400 {
        mfp::PINS.read();
    }
}

/// Stops every sound, timer and interrupt, other than the keyboard's clock.
pub fn silence() {
    const TIMER_CONTROL: u8 = 0x14;
    const STOP_AND_CLEAR: u8 = 0x30;
    const KEY_OFF: u8 = 0x08;
    const RELEASE_RATES: u8 = 0xE0;

    for register in [
        mfp::ENABLE_A,
        mfp::ENABLE_B,
        mfp::MASK_A,
        mfp::MASK_B,
        mfp::IN_SERVICE_A,
        mfp::IN_SERVICE_B,
        mfp::TIMER_A_CONTROL,
        mfp::TIMER_CD_CONTROL,
    ] {
        register.write(0);
    }
    crtc::RASTER_LINE.write(NO_RASTER_LINE);
    Hardware.stop_sample();
    adpcm::dma::STATUS.write(0xFF);
    Hardware.write(TIMER_CONTROL, STOP_AND_CLEAR);
    for slot in 0..32 {
        Hardware.write(RELEASE_RATES + slot, 0xFF);
    }
    for channel in 0..8 {
        Hardware.write(KEY_OFF, channel);
    }
}

/// It must follow [`silence`] and [`screen::reset`].
pub fn power_on() {
    const PORTS_A_AND_B_IN: u8 = 0x92;

    // The notes die away meanwhile.
    clear_video();
    clear_fm();
    joystick::CONTROL.write(PORTS_A_AND_B_IN);
    joystick::OUTPUTS.write(0);
    start_keyboard();
    start_mouse();
    WAS_SWITCHED_ON.set(mfp::PINS.read() & POWER_SWITCH == 0);
}

pub fn clear_text() {
    const PLANE_LONGS: usize = 0x8000;

    crtc::TEXT_ACCESS.write(screen::ALL_PLANES);
    // SAFETY: it is one plane.
    unsafe { clear_longs(video::TEXT_MEMORY.as_ptr().cast(), PLANE_LONGS) };
    crtc::TEXT_ACCESS.write(0);
}

fn clear_video() {
    /// In this layout one write clears a dot of all four pages.
    const ONE_DEEP_PAGE: u16 = 0x0300;

    video::ENABLE.write(0);
    sprite::BG_CONTROL.write(0);
    clear_text();
    crtc::MODE.write(ONE_DEEP_PAGE | POWER_ON.r20 as u16);
    // SAFETY: each is the whole of a memory, and the mode has sprites.
    unsafe {
        clear_longs(video::GRAPHIC_MEMORY.as_ptr().cast(), 0x2_0000);
        clear_longs(video::PALETTES.as_ptr().cast(), 0x100);
        clear_longs(sprite::TABLE.as_ptr().cast(), 0x100);
        clear_longs(sprite::PATTERNS.as_ptr().cast(), 0x2000);
        fill_words(sprite::BG_SCROLL.as_ptr(), 4, 0);
        fill_words(crtc::SCROLL.as_ptr(), 10, 0);
    }
    crtc::MODE.write(POWER_ON.r20 as u16);
    for register in [crtc::RASTER_COPY, crtc::TEXT_MASK, video::LAYOUT] {
        register.write(0);
    }
    sprite::H_DISPLAY.write(POWER_ON.timing[2] + 4);
    pause(1);
    sprite::H_TOTAL.write(255);
    sprite::V_DISPLAY.write(POWER_ON.timing[6]);
    sprite::RESOLUTION.write(POWER_ON.r20 as u16);
}

fn clear_fm() {
    /// The LFO's reset, the noise, the timers, and the LFO's rate, two depths and shape.
    static COMMON: [(u8, u8); 10] = [
        (0x01, 0x02),
        (0x0F, 0),
        (0x10, 0),
        (0x11, 0),
        (0x12, 0),
        (0x18, 0),
        (0x19, 0),
        (0x19, 0x80),
        (0x1B, 0),
        (0x01, 0),
    ];

    for &(register, value) in &COMMON {
        Hardware.write(register, value);
    }
    for register in 0x20..=0xFF {
        Hardware.write(register, 0);
    }
}

/// 2400 baud from Timer B, eight bits and one stop bit.
pub fn start_keyboard() {
    const POWER_PINS_RISE: u8 = 0x06;
    const MAY_SEND: u8 = 0x49;

    mfp::DIRECTION.write(0);
    mfp::ACTIVE_EDGE.write(POWER_PINS_RISE);
    mfp::VECTOR.write(0x40);
    mfp::TIMER_B_DATA.write(13);
    mfp::TIMER_B_CONTROL.write(1);
    mfp::SERIAL_CONTROL.write(0x88);
    mfp::RECEIVER_STATUS.write(1);
    mfp::TRANSMITTER_STATUS.write(1);
    // For the last byte to leave.
    pause(5);
    mfp::SERIAL_DATA.write(MAY_SEND);
}

/// 4800 baud, eight bits and two stop bits, with nothing received and no interrupt.
pub fn start_mouse() {
    const FIFO_BYTES: u8 = 3;
    const RESET_ERRORS: u8 = 0x30;
    const END_OF_INTERRUPT: u8 = 0x38;
    /// The interrupts and their vectors, the framing, the request line, the clock and the receiver.
    static SETTINGS: [(u8, u8); 10] = [
        (1, 0),
        (2, 0x50),
        (15, 0),
        (4, 0x4C),
        (5, 0x60),
        (11, 0x56),
        (12, 31),
        (13, 0),
        (14, 0x03),
        (3, 0xC1),
    ];

    // A read makes sure that the next write selects a register.
    scc::MOUSE_CONTROL.read();
    for &(register, value) in &SETTINGS {
        mouse::set_register(register, value);
    }
    // A report may be on its way.
    pause(10);
    for _ in 0..FIFO_BYTES {
        scc::MOUSE_DATA.read();
    }
    scc::MOUSE_CONTROL.write(RESET_ERRORS);
    scc::MOUSE_CONTROL.write(END_OF_INTERRUPT);
}

/// The front switch only asks the software to switch off.
#[inline(always)]
pub fn is_switched_off() -> bool {
    mfp::PINS.read() & POWER_SWITCH != 0 && WAS_SWITCHED_ON.get()
}

pub fn cut_power() -> ! {
    loop {
        for value in [0x00, 0x0F, 0x0F] {
            // SAFETY: it is the port that controls the power.
            unsafe { (0xE8_E00F as *mut u8).write_volatile(value) };
        }
    }
}
