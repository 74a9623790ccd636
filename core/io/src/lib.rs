//! The X68000's MFP, DMA controller, joystick port, keyboard, mouse, clock and system ports.
//!
//! Times are counts of the 10 MHz CPU clock. Each chip does nothing until it is asked: the console
//! brings it up to date before an access, and at the time that its `next_event` names.

#![forbid(unsafe_code)]

mod dma;
mod joystick;
mod key;
mod keyboard;
mod mfp;
mod mouse;
mod rtc;
mod scc;
mod sockets;
mod system;
mod timer;

pub use dma::{
    Chaining, Counting, DMA_CHANNELS, DmaAccess, DmaBus, DmaChannel, DmaControl, DmaError,
    DmaStatus, DmaTiming, Dmac, OperandSize, Pacing,
};
pub use joystick::{JoystickPort, Pad};
pub use key::Key;
pub use keyboard::Keyboard;
pub use mfp::{Channels, Mfp, Pins};
pub use mouse::{Mouse, MouseButtons};
pub use rtc::{Calendar, Rtc};
pub use scc::Scc;
pub use sockets::{Socket, Sockets};
pub use system::SystemPorts;
pub use timer::{Timer, TimerMode};

/// CPU clocks in a second.
pub const CLOCK_HZ: u64 = 10_000_000;
