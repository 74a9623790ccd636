//! Tables of registers, and the pages that are little else: the video chips, and timers and input.

use x4k_console::{Console, MouseButtons, Pad};
use x4k_inspect::registers::{self, Register};
use x4k_inspect::{Answer, Setting, Subject, Trigger};
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::question::Question;
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Font, Rect, colour};

/// What a table leaves for the title of its panel.
const HEADING_WIDTH: i32 = 290;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Edit,
    /// For registers that a write cannot put back as they were.
    Look,
}

pub fn video(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let mut rows = registers::video_controller(console);
    rows.extend(registers::sprite_controller(console));
    let mut inside = ui.panel(area, "Video and sprite controllers", "");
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
    let inside = ui.panel(panel, "MFP", "");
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

/// Each row ends with the line that last wrote it. The chosen row's text goes at the right of the
/// heading, just above `area`.
pub fn table(
    ui: &mut Ui,
    area: Rect,
    registers: &[Register],
    access: Access,
    console: &Console,
    state: &mut State,
) {
    let rows = ui.list(area, registers.len(), state.cursor());
    let chosen = state.cursor().row;
    let bytes = |it: &Register| Subject::Bytes(it.address..it.address + u32::from(it.bytes));
    let subjects = Vec::from_iter(registers.iter().map(bytes));
    let inquiry = state.inquiries.ask(&subjects, console, state.is_paused);
    for (index, mut row) in rows {
        let (register, is_chosen) = (&registers[index], index == chosen);
        let setting @ Setting { address, value } = Setting::from(register);
        let glow = state.record.glow(address, console);
        if glow > 0.0 {
            ui.canvas.tint(row, colour::ACCENT, (glow * 56.0) as u32);
        }
        let write = Trigger::Write(address..address + u32::from(register.bytes));
        let margin = ui.margin(&mut row, state.debugger.has(&write));
        let toggle = Action::ToggleBreak(write.clone().into());
        ui.link(margin, toggle.clone());
        ui.on_right_click(row, toggle);
        ui.cell(&mut row, 10, BLUE, &register.name);
        ui.cell(&mut row, 9, colour::DIM, &format!("${address:06X}"));

        let original = state.edits.original(address);
        let is_lit = glow > 0.0 || original.is_some();
        let ink = if is_lit { colour::ACCENT } else { colour::TEXT };
        for (question, text) in [
            (Question::Hexadecimal(setting), register.hex()),
            (Question::Decimal(setting), value.to_string()),
        ] {
            let prompt = (state.prompt.as_ref()).filter(|it| it.question.is_like(&question));
            let text = prompt.map_or(text, |prompt| format!("{}_", prompt.text()));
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
        } else {
            who::cell(ui, &mut row, inquiry, index, console);
        }
        row.cut_left(2 * GAP);
        ui.text(row, colour::TEXT, &register.meaning);

        if is_chosen {
            who::bind_keys(ui, write.into());
            let (answer, places) = (inquiry.answer(index), inquiry.places(index, console));
            let (ink, text) = match places.first().and_then(|place| place.source.clone()) {
                Some(source) => (colour::ACCENT, source),
                None if answer == Answer::NotWritten => {
                    (colour::DIM, "last writers at the right".to_owned())
                }
                None => (colour::DIM, who::circumstances(answer)),
            };
            let heading = Rect::new(area.x, area.y - ROW_HEIGHT - 6, area.width, ROW_HEIGHT);
            let room = { heading }.cut_right(area.width - HEADING_WIDTH);
            ui.canvas.text_right(room, Font::SMALL, ink, &text);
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
