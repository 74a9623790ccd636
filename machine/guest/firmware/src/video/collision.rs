//! Moving a box against a map's solid squares.

use super::maps::{Squares, line_of};
use super::patterns::PatternSet;
use x4k_sdk::Fixed;
use x4k_sdk::formats::map::{CEILING, FLOOR, LEFT, ONE_WAY, RIGHT, SOLID};
use x4k_sdk::maps::Body;

pub fn move_body(handle: &PatternSet, body: &mut Body) -> u8 {
    let squares = Squares::of(handle);
    let lines = |start: i16, length: i16, side: i16| {
        line_of(start, side)..line_of(start.wrapping_add(length - 1), side).wrapping_add(1)
    };
    let mut contacts = 0;

    let (y, height) = (body.y(), body.height);
    let is_wall = |column: i16| {
        lines(y, height, squares.height).any(|row| squares.kind(column, row).flags & SOLID != 0)
    };
    let (position, velocity) = (&mut body.position.x, body.velocity.x);
    if !advance(position, velocity, body.width, squares.width, is_wall) {
        contacts = if velocity < Fixed::ZERO { LEFT } else { RIGHT };
        body.velocity.x = Fixed::ZERO;
    }

    let (x, width) = (body.x(), body.width);
    let (position, velocity) = (&mut body.position.y, body.velocity.y);
    let (contact, stopping) = match velocity < Fixed::ZERO {
        true => (CEILING, SOLID),
        false => (FLOOR, SOLID | ONE_WAY),
    };
    let is_floor = |row: i16| {
        lines(x, width, squares.width).any(|column| squares.kind(column, row).flags & stopping != 0)
    };
    if !advance(position, velocity, body.height, squares.height, is_floor) {
        contacts |= contact;
        body.velocity.y = Fixed::ZERO;
    }
    contacts
}

/// Moves along one axis, through each line of squares that the leading edge enters, and says
/// whether it got all the way. If not, it is left so near that the least push meets the line again.
#[inline(always)]
fn advance(
    position: &mut Fixed,
    velocity: Fixed,
    length: i16,
    side: i16,
    is_blocked: impl Fn(i16) -> bool,
) -> bool {
    let is_backwards = velocity < Fixed::ZERO;
    let (edge, step) = if is_backwards {
        (0, -1)
    } else {
        (length - 1, 1)
    };
    let target = match position.to_bits().checked_add(velocity.to_bits()) {
        Some(bits) => Fixed::from_bits(bits),
        None => *position,
    };
    let mut line = line_of(position.floor().saturating_add(edge), side);
    let last = line_of(target.floor().saturating_add(edge), side);
    while line != last {
        line += step;
        if is_blocked(line) {
            *position = match is_backwards {
                true => Fixed::new((line + 1) * side),
                false => Fixed::new(line * side - edge) - Fixed::from_bits(1),
            };
            return false;
        }
    }
    *position = target;
    true
}
