//! The system ports: contrast, HRL, the keyboard's permission, the save RAM's lock and the power.

use serde::{Deserialize, Serialize};

/// Register numbers: the address is `$E8E001 + 2n`.
const CONTRAST: u8 = 0;
const GLASSES: u8 = 1;
const SWITCHES: u8 = 3;
const SAVE_LOCK: u8 = 6;
const POWER: u8 = 7;

const HRL: u8 = 1 << 1;
const KEYBOARD: u8 = 1 << 3;
const UNLOCK_CODE: u8 = 0x31;
const POWER_OFF_SEQUENCE: [u8; 3] = [0x00, 0x0f, 0x0f];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemPorts {
    contrast: u8,
    switches: u8,
    save_unlocked: bool,
    last_power_writes: [u8; 3],
}

impl Default for SystemPorts {
    /// As the default picture needs them.
    fn default() -> Self {
        Self {
            contrast: 15,
            switches: HRL | KEYBOARD,
            save_unlocked: false,
            last_power_writes: [0xff; 3],
        }
    }
}

impl SystemPorts {
    pub fn contrast(&self) -> u8 {
        self.contrast & 0x0f
    }

    pub fn hrl(&self) -> bool {
        self.switches & HRL != 0
    }

    pub fn keyboard_may_send(&self) -> bool {
        self.switches & KEYBOARD != 0
    }

    pub fn save_unlocked(&self) -> bool {
        self.save_unlocked
    }

    pub fn powered_off(&self) -> bool {
        self.last_power_writes == POWER_OFF_SEQUENCE
    }

    /// Unused bits read 1, and so does all of the CPU type: a 68000 at 10 MHz.
    pub fn read(&self, register: u8) -> u8 {
        match register {
            CONTRAST => 0xf0 | self.contrast,
            GLASSES => 0xf8,
            SWITCHES => 0xf4 | KEYBOARD | self.switches & HRL,
            _ => 0xff,
        }
    }

    /// What [`Self::read`] gave in x4k's first release.
    pub fn read_as_first_release(&self, register: u8) -> u8 {
        match register {
            GLASSES => 0xff,
            SWITCHES => self.read(register) & !4,
            _ => self.read(register),
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        match register {
            CONTRAST => self.contrast = value & 0x0f,
            SWITCHES => self.switches = value & (HRL | KEYBOARD),
            SAVE_LOCK => self.save_unlocked = value == UNLOCK_CODE,
            POWER => {
                self.last_power_writes.rotate_left(1);
                self.last_power_writes[2] = value & 0x0f;
            }
            _ => {}
        }
    }
}
