//! Drawing. There is no asset bank, so every tile is made at the start from a panel and a letter.
//! Tiles at rest are BG cells, and those that move are sprites.

use x4k_sdk::prelude::*;

use crate::rules::{CELLS, EMPTY, Game, Run, SIDE, Survey};

pub const TILE_DOTS: u8 = 32;
/// The board's top left corner, on both axes.
const CORNER: i16 = 32;
/// Taken digits fly for this long.
pub const FLIGHT_FRAMES: u8 = 48;

/// What each tile shows: the digits, an empty cell, then the letters of the name.
const FACES: &[u8; 20] = b"0123456789 STRETORI?";
const FIRST_LETTER: u8 = 11;
pub const QUESTION_MARK: u8 = 19;
const CURSOR: u8 = 20;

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
    for (face, &letter) in (0..).zip(FACES) {
        draw::on(Surface::patterns(first_pattern(face), 2));
        draw::style(TILE);
        draw::panel(0, 0, 31, 31);
        draw::style(TILE.ink(Ink(1)).shadow(Ink(6)).scale(3).gradient(2));
        text::character(5, 5, letter.into());
    }
    text!("{on patterns 84 2}{ink 1}{at 0 0}{fill 32 32}{ink 8}{at 1 1}{fill 30 30}{at 4 4}{erase 24 24}", "in program").show();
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
pub fn begin_scene(colour: Colour, panels: Text) {
    text!(
        "{on page 0}{clear}{plain}{ink 15}{paper 1}{shadow 7}",
        "in program"
    )
    .show();
    panels.show();
    draw::on(Surface::TEXT);
    draw::clear();
    Plane::Front.clear();
    Palette::PAGES.ramp(1, 15, Colour::hex(0x080818), colour);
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

pub fn put_cursor(x: i16, y: i16) {
    sprites::put(x, y, sprite(CURSOR, Look::Aqua));
}

/// The game's name, in tiles.
pub fn put_name(y: i16, look: Look) {
    for letter in 0..8 {
        put_bouncing(50 + 36 * i16::from(letter), y, FIRST_LETTER + letter, look);
    }
}

/// Digits that rain down behind the ending.
pub fn put_confetti() {
    for digit in 0..10 {
        let column = i16::from(digit);
        let fallen = frame::count() / 2 * u16::from(2 + digit % 3) + u16::from(digit) * 89;
        let sprite = sprite(
            digit,
            if digit % 2 == 0 {
                Look::Ivory
            } else {
                Look::Aqua
            },
        );
        sprites::put(6 + 38 * column, (fallen % 320) as i16 - 32, sprite);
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
