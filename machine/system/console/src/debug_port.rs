//! The console's own registers, at `$EC0000`, which no X68000 has.

use std::io::Write;

use serde::{Deserialize, Serialize};
use x4k_cpu::BusWidth;

const TRACE_HIGH: u32 = 0x0;
const TRACE_LOW: u32 = 0x2;
const EXIT: u32 = 0x4;
const CHARACTER: u32 = 0x6;
const SEED_HIGH: u32 = 0x8;
const SEED_LOW: u32 = 0xa;
const TYPING: u32 = 0xc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DebugPort {
    /// A long word arrives in halves, and some instructions write the low one first.
    trace_halves: [Option<u16>; 2],
    pub seed: u32,
    pub reads_typed_text: bool,
    pub exit_status: Option<u16>,
}

impl DebugPort {
    pub fn new(seed: u32) -> Self {
        Self {
            trace_halves: [None; 2],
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

    pub fn write(&mut self, offset: u32, width: BusWidth, value: u16, output: &mut Vec<u8>) {
        match (offset & !1, width) {
            (TRACE_HIGH, BusWidth::Word) => self.trace_halves[0] = Some(value),
            (TRACE_LOW, BusWidth::Word) => self.trace_halves[1] = Some(value),
            (EXIT, BusWidth::Word) => self.exit_status = Some(value),
            (CHARACTER, _) => output.push(value as u8),
            (TYPING, _) => self.reads_typed_text = value & 1 != 0,
            _ => {}
        }
        if let [Some(high), Some(low)] = self.trace_halves {
            writeln!(output, "{high:04x}{low:04x}").expect("writing to memory cannot fail");
            self.trace_halves = [None; 2];
        }
    }
}
