//! The console's firmware: the services behind the SDK, compiled by the x4k compiler.
//!
//! machine/guest/calls.txt lists the functions that serve calls. The calls are a frozen ABI,
//! described in docs/firmware.md; what each one does is documented on the SDK function that makes
//! it.

#![no_std]

pub mod draw;
#[rustfmt::skip]
pub mod exports;
pub mod frame;
mod global;
pub mod handlers;
pub mod input;
pub mod math;
mod memory;
pub mod rows;
pub mod save;
pub mod sound;
pub mod system;
pub mod video;
#[cfg(feature = "x68000")]
pub mod x68000;
