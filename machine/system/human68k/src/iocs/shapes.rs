//! Dots, lines, boxes, circles and flood fills on the graphic pages.

use super::graphics::{BAD_ARGUMENT, Canvas};
use crate::calls::{Calls, Outcome};
use crate::machine::Machine;
use crate::work;

const SOLID: u16 = 0xffff;

pub const CALLS: Calls = &[
    ("B5 _WIPE", |m| {
        Canvas::open(m)?.fill(m, [0, 0, 1023, 1023], 0);
        Ok(0)
    }),
    ("B6 _PSET", |m| {
        let ([x, y, colour], _) = m.record();
        Canvas::open(m)?.plot(m, x, y, colour as u16);
        m.spend(1, 200);
        Ok(0)
    }),
    ("B7 _POINT", |m| {
        let ([x, y], result) = m.record();
        let colour = Canvas::open(m)?.dot(m, x, y).unwrap_or(0);
        m.set_word(result, colour);
        m.spend(1, 200);
        Ok(colour.into())
    }),
    ("B8 _LINE", |m| {
        let ([x1, y1, x2, y2, colour, style], _) = m.record();
        draw_lines(m, &[[x1, y1], [x2, y2]], colour as u16, style as u16)
    }),
    ("B9 _BOX", |m| {
        let ([x1, y1, x2, y2, colour, style], _) = m.record();
        draw_lines(m, &corners([x1, y1, x2, y2]), colour as u16, style as u16)
    }),
    ("BA _FILL", |m| {
        let ([x1, y1, x2, y2, colour], _) = m.record();
        Canvas::open(m)?.fill(m, [x1, y1, x2, y2], colour as u16);
        m.spend(1, 400);
        Ok(0)
    }),
    ("BB _CIRCLE", circle),
    ("BC _PAINT", paint),
];

pub fn corners([x1, y1, x2, y2]: [i32; 4]) -> [[i32; 2]; 5] {
    [[x1, y1], [x2, y1], [x2, y2], [x1, y2], [x1, y1]]
}

/// The dots of the lines that join the points, each once, and whether the style draws it.
pub fn trace(points: &[[i32; 2]], style: u16) -> impl Iterator<Item = ([i32; 2], bool)> {
    let is_closed = points.len() > 2 && points.first() == points.last();
    let lines = points.windows(2).flat_map(|ends| {
        let span = [0, 1].map(|axis| i64::from(ends[1][axis] - ends[0][axis]));
        let steps = span[0].abs().max(span[1].abs());
        (0..steps).map(move |step| {
            let offset = |axis: usize| (2 * span[axis] * step + steps).div_euclid(2 * steps);
            [0, 1].map(|axis| ends[0][axis] + offset(axis) as i32)
        })
    });
    let is_dot = points.iter().all(|point| *point == points[0]);
    let last = points.last().filter(|_| !is_closed || is_dot).copied();
    (lines.chain(last).zip(0..)).map(move |(dot, step)| (dot, style.rotate_left(step) >= 0x8000))
}

fn draw_lines(m: &mut Machine, points: &[[i32; 2]], colour: u16, style: u16) -> Outcome {
    let (canvas, inverts) = (Canvas::open(m)?, m.word(work::DRAW_INVERTED) != 0);
    for ([x, y], _) in trace(points, style).filter(|&([x, y], on)| on && canvas.contains(x, y)) {
        let under = if inverts { canvas.dot(m, x, y) } else { None };
        canvas.plot(m, x, y, under.map_or(colour, |under| !under));
    }
    m.spend(1, 600);
    Ok(0)
}

/// Angles are degrees anticlockwise from the right. A negative one is also joined to the centre.
fn circle(m: &mut Machine) -> Outcome {
    let ([x, y, radius, colour, start, end, ratio], _) = m.record();
    let canvas = Canvas::open(m)?;
    if radius < 0 || start.abs() > 360 || end.abs() > 360 {
        return Err(BAD_ARGUMENT);
    }
    let (radius, ratio) = (f64::from(radius), f64::from(ratio as u16) / 256.0);
    let (across, down) = (radius / ratio.max(1.0), radius * ratio.min(1.0));
    let rim = |degrees: f64| {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        [
            x + libm::round(across * cosine) as i32,
            y - libm::round(down * sine) as i32,
        ]
    };
    let sweep = f64::from(end.abs() - start.abs() + if end.abs() < start.abs() { 360 } else { 0 });
    // Less than a dot apart.
    let steps = (sweep.to_radians() * radius * 1.1) as u32 + 1;
    let angle = |step| f64::from(start.abs()) + sweep * f64::from(step) / f64::from(steps);
    for [x, y] in (0..=steps).map(angle).map(rim) {
        canvas.plot(m, x, y, colour as u16);
    }
    for spoke in [start, end].into_iter().filter(|&angle| angle < 0) {
        draw_lines(m, &[[x, y], rim(f64::from(-spoke))], colour as u16, SOLID)?;
    }
    Ok(0)
}

/// It needs none of the work area that the caller offers.
fn paint(m: &mut Machine) -> Outcome {
    let ([x, y, colour], _) = m.record();
    let canvas = Canvas::open(m)?;
    let Some(old) = canvas.dot(m, x, y) else {
        return Ok(0);
    };
    // The colour may be the same, or not take, so the page cannot say where the fill has been.
    let mut is_reached = vec![false; (canvas.size * canvas.size) as usize];
    let mut waiting = vec![(x, y)];
    while let Some((x, y)) = waiting.pop() {
        if canvas.contains(x, y)
            && !std::mem::replace(&mut is_reached[(y * canvas.size + x) as usize], true)
            && canvas.dot(m, x, y) == Some(old)
        {
            canvas.plot(m, x, y, colour as u16);
            waiting.extend([(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]);
        }
    }
    Ok(0)
}
