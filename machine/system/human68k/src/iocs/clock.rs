//! The date, the time and the uptime.

use crate::calendar::{Moment, is_date, is_time};
use crate::calls::{Calls, FAILED, Outcome};
use crate::machine::Machine;
use crate::{shift_jis, work};

const MINUTES_IN_A_DAY: u32 = 24 * 60;
const TWENTY_FOUR_HOURS: u32 = 1 << 24;
const WEEKDAYS: [&str; 8] = ["日", "月", "火", "水", "木", "金", "土", "？"];

pub const CALLS: Calls = &[
    ("50 _DATEBCD", |m| {
        let date = binary_date(m.d(1));
        let leap_count = date[0] % 4;
        is_date(date)
            .then(|| leap_count << 28 | date_as_bcd(date))
            .ok_or(FAILED)
    }),
    ("51 _DATESET", |m| {
        let date = bcd_date(m.d(1));
        m.set_now(|now| now.date = date).then_some(0).ok_or(FAILED)
    }),
    ("52 _TIMEBCD", |m| {
        let time = fields(m.d(1));
        is_time(time)
            .then(|| TWENTY_FOUR_HOURS | to_bcd(time))
            .ok_or(FAILED)
    }),
    ("53 _TIMESET", |m| {
        let time = from_bcd(m.d(1));
        m.set_now(|now| now.time = time).then_some(0).ok_or(FAILED)
    }),
    ("54 _DATEGET", |m| Ok(date_as_bcd(Moment::at(m.now()).date))),
    ("55 _DATEBIN", |m| {
        let bcd = m.d(1);
        Ok((bcd >> 24 & 7) << 28 | packed(bcd_date(bcd)))
    }),
    ("56 _TIMEGET", |m| {
        Ok(TWENTY_FOUR_HOURS | to_bcd(Moment::at(m.now()).time))
    }),
    ("57 _TIMEBIN", |m| Ok(packed(from_bcd(m.d(1))))),
    ("58 _DATECNV", |m| {
        let mut date = parse(m);
        date[0] += match date[0] {
            ..80 => 2000,
            80..100 => 1900,
            _ => 0,
        };
        is_date(date).then(|| packed(date)).ok_or(FAILED)
    }),
    ("59 _TIMECNV", |m| {
        let time = parse(m);
        is_time(time).then(|| packed(time)).ok_or(FAILED)
    }),
    ("5A _DATEASC", |m| {
        let (argument, style) = (m.d(1), m.d(1) >> 28);
        let date @ [year, month, day] = binary_date(argument);
        let (year, mark) = (
            year % [10_000, 100][style as usize / 2 % 2],
            ['/', '-'][style as usize % 2],
        );
        write(
            m,
            is_date(date),
            &format!("{year:02}{mark}{month:02}{mark}{day:02}"),
        )
    }),
    ("5B _TIMEASC", |m| {
        let time @ [hour, minute, second] = fields(m.d(1));
        write(
            m,
            is_time(time),
            &format!("{hour:02}:{minute:02}:{second:02}"),
        )
    }),
    ("5C _DAYASC", |m| {
        let day = m.d_byte(1) % 8;
        write(m, true, WEEKDAYS[usize::from(day)])
    }),
    ("7F _ONTIME", |m| {
        let (minutes, left) = (m.long(work::MINUTES), m.word(work::HUNDREDTHS_LEFT));
        m.cpu().d[1] = minutes / MINUTES_IN_A_DAY;
        Ok(minutes % MINUTES_IN_A_DAY * 6000 + 6000u32.saturating_sub(left.into()))
    }),
];

pub fn count_minute(m: &mut Machine) -> Outcome {
    let minutes = m.long(work::MINUTES);
    m.set_long(work::MINUTES, minutes.wrapping_add(1));
    Ok(0)
}

pub fn fields(long: u32) -> [u32; 3] {
    [long >> 16 & 0xff, long >> 8 & 0xff, long & 0xff]
}

pub fn packed([high, middle, low]: [u32; 3]) -> u32 {
    high << 16 | middle << 8 | low
}

fn to_bcd(fields: [u32; 3]) -> u32 {
    packed(fields.map(|field| field / 10 * 16 + field % 10))
}

fn from_bcd(long: u32) -> [u32; 3] {
    fields(long).map(|field| field / 16 * 10 + field % 16)
}

fn binary_date(long: u32) -> [u32; 3] {
    [long >> 16 & 0xfff, long >> 8 & 0xff, long & 0xff]
}

fn bcd_date(long: u32) -> [u32; 3] {
    let [year, month, day] = from_bcd(long);
    [1980 + year, month, day]
}

fn date_as_bcd(date @ [year, month, day]: [u32; 3]) -> u32 {
    Moment { date, time: [0; 3] }.weekday() << 24 | to_bcd([year - 1980, month, day])
}

/// Three numbers at a1, with anything between them.
fn parse(m: &mut Machine) -> [u32; 3] {
    let address = m.cpu().a[1];
    let text = shift_jis::decode(&m.logged_string(address));
    let mut numbers = text.trim_start().split(|it: char| !it.is_ascii_digit());
    std::array::from_fn(|_| {
        numbers
            .next()
            .map_or(0, |it| it.parse().unwrap_or(u16::MAX).into())
    })
}

fn write(m: &mut Machine, is_possible: bool, text: &str) -> Outcome {
    if !is_possible {
        return Err(FAILED);
    }
    let address = m.a(1);
    m.cpu().a[1] = m.set_string(address, &shift_jis::encode(text));
    Ok(0)
}
