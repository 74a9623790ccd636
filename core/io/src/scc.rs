//! Channel B of the Z8530 serial controller, as far as the mouse needs it.
//!
//! It interrupts at level 5. Raising RTS (WR5 bit 1) pulls the mouse's request line low. Left out:
//! channel A, the transmitter, and the line's settings, which are taken to be the mouse's 4800 baud.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::CLOCK_HZ;

/// A start bit, eight data bits and two stop bits.
const BYTE_CLOCKS: u64 = CLOCK_HZ * 11 / 4800;
const FIFO_DEPTH: usize = 3;

const CONTROL: u8 = 0;
const DATA: u8 = 1;
const CONTROL_A: u8 = 2;

/// (write register, bits)
const RECEIVE_INTERRUPTS: (usize, u8) = (1, 0x18);
const RECEIVER_ON: (usize, u8) = (3, 0x01);
const RTS: (usize, u8) = (5, 0x02);
const STATUS_IN_VECTOR: (usize, u8) = (9, 0x01);
const INTERRUPTS_ON: (usize, u8) = (9, 0x08);
const STATUS_HIGH: (usize, u8) = (9, 0x10);
const RESET_B: (usize, u8) = (9, 0x40);
const VECTOR: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scc {
    write_registers: [u8; 16],
    /// The register that the next control access reaches.
    pointer: u8,
    fifo: VecDeque<u8>,
    on_the_line: VecDeque<u8>,
    arrival: u64,
    in_service: bool,
}

impl Default for Scc {
    /// The receiver is on, and its interrupt is off.
    fn default() -> Self {
        let mut write_registers = [0; 16];
        write_registers[VECTOR] = 0x50;
        for (register, bits) in [RECEIVER_ON, STATUS_IN_VECTOR] {
            write_registers[register] = bits;
        }
        Self {
            write_registers,
            pointer: 0,
            fifo: VecDeque::new(),
            on_the_line: VecDeque::new(),
            arrival: 0,
            in_service: false,
        }
    }
}

impl Scc {
    fn is_set(&self, (register, bits): (usize, u8)) -> bool {
        self.write_registers[register] & bits != 0
    }

    /// A mouse that is still sending ignores a request.
    pub fn line_is_idle(&self) -> bool {
        self.on_the_line.is_empty()
    }

    pub fn start_receiving(&mut self, bytes: [u8; 3], clock: u64) {
        self.on_the_line = bytes.into();
        self.arrival = clock + BYTE_CLOCKS;
    }

    pub fn next_event(&self) -> Option<u64> {
        (!self.line_is_idle()).then_some(self.arrival)
    }

    pub fn advance(&mut self, clock: u64) {
        while self.arrival <= clock
            && let Some(byte) = self.on_the_line.pop_front()
        {
            self.arrival += BYTE_CLOCKS;
            if self.is_set(RECEIVER_ON) {
                self.fifo.truncate(FIFO_DEPTH - 1);
                self.fifo.push_back(byte);
            }
        }
    }

    pub fn requests_interrupt(&self) -> bool {
        !self.fifo.is_empty()
            && !self.in_service
            && self.is_set(RECEIVE_INTERRUPTS)
            && self.is_set(INTERRUPTS_ON)
    }

    /// The vector of the interrupt that the CPU takes, unless the request has gone.
    pub fn acknowledge(&mut self) -> Option<u8> {
        if !self.requests_interrupt() {
            return None;
        }
        self.in_service = true;
        let vector = self.write_registers[VECTOR];
        Some(
            match (self.is_set(STATUS_IN_VECTOR), self.is_set(STATUS_HIGH)) {
                (false, _) => vector,
                (true, false) => vector & !0x0e | 0x04,
                (true, true) => vector & !0x70 | 0x20,
            },
        )
    }

    /// Registers 0-3 are channel B's control and data, then channel A's.
    pub fn peek(&self, register: u8) -> u8 {
        const SEND_BUFFER_EMPTY: u8 = 1 << 2;
        const ALL_SENT: u8 = 1 << 0;
        match (register, self.pointer) {
            (DATA, _) | (CONTROL, 8) => self.fifo.front().copied().unwrap_or(0),
            (CONTROL, 0) => SEND_BUFFER_EMPTY | u8::from(!self.fifo.is_empty()),
            (CONTROL_A, 0) => SEND_BUFFER_EMPTY,
            (CONTROL | CONTROL_A, 1) => ALL_SENT,
            (CONTROL | CONTROL_A, 2) => self.write_registers[VECTOR],
            (CONTROL, 12 | 13) => self.write_registers[usize::from(self.pointer)],
            _ => 0,
        }
    }

    pub fn read(&mut self, register: u8) -> u8 {
        let value = self.peek(register);
        if matches!((register, self.pointer), (DATA, _) | (CONTROL, 8)) {
            self.fifo.pop_front();
        }
        if matches!(register, CONTROL | CONTROL_A) {
            self.pointer = 0;
        }
        value
    }

    /// Returns whether the write asks the mouse for a report.
    pub fn write(&mut self, register: u8, value: u8) -> bool {
        if !matches!(register, CONTROL | CONTROL_A) {
            return false;
        }
        let was_asking = self.is_set(RTS);
        match usize::from(std::mem::take(&mut self.pointer) & 0x0f) {
            0 => self.command(value),
            // WR2 and WR9 serve both channels.
            target if register == CONTROL || matches!(target, 2 | 9) => {
                self.write_registers[target] = value;
            }
            _ => {}
        }
        if self.is_set(RESET_B) {
            for (register, bits) in [RESET_B, RECEIVE_INTERRUPTS, RECEIVER_ON, RTS] {
                self.write_registers[register] &= !bits;
            }
            self.fifo.clear();
            self.in_service = false;
        }
        self.is_set(RTS) && !was_asking
    }

    fn command(&mut self, value: u8) {
        const POINT_HIGH: u8 = 1;
        const END_OF_INTERRUPT: u8 = 7;
        self.pointer = value & 7;
        match value >> 3 & 7 {
            POINT_HIGH => self.pointer += 8,
            END_OF_INTERRUPT => self.in_service = false,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(scc: &mut Scc, register: u8, value: u8) -> bool {
        scc.write(CONTROL, register);
        scc.write(CONTROL, value)
    }

    #[test]
    fn only_a_new_rts_asks_the_mouse() {
        let mut scc = Scc::default();
        let asked = [0x62, 0x62, 0x60, 0x62].map(|value| set(&mut scc, 5, value));
        assert_eq!(asked, [true, false, false, true]);
    }

    #[test]
    fn each_byte_raises_vector_54() {
        let mut scc = Scc::default();
        set(&mut scc, 1, 0x10);
        set(&mut scc, 9, 0x09);
        scc.start_receiving([1, 2, 3], 0);
        for byte in 1..=3 {
            assert_eq!(scc.read(CONTROL) & 1, 0);
            assert_eq!(scc.next_event(), Some(u64::from(byte) * 22_916));
            scc.advance(scc.next_event().unwrap());
            assert_eq!(scc.acknowledge(), Some(0x54));
            assert_eq!(scc.acknowledge(), None);
            assert_eq!(scc.read(DATA), byte);
            scc.write(CONTROL, 0x38);
        }
        assert!(scc.line_is_idle());
    }
}
