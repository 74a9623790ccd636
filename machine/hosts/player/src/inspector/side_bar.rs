//! Beside every page: the picture, the CPU's load, the doctor's findings, watches and breakpoints.

use x4k_console::Console;
use x4k_console::video::Layers;
use x4k_inspect::variables::Variables;
use x4k_settings::Key;

use super::action::Action;
use super::page::Page;
use super::pages::{self, severity_ink};
use super::question::Question;
use super::state::State;
use super::widgets::{BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Font, Rect, colour};

pub const WIDTH: i32 = 404;
/// The newest.
const SHOWN_WATCHES: usize = 4;
const LAYERS: [(&str, Layers, Key); 8] = [
    ("Sprites", Layers::SPRITES, Key::F5),
    ("BG0", Layers::BG0, Key::F6),
    ("BG1", Layers::BG1, Key::F7),
    ("Text", Layers::TEXT, Key::F8),
    ("G0", Layers::PAGE_0, Key::F9),
    ("G1", Layers::PAGE_1, Key::F10),
    ("G2", Layers::PAGE_2, Key::F11),
    ("G3", Layers::PAGE_3, Key::F12),
];

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &State) {
    screen(
        ui,
        take_top(&mut area, PANEL_TRIM + 256 + BUTTON_HEIGHT + 14),
        console,
        state,
    );
    cpu_share(ui, take_top(&mut area, PANEL_TRIM + 54), console, state);
    findings(ui, &mut area, state);
    watches(ui, &mut area, console, state);
    breakpoints(ui, area, state);
}

fn screen(ui: &mut Ui, area: Rect, console: &Console, state: &State) {
    let picture = state.picture(console);
    let remark = format!("{}x{}; click a dot", picture.width(), picture.height());
    let mut inside = ui.panel(area, &console.cartridge().label.title, &remark);
    let view = pages::picture(ui, take_top(&mut inside, 256), console, state);
    ui.on_dot(view, (picture.width(), picture.height()), Action::ShowDot);
    if state.shows_boxes {
        pages::sprite_boxes(ui, view, console, state, None);
    }
    let mut row = inside.cut_top(BUTTON_HEIGHT);
    for (label, layer, key) in LAYERS {
        let area = ui.lamp(&mut row, label, false);
        if state.hidden.contains(layer) {
            ui.canvas.tint(area, colour::BACKGROUND, 176);
        } else {
            ui.canvas.fill({ area }.cut_bottom(2), colour::GOOD);
        }
        ui.link(area, Action::ToggleLayer(layer));
        ui.on_key(key, Action::ToggleLayer(layer));
    }
    ui.key_button(
        &mut row,
        Key::X,
        "Boxes",
        state.shows_boxes,
        Action::ToggleBoxes,
    );
}

fn cpu_share(ui: &mut Ui, area: Rect, console: &Console, state: &State) {
    let loads = state.record.loads(console);
    let remark = loads.last().map_or(String::new(), |last| {
        let most = loads.iter().map(|load| load.share).fold(0.0, f64::max);
        format!(
            "{:.0}%, at most {:.0}%; click a frame",
            last.share * 100.0,
            most * 100.0
        )
    });
    let graph = ui.panel(area, "CPU", &remark).inset(0, 3);
    pages::cpu_bars(ui, graph, &loads, state);
}

fn watches(ui: &mut Ui, area: &mut Rect, console: &Console, state: &State) {
    let paths = &state.tree.watched[state.tree.watched.len().saturating_sub(SHOWN_WATCHES)..];
    if paths.is_empty() {
        return;
    }
    let panel = take_top(area, paths.len() as i32 * ROW_HEIGHT + 2 * GAP);
    ui.canvas.fill(panel, colour::PANEL);
    let (variables, mut inside) = (Variables::of(console), panel.inset(10, GAP));
    for path in paths {
        let label = path.rsplit("::").next().unwrap_or(path);
        pages::brief(
            ui,
            &mut inside,
            label,
            variables.find(path).ok().as_ref(),
            &variables,
        );
    }
}

fn findings(ui: &mut Ui, area: &mut Rect, state: &State) {
    let findings = state.record.doctor.findings();
    let area = take_top(
        area,
        PANEL_TRIM + findings.len().min(2) as i32 * (ROW_HEIGHT + 4),
    );
    let remark = match findings.len() {
        0 => "nothing is wrong".to_owned(),
        count => format!("{count} found"),
    };
    let mut inside = ui.panel(area, "Doctor", &remark);
    for finding in findings {
        let text = format!("{}: {}", finding.code, finding.message);
        ui.line(&mut inside, severity_ink(finding.severity), &text);
    }
    ui.on_click(area, Action::Show(Page::Doctor));
}

fn breakpoints(ui: &mut Ui, area: Rect, state: &State) {
    let all = state.debugger.breaks();
    let remark = match all.len() {
        0 => String::new(),
        count => format!("{count} set; a click or Delete clears one"),
    };
    let mut inside = ui.panel(area, "Break at", &remark);
    let mut row = take_top(&mut inside, BUTTON_HEIGHT);
    for (key, label, question) in [
        (Key::A, "A: code", Question::BreakAtCode),
        (Key::W, "W: write", Question::BreakAtWrite),
        (Key::J, "J: read", Question::BreakAtRead),
        (Key::N, "N: scan line", Question::BreakAtScanLine),
    ] {
        ui.key_button(&mut row, key, label, false, Action::Ask(question));
    }
    for set in all.iter().rev() {
        let (mut row, label) = (inside.cut_top(ROW_HEIGHT), " if...");
        let condition = row.cut_right(Font::SMALL.width_of(label));
        ui.text(condition, colour::DIM, label);
        ui.link(condition, Action::Ask(Question::Condition(set.clone())));
        ui.link(row, Action::ToggleBreak(set.clone()));
        ui.margin(&mut row, true);
        ui.text(row, colour::TEXT, &set.to_string());
    }
    if let Some(newest) = all.last() {
        ui.on_key(Key::Delete, Action::ToggleBreak(newest.clone()));
    }
}
