//! The Ricoh RP5C15 real-time clock: two banks of thirteen 4-bit registers, and three beside them.
//!
//! | Register | Bank 0: the counters, units first | Bank 1 |
//! |---|---|---|
//! | 0, 1 | Seconds | CLKOUT; 1 rounds to the nearest minute |
//! | 2-8 | Minutes, hours, the day of the week, the day | The alarm's |
//! | 9, 10 | The month | 10: 1 for 24 hours, 0 for 12 |
//! | 11, 12 | The year | 11: years since a leap year |
//! | 13 | The mode: bit 3 counts, bit 0 chooses the bank | |
//! | 15 | Bit 1 starts the second afresh | |
//!
//! It counts emulated time. Left out: the alarm's and CLKOUT's pins, and the test register.

use serde::{Deserialize, Serialize};

use crate::CLOCK_HZ;

const SECONDS: usize = 0;
const MINUTES: usize = 2;
const HOURS: usize = 4;
const WEEKDAY: usize = 6;
const DAY: usize = 7;
const MONTH: usize = 9;
const YEAR: usize = 11;
/// In bank 1.
const ADJUST: usize = 1;
const HAS_24_HOURS: usize = 10;
const SINCE_LEAP_YEAR: usize = 11;
const MODE: usize = 13;
const RESET: usize = 15;

const COUNTING: u8 = 1 << 3;
const MASKS: [[u8; MODE]; 2] = [
    [15, 7, 15, 7, 15, 3, 7, 15, 3, 15, 1, 15, 15],
    [7, 0, 15, 7, 15, 3, 7, 15, 3, 0, 1, 3, 0],
];
/// After so many days every counter is where it was.
const DAYS_IN_CYCLE: u64 = 36_525 * 7;

/// What the counters say. A program may have put any digits in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar {
    /// From 1980, on an X68000.
    pub year: u8,
    pub month: u8,
    pub day: u8,
    /// From Sunday, on an X68000.
    pub weekday: u8,
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
}

impl Calendar {
    /// Tuesday, 1 January 1980.
    pub const EPOCH: Self = Self {
        year: 0,
        month: 1,
        day: 1,
        weekday: 2,
        hour: 0,
        minute: 0,
        second: 0,
    };

    /// The same so many seconds later, where year 0 is a leap year.
    pub fn after(self, seconds: u64) -> Self {
        self.after_with_leap_years(seconds, 0)
    }

    /// Leap years are those that come to a multiple of 4 with `leap_offset`.
    fn after_with_leap_years(mut self, seconds: u64, leap_offset: u8) -> Self {
        let mut carry = seconds;
        for (counter, limit) in [
            (&mut self.second, 60),
            (&mut self.minute, 60),
            (&mut self.hour, 24),
        ] {
            if carry > 0 {
                let sum = u64::from(*counter) + carry;
                (*counter, carry) = ((sum % limit) as u8, sum / limit);
            }
        }
        for _ in 0..carry % DAYS_IN_CYCLE {
            let days = match self.month {
                2 => 28 + u8::from(self.year.wrapping_add(leap_offset).is_multiple_of(4)),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            self.weekday = (self.weekday % 7 + 1) % 7;
            (self.year, self.month, self.day) = match (self.day < days, self.month < 12) {
                (true, _) => (self.year, self.month, self.day + 1),
                (false, true) => (self.year, self.month + 1, 1),
                (false, false) => ((self.year % 100 + 1) % 100, 1, 1),
            };
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rtc {
    banks: [[u8; MODE]; 2],
    mode: u8,
    /// The CPU clock at which the second in the counters began.
    second_began: u64,
}

impl Default for Rtc {
    /// Counting from [`Calendar::EPOCH`], with 24 hours.
    fn default() -> Self {
        let mut rtc = Self {
            banks: Default::default(),
            mode: COUNTING,
            second_began: 0,
        };
        rtc.banks[1][HAS_24_HOURS] = 1;
        rtc.set_calendar(Calendar::EPOCH, 0);
        rtc
    }
}

impl Rtc {
    pub fn calendar(&self, now: u64) -> Calendar {
        self.at(now).counters()
    }

    /// Years that are multiples of 4 become the leap years.
    pub fn set_calendar(&mut self, calendar: Calendar, now: u64) {
        self.second_began = now;
        self.set_counters(calendar, 0);
    }

    /// Reading register 0-15 has no effect on the chip.
    pub fn read(&self, register: u8, now: u64) -> u8 {
        match usize::from(register) {
            number @ ..MODE => self.at(now).banks[self.bank()][number] & 15,
            MODE => self.mode,
            _ => 0,
        }
    }

    pub fn write(&mut self, register: u8, value: u8, now: u64) {
        *self = self.at(now);
        match (self.bank(), usize::from(register)) {
            (1, ADJUST) if value & 1 == 1 => {
                let second = self.counters().second;
                self.banks[0][SECONDS..MINUTES].fill(0);
                self.count(if second < 30 { 0 } else { 60 });
            }
            (bank, number @ ..MODE) => self.banks[bank][number] = value & MASKS[bank][number],
            (_, MODE) => self.mode = value & 0b1101,
            (_, RESET) if value & 2 != 0 => self.second_began = now,
            _ => {}
        }
    }

    fn bank(&self) -> usize {
        usize::from(self.mode & 1)
    }

    fn at(&self, now: u64) -> Self {
        let mut later = self.clone();
        let seconds = now.saturating_sub(self.second_began) / CLOCK_HZ;
        later.second_began += seconds * CLOCK_HZ;
        if seconds > 0 && self.mode & COUNTING != 0 {
            later.count(seconds);
        }
        later
    }

    fn count(&mut self, seconds: u64) {
        let calendar = self.counters();
        let leap_offset = self.banks[1][SINCE_LEAP_YEAR].wrapping_sub(calendar.year) % 4;
        self.set_counters(
            calendar.after_with_leap_years(seconds, leap_offset),
            leap_offset,
        );
    }

    /// With 12 hours, the afternoon is counted from 20.
    fn afternoon_gap(&self) -> u8 {
        if self.banks[1][HAS_24_HOURS] == 0 {
            8
        } else {
            0
        }
    }

    fn counters(&self) -> Calendar {
        let digits = self.banks[0].map(|digit| digit & 15);
        let pair = |units: usize| digits[units + 1] * 10 + digits[units];
        Calendar {
            year: pair(YEAR),
            month: pair(MONTH),
            day: pair(DAY),
            weekday: digits[WEEKDAY],
            hour: pair(HOURS)
                - if pair(HOURS) >= 20 {
                    self.afternoon_gap()
                } else {
                    0
                },
            minute: pair(MINUTES),
            second: pair(SECONDS),
        }
    }

    fn set_counters(&mut self, to: Calendar, leap_offset: u8) {
        let hour = to.hour.saturating_add(if to.hour >= 12 {
            self.afternoon_gap()
        } else {
            0
        });
        let pairs = [
            (SECONDS, to.second),
            (MINUTES, to.minute),
            (HOURS, hour),
            (DAY, to.day),
            (MONTH, to.month),
            (YEAR, to.year),
        ];
        for (units, value) in pairs {
            self.banks[0][units] = value % 10;
            self.banks[0][units + 1] = (value / 10) & MASKS[0][units + 1];
        }
        self.banks[0][WEEKDAY] = to.weekday % 7;
        self.banks[1][SINCE_LEAP_YEAR] = to.year.wrapping_add(leap_offset) % 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digits(rtc: &Rtc, now: u64) -> [u8; MODE] {
        std::array::from_fn(|register| rtc.read(register as u8, now))
    }

    #[test]
    fn it_counts_through_leap_years() {
        // 2000-02-29 23:59:59, a Tuesday, is 951,868,799 seconds into 1970.
        let now = (951_868_799 - 315_532_800) * CLOCK_HZ;
        let rtc = Rtc::default();
        assert_eq!(
            digits(&rtc, now + CLOCK_HZ - 1),
            [9, 5, 9, 5, 3, 2, 2, 9, 2, 2, 0, 0, 2]
        );
        assert_eq!(
            digits(&rtc, now + CLOCK_HZ),
            [0, 0, 0, 0, 0, 0, 3, 1, 0, 3, 0, 0, 2]
        );
    }

    #[test]
    fn it_is_set_a_digit_at_a_time_while_stopped() {
        let mut rtc = Rtc::default();
        // 12 hours, and then 11:59:58 in the morning.
        for (register, value) in [
            (13, 1),
            (10, 0),
            (13, 0),
            (0, 8),
            (1, 5),
            (2, 9),
            (3, 5),
            (4, 1),
            (5, 1),
        ] {
            rtc.write(register, value, 0);
        }
        rtc.write(13, COUNTING, 60 * CLOCK_HZ);
        assert_eq!(digits(&rtc, 62 * CLOCK_HZ)[..6], [0, 0, 0, 0, 0, 2]);
        assert_eq!(rtc.calendar(62 * CLOCK_HZ).hour, 12);
    }
}
