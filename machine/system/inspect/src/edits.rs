//! Changes to the video registers that can be taken back. Unlike the rest, these do change a run.

use x4k_console::Console;
use x4k_console::cpu::BusError;
use x4k_video::{DisplayMode, Timing, address};

use crate::mode::{Language, Listing, Step, sprite_mode_for};
use crate::registers::{CONTRAST_PORT, HRL, HRL_PORT, KEYBOARD_MAY_SEND, Register, name_at};

/// R20's upper byte lays out the graphic pages, and is no part of a mode.
const MODE_BITS: u16 = 0x00FF;
const R20: u32 = address::crtc_register(20);

/// A video register or a palette entry, with a value as [`registers`](crate::registers) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub address: u32,
    pub value: u16,
}

impl From<&Register> for Setting {
    fn from(register: &Register) -> Self {
        Self {
            address: register.address,
            value: register.value,
        }
    }
}

/// What a mode puts into the CRTC, HRL and the sprite controller.
fn settings_of(timing: &Timing, console: &Console) -> Vec<Setting> {
    let layout = Setting::at(console, R20).value & !MODE_BITS;
    let counts = (address::CRTC..).step_by(2).zip(timing.registers());
    let sprites = sprite_mode_for(timing).into_iter();
    let sprites =
        sprites.flat_map(|mode| (address::SPRITE_H_TOTAL..).step_by(2).zip(mode.registers()));
    counts
        .chain([
            (R20, layout | timing.mode().bits()),
            (HRL_PORT, timing.hrl().into()),
        ])
        .chain(sprites)
        .map(|(address, value)| Setting { address, value })
        .collect()
}

impl Setting {
    /// As it is now.
    pub fn at(console: &Console, address: u32) -> Self {
        let video = &console.chips().video;
        let value = match address {
            HRL_PORT => video.hrl().into(),
            CONTRAST_PORT => video.contrast().into(),
            _ => console.peek_word(address).unwrap_or_default(),
        };
        Self { address, value }
    }

    pub fn max_value(self) -> u16 {
        match self.address {
            HRL_PORT => 1,
            CONTRAST_PORT => 15,
            _ => u16::MAX,
        }
    }

    fn write(self, console: &mut Console) -> Result<(), BusError> {
        let value = self.value.min(self.max_value());
        match self.address {
            HRL_PORT => {
                let keyboard = u8::from(console.chips().system.keyboard_may_send());
                console.poke(
                    HRL_PORT,
                    (keyboard * KEYBOARD_MAY_SEND) | (value as u8 * HRL),
                )
            }
            CONTRAST_PORT => console.poke(CONTRAST_PORT, value as u8),
            address => console.poke_word(address, value),
        }
    }
}

/// What each edited register held before its first edit.
#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<Setting>);

impl Edits {
    pub fn set(
        &mut self,
        console: &mut Console,
        present: Setting,
        value: u16,
    ) -> Result<(), BusError> {
        Setting { value, ..present }.write(console)?;
        match self.original(present.address) {
            None if value != present.value => self.0.push(present),
            Some(original) if original == value => self.forget(present.address),
            _ => {}
        }
        Ok(())
    }

    /// Sets every register of a mode, the sprite controller's too.
    pub fn set_mode(&mut self, console: &mut Console, timing: &Timing) -> Result<(), BusError> {
        (settings_of(timing, console).into_iter()).try_for_each(|Setting { address, value }| {
            self.set(console, Setting::at(console, address), value)
        })
    }

    /// A function that sets the present mode, and then the other registers that have been edited.
    pub fn listing(&self, console: &Console, language: Language) -> String {
        let before =
            |address| (self.original(address)).unwrap_or(Setting::at(console, address).value);
        let counts = std::array::from_fn(|number| before(address::crtc_register(number)));
        let mode = DisplayMode::from_bits(before(R20)).bits();
        let from = Timing::new(counts, mode, before(HRL_PORT) != 0);
        let to = console.chips().video.timing();
        let listed = settings_of(&to, console);
        let is_listed = |now: &Setting| match now.address {
            R20 => (before(R20) ^ now.value) & !MODE_BITS == 0,
            _ => listed.contains(now),
        };
        let step = |Setting { address, value }| match (name_at(address), address) {
            (name, CONTRAST_PORT) => Step::Byte {
                name,
                address,
                value: value as u8,
            },
            (name, _) => Step::Word {
                name,
                address,
                value,
            },
        };
        // The sprite controller may be set otherwise than the mode would set it, edited or not.
        let unedited = listed
            .iter()
            .filter(|it| self.original(it.address).is_none());
        let present = (self.0.iter().chain(unedited)).map(|it| Setting::at(console, it.address));
        let more = Vec::from_iter(present.filter(|now| !is_listed(now)).map(step));
        (Listing { from, to, language }.followed_by(&more)).to_string()
    }

    pub fn original(&self, address: u32) -> Option<u16> {
        let setting = self.0.iter().find(|setting| setting.address == address)?;
        Some(setting.value)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn revert_all(&mut self, console: &mut Console) -> Result<(), BusError> {
        (self.0.drain(..).rev()).try_for_each(|setting| setting.write(console))
    }

    fn forget(&mut self, address: u32) {
        self.0.retain(|setting| setting.address != address);
    }
}
