//! Where one frame's cycles went: a flame graph, and a table of functions or lines.

use std::cmp::Reverse;

use x4k_console::Console;
use x4k_inspect::{Cost, FrameProfile};
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::record::{Load, REMEMBERED_FRAMES};
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, Ui, VIOLET, take_top};
use crate::ui::{Font, Rect, colour};

const FLAME_ROWS: i32 = 11;
const FLAME_ROW_HEIGHT: i32 = 17;
const GAME_BOX: u32 = 0x2c_5a_8c;
const FIRMWARE_BOX: u32 = 0x5b_44_8e;

/// A bar for each frame, the latest at the right. A click on one profiles it.
pub fn cpu_bars(ui: &mut Ui, mut graph: Rect, loads: &[Load], state: &State) {
    ui.canvas.fill(graph, colour::BACKGROUND);
    let width = graph.width / REMEMBERED_FRAMES as i32;
    for load in loads.iter().rev() {
        let is_chosen = (state.profile.as_ref()).is_some_and(|(_, clock)| *clock == load.began_at);
        let ink = match load.share {
            _ if is_chosen => colour::TEXT,
            ..0.8 => colour::GOOD,
            ..1.0 => colour::ACCENT,
            _ => colour::BAD,
        };
        let column = graph.cut_right(width);
        let height = (load.share * f64::from(column.height)).ceil() as i32;
        ui.canvas
            .fill({ column }.cut_left(width - 1).cut_bottom(height), ink);
        ui.link(column, Action::Profile(load.began_at));
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let loads = state.record.loads(console);
    let panel = take_top(&mut area, PANEL_TRIM + 56);
    let graph = ui.panel(
        panel,
        "The last frames",
        "the share of each in which the CPU was busy",
    );
    cpu_bars(ui, graph.inset(0, 3), &loads, state);
    if let Some(worst) = state.record.worst_frame(console) {
        ui.on_key(Key::G, Action::Profile(worst));
    }
    let mut cursor = *state.cursor();
    let Some((profile, clock)) = &state.profile else {
        let mut inside = ui.panel(area, "No frame is chosen", "");
        return ui.line(
            &mut inside,
            colour::DIM,
            "Let the game run, then click a bar.",
        );
    };
    let earlier = loads.iter().rfind(|load| load.began_at < *clock);
    let later = loads.iter().find(|load| load.began_at > *clock);
    for (key, load) in [(Key::Left, earlier), (Key::Right, later)] {
        load.inspect(|load| ui.on_key(key, Action::Profile(load.began_at)));
    }

    let shows_lines = cursor.choice == 1;
    let mut costs = Vec::from_iter(if shows_lines {
        &profile.lines
    } else {
        &profile.functions
    });
    costs.sort_by_key(|cost| (Reverse(cost.inclusive_cycles), cost.cycles));
    let flames = take_top(&mut area, PANEL_TRIM + FLAME_ROWS * FLAME_ROW_HEIGHT + 4);
    let title = if shows_lines { "Lines" } else { "Functions" };
    let mut inside = ui.panel(area, title, "shares are of the busy cycles");
    ui.on_key(Key::P, Action::Point(0, usize::from(!shows_lines)));
    let heading = format!("{:16}{:>18}{:>18}", "", "with its calls", "itself");
    ui.line(&mut inside, colour::DIM, &heading);
    for (index, row) in ui.list(inside, costs.len(), &mut cursor) {
        cost_row(ui, row, costs[index], profile.busy_cycles, shows_lines);
        if index == cursor.row {
            ui.on_key(Key::Enter, who::show(&costs[index].place));
        }
    }
    flame_graph(ui, flames, profile, &costs, cursor.row);
    *state.cursor() = cursor;
}

fn cost_row(ui: &mut Ui, mut row: Rect, cost: &Cost, busy: u64, with_source: bool) {
    let ink = if cost.in_firmware { VIOLET } else { BLUE };
    let bar = row.cut_left(16 * Font::SMALL.advance()).inset(4, 4);
    ui.canvas.fill(bar, colour::BACKGROUND);
    for (cycles, opacity) in [(cost.inclusive_cycles, 96), (cost.cycles, 256)] {
        let width = (percent(cycles, busy) * f64::from(bar.width) / 100.0).ceil() as i32;
        ui.canvas.tint({ bar }.cut_left(width), ink, opacity);
        let text = format!("{cycles:11}{:6.1}%", percent(cycles, busy));
        ui.cell(
            &mut row,
            18,
            if cycles == 0 {
                colour::DIM
            } else {
                colour::TEXT
            },
            &text,
        );
    }
    row.cut_left(2 * GAP);
    let name = ui.words(&mut row, ink, cost.name.trim_start_matches("src/"));
    ui.link(name, who::show(&cost.place));
    match &cost.place.source {
        Some(source) if with_source => ui.text(row, colour::DIM, source),
        _ if cost.in_firmware => ui.text(row, colour::DIM, "firmware"),
        _ => {}
    }
}

fn flame_graph(ui: &mut Ui, area: Rect, profile: &FrameProfile, costs: &[&Cost], chosen: usize) {
    let busy = profile.busy_cycles.max(1);
    let share = percent(busy, profile.cycles);
    let title = format!("Frame {}: {busy} cycles, {share:.1}%", profile.frame);
    let (mut remark, view) = (
        "callers above what they call".to_owned(),
        ui.panel(area, &title, ""),
    );
    let x = |cycles: u64| view.x + (cycles * view.width as u64 / busy) as i32;
    for span in &profile.spans {
        let (left, top) = (
            x(span.offset),
            view.y + span.depth as i32 * FLAME_ROW_HEIGHT,
        );
        let width = x(span.offset + span.inclusive_cycles) - left - 1;
        let area = Rect::new(left, top, width, FLAME_ROW_HEIGHT - 1).intersection(view);
        let is_it = |cost: &&Cost| cost.name == span.name && cost.in_firmware == span.in_firmware;
        let index = costs.iter().position(is_it);
        let (paper, ink) = match span.in_firmware {
            _ if index == Some(chosen) => (colour::ACCENT, colour::BACKGROUND),
            true => (FIRMWARE_BOX, colour::TEXT),
            false => (GAME_BOX, colour::TEXT),
        };
        ui.canvas.fill(area, paper);
        let fits = Font::SMALL.width_of(&span.name) < width - 6;
        let last_part = span.name.rsplit("::").next().filter(|_| !fits);
        if width > 40 {
            ui.text(area.inset(3, 0), ink, last_part.unwrap_or(&span.name));
        }
        ui.link(area, Action::Row(index.unwrap_or(chosen)));
        if area.contains(ui.pointer) {
            let cycles = span.inclusive_cycles;
            remark = format!(
                "{}: {cycles} cycles, {:.1}%",
                span.name,
                percent(cycles, busy)
            );
        }
    }
    let top = area
        .inset(10, 4)
        .cut_top(PANEL_TRIM - 8)
        .cut_right(area.width - 340);
    ui.canvas.text_right(top, Font::SMALL, colour::DIM, &remark);
}
