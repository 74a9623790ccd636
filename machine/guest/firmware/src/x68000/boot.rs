//! The floppy's first sector, which loads the disk's first file, an `.X` program, and starts it.
//!
//! It is compiled apart from the rest, for `$2000`, and may have no variables.

use super::machine_code::iocs_with_memory;
use super::screen;
use crate::system;
use core::ptr::null_mut;
use x4k_sdk::Colour;

/// How much of the progress bar is for reading. The rest is for unpacking.
pub const STEPS: u16 = 26;

/// Where the file goes. The stack is below it.
const FILE: usize = 0x4000;
const FIRST_SECTOR: u16 = 11;
const SECTOR_BYTES: usize = 1024;
const CYLINDER_SECTORS: u16 = 16;

const BOOTINF: u8 = 0x8E;
const B_READ: u8 = 0x46;
/// MFM, with retries and seeking.
const READ_MODE: u32 = 0x70;
const READ_FAILED: u32 = 1 << 30;
const BUS_ERROR: u8 = 2;

const UNREADABLE: Colour = Colour::rgb(31, 0, 0);
const TOO_LITTLE_MEMORY: Colour = Colour::rgb(31, 28, 0);

#[repr(C)]
struct Header {
    signature_and_base: [u32; 2],
    entry: usize,
    text_bytes: usize,
    data_bytes: usize,
    bss_bytes: usize,
    relocation_bytes: usize,
    unused: [u32; 9],
}

/// # Safety
///
/// The ROM must have just booted from a floppy that the exporter made.
pub unsafe fn boot() {
    screen::reset();
    screen::show_progress(0);
    let drive = iocs_with_memory(BOOTINF, [0; 3], null_mut()) as u8;
    read(drive, 0, 1);
    // SAFETY: the file starts with its header, which gives the extent of all that is touched.
    unsafe {
        let header = &*core::hint::black_box(FILE as *const Header);
        let text = (FILE + size_of::<Header>()) as *mut u8;
        let table = text.add(header.text_bytes + header.data_bytes);
        check_memory(table.add(header.bss_bytes).cast::<u16>().sub(1));

        let table_end = table.add(header.relocation_bytes);
        let sectors = ((table_end as usize - FILE - 1) / SECTOR_BYTES) as u16 + 1;
        let mut done = 1;
        while done < sectors {
            let count = CYLINDER_SECTORS - (FIRST_SECTOR + done) % CYLINDER_SECTORS;
            let count = count.min(sectors - done);
            read(drive, done, count);
            done += count;
            screen::show_progress(done * STEPS / sectors);
        }
        stop_motor(drive);

        relocate(text, table.cast(), table_end.cast());
        // The program is given no process, which tells it that there is no Human68k.
        core::mem::transmute::<*mut u8, fn(*mut u8)>(text.add(header.entry))(null_mut());
    }
}

/// Reads sectors of the file to their place.
#[inline(never)]
fn read(drive: u8, first: u16, count: u16) {
    const KILOBYTE_SECTORS: u16 = 3;

    let sector = FIRST_SECTOR + first;
    let cylinder = (KILOBYTE_SECTORS << 8) | (sector / CYLINDER_SECTORS);
    let place = (cylinder as u32) << 16 | ((sector & 8) << 5 | (sector % 8 + 1)) as u32;
    let arguments = [
        (drive as u32) << 8 | READ_MODE,
        place,
        count as u32 * SECTOR_BYTES as u32,
    ];
    let to = (FILE + first as usize * SECTOR_BYTES) as *mut u8;
    if iocs_with_memory(B_READ, arguments, to) & READ_FAILED != 0 {
        screen::give_up(UNREADABLE);
    }
}

/// RAM that is not fitted gives a bus error, or keeps nothing.
unsafe fn check_memory(last: *mut u16) {
    const PATTERN: u16 = 0x5AA5;

    system::set_vector(BUS_ERROR, lack_memory);
    // SAFETY: nothing is there yet.
    unsafe {
        last.write_volatile(PATTERN);
        if last.read_volatile() != PATTERN {
            lack_memory();
        }
    }
}

fn lack_memory() {
    screen::give_up(TOO_LITTLE_MEMORY);
}

/// The ROM would do it from Timer C, which the game stops.
fn stop_motor(drive: u8) {
    // SAFETY: it is the register that selects a drive, with the motor in bit 7.
    unsafe { (0xE9_4007 as *mut u8).write_volatile(drive & 3) }
}

/// Each entry is the distance to the next long word: a word, or 1 and then a long word.
unsafe fn relocate(text: *mut u8, mut entry: *const u16, end: *const u16) {
    let mut place = text;
    while entry != end {
        // SAFETY: the table is the exporter's.
        unsafe {
            let mut distance = *entry as usize;
            entry = entry.add(1);
            if distance == 1 {
                distance = *entry.cast();
                entry = entry.add(2);
            }
            place = place.add(distance);
            *place.cast::<usize>() += text as usize;
        }
    }
}
