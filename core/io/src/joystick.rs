//! The 8255 behind the two joystick sockets. Left out: its modes other than A and B in, C out.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

bitflags! {
    /// What a player holds.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Pad: u8 {
        const UP = 1 << 0;
        const DOWN = 1 << 1;
        const LEFT = 1 << 2;
        const RIGHT = 1 << 3;
        const START = 1 << 4;
        const A = 1 << 5;
        const B = 1 << 6;
        const SELECT = 1 << 7;
    }
}

impl Pad {
    /// The pins that are pulled low. Start and Select have none, and pull two opposite directions;
    /// so opposite directions that are really held cancel.
    fn pins(self) -> u8 {
        let mut pins = self - Self::START - Self::SELECT;
        for (opposites, button) in [
            (Self::LEFT | Self::RIGHT, Self::START),
            (Self::UP | Self::DOWN, Self::SELECT),
        ] {
            if self.contains(button) || self.contains(opposites) {
                pins.set(opposites, self.contains(button));
            }
        }
        pins.bits()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoystickPort {
    pub pads: [Pad; 2],
    port_c: u8,
}

impl JoystickPort {
    /// Registers 0-3 are ports A, B, C and the control word.
    pub fn read(&self, register: u8) -> u8 {
        match register {
            0 => !(self.socket(0) | self.port_c >> 1 & (Pad::A | Pad::B).bits()),
            1 => !self.socket(1),
            2 => self.port_c,
            _ => 0xff,
        }
    }

    /// The output pins. The low four go to the ADPCM chip.
    pub fn port_c(&self) -> u8 {
        self.port_c
    }

    /// A plain pad's switches close to the select line, so they go dead while it is high.
    fn socket(&self, number: usize) -> u8 {
        let deselected = self.port_c >> (4 + number) & 1 != 0;
        if deselected {
            0
        } else {
            self.pads[number].pins()
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        match register {
            2 => self.port_c = value,
            3 if value & 0x80 != 0 => self.port_c = 0,
            3 => {
                let bit = value >> 1 & 7;
                self.port_c = self.port_c & !(1 << bit) | (value & 1) << bit;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_pull_their_pins_low() {
        for (held, pins) in [
            (Pad::empty(), 0xff),
            (Pad::UP | Pad::A, 0xde),
            (Pad::RIGHT | Pad::B, 0xb7),
            (Pad::START | Pad::LEFT, 0xf3),
            (Pad::SELECT, 0xfc),
            (Pad::LEFT | Pad::RIGHT | Pad::DOWN, 0xfd),
        ] {
            let port = JoystickPort {
                pads: [Pad::empty(), held],
                port_c: 0,
            };
            assert_eq!((port.read(0), port.read(1)), (0xff, pins), "{held:?}");
        }
    }

    #[test]
    fn the_select_line_silences_a_plain_pad() {
        let mut port = JoystickPort {
            pads: [Pad::A; 2],
            port_c: 0,
        };
        port.write(3, 4 << 1 | 1);
        assert_eq!(
            (port.read(0), port.read(1), port.read(2)),
            (0xff, 0xdf, 0x10)
        );
    }
}
