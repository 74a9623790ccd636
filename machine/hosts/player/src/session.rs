//! A console with a past: every input since it began, and keyframes to go back to.
//!
//! A run is determined by its input, so any earlier frame is a keyframe and a short replay away.
//! Rewinding, stepping back, recording and filming all rest on that.

use std::collections::VecDeque;

use x4k_console::{CLOCK_HZ, Console, Input, InputTrack, Replay, Snapshot, Stop};

/// The most that going back has to play again.
const KEYFRAME_INTERVAL: u64 = 32;
const REMEMBERED_CLOCKS: u64 = 120 * CLOCK_HZ;
/// Past this, keyframes are thinned out: going back gets slower, and reaches as far.
const MAX_KEYFRAME_BYTES: usize = 64 << 20;

struct Keyframe {
    frame: u64,
    clock: u64,
    compressed: Vec<u8>,
}

pub struct Session {
    console: Console,
    /// From the start to now.
    past: Replay,
    /// Oldest first. Each was taken before the input of its frame.
    keyframes: VecDeque<Keyframe>,
    /// Input that is still to come, from a script or a replay.
    script: InputTrack,
    /// The frame whose scripted input has been given.
    scripted_frame: Option<u64>,
}

impl Session {
    pub fn new(console: Console, script: InputTrack) -> Self {
        let past = Replay::begin(&console);
        let mut session = Self {
            console,
            past,
            keyframes: VecDeque::new(),
            script,
            scripted_frame: None,
        };
        session.add_keyframe();
        session
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    /// For running in pieces and for looking. Call [`Self::frame_ended`] when a frame ends, and
    /// [`Self::forget_past`] after changing anything in the machine.
    pub fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    pub fn is_scripted(&self) -> bool {
        self.scripted_frames_left() > 0
    }

    pub fn scripted_frames_left(&self) -> u64 {
        self.script.end().saturating_sub(self.console.frame())
    }

    /// Only between frames.
    pub fn input(&mut self, input: Input) {
        self.past.track.push(self.console.frame(), input);
        self.console.input(input);
    }

    /// Gives the script's input for the coming frame, once.
    pub fn begin_frame(&mut self) {
        let frame = self.console.frame();
        if self.scripted_frame.replace(frame) != Some(frame) {
            for input in self.script.at(frame).collect::<Vec<_>>() {
                self.input(input);
            }
        }
    }

    pub fn run_frame(&mut self) -> Result<(), Stop> {
        self.run_with(Console::run_frame)
    }

    /// Lets `run` take the console to the end of the frame, or part of the way.
    pub fn run_with<T>(
        &mut self,
        run: impl FnOnce(&mut Console) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let frame = self.console.frame();
        self.begin_frame();
        // A frame in which the program ends belongs to the recording too.
        self.past.track.extend_to(frame + 1);
        let outcome = run(&mut self.console)?;
        if self.console.frame() != frame {
            self.frame_ended();
        }
        Ok(outcome)
    }

    pub fn frame_ended(&mut self) {
        self.past.track.extend_to(self.console.frame());
        if self
            .keyframes
            .back()
            .is_some_and(|last| self.console.frame() >= last.frame + KEYFRAME_INTERVAL)
        {
            self.add_keyframe();
        }
    }

    /// Saves the time of taking keyframes, for a run that will never go back.
    pub fn stop_keyframes(&mut self) {
        self.keyframes.clear();
    }

    /// Starts the history again, as the input alone no longer explains the present.
    pub fn forget_past(&mut self) {
        self.past = Replay::begin(&self.console);
        self.keyframes.clear();
        self.add_keyframe();
    }

    fn add_keyframe(&mut self) {
        let (frame, clock) = (self.console.frame(), self.console.clock());
        let mut compressed = lz4_flex::compress_prepend_size(&self.console.snapshot().machine);
        compressed.shrink_to_fit();
        self.keyframes.push_back(Keyframe {
            frame,
            clock,
            compressed,
        });
        while self
            .keyframes
            .get(1)
            .is_some_and(|second| second.clock + REMEMBERED_CLOCKS < clock)
        {
            self.keyframes.pop_front();
        }
        while self.keyframe_bytes() > MAX_KEYFRAME_BYTES {
            let gap = |at: &usize| self.keyframes[at + 1].frame - self.keyframes[at - 1].frame;
            let Some(least_missed) = (1..self.keyframes.len() - 1).min_by_key(gap) else {
                break;
            };
            self.keyframes.remove(least_missed);
        }
    }

    fn keyframe_bytes(&self) -> usize {
        self.keyframes
            .iter()
            .map(|keyframe| keyframe.compressed.len())
            .sum()
    }

    /// The state just before the input of `frame`, or of the oldest frame that is remembered.
    fn replay_to(&self, frame: u64) -> Option<Console> {
        // An earlier keyframe is preferred to an exact one, so that a real frame draws the picture.
        let earlier = self
            .keyframes
            .iter()
            .rfind(|keyframe| keyframe.frame + 1 < frame);
        let machine =
            lz4_flex::decompress_size_prepended(&earlier.or(self.keyframes.front())?.compressed)
                .ok()?;
        let (cartridge, firmware) = (
            self.console.cartridge().clone(),
            self.console.firmware().clone(),
        );
        let mut console = Console::from_snapshot_with_host(
            &Snapshot {
                cartridge,
                firmware,
                machine,
            },
            self.console.host(),
        )
        .ok()?;
        while console.frame() < frame {
            console.observe(self.console.is_observed());
            console.hide_layers(self.console.chips().video.hidden());
            self.past.track.feed(&mut console);
            console.run_frame().ok()?;
        }
        Some(console)
    }

    /// Goes back so many frames, or as far as is remembered, and forgets what followed.
    pub fn rewind(&mut self, frames: u64) {
        if let Some(console) = self.replay_to(self.console.frame().saturating_sub(frames)) {
            self.past.track.truncate(console.frame());
            self.keyframes
                .retain(|keyframe| keyframe.frame <= console.frame());
            (self.console, self.scripted_frame) = (console, None);
        }
    }

    /// The whole run.
    pub fn replay(&self) -> &Replay {
        &self.past
    }

    /// The last frames, as many as are remembered.
    pub fn recent(&self, frames: u64) -> Replay {
        let start = self.replay_to(self.console.frame().saturating_sub(frames));
        let start = start.map_or_else(|| self.past.start.clone(), |console| console.snapshot());
        Replay {
            start,
            track: self.past.track.clone(),
        }
    }
}
