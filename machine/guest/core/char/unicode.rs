//! Letters, numbers and case. Beyond ASCII they are looked up in tables, which are unpacked while
//! compiling and lie in the asset bank, outside the budget.

use super::tables::{ALPHABETIC, LOWERCASE, NUMERIC, TO_LOWERCASE, TO_UPPERCASE, UPPERCASE};
use crate::array::IntoIter;
use crate::intrinsics::transmute;

/// What a character becomes in another case.
pub type Converted = IntoIter<char, 3>;

/// The codes at which a set of characters begins and ends, by turns.
pub(super) type Set<const N: usize> = [u32; N];

/// The first and the last code of a run, a mask that is 1 where the run takes every other code,
/// and the three codes that its first becomes, with 0 for none.
pub(super) type Run = [u32; 6];

/// Each word is a number in hexadecimal.
const fn numbers<const N: usize>(text: &str) -> [u32; N] {
    let (mut numbers, mut index, mut is_in_word) = ([0; N], 0, false);
    for byte in text.bytes() {
        let digit = (byte as char).to_digit(16);
        match digit {
            Some(digit) => numbers[index] = numbers[index] << 4 | digit,
            None => index += is_in_word as usize,
        }
        is_in_word = digit.is_some();
    }
    numbers
}

/// From the distance between each code and the one before.
pub(super) const fn set<const N: usize>(distances: &str) -> Set<N> {
    let mut codes = numbers::<N>(distances);
    for index in 1..N {
        codes[index] += codes[index - 1];
    }
    codes
}

/// From the runs' numbers, with commas between the runs and zeros left off their ends.
pub(super) const fn runs<const N: usize>(text: &str) -> [Run; N] {
    let mut rows = text.split(',');
    crate::array::from_fn(|_| numbers(rows.next().unwrap()))
}

impl char {
    const fn is_in(self, set: &[u32]) -> bool {
        set.partition_point(|&code| code <= self as u32) & 1 != 0
    }

    pub const fn is_alphabetic(self) -> bool {
        if self.is_ascii() {
            self.is_ascii_alphabetic()
        } else {
            self.is_in(&ALPHABETIC)
        }
    }

    pub const fn is_numeric(self) -> bool {
        if self.is_ascii() {
            self.is_ascii_digit()
        } else {
            self.is_in(&NUMERIC)
        }
    }

    pub const fn is_alphanumeric(self) -> bool {
        self.is_alphabetic() || self.is_numeric()
    }

    pub const fn is_lowercase(self) -> bool {
        if self.is_ascii() {
            self.is_ascii_lowercase()
        } else {
            self.is_in(&LOWERCASE)
        }
    }

    pub const fn is_uppercase(self) -> bool {
        if self.is_ascii() {
            self.is_ascii_uppercase()
        } else {
            self.is_in(&UPPERCASE)
        }
    }

    pub fn to_lowercase(self) -> Converted {
        self.convert(&TO_LOWERCASE)
    }

    pub fn to_uppercase(self) -> Converted {
        self.convert(&TO_UPPERCASE)
    }

    /// ASCII's run is the first, so a search from the start is quick for most text.
    fn convert(self, runs: &[Run]) -> Converted {
        let code = self as u32;
        let mut codes = [code, 0, 0];
        for &[first, last, mask, a, b, c] in runs {
            if code < first {
                break;
            }
            if code <= last && (code - first) & mask == 0 {
                codes = [a + (code - first), b, c];
            }
        }
        let len = 1 + (codes[1] != 0) as usize + (codes[2] != 0) as usize;
        IntoIter::of_first(transmute(codes), len)
    }
}
