//! Ways to spoil a sound file, mild enough that much of it still gets past the first check.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use x4k_tests::numbers::replace_varint;
use x4k_tests::readers::Verdict;

use crate::for_all;

#[derive(Clone, Debug)]
pub enum Edit {
    Overwrite(Vec<u8>),
    Insert(Vec<u8>),
    Remove(usize),
    Varint(u64),
    /// Replaces the next run of decimal digits.
    Decimal(&'static str),
    Repeat(usize),
    Cut,
}

impl Edit {
    fn apply(&self, file: &mut Vec<u8>, at: usize) {
        let at = at.min(file.len());
        let rest = &file[at..];
        let (skipped, removed, added) = match self {
            Self::Overwrite(bytes) => (0, bytes.len(), bytes.clone()),
            Self::Insert(bytes) => (0, 0, bytes.clone()),
            Self::Remove(count) => (0, *count, Vec::new()),
            Self::Varint(value) => return replace_varint(file, at, *value),
            Self::Decimal(number) => {
                let start = rest.iter().position(u8::is_ascii_digit).unwrap_or(0);
                let digits = rest[start..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit());
                (start, digits.count(), number.as_bytes().to_vec())
            }
            Self::Repeat(count) => (0, 0, rest[..rest.len().min(*count)].repeat(40)),
            Self::Cut => (0, rest.len(), Vec::new()),
        };
        let start = at + skipped;
        let end = file.len().min(start + removed);
        file.splice(start..end, added);
    }
}

pub fn binary_edit() -> impl Strategy<Value = Edit> {
    let extremes = vec![0, 1, 0x7f, 0x3ff, 0xffff, 0xffff_ffff, 1 << 56, u64::MAX];
    let longs = vec![0, 0x2000, 0x5fff, 0x1f_ffff, 0x7fff_ffff, u32::MAX];
    prop_oneof![
        6 => any::<u8>().prop_map(|byte| Edit::Overwrite(vec![byte])),
        4 => (0..0x80u64).prop_map(Edit::Varint),
        8 => select(extremes).prop_map(Edit::Varint),
        3 => select(longs).prop_map(|long| Edit::Overwrite(long.to_be_bytes().to_vec())),
        1 => (1..8usize).prop_map(Edit::Remove),
        1 => Just(Edit::Cut),
    ]
}

pub fn text_edit() -> impl Strategy<Value = Edit> {
    let numbers = "0 1 -1 15 16 127 128 255 256 4095 32767 32768 65535 65536 2147483647 \
        4294967295 18446744073709551615 99999999999999999999999 1e308 nan";
    let strange =
        "[|]|{|}|\"|\\|\n|\r|\0|\x1b[2J|\u{9b}|\u{feff}|é|あ|\u{202e}|$|@|.|^|&|>|<|:|,|x";
    prop_oneof![
        6 => select(numbers.split(' ').collect::<Vec<_>>()).prop_map(Edit::Decimal),
        3 => select(strange.split('|').collect::<Vec<_>>()).prop_map(|text| Edit::Insert(text.into())),
        2 => (b' '..=b'~').prop_map(|byte| Edit::Overwrite(vec![byte])),
        1 => any::<u8>().prop_map(|byte| Edit::Insert(vec![byte])),
        2 => (1..12usize).prop_map(Edit::Remove),
        2 => (1..12usize).prop_map(Edit::Repeat),
        1 => Just(Edit::Cut),
    ]
}

/// The offsets that are not deep inside a run of zeros, such as an empty video memory.
fn telling_offsets(file: &[u8]) -> Vec<usize> {
    const REACH: usize = 64;
    let mut offsets = Vec::new();
    for at in (0..file.len()).filter(|&at| file[at] != 0) {
        let first = at
            .saturating_sub(REACH)
            .max(offsets.last().map_or(0, |last| last + 1));
        offsets.extend(first..file.len().min(at + REACH));
    }
    offsets
}

/// Reads damaged copies of a sound file. Some must be refused and some taken, or the damage did
/// not reach far into the reader.
pub fn survives(
    cases: u32,
    sound: &[u8],
    edit: impl Strategy<Value = Edit>,
    read: impl Fn(&[u8]) -> Verdict,
) {
    assert_eq!(read(sound), Ok(()));
    let offsets = telling_offsets(sound);
    let (taken, refused) = (Cell::new(0), Cell::new(0));
    for_all(cases, vec((any::<Index>(), edit), 1..3), |edits| {
        let mut file = sound.to_vec();
        for (place, edit) in edits {
            edit.apply(&mut file, *place.get(&offsets));
        }
        let tally = if read(&file).is_ok() {
            &taken
        } else {
            &refused
        };
        tally.set(tally.get() + 1);
    });
    let (taken, refused) = (taken.get(), refused.get());
    assert!(taken > 0 && refused > 0, "{taken} taken, {refused} refused");
}

/// Puts each value at every offset in turn, since random damage seldom hits one given field.
/// Returns how many of the files were taken.
#[must_use]
pub fn survives_everywhere(values: &[u64], sound: &[u8], read: impl Fn(&[u8]) -> Verdict) -> usize {
    let mut taken = 0;
    for at in telling_offsets(sound) {
        for &value in values {
            let mut file = sound.to_vec();
            replace_varint(&mut file, at, value);
            let verdict = catch_unwind(AssertUnwindSafe(|| read(&file)));
            let verdict = verdict.unwrap_or_else(|_| panic!("with {value:#x} at offset {at}"));
            taken += usize::from(verdict.is_ok());
        }
    }
    taken
}
