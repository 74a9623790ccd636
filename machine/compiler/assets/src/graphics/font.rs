//! `font!`: a picture of letters in a grid, to the firmware's glyphs.

use super::image::{CLEAR, Image, Piece};
use super::push_words;
use super::readers::{Frames, MAX_FRAMES};
use super::sheet::Grid;
use crate::expansion::BYTES;
use crate::glyph::Bitmap;
use crate::options::Options;
use crate::{Error, Expansion};
use std::collections::BTreeMap;

const MAX_SIDE: usize = 32;
const ENTRY_BYTES: usize = 8;
/// The last code, whose glyph stands for every character that the font lacks.
const MISSING: char = '\u{FFFF}';

#[derive(Clone)]
struct Glyph {
    ink: Bitmap,
    shadow: Bitmap,
}

/// What a picture's colours mean.
struct Inks {
    ink: u16,
    shadow: Option<u16>,
}

pub(crate) fn expand_font(
    path: &str,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let list = options.value("letters", "A-Z ..");
    let first = match list {
        Some(_) => None,
        None => options.number("first", 0..=255)?,
    };
    let is_proportional = options.flag("proportional");
    let frames = Frames::read(path, read, options.colour("transparent")?)?;
    let usual = if frames.count() > 1 {
        frames.size()
    } else {
        (8, 8)
    };
    let grid = Grid::take(options, usual)?;
    let pieces = grid.cut(&frames, MAX_SIDE)?;
    let (image, (width, height)) = (&frames.image, grid.frame);

    let characters = match list {
        Some(list) => parse_letters(&list).map_err(Error::Option)?,
        None => (first.map_or(' ', |code| char::from(code as u8))..)
            .take(pieces.len())
            .collect(),
    };
    if characters.len() > pieces.len() {
        return Err(image.error(format!(
            "`letters` names {} characters, but it has {} frames of {width}x{height}",
            characters.len(),
            pieces.len()
        )));
    }
    let inks = Inks::of(image, &pieces[..characters.len()])?;
    let drawn = pieces.iter().map(|piece| inks.glyph(image, piece));
    let mut glyphs = BTreeMap::from_iter(characters.into_iter().zip(drawn));
    complete(&mut glyphs, width, height);
    if is_proportional {
        fit_widths(&mut glyphs);
    }

    let (mut bytes, mut blocks) = (Vec::new(), Vec::new());
    push_words(&mut bytes, [height as u16, glyphs.len() as u16]);
    for (index, (&character, glyph)) in glyphs.iter().enumerate() {
        push_words(&mut bytes, [character as u16, glyph.ink.size().0 as u16]);
        let offset = (glyphs.len() - index) * ENTRY_BYTES + blocks.len();
        bytes.extend((offset as u32).to_be_bytes());
        blocks.extend(glyph.ink.blocks(&glyph.shadow));
    }
    bytes.extend(blocks);
    let expression = format!("unsafe {{ ::x4k_sdk::Typeface::from_bytes({BYTES}) }}");
    Ok(Expansion::new(expression, bytes))
}

/// Words such as `A-Z`, `!?` and `comma`. The options have no room for a plain comma or space.
fn parse_letters(list: &str) -> Result<Vec<char>, String> {
    let mut letters = Vec::new();
    for word in list.split(' ') {
        match (word, &Vec::from_iter(word.chars())[..]) {
            ("space", _) => letters.push(' '),
            ("comma", _) => letters.push(','),
            (_, &[first, '-', last]) if first < last => letters.extend(first..=last),
            (_, run) => letters.extend(run),
        }
        if letters.len() > MAX_FRAMES {
            return Err(format!("a font may have {MAX_FRAMES} letters"));
        }
    }
    for (index, &letter) in letters.iter().enumerate() {
        if letter >= MISSING {
            return Err(format!(
                "a font cannot have {letter:?}, which is beyond U+FFFE"
            ));
        }
        // Spaces may stand for unused frames.
        if letter != ' ' && letters[..index].contains(&letter) {
            return Err(format!(
                "`letters` names {letter:?} twice; put spaces round each range, as in `A-Z 0-9`"
            ));
        }
    }
    Ok(letters)
}

impl Inks {
    /// Letters with nothing transparent are on paper of the first one's last dot. Of two other
    /// colours, the darker is the shadow.
    fn of(image: &Image, pieces: &[Piece]) -> Result<Self, Error> {
        let dots = |piece: &Piece| {
            let Piece { from, size, .. } = *piece;
            (from.1..from.1 + size.1)
                .flat_map(move |y| (from.0..from.0 + size.0).map(move |x| y * image.width + x))
        };
        let colour = |dot: usize| image.colour(image.dots[dot]);
        let paper = match pieces.iter().flat_map(dots).any(|dot| colour(dot) == CLEAR) {
            true => CLEAR,
            false => dots(&pieces[0]).last().map_or(CLEAR, colour),
        };
        let mut colours = Vec::new();
        for dot in pieces.iter().flat_map(dots) {
            if colour(dot) != paper && !colours.contains(&colour(dot)) {
                if colours.len() == 2 {
                    let problem = "has a third colour; a font has one for its ink, \
                        and may have a darker one for its shadow";
                    return Err(image.error_at(dot, problem));
                }
                colours.push(colour(dot));
            }
        }
        colours.sort_by_key(|word| 6 * (word >> 11) + 3 * (word >> 6 & 31) + (word >> 1 & 31));
        Ok(Self {
            ink: colours
                .pop()
                .ok_or_else(|| image.error("its letters are all blank"))?,
            shadow: colours.pop(),
        })
    }

    fn glyph(&self, image: &Image, &Piece { from, size, .. }: &Piece) -> Glyph {
        let dots_of = |colour| {
            Bitmap::new(size.0, size.1, |x, y| {
                image.colour(image.dots[(from.1 + y) * image.width + from.0 + x]) == colour
            })
        };
        let ink = dots_of(self.ink);
        let shadow = self.shadow.map_or_else(|| ink.shadow(false), dots_of);
        Glyph { ink, shadow }
    }
}

/// Adds a space, the box for what is missing, and each letter's other case if that is not drawn.
fn complete(glyphs: &mut BTreeMap<char, Glyph>, width: usize, height: usize) {
    let plain = |ink: Bitmap| Glyph {
        shadow: ink.shadow(false),
        ink,
    };
    let is_on_box = |x: usize, y: usize| {
        x + 1 < width && y + 1 < height && (x == 0 || y == 0 || x + 2 == width || y + 2 == height)
    };
    glyphs.insert(' ', plain(Bitmap::new(width, height, |_, _| false)));
    glyphs.insert(MISSING, plain(Bitmap::new(width, height, is_on_box)));
    for (character, glyph) in glyphs.clone() {
        for other in [
            character.to_lowercase().collect::<Vec<_>>(),
            character.to_uppercase().collect(),
        ] {
            if let [other] = other[..] {
                glyphs.entry(other).or_insert_with(|| glyph.clone());
            }
        }
    }
}

/// Cuts each glyph down to its ink and one dot more, or to the end of its shadow. Digits and blanks
/// stay as wide as each other, so that a number that changes covers the one before.
fn fit_widths(glyphs: &mut BTreeMap<char, Glyph>) {
    let span = |Glyph { ink, shadow }: &Glyph| {
        let (width, height) = ink.size();
        let has = |bitmap: &Bitmap, x| (0..height).any(|y| bitmap.dot(x, y));
        let left = (0..width).find(|&x| has(ink, x) || has(shadow, x))?;
        let last = (0..=width).rfind(|&x| has(ink, x.wrapping_sub(1)) || has(shadow, x))?;
        Some((left, last + 1 - left))
    };
    let digits = glyphs.range('0'..='9').filter_map(|(_, glyph)| span(glyph));
    let figure = digits.map(|(_, width)| width).max();
    for (character, glyph) in glyphs {
        let (whole, height) = glyph.ink.size();
        let figure = figure.unwrap_or(whole.div_ceil(2));
        let (left, own) = span(glyph).unwrap_or((0, figure));
        let width = if character.is_ascii_digit() {
            figure
        } else {
            own
        };
        for bitmap in [&mut glyph.ink, &mut glyph.shadow] {
            let from = |x: usize| (left + x).wrapping_sub((width - own) / 2);
            *bitmap = Bitmap::new(width, height, |x, y| bitmap.dot(from(x), y));
        }
    }
}
