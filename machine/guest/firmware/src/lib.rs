//! The console's firmware: the services behind the SDK, compiled by the x4k compiler.
//!
//! A function marked `export(N)` serves firmware call N. The calls are a frozen ABI, described in
//! docs/firmware.md; what each one does is documented on the SDK function that makes it. They
//! are public only so that rustc, which cannot see calls by number, knows that they are used.

#![no_std]

pub mod draw;
pub mod frame;
mod global;
pub mod handlers;
pub mod input;
pub mod math;
mod memory;
pub mod save;
pub mod sound;
pub mod system;
pub mod video;
