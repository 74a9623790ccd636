//! The square cells that a picture is cut into.

use super::image::{Image, Size};
use super::pack_nibbles;
use crate::Error;

/// A cell's place in an image.
#[derive(Clone, Copy)]
pub struct Square {
    pub x: usize,
    pub y: usize,
    pub side: usize,
}

impl Square {
    /// Its dots, as indices into the image's colours.
    pub fn rows(self, image: &Image) -> impl Iterator<Item = &[u16]> {
        (self.y..self.y + self.side)
            .map(move |y| &image.dots[y * image.width + self.x..][..self.side])
    }
}

/// Cuts an image into frames, and each frame into squares, both in reading order.
pub fn cut(image: &Image, side: usize, frame: (usize, usize)) -> Result<Vec<Square>, Error> {
    let (width, height) = (image.width, image.height);
    if width % frame.0 != 0 || height % frame.1 != 0 {
        return Err(image.error(describe_misfit((width, height), frame)));
    }
    let grid = |(width, height): (usize, usize), (across, down): (usize, usize)| {
        (0..height)
            .step_by(down)
            .flat_map(move |y| (0..width).step_by(across).map(move |x| (x, y)))
    };
    let squares = grid((width, height), frame).flat_map(|(left, top)| {
        grid(frame, (side, side)).map(move |(x, y)| Square {
            x: left + x,
            y: top + y,
            side,
        })
    });
    Ok(squares.collect())
}

pub fn describe_misfit((width, height): Size, frame: Size) -> String {
    let (left_x, left_y) = (width % frame.0, height % frame.1);
    let place = match left_x {
        0 => format!("{left_y} rows are left over from y = {}", height - left_y),
        _ => format!("{left_x} columns are left over from x = {}", width - left_x),
    };
    format!(
        "its size, {width}x{height}, is not a multiple of {}x{}: {place}",
        frame.0, frame.1
    )
}

/// A square of 4-bit dots, row by row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell {
    pub side: usize,
    pub dots: Vec<u8>,
}

impl Cell {
    pub fn is_blank(&self) -> bool {
        self.dots.iter().all(|&dot| dot == 0)
    }

    pub fn flipped(&self, horizontally: bool, vertically: bool) -> Self {
        let mut dots = self.dots.clone();
        // Turning the square half round flips it both ways.
        if vertically {
            dots.reverse();
        }
        if horizontally != vertically {
            dots.chunks_mut(self.side).for_each(<[u8]>::reverse);
        }
        Self { dots, ..*self }
    }

    /// Its bytes in pattern RAM: strips eight dots wide, the left one first.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        (0..self.side).step_by(8).flat_map(move |left| {
            (self.dots.chunks(self.side)).flat_map(move |row| pack_nibbles(&row[left..left + 8]))
        })
    }
}
