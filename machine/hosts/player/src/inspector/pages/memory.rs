//! The whole address space, as the CPU would read it.

use x4k_console::Console;
use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::video::address;
use x4k_inspect::Trigger;
use x4k_inspect::registers::name_at;
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::question::Question;
use crate::inspector::state::{MEMORY_ROW_BYTES, State};
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, BUTTON_HEIGHT, GAP, Ui, VIOLET, take_top};
use crate::ui::{Font, Rect, colour};

const ROWS: usize = (1 << 24) / MEMORY_ROW_BYTES as usize;

fn point_at(address: u32) -> Action {
    let (row, offset) = (address / MEMORY_ROW_BYTES, address % MEMORY_ROW_BYTES);
    Action::Point(row as usize, offset as usize / 2)
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    state.cursor().row = state.cursor().row.min(ROWS - 1);
    let chosen = state.chosen_address();
    let name = match console.debug_info_at(chosen).symbol_at(chosen) {
        Some(symbol) if symbol.address == chosen => symbol.name.clone(),
        Some(symbol) => format!("{} + {}", symbol.name, chosen.wrapping_sub(symbol.address)),
        None => name_at(chosen),
    };
    who::panel(ui, &mut area, &name, chosen..chosen + 2, console, state);
    ui.on_key(Key::Left, point_at(chosen.saturating_sub(2)));
    ui.on_key(Key::Right, point_at((chosen + 2).min(ADDRESS_MASK)));
    ui.on_key(Key::Enter, Action::Ask(Question::Bytes(chosen)));

    let mut inside = ui.panel(area, "Memory", "dashes are bus errors");
    buttons(ui, take_top(&mut inside, BUTTON_HEIGHT), console, state);
    for (index, row) in ui.list(inside, ROWS, state.cursor()) {
        dump(ui, row, index as u32 * MEMORY_ROW_BYTES, console, state);
    }
}

fn buttons(ui: &mut Ui, mut row: Rect, console: &Console, state: &State) {
    ui.key_button(
        &mut row,
        Key::G,
        "G: go to",
        false,
        Action::Ask(Question::ShowMemory),
    );
    ui.key_button(
        &mut row,
        Key::Slash,
        "/: search",
        false,
        Action::Ask(Question::Search),
    );
    if !state.searched.is_empty() {
        ui.key_button(
            &mut row,
            Key::F3,
            "F3: next",
            false,
            Action::Find(state.searched.clone()),
        );
    }
    row.cut_left(GAP);
    let layout = console.layout();
    for (label, address) in [
        ("Vectors", layout.work_area.start),
        ("Program", layout.program.start),
        ("RAM", layout.ram.start),
        ("Stack", console.cpu().a[7] & ADDRESS_MASK),
        ("Assets", layout.assets.start),
        ("Graphics", address::GRAPHIC_VRAM),
        ("Text", address::TEXT_VRAM),
        ("Sprites", address::SPRITE_TABLE),
        ("Save", layout.save_ram.start),
    ] {
        ui.button(&mut row, label, false, Action::ShowMemory(address..address));
    }
}

fn dump(ui: &mut Ui, mut row: Rect, start: u32, console: &Console, state: &State) {
    let addresses = start..start + MEMORY_ROW_BYTES;
    ui.cell(&mut row, 9, BLUE, &format!("${start:06X}"));
    for address in addresses.clone().step_by(2) {
        let (word, mut watched) = (console.peek_word(address), state.debugger.breaks().iter());
        let is_watched = watched.any(|set| {
            (set.trigger.addresses()).is_some_and(|it| it.start < address + 2 && address < it.end)
        });
        let ink = match word {
            _ if is_watched => colour::BAD,
            None | Some(0) => colour::DIM,
            Some(_) => colour::TEXT,
        };
        let digits = 2 * Font::SMALL.advance();
        let (cell, mut bytes) = ({ row }.cut_left(2 * digits).inset(-3, 0), row);
        for byte in [address, address + 1] {
            let opacity = if state.marked.contains(&byte) { 72 } else { 0 };
            ui.canvas
                .tint(bytes.cut_left(digits), colour::ACCENT, opacity);
        }
        let text = word.map_or("----".to_owned(), |word| format!("{word:04X}"));
        ui.cell(&mut row, 5, ink, &text);
        if address == state.chosen_address() {
            ui.canvas.outline(cell, 1, colour::ACCENT);
            ui.link(cell, Action::Ask(Question::Bytes(address)));
        } else {
            ui.link(cell, point_at(address));
        }
        ui.on_right_click(
            cell,
            Action::ToggleBreak(Trigger::write_to_word(address).into()),
        );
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
    let firmware = console.firmware().debug.symbols.iter();
    let is_firmware_s = console.layout().firmware_variables.contains(&start);
    let names: Vec<&str> = (symbols.chain(firmware.filter(|_| is_firmware_s)))
        .filter(|symbol| addresses.contains(&symbol.address))
        .map(|symbol| symbol.name.as_str())
        .collect();
    if (address::GRAPHIC_VRAM..console.layout().save_ram.start).contains(&start) {
        ui.text(row, VIOLET, &name_at(start));
    } else {
        ui.text(row, VIOLET, &names.join(", "));
    }
}
