//! What the bits of a channel's registers mean.

use std::fmt;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

bitflags! {
    /// CSR.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct DmaStatus: u8 {
        const DONE = 1 << 7;
        /// In continue mode, the next block has been taken up.
        const BLOCK_DONE = 1 << 6;
        const ERROR = 1 << 4;
        const ACTIVE = 1 << 3;
    }

    /// CCR. Start and abort are commands, and read 0.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct DmaControl: u8 {
        const START = 1 << 7;
        const CONTINUE = 1 << 6;
        const HALT = 1 << 5;
        const ABORT = 1 << 4;
        const INTERRUPT = 1 << 3;
    }
}

/// CER.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DmaError {
    Configuration = 0x01,
    Timing = 0x02,
    OddMemoryAddress = 0x05,
    OddDeviceAddress = 0x06,
    OddBaseAddress = 0x07,
    MemoryBusError = 0x09,
    DeviceBusError = 0x0a,
    BaseBusError = 0x0b,
    MemoryCount = 0x0d,
    BaseCount = 0x0f,
    Aborted = 0x11,
}

/// Bits 5-4 of OCR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandSize {
    PackedByte,
    Word,
    Long,
    Byte,
}

/// Bits 3-2 of OCR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chaining {
    None,
    Prohibited,
    Array,
    Linked,
}

/// Bits 1-0 of OCR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    LimitedRate,
    FullRate,
    OnRequest,
    FirstAtOnce,
}

/// Bits 3-2 of SCR for the memory's address, and 1-0 for the device's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    Fixed,
    Up,
    Down,
    Prohibited,
}

impl OperandSize {
    pub(super) const ALL: [Self; 4] = [Self::PackedByte, Self::Word, Self::Long, Self::Byte];

    pub fn bytes(self) -> u32 {
        match self {
            Self::PackedByte | Self::Byte => 1,
            Self::Word => 2,
            Self::Long => 4,
        }
    }
}

impl Chaining {
    pub(super) const ALL: [Self; 4] = [Self::None, Self::Prohibited, Self::Array, Self::Linked];
}

impl Pacing {
    pub(super) const ALL: [Self; 4] = [
        Self::LimitedRate,
        Self::FullRate,
        Self::OnRequest,
        Self::FirstAtOnce,
    ];
}

impl Counting {
    pub(super) const ALL: [Self; 4] = [Self::Fixed, Self::Up, Self::Down, Self::Prohibited];

    pub(super) fn moved(self, address: u32, bytes: u32) -> u32 {
        match self {
            Self::Up => address.wrapping_add(bytes),
            Self::Down => address.wrapping_sub(bytes),
            Self::Fixed | Self::Prohibited => address,
        }
    }
}

macro_rules! prints_as {
    ($($field:ty { $($value:ident => $text:literal,)* })*) => {$(
        impl fmt::Display for $field {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(match self { $(Self::$value => $text,)* })
            }
        }
    )*};
}

prints_as! {
    DmaError {
        Configuration => "impossible settings",
        Timing => "started or changed while busy, or CSR not cleared",
        OddMemoryAddress => "odd address in MAR",
        OddDeviceAddress => "odd address in DAR",
        OddBaseAddress => "odd address in BAR",
        MemoryBusError => "bus error at MAR",
        DeviceBusError => "bus error at DAR",
        BaseBusError => "bus error at BAR",
        MemoryCount => "MTC is 0",
        BaseCount => "BTC is 0",
        Aborted => "aborted by the program",
    }
    OperandSize {
        PackedByte => "packed bytes",
        Word => "words",
        Long => "long words",
        Byte => "bytes",
    }
    Chaining {
        None => "no chain",
        Prohibited => "prohibited chain",
        Array => "array chain",
        Linked => "linked chain",
    }
    Pacing {
        LimitedRate => "limited rate",
        FullRate => "full rate",
        OnRequest => "on request",
        FirstAtOnce => "first at once",
    }
    Counting {
        Fixed => "is fixed",
        Up => "counts up",
        Down => "counts down",
        Prohibited => "is prohibited",
    }
}
