//! Video memory as pictures: the patterns, and each whole plane with the part that is on screen.

use x4k_console::Console;
use x4k_console::video::{Cell, GraphicLayout, Scroll, Video, address};

use crate::inspector::state::State;
use crate::inspector::widgets::{BUTTON_HEIGHT, GAP, Ui, project, take_left, take_top};
use crate::ui::{Rect, colour};

/// The cells along a side of a BG map.
const MAP_CELLS: usize = 64;

/// The colour of a dot in a cell that is 8 or 16 dots a side, unless it is clear.
pub fn cell_dot(video: &Video, cell: Cell, side: usize, x: usize, y: usize) -> Option<u32> {
    let index = video.sprites().cell_dot(cell, side, x, y)?;
    Some(video.palette().sprite(index).rgb())
}

/// Cuts off the largest square that is a multiple of 256 a side, or else that fits.
fn square(area: &mut Rect) -> Rect {
    let room = area.width.min(area.height);
    let side = if room < 256 { room } else { room / 256 * 256 };
    let square = take_left(area, side).cut_top(side);
    area.cut_left(GAP);
    square
}

pub fn patterns(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let video = &console.chips().video;
    let mut inside = ui.panel(
        area,
        "Patterns",
        "256 of 16x16; the BG maps overlay the second half",
    );
    let mut row = take_top(&mut inside, BUTTON_HEIGHT);
    ui.cell(&mut row, 15, colour::DIM, "Palette block");
    let labels: Vec<String> = (0..16).map(|block| format!("{block:2}")).collect();
    let block = ui.choices(row, &labels, *state.cursor());
    let cell = |pattern: usize| Cell((block << 8 | pattern) as u16);

    let view = square(&mut inside);
    ui.plot(view, (256, 256), |x, y| {
        cell_dot(video, cell(y / 16 * 16 + x / 16), 16, x % 16, y % 16)
    });
    if let Some((column, row)) = ui.dot_under_pointer(view, (16, 16)) {
        state.cursor().row = row * 16 + column;
    }
    let pattern = state.cursor().row.min(255);
    ui.grid_keys(pattern, 256);
    let place = Rect::new(pattern as i32 % 16, pattern as i32 / 16, 1, 1);
    ui.canvas
        .outline(project(place, (16, 16), view), 2, colour::ACCENT);
    let enlarged = take_top(&mut inside, 256).cut_left(256);
    ui.plot(enlarged, (16, 16), |x, y| {
        cell_dot(video, cell(pattern), 16, x, y)
    });
    let at = address::PATTERNS as usize + pattern * 128;
    ui.line(
        &mut inside,
        colour::TEXT,
        &format!("Pattern {pattern} at ${at:06X}"),
    );
    let tiles = format!("8x8 tiles {} to {}", pattern * 4, pattern * 4 + 3);
    ui.line(&mut inside, colour::DIM, &tiles);
}

#[derive(Clone, Copy)]
enum Plane {
    Bg(usize),
    Text,
    Page(usize),
}

impl Plane {
    fn name(self) -> String {
        match self {
            Self::Bg(bg) => format!("BG{bg}"),
            Self::Text => "Text".to_owned(),
            Self::Page(page) => format!("Graphic page {page}"),
        }
    }

    /// Its width and height in dots.
    fn side(self, video: &Video) -> usize {
        match self {
            Self::Bg(_) => MAP_CELLS * video.sprites().mode().cell_size(),
            Self::Text => 1024,
            Self::Page(_) => layout(video).page_size(),
        }
    }

    fn scroll(self, video: &Video) -> Scroll {
        match self {
            Self::Bg(bg) => video.sprites().bg_scroll(bg),
            Self::Text => video.crtc().text_scroll(),
            Self::Page(page) => video
                .crtc()
                .graphic_scroll(page * 4 / layout(video).pages()),
        }
    }

    fn colour(self, video: &Video, x: usize, y: usize) -> Option<u32> {
        match self {
            Self::Bg(bg) => {
                let side = video.sprites().mode().cell_size();
                cell_dot(video, bg_cell(video, bg, x, y), side, x % side, y % side)
            }
            Self::Text => {
                let dot = video.text().dot(x, y);
                (dot != 0).then(|| video.palette().sprite(dot).rgb())
            }
            Self::Page(page) => match video.graphics().dot(layout(video), page, x, y) {
                0 => None,
                dot if layout(video) == GraphicLayout::Colours65536 => {
                    Some(video.palette().direct(dot).rgb())
                }
                dot => Some(video.palette().graphic(dot as u8).rgb()),
            },
        }
    }

    fn describe(self, video: &Video) -> String {
        match self {
            Self::Bg(bg) => {
                let side = video.sprites().mode().cell_size();
                let state = video.sprites().shown_map(bg).map_or("off", |_| "on");
                format!("Map {}, {side}x{side} cells, {state}", bg_map(video, bg))
            }
            Self::Text => "Four bit planes".to_owned(),
            Self::Page(_) => layout(video).to_string(),
        }
    }

    fn describe_dot(self, video: &Video, x: usize, y: usize) -> String {
        match self {
            Self::Bg(bg) => bg_cell(video, bg, x, y).to_string(),
            Self::Text => format!("colour {}", video.text().dot(x, y)),
            Self::Page(page) => {
                format!("value {}", video.graphics().dot(layout(video), page, x, y))
            }
        }
    }
}

fn layout(video: &Video) -> GraphicLayout {
    video.controller().graphic_layout()
}

fn bg_map(video: &Video, bg: usize) -> usize {
    video.sprites().control().named_map(bg)
}

fn bg_cell(video: &Video, bg: usize, x: usize, y: usize) -> Cell {
    let side = video.sprites().mode().cell_size();
    video
        .sprites()
        .map_cell(bg_map(video, bg), x / side, y / side)
}

pub fn planes(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let video = &console.chips().video;
    let mut inside = ui.panel(area, "Planes", "");
    let mut planes = vec![Plane::Bg(0), Plane::Bg(1), Plane::Text];
    planes.extend((0..layout(video).pages()).map(Plane::Page));
    let labels: Vec<String> = planes.iter().map(|plane| plane.name()).collect();
    let row = take_top(&mut inside, BUTTON_HEIGHT);
    let plane = planes[ui.choices(row, &labels, *state.cursor())];

    let (side, scroll, view) = (plane.side(video), plane.scroll(video), square(&mut inside));
    ui.plot(view, (side, side), |x, y| plane.colour(video, x, y));
    ui.paragraph(&mut inside, colour::TEXT, &plane.describe(video));
    let place = format!("{side}x{side}, scrolled to {}, {}", scroll.x, scroll.y);
    ui.paragraph(&mut inside, colour::TEXT, &place);
    if let Some((x, y)) = ui.dot_under_pointer(view, (side, side)) {
        let dot = format!("\nAt {x}, {y}:\n{}", plane.describe_dot(video, x, y));
        ui.paragraph(&mut inside, colour::ACCENT, &dot);
    }

    // The plane wraps, so the screen may lie over all four of its corners.
    let (side, (width, height)) = (side as i32, video.timing().picture_size());
    let (x, y) = (i32::from(scroll.x) % side, i32::from(scroll.y) % side);
    for (x, y) in [(x, y), (x - side, y), (x, y - side), (x - side, y - side)] {
        let screen = project(
            Rect::new(x, y, width as i32, height as i32),
            (side, side),
            view,
        );
        ui.outline_within(screen, view, 2, colour::ACCENT);
    }
}
