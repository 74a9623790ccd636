//! The `x4k` command: the only part that touches a window, a sound device or the wall clock.

#[macro_use]
mod terminal;

mod build_report;
mod capture;
mod commands;
mod files;
mod gdb;
mod headless;
mod home;
mod inspector;
mod interrupt;
mod library;
mod number;
mod player;
mod session;
mod sound;
mod status;
mod study;
mod target;
mod ui;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// It takes about a fifth off the time of a build.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // SAFETY: this is the only thread so far.
    unsafe { ui::platform::prepare() };
    status::of_command(commands::Cli::parse().run())
}
