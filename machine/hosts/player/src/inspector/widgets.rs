//! The parts that pages are made of. Each draws itself, and binds its keys and clicks to actions.

use x4k_console::MouseButtons;
use x4k_settings::Key;

use super::action::Action;
use super::cursor::Cursor;
use crate::ui::{Canvas, Font, Rect, colour};

pub const GAP: i32 = 8;
pub const ROW_HEIGHT: i32 = 17;
pub const BUTTON_HEIGHT: i32 = 24;
/// What a panel adds to the height of its contents.
pub const PANEL_TRIM: i32 = 36;

pub const BLUE: u32 = 0x62_b6_ff;
pub const VIOLET: u32 = 0xc3_92_ff;
pub const PINK: u32 = 0xff_8f_c8;

enum Click {
    Plain(Action),
    /// On a plane of this size, by the dot that is hit.
    Dot((usize, usize), fn(usize, usize) -> Action),
}

/// The dot at a point, of a plane that is drawn over `view`.
fn dot_at((x, y): (i32, i32), view: Rect, size: (usize, usize)) -> (usize, usize) {
    (
        (x - view.x) as usize * size.0 / view.width as usize,
        ((y - view.y) as u64 * size.1 as u64 / view.height as u64) as usize,
    )
}

/// Where two overlap, the later wins.
#[derive(Default)]
pub struct Bindings {
    /// With whether Shift must be held.
    keys: Vec<(Key, bool, Action)>,
    clicks: Vec<(MouseButtons, Rect, Click)>,
}

impl Bindings {
    /// Some layouts need Shift for a digit, so a key that has no shifted meaning keeps its own.
    pub fn for_key(&self, key: Key, is_shifted: bool) -> Option<Action> {
        let find = |shift| (self.keys.iter()).rfind(|it| (it.0, it.1) == (key, shift));
        let (.., action) = find(is_shifted).or_else(|| find(false))?;
        Some(action.clone())
    }

    fn click_at(
        &self,
        button: MouseButtons,
        at: (i32, i32),
    ) -> Option<&(MouseButtons, Rect, Click)> {
        (self.clicks.iter()).rfind(|(bound, area, _)| *bound == button && area.contains(at))
    }

    pub fn for_click(&self, button: MouseButtons, at: (i32, i32)) -> Option<Action> {
        Some(match self.click_at(button, at)? {
            (.., Click::Plain(action)) => action.clone(),
            (_, view, Click::Dot(size, action)) => {
                let (x, y) = dot_at(at, *view, *size);
                action(x, y)
            }
        })
    }

    /// What would light up under a pointer there.
    pub fn target(&self, at: (i32, i32)) -> Option<Rect> {
        Some(self.click_at(MouseButtons::LEFT, at)?.1)
    }
}

/// Cuts a strip off the top, and the gap under it.
pub fn take_top(area: &mut Rect, height: i32) -> Rect {
    let strip = area.cut_top(height);
    area.cut_top(GAP);
    strip
}

/// Cuts a strip off the left, and the gap beside it.
pub fn take_left(area: &mut Rect, width: i32) -> Rect {
    let strip = area.cut_left(width);
    area.cut_left(GAP);
    strip
}

/// Where a rectangle of a plane of `size` lands, when the plane is drawn over `view`.
pub fn project(part: Rect, (width, height): (i32, i32), view: Rect) -> Rect {
    let x = |x: i32| view.x + x * view.width / width.max(1);
    let y = |y: i32| view.y + y * view.height / height.max(1);
    let (left, top) = (x(part.x), y(part.y));
    Rect::new(left, top, x(part.right()) - left, y(part.bottom()) - top)
}

pub struct Ui<'a> {
    pub canvas: &'a mut Canvas,
    pub pointer: (i32, i32),
    bindings: Bindings,
}

impl<'a> Ui<'a> {
    pub fn new(canvas: &'a mut Canvas, pointer: (i32, i32)) -> Self {
        Self {
            canvas,
            pointer,
            bindings: Bindings::default(),
        }
    }

    pub fn into_bindings(self) -> Bindings {
        self.bindings
    }

    pub fn on_key(&mut self, key: Key, action: Action) {
        self.bindings.keys.push((key, false, action));
    }

    pub fn on_shifted_key(&mut self, key: Key, action: Action) {
        self.bindings.keys.push((key, true, action));
    }

    /// For a plane of `size` that is drawn over `view`.
    pub fn on_dot(&mut self, view: Rect, size: (usize, usize), action: fn(usize, usize) -> Action) {
        (self.bindings.clicks).push((MouseButtons::LEFT, view, Click::Dot(size, action)));
    }

    pub fn on_click(&mut self, area: Rect, action: Action) {
        (self.bindings.clicks).push((MouseButtons::LEFT, area, Click::Plain(action)));
    }

    pub fn on_right_click(&mut self, area: Rect, action: Action) {
        (self.bindings.clicks).push((MouseButtons::RIGHT, area, Click::Plain(action)));
    }

    /// Like [`Self::on_click`], and lights up under the pointer.
    pub fn link(&mut self, area: Rect, action: Action) {
        if area.contains(self.pointer) {
            self.canvas.tint(area, colour::TEXT, 28);
        }
        self.on_click(area, action);
    }

    pub fn text(&mut self, area: Rect, ink: u32, text: &str) {
        self.canvas.text(area, Font::SMALL, ink, text);
    }

    /// Writes a row of text, and cuts it off the top of `area`.
    pub fn line(&mut self, area: &mut Rect, ink: u32, text: &str) {
        self.text(area.cut_top(ROW_HEIGHT + 2), ink, text);
    }

    pub fn paragraph(&mut self, area: &mut Rect, ink: u32, text: &str) {
        self.canvas.paragraph(area, Font::SMALL, ink, text);
    }

    /// Writes in a column so many characters wide, which it cuts off `row` and returns.
    pub fn cell(&mut self, row: &mut Rect, columns: i32, ink: u32, text: &str) -> Rect {
        let cell = row.cut_left(columns * Font::SMALL.advance());
        self.text(cell, ink, text);
        cell
    }

    /// Writes words, and cuts them and a space off the left of `row`. Returns where they are.
    pub fn words(&mut self, row: &mut Rect, ink: u32, text: &str) -> Rect {
        let area = row.cut_left(Font::SMALL.width_of(text));
        row.cut_left(Font::SMALL.advance());
        self.text(area, ink, text);
        area
    }

    /// Draws a box over the page, and returns the room in it.
    pub fn popup(&mut self, area: Rect, edge: u32) -> Rect {
        self.canvas.fill(area, colour::BACKGROUND);
        self.canvas.outline(area, 1, edge);
        area.inset(10, GAP / 2)
    }

    /// Draws a panel with a heading and a remark, and returns the room under them.
    pub fn panel(&mut self, area: Rect, heading: &str, remark: &str) -> Rect {
        self.canvas.fill(area, colour::PANEL);
        let mut inside = area.inset(10, 4);
        let mut top = inside.cut_top(PANEL_TRIM - 8);
        let title = top.cut_left(Font::BOLD.width_of(heading) + 2 * GAP);
        self.canvas.text(title, Font::BOLD, colour::TEXT, heading);
        self.canvas
            .text_right(top, Font::SMALL, colour::DIM, remark);
        inside
    }

    /// Draws a label that is lit or not, and cuts it off the left of `row`.
    pub fn lamp(&mut self, row: &mut Rect, label: &str, is_lit: bool) -> Rect {
        let area = row.cut_left(Font::SMALL.width_of(label) + 14);
        row.cut_left(4);
        let (paper, ink) = if is_lit {
            (colour::ACCENT, colour::BACKGROUND)
        } else {
            (colour::SELECTED, colour::TEXT)
        };
        self.canvas.fill(area, paper);
        self.canvas.text_centred(area, Font::SMALL, ink, label);
        area
    }

    pub fn button(&mut self, row: &mut Rect, label: &str, is_lit: bool, action: Action) {
        let area = self.lamp(row, label, is_lit);
        self.link(area, action);
    }

    pub fn key_button(
        &mut self,
        row: &mut Rect,
        key: Key,
        label: &str,
        is_lit: bool,
        action: Action,
    ) {
        self.button(row, label, is_lit, action.clone());
        self.on_key(key, action);
    }

    /// Buttons of which one is chosen, also by Left and Right. Returns its index.
    pub fn choices(&mut self, mut row: Rect, labels: &[String], cursor: Cursor) -> usize {
        let count = labels.len().max(1);
        let chosen = cursor.choice.min(count - 1);
        let width = |label: &String| Font::SMALL.width_of(label) + 18;
        let first = (0..chosen)
            .find(|&first| labels[first..=chosen].iter().map(width).sum::<i32>() <= row.width)
            .unwrap_or(chosen);
        for (index, label) in labels.iter().enumerate().skip(first) {
            self.button(&mut row, label, index == chosen, Action::Choose(index));
        }
        self.on_key(Key::Left, Action::Choose((chosen + count - 1) % count));
        self.on_key(Key::Right, Action::Choose((chosen + 1) % count));
        chosen
    }

    /// A scrolling list with a chosen row. Returns the rows that show, for the caller to fill.
    pub fn list(
        &mut self,
        mut area: Rect,
        count: usize,
        cursor: &mut Cursor,
    ) -> Vec<(usize, Rect)> {
        let shown = (area.height / ROW_HEIGHT) as usize;
        cursor.scroll(count, shown);
        if count > shown {
            let gutter = area.cut_right(GAP);
            self.on_dot(gutter, (1, count), |_, row| Action::Row(row));
            let track = { gutter }.cut_right(3);
            let length = (track.height as usize * shown / count).max(12) as i32;
            let room = (track.height - length).max(0) as u64;
            let offset = room * cursor.top as u64 / (count - shown) as u64;
            let thumb = Rect::new(track.x, track.y + offset as i32, track.width, length);
            self.canvas.fill(track, colour::BACKGROUND);
            self.canvas.fill(thumb.intersection(track), colour::DIM);
        }
        self.on_key(Key::Up, Action::MoveRow(-1));
        self.on_key(Key::Down, Action::MoveRow(1));
        self.on_key(Key::PageUp, Action::MoveRow(-(shown as isize)));
        self.on_key(Key::PageDown, Action::MoveRow(shown as isize));
        self.on_key(Key::Home, Action::Row(0));
        self.on_key(Key::End, Action::Row(count));
        (cursor.top..count.min(cursor.top + shown))
            .map(|index| {
                let row = area.cut_top(ROW_HEIGHT);
                if index == cursor.row {
                    self.canvas.fill(row, colour::SELECTED);
                }
                self.on_click(row, Action::Row(index));
                (index, row)
            })
            .collect()
    }

    /// Has Up and Down move through `count` items that are laid out 16 to a row.
    pub fn grid_keys(&mut self, chosen: usize, count: usize) {
        self.on_key(Key::Up, Action::Row((chosen + count - 16) % count));
        self.on_key(Key::Down, Action::Row((chosen + 16) % count));
    }

    /// The mark of a breakpoint, in a margin that it cuts off `row` and returns.
    pub fn margin(&mut self, row: &mut Rect, has_breakpoint: bool) -> Rect {
        let margin = row.cut_left(16);
        if has_breakpoint {
            self.canvas.fill(margin.centred(9, 5), colour::BAD);
            self.canvas.fill(margin.centred(7, 7), colour::BAD);
            self.canvas.fill(margin.centred(5, 9), colour::BAD);
        }
        margin
    }

    /// A bar that is filled to a share, from 0 to 1.
    pub fn meter(&mut self, mut area: Rect, share: f64, ink: u32) {
        self.canvas.fill(area, colour::BACKGROUND);
        let filled = area.cut_left((f64::from(area.width) * share) as i32);
        self.canvas.fill(filled, ink);
    }

    /// Draws a plane of dots over `view`. Where `dot` gives nothing, a chequer shows through.
    pub fn plot(
        &mut self,
        view: Rect,
        (width, height): (usize, usize),
        dot: impl Fn(usize, usize) -> Option<u32>,
    ) {
        let (across, down) = (view.width as usize, view.height as usize);
        for (y, row) in self.canvas.rows(view).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let chequer = [colour::BACKGROUND, 0x16_19_27][(x / 8 + y / 8) % 2];
                *pixel = dot(x * width / across, y * height / down).unwrap_or(chequer);
            }
        }
    }

    /// The dot under the pointer, of a plane that is drawn over `view`.
    pub fn dot_under_pointer(&self, view: Rect, size: (usize, usize)) -> Option<(usize, usize)> {
        (view.contains(self.pointer)).then(|| dot_at(self.pointer, view, size))
    }

    /// Outlines as much of `area` as lies within `view`, and leaves the cut sides open.
    pub fn outline_within(&mut self, area: Rect, view: Rect, thickness: i32, ink: u32) {
        let [mut rows, mut columns] = [area; 2];
        for side in [
            rows.cut_top(thickness),
            rows.cut_bottom(thickness),
            columns.cut_left(thickness),
            columns.cut_right(thickness),
        ] {
            self.canvas.fill(side.intersection(view), ink);
        }
    }
}
