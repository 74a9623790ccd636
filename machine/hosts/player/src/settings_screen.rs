//! The screen that sets the volume, the scaling, and what keys and buttons do.

use x4k_settings::{Action, Change, Hotkey, PadButton, Scaling, Trigger, Volume};

use crate::context::Context;
use crate::controls::{Command, Focus};
use crate::ui::{Canvas, Font, Rect, colour};

const VOLUME_STEP: i64 = 5;
const LABEL_WIDTH: i32 = 250;
const ROW_HEIGHT: i32 = 32;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Volume,
    Scaling,
    ScanLines,
    Binding(Action),
    ResetBindings,
    Done,
}

/// A heading has no cells, and a title over each column of the rows under it.
struct Row {
    label: String,
    cells: Vec<Cell>,
    titles: &'static [&'static str],
}

pub struct SettingsScreen {
    rows: Vec<Row>,
    /// Row and column.
    chosen: (usize, usize),
    first_shown: usize,
    /// The next key or button is for this.
    awaited: Option<Action>,
    /// What was drawn where.
    targets: Vec<(Rect, (usize, usize))>,
}

fn row(label: &str, cells: &[Cell]) -> Row {
    Row {
        label: label.into(),
        cells: cells.into(),
        titles: &[],
    }
}

fn heading(label: &str, titles: &'static [&'static str]) -> Row {
    Row {
        titles,
        ..row(label, &[])
    }
}

impl SettingsScreen {
    pub fn new(context: &Context) -> Self {
        let mut rows = vec![
            row("Volume", &[Cell::Volume]),
            row("Scaling", &[Cell::Scaling]),
            row("Scan lines", &[Cell::ScanLines]),
            heading("Pads", &["Keys for pad 1", "Keys for pad 2", "Gamepad"]),
        ];
        rows.extend(PadButton::ALL.map(|button| {
            let actions = [
                Action::Key(0, button),
                Action::Key(1, button),
                Action::Gamepad(button),
            ];
            row(&format!("{button:?}"), &actions.map(Cell::Binding))
        }));
        rows.push(heading("Hotkeys", &[]));
        let hotkeys = context.hotkeys();
        rows.extend(hotkeys.map(|it| row(it.description(), &[Cell::Binding(Action::Hotkey(it))])));
        rows.extend([row("", &[Cell::ResetBindings]), row("", &[Cell::Done])]);
        Self {
            rows,
            chosen: (0, 0),
            first_shown: 0,
            awaited: None,
            targets: Vec::new(),
        }
    }

    pub fn focus(&self) -> Focus {
        self.awaited.map_or(Focus::Menu, |_| Focus::Binding)
    }

    /// Returns whether the screen stays.
    pub fn command(&mut self, command: Command, context: &mut Context) -> bool {
        if let Some(action) = self.awaited {
            self.bind(action, command, context);
            return true;
        }
        let target_at = |at| {
            self.targets
                .iter()
                .find(|(rect, _)| rect.contains(at))
                .copied()
        };
        match command {
            Command::Move(0, down) => self.move_down(down),
            Command::Move(across, _) => self.move_across(across, context),
            Command::Point(at) => {
                self.chosen = target_at(at).map_or(self.chosen, |(_, place)| place)
            }
            Command::Click(at) => {
                let Some((area, place)) = target_at(at) else {
                    return true;
                };
                self.chosen = place;
                if self.cell() != Cell::Volume {
                    return self.activate(context);
                }
                let bar = volume_bar(area);
                let percent = i64::from((at.0 - bar.x) * 100 / bar.width.max(1));
                set_volume(
                    (percent + VOLUME_STEP / 2) / VOLUME_STEP * VOLUME_STEP,
                    context,
                );
            }
            Command::Confirm => return self.activate(context),
            Command::Clear => {
                if let Cell::Binding(action) = self.cell() {
                    context.change_setting(Change::Unbind(action));
                }
            }
            Command::Back | Command::Escape | Command::Hotkey(Hotkey::Menu) => return false,
            _ => {}
        }
        true
    }

    fn cell(&self) -> Cell {
        self.rows[self.chosen.0].cells[self.chosen.1]
    }

    fn move_down(&mut self, by: i32) {
        let (mut row, count) = (self.chosen.0, self.rows.len());
        while row == self.chosen.0 || self.rows[row].cells.is_empty() {
            row = (row + count).saturating_add_signed(by as isize) % count;
        }
        self.chosen = (row, self.chosen.1.min(self.rows[row].cells.len() - 1));
    }

    fn move_across(&mut self, by: i32, context: &mut Context) {
        match self.cell() {
            Cell::Volume => {
                set_volume(
                    i64::from(context.volume().percent()) + VOLUME_STEP * i64::from(by),
                    context,
                );
            }
            Cell::Scaling | Cell::ScanLines => drop(self.activate(context)),
            _ => {
                let count = self.rows[self.chosen.0].cells.len() as i32;
                self.chosen.1 = (self.chosen.1 as i32 + by).rem_euclid(count) as usize;
            }
        }
    }

    /// Returns whether the screen stays.
    fn activate(&mut self, context: &mut Context) -> bool {
        let picture = &context.settings.picture;
        match self.cell() {
            Cell::Volume => {}
            Cell::Scaling => context.change_setting(Change::Scaling(match picture.scaling {
                Scaling::Even => Scaling::Fit,
                Scaling::Fit => Scaling::Even,
            })),
            Cell::ScanLines => context.change_setting(Change::ScanLines(!picture.scan_lines)),
            Cell::Binding(action) => self.awaited = Some(action),
            Cell::ResetBindings => context.change_setting(Change::ResetBindings),
            Cell::Done => return false,
        }
        true
    }

    /// A press on the other device gives up, so that either alone can get out.
    fn bind(&mut self, action: Action, command: Command, context: &mut Context) {
        let trigger = match (command, action) {
            (Command::Pressed(Trigger::Key(key)), Action::Hotkey(_)) if key.is_shift() => return,
            (Command::Pressed(Trigger::ShiftKey(key)), Action::Key(..)) => Some(Trigger::Key(key)),
            (Command::Pressed(trigger), _) => Some(trigger),
            (Command::Escape | Command::Back | Command::Click(_), _) => None,
            _ => return,
        };
        self.awaited = None;
        if let Some(trigger) = trigger.filter(|trigger| action.takes(*trigger)) {
            context.change_setting(Change::Bind(action, trigger));
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, context: &Context) {
        canvas.tint(canvas.bounds(), colour::BACKGROUND, 244);
        let mut page = canvas.bounds().centred(1000, 1300).inset(20, 8);
        canvas.text(page.cut_top(52), Font::TITLE, colour::ACCENT, "Settings");
        let hint = match (self.awaited, self.cell()) {
            (Some(_), _) => "Esc: leave it as it was",
            (None, Cell::Binding(_)) => "Enter or A: change    Delete: clear    Esc or B: back",
            _ => "Up, Down: choose    Left, Right: change    Esc or B: back",
        };
        canvas.text(page.cut_bottom(36), Font::BODY, colour::DIM, hint);

        let room = (page.height / ROW_HEIGHT).max(1) as usize;
        self.first_shown = page.scroll_bar(
            canvas,
            self.first_shown,
            self.chosen.0,
            (room, self.rows.len()),
        );
        self.targets.clear();
        for (index, row) in self
            .rows
            .iter()
            .enumerate()
            .skip(self.first_shown)
            .take(room)
        {
            let mut area = page.cut_top(ROW_HEIGHT).inset(0, 1);
            let label = area.cut_left(LABEL_WIDTH.min(area.width / 3));
            let width = area.width / row.cells.len().max(row.titles.len()).max(1) as i32;
            if row.cells.is_empty() {
                canvas.text(label, Font::BOLD, colour::ACCENT, &row.label);
            } else {
                canvas.text(label, Font::BODY, colour::TEXT, &row.label);
            }
            for title in row.titles {
                canvas.text(
                    area.cut_left(width).inset(12, 0),
                    Font::SMALL,
                    colour::DIM,
                    title,
                );
            }
            for (column, cell) in row.cells.iter().enumerate() {
                let (area, place) = (area.cut_left(width).inset(2, 0), (index, column));
                self.draw_cell(canvas, area, *cell, place == self.chosen, context);
                self.targets.push((area, place));
            }
        }
    }

    fn draw_cell(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        cell: Cell,
        is_chosen: bool,
        context: &Context,
    ) {
        canvas.fill(
            area,
            if is_chosen {
                colour::SELECTED
            } else {
                colour::PANEL
            },
        );
        if is_chosen {
            canvas.fill(Rect { width: 4, ..area }, colour::ACCENT);
        }
        let (ink, text) = match self.awaited.filter(|_| is_chosen) {
            Some(Action::Key(..)) => (colour::ACCENT, "Press a key".into()),
            Some(Action::Gamepad(_)) => (colour::ACCENT, "Press a button".into()),
            Some(Action::Hotkey(_)) => (colour::ACCENT, "Press a key or a button".into()),
            None => (colour::TEXT, value_of(cell, context)),
        };
        canvas.text(area.inset(12, 0), Font::BODY, ink, &text);
        if cell == Cell::Volume {
            let mut bar = volume_bar(area);
            let loud = bar.cut_left(bar.width * i32::from(context.volume().percent()) / 100);
            canvas.fill(loud, colour::GOOD);
            canvas.fill(bar, colour::LINE);
        }
    }
}

fn volume_bar(mut cell: Rect) -> Rect {
    cell.cut_left(70);
    cell.centred(cell.width - 24, 6)
}

fn set_volume(percent: i64, context: &mut Context) {
    if let Ok(volume) = Volume::try_from(percent.clamp(0, 100)) {
        context.change_setting(Change::Volume(volume));
    }
}

fn value_of(cell: Cell, context: &Context) -> String {
    let picture = &context.settings.picture;
    match cell {
        Cell::Volume => format!("{}%", context.volume().percent()),
        Cell::Scaling if picture.scaling == Scaling::Even => "Even: every dot the same size".into(),
        Cell::Scaling => "Fit: as large as the window allows".into(),
        Cell::ScanLines => if picture.scan_lines { "On" } else { "Off" }.into(),
        Cell::Binding(action) => {
            let triggers = context.settings.triggers(action).into_iter();
            Vec::from_iter(triggers.map(|trigger| context.key_caps.trigger(trigger))).join(", ")
        }
        Cell::ResetBindings => "Reset all keys and buttons".into(),
        Cell::Done => "Done".into(),
    }
}
