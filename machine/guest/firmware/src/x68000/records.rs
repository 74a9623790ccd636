//! The file that stands in for the save RAM under Human68k: its bytes, as `NAME.REC` beside `NAME.X`.

use super::human68k::{Process, print};
use super::machine_code::{Dos, halves};
use super::ports::SAVE_RAM;
use crate::global::Global;

static CREATE: Dos = Dos::new(0x3C);
static OPEN: Dos = Dos::new(0x3D);
static CLOSE: Dos = Dos::new(0x3E);
static READ: Dos = Dos::new(0x3F);
static WRITE: Dos = Dos::new(0x40);
static DELETE: Dos = Dos::new(0x41);
static SEEK: Dos = Dos::new(0x42);

const BYTES: usize = 0x4000;
const ENDING: &[u8] = b".REC";
const READING: u16 = 0;
const WRITING: u16 = 1;
const PLAIN_FILE: u16 = 0x20;
const FROM_START: u16 = 0;
const FROM_END: u16 = 2;
const NO_SUCH_FILE: i32 = -2;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum File {
    Absent,
    Loaded,
    /// It may be somebody else's, so it is left alone.
    Unreadable,
}

static FILE: Global<File> = Global::new(File::Absent);
/// What was loaded, so that a disk is only written to when something has changed.
static LOADED: Global<[u32; BYTES / 4]> = Global::new([0; BYTES / 4]);

/// Ended by a zero.
fn path(process: &Process) -> [u8; 100] {
    let before = |text: &[u8], end: u8| text.iter().position(|&byte| byte == end || byte == 0);
    let folder = &process.folder[..before(&process.folder, 0).unwrap_or(0)];
    let stem = &process.name[..before(&process.name, b'.').unwrap_or(0)];
    let (mut path, mut length) = ([0; 100], 0);
    for part in [folder, stem, ENDING] {
        path[length..length + part.len()].copy_from_slice(part);
        length += part.len();
    }
    path
}

fn with_path(call: &'static Dos, path: &[u8], mode: u16) -> i32 {
    let [high, low] = halves(path.as_ptr());
    call.call(&[high, low, mode])
}

/// Reads or writes the whole file, and closes it. Returns whether all went well.
fn transfer(call: &'static Dos, handle: u16, memory: *const u32) -> bool {
    let [high, low] = halves(memory);
    let moved = call.call(&[handle, high, low, 0, BYTES as u16]);
    CLOSE.call(&[handle]) >= 0 && moved == BYTES as i32
}

pub fn load(process: &Process) {
    let handle = with_path(&OPEN, &path(process), READING);
    if handle == NO_SUCH_FILE {
        return;
    }
    FILE.set(File::Unreadable);
    if handle >= 0 {
        let handle = handle as u16;
        let length = SEEK.call(&[handle, 0, 0, FROM_END]);
        SEEK.call(&[handle, 0, 0, FROM_START]);
        if transfer(&READ, handle, LOADED.as_ptr().cast()) && length == BYTES as i32 {
            FILE.set(File::Loaded);
            // SAFETY: both are variables of that size.
            unsafe {
                SAVE_RAM
                    .as_ptr()
                    .copy_from_nonoverlapping(LOADED.as_ptr(), 1)
            };
        } else {
            LOADED.set([0; BYTES / 4]);
        }
    }
}

pub fn store(process: &Process) {
    // SAFETY: both are variables of that size, and the game has stopped.
    if unsafe { *SAVE_RAM.as_ptr() == *LOADED.as_ptr() } {
        return;
    }
    let path = path(process);
    // Writing over the old file needs no more room, so a full disk cannot lose it.
    let handle = match FILE.get() {
        File::Absent => with_path(&CREATE, &path, PLAIN_FILE),
        File::Loaded => with_path(&OPEN, &path, WRITING),
        File::Unreadable => return complain(&path, b" is not a readable file of records.\r\n\0"),
    };
    if handle < 0 || !transfer(&WRITE, handle as u16, SAVE_RAM.as_ptr().cast()) {
        if handle >= 0 && FILE.get() == File::Absent {
            with_path(&DELETE, &path, 0);
        }
        complain(&path, b" could not be written.\r\n\0");
    }
}

fn complain(path: &[u8], reason: &[u8]) {
    print(b"The records were not saved: \0");
    print(path);
    print(reason);
}
