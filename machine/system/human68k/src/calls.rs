//! The tables of calls, by family and number.

use std::sync::LazyLock;

use crate::machine::Machine;
use crate::{crash, dos, fpack, frames, iocs, opmdrv, shell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Iocs,
    Dos,
    Fpack,
    /// What the ROM's own code asks of the host.
    Service,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(pub Family, pub u8);

/// Any end to a call but a plain result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusual {
    /// A negative result.
    Error(i32),
    /// We lack the call, or this mode of it.
    Missing(Option<u16>),
    /// Tries again after the next interrupt.
    Wait,
    /// Lets time pass, and goes on with this as [`Machine::progress`].
    Unfinished(u32),
    /// It has set the program counter, and any result.
    Jumped,
    Exit(u16),
}

/// What goes into d0.
pub type Outcome = Result<u32, Unusual>;
pub type Handler = fn(&mut Machine) -> Outcome;
/// Each handler follows the calls that it serves, as pairs of a hexadecimal number and a name.
pub type Calls = &'static [(&'static str, Handler)];

pub const FAILED: Unusual = Unusual::Error(-1);

#[derive(Clone, Copy, Default)]
struct Slot {
    name: Option<&'static str>,
    handler: Option<Handler>,
}

fn numbered(list: &'static str) -> impl Iterator<Item = (usize, &'static str)> {
    let mut words = list.split_whitespace();
    std::iter::from_fn(move || {
        let number = usize::from_str_radix(words.next()?, 16).expect("a call's number");
        Some((number, words.next().expect("a call's name")))
    })
}

fn table(groups: &[Calls], lacking: &'static str) -> [Slot; 256] {
    let mut table = [Slot::default(); 256];
    let served = groups.iter().copied().flatten();
    let served = served.map(|&(list, handler)| (list, Some(handler)));
    for (list, handler) in served.chain([(lacking, None)]) {
        for (number, name) in numbered(list) {
            assert!(table[number].name.is_none(), "{name}'s number is taken");
            let name = Some(name);
            table[number] = Slot { name, handler };
        }
    }
    table
}

static TABLES: LazyLock<[[Slot; 256]; 4]> = LazyLock::new(|| {
    [
        table(iocs::CALLS, iocs::LACKING),
        table(dos::CALLS, dos::LACKING),
        table(fpack::CALLS, ""),
        table(&[SERVICES], ""),
    ]
});

/// In the order of [`SERVICES`].
#[derive(Clone, Copy)]
pub enum Service {
    LineF,
    Unhandled,
    Shell,
    KeyByte,
    MouseByte,
    PollMouse,
    Blink,
    Minute,
    AdpcmDone,
    DmaDone,
    DeviceDone,
    MusicTick,
}

const SERVICES: Calls = &[
    ("0 line_f", frames::enter_line_f),
    ("1 unhandled_exception", crash::unhandled_exception),
    ("2 shell", shell::resume),
    ("3 key_received", iocs::keyboard::receive),
    ("4 mouse_received", iocs::mouse::receive),
    ("5 poll_mouse", iocs::mouse::poll),
    ("6 blink_cursor", iocs::console::blink),
    ("7 count_minute", iocs::clock::count_minute),
    ("8 adpcm_done", iocs::sound::finish),
    ("9 dma_done", iocs::dma::finish),
    ("A device_done", dos::devices::finish),
    ("B music_tick", opmdrv::tick),
];

impl From<Service> for CallId {
    fn from(service: Service) -> Self {
        Self(Family::Service, service as u8)
    }
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Iocs, Self::Dos, Self::Fpack, Self::Service];

    pub fn calls(self) -> impl Iterator<Item = CallId> {
        (0..=255).map(move |number| CallId(self, number))
    }
}

impl CallId {
    fn slot(self) -> Slot {
        TABLES[self.0 as usize][usize::from(self.1)]
    }

    pub fn name(self) -> Option<&'static str> {
        self.slot().name
    }

    pub fn handler(self) -> Option<Handler> {
        self.slot().handler
    }

    /// An IOCS call's number, or another's opcode.
    pub fn code(self) -> u16 {
        u16::from(self.1)
            | match self.0 {
                Family::Dos => 0xff00,
                Family::Fpack => 0xfe00,
                Family::Iocs | Family::Service => 0,
            }
    }
}

impl std::fmt::Display for CallId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let family = ["IOCS", "DOS", "FPACK", "system"][self.0 as usize];
        write!(f, "{family} call ${:02X}", self.code())?;
        self.name().map_or(Ok(()), |name| write!(f, " ({name})"))
    }
}

/// The IOCS numbers and the DOS and FPACK opcodes that are answered, with their names.
pub fn implemented_calls() -> impl Iterator<Item = (u16, &'static str)> {
    [Family::Iocs, Family::Dos, Family::Fpack]
        .into_iter()
        .flat_map(Family::calls)
        .filter_map(|call| call.handler().and(Some((call.code(), call.name()?))))
}
