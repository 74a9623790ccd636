//! The player, on a host that has no window and makes up its own time.

#![forbid(unsafe_code)]

mod going_back;
mod input;
mod inspector;
mod launcher;
mod rig;
mod running;
mod settings;
mod x68000;
