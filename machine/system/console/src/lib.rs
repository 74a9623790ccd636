//! The x4k console as a library: load a cartridge, give it input, run a frame, and read pixels,
//! samples and registers.
//!
//! It touches no window, sound device or clock of the host. The same cartridge, firmware, seed,
//! save RAM and input give the same frames and samples everywhere.
//!
//! ```
//! use x4k_console::{Cartridge, Console, Input, Pad, Stop};
//! use x4k_cart::{Effort, Program};
//!
//! // wait: btst #5,$E9A001; bne wait; rts
//! let code = vec![0x08, 0x39, 0, 5, 0, 0xe9, 0xa0, 0x01, 0x66, 0xf6, 0x4e, 0x75];
//! let mut console = Console::new(Cartridge::new("wait for A", Program::pack(code, Effort::Quick)?));
//! console.run_frame()?;
//! assert_eq!((console.picture().width(), console.picture().height()), (384, 256));
//!
//! let before = console.snapshot();
//! console.input(Input::pad(Pad::A));
//! assert_eq!(console.run_frame(), Err(Stop::Exited(0)));
//!
//! console.restore(&before)?;
//! assert_eq!(console.run_frame(), Ok(()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod board;
mod chips;
mod console;
mod debug_port;
mod fault;
mod host;
mod input;
mod memory_map;
mod probe;
mod replay;
mod script;
mod snapshot;
mod stack;

pub use chips::{ADPCM_CHANNEL, Chips};
pub use console::{Console, Progress, Setup};
pub use fault::{Fault, FaultKind, StackFrame, Stop};
pub use host::{Answer, Host};
pub use input::{Input, InputTrack};
pub use probe::{Access, Event, EventKind, Watchpoint};
pub use replay::Replay;
pub use script::{ScriptError, parse_script};
pub use snapshot::Snapshot;

pub use x4k_audio::{SAMPLE_RATE, Sample};
pub use x4k_cart::{Cartridge, Firmware, LoadError};
pub use x4k_io::{CLOCK_HZ, Calendar, Key, MouseButtons, Pad};
pub use x4k_profile::{Area, Executable, HostCall, MachineProfile, Mainboard, MemoryLayout};
pub use x4k_video::Picture;
pub use {x4k_audio as audio, x4k_cpu as cpu, x4k_io as io, x4k_video as video};
