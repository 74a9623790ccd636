//! The pages that are tables of registers: the CRTC, the other video chips, and timers and input.

use x4k_console::{Console, MouseButtons, Pad};
use x4k_inspect::mode::Monitor;
use x4k_inspect::registers::{self, Register};
use x4k_inspect::{Breakpoint, Setting};
use x4k_settings::Key;

use super::raster::{BACK_PORCH, FRONT_PORCH, Raster, SYNC};
use crate::inspector::action::{Action, Question};
use crate::inspector::state::State;
use crate::inspector::widgets::{
    BLUE, BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_left, take_top,
};
use crate::ui::{Font, Rect, colour};

/// What the figures beside the CRTC's diagram need.
const RATES_WIDTH: i32 = 380;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Edit,
    /// For registers that a write cannot put back as they were.
    Look,
}

pub fn crtc(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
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
    let inside = ui.panel(area, "CRTC", "changes are highlighted");
    table(ui, inside, &rows, Access::Edit, console, state);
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

pub fn video(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let mut rows = registers::video_controller(console);
    rows.extend(registers::sprite_controller(console));
    let mut inside = ui.panel(
        area,
        "Video and sprite controllers",
        "changes are highlighted",
    );
    let list = take_top(&mut inside, rows.len() as i32 * ROW_HEIGHT);
    table(ui, list, &rows, Access::Edit, console, state);

    let chosen = &rows[state.cursor().row];
    let name = registers::name_at(chosen.address);
    ui.canvas
        .text(inside.cut_top(40), Font::BOLD, colour::TEXT, &name);
    let (mut bits, setting) = (take_top(&mut inside, BUTTON_HEIGHT), Setting::from(chosen));
    for bit in (0..setting.max_value().count_ones()).rev() {
        let flip = Action::Set(setting, setting.value ^ 1 << bit);
        ui.button(
            &mut bits,
            &format!("{bit:2}"),
            setting.value >> bit & 1 != 0,
            flip,
        );
        bits.cut_left(if bit.is_multiple_of(4) { GAP } else { 0 });
    }
    ui.paragraph(&mut inside, colour::TEXT, &chosen.meaning);
}

pub fn io(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let rows = registers::mfp(console);
    let panel = take_top(&mut area, PANEL_TRIM + rows.len() as i32 * ROW_HEIGHT + 4);
    let inside = ui.panel(panel, "Timers and interrupts", "MFP");
    table(ui, inside, &rows, Access::Look, console, state);

    let (chips, mut inside) = (
        console.chips(),
        ui.panel(area, "Input", "as the console has it"),
    );
    let mut labelled = |ui: &mut Ui, label: &str| {
        let mut row = take_top(&mut inside, BUTTON_HEIGHT);
        ui.cell(&mut row, 10, colour::DIM, label);
        row
    };
    for (port, pad) in chips.joysticks.pads.into_iter().enumerate() {
        let mut row = labelled(ui, &format!("Pad {}", port + 1));
        for (name, button) in Pad::all().iter_names() {
            ui.lamp(&mut row, name, pad.contains(button));
        }
    }
    let mut row = labelled(ui, "Mouse");
    for (name, button) in MouseButtons::all().iter_names() {
        ui.lamp(&mut row, name, chips.mouse.buttons().contains(button));
    }
    let [x, y] = chips.mouse.position;
    ui.text(row, colour::TEXT, &format!(" at {x}, {y}"));
    let mut row = labelled(ui, "Keys");
    for key in x4k_console::Key::all().filter(|key| chips.keyboard.is_held(*key)) {
        ui.lamp(&mut row, key.name(), true);
    }
}

pub fn table(
    ui: &mut Ui,
    area: Rect,
    registers: &[Register],
    access: Access,
    console: &Console,
    state: &mut State,
) {
    for (index, mut row) in ui.list(area, registers.len(), state.cursor()) {
        let (register, is_chosen) = (&registers[index], index == state.cursor().row);
        let setting @ Setting { address, value } = Setting::from(register);
        let glow = state.record.glow(address, console);
        if glow > 0.0 {
            ui.canvas.tint(row, colour::ACCENT, (glow * 56.0) as u32);
        }
        let breakpoint = Breakpoint::Write(address);
        let margin = ui.margin(&mut row, state.has_breakpoint(&breakpoint));
        let toggle = Action::ToggleBreakpoint(breakpoint);
        ui.link(margin, toggle.clone());
        ui.on_right_click(row, toggle.clone());
        ui.cell(&mut row, 10, BLUE, &register.name);
        ui.cell(&mut row, 9, colour::DIM, &format!("${address:06X}"));

        let original = state.edits.original(address);
        let is_lit = glow > 0.0 || original.is_some();
        let ink = if is_lit { colour::ACCENT } else { colour::TEXT };
        for (question, text) in [
            (Question::Hexadecimal(setting), register.hex()),
            (Question::Decimal(setting), value.to_string()),
        ] {
            let prompt = state
                .prompt
                .filter(|prompt| prompt.question.is_like(question));
            let text = prompt.map_or(text, |prompt| prompt.entry());
            let cell = ui.cell(&mut row, 8, ink, &format!("{text:>7}"));
            if prompt.is_some() {
                ui.canvas.outline(cell, 1, colour::ACCENT);
            }
            if access == Access::Edit {
                ui.link(cell, Action::Ask(question));
            }
        }
        if let Some(original) = original {
            let label = format!(" revert to {original} ");
            let cell = row.cut_right(Font::SMALL.width_of(&label));
            ui.text(cell, colour::ACCENT, &label);
            ui.link(cell, Action::Set(setting, original));
        }
        row.cut_left(2 * GAP);
        ui.text(row, colour::TEXT, &register.meaning);

        if is_chosen {
            ui.on_key(Key::K, toggle);
        }
        if is_chosen && access == Access::Edit {
            ui.on_key(Key::Enter, Action::Ask(Question::Decimal(setting)));
            ui.on_key(Key::H, Action::Ask(Question::Hexadecimal(setting)));
            let more = value.saturating_add(1).min(setting.max_value());
            ui.on_key(Key::Right, Action::Set(setting, more));
            ui.on_key(Key::Left, Action::Set(setting, value.saturating_sub(1)));
            if let Some(original) = original {
                ui.on_key(Key::U, Action::Set(setting, original));
            }
        }
    }
}
