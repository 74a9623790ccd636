//! Rectangles, panels, lines and discs.

use super::{pen, surface};
use crate::system;

fn ink() -> u16 {
    system::start();
    pen::get().ink
}

pub fn fill(x: i16, y: i16, width: i16, height: i16) {
    let (ink, bands) = (ink(), pen::get().gradient as u16);
    let mut top = 0;
    for band in 0..bands {
        let bottom = (height.max(0) as u32 * (band + 1) as u32 / bands as u32) as i16;
        let colour = ink.wrapping_add(band);
        surface::fill(x, y.wrapping_add(top), width, bottom - top, colour);
        top = bottom;
    }
}

pub fn erase(x: i16, y: i16, width: i16, height: i16) {
    system::start();
    surface::fill(x, y, width, height, 0);
}

pub fn outline(x: i16, y: i16, width: i16, height: i16) {
    let ink = ink();
    if width > 0 && height > 0 {
        surface::fill(x, y, width, 1, ink);
        surface::fill(x, y.wrapping_add(height - 1), width, 1, ink);
        surface::fill(x, y, 1, height, ink);
        surface::fill(x.wrapping_add(width - 1), y, 1, height, ink);
    }
}

pub fn panel(x: i16, y: i16, width: i16, height: i16) {
    let (lit, pen) = (ink(), pen::get());
    if width < 3 || height < 3 {
        return;
    }
    let shaded = if pen.shadow == 0 {
        lit
    } else {
        pen.shadow as u16
    };
    let (left, top) = (x.wrapping_add(1), y.wrapping_add(1));
    let (across, down) = (width - 2, height - 2);
    surface::fill(left, top, across, down, pen.paper as u16);
    surface::fill(left, y, across, 1, lit);
    surface::fill(x, top, 1, down, lit);
    surface::fill(left, top.wrapping_add(down), across, 1, shaded);
    surface::fill(left.wrapping_add(across), top, 1, down, shaded);
}

pub fn dot(x: i16, y: i16) {
    surface::dot(x, y, ink());
}

pub fn line(mut x: i16, mut y: i16, to_x: i16, to_y: i16) {
    let ink = ink();
    let (across, down) = (x.abs_diff(to_x) as i32, y.abs_diff(to_y) as i32);
    let towards = |from: i16, to: i16| if from < to { 1 } else { -1 };
    let (step_x, step_y) = (towards(x, to_x), towards(y, to_y));
    // Bresenham's method: the error measures how far the next diagonal dot is off the line.
    let mut error = across - down;
    surface::dot(x, y, ink);
    while x != to_x || y != to_y {
        let doubled = error * 2;
        if doubled >= -down {
            error -= down;
            x += step_x;
        }
        if doubled <= across {
            error += across;
            y += step_y;
        }
        surface::dot(x, y, ink);
    }
}

pub fn disc(x: i16, y: i16, radius: u8) {
    fill_disc(x, y, radius, ink());
}

pub(super) fn fill_disc(x: i16, y: i16, radius: u8, colour: u16) {
    let square = |length: u8| length as u16 * length as u16;
    // Half a dot more than the radius keeps single dots from sticking out at the poles.
    let limit = square(radius) + radius as u16;
    let mut half = radius;
    for down in 0..=radius {
        while square(half) > limit - square(down) {
            half -= 1;
        }
        let (left, width) = (x.wrapping_sub(half as i16), half as i16 * 2 + 1);
        surface::fill(left, y.wrapping_sub(down as i16), width, 1, colour);
        surface::fill(left, y.wrapping_add(down as i16), width, 1, colour);
    }
}
