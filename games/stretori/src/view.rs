//! Drawing. There is no asset bank, so every tile is made at the start from a panel and a sign.
//! Tiles at rest are BG cells, and those that move are sprites.

use x4k_sdk::prelude::*;

use crate::digits;
use crate::levels::{COLOURS, NAMES};
use crate::rules::{CELLS, EMPTY, Game, Run, SIDE, Survey};

pub const TILE_DOTS: u8 = 32;
/// The board's top left corner, on both axes.
const CORNER: i16 = 32;
/// Taken digits fly for this long.
pub const FLIGHT_FRAMES: u8 = 48;

/// What a tile shows: a digit, nothing (as [`EMPTY`]), infinity, or one of these.
const LETTERS: &[u8; 10] = b"STRETORI?>";
pub const INFINITY: u8 = 11;
const FIRST_LETTER: u8 = 12;
pub const QUESTION_MARK: u8 = 20;
pub const ARROW: u8 = 21;
const CURSOR: u8 = 22;

/// The palette block of a tile.
#[derive(Clone, Copy)]
pub enum Look {
    Ivory = 1,
    Gold,
    Red,
    Hollow,
    Aqua,
}

/// A tile has four patterns, after the four that keep pattern 0 blank.
fn first_pattern(face: u8) -> u8 {
    4 * face + 4
}

fn sprite(face: u8, look: Look) -> Sprite {
    Sprite::new(first_pattern(face))
        .sized(2, 2)
        .palette(look as u8)
}

pub fn make_tiles() {
    const TILE: Style = Style::PLAIN.ink(Ink(8)).paper(Ink(7)).shadow(Ink(4));
    set_colour(0);
    let mut stroke = 0;
    for face in 0..CURSOR {
        draw::on(Surface::patterns(first_pattern(face), 2));
        draw::style(TILE);
        draw::panel(0, 0, 31, 31);
        draw::style(Style::PLAIN.ink(Ink(1)).transparent().scale(3));
        if face >= FIRST_LETTER {
            text::character(4, 5, LETTERS[usize::from(face - FIRST_LETTER)].into());
        } else if face != EMPTY {
            stroke = digits::draw_stroke(stroke);
        }
    }
    text!(
        "{on patterns 92 2}{at 0 0}{fill 32 32}{ink 8}{at 1 1}{fill 30 30}{at 4 4}{erase 24 24}",
        "in program"
    )
    .show();
    // Each look is a ramp, from the ink of its letter to its highlight.
    for (look, ink, highlight) in [
        (Look::Ivory, Colour::hex(0x180830), Colour::hex(0xfff8d0)),
        (Look::Gold, Colour::hex(0x481000), Colour::hex(0xffe038)),
        (Look::Red, Colour::hex(0x280008), Colour::hex(0xff4848)),
        (Look::Hollow, Colour::hex(0x000008), Colour::hex(0x282840)),
        (Look::Aqua, Colour::hex(0x001028), Colour::hex(0x00c8ff)),
    ] {
        Palette::block(look as u8).ramp(1, 8, ink, highlight);
    }
    text!(
        "{on page 2}{plain}{ink 2}{gradient 13}{at 0 0}{fill 384 256}{on page 1}{plain}{ink 15}",
        "in program"
    )
    .show();
    for row in 0..16 {
        for column in 0..16 {
            draw::disc(
                column * 32 + row % 2 * 16,
                row * 32 + 16,
                1 + random::below(3) as u8,
            );
        }
    }
}

/// Clears the screen, gives it a level's colour, and draws its panels on the front page.
pub fn begin_scene(level: u8, panels: Text) {
    text!(
        "{on page 0}{clear}{plain}{ink 15}{paper 1}{shadow 7}",
        "in program"
    )
    .show();
    panels.show();
    draw::on(Surface::TEXT);
    draw::clear();
    Plane::Front.clear();
    set_colour(level);
}

fn set_colour(level: u8) {
    Palette::PAGES.ramp(1, 15, Colour::hex(0x080818), COLOURS[usize::from(level)]);
}

pub fn begin_board(level: u8) {
    begin_scene(
        level,
        text!(
            "{at 24 24}{panel 207 207}{at 240 24}{panel 138 207}",
            "in program"
        ),
    );
    text!(
        "{plain}{centre}{ink sky}{at 308 34}LEVEL {}{at 308 72}DIGITS LEFT{large}{ink yellow}{at 308 46}{}",
        "in program"
    )
    .show()
    .number((level + 1).into())
    .choice(NAMES, level);
}

pub fn show_count(digits_left: u8, is_dead_end: bool) {
    text!(
        "{plain}{centre}{wide}{at 308 84}{02}{large}{ink red}{at 308 104}{}{plain}{ink silver}",
        "in program"
    )
    .show()
    .number(digits_left.into())
    .choice(
        text!("               \nDEAD END: UNDO!", "in program"),
        is_dead_end.into(),
    );
}

pub fn present() {
    let drift = (frame::count() / 4) as i16;
    Page::new(1).scroll(drift, drift);
    frame::present();
}

/// Puts a tile that is at rest, at a multiple of 16 dots.
pub fn put_tile(x: i16, y: i16, face: u8, look: Look) {
    Plane::Front.put_block(x >> 4, y >> 4, 2, 2, sprite(face, look).tile());
}

pub fn put_bouncing(x: i16, y: i16, face: u8, look: Look) {
    let phase = Angle(
        (frame::count() as u8)
            .wrapping_mul(8)
            .wrapping_sub((x + y) as u8),
    );
    sprites::put(x, y + phase.wave(3), sprite(face, look));
}

fn put_cursor(x: i16, y: i16) {
    sprites::put(x, y, sprite(CURSOR, Look::Aqua));
}

/// The game's name, in tiles.
fn put_name() {
    for letter in 0..8 {
        put_bouncing(
            50 + 36 * i16::from(letter),
            12,
            FIRST_LETTER + letter,
            Look::Gold,
        );
    }
}

/// Digits that rain down the board behind the ending.
pub fn put_confetti() {
    for digit in 1..=SIDE {
        let fallen = frame::count() * u16::from(digit + 3) / 4;
        let y = (fallen % 320) as i16 - 32;
        sprites::put((digit * TILE_DOTS).into(), y, sprite(digit, Look::Gold));
    }
}

/// A row of tiles to choose from is this far down the screen.
const MENU_TOP: i16 = 160;

/// Shows one frame of a row of tiles, and follows the stick and the mouse along it. `gold` has a
/// bit for each.
pub fn present_menu(faces: &[u8], gold: u16, cursor: u8) -> u8 {
    let count = faces.len() as u8;
    let left = 192 - i16::from(count * (TILE_DOTS / 2));
    put_name();
    for each in 0..count {
        let x = left + i16::from(each) * i16::from(TILE_DOTS);
        let look = if gold >> each & 1 == 0 {
            Look::Ivory
        } else {
            Look::Gold
        };
        put_tile(x, MENU_TOP, faces[usize::from(each)], look);
        if each == cursor {
            put_cursor(x, MENU_TOP);
        }
    }
    present();
    match mouse::cell(left, MENU_TOP, TILE_DOTS, count, 1) {
        Some(pointed) if mouse::moved() => pointed,
        _ => pad::choose_x(cursor, count),
    }
}

/// Follows the stick and the mouse.
pub fn steer(cursor: u8) -> u8 {
    match cell_under_mouse() {
        Some(cell) if mouse::moved() => cell,
        _ => pad::choose_cell(cursor, SIDE, SIDE),
    }
}

pub fn cell_under_mouse() -> Option<u8> {
    mouse::cell(CORNER, CORNER, TILE_DOTS, SIDE, SIDE)
}

/// Shows one frame of the board. The last run was taken `flight` frames ago.
pub fn present_board(game: &Game, survey: &Survey, cursor: u8, selection: Option<Run>, flight: u8) {
    let mut selected = [false; CELLS as usize];
    let mut can_take = false;
    if let Some(run) = selection {
        run.for_each_cell(|cell| selected[cell] = true);
        can_take = game.can_take(run);
    }
    for cell in 0..CELLS {
        let dots = |tiles: u8| CORNER + i16::from(tiles * TILE_DOTS);
        let (x, y) = (dots(cell % SIDE), dots(cell / SIDE));
        if cell == cursor {
            put_cursor(x, y);
        }
        let cell = usize::from(cell);
        let digit = game.digit(cell);
        let is_lifted = selected[cell] && can_take;
        if is_lifted {
            put_bouncing(x, y - 3, digit, Look::Gold);
        }
        if flight < FLIGHT_FRAMES && game.was_just_taken(cell) {
            let time = i16::from(flight);
            sprites::put(
                x + (((x - 112) * time) >> 6),
                y + ((time * (time - 20)) >> 2),
                sprite(game.digits[cell], Look::Gold),
            );
        }
        let look = match digit {
            _ if is_lifted => Look::Hollow,
            EMPTY => Look::Hollow,
            _ if selected[cell] => Look::Gold,
            _ if survey.in_a_run[cell] => Look::Ivory,
            _ => Look::Red,
        };
        put_tile(x, y, digit, look);
    }
    present();
}
