//! `patterns!`: cutting a sheet into frames, and padding each to whole cells.

use super::cells::{self, Square};
use super::image::{Piece, Size};
use super::palettes;
use super::patterns::{BLOCKS, CELL_NUMBERS, Destination, PATTERNS_BESIDE_A_PLANE};
use super::readers::{Frames, MAX_FRAMES};
use crate::options::Options;
use crate::{Error, Expansion, layout};
use x4k_sdk::formats::sheet;

const MOST_CELLS_A_FRAME_SIDE: usize = 15;
/// The patterns that a streamed sheet takes, unless its options say otherwise.
const USUAL_WINDOW: usize = 64;
/// One frame is on the screen while the next is loaded.
const FEWEST_SLOTS: usize = 2;

/// How the frames lie in a picture.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub frame: Size,
    margin: usize,
    spacing: usize,
}

impl Grid {
    /// Takes `frame`, `margin` and `spacing`.
    pub fn take(options: &mut Options, usual_frame: Size) -> Result<Self, Error> {
        Ok(Self {
            frame: options.size("frame")?.unwrap_or(usual_frame),
            margin: options.number("margin", 0..=255)?.unwrap_or(0),
            spacing: options.number("spacing", 0..=255)?.unwrap_or(0),
        })
    }

    /// Where the frames start along one side. Packers differ on what follows the last one.
    fn starts(self, length: usize, frame: usize) -> Option<impl Iterator<Item = usize> + Clone> {
        let (margin, step) = (self.margin, frame + self.spacing);
        let endings = [margin, 0, self.spacing, margin + self.spacing];
        let further = endings.into_iter().find_map(|ending| {
            let rest = length.checked_sub(margin + frame + ending)?;
            rest.is_multiple_of(step).then_some(rest / step)
        })?;
        Some((0..=further).map(move |index| margin + index * step))
    }

    /// Cuts each of a file's pictures into frames of up to `largest` dots a side, in reading order.
    pub fn cut(self, file: &Frames, largest: usize) -> Result<Vec<Piece>, Error> {
        let (image, count, size, frame) = (&file.image, file.count(), file.size(), self.frame);
        if frame.0.min(frame.1) == 0 || frame.0.max(frame.1) > largest {
            return Err(image.error(format!(
                "a frame may be 1 to {largest} dots a side, not {}x{} (see the option `frame`)",
                frame.0, frame.1
            )));
        }
        let (Some(lefts), Some(tops)) =
            (self.starts(size.0, frame.0), self.starts(size.1, frame.1))
        else {
            return Err(image.error(match (self.margin, self.spacing) {
                (0, 0) => cells::describe_misfit(size, frame) + " (see the option `frame`)",
                (margin, spacing) => format!(
                    "its size, {}x{}, does not divide into frames of {}x{} with a margin of \
                     {margin} and a spacing of {spacing}",
                    size.0, size.1, frame.0, frame.1
                ),
            }));
        };
        let tops = (0..count).flat_map(|picture| tops.clone().map(move |y| picture * size.1 + y));
        let corners = tops.flat_map(|y| lefts.clone().map(move |x| (x, y)));
        let pieces = Vec::from_iter(corners.take(MAX_FRAMES + 1).map(|from| Piece {
            from,
            size: frame,
            to: (0, 0),
        }));
        match pieces.len() {
            ..=MAX_FRAMES => Ok(pieces),
            _ => Err(image.error(format!(
                "it has more than {MAX_FRAMES} frames of {}x{}",
                frame.0, frame.1
            ))),
        }
    }
}

pub(crate) fn expand_patterns(
    path: &str,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let destination = Destination::take(options)?;
    let is_automatic = destination.is_automatic || layout::is_editor_file(path);
    let (side, first) = (destination.side, destination.first_cell);
    let stream = options.number("stream", FEWEST_SLOTS..=CELL_NUMBERS)?;
    let frames = Frames::read(path, read, options.colour("transparent")?)?;
    let source = &frames.image;
    let is_still = frames.durations.is_empty();
    let grid = Grid::take(
        options,
        if is_still {
            (side, side)
        } else {
            frames.size()
        },
    )?;
    let (frame, pieces) = (
        grid.frame,
        grid.cut(&frames, side * MOST_CELLS_A_FRAME_SIDE)?,
    );
    let (across, down) = (frame.0.div_ceil(side), frame.1.div_ceil(side));
    let padded = (across * side, down * side);
    crate::check_size(path, pieces.len() * padded.0 * padded.1 / 2)?;

    let (per_frame, count) = (across * down, pieces.len() * across * down);
    let is_too_large =
        first + count > CELL_NUMBERS || is_automatic && count >= PATTERNS_BESIDE_A_PLANE;
    let slots = match stream {
        Some(_) if side == 8 => {
            let problem = "only sprites are streamed, so `stream` cannot go with `cell 8`";
            return Err(Error::Option(problem.to_owned()));
        }
        None if is_too_large && side == 16 => usual_slots(first, per_frame),
        _ => stream,
    };
    let taken = slots.map_or(count, |slots| slots * per_frame);
    destination.check_room(source, taken, CELL_NUMBERS)?;

    let image = source.stack(&pieces, padded);
    let place = |Square { x, y, .. }| {
        let (left, top) = pieces[y / padded.1].from;
        let (x, y, height) = (left + x, top + y % padded.1, frames.size().1);
        match frames.count() {
            1 => format!("at ({x}, {y})"),
            _ => format!("at ({x}, {}) of frame {}", y % height, y / height),
        }
    };
    let squares = cells::cut(&image, side, padded)?;
    let available = BLOCKS - destination.first_block;
    let coloured = palettes::assign_placed(&image, &squares, available, &place)?;

    let manner = match slots {
        Some(_) => ".streamed()",
        None if padded != frame && side == 16 => ".padded()",
        None => "",
    };
    let size = (source.width / side, source.height / side);
    let mut expansion = destination.expand(&source.path, size, &coloured, &[], |bytes| {
        let arguments = format!("{bytes}, {first}, {across}, {down}");
        format!("unsafe {{ ::x4k_sdk::Patterns::from_bytes({arguments}) }}{manner}")
    });
    if !manner.is_empty() {
        let words = [
            frame.0 << 8 | frame.1,
            sheet::MARK.into(),
            slots.unwrap_or(0),
        ];
        let bytes = words.map(|word| (word as u16).to_be_bytes());
        expansion.bytes[sheet::FRAMES_OFFSET..][..6].copy_from_slice(bytes.as_flattened());
    }
    if let Some(used) = &mut expansion.pattern_use {
        used.bytes.end = used.bytes.start + taken * side * side / 2;
    }
    crate::check_size(path, expansion.bytes.len())?;
    Ok(expansion)
}

/// How many frames of a streamed sheet are loaded at once. They keep clear of the front plane.
fn usual_slots(first: usize, per_frame: usize) -> Option<usize> {
    let room = match first < PATTERNS_BESIDE_A_PLANE {
        true => PATTERNS_BESIDE_A_PLANE - first,
        false => CELL_NUMBERS - first,
    };
    let slots = (USUAL_WINDOW.min(room) / per_frame).max(FEWEST_SLOTS);
    (first + slots * per_frame <= CELL_NUMBERS).then_some(slots)
}
