//! The doctor's findings, as they arise.

use x4k_console::Console;
use x4k_inspect::{Finding, Severity};
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Rect, colour};

pub fn severity_ink(severity: Severity) -> u32 {
    match severity {
        Severity::Error => colour::BAD,
        Severity::Warning => colour::ACCENT,
    }
}

pub fn draw(ui: &mut Ui, mut area: Rect, _: &Console, state: &mut State) {
    let findings = state.record.doctor.findings();
    let height = PANEL_TRIM + findings.len().max(1) as i32 * ROW_HEIGHT + GAP;
    let remark = "a state must last about a second to count";
    let mut inside = ui.panel(take_top(&mut area, height), "Findings", remark);
    if findings.is_empty() {
        return ui.line(&mut inside, colour::GOOD, "Nothing is wrong so far.");
    }
    for (index, mut row) in ui.list(inside, findings.len(), state.cursor()) {
        let Finding {
            code,
            severity,
            frame,
            ..
        } = &findings[index];
        ui.cell(
            &mut row,
            10,
            severity_ink(*severity),
            &format!(" {severity}"),
        );
        ui.cell(&mut row, 28, colour::TEXT, code.name());
        let is_present = state.record.doctor.is_present(*code);
        let now = if is_present {
            "present"
        } else {
            "not in the last frame"
        };
        ui.cell(&mut row, 24, colour::DIM, now);
        if let Some(frame) = frame {
            ui.text(row, colour::DIM, &format!("from frame {frame}"));
        }
    }

    let finding = &findings[state.cursor().row];
    let mut inside = ui.panel(area, finding.code.name(), "");
    ui.paragraph(&mut inside, colour::TEXT, &finding.message);
    inside.cut_top(ROW_HEIGHT);
    if let Some(place) = &finding.place {
        let row = inside.cut_top(ROW_HEIGHT);
        ui.text(row, BLUE, &place.to_string());
        ui.link(row, Action::ShowCode(place.address));
        ui.on_key(Key::Enter, Action::ShowCode(place.address));
        ui.paragraph(
            &mut inside,
            colour::DIM,
            place.source.as_deref().unwrap_or(""),
        );
        inside.cut_top(ROW_HEIGHT);
    }
    ui.paragraph(&mut inside, colour::GOOD, &format!("Fix: {}", finding.fix));
}
