//! Dates and times, from 1980 to 2079.

use x4k_console::Calendar;

use crate::machine::Machine;

const DAY: u64 = 86_400;
const FIRST_YEAR: u32 = 1980;
/// From 1970 to [`FIRST_YEAR`].
const EPOCH: u64 = 3652 * DAY;
const CENTURY: u64 = 36_525 * DAY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// Year, month and day.
    pub date: [u32; 3],
    /// Hour, minute and second.
    pub time: [u32; 3],
}

fn days_in(year: u32, month: u32) -> u32 {
    match month {
        2 => 28 + u32::from(year.is_multiple_of(4)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn months() -> impl Iterator<Item = (u32, u32)> {
    (FIRST_YEAR..).flat_map(|year| (1..=12).map(move |month| (year, month)))
}

pub fn is_date([year, month, day]: [u32; 3]) -> bool {
    (FIRST_YEAR..FIRST_YEAR + 100).contains(&year)
        && (1..=12).contains(&month)
        && (1..=days_in(year, month)).contains(&day)
}

pub fn is_time([hour, minute, second]: [u32; 3]) -> bool {
    hour < 24 && minute < 60 && second < 60
}

impl Moment {
    /// From seconds since 1970.
    pub fn at(seconds: u64) -> Self {
        let seconds = seconds.saturating_sub(EPOCH) % CENTURY;
        let (mut days, time) = ((seconds / DAY) as u32, (seconds % DAY) as u32);
        let last = months().find(|&(year, month)| {
            let left = days.checked_sub(days_in(year, month));
            days = left.unwrap_or(days);
            left.is_none()
        });
        let (year, month) = last.expect("the months never end");
        Self {
            date: [year, month, days + 1],
            time: [time / 3600, time / 60 % 60, time % 60],
        }
    }

    /// `None` if there is no such moment.
    pub fn seconds(self) -> Option<u64> {
        let ([year, month, day], [hour, minute, second]) = (self.date, self.time);
        (is_date(self.date) && is_time(self.time)).then(|| {
            let earlier = months().take_while(|&earlier| earlier < (year, month));
            let days = earlier
                .map(|(year, month)| days_in(year, month))
                .sum::<u32>()
                + day
                - 1;
            EPOCH + u64::from(days) * DAY + u64::from(hour * 3600 + minute * 60 + second)
        })
    }

    /// Sunday is 0, and 1970 began on a Thursday.
    pub fn weekday(self) -> u32 {
        ((self.seconds().unwrap_or(0) / DAY + 4) % 7) as u32
    }

    /// The date and the time as a directory holds them.
    pub fn stamp(self) -> u32 {
        let ([year, month, day], [hour, minute, second]) = (self.date, self.time);
        (year - FIRST_YEAR) << 25
            | month << 21
            | day << 16
            | hour << 11
            | minute << 5
            | (second / 2)
    }

    pub fn from_stamp(stamp: u32) -> Self {
        Self {
            date: [
                FIRST_YEAR + (stamp >> 25),
                stamp >> 21 & 15,
                stamp >> 16 & 31,
            ],
            time: [stamp >> 11 & 31, stamp >> 5 & 63, (stamp & 31) * 2],
        }
    }
}

/// What the real-time clock says so many seconds after 1970 began.
pub fn calendar_at(seconds: u64) -> Calendar {
    Calendar::EPOCH.after(seconds.saturating_sub(EPOCH) % CENTURY)
}

impl Machine<'_> {
    /// Seconds since 1970, by the real-time clock. An impossible date in it counts as the first.
    pub fn now(&self) -> u64 {
        let it = self.console.calendar();
        let moment = Moment {
            date: [
                FIRST_YEAR + u32::from(it.year),
                it.month.into(),
                it.day.into(),
            ],
            time: [it.hour, it.minute, it.second].map(u32::from),
        };
        moment.seconds().unwrap_or(EPOCH)
    }

    /// Changes a part of the present moment. Returns whether the result is possible.
    pub fn set_now(&mut self, change: impl FnOnce(&mut Moment)) -> bool {
        let mut moment = Moment::at(self.now());
        change(&mut moment);
        let Some(seconds) = moment.seconds() else {
            return false;
        };
        self.console.set_calendar(calendar_at(seconds));
        true
    }
}
