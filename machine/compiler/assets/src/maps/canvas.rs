//! A level's picture as the console's cells. Most are alike, so each distinct one is painted once.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::art::{Art, Corner, Gallery};
use super::level::{Level, Rgba};
use crate::Error;

/// These three bound the memory and the time that painting takes.
const MAX_LOOKS: usize = 1 << 14;
const MAX_PAINTED: usize = 1 << 17;
const MAX_STROKES: usize = 1 << 23;

/// The number of a distinct cell. Number 0 is blank.
pub type Look = u16;

pub struct Canvas<'a> {
    level: &'a Level,
    pub side: i32,
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<Look>,
    looks: Vec<Rc<[Rgba]>>,
    numbers: HashMap<Rc<[Rgba]>, Look>,
    /// What became of a look when art was painted on it, from some corner.
    painted: HashMap<(Look, Art, Corner), Look>,
    strokes: usize,
}

impl<'a> Canvas<'a> {
    pub fn new(level: &'a Level, side: usize) -> Result<Self, Error> {
        let (columns, rows) = level.grid((side as i32, side as i32))?;
        let blank: Rc<[Rgba]> = vec![[0; 4]; side * side].into();
        Ok(Self {
            level,
            side: side as i32,
            columns,
            rows,
            cells: vec![0; columns * rows],
            looks: vec![blank.clone()],
            numbers: HashMap::from([(blank, 0)]),
            painted: HashMap::new(),
            strokes: 0,
        })
    }

    pub fn dots(&self, look: Look) -> &[Rgba] {
        &self.looks[usize::from(look)]
    }

    /// Draws art with its corner at a dot.
    pub fn draw(&mut self, gallery: &Gallery, art: Art, (x, y): Corner) -> Result<(), Error> {
        let (side, (width, height)) = (self.side, art.size());
        let touched = |start: i32, length: i32, count: usize| -> Range<i32> {
            let end = (start + length + side - 1).div_euclid(side);
            start.div_euclid(side).max(0)..end.min(count as i32)
        };
        let columns = touched(x, width, self.columns);
        for row in touched(y, height, self.rows).take_while(|_| !columns.is_empty()) {
            for column in columns.clone() {
                let index = row as usize * self.columns + column as usize;
                let corner = (x - column * side, y - row * side);
                self.cells[index] = self.paint(gallery, self.cells[index], art, corner)?;
            }
        }
        Ok(())
    }

    /// A look with art on top, whose corner is measured from the cell's.
    pub fn paint(
        &mut self,
        gallery: &Gallery,
        look: Look,
        art: Art,
        (left, top): Corner,
    ) -> Result<Look, Error> {
        self.strokes += 1;
        if self.strokes > MAX_STROKES || self.painted.len() > MAX_PAINTED {
            return Err(self
                .level
                .error("its layers overlap too much to be flattened"));
        }
        if let Some(&known) = self.painted.get(&(look, art, (left, top))) {
            return Ok(known);
        }
        let (mut dots, (width, height)) = (self.dots(look).to_vec(), art.size());
        for y in top.max(0)..(top + height).min(self.side) {
            for x in left.max(0)..(left + width).min(self.side) {
                let dot = &mut dots[(y * self.side + x) as usize];
                *dot = over(gallery.dot(&art, x - left, y - top), *dot);
            }
        }
        let result = *self.numbers.entry(dots.into()).or_insert_with_key(|dots| {
            self.looks.push(dots.clone());
            (self.looks.len() - 1) as Look
        });
        if self.looks.len() > MAX_LOOKS {
            let problem = format!("it has more than {MAX_LOOKS} different cells");
            return Err(self.level.error(problem));
        }
        self.painted.insert((look, art, (left, top)), result);
        Ok(result)
    }
}

fn over(front: Rgba, back: Rgba) -> Rgba {
    let front_weight = u32::from(front[3]) * 255;
    let back_weight = u32::from(back[3]) * (255 - u32::from(front[3]));
    let total = front_weight + back_weight;
    if total == 0 {
        return [0; 4];
    }
    let mix = |channel: usize| {
        let sum = u32::from(front[channel]) * front_weight + u32::from(back[channel]) * back_weight;
        ((sum + total / 2) / total) as u8
    };
    [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
}
