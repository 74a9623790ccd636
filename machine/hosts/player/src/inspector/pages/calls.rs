//! The IOCS, DOS and FPACK calls of an X68000 program.

use x4k_console::Console;
use x4k_human68k::Human68k;
use x4k_inspect::Place;
use x4k_settings::Key;

use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Rect, colour};

const MAX_WARNINGS: usize = 6;

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let Some(system) = Human68k::of(console) else {
        let mut inside = ui.panel(area, "Calls", "");
        let remark = "Only an X68000 program makes IOCS, DOS and FPACK calls.";
        return ui.line(&mut inside, colour::DIM, remark);
    };
    let warnings = Vec::from_iter(system.warnings().iter().rev().take(MAX_WARNINGS));
    if !warnings.is_empty() {
        let height = PANEL_TRIM + warnings.len() as i32 * (ROW_HEIGHT + 2);
        let mut inside = ui.panel(take_top(&mut area, height), "Not served", "newest first");
        for warning in warnings {
            ui.line(&mut inside, colour::ACCENT, &warning.to_string());
        }
    }

    let calls = Vec::from_iter(system.calls().rev());
    let mut inside = ui.panel(
        area,
        "Calls",
        "newest first: frame, caller, times in a row, call",
    );
    // The list may have cut the chosen call short.
    let mut details = inside.cut_bottom(2 * ROW_HEIGHT + 4);
    for (index, mut row) in ui.list(inside, calls.len(), state.cursor()) {
        let (call, place) = (calls[index], Place::at(console, calls[index].caller));
        ui.cell(&mut row, 8, colour::DIM, &format!("{:>6}", call.frame));
        let caller = ui.cell(&mut row, 28, BLUE, &place.to_string());
        ui.link(caller, who::show(&place));
        let times = (call.repeats > 0).then(|| format!("{:>6}x", u64::from(call.repeats) + 1));
        ui.cell(&mut row, 9, colour::DIM, &times.unwrap_or_default());
        ui.text(row, colour::TEXT, &call.to_string());
        if index == state.cursor().row {
            ui.on_key(Key::Enter, who::show(&place));
            ui.paragraph(&mut details, colour::ACCENT, &call.to_string());
        }
    }
}
