//! The player, on a host that has no window and makes up its own time.

mod going_back;
mod input;
mod inspector;
mod launcher;
mod rig;
mod running;
