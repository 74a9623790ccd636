//! The CRTC: its timing to scale, its registers, and those as source code.

use x4k_console::Console;
use x4k_inspect::mode::{Language, Monitor};
use x4k_inspect::registers;
use x4k_settings::Key;

use super::raster::{BACK_PORCH, FRONT_PORCH, Raster, SYNC};
use super::registers::{Access, table};
use super::syntax;
use crate::inspector::action::{Action, Order};
use crate::inspector::question::Question;
use crate::inspector::state::State;
use crate::inspector::widgets::{
    BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_left, take_top,
};
use crate::ui::{Font, Rect, colour};

/// What the figures and the buttons beside the diagram need.
const RATES_WIDTH: i32 = 470;
/// Each with its name, and the ending of its files.
const LANGUAGES: [(Language, &str, &str); 4] = [
    (Language::Sdk, "Rust with the SDK", "rs"),
    (Language::Rust, "Rust", "rs"),
    (Language::C, "C", "c"),
    (Language::Assembly, "Assembly", "s"),
];

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let rows = registers::crtc(console);
    let table_height = PANEL_TRIM + rows.len() as i32 * ROW_HEIGHT;
    let height = (area.height - table_height - GAP).max(190);
    let mut top = take_top(&mut area, height);
    ui.canvas.fill(top, colour::PANEL);
    top = top.inset(10, 10);
    let width = (top.width - RATES_WIDTH).min(360);
    let raster = Raster::draw(ui, take_left(&mut top, width), console, state);
    raster.mark_beam(ui, console.beam());
    top.cut_left(GAP);
    rates(ui, top, console);

    let mut buttons = top.cut_right(102).cut_bottom(2 * BUTTON_HEIGHT + GAP);
    let export = state
        .export
        .map_or(Action::Export(Language::Sdk), |_| Action::Cancel);
    for (key, label, is_lit, action) in [
        (Key::G, "G: new mode", false, Action::Ask(Question::Mode)),
        (Key::P, "P: export  ", state.export.is_some(), export),
    ] {
        ui.key_button(
            &mut take_top(&mut buttons, BUTTON_HEIGHT),
            key,
            label,
            is_lit,
            action,
        );
    }
    match state.export {
        Some(language) => listing(ui, area, language, console, state),
        None => {
            let inside = ui.panel(area, "CRTC", "");
            table(ui, inside, &rows, Access::Edit, console, state);
        }
    }
}

fn listing(ui: &mut Ui, area: Rect, language: Language, console: &Console, state: &mut State) {
    let mut inside = ui.panel(area, "Export", "the present mode, then your other edits");
    let (mut row, text) = (
        take_top(&mut inside, BUTTON_HEIGHT),
        state.edits.listing(console, language),
    );
    let chosen = LANGUAGES
        .iter()
        .position(|it| it.0 == language)
        .unwrap_or(0);
    for (other, name, _) in LANGUAGES {
        ui.button(&mut row, name, other == language, Action::Export(other));
    }
    for (key, count) in [(Key::Right, 1), (Key::Left, LANGUAGES.len() - 1)] {
        ui.on_key(
            key,
            Action::Export(LANGUAGES[(chosen + count) % LANGUAGES.len()].0),
        );
    }
    row.cut_left(GAP);
    let save = Action::Order(Order::Save(text.clone(), LANGUAGES[chosen].2));
    ui.key_button(&mut row, Key::Enter, "Enter: save as a file", false, save);
    let lines = Vec::from_iter(text.lines());
    for (index, row) in ui.list(inside, lines.len(), state.cursor()) {
        match language {
            Language::Sdk | Language::Rust => syntax::draw(ui, row, lines[index]),
            _ => ui.text(row, colour::TEXT, lines[index]),
        }
    }
}

fn rates(ui: &mut Ui, mut area: Rect, console: &Console) {
    let timing = console.chips().video.timing();
    let mut top = area.cut_top(34);
    let size = format!("{}x{}", timing.width(), timing.height());
    let title = top.cut_left(Font::TITLE.width_of(&size) + 2 * GAP);
    ui.canvas.text(title, Font::TITLE, colour::ACCENT, &size);
    let (ink, monitor) = match Monitor::taking(&timing) {
        Some(monitor) => (
            colour::GOOD,
            format!("{monitor} monitor, {}", timing.scan()),
        ),
        None => (colour::BAD, "no monitor takes this".to_owned()),
    };
    ui.canvas.text_right(top, Font::SMALL, ink, &monitor);
    let rates = format!(
        "{:.3} MHz   {:.3} kHz   {:.3} Hz",
        timing.dot_clock_hz() / 1e6,
        timing.h_khz(),
        timing.v_hz()
    );
    ui.canvas
        .text(take_top(&mut area, 26), Font::BOLD, colour::TEXT, &rates);

    let mut heading = area.cut_top(ROW_HEIGHT + 2);
    heading.cut_left(16);
    let columns = format!("{:12}{:>6}{:>9}{:>8}{:>9}", "", "dots", "µs", "lines", "ms");
    ui.text(heading, colour::DIM, &columns);
    let names = [
        ("sync", SYNC),
        ("back porch", BACK_PORCH),
        ("picture", 0),
        ("front porch", FRONT_PORCH),
    ];
    let lengths = timing
        .horizontal()
        .lengths()
        .into_iter()
        .zip(timing.vertical().lengths());
    for ((name, swatch), (columns, lines)) in names.into_iter().zip(lengths) {
        let mut row = area.cut_top(ROW_HEIGHT + 2);
        ui.canvas.fill(row.cut_left(16).inset(3, 4), swatch);
        let dots = columns * 8;
        let microseconds = f64::from(dots) * 1e6 / timing.dot_clock_hz();
        let milliseconds = f64::from(lines) / timing.h_khz();
        let text = format!("{name:12}{dots:6}{microseconds:9.2}{lines:8}{milliseconds:9.3}");
        let is_misordered = columns < 0 || lines < 0;
        ui.text(
            row,
            if is_misordered {
                colour::BAD
            } else {
                colour::TEXT
            },
            &text,
        );
    }
}
