//! What players do, and when.

use serde::{Deserialize, Serialize};
use x4k_cart::debug::first_entries;
use x4k_io::{Key, MouseButtons, Pad};

use crate::Console;

/// How many inputs of a file are played: 21 hours of one in every frame.
const MAX_INPUTS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// All that is now held on pad 0 or 1.
    Pad {
        port: u8,
        held: Pad,
    },
    Key {
        key: Key,
        down: bool,
    },
    /// Where the mouse points, in the picture's logical pixels.
    Pointer {
        x: i16,
        y: i16,
    },
    /// All that is now held on the mouse.
    MouseButtons(MouseButtons),
}

impl Input {
    /// The first pad.
    pub fn pad(held: Pad) -> Self {
        Self::Pad { port: 0, held }
    }
}

/// Inputs, each given just before a frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputTrack {
    /// In order of frame.
    #[serde(deserialize_with = "first_entries::<MAX_INPUTS, _, _>")]
    inputs: Vec<(u64, Input)>,
    end: u64,
}

impl InputTrack {
    /// Adds an input at the end. A `frame` that is already past counts as the last one.
    pub fn push(&mut self, frame: u64, input: Input) {
        self.extend_to(frame);
        self.inputs.push((self.end, input));
    }

    /// The number of the first frame after the track.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn extend_to(&mut self, frame: u64) {
        self.end = self.end.max(frame);
    }

    /// Forgets `frame` and all after it, as a rewind does.
    pub fn truncate(&mut self, frame: u64) {
        self.inputs.truncate(self.first_from(frame));
        self.end = self.end.min(frame);
    }

    /// The same track, starting `frames` later.
    pub fn delayed(mut self, frames: u64) -> Self {
        let times = self
            .inputs
            .iter_mut()
            .map(|(frame, _)| frame)
            .chain([&mut self.end]);
        times.for_each(|frame| *frame = frame.saturating_add(frames));
        self
    }

    pub fn at(&self, frame: u64) -> impl Iterator<Item = Input> {
        let from_then = self.inputs[self.first_from(frame)..].iter();
        from_then
            .take_while(move |(at, _)| *at == frame)
            .map(|(_, input)| *input)
    }

    /// Gives the console what is due before its next frame.
    pub fn feed(&self, console: &mut Console) {
        self.at(console.frame())
            .for_each(|input| console.input(input));
    }

    fn first_from(&self, frame: u64) -> usize {
        self.inputs.partition_point(|(at, _)| *at < frame)
    }
}
