//! Cartridges: their format, their budget and ELF import.
//!
//! ```
//! use x4k_cart::{Cartridge, Effort, Program};
//!
//! let program = Program::pack(vec![0x4e, 0x75], Effort::Quick)?; // rts
//! let file = Cartridge::new("hello", program).to_bytes();
//! assert_eq!(Cartridge::from_bytes(&file)?.program.stored_size(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod cartridge;
mod elf;
mod firmware;
mod program;

pub use cartridge::{Cartridge, Label, LoadError, RamLayout};
pub use elf::{ElfError, import_elf, is_elf};
pub use firmware::Firmware;
pub use program::{BUDGET, Effort, MAX_UNPACKED, OverBudget, Program, packed_costs};
pub use x4k_debug_info as debug;
pub use x4k_formats::envelope;
pub use x4k_formats::text::{
    NotText, abridged, decode_text, decode_text_strictly, printable, printable_line,
    steers_terminal,
};
pub use x4k_profile::map;
