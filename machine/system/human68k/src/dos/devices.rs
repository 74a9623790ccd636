//! Character devices: our own, and those that resident drivers add to the chain of headers.

use serde::{Deserialize, Serialize};
use x4k_console::cpu::ADDRESS_MASK;

use super::handles::{OpenFile, Target, opened};
use super::{error, input};
use crate::calls::{Calls, FAILED, Outcome, Service, Unusual};
use crate::files::{fold, split_extension};
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::{opmdrv, shift_jis, terminal, work};

/// A device's header begins with the address of the next.
const TYPE: u32 = 4;
const STRATEGY: u32 = 6;
const INTERRUPT: u32 = 10;
const NAME: u32 = 14;
const HEADER_BYTES: u32 = 22;
const MAX_DEVICES: usize = 64;

const IS_CHARACTER_DEVICE: u16 = 0x8000;
const TAKES_CONTROL: u16 = 0x4000;
const RAW: u16 = 0x20;

const REQUEST_BYTES: u32 = 26;
const CONTROL_INPUT: u8 = 3;
pub const INPUT: u8 = 4;
const OUTPUT: u8 = 8;
const CONTROL_OUTPUT: u8 = 12;

const OUR_DEVICES: [(&[u8; 8], u16, Device); 6] = [
    (b"NUL     ", 0x8024, Device::Null),
    (b"CON     ", 0x8003, Device::Console),
    (b"AUX     ", 0x8000, Device::NotFitted),
    (b"PRN     ", 0x8000, Device::NotFitted),
    (b"LPT     ", 0x8020, Device::NotFitted),
    (b"CLOCK   ", 0x8028, Device::NotFitted),
];

pub const CALLS: Calls = &[("44 _IOCTRL", control)];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Device {
    Null,
    Console,
    NotFitted,
    /// The address of its header.
    Driver(u32),
    Music,
}

pub fn start(m: &mut Machine) {
    for (header, (name, kind, _)) in (work::DEVICE_HEADERS..)
        .step_by(HEADER_BYTES as usize)
        .zip(OUR_DEVICES)
    {
        m.set_long(header, header + HEADER_BYTES);
        m.set_word(header + TYPE, kind);
        m.set_long(header + STRATEGY, Routine::Rts.address());
        m.set_long(header + INTERRUPT, Routine::Rts.address());
        m.set_bytes(header + NAME, name);
        m.set_long(work::LAST_DEVICE, header);
    }
    let last = m.long(work::LAST_DEVICE);
    m.set_long(last, u32::MAX);
}

impl Device {
    /// A device's name means it in any folder and with any extension. The last in the chain wins.
    pub fn named(m: &mut Machine, name: &str) -> Option<Self> {
        let (mut header, mut found) = (work::DEVICE_HEADERS, None);
        for index in 0..MAX_DEVICES {
            if header + HEADER_BYTES > m.console.layout().ram.end {
                break;
            }
            let own_name = shift_jis::decode(&m.bytes(header + NAME, 8));
            if m.word(header + TYPE) & IS_CHARACTER_DEVICE != 0
                && fold(own_name.trim_end()) == fold(split_extension(name).0)
            {
                let ours = OUR_DEVICES
                    .get(index)
                    .filter(|_| header < work::SHELL_BLOCK);
                found = Some(ours.map_or(Self::Driver(header), |&(_, _, device)| device));
            }
            header = m.pointer(header);
        }
        // Our own music driver has no header, or a real one would take it for a rival.
        found.or((fold(name) == "OPM").then_some(Self::Music))
    }

    /// The result of a device that moves no data.
    pub fn nothing(self, m: &mut Machine) -> Outcome {
        if self != Self::NotFitted {
            return Ok(0);
        }
        m.warn("the serial port, the printer and the CLOCK device are not implemented".into());
        Err(FAILED)
    }

    pub fn write(self, m: &mut Machine, address: u32, length: u32) -> Outcome {
        match self {
            Self::Console => terminal::print(m, address, length),
            Self::Driver(header) => request(m, header, OUTPUT, address, length),
            Self::Music => {
                let text = m.bytes(address, length);
                opmdrv::write(m, &text);
                Ok(length)
            }
            _ => self.nothing(m).and(Ok(length)),
        }
    }
}

/// Runs a driver's strategy and interrupt routines, with a5 at a request on the stack.
pub fn request(m: &mut Machine, header: u32, command: u8, address: u32, length: u32) -> Outcome {
    let (header, way_back) = (header & ADDRESS_MASK, m.cpu().pc);
    m.push(way_back);
    m.push(length);
    let request = m.reserve(REQUEST_BYTES);
    m.set_bytes(request, &[0; REQUEST_BYTES as usize]);
    m.set_bytes(request, &[REQUEST_BYTES as u8, 0, command]);
    m.set_long(request + 14, address);
    m.set_long(request + 18, length);
    m.push(rom::stub(Service::DeviceDone));
    let interrupt = m.long(header + INTERRUPT);
    m.push(interrupt);
    m.cpu().a[5] = request;
    m.cpu().pc = m.long(header + STRATEGY);
    Err(Unusual::Jumped)
}

pub fn finish(m: &mut Machine) -> Outcome {
    let request = m.cpu().a[7] & ADDRESS_MASK;
    let status = m.word(request + 3);
    m.cpu().a[7] = request + REQUEST_BYTES;
    let length = m.pull();
    m.cpu().pc = m.pull();
    if status == 0 { Ok(length) } else { Err(FAILED) }
}

/// As `_IOCTRL` gives it. A file has its drive's number, which is 0.
pub fn information(m: &mut Machine, file: &OpenFile) -> u16 {
    let kind = match file.target {
        Target::File(_) => return 0,
        Target::Device(Device::Driver(header)) => m.word(header.wrapping_add(TYPE)),
        Target::Device(device) => {
            (OUR_DEVICES.iter().find(|it| it.2 == device)).map_or(IS_CHARACTER_DEVICE, |it| it.1)
        }
    };
    kind | 0xc0 | if file.is_raw { RAW } else { 0 }
}

fn control(m: &mut Machine) -> Outcome {
    const READY: u32 = 0xff;
    let (mode, handle) = (m.pop_word(), m.pop_word());
    match mode {
        9 => return super::folders::check_drive(handle),
        // How often to retry a file that is locked, as none ever is.
        11 => return Ok(0),
        4 | 5 | 12 | 13 => return Err(error::NO_CONTROL),
        _ => {}
    }
    let file = opened(m, handle)?.clone();
    let information = information(m, &file);
    match (mode, file.target) {
        (0 | 10, _) => Ok(information.into()),
        (1, _) => {
            opened(m, handle)?.is_raw = m.pop_word() & RAW != 0;
            Ok(information.into())
        }
        (2 | 3, Target::Device(Device::Driver(header))) if information & TAKES_CONTROL != 0 => {
            let (address, length) = (m.pop_long(), m.pop_long());
            let command = if mode == 2 {
                CONTROL_INPUT
            } else {
                CONTROL_OUTPUT
            };
            request(m, header, command, address, length)
        }
        (2 | 3, _) => Err(error::NO_CONTROL),
        (6, _) => Ok(input::peek(m, handle)?.map_or(0, |_| READY)),
        (7, Target::Device(Device::NotFitted)) => Ok(0),
        (7, _) => Ok(READY),
        _ => Err(error::BAD_ARGUMENT),
    }
}
