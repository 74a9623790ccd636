//! Sharing an image's colours out among palette blocks, so that each cell needs only one.

use super::cells::{Cell, Square};
use super::image::{CLEAR, Image};
use crate::Error;
use std::collections::{BTreeSet, HashMap};

/// Dot 0 of a block is always transparent.
const OPAQUE_COLOURS: usize = 15;

pub type Block = [u16; 16];

pub struct Coloured {
    pub blocks: Vec<Block>,
    /// Each square's dots and its block.
    pub cells: Vec<(Cell, usize)>,
}

/// A set of indices into an image's colours.
type ColourSet = BTreeSet<u16>;

/// Colours the squares with at most `available` blocks.
pub fn assign(image: &Image, squares: &[Square], available: usize) -> Result<Coloured, Error> {
    let place = |Square { x, y, .. }| format!("at ({x}, {y})");
    assign_placed(image, squares, available, &place)
}

/// The same for an image that was rearranged: `place` tells the author where a square came from.
pub fn assign_placed(
    image: &Image,
    squares: &[Square],
    available: usize,
    place: &dyn Fn(Square) -> String,
) -> Result<Coloured, Error> {
    // For each colour, the last square that it was seen in.
    let mut seen_in = vec![usize::MAX; image.colours.len()];
    let opaque = |(number, square): (usize, &Square)| {
        let mut set = ColourSet::new();
        for row in square.rows(image) {
            for &dot in row {
                let is_new = std::mem::replace(&mut seen_in[usize::from(dot)], number) != number;
                if is_new && image.colour(dot) != CLEAR {
                    set.insert(dot);
                }
            }
        }
        set
    };
    let sets: Vec<ColourSet> = squares.iter().enumerate().map(opaque).collect();
    match keep_layout(image, squares, &sets) {
        Some(coloured) if coloured.blocks.len() <= available => Ok(coloured),
        _ => pack(image, squares, &sets, available, place),
    }
}

fn cell(image: &Image, square: Square, number: impl Fn(u16) -> usize) -> Cell {
    let dot = |&index| match image.colour(index) {
        CLEAR => 0,
        _ => number(index) as u8,
    };
    let mut dots = Vec::with_capacity(square.side * square.side);
    (square.rows(image)).for_each(|row| dots.extend(row.iter().map(dot)));
    Cell {
        side: square.side,
        dots,
    }
}

/// Uses the image's own indices, if they are already laid out as blocks of 16.
fn keep_layout(image: &Image, squares: &[Square], sets: &[ColourSet]) -> Option<Coloured> {
    if !image.is_indexed {
        return None;
    }
    let mut cells = Vec::new();
    for (&square, set) in squares.iter().zip(sets) {
        let block = set.first().map_or(0, |index| index / 16);
        if set
            .iter()
            .any(|index| index / 16 != block || index % 16 == 0)
        {
            return None;
        }
        let cell = cell(image, square, |index| usize::from(index % 16));
        cells.push((cell, usize::from(block)));
    }
    let last_block = cells.iter().map(|&(_, block)| block).max()?;
    let blocks = image.colours.chunks(16).take(last_block + 1);
    let blocks = blocks.map(|colours| block_of(colours[1..].iter().copied()));
    Some(Coloured {
        blocks: blocks.collect(),
        cells,
    })
}

fn block_of(opaque: impl Iterator<Item = u16>) -> Block {
    let mut colours = std::iter::once(CLEAR).chain(opaque);
    std::array::from_fn(|_| colours.next().unwrap_or(CLEAR))
}

/// Puts the most colourful cells first, each into the block that it adds the fewest colours to.
/// Within a block, colours keep the image's order.
fn pack(
    image: &Image,
    squares: &[Square],
    sets: &[ColourSet],
    available: usize,
    place: &dyn Fn(Square) -> String,
) -> Result<Coloured, Error> {
    let mut first_with_colour = HashMap::new();
    let merged: Vec<u16> = (image.colours.iter().zip(0..=u16::MAX))
        .map(|(&colour, index)| *first_with_colour.entry(colour).or_insert(index))
        .collect();
    let merge = |index: &u16| merged[usize::from(*index)];
    let sets: Vec<ColourSet> = sets
        .iter()
        .map(|set| set.iter().map(merge).collect())
        .collect();
    let complain = |number: usize, problem: String| {
        let (side, place) = (squares[number].side, place(squares[number]));
        image.error(format!("the {side}x{side} cell {place} {problem}"))
    };
    if let Some(number) = sets.iter().position(|set| set.len() > OPAQUE_COLOURS) {
        let count = sets[number].len();
        let problem = format!("has {count} colours; a cell may have 15, and transparency");
        return Err(complain(number, problem));
    }

    let mut order: Vec<usize> = (0..sets.len()).collect();
    order.sort_by_key(|&number| std::cmp::Reverse(sets[number].len()));
    let mut blocks = vec![ColourSet::new()];
    let mut chosen = vec![0; sets.len()];
    for number in order {
        let set = &sets[number];
        let added = |block: &usize| set.difference(&blocks[*block]).count();
        let best = (0..blocks.len())
            .filter(|block| blocks[*block].len() + added(block) <= OPAQUE_COLOURS)
            .min_by_key(added);
        chosen[number] = best.unwrap_or(blocks.len());
        match best {
            Some(block) => blocks[block].extend(set),
            None if blocks.len() < available => blocks.push(set.clone()),
            None => {
                let problem = format!(
                    "fits none of the {available} palette blocks that are left; \
                     use fewer colours, or a lower `palette`"
                );
                return Err(complain(number, problem));
            }
        }
    }

    let cells = squares.iter().zip(chosen).map(|(&square, block)| {
        let number = |index: u16| 1 + blocks[block].range(..merge(&index)).count();
        (cell(image, square, number), block)
    });
    let colours = |set: &ColourSet| block_of(set.iter().map(|&index| image.colour(index)));
    Ok(Coloured {
        cells: cells.collect(),
        blocks: blocks.iter().map(colours).collect(),
    })
}
