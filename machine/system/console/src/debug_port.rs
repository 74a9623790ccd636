//! The console's own registers, at `$EC0000`, which no X68000 has.

use std::io::Write;

use serde::{Deserialize, Serialize};
use x4k_cart::debug::{Reader, Unreadable};
use x4k_cpu::{BusWidth, Memory, Permissions};

use crate::board::Board;

const TRACE_HIGH: u32 = 0x0;
const TRACE_LOW: u32 = 0x2;
const EXIT: u32 = 0x4;
const CHARACTER: u32 = 0x6;
const SEED_HIGH: u32 = 0x8;
const SEED_LOW: u32 = 0xa;
const TYPING: u32 = 0xc;
const MESSAGE_HIGH: u32 = 0x10;
const MESSAGE_LOW: u32 = 0x12;

/// A message is one write and may be long, so a frame's are left out from this much output on.
const MAX_FRAME_OUTPUT: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DebugPort {
    /// A long word arrives in halves, and some instructions write the low one first.
    trace_halves: [Option<u16>; 2],
    /// One instruction writes both, so no state is saved between them.
    #[serde(skip)]
    message_halves: [Option<u16>; 2],
    pub seed: u32,
    pub reads_typed_text: bool,
    pub exit_status: Option<u16>,
}

impl DebugPort {
    pub fn new(seed: u32) -> Self {
        Self {
            trace_halves: [None; 2],
            message_halves: [None; 2],
            seed,
            reads_typed_text: false,
            exit_status: None,
        }
    }

    pub fn read_word(&self, offset: u32) -> u16 {
        match offset & !1 {
            SEED_HIGH => (self.seed >> 16) as u16,
            SEED_LOW => self.seed as u16,
            TYPING => self.reads_typed_text.into(),
            _ => 0,
        }
    }

    /// Gives the address of a message's record, once that has been written.
    pub fn write(
        &mut self,
        offset: u32,
        width: BusWidth,
        value: u16,
        output: &mut Vec<u8>,
    ) -> Option<u32> {
        match (offset & !1, width) {
            (TRACE_HIGH, BusWidth::Word) => self.trace_halves[0] = Some(value),
            (TRACE_LOW, BusWidth::Word) => self.trace_halves[1] = Some(value),
            (MESSAGE_HIGH, BusWidth::Word) => self.message_halves[0] = Some(value),
            (MESSAGE_LOW, BusWidth::Word) => self.message_halves[1] = Some(value),
            (EXIT, BusWidth::Word) => self.exit_status = Some(value),
            (CHARACTER, _) => output.push(value as u8),
            (TYPING, _) => self.reads_typed_text = value & 1 != 0,
            _ => {}
        }
        if let [Some(high), Some(low)] = self.trace_halves {
            writeln!(output, "{high:04x}{low:04x}").expect("writing to memory cannot fail");
            self.trace_halves = [None; 2];
        }
        let (high, low) = self.message_halves[0].zip(self.message_halves[1])?;
        self.message_halves = [None; 2];
        Some(u32::from(high) << 16 | u32::from(low))
    }
}

impl Board {
    /// Reads the program's values. It sees memory alone, and no chip.
    pub(crate) fn read_values<T>(&self, memory: &Memory, read: impl FnOnce(Reader) -> T) -> T {
        let byte = |address| {
            let permissions = self.map.page(address, None).permissions;
            let is_mapped = permissions.contains(Permissions::READ);
            (is_mapped.then(|| memory.byte(address))).ok_or(Unreadable::Unmapped)
        };
        read(Reader {
            tables: &self.variables,
            memory: &byte,
        })
    }

    #[cold]
    pub(crate) fn print_message(&mut self, memory: &Memory, record: u32) {
        if self.debug_output.len() < MAX_FRAME_OUTPUT {
            let text = self.read_values(memory, |reader| reader.message(record));
            self.debug_output.extend(text.unwrap_or_default().bytes());
        }
    }
}
