//! The doctor's findings, as they arise.

use x4k_console::Console;
use x4k_inspect::registers::name_at;
use x4k_inspect::{Answer, Finding, Place, Severity, Subject};
use x4k_settings::Key;

use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Rect, colour};

pub fn severity_ink(severity: Severity) -> u32 {
    match severity {
        Severity::Error => colour::BAD,
        Severity::Warning => colour::ACCENT,
    }
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let findings = state.record.doctor.findings();
    let height = PANEL_TRIM + findings.len().max(1) as i32 * ROW_HEIGHT + GAP;
    let remark = "a state must last about a second to count";
    let mut inside = ui.panel(take_top(&mut area, height), "Findings", remark);
    if findings.is_empty() {
        return ui.line(&mut inside, colour::GOOD, "Nothing is wrong.");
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
    match culprit(finding, console, state) {
        Ok(place) => {
            let row = inside.cut_top(ROW_HEIGHT);
            ui.text(row, BLUE, &place.to_string());
            ui.link(row, who::show(&place));
            ui.on_key(Key::Enter, who::show(&place));
            let source = place.source.as_deref().unwrap_or("");
            ui.paragraph(&mut inside, colour::ACCENT, source);
        }
        Err(remark) => ui.paragraph(&mut inside, colour::DIM, &remark),
    }
    inside.cut_top(ROW_HEIGHT);
    ui.paragraph(&mut inside, colour::GOOD, &format!("Fix: {}", finding.fix));
}

/// The line behind a finding, or else what to say in its place. The doctor knows only the writes
/// since the window opened, and not who asked for a deferred one, so the past is searched.
fn culprit(finding: &Finding, console: &Console, state: &mut State) -> Result<Place, String> {
    let suspects = finding.suspects();
    if let Some(edited) = suspects
        .iter()
        .find(|&&it| state.edits.original(it).is_some())
    {
        return Err(format!(
            "You edited {}. R reverts every edit.",
            name_at(*edited)
        ));
    }
    let subjects = Vec::from_iter(suspects.iter().copied().map(Subject::word));
    let inquiry = state.inquiries.ask(&subjects, console, state.is_paused);
    let first = (0..subjects.len()).find(|&index| inquiry.answer(index) != Answer::NotWritten);
    let found = first.and_then(|index| inquiry.places(index, console).into_iter().next());
    let remark = first.map_or(String::new(), |index| {
        who::circumstances(inquiry.answer(index))
    });
    found.or(finding.place.clone()).ok_or(remark)
}
