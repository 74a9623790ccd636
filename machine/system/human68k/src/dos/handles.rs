//! Open files and devices, and reading and writing through their handles.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::devices::{self, Device};
use super::{error, input, process};
use crate::calendar::Moment;
use crate::calls::{Calls, Outcome, Unusual};
use crate::files::Path;
use crate::machine::Machine;
use crate::work;

pub const INPUT: u16 = 0;
pub const OUTPUT: u16 = 1;
const STANDARD_HANDLES: u16 = 5;
const HANDLES: u16 = 96;
/// Apart from those for copying the bytes.
const TRANSFER_CLOCKS: u64 = 400;
const CONTROL_BLOCK_BYTES: u32 = 96;

pub const READ: u8 = 0;
pub const WRITE: u8 = 1;
pub const READ_AND_WRITE: u8 = 2;

pub const CALLS: Calls = &[
    ("3E _CLOSE", |m| {
        let handle = m.pop_word();
        close(m, handle)
    }),
    ("1F _ALLCLOSE", |m| {
        let process = process::current(m);
        close_owned_by(m, process);
        Ok(0)
    }),
    ("0D _FFLUSH", |m| {
        m.files().finish_all();
        Ok(0)
    }),
    ("3F _READ", |m| {
        let (handle, buffer, length) = (m.pop_word(), m.pop_address(), m.pop_long());
        if let Target::Device(Device::Driver(header)) = opened(m, handle)?.target {
            return devices::request(m, header, devices::INPUT, buffer, length);
        }
        let bytes = read(m, handle, length as usize)?;
        m.set_bytes(buffer, &bytes);
        Ok(bytes.len() as u32)
    }),
    ("40 _WRITE", |m| {
        let (handle, buffer, length) = (m.pop_word(), m.pop_address(), m.pop_long());
        write(m, handle, buffer, length)
    }),
    ("1B _FGETC", |m| {
        let handle = m.pop_word();
        Ok(read(m, handle, 1)?
            .first()
            .map_or(u32::MAX, |&byte| byte.into()))
    }),
    ("1D _FPUTC", |m| {
        let (address, _, handle) = (m.cpu().a[6].wrapping_add(1), m.pop_word(), m.pop_word());
        write(m, handle, address, 1)
    }),
    ("1E _FPUTS", |m| {
        let ((address, text), handle) = (m.pop_string(), m.pop_word());
        write_text(m, handle, address, text.len())
    }),
    ("42 _SEEK", seek),
    ("45 _DUP", |m| {
        let (old, new) = (m.pop_word(), free_handle(m)?);
        duplicate(m, old, new).and(Ok(new.into()))
    }),
    ("46 _DUP2 2F _DUP0", |m| {
        let (old, new) = (m.pop_word(), m.pop_word());
        duplicate(m, old, new)
    }),
    ("87 _FILEDATE", file_date),
    // No other process runs meanwhile, so a lock is always granted.
    ("8C _LOCK", |m| {
        let (_, handle) = (m.pop_word(), m.pop_word());
        opened(m, handle).and(Ok(0))
    }),
    ("AC _GETFCB", control_block),
];

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    File(Path),
    Device(Device),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpenFile {
    pub target: Target,
    pub position: u32,
    mode: u8,
    pub is_raw: bool,
}

impl OpenFile {
    pub fn new(target: Target, mode: u8) -> Self {
        Self {
            target,
            position: 0,
            mode,
            is_raw: false,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Handle {
    /// Its key in [`Handles::files`], which duplicates share.
    file: u16,
    owner: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Handles {
    numbers: BTreeMap<u16, Handle>,
    files: BTreeMap<u16, OpenFile>,
}

fn standard_file(handle: u16) -> OpenFile {
    let device = if handle < 3 {
        Device::Console
    } else {
        Device::NotFitted
    };
    OpenFile::new(Target::Device(device), READ_AND_WRITE)
}

pub fn start(m: &mut Machine) {
    for handle in 0..STANDARD_HANDLES {
        open_as(m, handle, standard_file(handle));
    }
    m.set_word(work::LAST_HANDLE, HANDLES - 1);
}

pub fn opened<'a>(m: &'a mut Machine, handle: u16) -> Result<&'a mut OpenFile, Unusual> {
    let Handles { numbers, files } = &mut m.state.handles;
    (numbers.get(&handle).and_then(|it| files.get_mut(&it.file))).ok_or(error::BAD_HANDLE)
}

pub fn free_handle(m: &Machine) -> Result<u16, Unusual> {
    let is_free = |handle: &u16| !m.state.handles.numbers.contains_key(handle);
    ((STANDARD_HANDLES..HANDLES).find(is_free)).ok_or(error::TOO_MANY_HANDLES)
}

fn mark(m: &mut Machine, process: u32, handle: u16, bits: u8) {
    let byte = process.wrapping_add(process::OPEN_HANDLES + u32::from(handle / 8));
    m.change_byte(byte, 1 << (handle % 8), bits);
}

fn bind(m: &mut Machine, handle: u16, file: u16) {
    let owner = process::current(m);
    mark(m, owner, handle, 0xff);
    m.state
        .handles
        .numbers
        .insert(handle, Handle { file, owner });
}

pub fn open_as(m: &mut Machine, handle: u16, file: OpenFile) -> u32 {
    let files = &mut m.state.handles.files;
    let key = (0..u16::MAX)
        .find(|key| !files.contains_key(key))
        .unwrap_or(u16::MAX);
    files.insert(key, file);
    bind(m, handle, key);
    handle.into()
}

fn unbind(m: &mut Machine, handle: u16) -> Outcome {
    let Handles { numbers, files } = &mut m.state.handles;
    let Handle { file, owner } = numbers.remove(&handle).ok_or(error::BAD_HANDLE)?;
    if numbers.values().all(|other| other.file != file)
        && let Some(Target::File(path)) = files.remove(&file).map(|it| it.target)
    {
        m.files().finish(&path);
    }
    mark(m, owner, handle, 0);
    Ok(0)
}

/// A standard handle goes back to its device.
fn close(m: &mut Machine, handle: u16) -> Outcome {
    unbind(m, handle)?;
    if handle < STANDARD_HANDLES {
        open_as(m, handle, standard_file(handle));
    }
    Ok(0)
}

pub fn close_owned_by(m: &mut Machine, process: u32) {
    let handles = m.state.handles.numbers.iter();
    let owned = handles.filter(|(_, handle)| handle.owner == process);
    for handle in owned.map(|(&number, _)| number).collect::<Vec<_>>() {
        let _ = close(m, handle);
    }
}

fn duplicate(m: &mut Machine, old: u16, new: u16) -> Outcome {
    let file = m
        .state
        .handles
        .numbers
        .get(&old)
        .ok_or(error::BAD_HANDLE)?
        .file;
    if new >= HANDLES {
        return Err(error::BAD_ARGUMENT);
    }
    if old != new {
        let _ = unbind(m, new);
        bind(m, new, file);
    }
    Ok(0)
}

pub fn read(m: &mut Machine, handle: u16, length: usize) -> Result<Vec<u8>, Unusual> {
    let file = opened(m, handle)?.clone();
    let bytes = match file.target {
        _ if file.mode & 15 == WRITE => return Err(error::BAD_ACCESS_MODE),
        Target::Device(Device::Console) => return input::read_console(m, length, file.is_raw),
        Target::Device(device) => return device.nothing(m).and(Ok(Vec::new())),
        Target::File(path) => super::files::read(m, &path, |contents| {
            let rest = contents.get(file.position as usize..).unwrap_or_default();
            rest[..length.min(rest.len())].to_vec()
        })?,
    };
    opened(m, handle)?.position += bytes.len() as u32;
    m.spend(1, TRANSFER_CLOCKS);
    Ok(bytes)
}

pub fn write(m: &mut Machine, handle: u16, address: u32, length: u32) -> Outcome {
    let file = opened(m, handle)?.clone();
    let path = match file.target {
        _ if file.mode & 15 == READ => return Err(error::READ_ONLY),
        Target::Device(device) => return device.write(m, address, length),
        Target::File(path) => path,
    };
    let bytes = m.bytes(address, length);
    if m.bad_access.is_none() {
        m.files().write(&path, file.position as usize, &bytes)?;
    }
    opened(m, handle)?.position = file.position.saturating_add(bytes.len() as u32);
    m.spend(1, TRANSFER_CLOCKS);
    Ok(length)
}

/// Unlike [`write`], it does not cut a file off when there is nothing to write.
pub fn write_text(m: &mut Machine, handle: u16, address: u32, length: usize) -> Outcome {
    match length {
        0 => opened(m, handle).and(Ok(0)),
        _ => write(m, handle, address, length as u32),
    }
}

fn seek(m: &mut Machine) -> Outcome {
    let (handle, offset, origin) = (m.pop_word(), m.pop_long(), m.pop_word());
    let file = opened(m, handle)?.clone();
    let Target::File(path) = file.target else {
        return Ok(0);
    };
    let size = m.files().details(&path)?.size;
    let from = *[0, file.position, size]
        .get(usize::from(origin))
        .ok_or(error::BAD_ARGUMENT)?;
    let position = from
        .checked_add_signed(offset as i32)
        .filter(|&it| it <= size);
    opened(m, handle)?.position = position.ok_or(error::BAD_SEEK)?;
    position.ok_or(error::BAD_SEEK)
}

fn file_date(m: &mut Machine) -> Outcome {
    let (handle, stamp) = (m.pop_word(), m.pop_long());
    let file = opened(m, handle)?.clone();
    match file.target {
        Target::Device(_) => Ok(0),
        Target::File(path) if stamp == 0 => {
            Ok(Moment::at(m.files().details(&path)?.modified).stamp())
        }
        Target::File(_) if file.mode & 15 == READ => Err(error::READ_ONLY),
        Target::File(path) => {
            let modified = Moment::from_stamp(stamp).seconds().unwrap_or(0);
            m.files().edit(&path)?.modified = modified;
            Ok(0)
        }
    }
}

/// It is a copy, made when asked for.
fn control_block(m: &mut Machine) -> Outcome {
    let handle = m.pop_word();
    let file = opened(m, handle)?.clone();
    let block = work::FILE_CONTROL_BLOCKS + u32::from(handle) * CONTROL_BLOCK_BYTES;
    m.set_bytes(block, &[0; CONTROL_BLOCK_BYTES as usize]);
    let information = devices::information(m, &file);
    m.set_bytes(block, &[1, information as u8]);
    m.set_long(block + 6, file.position);
    m.set_byte(block + 0x0e, file.mode);
    if let Target::File(path) = file.target {
        let details = m.files().details(&path)?;
        let name = super::folders::padded_name(&details.name);
        m.set_bytes(
            block + 0x24,
            &[&name[..11], &[details.attributes], &name[11..]].concat(),
        );
        m.set_long(
            block + 0x3a,
            Moment::at(details.modified).stamp().rotate_left(16),
        );
        m.set_long(block + 0x40, details.size);
    }
    Ok(block)
}
