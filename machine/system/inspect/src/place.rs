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
        let debug = console.debug_info_at(address);
        let origin = debug.row_at(address).and_then(|row| row.origin);
        let positions = || {
            origin
                .into_iter()
                .flat_map(|origin| debug.sources.positions(origin))
        };
        let is_authors = |position: &Position| {
            console.layout().program.contains(&address) && !position.file.is_library
        };
        let position = positions().find(is_authors).or_else(|| positions().last());
        let symbol = || Some(debug.symbol_at(address)?.name.as_str());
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
