//! The frame's register writes and interrupts, each where the beam was.

use x4k_console::cpu::BusWidth;
use x4k_console::video::address;
use x4k_console::{Console, Event, EventKind};
use x4k_inspect::registers::{self, canonical, channel_name, name_at};
use x4k_inspect::{Answer, Inquiry, Place, Subject, Trigger};
use x4k_settings::Key;

use super::raster::Raster;
use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::who;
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
    let height = (area.height * 11 / 20).max(PANEL_TRIM);
    let top = take_top(&mut area, height);
    let is_shown = |event: &&Event| state.hidden_events >> kind_of(event) & 1 == 0;
    let events = Vec::from_iter(console.events().iter().filter(is_shown).copied());
    list(ui, area, &events, console, state);

    let mut inside = ui.panel(top, "Event map", "from the start of sync, across and down");
    legend(ui, inside.cut_right(160), console, state.hidden_events);
    inside.cut_right(GAP);

    let raster = Raster::draw(ui, inside.inset(0, 4), console, state);
    ui.canvas.tint(raster.view, colour::BACKGROUND, 96);
    ui.canvas.tint(raster.picture, 0, 64);
    for set in state.debugger.breaks() {
        if let Trigger::ScanLine(line) = set.trigger {
            raster.mark_line(ui, line, colour::BAD);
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
            Action::ToggleBreak(Trigger::ScanLine(line as u16).into()),
        );
    }
}

/// A click hides a kind or shows it again, and a right click shows it alone.
fn legend(ui: &mut Ui, mut area: Rect, console: &Console, hidden: u8) {
    let alone = |kind: usize| Action::HideEvents(if kind < KINDS.len() { !(1 << kind) } else { 0 });
    for (kind, (name, ink)) in KINDS.into_iter().enumerate() {
        let count = (console.events().iter())
            .filter(|it| kind_of(it) == kind)
            .count();
        let mut row = area.cut_top(ROW_HEIGHT + 4);
        ui.link(row, Action::HideEvents(hidden ^ 1 << kind));
        ui.on_right_click(row, alone(kind));
        let (swatch, is_shown) = (row.cut_left(16).centred(9, 9), hidden >> kind & 1 == 0);
        ui.canvas.outline(swatch, if is_shown { 5 } else { 1 }, ink);
        let ink = if is_shown { colour::TEXT } else { colour::LINE };
        ui.text(row, ink, &format!("{name:14}{count:5}"));
    }
    area.cut_top(GAP);
    if hidden != 0 {
        ui.button(
            &mut area.cut_top(ROW_HEIGHT + 5),
            "Show all",
            false,
            Action::HideEvents(0),
        );
    }
    let shown = (0..KINDS.len())
        .find(|kind| hidden == !(1 << kind))
        .unwrap_or(KINDS.len());
    ui.on_key(Key::Right, alone((shown + 1) % (KINDS.len() + 1)));
    ui.on_key(Key::Left, alone((shown + KINDS.len()) % (KINDS.len() + 1)));
}

fn list(ui: &mut Ui, area: Rect, events: &[Event], console: &Console, state: &mut State) {
    let remark = match state.is_paused {
        true => "line, dot, what happened, and the line that asked for it",
        false => "pause to see which lines the firmware writes for",
    };
    let mut inside = ui.panel(area, &format!("{} events", events.len()), remark);
    let mut details = inside.cut_bottom(who::HEIGHT + 2);
    let rows = ui.list(inside, events.len(), state.cursor());
    let (first, chosen) = (state.cursor().top, state.cursor().row);
    let frame = state.record.frame_of_events(console);
    let subjects = Vec::from_iter(
        rows.iter()
            .map(|(index, _)| Subject::Event(events[*index], frame)),
    );
    // A running game's events are gone before a search could end.
    let unsearched = Inquiry::new(&subjects, console.clock(), console);
    let inquiry = match state.is_paused {
        true => state
            .inquiries
            .ask_before(&subjects, console.clock(), console),
        false => &unsearched,
    };
    for (index, mut row) in rows {
        let (event, answer) = (&events[index], inquiry.answer(index - first));
        let address = answer.requester().unwrap_or(event.instruction_address);
        let place = Place::at(console, address);
        let beam = format!("{:4} {:4}", event.beam.line, event.beam.dot);
        ui.cell(&mut row, 11, colour::DIM, &beam);
        ui.cell(
            &mut row,
            40,
            KINDS[kind_of(event)].1,
            &describe(event, console),
        );
        let (ink, text) = match (answer, &place.function) {
            (Answer::Direct(..) | Answer::Deferred(..), _) | (_, None) => {
                (colour::TEXT, place.to_string())
            }
            (_, Some(function)) => (colour::DIM, format!("firmware: {function}")),
        };
        ui.text(row, ink, &text);
        ui.link(row, who::show(&place));
        if index != chosen {
            continue;
        }
        ui.on_key(Key::Enter, who::show(&place));
        if let EventKind::Write { address, .. } = event.kind {
            who::bind_keys(ui, Trigger::write_to_word(canonical(address)).into());
            if state.is_paused {
                who::rows(ui, &mut details, inquiry, index - first, console);
            }
        }
    }
}
