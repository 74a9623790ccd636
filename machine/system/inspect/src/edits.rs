//! Changes to the video registers that can be taken back. Unlike the rest, these do change a run.

use x4k_console::Console;
use x4k_console::cpu::BusError;

use crate::registers::{CONTRAST_PORT, HRL, HRL_PORT, KEYBOARD_MAY_SEND, Register};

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

impl Setting {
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
