//! Where in a program something happened.

use std::fmt;

use serde::Serialize;
use x4k_cart::debug::Position;
use x4k_cart::printable;
use x4k_console::{Console, Event};

/// An instruction, with as much of its source as the cartridge carries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub address: u32,
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of the line.
    pub source: Option<String>,
}

impl Place {
    /// Code inlined from a library, and all inlined firmware, is given the line that called it.
    pub fn at(console: &Console, address: u32) -> Self {
        let position = reported_positions(console, address).first().copied();
        Self::of_position(console, address, position)
    }

    /// [`Self::at`], and then each of the author's calls that it was inlined into.
    pub(crate) fn with_inliners(console: &Console, address: u32) -> Vec<Self> {
        let inliners = reported_positions(console, address).into_iter().skip(1);
        let inliners = inliners.map(|it| Self::of_position(console, address, Some(it)));
        std::iter::once(Self::at(console, address))
            .chain(inliners)
            .collect()
    }

    /// The next instruction, and then the calls that led to it, the author's inlined ones too.
    pub fn calls(console: &Console) -> Vec<Self> {
        let sites = console.call_sites();
        (sites.flat_map(|(address, _)| Self::with_inliners(console, address))).collect()
    }

    pub(crate) fn of_position(console: &Console, address: u32, position: Option<Position>) -> Self {
        let symbol = || {
            Some(
                console
                    .debug_info_at(address)
                    .symbol_at(address)?
                    .name
                    .as_str(),
            )
        };
        Self {
            address,
            function: position
                .map(|position| position.function)
                .or_else(symbol)
                .map(str::to_owned),
            file: position.map(|position| position.file.path.clone()),
            line: position.map(|position| position.line),
            source: position
                .and_then(|position| position.text())
                .map(|text| text.trim().to_owned()),
        }
    }

    /// The program's line behind an event, even if the firmware did the work.
    pub fn of_event(console: &Console, event: &Event) -> Self {
        Self::at(console, responsible_address(event))
    }

    /// The program's line that is running, or that called the firmware.
    pub fn running(console: &Console) -> Option<Self> {
        let mut addresses = console.backtrace().into_iter().map(|frame| frame.address);
        Some(Self::at(
            console,
            addresses.find(|address| console.layout().program.contains(address))?,
        ))
    }
}

/// The author's own, innermost first, or else the outermost of all.
fn reported_positions(console: &Console, address: u32) -> Vec<Position<'_>> {
    let debug = console.debug_info_at(address);
    let origin = debug.row_at(address).and_then(|row| row.origin);
    let mut positions = Vec::from_iter(
        origin
            .into_iter()
            .flat_map(|it| debug.sources.positions(it)),
    );
    let outermost = positions.last().copied();
    positions.retain(|it| console.layout().program.contains(&address) && !it.file.is_library);
    positions.extend(outermost.filter(|_| positions.is_empty()));
    positions
}

pub(crate) fn responsible_address(event: &Event) -> u32 {
    event.caller.unwrap_or(event.instruction_address)
}

/// Safe for a terminal.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}", printable(file))?,
            _ => write!(f, "${:06X}", self.address)?,
        }
        self.function
            .iter()
            .try_for_each(|function| write!(f, " in {}", printable(function)))
    }
}
