//! The date and the time.

use x4k_console::CLOCK_HZ;

use crate::calendar::Moment;
use crate::calls::{Calls, FAILED, Outcome};
use crate::iocs::clock::{fields, packed};
use crate::machine::Machine;

pub const CALLS: Calls = &[
    ("27 _GETTIM2", |m| Ok(packed(Moment::at(m.now()).time))),
    ("28 _SETTIM2", |m| {
        let time = fields(m.pop_long());
        set(m, |now| now.time = time)
    }),
    ("2A _GETDATE", |m| {
        let now = Moment::at(m.now());
        Ok(now.weekday() << 16 | now.stamp() >> 16)
    }),
    ("2B _SETDATE", |m| {
        let date = Moment::from_stamp(u32::from(m.pop_word()) << 16).date;
        set(m, |now| now.date = date)
    }),
    ("2C _GETTIME", |m| Ok(Moment::at(m.now()).stamp() & 0xffff)),
    ("2D _SETTIME", |m| {
        let time = Moment::from_stamp(m.pop_word().into()).time;
        set(m, |now| now.time = time)
    }),
    ("FE _TIME_PR", |m| {
        Ok((m.console.clock() / (CLOCK_HZ / 1000)) as u32)
    }),
];

fn set(m: &mut Machine, change: impl FnOnce(&mut Moment)) -> Outcome {
    m.set_now(change).then_some(0).ok_or(FAILED)
}
