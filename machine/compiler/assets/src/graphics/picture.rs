//! `picture!` and `colours!`: bitmaps for the graphic pages, and their palettes.

use super::image::{CLEAR, Image};
use super::{pack_nibbles, push_words};
use crate::expansion::BYTES;
use crate::options::Options;
use crate::{Error, Expansion};

const MAX_SIDE: usize = 4096;
const DIRECT: usize = 65_536;

/// A palette of at most `limit` colours, and the number in it of each of the image's colours.
struct Numbering {
    palette: Vec<u16>,
    numbers: Vec<u8>,
}

impl Numbering {
    /// Number 0 is transparent, so opaque colours start at 1, in the image's order. Only when they
    /// would not otherwise fit does the first become 0, and with that the backdrop.
    fn of(image: &Image, limit: usize) -> Result<Self, Error> {
        let mut used = vec![false; image.colours.len()];
        for &dot in &image.dots {
            used[usize::from(dot)] = true;
        }
        let is_shown = |index: &usize| used[*index] && image.colours[*index] != CLEAR;
        let shown: Vec<usize> = (0..used.len()).filter(is_shown).collect();
        let mut numbers = vec![0; used.len()];

        if image.is_indexed && shown.iter().all(|index| (1..limit).contains(index)) {
            shown.iter().for_each(|&index| numbers[index] = index as u8);
            let mut palette: Vec<u16> = image.colours.iter().copied().take(limit).collect();
            palette[0] = CLEAR;
            return Ok(Self { palette, numbers });
        }

        let is_opaque = shown.len() == used.iter().filter(|&&used| used).count();
        // Equal entries stay apart while they fit, so that a game can recolour each by itself.
        let merges = shown.len() + usize::from(!is_opaque) > limit;
        let first_equal = |index: usize| match merges && image.is_indexed {
            true => (shown.iter().copied())
                .find(|&other| image.colours[other] == image.colours[index])
                .unwrap_or(index),
            false => index,
        };
        let is_distinct = |&index: &usize| first_equal(index) == index;
        let distinct: Vec<usize> = shown.iter().copied().filter(is_distinct).collect();

        let mut palette = match is_opaque && distinct.len() == limit {
            true => Vec::new(),
            false => vec![CLEAR],
        };
        for &index in &distinct {
            if palette.len() == limit {
                let dot = image.dots.iter().position(|&dot| usize::from(dot) == index);
                let problem = format!(
                    "has one colour too many: there are {}, and a page of {limit} has room for {} \
                     and transparency (see the option `colours`)",
                    distinct.len(),
                    limit - 1
                );
                return Err(image.error_at(dot.unwrap_or(0), &problem));
            }
            numbers[index] = palette.len() as u8;
            palette.push(image.colours[index]);
        }
        for &index in &shown {
            numbers[index] = numbers[first_equal(index)];
        }
        Ok(Self { palette, numbers })
    }

    fn borrowed(image: &Image, lender: &Image, limit: usize) -> Result<Self, Error> {
        let palette = Self::of(lender, limit)?.palette;
        let find = |colour: &u16| match *colour {
            CLEAR => Some(0),
            _ => palette.iter().position(|entry| entry == colour),
        };
        let found: Vec<Option<usize>> = image.colours.iter().map(find).collect();
        let is_missing = |&dot: &u16| found[usize::from(dot)].is_none();
        if let Some(dot) = image.dots.iter().position(is_missing) {
            let problem = format!("has a colour that is not in {}", lender.path);
            return Err(image.error_at(dot, &problem));
        }
        let numbers = found.iter().map(|number| number.unwrap_or(0) as u8);
        Ok(Self {
            numbers: numbers.collect(),
            palette,
        })
    }
}

pub(crate) fn expand_picture(
    path: &str,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let lender = options.value("colours from", "FILE");
    let limit = options.choice("colours", &[16, 256, DIRECT])?.unwrap_or(16);
    let key = options.colour("transparent")?;
    let image = Image::decode_keyed(path, &read(path)?, key)?;
    if image.width.max(image.height) > MAX_SIDE {
        return Err(image.error(format!("a picture may be {MAX_SIDE} dots a side at most")));
    }
    let numbering = match lender {
        None if limit == DIRECT => None,
        None => Some(Numbering::of(&image, limit)?),
        Some(_) if limit == DIRECT => {
            let problem = "a picture of 65536 colours has no palette, so no `colours from`";
            return Err(Error::Option(problem.to_owned()));
        }
        Some(lender) => {
            let lender = Image::decode_keyed(&lender, &read(&lender)?, key)?;
            Some(Numbering::borrowed(&image, &lender, limit)?)
        }
    };

    let mut bytes = Vec::new();
    let palette = numbering.as_ref().map_or(&[][..], |it| &it.palette);
    let bits_per_dot = limit.ilog2() as usize;
    let header = [image.width, image.height, bits_per_dot, palette.len()];
    push_words(&mut bytes, header.map(|field| field as u16));
    push_words(&mut bytes, palette.iter().copied());
    for row in image.dots.chunks(image.width) {
        let Some(Numbering { numbers, .. }) = &numbering else {
            push_words(&mut bytes, row.iter().map(|&dot| image.colour(dot)));
            continue;
        };
        let row: Vec<u8> = row.iter().map(|&dot| numbers[usize::from(dot)]).collect();
        match bits_per_dot {
            4 => bytes.extend(pack_nibbles(&row)),
            _ => bytes.extend(row),
        }
    }
    crate::check_size(path, bytes.len())?;
    Ok(Expansion::new(
        format!("unsafe {{ ::x4k_sdk::Picture::from_bytes({BYTES}) }}"),
        bytes,
    ))
}

pub(crate) fn expand_colours(
    path: &str,
    file: &[u8],
    options: &mut Options,
) -> Result<Expansion, Error> {
    let limit = options.choice("colours", &[16, 256])?.unwrap_or(256);
    let key = options.colour("transparent")?;
    let mut bytes = Vec::new();
    let numbering = Numbering::of(&Image::decode_keyed(path, file, key)?, limit)?;
    push_words(&mut bytes, numbering.palette);
    Ok(Expansion::new(
        format!("unsafe {{ ::x4k_sdk::Colour::from_bytes({BYTES}) }}"),
        bytes,
    ))
}
