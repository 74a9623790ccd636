//! The program's variables as a tree: each call's locals, then the statics.

use x4k_console::Console;
use x4k_inspect::names::bytes_of;
use x4k_inspect::variables::{Node, Variables};
use x4k_inspect::{Break, Trigger};
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::question::Question;
use crate::inspector::state::State;
use crate::inspector::tree::{CONSTANTS, Row, Tree};
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, BUTTON_HEIGHT, GAP, ROW_HEIGHT, Ui, VIOLET, take_top};
use crate::ui::{Font, Rect, colour};

const INDENT: i32 = 14;
const NAME_WIDTH: i32 = 270;
const TYPE_WIDTH: i32 = 140;

fn change_of(node: &Node) -> Break {
    Break::from(Trigger::Change(bytes_of(node))).named(&node.path)
}

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let variables = Variables::of(console);
    let typed = state
        .prompt
        .as_ref()
        .filter(|it| it.question == Question::Filter);
    let filter = typed.map_or(state.tree.filter.as_str(), |prompt| prompt.text());
    let (rows, mut cursor) = (
        state.tree.rows(&variables, filter),
        state.cursors[state.page as usize],
    );
    let chosen = state.tree.choose(&rows, &mut cursor);
    let is_in_memory = |node: &&Node| node.size > 0 && !variables.summary(node, 8).starts_with('<');
    if let Some(node) = chosen.filter(is_in_memory) {
        who::panel(ui, &mut area, &node.path, bytes_of(node), console, state);
    }

    let remark = match variables.is_debug_build() {
        true => "each call's locals, innermost first, then the statics",
        false => "a release build keeps only some; run with --debug for all",
    };
    let mut inside = ui.panel(area, "Variables", remark);
    buttons(
        ui,
        take_top(&mut inside, BUTTON_HEIGHT),
        chosen,
        &variables,
        state,
    );
    if rows.is_empty() {
        ui.line(&mut inside, colour::DIM, "No such variable is known here.");
    }
    for (index, mut area) in ui.list(inside, rows.len(), &mut cursor) {
        match &rows[index] {
            Row::Heading(title, place) => {
                ui.words(&mut area, VIOLET, title);
                if let Some((file, line)) = place {
                    let link = ui.words(&mut area, colour::DIM, &format!("{file}:{line}"));
                    let start = Trigger::Line {
                        file: file.clone(),
                        line: *line,
                    }
                    .instructions(console);
                    let address = start.first().copied().unwrap_or(console.cpu().pc);
                    ui.link(link, Action::ShowLine(file.clone(), *line, address));
                }
            }
            &Row::Constants { count, is_open } => {
                let toggle = Action::ToggleOpen(CONSTANTS.to_owned());
                ui.link(area, toggle.clone());
                if index == cursor.row {
                    ui.on_key(if is_open { Key::Left } else { Key::Right }, toggle);
                }
                arrow(ui, area.cut_left(INDENT), is_open);
                ui.text(area, VIOLET, &format!("Read-only statics ({count})"));
            }
            Row::Remark(depth, text) => {
                area.cut_left(16 + (depth + 1) * INDENT);
                ui.text(area, colour::DIM, text);
            }
            Row::Missing(path) => {
                area.cut_left(16 + INDENT);
                ui.text(area, colour::DIM, &format!("{path} is not in scope"));
                if index == cursor.row {
                    ui.on_key(Key::P, Action::ToggleWatch(path.clone()));
                }
            }
            Row::Node { depth, label, node } => {
                let glow = state.tree.glow(node, &variables, console);
                ui.canvas.tint(area, colour::ACCENT, (glow * 56.0) as u32);
                let margin = ui.margin(&mut area, state.debugger.has(&change_of(node).trigger));
                ui.link(margin, Action::ToggleBreak(change_of(node)));
                node_row(ui, area, (*depth, label), node, &variables, state);
            }
        }
    }
    tree_keys(ui, &rows, cursor.row, &variables, &state.tree);
    *state.cursor() = cursor;
}

fn buttons(
    ui: &mut Ui,
    mut row: Rect,
    chosen: Option<&Node>,
    variables: &Variables,
    state: &State,
) {
    let filter = &state.tree.filter;
    ui.key_button(
        &mut row,
        Key::Slash,
        "/: find",
        false,
        Action::Ask(Question::Filter),
    );
    if !filter.is_empty() {
        let label = format!("Esc: all, not only {filter}");
        ui.key_button(
            &mut row,
            Key::Escape,
            &label,
            true,
            Action::Filter(String::new()),
        );
    }
    ui.key_button(
        &mut row,
        Key::G,
        "G: watch a path",
        false,
        Action::Ask(Question::Watch),
    );
    row.cut_left(2 * GAP);
    let Some(node) = chosen else { return };
    ui.key_button(
        &mut row,
        Key::Enter,
        "Enter: edit",
        false,
        edit(node, variables),
    );
    let is_watched = state.tree.watched.contains(&node.path);
    ui.key_button(
        &mut row,
        Key::P,
        "P: watch",
        is_watched,
        Action::ToggleWatch(node.path.clone()),
    );
    let (change, label) = (change_of(node), "K: break on change");
    ui.on_shifted_key(Key::K, Action::Ask(Question::Condition(change.clone())));
    let is_set = state.debugger.has(&change.trigger);
    ui.key_button(&mut row, Key::K, label, is_set, Action::ToggleBreak(change));
    ui.key_button(
        &mut row,
        Key::H,
        "H: memory",
        false,
        Action::ShowMemory(bytes_of(node)),
    );
}

fn edit(node: &Node, variables: &Variables) -> Action {
    Action::Ask(Question::Variable(
        node.path.clone(),
        variables.summary(node, 40),
    ))
}

/// A small triangle, which points right or down.
fn arrow(ui: &mut Ui, area: Rect, is_open: bool) {
    let Rect { x, y, .. } = area.centred(8, 8);
    for step in 0..4 {
        let length = 7 - 2 * step;
        let stroke = match is_open {
            true => Rect::new(x + step, y + 2 + step, length, 1),
            false => Rect::new(x + 2 + step, y + step, 1, length),
        };
        ui.canvas.fill(stroke, colour::DIM);
    }
}

fn node_row(
    ui: &mut Ui,
    mut row: Rect,
    (depth, label): (i32, &str),
    node: &Node,
    variables: &Variables,
    state: &State,
) {
    let mut name =
        row.cut_left(NAME_WIDTH.max(depth * INDENT + Font::SMALL.width_of(label) + 2 * INDENT));
    name.cut_left(depth * INDENT);
    let handle = name.cut_left(INDENT);
    if variables.child_count(node) != 0 {
        arrow(ui, handle, state.tree.is_open(node));
        let width = INDENT + Font::SMALL.width_of(label);
        ui.link(
            Rect { width, ..handle },
            Action::ToggleOpen(node.path.clone()),
        );
    }
    ui.text(name, BLUE, label);
    let ty = row.cut_right(TYPE_WIDTH);
    ui.canvas
        .text_right(ty, Font::SMALL, colour::DIM, &node.type_name);
    row.cut_right(GAP);

    let is_edited =
        |question: &Question| matches!(question, Question::Variable(path, _) if *path == node.path);
    let prompt = state.prompt.as_ref().filter(|it| is_edited(&it.question));
    let text = prompt.map_or_else(
        || summary(node, variables, row),
        |it| format!("{}_", it.text()),
    );
    let ink = if text.starts_with('<') {
        colour::DIM
    } else {
        colour::TEXT
    };
    ui.text(row, ink, &text);
    let cell = row
        .cut_left(Font::SMALL.width_of(&text).max(40))
        .inset(-3, 0);
    if prompt.is_some() {
        ui.canvas.outline(cell, 1, colour::ACCENT);
    } else if node.is_editable && variables.child_count(node) == 0 {
        ui.link(cell, edit(node, variables));
    }
}

/// Without the name of a struct's type, which would crowd out its fields.
fn summary(node: &Node, variables: &Variables, room: Rect) -> String {
    let name = node
        .type_name
        .trim_start_matches("&mut ")
        .trim_start_matches('&');
    let name = name.split('<').next().unwrap_or(name);
    let columns = (room.width / Font::SMALL.advance()).max(8) as usize;
    let whole = variables.summary(node, columns + name.len());
    let fields = whole
        .strip_prefix(name)
        .filter(|rest| rest.starts_with(" {"));
    fields.map_or(whole.as_str(), str::trim_start).to_owned()
}

/// Right opens a row, and Left closes it or goes to its parent.
fn tree_keys(ui: &mut Ui, rows: &[Row], chosen: usize, variables: &Variables, tree: &Tree) {
    let Some(Row::Node { depth, node, .. }) = rows.get(chosen) else {
        return;
    };
    let toggle = Action::ToggleOpen(node.path.clone());
    let is_parent = |row: &Row| matches!(row, Row::Node { depth: outer, .. } if outer < depth);
    let parent = rows[..chosen].iter().rposition(is_parent).unwrap_or(chosen);
    let [left, right] = match (tree.is_open(node), variables.child_count(node)) {
        (_, 0) => [Action::Row(parent), Action::MoveRow(0)],
        (true, _) => [toggle, Action::MoveRow(1)],
        (false, _) => [Action::Row(parent), toggle],
    };
    ui.on_key(Key::Left, left);
    ui.on_key(Key::Right, right);
}

/// A name and its value on one row, for other pages. A click shows it on this one.
pub fn brief(
    ui: &mut Ui,
    area: &mut Rect,
    label: &str,
    node: Option<&Node>,
    variables: &Variables,
) {
    let mut row = area.cut_top(ROW_HEIGHT);
    if let Some(node) = node {
        ui.link(row, Action::ShowVariable(node.path.clone()));
    }
    ui.words(&mut row, BLUE, label);
    match node {
        Some(node) => ui.text(row, colour::TEXT, &summary(node, variables, row)),
        None => ui.text(row, colour::DIM, "not in scope"),
    }
}
