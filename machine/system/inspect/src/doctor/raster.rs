//! The check of raster interrupts that come too late for their rows, or not at all.

use x4k_console::cpu::BusWidth;
use x4k_console::{Console, Event, EventKind};
use x4k_video::{Position, Timing};

use super::interrupts::vector_of;
use super::{Code, Finding};
use crate::place::{Place, responsible_address};
use crate::registers::{canonical, mfp_address};

const RASTER_CHANNEL: u32 = 14;
const RASTER_LINE: u32 = 0xE8_0012;
const ACTIVE_EDGE: usize = 1;
const RASTER_PIN: u8 = 1 << 6;
/// Events do not say when a handler returns. A write this many lines after its interrupt is taken
/// to be the main program's, which may well ask for a line of the next frame.
const LONGEST_HANDLER: u16 = 8;

#[derive(Clone, Default)]
pub(super) struct RasterWatch {
    /// R09, and the write that set it.
    asked: Option<(u16, Event)>,
}

impl RasterWatch {
    pub fn check(&mut self, console: &Console) -> Option<Finding> {
        let timing = console.chips().video.timing();
        let raster = vector_of(console, RASTER_CHANNEL);
        // On the rising edge, the interrupt comes as its line ends.
        let edge = console.peek(mfp_address(ACTIVE_EDGE)).unwrap_or_default();
        let delay = u16::from(edge & RASTER_PIN != 0);
        let (mut finding, mut serving) = (None, None);
        for event in console.events() {
            let now = counted_line(&timing, event.beam);
            match event.kind {
                EventKind::Interrupt(vector) if vector == raster => {
                    serving = self.asked.map(|(line, _)| (line, now));
                    if let Some((line, request)) = self.asked
                        && now > line + delay
                        && let Some(row) = timing.row_of_line(line + 1)
                    {
                        let lines = now - line - delay;
                        finding.get_or_insert_with(|| late(console, &request, event, row, lines));
                    }
                }
                EventKind::Write {
                    address,
                    width: BusWidth::Word,
                    value,
                } if canonical(address) == RASTER_LINE => {
                    let line = value & 0x3FF;
                    if let Some((served, began)) = serving.take()
                        && now <= began + LONGEST_HANDLER
                        && (served + 1..=now.max(served + 1)).contains(&line)
                        && let Some(row) = timing.row_of_line(line + 1)
                    {
                        finding.get_or_insert_with(|| skipped(console, event, row, line > now));
                    }
                    self.asked = Some((line, *event));
                }
                _ => {}
            }
        }
        finding
    }
}

/// The line that the CRTC compares with R09, which changes as the front porch begins.
fn counted_line(timing: &Timing, beam: Position) -> u16 {
    let across = timing.horizontal().as_swept();
    let is_in_porch = i32::from(beam.dot) >= (across.total() - across.front_porch) * 8;
    beam.line + u16::from(is_in_porch)
}

/// A handler's last call is a jump, which leaves no trace of it. Then the handler itself will do.
fn place_of(console: &Console, event: &Event) -> Place {
    let handler = (console.firmware().debug.symbol_named("handlers::RASTER"))
        .and_then(|variable| console.peek_long(variable.address));
    let is_in_program = |address: &u32| console.layout().program.contains(address);
    match handler.filter(is_in_program) {
        Some(handler) if !is_in_program(&responsible_address(event)) => Place::at(console, handler),
        _ => Place::of_event(console, event),
    }
}

fn skipped(console: &Console, request: &Event, row: u32, is_next_line: bool) -> Finding {
    let timing = console.chips().video.timing();
    let why = match is_next_line {
        true => "on the very next line, where the raster signal has no edge to give one",
        false => "after the beam has passed it",
    };
    let message = format!(
        "A raster handler asks for its next interrupt, at row {row}, {why}. \
         That row and those after it are missed until the next frame."
    );
    let fix = format!(
        "Ask for a row at least two lines further down, and in time: a line lasts {:.0} clocks, and taking the interrupt is some of them. For a \
         scroll position or a colour on each row, use the SDK's `rows` tables.",
        timing.line_clocks()
    );
    Finding::warning(Code::RasterRowsMissed, message, fix).at(Some(place_of(console, request)))
}

fn late(console: &Console, request: &Event, taken: &Event, row: u32, lines: u16) -> Finding {
    let message = format!(
        "The raster interrupt for row {row} is taken {lines} {} late, so its changes miss that \
         row. Interrupts were masked, or another handler was running.",
        if lines == 1 { "line" } else { "lines" }
    );
    let fix = format!(
        "Keep `without_interrupts`, `Shared::update` and timer handlers under {:.0} clocks.",
        console.chips().video.timing().line_clocks()
    );
    let is_in_program = console
        .layout()
        .program
        .contains(&taken.instruction_address);
    let culprit = if is_in_program { taken } else { request };
    Finding::warning(Code::RasterRowsMissed, message, fix).at(Some(place_of(console, culprit)))
}
