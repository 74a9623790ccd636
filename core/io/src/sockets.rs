//! The ports of the printer and the disks, with nothing plugged in.
//!
//! They answer as idle: the printer is never ready, no drive holds a disk, and nothing interrupts.
//! Left out: the commands of the two disk controllers.

use serde::{Deserialize, Serialize};

/// The floppy controller's status while it waits for a command.
const READY_FOR_COMMAND: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Socket {
    Printer,
    Floppy,
    HardDisk,
    /// The controller that the other three interrupt through.
    Interrupts,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sockets {
    enabled_interrupts: u8,
}

impl Sockets {
    /// Register n is at the socket's address + 1 + 2n. Reading has no effect.
    pub fn read(&self, socket: Socket, register: u8) -> u8 {
        match (socket, register) {
            (Socket::Floppy, 0) => READY_FOR_COMMAND,
            (Socket::Floppy, 1 | 2) | (Socket::HardDisk, 0 | 1) => 0,
            (Socket::Interrupts, 0) => self.enabled_interrupts,
            _ => 0xff,
        }
    }

    pub fn write(&mut self, socket: Socket, register: u8, value: u8) {
        if (socket, register) == (Socket::Interrupts, 0) {
            self.enabled_interrupts = value & 15;
        }
    }
}
