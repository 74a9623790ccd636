//! The sprite table, the sprites' boxes over the picture, and the load on each line.

use x4k_console::Console;
use x4k_console::video::{Depth, SPRITE_COUNT, SPRITES_PER_LINE, Sprite, address};
use x4k_inspect::Subject;

use super::planes::cell_dot;
use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, project, take_top};
use crate::ui::{Rect, Scaling, colour};

/// Draws the game's picture as large as fits, and returns where.
pub fn picture(ui: &mut Ui, area: Rect, console: &Console, state: &State) -> Rect {
    let picture = state.picture(console);
    let aspect = console.chips().video.timing().picture_aspect();
    let view = area.place((picture.width(), picture.height()), aspect, Scaling::Fit);
    ui.canvas.picture(picture, view);
    view
}

/// Outlines the sprites that are shown. With one `chosen`, a click chooses another.
pub fn sprite_boxes(
    ui: &mut Ui,
    view: Rect,
    console: &Console,
    state: &State,
    chosen: Option<usize>,
) {
    let video = &console.chips().video;
    let (timing, mode) = (video.timing(), video.sprites().mode());
    let (width, height) = timing.picture_size();
    let lines = timing.vertical().visible.max(1);
    let down = mode.shift_in_lines(&timing) * height as i32 / lines;
    let side = i32::from(Sprite::SIZE);
    let sprites = match state.record.pictured_sprites(console) {
        Some(pictured) if state.preview(console).is_none() => pictured.to_vec(),
        _ => video.sprites().sprites().collect(),
    };
    for (number, sprite) in sprites.into_iter().enumerate() {
        if sprite.depth == Depth::Hidden {
            continue;
        }
        let (x, y) = sprite.position();
        let dots = Rect::new(x + mode.shift_in_dots(&timing), y + down, side, side);
        let area = project(dots, (width as i32, height as i32), view);
        if chosen == Some(number) {
            ui.outline_within(area.inset(-2, -2), view, 3, colour::ACCENT);
        } else {
            ui.outline_within(area, view, 1, colour::GOOD);
        }
        if chosen.is_some() {
            ui.on_click(area.intersection(view), Action::Row(number));
        }
    }
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let height = (area.height * 2 / 5 + 30).min(384);
    let top = take_top(&mut area, PANEL_TRIM + height + 6);
    let number = state.cursor().row.min(SPRITE_COUNT - 1);
    let entry = address::SPRITE_TABLE + 8 * number as u32;
    who::panel(
        ui,
        &mut area,
        &format!("sprite {number}"),
        entry..entry + 6,
        console,
        state,
    );
    table(ui, area, console, state);

    let loads = console.picture().sprite_loads();
    let most = loads.iter().copied().max().unwrap_or(0);
    let remark = format!("at most {most} on a line; {SPRITES_PER_LINE} can be drawn");
    let mut inside = ui.panel(top, "Boxes and load per line", &remark);
    let view = picture(
        ui,
        inside.cut_left(height * 3 / 2).cut_top(height),
        console,
        state,
    );
    let chosen = state.cursor().row;
    sprite_boxes(ui, view, console, state, Some(chosen));

    let graph = Rect::new(inside.x + GAP, view.y, inside.width - GAP, view.height);
    let size = (SPRITES_PER_LINE as i32 * 5 / 4, loads.len() as i32);
    ui.canvas.fill(graph, colour::BACKGROUND);
    for (row, &load) in (0..).zip(loads) {
        let bar = project(Rect::new(0, row, load.into(), 1), size, graph);
        let is_over = usize::from(load) > SPRITES_PER_LINE;
        let ink = if is_over { colour::BAD } else { colour::GOOD };
        ui.canvas.fill(bar.intersection(graph), ink);
    }
    let limit = project(
        Rect::new(SPRITES_PER_LINE as i32, 0, 0, size.1),
        size,
        graph,
    );
    ui.canvas.fill(Rect { width: 1, ..limit }, colour::BAD);
}

fn table(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let video = &console.chips().video;
    let is_shown = |sprite: &Sprite| sprite.depth != Depth::Hidden;
    let shown = video.sprites().sprites().filter(is_shown).count();
    let remark = format!("{shown} of {SPRITE_COUNT} shown; x and y are on the screen");
    let inside = ui.panel(area, "Sprite table", &remark);
    let rows = ui.list(inside, SPRITE_COUNT, state.cursor());
    let place = |number: usize| Subject::word(address::SPRITE_TABLE + 8 * number as u32);
    let subjects = Vec::from_iter(rows.iter().map(|(number, _)| place(*number)));
    // A running game's sprites change their numbers before a search could end.
    let inquiry = (state.is_paused).then(|| state.inquiries.ask(&subjects, console, true));
    for (index, (number, mut row)) in rows.into_iter().enumerate() {
        let sprite = video.sprites().sprite(number);
        let ink = if is_shown(&sprite) {
            colour::TEXT
        } else {
            colour::DIM
        };
        ui.cell(&mut row, 5, BLUE, &format!("{number:3}"));
        let thumbnail = row.cut_left(ROW_HEIGHT).centred(16, 16);
        ui.plot(thumbnail, (16, 16), |x, y| {
            cell_dot(video, sprite.cell, 16, x, y)
        });
        let (x, y) = sprite.position();
        let text = format!("  x {x:4}  y {y:4}  {:17}{}", sprite.depth, sprite.cell);
        ui.cell(&mut row, 66, ink, &text);
        if let Some(inquiry) = inquiry.filter(|_| is_shown(&sprite)) {
            let places = inquiry.places(index, console);
            who::chain(ui, row, &places[..places.len().min(2)]);
        }
    }
}
