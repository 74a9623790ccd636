//! Files by name: opening, creating, renaming and deleting them.

use super::devices::Device;
use super::error;
use super::handles::{self, OpenFile, READ, READ_AND_WRITE, Target};
use crate::calls::{Calls, Outcome, Unusual};
use crate::files::{FILE, FOLDER, Path, READ_ONLY};
use crate::machine::Machine;

/// Those that say what a thing is: a volume's name, a folder or a file.
const KIND: u8 = 0x08 | FOLDER | FILE;

const OPEN: u8 = 0x3d;

pub const CALLS: Calls = &[
    ("3D _OPEN", open),
    ("3C _CREATE 8B _NEWFILE", |m| {
        let (path, attributes) = (pop_path(m)?, m.pop_word());
        create(m, path, attributes, m.number == 0x3c)
    }),
    ("8A _MAKETMP", create_temporary),
    ("41 _DELETE", |m| {
        let path = pop_path(m)?;
        check_writable(m, &path)?;
        m.files().remove(&path).and(Ok(0))
    }),
    ("43 _CHMOD", |m| {
        let (path, wanted) = (pop_path(m)?, m.pop_word());
        let old = m.files().details(&path)?.attributes;
        let new = old & KIND | wanted as u8 & !KIND;
        if wanted as u8 == 0xff || new == old {
            return Ok(old.into());
        }
        m.files().edit(&path)?.attributes = new;
        m.files().finish(&path);
        Ok(new.into())
    }),
    ("86 _RENAME", |m| {
        let (from, to) = (pop_path(m)?, pop_path(m)?);
        m.files().details(&from)?;
        match m.files().details(&to) {
            _ if from.folded() == to.folded() => Ok(0),
            Ok(_) => Err(error::NAME_TAKEN),
            _ if to.starts_with(&from) => Err(error::BAD_NAME),
            _ if m.state.folders.current.starts_with(&from) => Err(error::IS_CURRENT_FOLDER),
            _ => m.files().rename(&from, &to).and(Ok(0)),
        }
    }),
    ("17 _FATCHK", list_sectors),
];

pub fn pop_path(m: &mut Machine) -> Result<Path, Unusual> {
    let text = m.pop_text();
    m.spend(1, 5000);
    let path = m.state.folders.current.resolve(&text);
    // Only a `..` at the root gives this error.
    if path == Err(error::NO_FOLDER) && m.number == OPEN {
        m.warn(format!(
            "`{text}` is outside drive A:; use --drive with a folder that holds it"
        ));
    }
    path
}

/// Lends a file's contents. If the host cannot give them, the user is told why.
pub fn read<T>(
    m: &mut Machine,
    path: &Path,
    borrower: impl FnOnce(&[u8]) -> T,
) -> Result<T, Unusual> {
    m.files().read(path, borrower).map_err(|why| {
        m.warn(format!("cannot read {}: {why}", path.to_host()));
        error::NO_FILE
    })
}

fn check_file(m: &mut Machine, path: &Path) -> Result<u8, Unusual> {
    let details = m.files().details(path)?;
    (!details.is_folder())
        .then_some(details.attributes)
        .ok_or(error::IS_FOLDER)
}

fn check_writable(m: &mut Machine, path: &Path) -> Result<(), Unusual> {
    (check_file(m, path)? & READ_ONLY == 0)
        .then_some(())
        .ok_or(error::READ_ONLY)
}

pub fn read_whole(m: &mut Machine, path: &Path) -> Result<Vec<u8>, Unusual> {
    check_file(m, path)?;
    read(m, path, <[u8]>::to_vec)
}

fn open(m: &mut Machine) -> Outcome {
    let (path, mode, handle) = (pop_path(m)?, m.pop_word() as u8, handles::free_handle(m)?);
    if mode & 15 > READ_AND_WRITE {
        return Err(error::BAD_ACCESS_MODE);
    }
    let target = match Device::named(m, path.name()) {
        Some(device) => Target::Device(device),
        None => {
            match mode & 15 {
                READ => drop(check_file(m, &path)?),
                _ => check_writable(m, &path)?,
            }
            read(m, &path, |_| ())?;
            Target::File(path)
        }
    };
    Ok(handles::open_as(m, handle, OpenFile::new(target, mode)))
}

fn create(m: &mut Machine, path: Path, attributes: u16, may_replace: bool) -> Outcome {
    let handle = handles::free_handle(m)?;
    let target = match Device::named(m, path.name()) {
        Some(device) => Target::Device(device),
        None => {
            match check_writable(m, &path) {
                Err(error::NO_FILE) => {}
                Ok(()) if !may_replace => return Err(error::FILE_EXISTS),
                other => other?,
            }
            m.files().create(&path, attributes as u8 & !KIND | FILE)?;
            Target::File(path)
        }
    };
    Ok(handles::open_as(
        m,
        handle,
        OpenFile::new(target, READ_AND_WRITE),
    ))
}

/// Each `?` becomes a digit. The last run of digits counts up until the name is new.
fn create_temporary(m: &mut Machine) -> Outcome {
    const MAX_TRIES: usize = 10_000;
    let ((address, mut name), attributes) = (m.pop_string(), m.pop_word());
    name.iter_mut()
        .filter(|it| **it == b'?')
        .for_each(|it| *it = b'0');
    for _ in 0..MAX_TRIES {
        let path = m
            .state
            .folders
            .current
            .resolve(&crate::shift_jis::decode(&name))?;
        if m.files().details(&path).is_err() {
            m.set_string(address, &name);
            return create(m, path, attributes, false);
        }
        let from_end = name.iter_mut().rev().take_while(|it| !b"\\/".contains(it));
        let digits = from_end
            .skip_while(|it| !it.is_ascii_digit())
            .take_while(|it| it.is_ascii_digit());
        let mut carries = digits.map(|digit| {
            *digit = b'0' + (*digit - b'0' + 1) % 10;
            *digit == b'0'
        });
        if carries.all(|carry| carry) {
            break;
        }
    }
    Err(error::FILE_EXISTS)
}

/// The drive has no sectors, so each file is said to lie in one run of them.
fn list_sectors(m: &mut Machine) -> Outcome {
    const FIRST_SECTOR: u32 = 16;
    let (path, buffer) = (pop_path(m)?, m.pop_long());
    let count = m.files().details(&path)?.size.div_ceil(1024);
    let width = if buffer >> 31 == 0 { 2 } else { 4 };
    let fields = [FIRST_SECTOR, count, 0].map(|field| field.to_be_bytes()[4 - width..].to_vec());
    let list = [vec![0, 1], fields.concat()].concat();
    m.set_bytes(buffer, &list);
    Ok(list.len() as u32)
}
