//! The two palettes.

use x4k_console::Console;
use x4k_console::video::address;
use x4k_inspect::Setting;
use x4k_inspect::registers::name_at;
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::question::Question;
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{GAP, PANEL_TRIM, Ui, project, take_left, take_top};
use crate::ui::{Rect, colour};

const ENTRIES: usize = 512;

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let palette = console.chips().video.palette();
    let colour_of = |entry: usize| match entry {
        ..256 => palette.graphic(entry as u8),
        _ => palette.sprite(entry as u8),
    };
    let chosen = state.cursor().row.min(ENTRIES - 1);
    state.cursor().row = chosen;
    ui.grid_keys(chosen, ENTRIES);
    ui.on_key(Key::Left, Action::MoveRow(-1));
    ui.on_key(Key::Right, Action::MoveRow(1));

    let width = (area.width - GAP) / 2;
    let mut top = take_top(&mut area, width + PANEL_TRIM - 14);
    for (first, title) in [(0, "Graphics"), (256, "Sprites, BG and text")] {
        let grid = ui
            .panel(take_left(&mut top, width), title, "")
            .cut_top(width - 20);
        for index in 0..256 {
            let entry = first + index as usize;
            let swatch = project(Rect::new(index % 16, index / 16, 1, 1), (16, 16), grid);
            ui.canvas.fill(swatch.inset(1, 1), colour_of(entry).rgb());
            ui.on_click(swatch, Action::Row(entry));
            if entry == chosen {
                ui.canvas.outline(swatch, 2, colour::ACCENT);
            }
        }
    }

    let colour = colour_of(chosen);
    let setting @ Setting { address, value } = Setting {
        address: address::GRAPHIC_PALETTE + 2 * chosen as u32,
        value: colour.0,
    };
    who::panel(
        ui,
        &mut area,
        &name_at(address),
        address..address + 2,
        console,
        state,
    );
    let mut inside = ui.panel(area, &name_at(address), &format!("${address:06X}"));
    let swatch = take_left(&mut inside, 96).cut_top(72);
    ui.canvas.fill(swatch, colour.rgb());
    let edit = Action::Ask(Question::Hexadecimal(setting));
    ui.link(swatch, edit.clone());
    ui.on_key(Key::Enter, edit);
    let [red, green, blue] = colour.channels();
    for text in [
        format!("${value:04X}, shown as #{:06X}", colour.rgb()),
        format!(
            "red {red}, green {green}, blue {blue} of 31; half step {}",
            value & 1
        ),
    ] {
        ui.line(&mut inside, colour::TEXT, &text);
    }
    if let Some(original) = state.edits.original(address) {
        ui.line(&mut inside, colour::ACCENT, &format!("was ${original:04X}"));
        ui.on_key(Key::U, Action::Set(setting, original));
    }
}
