//! The whole address space, as the CPU would read it.

use x4k_console::Console;
use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::video::address;
use x4k_inspect::Breakpoint;
use x4k_inspect::registers::name_at;
use x4k_settings::Key;

use crate::inspector::action::{Action, Question};
use crate::inspector::state::{MEMORY_ROW_BYTES, State};
use crate::inspector::widgets::{BLUE, BUTTON_HEIGHT, Ui, VIOLET, take_top};
use crate::ui::{Rect, colour};

const ROWS: usize = (1 << 24) / MEMORY_ROW_BYTES as usize;

pub fn draw(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let mut inside = ui.panel(area, "Memory", "dashes are bus errors");
    let mut row = take_top(&mut inside, BUTTON_HEIGHT);
    ui.button(
        &mut row,
        "G: go to",
        false,
        Action::Ask(Question::ShowMemory),
    );
    ui.on_key(Key::G, Action::Ask(Question::ShowMemory));
    for (label, address) in [
        ("Vectors", console.layout().work_area.start),
        ("Program", console.layout().program.start),
        ("Variables", console.layout().ram.start),
        ("Stack", console.cpu().a[7] & ADDRESS_MASK),
        ("Assets", console.layout().assets.start),
        ("Graphics", address::GRAPHIC_VRAM),
        ("Text", address::TEXT_VRAM),
        ("Sprites", address::SPRITE_TABLE),
        ("Save RAM", console.layout().save_ram.start),
    ] {
        ui.button(&mut row, label, false, Action::ShowMemory(address));
    }
    for (index, row) in ui.list(inside, ROWS, state.cursor()) {
        dump(ui, row, index as u32 * MEMORY_ROW_BYTES, console, state);
    }
}

fn dump(ui: &mut Ui, mut row: Rect, start: u32, console: &Console, state: &State) {
    let addresses = start..start + MEMORY_ROW_BYTES;
    ui.cell(&mut row, 9, BLUE, &format!("${start:06X}"));
    for address in addresses.clone().step_by(2) {
        let (word, breakpoint) = (console.peek_word(address), Breakpoint::Write(address));
        let ink = match word {
            _ if state.has_breakpoint(&breakpoint) => colour::BAD,
            None | Some(0) => colour::DIM,
            Some(_) => colour::TEXT,
        };
        let text = word.map_or("----".to_owned(), |word| format!("{word:04X}"));
        let cell = ui.cell(&mut row, 5, ink, &text);
        ui.on_right_click(cell, Action::ToggleBreakpoint(breakpoint));
    }
    let letter = |address| {
        console
            .peek(address)
            .filter(u8::is_ascii_graphic)
            .map_or('.', char::from)
    };
    let letters: String = addresses.clone().map(letter).collect();
    ui.cell(&mut row, 19, colour::DIM, &format!(" {letters}"));

    let symbols = console.debug_info_at(start).symbols.iter();
    let names: Vec<&str> = symbols
        .filter(|symbol| addresses.contains(&symbol.address))
        .map(|symbol| symbol.name.as_str())
        .collect();
    if (address::GRAPHIC_VRAM..console.layout().save_ram.start).contains(&start) {
        ui.text(row, VIOLET, &name_at(start));
    } else {
        ui.text(row, VIOLET, &names.join(", "));
    }
}
