//! The frame's register writes and interrupts, each where the beam was.

use x4k_console::cpu::BusWidth;
use x4k_console::video::address;
use x4k_console::{Console, Event, EventKind};
use x4k_inspect::registers::{self, canonical, channel_name, name_at};
use x4k_inspect::{Breakpoint, Place};
use x4k_settings::Key;

use super::raster::Raster;
use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, PINK, ROW_HEIGHT, Ui, VIOLET, take_top};
use crate::ui::{Rect, colour};

/// Each kind of event, and its colour.
const KINDS: [(&str, u32); 7] = [
    ("interrupt", colour::BAD),
    ("CRTC", colour::ACCENT),
    ("colour, mixer", PINK),
    ("sprite", colour::GOOD),
    ("BG, pattern", BLUE),
    ("sound", VIOLET),
    ("other", colour::TEXT),
];

/// An index into [`KINDS`].
fn kind_of(event: &Event) -> usize {
    let EventKind::Write { address, .. } = event.kind else {
        return 0;
    };
    match canonical(address) {
        address::CRTC..address::GRAPHIC_PALETTE | registers::HRL_PORT => 1,
        address::GRAPHIC_PALETTE..=address::CONTROLLER_ENABLE | registers::CONTRAST_PORT => 2,
        address::SPRITE_TABLE..address::BG_SCROLL => 3,
        address::BG_SCROLL.. => 4,
        registers::FM_ADDRESS_PORT
        | registers::FM_DATA_PORT
        | registers::ADPCM_COMMAND_PORT
        | registers::ADPCM_DATA_PORT => 5,
        _ => 6,
    }
}

fn describe(event: &Event, console: &Console) -> String {
    match event.kind {
        EventKind::Write {
            address,
            width,
            value,
        } => match width {
            BusWidth::Byte => format!("{} = ${:02X}", name_at(address), value as u8),
            BusWidth::Word => format!("{} = ${value:04X}", name_at(address)),
        },
        EventKind::Interrupt(vector) => {
            let vector_register = console.peek(registers::mfp_address(11));
            if vector_register.is_some_and(|base| base >> 4 == vector.0 >> 4) {
                format!("{} interrupt", channel_name(vector.0.into()))
            } else {
                vector.to_string()
            }
        }
        other => format!("{other:?}"),
    }
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let height = (area.height * 3 / 5).max(PANEL_TRIM);
    let top = take_top(&mut area, height);
    list(ui, area, console, state);

    let events = console.events();
    let mut inside = ui.panel(top, "Event map", "from the start of sync, across and down");
    let mut legend = inside.cut_right(160);
    inside.cut_right(GAP);
    for (kind, (name, ink)) in KINDS.into_iter().enumerate() {
        let count = events.iter().filter(|event| kind_of(event) == kind).count();
        let mut row = legend.cut_top(ROW_HEIGHT + 4);
        ui.canvas.fill(row.cut_left(16).centred(7, 7), ink);
        ui.text(row, colour::TEXT, &format!("{name:14}{count:5}"));
    }

    let raster = Raster::draw(ui, inside.inset(0, 4), console, state);
    ui.canvas.tint(raster.view, colour::BACKGROUND, 96);
    ui.canvas.tint(raster.picture, 0, 64);
    for breakpoint in state.control.breakpoints() {
        if let Breakpoint::ScanLine(line) = breakpoint {
            raster.mark_line(ui, *line, colour::BAD);
        }
    }
    raster.mark_beam(ui, console.beam());
    for (index, event) in events.iter().enumerate() {
        let spot = raster.spot(event.beam, 4).intersection(raster.view);
        ui.canvas.fill(spot, KINDS[kind_of(event)].1);
        ui.on_click(spot.inset(-2, -2), Action::Row(index));
    }
    if let Some(event) = events.get(state.cursor().row) {
        ui.outline_within(raster.spot(event.beam, 14), raster.view, 2, colour::TEXT);
    }
    let lines = raster.size.1.max(1);
    for line in 0..lines {
        let y = raster.view.y + line * raster.view.height / lines;
        let strip = Rect::new(
            raster.view.x,
            y,
            raster.view.width,
            raster.view.height / lines + 1,
        );
        ui.on_right_click(
            strip,
            Action::ToggleBreakpoint(Breakpoint::ScanLine(line as u16)),
        );
    }
}

fn list(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let events = console.events();
    let title = format!("{} events", events.len());
    let mut inside = ui.panel(
        area,
        &title,
        "line, dot, what happened, and the code that did it",
    );
    let mut source = inside.cut_bottom(ROW_HEIGHT + 4);
    for (index, mut row) in ui.list(inside, events.len(), state.cursor()) {
        let (event, place) = (&events[index], Place::of_event(console, &events[index]));
        let beam = format!("{:4} {:4}", event.beam.line, event.beam.dot);
        ui.cell(&mut row, 11, colour::DIM, &beam);
        ui.cell(
            &mut row,
            40,
            KINDS[kind_of(event)].1,
            &describe(event, console),
        );
        ui.text(row, colour::TEXT, &place.to_string());
        ui.link(row, Action::ShowCode(place.address));
        if index == state.cursor().row {
            ui.cell(&mut source, 11, colour::DIM, "   source");
            ui.text(
                source,
                colour::ACCENT,
                place.source.as_deref().unwrap_or("none"),
            );
            ui.on_key(Key::Enter, Action::ShowCode(place.address));
            if let EventKind::Write { address, .. } = event.kind {
                let breakpoint = Breakpoint::Write(canonical(address));
                ui.on_key(Key::K, Action::ToggleBreakpoint(breakpoint));
            }
        }
    }
}
