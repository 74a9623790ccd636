//! The keyboard: one byte for each press, repeat and release, at 2400 baud.
//!
//! It waits while the MFP has not taken the last byte, so nothing overruns. Left out: the lamps.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{CLOCK_HZ, Key};

/// A start bit, eight data bits and a stop bit.
const BYTE_CLOCKS: u64 = CLOCK_HZ * 10 / 2400;
const MILLISECOND: u64 = CLOCK_HZ / 1000;
const RELEASED: u8 = 0x80;
/// Presses beyond this many waiting bytes are lost. Their releases never are.
const BUFFER: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyboard {
    /// One bit for each scan code.
    held: u128,
    waiting: VecDeque<u8>,
    /// When the first waiting byte has crossed the line.
    arrival: u64,
    repeat: Option<(Key, u64)>,
    repeat_delay_code: u8,
    repeat_interval_code: u8,
    may_send: bool,
    mouse_line_high: bool,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            held: 0,
            waiting: VecDeque::new(),
            arrival: 0,
            repeat: None,
            repeat_delay_code: 3,
            repeat_interval_code: 4,
            may_send: true,
            mouse_line_high: true,
        }
    }
}

impl Keyboard {
    pub fn is_held(&self, key: Key) -> bool {
        self.held >> key.scan_code() & 1 != 0
    }

    pub fn press(&mut self, key: Key, clock: u64) {
        if self.is_held(key) || self.waiting.len() >= BUFFER {
            return;
        }
        self.held |= 1 << key.scan_code();
        self.queue(key.scan_code(), clock);
        let delay = 200 + 100 * u64::from(self.repeat_delay_code);
        self.repeat = Some((key, clock + delay * MILLISECOND));
    }

    pub fn release(&mut self, key: Key, clock: u64) {
        if !self.is_held(key) {
            return;
        }
        self.held &= !(1 << key.scan_code());
        self.queue(key.scan_code() | RELEASED, clock);
        self.repeat = self.repeat.filter(|(repeating, _)| *repeating != key);
    }

    fn queue(&mut self, byte: u8, clock: u64) {
        if self.waiting.is_empty() {
            self.arrival = clock + BYTE_CLOCKS;
        }
        self.waiting.push_back(byte);
    }

    /// When [`Self::send`] may next give a byte.
    pub fn next_event(&self) -> Option<u64> {
        match self.waiting.front() {
            _ if !self.may_send => None,
            Some(_) => Some(self.arrival),
            None => self.repeat.map(|(_, due)| due),
        }
    }

    /// The byte that has arrived by now, for a receiver that has room.
    pub fn send(&mut self, clock: u64) -> Option<u8> {
        if self.next_event()? > clock {
            return None;
        }
        self.arrival = clock + BYTE_CLOCKS;
        self.waiting.pop_front().or_else(|| {
            let (key, due) = self.repeat.as_mut()?;
            *due = clock + (30 + 5 * u64::from(self.repeat_interval_code).pow(2)) * MILLISECOND;
            Some(key.scan_code())
        })
    }

    /// Obeys a command byte. Returns whether it asks the mouse for a report.
    pub fn command(&mut self, byte: u8) -> bool {
        let line_was_high = self.mouse_line_high;
        match byte {
            0x40..=0x47 => self.mouse_line_high = byte & 1 != 0,
            0x48..=0x4f => self.may_send = byte & 1 != 0,
            0x60..=0x6f => self.repeat_delay_code = byte & 0x0f,
            0x70..=0x7f => self.repeat_interval_code = byte & 0x0f,
            _ => {}
        }
        line_was_high && !self.mouse_line_high
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(keyboard: &mut Keyboard, until: u64) -> Vec<(u64, u8)> {
        std::iter::from_fn(|| {
            let clock = keyboard.next_event().filter(|clock| *clock < until)?;
            Some((clock / MILLISECOND, keyboard.send(clock)?))
        })
        .collect()
    }

    #[test]
    fn a_held_key_repeats_until_released() {
        let (mut keyboard, a) = (Keyboard::default(), Key::named("A").unwrap());
        keyboard.press(a, 0);
        let sent = drain(&mut keyboard, 700 * MILLISECOND);
        assert_eq!(sent, [(4, 0x1e), (500, 0x1e), (610, 0x1e)]);
        keyboard.release(a, 700 * MILLISECOND);
        assert_eq!(drain(&mut keyboard, u64::MAX), [(704, 0x9e)]);
    }

    #[test]
    fn a_full_buffer_leaves_no_key_stuck() {
        let mut keyboard = Keyboard::default();
        Key::all().for_each(|key| keyboard.press(key, 0));
        Key::all().for_each(|key| keyboard.release(key, 0));
        let sent = drain(&mut keyboard, u64::MAX);
        let releases = sent.iter().filter(|(_, byte)| byte & RELEASED != 0).count();
        assert_eq!((sent.len(), releases), (2 * BUFFER, BUFFER));
    }
}
