//! The `x4k` command: the desktop host, with its windows, sound device, files and terminal.

#[macro_use]
mod terminal;

mod build_report;
mod capture;
mod commands;
mod files;
mod gamepads;
mod gdb;
mod headless;
mod home;
mod input;
mod interrupt;
mod library;
mod live;
mod namesakes;
mod number;
mod sound;
mod spool;
mod status;
mod study;
mod target;
mod unifont;
mod variables;
mod watch;
mod window;
mod x68000;

use std::process::ExitCode;

/// It takes about a fifth off the time of a build.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // SAFETY: this is the only thread so far.
    unsafe { window::prepare() };
    status::of_command(commands::Cli::from_arguments().run())
}
