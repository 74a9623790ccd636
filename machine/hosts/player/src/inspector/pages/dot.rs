//! One dot of the picture: its layers, and the lines that put them there.

use x4k_console::Console;
use x4k_inspect::registers::name_at;
use x4k_inspect::{Dot, Layer, Subject, Trigger};
use x4k_settings::Key;

use super::picture;
use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{GAP, PANEL_TRIM, ROW_HEIGHT, Ui, project, take_top};
use crate::ui::{Font, Rect, colour};

/// How many dots the magnifier shows along a side, and how large each is.
const MAGNIFIED: usize = 21;
const MAGNIFICATION: i32 = 11;
/// Room for the causes of a BG cell, which has the most.
const CAUSES_HEIGHT: i32 = PANEL_TRIM + 4 * (who::HEIGHT + 4);
const LISTED_LAYERS: i32 = 4;

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let Some((dot, _)) = state.dot.clone() else {
        return;
    };
    let causes_area = area.cut_bottom(CAUSES_HEIGHT);
    area.cut_bottom(GAP);
    let remark = if state.is_paused {
        ""
    } else {
        "as it was; pause to look again"
    };
    let mut inside = ui.panel(area, &format!("Dot {}, {}", dot.x, dot.y), remark);
    let list = inside.cut_bottom(LISTED_LAYERS * ROW_HEIGHT + 4);
    let top = take_top(&mut inside, i32::MAX).inset(0, 2);
    layers(ui, list, &dot, state);
    pictures(ui, top, &dot, console, state);
    causes(ui, causes_area, &dot, console, state);
}

fn pictures(ui: &mut Ui, mut area: Rect, dot: &Dot, console: &Console, state: &State) {
    let shown = state.picture(console);
    let (width, height) = (shown.width(), shown.height());
    let side = MAGNIFIED as i32 * MAGNIFICATION;
    let magnifier = area.cut_right(side).centred(side, side);
    area.cut_right(GAP);
    let view = picture(ui, area, console, state);
    ui.on_dot(view, (width, height), Action::ShowDot);
    let place = Rect::new(dot.x as i32, dot.y as i32, 1, 1);
    let spot = project(place, (width as i32, height as i32), view);
    for (inset, ink) in [(-7, 0), (-6, colour::TEXT)] {
        ui.outline_within(spot.inset(inset, inset), view, 2, ink);
    }

    let near = |x: usize, y: usize| {
        let [x, y] = [dot.x + x, dot.y + y].map(|at| at.wrapping_sub(MAGNIFIED / 2));
        (x < width && y < height).then_some((x, y))
    };
    ui.plot(magnifier, (MAGNIFIED, MAGNIFIED), |x, y| {
        near(x, y).map(|(x, y)| shown.pixel(x, y))
    });
    let cell = |x: usize, y: usize| {
        let size = (MAGNIFIED as i32, MAGNIFIED as i32);
        project(Rect::new(x as i32, y as i32, 1, 1), size, magnifier)
    };
    for index in 0..MAGNIFIED * MAGNIFIED {
        let (column, row) = (index % MAGNIFIED, index / MAGNIFIED);
        if let Some((x, y)) = near(column, row) {
            ui.link(cell(column, row), Action::ShowDot(x, y));
        }
    }
    let middle = MAGNIFIED / 2;
    ui.canvas.outline(cell(middle, middle).inset(-2, -2), 1, 0);
    ui.canvas
        .outline(cell(middle, middle).inset(-1, -1), 1, colour::TEXT);
    for (key, x, y) in [
        (Key::Left, middle - 1, middle),
        (Key::Right, middle + 1, middle),
        (Key::Up, middle, middle - 1),
        (Key::Down, middle, middle + 1),
    ] {
        let (x, y) = near(x, y).unwrap_or((dot.x, dot.y));
        ui.on_key(key, Action::ShowDot(x, y));
    }
}

fn layers(ui: &mut Ui, area: Rect, dot: &Dot, state: &mut State) {
    for (index, mut row) in ui.list(area, dot.layers.len(), state.cursor()) {
        let Layer { part, colour, .. } = dot.layers[index];
        let (ink, standing) = match (index, dot.may_be_blended) {
            (0, false) => (colour::TEXT, "shows"),
            (0, true) => (colour::TEXT, "blends"),
            _ => (colour::DIM, "behind"),
        };
        ui.canvas.fill(row.cut_left(28).inset(4, 2), colour.rgb());
        ui.cell(&mut row, 8, ink, standing);
        let entry = dot.layers[index]
            .palette_address()
            .map_or("direct colour".to_owned(), name_at);
        let entry = format!("{entry} = ${:04X} ", colour.0);
        ui.text(row.cut_right(Font::SMALL.width_of(&entry)), ink, &entry);
        ui.text(row, ink, &part.to_string());
    }
    ui.on_key(Key::PageUp, Action::MoveRow(-1));
    ui.on_key(Key::PageDown, Action::MoveRow(1));
}

fn causes(ui: &mut Ui, area: Rect, dot: &Dot, console: &Console, state: &mut State) {
    let layer = dot.layers[state.cursor().row];
    let (labels, subjects): (Vec<_>, Vec<_>) = layer.causes().into_iter().unzip();
    let mut inside = ui.panel(area, "Who did this?", &layer.part.to_string());
    let inquiry = state.inquiries.ask_before(&subjects, dot.clock, console);
    for (index, label) in labels.into_iter().enumerate() {
        let mut rows = inside.cut_top(who::HEIGHT + 4);
        let heading = rows.cut_left(80).cut_top(who::HEIGHT / 2);
        ui.text(heading, colour::DIM, label);
        let show = who::rows(ui, &mut rows, inquiry, index, console);
        if let Some(action) = show.filter(|_| index == 0) {
            ui.on_key(Key::Enter, action);
        }
    }
    if let Some(Subject::Bytes(bytes)) = subjects.first() {
        who::bind_keys(ui, Trigger::Write(bytes.clone()).into());
    }
}
