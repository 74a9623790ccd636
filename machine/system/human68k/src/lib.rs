//! Runs the X68000's `.X` and `.R` programs with no file of Sharp's: a loader, and our own IOCS, DOS
//! and FPACK calls. docs/x68000.md describes them for users.
//!
//! Like the console, it does no I/O and has no clock. It reads files through a [`Drive`]. What a
//! program writes is part of the machine's state, and a host may copy those [`Change`]s to disk.
//!
//! ```
//! use std::sync::Arc;
//! use x4k_console::Stop;
//! use x4k_human68k::{FONT, Launch, MemoryDrive, Program};
//!
//! // pea text(pc); DOS _PRINT; DOS _EXIT
//! let file = b"\x48\x7a\x00\x06\xff\x09\xff\x00hello\0".to_vec();
//! let program = Program { path: "HELLO.R".into(), file, arguments: Vec::new() };
//! let mut console = Launch::new(program, Arc::new(MemoryDrive::default()), FONT).start()?;
//! assert_eq!(console.run_frame(), Err(Stop::Exited(0)));
//! assert_eq!(console.debug_output(), b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod bundle;
mod calendar;
mod calls;
mod crash;
mod dos;
mod executable;
mod files;
mod font;
mod fpack;
mod frames;
mod iocs;
mod launch;
mod log;
mod machine;
mod opmdrv;
mod rom;
mod settings;
mod shell;
mod shift_jis;
mod system;
mod terminal;
mod work;

pub use bundle::Bundle;
pub use calendar::calendar_at;
pub use calls::implemented_calls;
pub use executable::{ExecutableError, Sizes, is_executable_name};
pub use files::{Change, Drive, Entry, MAX_FILE_BYTES, MAX_WRITTEN_BYTES, MemoryDrive};
pub use font::{FONT, FONT_NOTICE};
pub use launch::{Launch, LaunchError, MIN_LOAD_ADDRESS, Program};
pub use log::{LoggedCall, Warning};
pub use system::Human68k;
