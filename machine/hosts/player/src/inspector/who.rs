//! How the pages show who wrote something.

use std::ops::Range;

use x4k_console::Console;
use x4k_inspect::{Answer, Break, Inquiry, Place, Subject, Trigger};
use x4k_settings::Key;

use super::action::Action;
use super::state::State;
use super::widgets::{BLUE, GAP, PANEL_TRIM, ROW_HEIGHT, Ui};
use crate::ui::{Font, Rect, colour};

/// That of [`rows`].
pub const HEIGHT: i32 = 2 * (ROW_HEIGHT + 2);

/// As `view.rs:52`.
pub fn short(place: &Place) -> String {
    match (&place.file, place.line, &place.function) {
        (Some(file), Some(line), _) => format!("{}:{line}", file.trim_start_matches("src/")),
        (.., Some(function)) => format!("{function} ${:06X}", place.address),
        _ => format!("${:06X}", place.address),
    }
}

/// Turns to the Code page.
pub fn show(place: &Place) -> Action {
    match (&place.file, place.line) {
        (Some(file), Some(line)) => Action::ShowLine(file.clone(), line, place.address),
        _ => Action::ShowCode(place.address),
    }
}

/// When it was written, and how.
pub fn circumstances(answer: Answer) -> String {
    match answer {
        Answer::Direct(write, _) => format!("in frame {}", write.frame),
        Answer::Deferred(write, _) => {
            format!("deferred, in frame {}", write.frame)
        }
        Answer::Unasked(write) if write.instruction.is_none() => {
            format!("by DMA, in frame {}", write.frame)
        }
        Answer::Unasked(write) => format!("by the firmware for itself, in frame {}", write.frame),
        Answer::NotWritten => "not since the run began or was last edited".to_owned(),
        _ => "searching the past...".to_owned(),
    }
}

/// A word or two, for the end of a table's row. It is cut off the right of `row`.
pub fn cell(ui: &mut Ui, row: &mut Rect, inquiry: &Inquiry, index: usize, console: &Console) {
    let place = inquiry
        .answer(index)
        .requester()
        .map(|it| Place::at(console, it));
    let (ink, text) = match (&place, inquiry.answer(index)) {
        (Some(place), _) => (BLUE, short(place)),
        (_, Answer::Unasked(write)) => (
            colour::DIM,
            write.instruction.map_or("DMA", |_| "firmware").to_owned(),
        ),
        (_, Answer::NotWritten) => return,
        _ => (colour::LINE, "...".to_owned()),
    };
    let area = row.cut_right(Font::SMALL.width_of(&text) + GAP);
    ui.canvas.text_centred(area, Font::SMALL, ink, &text);
    if let Some(place) = place {
        ui.link(area, show(&place));
    }
}

/// A line, and the calls that led to it.
pub fn chain(ui: &mut Ui, mut row: Rect, places: &[Place]) {
    for (number, place) in places.iter().enumerate() {
        if number != 0 {
            ui.words(&mut row, colour::DIM, "from");
        }
        let link = ui.words(&mut row, BLUE, &short(place));
        ui.link(link, show(place));
        if let (0, Some(_), Some(function)) = (number, &place.file, &place.function) {
            ui.words(&mut row, colour::TEXT, &format!("in {function}"));
        }
    }
}

/// The line and the calls that led to it, and under them its text. Cuts [`HEIGHT`] off `area`, and
/// returns the action that shows the line.
pub fn rows(
    ui: &mut Ui,
    area: &mut Rect,
    inquiry: &Inquiry,
    index: usize,
    console: &Console,
) -> Option<Action> {
    let (places, row) = (inquiry.places(index, console), area.cut_top(HEIGHT / 2));
    let (mut below, when) = (
        area.cut_top(HEIGHT / 2),
        circumstances(inquiry.answer(index)),
    );
    let Some(first) = places.first() else {
        ui.text(row, colour::DIM, &when);
        return None;
    };
    chain(ui, row, &places);
    ui.words(
        &mut below,
        colour::ACCENT,
        first.source.as_deref().unwrap_or(""),
    );
    ui.canvas.text_right(below, Font::SMALL, colour::DIM, &when);
    Some(show(first))
}

/// Binds K to a breakpoint on these bytes, and Y to running back to their last write.
pub fn bind_keys(ui: &mut Ui, write: Break) {
    ui.on_key(Key::K, Action::ToggleBreak(write.clone()));
    ui.on_key(Key::Y, Action::RunBack(vec![write]));
}

/// A panel on the last write to what the page has chosen. It is cut off the bottom of `area`.
pub fn panel(
    ui: &mut Ui,
    area: &mut Rect,
    name: &str,
    bytes: Range<u32>,
    console: &Console,
    state: &mut State,
) {
    let panel = area.cut_bottom(PANEL_TRIM + HEIGHT);
    area.cut_bottom(GAP);
    let write = Break::from(Trigger::Write(bytes.clone())).named(name);
    let label = "Y: run back to it";
    let mut top = panel.inset(6, 6).cut_top(22);
    let mut button = top.cut_right(Font::SMALL.width_of(label) + 18);
    let mut inside = ui.panel(panel, "Last write to", "");
    top.cut_left(Font::BOLD.width_of("Last write to ") + 4);
    ui.canvas.text(top, Font::BOLD, BLUE, name);
    ui.button(
        &mut button,
        label,
        false,
        Action::RunBack(vec![write.clone()]),
    );
    bind_keys(ui, write);
    let inquiry = (state.inquiries).ask(&[Subject::Bytes(bytes)], console, state.is_paused);
    rows(ui, &mut inside, inquiry, 0, console);
}
