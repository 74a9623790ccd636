//! Drawing. The pieces would take 144 sprites, so those at rest are BG cells, and only the one
//! that is gliding is made of sprites.

use x4k_sdk::prelude::*;
use x4k_sdk::screen::Depth;

use crate::pictures::{MOVING, MOVING_STEPS, SHEETS};
use crate::rules::{MOST_CELLS, Puzzle, Way};

/// The middle of the board, on both axes.
const MIDDLE: i16 = 128;
/// The side of the board in BG cells. Five pieces take only ten of them, and a mat covers the rest.
const BOARD_CELLS: u8 = 12;
/// How far a piece is from its place, in sixteenths of its size, by the frames that its glide has left.
const GLIDE: [u8; 7] = [0, 1, 2, 4, 6, 9, 13];
const FIRST_PATTERN: u8 = 1;
/// A step of the moving picture is too much to copy in one frame.
const PARTS_OF_A_STEP: u8 = 4;

const MAT: Page = Page::new(0);
const TABLE: Page = Page::new(1);
/// A row for each picture: all of it, then the part that 5x5 uses. Its palette starts with the
/// table's colours.
const GOALS: Picture = picture!("assets/goals.png", "colours 256");
const GOAL_DOTS: i16 = 96;
const PANEL_COLOUR: u8 = 3;

/// The numbers 1 to 24, then the small things.
const TRINKETS: Patterns = patterns!("assets/trinkets.png", "at 150, palette 14");
const MARKER: u8 = 24;
const POINTER: u8 = 28;
const SPARKLE: u8 = 29;
const ARROWS: u8 = 33;

pub fn set_up() {
    screen::set_depth(Depth::Colours256);
    TRINKETS.load();
    MAT.layer().set_visible(false);
    MAT.draw(
        picture!(
            "assets/mat.png",
            "colours 256, colours from assets/goals.png"
        ),
        32,
        32,
    );
    GOALS.load_palette();
    // So that navy on the text plane can cover the goal unseen.
    Palette::TEXT.set(Ink::NAVY.0, Palette::PAGES.get(PANEL_COLOUR));
    TABLE.draw(
        picture!(
            "assets/table.png",
            "colours 256, colours from assets/goals.png"
        ),
        0,
        0,
    );
}

/// Draws the finished picture on the panel.
pub fn show_goal(picture: u8, side: u8) {
    let (x, y) = (
        i16::from(side == 5) * GOAL_DOTS,
        i16::from(picture) * GOAL_DOTS,
    );
    TABLE.draw_part(GOALS, &Rect::new(x, y, GOAL_DOTS, GOAL_DOTS), 263, 80);
}

/// How the board is shown.
pub struct View {
    pub shows_numbers: bool,
    /// The last piece is in, so there is no gap.
    pub is_whole: bool,
    /// The slide to point out.
    pub hint: Option<Way>,
    sheet: Patterns,
    is_moving: bool,
    side: u8,
    piece_cells: u8,
    /// The top left corner of the board, on both axes.
    corner: i16,
    /// The cell that a piece is gliding into, its way, and the frames left.
    glide: (u8, Way, u8),
    /// The first pattern that each cell of the board shows, or 0 for none.
    drawn: [u8; MOST_CELLS],
}

impl View {
    /// The picture in pieces.
    pub fn cut(picture: u8, side: u8) -> Self {
        Self::new(picture, side, side - 2)
    }

    /// The picture with no edges, which is presented as a solved 4x4.
    pub fn whole(picture: u8) -> Self {
        Self::new(picture, 4, 0)
    }

    fn new(picture: u8, side: u8, cut: u8) -> Self {
        let piece_cells = BOARD_CELLS / side;
        let sheet = SHEETS[usize::from(picture)][usize::from(cut)];
        Plane::Front.fill(2, 2, BOARD_CELLS, BOARD_CELLS, Tile::BLANK);
        MAT.layer().set_visible(side == 5);
        sheet.load();
        if picture == MOVING {
            sheet.load_part(0, (side * piece_cells).pow(2), FIRST_PATTERN);
        }
        Self {
            shows_numbers: false,
            is_whole: cut == 0,
            hint: None,
            sheet,
            is_moving: picture == MOVING,
            side,
            piece_cells,
            corner: MIDDLE - i16::from(side * piece_cells * 8),
            glide: (0, Way::Up, 0),
            drawn: [0; _],
        }
    }

    pub fn cell_under_mouse(&self) -> Option<u8> {
        mouse::cell(
            self.corner,
            self.corner,
            self.piece_cells * 16,
            self.side,
            self.side,
        )
    }

    pub fn start_glide(&mut self, cell: u8, way: Way) {
        self.glide = (cell, way, GLIDE.len() as u8);
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.2 > 0
    }

    /// Shows one frame.
    pub fn present(&mut self, puzzle: &Puzzle) {
        self.glide.2 = self.glide.2.saturating_sub(1);
        if mouse::x() > 0 {
            sprites::put(mouse::x(), mouse::y(), TRINKETS.sprite(POINTER));
        }
        self.put_pointers(puzzle);
        let mut wanted = [0; MOST_CELLS];
        for cell in 0..puzzle.cells() {
            if self.is_whole || cell != puzzle.gap() {
                wanted[usize::from(cell)] = self.put_piece(cell, puzzle.piece_at(cell));
            }
        }
        frame::present();
        // The sprites have just been shown, so this is the moment for the cells to match them.
        for cell in 0..puzzle.cells() {
            let pattern = wanted[usize::from(cell)];
            if core::mem::replace(&mut self.drawn[usize::from(cell)], pattern) != pattern {
                let ((x, y), cells) = (self.corner_of(cell), self.piece_cells);
                if pattern == 0 {
                    Plane::Front.fill(x >> 4, y >> 4, cells, cells, Tile::BLANK);
                } else {
                    Plane::Front.put_block(x >> 4, y >> 4, cells, cells, Tile::new(pattern));
                }
            }
        }
        if self.is_moving {
            self.animate();
        }
    }

    /// The pieces keep their patterns wherever they lie, so replacing those moves the picture.
    fn animate(&self) {
        let count = (self.side * self.piece_cells).pow(2) / PARTS_OF_A_STEP;
        let part = frame::count() % (MOVING_STEPS * u16::from(PARTS_OF_A_STEP));
        let to = FIRST_PATTERN + part as u8 % PARTS_OF_A_STEP * count;
        self.sheet.load_part(part * u16::from(count), count, to);
    }

    fn corner_of(&self, cell: u8) -> (i16, i16) {
        let dots = |pieces: u8| self.corner + i16::from(pieces * self.piece_cells * 16);
        (dots(cell % self.side), dots(cell / self.side))
    }

    fn put_in_middle(&self, cell: u8, trinket: u8) {
        let ((x, y), half) = (self.corner_of(cell), i16::from(self.piece_cells * 8));
        sprites::put_centred(x + half, y + half, TRINKETS.sprite(trinket));
    }

    /// The gap's marker, and the hint's arrow.
    fn put_pointers(&self, puzzle: &Puzzle) {
        if self.is_whole || self.is_gliding() {
            return;
        }
        self.put_in_middle(puzzle.gap(), MARKER + (frame::count() / 8 % 4) as u8);
        if let Some(way) = self.hint
            && let Some(cell) = puzzle.source(puzzle.gap(), way)
        {
            self.put_in_middle(cell, ARROWS + way as u8);
        }
    }

    /// Queues a piece's sprites, and returns the first pattern for its BG cells, or 0 if it glides.
    fn put_piece(&self, cell: u8, piece: u8) -> u8 {
        let cells = self.piece_cells;
        let pattern = FIRST_PATTERN + piece * cells * cells;
        let (gliding_into, way, frames_left) = self.glide;
        let is_gliding = frames_left > 0 && gliding_into == cell;
        if !is_gliding && !self.shows_numbers {
            return pattern;
        }
        let (mut x, mut y) = self.corner_of(cell);
        if is_gliding {
            let behind = i16::from(GLIDE[usize::from(frames_left)] * cells);
            match way {
                Way::Up => y += behind,
                Way::Left => x += behind,
                Way::Right => x -= behind,
                Way::Down => y -= behind,
            }
        }
        if self.shows_numbers {
            sprites::put(x + 2, y + 2, TRINKETS.sprite(piece));
        }
        if is_gliding {
            sprites::put(x, y, Sprite::new(pattern).sized(cells, cells));
            return 0;
        }
        pattern
    }
}

/// Stars that circle the finished picture.
pub fn put_sparkles() {
    let time = frame::count() as u8;
    for star in 0..16 {
        let angle = Angle(time.wrapping_add(star * 16));
        let radius = 96 + Angle(angle.0.wrapping_mul(4)).wave(12);
        let (x, y) = Vector::polar(angle, Fixed::new(radius)).floor();
        sprites::put_centred(
            MIDDLE + x,
            MIDDLE + y,
            TRINKETS.sprite(SPARKLE + (time / 4 + star) % 4),
        );
    }
}
