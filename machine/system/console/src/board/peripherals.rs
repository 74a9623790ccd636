//! The 8-bit chips, which sit on odd addresses and repeat through their 8 KB.

use x4k_cpu::BusError;
use x4k_io::{Channels, Pins, Socket};

use super::Board;

const MFP_GPIP: u8 = 0;
const MFP_DATA: u8 = 23;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Peripheral {
    AreaSet,
    Mfp,
    Clock,
    System,
    Fm,
    Adpcm,
    Scc,
    Joysticks,
    Socket(Socket),
    /// What the first release lacked: it reads 0 and ignores writes.
    NotFitted,
}

impl Board {
    /// Most of these chips do not answer for a byte at an even address, and the area set is never
    /// read. The first release let both pass.
    pub(super) fn check_answer(
        &self,
        chip: Peripheral,
        reaches_odd_byte: bool,
        is_write: bool,
    ) -> Result<(), BusError> {
        let answers = match chip {
            Peripheral::System | Peripheral::Socket(Socket::Printer) => true,
            Peripheral::AreaSet => reaches_odd_byte && is_write,
            _ => reaches_odd_byte,
        };
        (answers || self.chips.glue.is_first_release)
            .then_some(())
            .ok_or(BusError)
    }

    pub(super) fn peek_peripheral(&self, chip: Peripheral, register: u8, now: u64) -> u8 {
        let chips = &self.chips;
        match chip {
            // H-SYNC's edges are only delivered while they can interrupt.
            Peripheral::Mfp if register == MFP_GPIP => {
                let mut pins = chips.mfp.pins();
                pins.set(Pins::H_SYNC, chips.video.signals(now).hsync);
                pins.bits()
            }
            Peripheral::Mfp => {
                let mut mfp = chips.mfp.clone();
                mfp.advance(now);
                mfp.peek(register)
            }
            Peripheral::System if chips.glue.is_first_release => {
                chips.system.read_as_first_release(register)
            }
            Peripheral::System => chips.system.read(register),
            Peripheral::Fm if register == 0 && !chips.glue.is_first_release => 0xff,
            Peripheral::Fm => chips.fm.status(now),
            Peripheral::Adpcm if register == 0 => chips.adpcm.status(),
            Peripheral::Adpcm => chips.adpcm.read_data(),
            Peripheral::Scc => chips.scc.peek(register),
            Peripheral::Joysticks => chips.joysticks.read(register),
            Peripheral::Clock => chips.rtc.read(register, now),
            Peripheral::Socket(socket) => chips.sockets.read(socket, register),
            Peripheral::AreaSet | Peripheral::NotFitted => 0,
        }
    }

    pub(super) fn read_peripheral(&mut self, chip: Peripheral, register: u8, now: u64) -> u8 {
        match (chip, register) {
            (Peripheral::Mfp, MFP_DATA) => {
                let byte = self.chips.mfp.read(register);
                self.chips.reschedule();
                byte
            }
            (Peripheral::Mfp, MFP_GPIP) if !self.chips.glue.is_first_release => {
                self.chips.advance_video(now);
                self.peek_peripheral(chip, register, now)
            }
            (Peripheral::Scc, _) => self.chips.scc.read(register),
            _ => self.peek_peripheral(chip, register, now),
        }
    }

    pub(super) fn write_peripheral(&mut self, chip: Peripheral, register: u8, value: u8, now: u64) {
        let chips = &mut self.chips;
        match chip {
            Peripheral::Mfp => {
                chips.advance_video(now);
                chips.mfp.advance(now);
                chips
                    .mfp
                    .set_pins(Pins::H_SYNC, chips.video.signals(now).hsync);
                chips.mfp.write(register, value);
                chips
                    .video
                    .watch_hsync(chips.mfp.enabled().contains(Channels::H_SYNC), now);
                if chips
                    .mfp
                    .take_sent()
                    .is_some_and(|byte| chips.keyboard.command(byte))
                {
                    chips.ask_mouse(now);
                }
            }
            Peripheral::System => {
                chips.system.write(register, value);
                chips.advance_video(now);
                chips.video.set_contrast(chips.system.contrast());
                chips.video.set_hrl(chips.system.hrl());
            }
            Peripheral::Fm if register == 0 => chips.fm.write_address(value),
            Peripheral::Fm => {
                chips.fm.write_data(now, value, &mut self.samples);
                chips.mfp.set_pins(Pins::FM, !chips.fm.interrupt(now));
                chips.wire_adpcm(now);
            }
            Peripheral::Adpcm => {
                chips.advance_adpcm(now);
                match register {
                    0 => chips.adpcm.command(value),
                    _ => chips.adpcm.write_data(value),
                }
            }
            Peripheral::Scc => {
                if chips.scc.write(register, value) {
                    chips.ask_mouse(now);
                }
            }
            Peripheral::Joysticks => {
                chips.joysticks.write(register, value);
                chips.wire_adpcm(now);
            }
            Peripheral::Clock => chips.rtc.write(register, value, now),
            Peripheral::Socket(socket) => chips.sockets.write(socket, register, value),
            Peripheral::AreaSet => chips.glue.supervisor_area = Some(value),
            Peripheral::NotFitted => {}
        }
        chips.reschedule();
    }
}
