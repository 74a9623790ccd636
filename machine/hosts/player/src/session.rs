//! A console with a past: every input since it began, and keyframes to go back to.
//!
//! A run is determined by its input, so any earlier frame is a keyframe and a short replay away.
//! Rewinding, stepping back, recording, filming and the inspector's searches all rest on that.

use std::collections::VecDeque;

use x4k_console::{CLOCK_HZ, Console, Input, InputTrack, Progress, Replay, Snapshot, Stop};
use x4k_inspect::Past;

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
    /// The clock of its start.
    beginning: u64,
    /// Oldest first. Each was taken before the input of its frame.
    keyframes: VecDeque<Keyframe>,
    /// Input that is still to come, from a script or a replay.
    script: InputTrack,
    /// The input of a run that has been stepped back through, which is given again before that.
    undone: InputTrack,
    /// The frame whose scripted input has been given.
    scripted_frame: Option<u64>,
}

impl Session {
    pub fn new(console: Console, script: InputTrack) -> Self {
        let past = Replay::begin(&console);
        let mut session = Self {
            beginning: console.clock(),
            console,
            past,
            keyframes: VecDeque::new(),
            script,
            undone: InputTrack::default(),
            scripted_frame: None,
        };
        session.add_keyframe();
        session
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    pub fn into_console(self) -> Console {
        self.console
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
        (self.script.end().max(self.undone.end())).saturating_sub(self.console.frame())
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
            let is_redone = frame < self.undone.end();
            let track = if is_redone {
                &self.undone
            } else {
                &self.script
            };
            for input in track.at(frame).collect::<Vec<_>>() {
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
        (self.past, self.beginning) = (Replay::begin(&self.console), self.console.clock());
        self.keyframes.clear();
        self.add_keyframe();
        self.forget_undone();
    }

    /// Gives the controls back to the player after [`Self::go_back_to`].
    pub fn forget_undone(&mut self) {
        self.undone = InputTrack::default();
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

    fn restore(&self, snapshot: &Snapshot) -> Option<Console> {
        Console::from_snapshot_with_host(snapshot, self.console.host()).ok()
    }

    fn restore_keyframe(&self, keyframe: &Keyframe) -> Option<Console> {
        self.restore(&Snapshot {
            cartridge: self.console.cartridge().clone(),
            firmware: self.console.firmware().clone(),
            machine: lz4_flex::decompress_size_prepended(&keyframe.compressed).ok()?,
        })
    }

    /// The state at `clock` or just before the input of `frame`, whichever comes first, or else the
    /// oldest that is remembered. Also whether it is within a frame.
    fn replay_to(&self, frame: u64, clock: u64) -> Option<(Console, bool)> {
        // An earlier keyframe is preferred to an exact one, so that a real frame draws the picture.
        let two_frames = 2 * self.console.chips().video.timing().frame_clocks() as u64;
        let is_early = |it: &&Keyframe| it.frame + 1 < frame && it.clock + two_frames < clock;
        let keyframe = (self.keyframes.iter().rfind(is_early)).or(self.keyframes.front())?;
        let (mut console, mut is_within_frame) = (self.restore_keyframe(keyframe)?, false);
        console.observe(self.console.is_observed());
        console.hide_layers(self.console.chips().video.hidden());
        while console.frame() < frame && console.clock() < clock {
            self.past.track.feed(&mut console);
            is_within_frame = console.run_to(clock).ok()? != Progress::FrameEnded;
        }
        Some((console, is_within_frame))
    }

    /// Goes back so many frames, or as far as is remembered, and forgets what followed.
    pub fn rewind(&mut self, frames: u64) {
        self.forget_undone();
        self.return_to(self.console.frame().saturating_sub(frames), u64::MAX);
    }

    /// Goes back to a clock within [`Past::reach`]. The input since then is given again as the run
    /// goes on, so the same things happen. Returns whether it is now within a frame.
    pub fn go_back_to(&mut self, clock: u64) -> bool {
        if self.past.track.end() >= self.undone.end() {
            self.undone = self.past.track.clone();
        }
        self.return_to(u64::MAX, clock)
    }

    fn return_to(&mut self, frame: u64, clock: u64) -> bool {
        let Some((console, is_within_frame)) = self.replay_to(frame, clock) else {
            return false;
        };
        (self.past.track).truncate(console.frame() + u64::from(is_within_frame));
        (self.keyframes).retain(|keyframe| keyframe.clock <= console.clock());
        self.scripted_frame = is_within_frame.then_some(console.frame());
        self.console = console;
        is_within_frame
    }

    /// The whole run.
    pub fn replay(&self) -> &Replay {
        &self.past
    }

    /// The last frames, as many as are remembered.
    pub fn recent(&self, frames: u64) -> Replay {
        let start = self.replay_to(self.console.frame().saturating_sub(frames), u64::MAX);
        let start = start.map_or_else(|| self.past.start.clone(), |(start, _)| start.snapshot());
        Replay {
            start,
            track: self.past.track.clone(),
        }
    }
}

impl Past for Session {
    fn present(&self) -> &Console {
        &self.console
    }

    fn checkpoint_before(&self, clock: u64) -> Option<Console> {
        match self.keyframes.iter().rfind(|it| it.clock < clock) {
            Some(keyframe) => self.restore_keyframe(keyframe),
            None if self.beginning < clock => self.restore(&self.past.start),
            None => None,
        }
    }

    fn track(&self) -> &InputTrack {
        &self.past.track
    }

    fn beginning(&self) -> u64 {
        self.beginning
    }

    fn reach(&self) -> u64 {
        (self.keyframes.front()).map_or(self.console.clock(), |keyframe| keyframe.clock)
    }
}
