//! Numbers to and from text at a0.

use x4k_console::cpu::Status;

use super::{FINE, OVERFLOW, Precision, give_flags, give_float, give_longs, pop_float, pop_long};
use crate::calls::{Calls, Outcome};
use crate::machine::Machine;

const NOT_A_NUMBER: Status = Status::CARRY.union(Status::NEGATIVE);
/// The most of a text that is read, and the most digits that can be asked for.
const MAX_BYTES: u32 = 255;

pub const CALLS: Calls = &[
    ("10 __STOL", |m| parse_integer(m, 10)),
    ("12 __STOH", |m| parse_integer(m, 16)),
    ("14 __STOO", |m| parse_integer(m, 8)),
    ("16 __STOB", |m| parse_integer(m, 2)),
    ("11 __LTOS", |m| {
        write_integer(m, |long| format!("{}", long as i32))
    }),
    ("13 __HTOS", |m| {
        write_integer(m, |long| format!("{long:X}"))
    }),
    ("15 __OTOS", |m| {
        write_integer(m, |long| format!("{long:o}"))
    }),
    ("17 __BTOS", |m| {
        write_integer(m, |long| format!("{long:b}"))
    }),
    ("18 __IUSING", |m| {
        let (long, width) = (pop_long(m) as i32, usize::from(m.d_byte(1)));
        write(m, &format!("{long:width$}"))
    }),
    ("20 __VAL 50 __FVAL", parse_any),
    ("22 __STOD 52 __STOF", parse_float),
    ("23 __DTOS 53 __FTOS", |m| {
        let number = Decimal::pop(m);
        let text = match number.point {
            -3..=14 => number.plain(),
            _ => number.scientific(1, ""),
        };
        write(m, &number.signed(&text))
    }),
    ("24 __ECVT 54 __FECVT", |m| {
        let (number, count) = (Decimal::pop(m), i32::from(m.d_byte(2)));
        let number = number.rounded(count);
        give_digits(
            m,
            &number,
            count,
            if number.is_zero() { 1 } else { number.point },
        )
    }),
    ("25 __FCVT 55 __FFCVT", |m| {
        let (exact, places) = (Decimal::pop(m), i32::from(m.d_byte(2)));
        let number = exact.rounded(exact.point + places);
        let point = if number.is_zero() {
            exact.point
        } else {
            number.point
        };
        give_digits(m, &number, point + places, point)
    }),
    ("26 __GCVT 56 __FGCVT", |m| {
        let (number, count) = (Decimal::pop(m), i32::from(m.d_byte(2)));
        let number = number.rounded(count);
        let length = number.digits.len() as i32;
        let text = match number.point {
            point if point > count || point < 0 && length - point + 2 > count => {
                number.scientific(1, ".")
            }
            point if point >= length && point < count && number.name.is_none() => {
                number.plain() + "."
            }
            _ => number.plain(),
        };
        write(m, &number.signed(&text))
    }),
    ("21 __USING 51 __FUSING", write_formatted),
];

fn write(m: &mut Machine, text: &str) -> Outcome {
    let address = m.cpu().a[0];
    m.cpu().a[0] = m.set_string(address, text.as_bytes());
    m.spend(text.len(), 400);
    give_flags(m, FINE)
}

fn write_integer(m: &mut Machine, format: fn(u32) -> String) -> Outcome {
    let text = format(pop_long(m));
    write(m, &text)
}

/// Moves a0 past any blanks, and gives the text there.
fn read(m: &mut Machine) -> String {
    let address = m.cpu().a[0];
    let bytes = (0..MAX_BYTES).map(|at| m.byte(address.wrapping_add(at)));
    let ascii: String = bytes
        .take_while(|byte| (1..0x80).contains(byte))
        .map(char::from)
        .collect();
    let text = ascii.trim_start_matches([' ', '\t']);
    skip(m, ascii.len() - text.len());
    text.to_ascii_uppercase()
}

fn skip(m: &mut Machine, bytes: usize) {
    m.cpu().a[0] = m.cpu().a[0].wrapping_add(bytes as u32);
    m.spend(bytes, 300);
}

fn count_digits(text: &str, radix: u32) -> usize {
    text.chars()
        .take_while(|digit| digit.is_digit(radix))
        .count()
}

fn count_sign(text: &str) -> usize {
    text.starts_with(['+', '-']).into()
}

/// Only a decimal has a sign.
fn scan_integer(m: &mut Machine, radix: u32) -> Result<u32, Status> {
    let text = read(m);
    let sign = if radix == 10 { count_sign(&text) } else { 0 };
    let end = sign + count_digits(&text[sign..], radix);
    if end == sign {
        return Err(NOT_A_NUMBER);
    }
    skip(m, end);
    let value = match radix {
        10 => text[..end].parse().map(i32::cast_unsigned),
        _ => u32::from_str_radix(&text[..end], radix),
    };
    value.or(Err(OVERFLOW))
}

fn parse_integer(m: &mut Machine, radix: u32) -> Outcome {
    let value = scan_integer(m, radix);
    give_longs(m, &[value.unwrap_or(0)], value.err().unwrap_or(FINE))
}

/// BASIC's `&H`, `&O` and `&B`, or a decimal.
fn parse_any(m: &mut Machine) -> Outcome {
    let radix = match read(m).get(..2) {
        Some("&H") => 16,
        Some("&O") => 8,
        Some("&B") => 2,
        _ => return parse_float(m),
    };
    skip(m, 2);
    let value = scan_integer(m, radix);
    let number = f64::from(value.unwrap_or(0) as i32);
    give_float(m, Precision::of(m), number, value.err().unwrap_or(FINE))
}

/// If it is written as a long, d2 is also `$FFFF` and d3 that long.
fn parse_float(m: &mut Machine) -> Outcome {
    let (text, precision) = (read(m), Precision::of(m));
    let mut end = count_sign(&text);
    let special = [("#INF", "inf"), ("#NAN", "nan")]
        .into_iter()
        .find(|it| text[end..].starts_with(it.0));
    end += special.map_or(count_digits(&text[end..], 10), |it| it.0.len());
    if text[end..].starts_with('.') {
        end += 1 + count_digits(&text[end + 1..], 10);
    }
    if let Some(exponent) = text[end..].strip_prefix('E')
        && let digits @ 1.. = count_digits(&exponent[count_sign(exponent)..], 10)
    {
        end += 1 + count_sign(exponent) + digits;
    }
    let (parsed, long) = (
        text[..end].replace('#', "").parse(),
        text[..end].parse::<i32>(),
    );
    m.cpu().d[2] = if long.is_ok() { 0xffff } else { 0 };
    m.cpu().d[3] = long.unwrap_or(0) as u32;
    let Ok(value) = parsed.map(|value| precision.rounded(value)) else {
        return give_float(m, precision, 0.0, NOT_A_NUMBER);
    };
    skip(m, end);
    let overflows = value.is_infinite() && special.is_none();
    give_float(m, precision, value, if overflows { OVERFLOW } else { FINE })
}

/// 0.digits times 10 to the power of `point`.
#[derive(Clone)]
struct Decimal {
    is_negative: bool,
    /// With no zeros at the end.
    digits: String,
    point: i32,
    /// What stands for an infinity or a NaN.
    name: Option<&'static str>,
}

impl Decimal {
    /// The real driver gives 14 digits, and zeros after them.
    fn pop(m: &mut Machine) -> Self {
        let value = pop_float(m);
        let places = if Precision::of(m) == Precision::Single {
            6
        } else {
            13
        };
        let text = format!("{:.places$e}", value.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or(("", "3"));
        m.spend(1, 8000);
        Self {
            is_negative: value < 0.0,
            digits: digits.replace('.', "").trim_end_matches('0').to_owned(),
            point: exponent.parse().unwrap_or(0) + i32::from(value != 0.0),
            name: (!value.is_finite()).then_some(if value.is_nan() { "#NAN" } else { "#INF" }),
        }
    }

    fn is_zero(&self) -> bool {
        self.digits.is_empty() && self.name.is_none()
    }

    /// To so many digits, with a half going up.
    fn rounded(&self, count: i32) -> Self {
        let mut number = self.clone();
        let kept = count.max(0) as usize;
        if kept < self.digits.len() {
            let goes_up = count >= 0 && self.digits.as_bytes()[kept] >= b'5';
            let sum =
                (self.digits[..kept].parse().unwrap_or(0u64) + u64::from(goes_up)).to_string();
            number.point += i32::from(goes_up && sum.len() > kept);
            number.digits = sum.trim_end_matches('0').to_owned();
        }
        number
    }

    /// Those at these places, where the first digit is at 0.
    fn digits_at(&self, places: std::ops::Range<i32>) -> String {
        let digit = |place: i32| {
            self.digits
                .as_bytes()
                .get(usize::try_from(place).ok()?)
                .copied()
        };
        places
            .map(|place| char::from(digit(place).unwrap_or(b'0')))
            .collect()
    }

    fn whole_part(&self) -> String {
        self.digits_at(self.point.min(1) - 1..self.point)
    }

    fn plain(&self) -> String {
        match (
            self.name,
            self.digits_at(self.point..self.digits.len() as i32),
        ) {
            (Some(name), _) => name.to_owned(),
            (None, fraction) if fraction.is_empty() => self.whole_part(),
            (None, fraction) => format!("{}.{fraction}", self.whole_part()),
        }
    }

    /// `bare_point` follows a number with no fraction.
    fn scientific(&self, point: i32, bare_point: &str) -> String {
        let text = Self {
            point,
            ..self.clone()
        }
        .plain();
        let mark = if text.contains('.') { "" } else { bare_point };
        format!("{text}{mark}E{:+04}", self.point - point)
    }

    fn signed(&self, text: &str) -> String {
        format!("{}{text}", if self.is_negative { "-" } else { "" })
    }
}

/// The digits alone, with the point's place in d0 and the sign in d1. a0 stays.
fn give_digits(m: &mut Machine, number: &Decimal, count: i32, point: i32) -> Outcome {
    let text = number
        .name
        .map_or_else(|| number.digits_at(0..count), str::to_owned);
    let address = m.cpu().a[0];
    m.set_string(address, text.as_bytes());
    give_longs(m, &[point as u32, number.is_negative.into()], FINE)
}

/// BASIC's `print using`: d2 places before the point and d3 after, in the style of d4's bits.
fn write_formatted(m: &mut Machine) -> Outcome {
    let (mut number, width, places) = (
        Decimal::pop(m),
        i32::from(m.d_byte(2)),
        m.d_signed(3).min(255),
    );
    let style = m.d_byte(4);
    let [
        stars,
        yen,
        commas,
        scientific,
        plus,
        plus_after,
        space_after,
    ] = std::array::from_fn(|bit| style >> bit & 1 != 0);
    let sign = if number.is_negative { "-" } else { "+" };
    let (before, after) = match number.is_negative {
        _ if plus => (sign, ""),
        false if space_after => ("", " "),
        _ if plus_after || space_after => ("", sign),
        true => (sign, ""),
        false => ("", ""),
    };
    let mut exponent = String::new();
    if scientific {
        let point = (width - i32::from(!plus && after.is_empty())).max(0);
        number = number.rounded(point + places.max(0));
        exponent = format!(
            "E{:+04}",
            if number.is_zero() {
                0
            } else {
                number.point - point
            }
        );
        number.point = point;
    }
    let number = number.rounded(number.point + places.max(0));
    let mut whole = number
        .name
        .map_or_else(|| number.whole_part(), str::to_owned);
    if commas && !scientific {
        for at in (1..whole.len()).rev().skip(2).step_by(3) {
            whole.insert(at, ',');
        }
    }
    let whole = format!(
        "{before}{}{whole}",
        if yen && !scientific { "\\" } else { "" }
    );
    let room = (width as usize + usize::from(plus)).saturating_sub(whole.len());
    let padding = if stars && !scientific { "*" } else { " " }.repeat(room);
    let point = if places < 0 { "" } else { "." };
    let fraction = number.digits_at(number.point..number.point + places);
    write(
        m,
        &format!("{padding}{whole}{point}{fraction}{exponent}{after}"),
    )
}
