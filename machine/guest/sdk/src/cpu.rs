//! The 68000's instructions that Rust cannot spell, for the SDK and the firmware.

use crate::host::console_only;

/// The status register in supervisor mode, with every interrupt masked.
pub const ALL_MASKED: u16 = 0x2700;
/// The status register in supervisor mode, with no interrupt masked.
pub const NONE_MASKED: u16 = 0x2000;

#[cfg_attr(target_arch = "m68k", intrinsic)]
pub fn read_status() -> u16 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", intrinsic)]
pub fn write_status(_status: u16) {
    console_only()
}

/// Unmasks interrupts and sleeps until one has been handled.
#[cfg_attr(target_arch = "m68k", intrinsic)]
pub fn wait_for_interrupt() {
    console_only()
}
