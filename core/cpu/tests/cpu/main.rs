//! What the single-instruction vectors do not cover.

#![forbid(unsafe_code)]

mod disassembler;
mod exceptions;
mod interrupts;
mod memory;
mod oracle;
mod random;
mod rig;
