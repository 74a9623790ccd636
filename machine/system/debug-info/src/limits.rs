//! Keeps what is read from a file in proportion.
//!
//! An empty entry is one byte in a file and dozens in memory, and a report repeats a name for every
//! place that refers to it. What is past a limit is dropped, not refused: the game runs without it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Of a name, a path, a message or a quoted line.
pub(crate) const MAX_NAME_BYTES: usize = 1024;
const MAX_SOURCE_BYTES: usize = 4 << 20;
/// Finding a line means counting those before it.
pub(crate) const MAX_QUOTED_LINE: u32 = 65_536;
const MAX_ENTRIES: usize = 65_536;
const MAX_ORIGINS: usize = 262_144;

/// Reads a sequence and keeps its first `N` entries, for `#[serde(deserialize_with)]`.
pub fn first_entries<'de, const N: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct First<T, const N: usize>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for First<T, N> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a table")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
            let mut kept = Vec::new();
            while let Some(entry) = entries.next_element()? {
                if kept.len() < N {
                    kept.push(entry);
                }
            }
            Ok(kept)
        }
    }

    from.deserialize_seq(First::<T, N>(PhantomData))
}

pub(crate) fn clipped(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub(crate) fn table<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    first_entries::<MAX_ENTRIES, T, D>(from)
}

pub(crate) fn origins<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<crate::Origin>, D::Error> {
    first_entries::<MAX_ORIGINS, _, D>(from)
}

pub(crate) fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(clipped(&String::deserialize(from)?, MAX_NAME_BYTES).to_owned())
}

pub(crate) fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let names = table::<String, D>(from)?.into_iter();
    Ok(names
        .map(|name| clipped(&name, MAX_NAME_BYTES).to_owned())
        .collect())
}

pub(crate) fn source<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(clipped(&String::deserialize(from)?, MAX_SOURCE_BYTES).to_owned())
}
