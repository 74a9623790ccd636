//! What surrounds every page: the tabs, the run controls and the foot.

use x4k_console::Console;
use x4k_inspect::Stride;
use x4k_settings::Key;

use super::action::{Action, Order};
use super::page::{Group, Page};
use super::state::State;
use super::widgets::{BUTTON_HEIGHT, GAP, Ui, take_top};
use super::{halt, pages, side_bar};
use crate::ui::{Font, Rect, colour};

const STRIDES: [(Key, &str, Stride); 6] = [
    (Key::F, "F: frame", Stride::Frame),
    (Key::L, "L: scan line", Stride::ScanLine),
    (Key::I, "I: instruction", Stride::Instruction),
    (Key::S, "S: into", Stride::Into),
    (Key::O, "O: over", Stride::Over),
    (Key::Q, "Q: out", Stride::Out),
];

pub fn draw(ui: &mut Ui, console: &Console, state: &mut State) {
    let mut area = ui.canvas.bounds();
    ui.canvas.fill(area, colour::BACKGROUND);
    // A click on nothing closes a prompt.
    ui.on_click(area, Action::MoveRow(0));
    ui.on_key(Key::F1, Action::Order(Order::Close));
    ui.on_key(Key::Escape, Action::Cancel);
    tabs(ui, area.cut_top(36), state.page);
    let foot = area.cut_bottom(26);
    // First, because it may turn the code page to another line.
    status(ui, foot, console, state);
    let mut area = area.inset(GAP, GAP);
    run_controls(ui, take_top(&mut area, BUTTON_HEIGHT), console, state);
    side_bar::draw(ui, area.cut_right(side_bar::WIDTH), console, state);
    area.cut_right(GAP);
    pages::draw(ui, area, console, state);
    if let Some(prompt) = &state.prompt {
        ui.canvas.fill(foot, colour::PANEL);
        prompt.draw(ui, foot);
    }
}

/// The groups, and then the pages of the one that is open.
fn tabs(ui: &mut Ui, mut row: Rect, shown: Page) {
    let (open, ..) = shown.tab();
    ui.canvas.fill(row, colour::PANEL);
    for group in Group::ALL {
        let title = format!("{group:?}");
        let tab = row.cut_left(Font::BOLD.width_of(&title) + 22);
        let (paper, ink) = match group == open {
            true => (colour::LINE, colour::TEXT),
            false => (colour::BACKGROUND, colour::DIM),
        };
        ui.canvas.fill(tab, paper);
        ui.canvas.text_centred(tab, Font::BOLD, ink, &title);
        (group.pages().take(1)).for_each(|first| ui.link(tab, Action::Show(first)));
    }
    row.cut_left(GAP);
    let text_width = |page: Page| {
        let (_, key, title) = page.tab();
        Font::SMALL.width_of(&key.name()) + Font::SMALL.advance() + Font::BODY.width_of(title)
    };
    let spare = row.width - open.pages().map(text_width).sum::<i32>();
    let margin = (spare / open.pages().count() as i32 / 2).clamp(2, 14);
    for page in open.pages() {
        let (_, key, title) = page.tab();
        let tab = row.cut_left(text_width(page) + 2 * margin);
        let mut inside = tab.inset(margin, 0);
        if page == shown {
            ui.canvas.fill(tab, colour::SELECTED);
            ui.canvas.fill({ tab }.cut_bottom(3), colour::ACCENT);
        }
        ui.words(&mut inside, colour::DIM, &key.name());
        ui.canvas.text(inside, Font::BODY, colour::TEXT, title);
        ui.link(tab, Action::Show(page));
    }
    for page in Page::ALL {
        ui.on_key(page.tab().1, Action::Show(page));
    }
    let after = |count: usize| Action::Show(Page::ALL[(shown as usize + count) % Page::ALL.len()]);
    ui.on_key(Key::Tab, after(1));
    ui.on_shifted_key(Key::Tab, after(Page::ALL.len() - 1));
}

fn run_controls(ui: &mut Ui, mut row: Rect, console: &Console, state: &State) {
    let control = |ui: &mut Ui, row: &mut Rect, key, label, is_lit, [on, back]: [Action; 2]| {
        let action = if state.is_backwards { &back } else { &on };
        ui.key_button(row, key, label, is_lit, action.clone());
        ui.on_shifted_key(key, back);
    };
    let (label, order) = match state.is_paused {
        true => ("Space: run  ", Order::Run),
        false => ("Space: pause", Order::Pause),
    };
    let run = [
        Action::Order(order),
        Action::RunBack(state.debugger.breaks().to_vec()),
    ];
    let label = if state.is_backwards {
        "Space: back "
    } else {
        label
    };
    control(ui, &mut row, Key::Space, label, state.is_paused, run);
    row.cut_left(GAP);
    for (key, label, stride) in STRIDES {
        let steps = [Action::Step(stride), Action::StepBack(stride)];
        control(ui, &mut row, key, label, state.is_backwards, steps);
    }
    ui.on_key(Key::B, Action::StepBack(Stride::Frame));
    row.cut_left(GAP);
    ui.button(
        &mut row,
        "Shift: backwards",
        state.is_backwards,
        Action::ToggleBackwards,
    );
    if !state.edits.is_empty() {
        row.cut_left(GAP);
        ui.key_button(&mut row, Key::R, "R: revert all", true, Action::RevertAll);
    }
    let (frame, beam, clock) = (console.frame(), console.beam(), console.clock());
    let time = format!(
        "frame {frame}   line {:3}   dot {:3}   clock {clock}",
        beam.line, beam.dot
    );
    ui.canvas.text_right(row, Font::SMALL, colour::TEXT, &time);
}

fn status(ui: &mut Ui, foot: Rect, console: &Console, state: &mut State) {
    ui.canvas.fill(foot, colour::PANEL);
    let row = foot.inset(12, 0);
    let searched = state
        .reversal
        .as_ref()
        .and_then(|reversal| reversal.frame());
    let (ink, text) = match (searched, state.message.clone(), console.stop()) {
        (Some(frame), ..) => (
            colour::ACCENT,
            format!("Searching back, at frame {frame}    Esc: give up"),
        ),
        (_, Some(message), _) => (colour::ACCENT, message),
        _ if halt::draw(ui, row, console, state) => return,
        (.., Some(stop)) => (colour::BAD, stop.to_string()),
        _ => (colour::DIM, state.page.hint().to_owned()),
    };
    ui.text(row, ink, &text);
}
