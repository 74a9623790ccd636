//! The YM2151 from outside: against another emulator, against its data sheet, and as saved state.

#![forbid(unsafe_code)]

mod behaviour;
mod oracle;
mod player;
mod state;
mod streams;
