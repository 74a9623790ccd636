//! The firmware's status block: what it publishes at fixed addresses, for programs to read.

use crate::registers::{Register, RegisterArray};

pub const FRAME_COUNT: Register<u16> = Register::new(0x300);
pub const DROPPED_FRAMES: Register<u16> = Register::new(0x302);
pub const SCREEN_WIDTH: Register<i16> = Register::new(0x304);
pub const SCREEN_HEIGHT: Register<i16> = Register::new(0x306);

pub const PAD_HELD: RegisterArray<u8, 2> = RegisterArray::new(0x310);
pub const PAD_PRESSED: RegisterArray<u8, 2> = RegisterArray::new(0x312);
pub const PAD_REPEATED: RegisterArray<u8, 2> = RegisterArray::new(0x314);
pub const PAD_RELEASED: RegisterArray<u8, 2> = RegisterArray::new(0x316);
pub const PAD_X: RegisterArray<i16, 2> = RegisterArray::new(0x318);
pub const PAD_Y: RegisterArray<i16, 2> = RegisterArray::new(0x31C);
pub const PAD_STEP_X: RegisterArray<i16, 2> = RegisterArray::new(0x320);
pub const PAD_STEP_Y: RegisterArray<i16, 2> = RegisterArray::new(0x324);
pub const DEMO_PLAYING: Register<bool> = Register::new(0x328);
pub const ANY_PRESSED: Register<bool> = Register::new(0x329);

pub const KEY_PRESSED: Register<u8> = Register::new(0x330);
pub const KEY_REPEATED: Register<u8> = Register::new(0x331);
pub const KEY_TYPED: Register<u8> = Register::new(0x332);

pub const MOUSE_X: Register<i16> = Register::new(0x340);
pub const MOUSE_Y: Register<i16> = Register::new(0x342);
pub const MOUSE_HELD: Register<u8> = Register::new(0x344);
pub const MOUSE_PRESSED: Register<u8> = Register::new(0x345);
pub const MOUSE_RELEASED: Register<u8> = Register::new(0x346);
pub const MOUSE_MOVED: Register<bool> = Register::new(0x347);

/// Indexed by scan code.
pub const KEY_HELD: RegisterArray<bool, 128> = RegisterArray::new(0x380);
