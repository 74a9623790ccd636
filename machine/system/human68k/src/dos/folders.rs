//! The drive, its folders, searches in them, and the parts of names.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::error;
use super::files::pop_path;
use crate::calendar::Moment;
use crate::calls::{Calls, Outcome, Unusual};
use crate::files::{Details, FOLDER, MAX_WRITTEN_BYTES, Path, fold, is_name, split_extension};
use crate::machine::Machine;
use crate::{shift_jis, work};

const MAX_STEM: usize = 18;
const MAX_EXTENSION: usize = 3;
const MAX_FOLDER_TEXT: usize = 64;
/// Nothing closes a search, so only those that were used last are kept.
const MAX_SEARCHES: usize = 256;

pub const CALLS: Calls = &[
    ("19 _CURDRV", |_| Ok(0)),
    // The result is how many drives there are.
    ("0E _CHGDRV", |_| Ok(1)),
    ("0F _DRVCTRL", |m| {
        const HAS_A_DISK: u32 = 2;
        check_drive(m.pop_word() & 0xff).and(Ok(HAS_A_DISK))
    }),
    ("36 _DSKFRE", |m| {
        check_drive(m.pop_word())?;
        let (buffer, free) = (m.pop_long(), m.files().free_bytes() / 1024);
        m.set_words(
            buffer,
            [free as u16, (MAX_WRITTEN_BYTES / 1024) as u16, 1, 1024],
        );
        Ok(free as u32 * 1024)
    }),
    ("32 _GETDPB", describe_drive),
    ("8F _ASSIGN", |m| {
        const PLAIN_DRIVE: u32 = 0x40;
        if let mode @ 1.. = m.pop_word() {
            return Err(Unusual::Missing(Some(mode)));
        }
        let (drive, buffer) = (m.pop_text(), m.pop_long());
        let (folder, _) = m.state.folders.current.follow(&drive)?;
        let text = folder.to_folder_text();
        m.set_string(
            buffer,
            &shift_jis::encode(&format!("A:\\{}", text.trim_matches('\\'))),
        );
        Ok(PLAIN_DRIVE)
    }),
    ("47 _CURDIR", |m| {
        check_drive(m.pop_word())?;
        let (buffer, text) = (m.pop_long(), m.state.folders.current.0.join("\\"));
        m.set_string(buffer, &shift_jis::encode(&text));
        Ok(0)
    }),
    ("3B _CHDIR", |m| {
        let path = pop_path(m)?;
        enter(m, &path)
    }),
    ("39 _MKDIR", |m| {
        let path = pop_path(m)?;
        match m.files().details(&path) {
            Ok(_) => Err(error::FOLDER_EXISTS),
            Err(_) => m.files().create(&path, FOLDER).and(Ok(0)),
        }
    }),
    ("3A _RMDIR", |m| {
        let path = pop_path(m)?;
        m.files().folder(&path)?;
        if m.state.folders.current.starts_with(&path) {
            return Err(error::IS_CURRENT_FOLDER);
        }
        match m.files().list(&path).is_empty() {
            true => m.files().remove(&path).and(Ok(0)),
            false => Err(error::NOT_EMPTY),
        }
    }),
    ("29 _NAMESTS", |m| {
        let (name, buffer) = (Name::pop(m)?, m.pop_address());
        m.set_bytes(buffer, &[name.wildcards(), 0]);
        name.write_padded(m, buffer + 2)
    }),
    ("37 _NAMECK", |m| {
        let (name, buffer) = (Name::pop(m)?, m.pop_address());
        let [stem, extension] = parts(&name.name);
        let dot: &[u8] = if extension.is_empty() { b"" } else { b"." };
        m.set_string(buffer, &[b"A:", &folder_text(&name.folder)?[..]].concat());
        m.set_string(buffer + 0x43, &stem);
        m.set_string(buffer + 0x56, &[dot, &extension].concat());
        Ok(name.wildcards().into())
    }),
    ("4E _FILES", begin_search),
    ("4F _NFILES", |m| {
        let buffer = m.pop_address();
        continue_search(m, buffer)
    }),
];

#[derive(Default, Serialize, Deserialize)]
pub struct Folders {
    pub current: Path,
    searches: VecDeque<Search>,
    searches_begun: u32,
}

#[derive(Serialize, Deserialize)]
struct Search {
    /// The program's buffer holds it too.
    number: u32,
    pattern: Name,
    attributes: u8,
    /// The last name found, folded.
    last: Option<String>,
}

/// A name that may be empty or hold wildcards.
#[derive(Serialize, Deserialize)]
struct Name {
    folder: Path,
    name: String,
}

/// 0 is the current drive, and 1 is A:.
pub fn check_drive(number: u16) -> Outcome {
    (number < 2).then_some(0).ok_or(error::BAD_DRIVE)
}

/// As a hard disk with sectors of 1 KB, one to a cluster.
fn describe_drive(m: &mut Machine) -> Outcome {
    const HARD_DISK: u8 = 0xf7;
    check_drive(m.pop_word())?;
    let (buffer, clusters) = (m.pop_address(), (MAX_WRITTEN_BYTES / 1024) as u16);
    m.set_bytes(buffer, &[0; 94]);
    // Two FATs of 32 sectors from sector 1, then 512 entries of the root, then the data.
    m.set_words(buffer + 2, [1024, 0, 1, 0x220, 512, 81, clusters + 1, 65]);
    m.set_long(buffer + 0x12, work::DEVICE_HEADERS);
    m.set_byte(buffer + 0x16, HARD_DISK);
    m.set_long(buffer + 0x18, u32::MAX);
    let current = folder_text(&m.state.folders.current)?;
    m.set_string(buffer + 0x1e, &current[..current.len() - 1]);
    Ok(0)
}

fn folder_text(folder: &Path) -> Result<Vec<u8>, Unusual> {
    let text = shift_jis::encode(&folder.to_folder_text());
    (text.len() <= MAX_FOLDER_TEXT)
        .then_some(text)
        .ok_or(error::BAD_NAME)
}

pub fn enter(m: &mut Machine, path: &Path) -> Outcome {
    let folder = m.files().folder(path)?;
    folder_text(&folder)?;
    m.state.folders.current = folder;
    Ok(0)
}

/// The stem and the extension, where a `*` has become `?` to the end. A stem with a `*` and no dot
/// after it takes any extension.
fn parts(name: &str) -> [Vec<u8>; 2] {
    let (stem, extension) = match split_extension(name) {
        (stem, _) if stem.contains('*') && !name.contains('.') => (stem, "*"),
        parts => parts,
    };
    [(stem, MAX_STEM), (extension, MAX_EXTENSION)].map(|(part, room)| match part.split_once('*') {
        Some((start, _)) => (shift_jis::encode(start)
            .into_iter()
            .chain([b'?'; MAX_STEM])
            .take(room))
        .collect(),
        None => shift_jis::encode(part),
    })
}

fn fits(name: &str) -> bool {
    let [stem, extension] = parts(name);
    stem.len() <= MAX_STEM && extension.len() <= MAX_EXTENSION
}

/// As a directory holds it: 8 bytes of the stem, the extension, and 10 more of the stem.
pub fn padded_name(name: &str) -> [u8; MAX_STEM + MAX_EXTENSION] {
    let [stem, extension] = parts(name);
    std::array::from_fn(|at| match at {
        0..8 => *stem.get(at).unwrap_or(&b' '),
        8..11 => *extension.get(at - 8).unwrap_or(&b' '),
        _ => *stem.get(at - 3).unwrap_or(&0),
    })
}

impl Name {
    fn pop(m: &mut Machine) -> Result<Self, Unusual> {
        let text = m.pop_text();
        let (folder, name) = m.state.folders.current.follow(&text)?;
        let plain = name.replace(['*', '?'], "_");
        let is_sound = name.is_empty() || is_name(plain.trim_end_matches('.')) && fits(&name);
        (is_sound && folder.is_possible())
            .then_some(Self { folder, name })
            .ok_or(error::BAD_NAME)
    }

    /// `$FF` if there is no name.
    fn wildcards(&self) -> u8 {
        match self.name.as_str() {
            "" => 0xff,
            name => name.contains(['*', '?']).into(),
        }
    }

    fn padded(&self) -> [u8; MAX_STEM + MAX_EXTENSION] {
        padded_name(if self.name.is_empty() {
            "*"
        } else {
            &self.name
        })
    }

    fn write_padded(&self, m: &mut Machine, address: u32) -> Outcome {
        m.set_string(address, &folder_text(&self.folder)?);
        m.set_bytes(address + MAX_FOLDER_TEXT as u32 + 1, &self.padded());
        Ok(0)
    }

    fn matches(&self, folded: &str) -> bool {
        let pattern = padded_name(&fold(if self.name.is_empty() {
            "*"
        } else {
            &self.name
        }));
        let mut pairs = pattern.into_iter().zip(padded_name(folded));
        fits(folded) && pairs.all(|(wanted, found)| wanted == b'?' || wanted == found)
    }
}

fn begin_search(m: &mut Machine) -> Outcome {
    let (pointer, pattern, attributes) = (m.pop_long(), Name::pop(m)?, m.pop_word() as u8);
    let buffer = pointer & x4k_console::cpu::ADDRESS_MASK;
    m.files().folder(&pattern.folder)?;
    if pointer >> 31 != 0 {
        m.set_bytes(buffer + 0x35, b"A:");
        pattern.write_padded(m, buffer + 0x37)?;
    }
    let number = m.state.folders.searches_begun.wrapping_add(1);
    m.set_bytes(
        buffer,
        &[
            &[attributes, 0],
            &number.to_be_bytes()[..],
            &[0; 4],
            &pattern.padded()[..11],
        ]
        .concat(),
    );
    let folders = &mut m.state.folders;
    folders.searches_begun = number;
    folders.searches.truncate(MAX_SEARCHES - 1);
    folders.searches.push_front(Search {
        number,
        pattern,
        attributes,
        last: None,
    });
    continue_search(m, buffer).or(Err(error::NO_FILE))
}

/// It goes on from the last name, so files may come and go meanwhile.
fn continue_search(m: &mut Machine, buffer: u32) -> Outcome {
    let number = m.long(buffer + 2);
    let searches = &mut m.state.folders.searches;
    let index = searches.iter().position(|search| search.number == number);
    let mut search = index
        .and_then(|it| searches.remove(it))
        .ok_or(error::NO_MORE_FILES)?;
    let mut listing = m.files().list(&search.pattern.folder);
    m.spend(listing.len() + 20, 100);
    if !search.pattern.folder.0.is_empty() {
        let folder = m.files().details(&search.pattern.folder)?;
        listing.extend(
            [".", ".."]
                .map(String::from)
                .map(|name| (name.clone(), Details { name, ..folder })),
        );
    }
    let is_wanted = |(name, details): &(String, Details)| {
        Some(name) > search.last.as_ref()
            && details.attributes & search.attributes != 0
            && search.pattern.matches(name)
    };
    let (name, details) = listing
        .into_iter()
        .find(is_wanted)
        .ok_or(error::NO_MORE_FILES)?;
    search.last = Some(name);
    m.state.folders.searches.push_front(search);
    m.set_byte(buffer + 0x15, details.attributes);
    m.set_long(
        buffer + 0x16,
        Moment::at(details.modified).stamp().rotate_left(16),
    );
    m.set_long(buffer + 0x1a, details.size);
    m.set_string(buffer + 0x1e, &shift_jis::encode(&details.name));
    Ok(0)
}
