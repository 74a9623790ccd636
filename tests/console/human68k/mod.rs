//! The X68000's operating system. What is expected comes from the calls' documentation.

mod console;
mod files;
mod fpack;
mod graphics;
mod loader;
mod processes;
mod sound;
mod system;

use x4k_console::{Console, Stop};
use x4k_tests::Play;
use x4k_tests::human68k::{Caller, code, drive, launch, program};

const BUFFER: u32 = Caller::BUFFER;

fn start(source: &str, files: &[(&str, &[u8])]) -> Console {
    launch(program("MAIN.R", code(source), &[]), drive(files))
        .start()
        .unwrap()
}

/// Runs the code, and ends with d0 as the status.
fn status_of(source: &str) -> u16 {
    match start(&format!("{source}\nmove.w d0,-(sp); dos 0x4c"), &[])
        .run_to_end()
        .0
    {
        Stop::Exited(status) => status,
        fault => panic!("{fault}"),
    }
}
