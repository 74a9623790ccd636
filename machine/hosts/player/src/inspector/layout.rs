//! What surrounds every page: the tabs, the run controls, the side bar and the foot.

use x4k_console::Console;
use x4k_console::video::Layers;
use x4k_inspect::Step;
use x4k_settings::Key;

use super::action::{Action, Order, Question};
use super::page::Page;
use super::pages::{self, severity_ink};
use super::record::REMEMBERED_FRAMES;
use super::state::State;
use super::widgets::{BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Font, Rect, colour};

const SIDE_BAR_WIDTH: i32 = 404;
const LAYERS: [(&str, Layers); 8] = [
    ("Sprites", Layers::SPRITES),
    ("BG0", Layers::BG0),
    ("BG1", Layers::BG1),
    ("Text", Layers::TEXT),
    ("G0", Layers::PAGE_0),
    ("G1", Layers::PAGE_1),
    ("G2", Layers::PAGE_2),
    ("G3", Layers::PAGE_3),
];
#[rustfmt::skip]
const LAYER_KEYS: [Key; 8] = [
    Key::F5, Key::F6, Key::F7, Key::F8, Key::F9, Key::F10, Key::F11, Key::F12,
];

pub fn draw(ui: &mut Ui, console: &Console, state: &mut State) {
    let mut area = ui.canvas.bounds();
    ui.canvas.fill(area, colour::BACKGROUND);
    // A click on nothing closes a prompt.
    ui.on_click(area, Action::Show(state.page));
    ui.on_key(Key::F1, Action::Order(Order::Close));
    tabs(ui, area.cut_top(36), state.page);
    foot(ui, area.cut_bottom(26), console, state);
    let mut area = area.inset(GAP, GAP);
    run_controls(ui, take_top(&mut area, BUTTON_HEIGHT), console, state);
    side_bar(ui, area.cut_right(SIDE_BAR_WIDTH), console, state);
    area.cut_right(GAP);
    pages::draw(ui, area, console, state);
}

fn tabs(ui: &mut Ui, mut row: Rect, shown: Page) {
    ui.canvas.fill(row, colour::PANEL);
    let text_width = |page: &Page| Font::BODY.width_of(page.tab().2) + 18;
    let spare = row.width - Page::ALL.iter().map(text_width).sum::<i32>();
    let margin = (spare / Page::ALL.len() as i32 / 2).clamp(2, 12);
    for page in Page::ALL {
        let (key, key_name, title) = page.tab();
        let tab = row.cut_left(text_width(&page) + 2 * margin);
        let mut inside = tab.inset(margin, 0);
        if page == shown {
            ui.canvas.fill(tab, colour::SELECTED);
            ui.canvas.fill({ tab }.cut_bottom(3), colour::ACCENT);
        }
        ui.cell(&mut inside, 2, colour::DIM, key_name);
        ui.canvas.text(inside, Font::BODY, colour::TEXT, title);
        ui.link(tab, Action::Show(page));
        ui.on_key(key, Action::Show(page));
    }
    let next = Page::ALL[(shown as usize + 1) % Page::ALL.len()];
    ui.on_key(Key::Tab, Action::Show(next));
}

fn run_controls(ui: &mut Ui, mut row: Rect, console: &Console, state: &State) {
    let (label, order) = if state.is_paused {
        ("Space: run  ", Order::Run)
    } else {
        ("Space: pause", Order::Pause)
    };
    ui.button(&mut row, label, state.is_paused, Action::Order(order));
    ui.on_key(Key::Space, Action::Order(order));
    row.cut_left(GAP);
    for (key, label, action) in [
        (Key::B, "B: frame back", Action::Order(Order::StepBack)),
        (Key::F, "F: frame", Action::Step(Step::Frame)),
        (Key::L, "L: scan line", Action::Step(Step::ScanLine)),
        (Key::S, "S: source line", Action::Step(Step::SourceLine)),
        (Key::I, "I: instruction", Action::Step(Step::Instruction)),
    ] {
        ui.button(&mut row, label, false, action.clone());
        ui.on_key(key, action);
    }
    if !state.edits.is_empty() {
        row.cut_left(GAP);
        ui.button(&mut row, "R: revert all", true, Action::RevertAll);
        ui.on_key(Key::R, Action::RevertAll);
    }
    let (frame, beam, clock) = (console.frame(), console.beam(), console.clock());
    let time = format!(
        "frame {frame}   line {:3}   dot {:3}   clock {clock}",
        beam.line, beam.dot
    );
    ui.canvas.text_right(row, Font::SMALL, colour::TEXT, &time);
}

fn foot(ui: &mut Ui, row: Rect, console: &Console, state: &State) {
    let (ink, text) = match (state.prompt, &state.message, console.stop()) {
        (Some(prompt), ..) => (colour::ACCENT, prompt.sentence()),
        (_, Some(message), _) => (colour::ACCENT, message.clone()),
        (.., Some(stop)) => (colour::BAD, stop.to_string()),
        _ => (colour::DIM, state.page.hint().to_owned()),
    };
    ui.canvas.fill(row, colour::PANEL);
    ui.text(row.inset(12, 0), ink, &text);
}

fn side_bar(ui: &mut Ui, mut area: Rect, console: &Console, state: &State) {
    let picture = state.preview(console).unwrap_or(console.picture());
    let size = format!("{}x{}", picture.width(), picture.height());
    let panel = take_top(&mut area, PANEL_TRIM + 256 + BUTTON_HEIGHT + 14);
    let mut inside = ui.panel(panel, &console.cartridge().label.title, &size);
    let view = pages::picture(ui, take_top(&mut inside, 256), console, state);
    if state.shows_boxes {
        pages::sprite_boxes(ui, view, console, state, None);
    }
    let mut row = inside.cut_top(BUTTON_HEIGHT);
    for ((label, layer), key) in LAYERS.into_iter().zip(LAYER_KEYS) {
        let area = ui.lamp(&mut row, label, false);
        if state.hidden.contains(layer) {
            ui.canvas.tint(area, colour::BACKGROUND, 176);
        } else {
            ui.canvas.fill({ area }.cut_bottom(2), colour::GOOD);
        }
        ui.link(area, Action::ToggleLayer(layer));
        ui.on_key(key, Action::ToggleLayer(layer));
    }
    ui.button(&mut row, "Boxes", state.shows_boxes, Action::ToggleBoxes);
    ui.on_key(Key::X, Action::ToggleBoxes);

    cpu_share(ui, take_top(&mut area, PANEL_TRIM + 54), console, state);
    findings(ui, take_top(&mut area, PANEL_TRIM + 42), state);
    breakpoints(ui, area, state);
}

fn cpu_share(ui: &mut Ui, area: Rect, console: &Console, state: &State) {
    let shares = state.record.cpu_shares(console);
    let remark = shares.last().map_or(String::new(), |last| {
        let most = shares.iter().copied().fold(0.0, f64::max);
        format!(
            "{:.0}% of the frame, at most {:.0}%",
            last * 100.0,
            most * 100.0
        )
    });
    let mut graph = ui.panel(area, "CPU", &remark).inset(0, 3);
    ui.canvas.fill(graph, colour::BACKGROUND);
    let width = graph.width / REMEMBERED_FRAMES as i32;
    for share in shares.into_iter().rev() {
        let height = (share * f64::from(graph.height)).ceil() as i32;
        let ink = match share {
            ..0.8 => colour::GOOD,
            ..1.0 => colour::ACCENT,
            _ => colour::BAD,
        };
        let bar = graph
            .cut_right(width)
            .cut_left(width - 1)
            .cut_bottom(height);
        ui.canvas.fill(bar, ink);
    }
}

fn findings(ui: &mut Ui, area: Rect, state: &State) {
    let findings = state.record.doctor.findings();
    let mut inside = ui.panel(area, "Doctor", &format!("{} found", findings.len()));
    if findings.is_empty() {
        ui.line(&mut inside, colour::GOOD, "Nothing is wrong so far.");
    }
    for finding in findings {
        let text = format!("{}: {}", finding.code, finding.message);
        ui.line(&mut inside, severity_ink(finding.severity), &text);
    }
    ui.on_click(area, Action::Show(Page::Doctor));
}

fn breakpoints(ui: &mut Ui, area: Rect, state: &State) {
    let set = state.control.breakpoints();
    let remark = if set.is_empty() {
        String::new()
    } else {
        format!("{} set; a click or Delete clears one", set.len())
    };
    let mut inside = ui.panel(area, "Break at", &remark);
    let mut row = take_top(&mut inside, BUTTON_HEIGHT);
    for (key, label, question) in [
        (Key::A, "A: address", Question::BreakAtAddress),
        (Key::W, "W: write", Question::BreakAtWrite),
        (Key::N, "N: scan line", Question::BreakAtScanLine),
    ] {
        ui.button(&mut row, label, false, Action::Ask(question));
        ui.on_key(key, Action::Ask(question));
    }
    for breakpoint in set.iter().rev() {
        let mut row = inside.cut_top(ROW_HEIGHT);
        ui.link(row, Action::ToggleBreakpoint(breakpoint.clone()));
        ui.margin(&mut row, true);
        ui.text(row, colour::TEXT, &breakpoint.to_string());
    }
    if let Some(newest) = set.last() {
        ui.on_key(Key::Delete, Action::ToggleBreakpoint(newest.clone()));
    }
}
