//! Spans of time, in whole numbers.

use crate::fmt;
use crate::iter::Sum;
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

const SECOND: u32 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    secs: u64,
    /// Less than a second.
    nanos: u32,
}

macro_rules! units {
    ($($nanos:literal $from:ident $whole:ident $fraction:ident,)*) => {$(
        pub const fn $from(count: u64) -> Self {
            let in_second = (SECOND / $nanos) as u64;
            Self { secs: count / in_second, nanos: (count % in_second) as u32 * $nanos }
        }

        pub const fn $whole(&self) -> u128 {
            self.secs as u128 * (SECOND / $nanos) as u128 + self.$fraction() as u128
        }

        pub const fn $fraction(&self) -> u32 {
            self.nanos / $nanos
        }
    )*};
}

impl Duration {
    pub const ZERO: Self = Self::from_secs(0);
    pub const MAX: Self = Self { secs: u64::MAX, nanos: SECOND - 1 };

    pub const fn new(secs: u64, nanos: u32) -> Self {
        Self::carrying(Some(secs), nanos as u64).expect("overflow in Duration::new")
    }

    const fn carrying(secs: Option<u64>, nanos: u64) -> Option<Self> {
        let extra = Self::from_nanos(nanos);
        let Some(secs) = secs else { return None };
        match secs.checked_add(extra.secs) {
            Some(secs) => Some(Self { secs, ..extra }),
            None => None,
        }
    }

    pub const fn from_secs(secs: u64) -> Self {
        Self { secs, nanos: 0 }
    }

    pub const fn as_secs(&self) -> u64 {
        self.secs
    }

    units! {
        1_000_000 from_millis as_millis subsec_millis,
        1_000 from_micros as_micros subsec_micros,
        1 from_nanos as_nanos subsec_nanos,
    }

    pub const fn is_zero(&self) -> bool {
        self.secs == 0 && self.nanos == 0
    }

    pub const fn checked_add(self, other: Self) -> Option<Self> {
        Self::carrying(self.secs.checked_add(other.secs), (self.nanos + other.nanos) as u64)
    }

    pub const fn checked_sub(self, other: Self) -> Option<Self> {
        let borrow = self.nanos < other.nanos;
        if self.secs < other.secs || self.secs == other.secs && borrow {
            return None;
        }
        Some(Self {
            secs: self.secs - other.secs - borrow as u64,
            nanos: self.nanos + borrow as u32 * SECOND - other.nanos,
        })
    }

    pub const fn checked_mul(self, factor: u32) -> Option<Self> {
        Self::carrying(self.secs.checked_mul(factor as u64), self.nanos as u64 * factor as u64)
    }

    pub const fn checked_div(self, divisor: u32) -> Option<Self> {
        if divisor == 0 {
            return None;
        }
        let divisor = divisor as u64;
        let nanos = self.secs % divisor * SECOND as u64 + self.nanos as u64;
        Some(Self { secs: self.secs / divisor, nanos: (nanos / divisor) as u32 })
    }

    pub const fn saturating_add(self, other: Self) -> Self {
        if let Some(sum) = self.checked_add(other) { sum } else { Self::MAX }
    }

    pub const fn saturating_sub(self, other: Self) -> Self {
        if let Some(rest) = self.checked_sub(other) { rest } else { Self::ZERO }
    }

    pub const fn saturating_mul(self, factor: u32) -> Self {
        if let Some(product) = self.checked_mul(factor) { product } else { Self::MAX }
    }
}

macro_rules! operators {
    ($($by:ident $method:ident $assign:ident $assign_method:ident $other:ident $checked:ident $message:literal,)*) => {$(
        impl $by<$other> for Duration {
            type Output = Self;

            fn $method(self, other: $other) -> Self {
                self.$checked(other).expect($message)
            }
        }

        impl $assign<$other> for Duration {
            fn $assign_method(&mut self, other: $other) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign Duration checked_add "overflow when adding durations",
    Sub sub SubAssign sub_assign Duration checked_sub "overflow when subtracting durations",
    Mul mul MulAssign mul_assign u32 checked_mul "overflow when multiplying a duration",
    Div div DivAssign div_assign u32 checked_div "a duration was divided by zero",
}

impl Sum for Duration {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::ZERO, Add::add)
    }
}

/// In the largest unit that it fills. Width and precision are ignored.
impl fmt::Debug for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut unit, name) = match self.nanos {
            _ if self.secs > 0 => (SECOND, "s"),
            1_000_000.. => (1_000_000, "ms"),
            1_000.. => (1_000, "µs"),
            _ => (1, "ns"),
        };
        write!(f, "{}", self.secs + (self.nanos / unit) as u64)?;
        let (mut rest, mut point) = (self.nanos % unit, ".");
        while rest > 0 {
            unit /= 10;
            write!(f, "{point}{}", rest / unit)?;
            (rest, point) = (rest % unit, "");
        }
        f.write_str(name)
    }
}
