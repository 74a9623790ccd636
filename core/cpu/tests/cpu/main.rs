//! What the single-instruction vectors do not cover.

mod disassembler;
mod exceptions;
mod interrupts;
mod memory;
mod oracle;
mod random;
mod rig;
