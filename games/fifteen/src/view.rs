//! Drawing. The sixteen pieces would take 144 sprites, so those at rest are BG cells, and only the
//! one that is gliding is made of sprites.

use x4k_sdk::prelude::*;

use crate::rules::{CELLS, LAST_PIECE, Puzzle, SIDE, Way};

const PIECE_DOTS: u8 = 48;
const PIECE_CELLS: u8 = PIECE_DOTS / 16;
/// The board's top left corner, on both axes.
const CORNER: i16 = 32;
/// How far a piece is from its place, by the frames that its glide has left.
const GLIDE: [u8; 7] = [0, 1, 4, 9, 17, 27, 38];

pub const PICTURES: u8 = 3;
const WHOLE: [Patterns; PICTURES as usize] = [
    patterns!("assets/fuji.png", "frame 48x48"),
    patterns!("assets/koi.png", "frame 48x48"),
    patterns!("assets/rocket.png", "frame 48x48"),
];
/// The same, with an edge round each piece.
const CUT: [Patterns; PICTURES as usize] = [
    patterns!("assets/fuji-cut.png", "frame 48x48"),
    patterns!("assets/koi-cut.png", "frame 48x48"),
    patterns!("assets/rocket-cut.png", "frame 48x48"),
];
const PIECES: Patterns = WHOLE[0];
/// The numbers 1 to 15, then the small things.
const TRINKETS: Patterns = patterns!("assets/trinkets.png", "at 150, palette 14");
const MARKER: u8 = 15;
const POINTER: u8 = 19;
const SPARKLE: u8 = 20;

pub const NAMES: Text = text!("RED FUJI\nKOI POND\nROCKET");

pub fn set_up() {
    TRINKETS.load();
    Page::new(0).show(picture!("assets/table.png"));
}

pub fn load_picture(picture: u8, is_cut: bool) {
    (if is_cut { &CUT } else { &WHOLE })[usize::from(picture)].load();
}

pub fn cell_under_mouse() -> Option<u8> {
    mouse::cell(CORNER, CORNER, PIECE_DOTS, SIDE, SIDE)
}

fn corner_of(cell: u8) -> (i16, i16) {
    let dots = |pieces: u8| CORNER + i16::from(pieces * PIECE_DOTS);
    (dots(cell % SIDE), dots(cell / SIDE))
}

/// How the board is shown.
pub struct View {
    pub shows_numbers: bool,
    /// The last piece is in, so there is no gap.
    pub is_whole: bool,
    /// The cell that a piece is gliding into, its way, and the frames left.
    glide: (u8, Way, u8),
}

impl View {
    pub fn new(is_whole: bool) -> Self {
        Self {
            shows_numbers: false,
            is_whole,
            glide: (0, Way::Up, 0),
        }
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
        for cell in 0..CELLS {
            self.put_sprites(cell, puzzle.piece_at(cell));
        }
        frame::present();
        // The sprites have just been shown, so this is the moment for the cells to match them.
        for cell in 0..CELLS {
            let (piece, (x, y)) = (puzzle.piece_at(cell), corner_of(cell));
            if self.is_gap(piece) || self.is_gliding_into(cell) {
                Plane::Front.fill(x >> 4, y >> 4, PIECE_CELLS, PIECE_CELLS, Tile::BLANK);
            } else {
                Plane::Front.put_block(
                    x >> 4,
                    y >> 4,
                    PIECE_CELLS,
                    PIECE_CELLS,
                    PIECES.tile(piece),
                );
            }
        }
    }

    fn is_gap(&self, piece: u8) -> bool {
        piece == LAST_PIECE && !self.is_whole
    }

    fn is_gliding_into(&self, cell: u8) -> bool {
        self.is_gliding() && self.glide.0 == cell
    }

    fn put_sprites(&self, cell: u8, piece: u8) {
        let (mut x, mut y) = corner_of(cell);
        if self.is_gap(piece) {
            if !self.is_gliding() {
                sprites::put(
                    x + 16,
                    y + 16,
                    TRINKETS.sprite(MARKER + (frame::count() / 8 % 4) as u8),
                );
            }
            return;
        }
        if self.is_gliding_into(cell) {
            let (_, way, frames_left) = self.glide;
            let behind = i16::from(GLIDE[usize::from(frames_left)]);
            match way {
                Way::Up => y += behind,
                Way::Left => x += behind,
                Way::Right => x -= behind,
                Way::Down => y -= behind,
            }
        }
        if self.shows_numbers {
            sprites::put(x + 3, y + 3, TRINKETS.sprite(piece));
        }
        if self.is_gliding_into(cell) {
            sprites::put(x, y, PIECES.sprite(piece));
        }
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
            128 + x,
            128 + y,
            TRINKETS.sprite(SPARKLE + (time / 4 + star) % 4),
        );
    }
}
