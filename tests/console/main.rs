//! Small 68000 programs that test the console's wiring, rules and formats.

#![forbid(unsafe_code)]

mod adpcm;
mod bandwidth;
mod dma;
mod elf;
mod faults;
mod human68k;
mod input;
mod interrupts;
mod looking;
mod memory;
mod profiles;
mod states;
