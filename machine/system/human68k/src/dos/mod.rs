//! Human68k's calls: the opcodes `$FFnn`, with arguments on the stack.

mod clock;
mod console;
pub mod devices;
pub mod environment;
mod files;
pub mod folders;
pub mod handles;
pub mod input;
mod memory;
pub mod process;
mod settings;

use crate::calls::{CallId, Calls, Family};
use crate::machine::Machine;
use crate::{rom, work};

pub const CALLS: &[Calls] = &[
    clock::CALLS,
    console::CALLS,
    devices::CALLS,
    environment::CALLS,
    files::CALLS,
    folders::CALLS,
    handles::CALLS,
    input::CALLS,
    memory::CALLS,
    process::CALLS,
    settings::CALLS,
];

/// They are for sectors, threads, kana-kanji conversion and hardware that is not fitted.
pub const LACKING: &str = "
    03 _COMINP 04 _COMOUT 05 _PRNOUT 18 _HENDSP 22 _KNJCTRL 34 _DRVXCHG 85 _COMMON
    AB _OS_PATCH AF _S_PROCESS F3 _DISKRED F4 _DISKWRT F8 _OPEN_PR
    F9 _KILL_PR FB _SUSPEND_PR FC _SLEEP_PR FD _SEND_PR";

pub mod error {
    use crate::calls::Unusual::{self, Error};

    pub const NO_FILE: Unusual = Error(-2);
    pub const NO_FOLDER: Unusual = Error(-3);
    pub const TOO_MANY_HANDLES: Unusual = Error(-4);
    pub const IS_FOLDER: Unusual = Error(-5);
    pub const BAD_HANDLE: Unusual = Error(-6);
    pub const BROKEN_MEMORY: Unusual = Error(-7);
    pub const NO_MEMORY: Unusual = Error(-8);
    pub const BAD_BLOCK: Unusual = Error(-9);
    pub const BAD_ENVIRONMENT: Unusual = Error(-10);
    pub const BAD_EXECUTABLE: Unusual = Error(-11);
    pub const BAD_ACCESS_MODE: Unusual = Error(-12);
    pub const BAD_NAME: Unusual = Error(-13);
    pub const BAD_ARGUMENT: Unusual = Error(-14);
    pub const BAD_DRIVE: Unusual = Error(-15);
    pub const IS_CURRENT_FOLDER: Unusual = Error(-16);
    pub const NO_CONTROL: Unusual = Error(-17);
    pub const NO_MORE_FILES: Unusual = Error(-18);
    pub const READ_ONLY: Unusual = Error(-19);
    pub const FOLDER_EXISTS: Unusual = Error(-20);
    pub const NOT_EMPTY: Unusual = Error(-21);
    pub const NAME_TAKEN: Unusual = Error(-22);
    pub const DISK_FULL: Unusual = Error(-23);
    pub const BAD_SEEK: Unusual = Error(-25);
    pub const FILE_EXISTS: Unusual = Error(-80);
}

/// `$50`-`$7F` are older numbers for `$80`-`$AF`.
pub fn vector_address(number: u8) -> u32 {
    let number = if (0x50..0x80).contains(&number) {
        number + 0x30
    } else {
        number
    };
    work::DOS_VECTORS + 4 * u32::from(number)
}

/// The first program's block will be at `free`.
pub fn start(m: &mut Machine, free: u32) {
    for call @ CallId(_, number) in Family::Dos.calls() {
        m.set_long(work::DOS_VECTORS + 4 * u32::from(number), rom::stub(call));
    }
    memory::start(m, free);
    environment::start(m);
    process::start(m);
    devices::start(m);
    handles::start(m);
    settings::start(m);
    crate::terminal::set_function_row(m, 0);
}
