//! A track's repeats, its loop point and its end.

use x4k_sdk::sound::format;

use super::Track;
use crate::mml::Error;
use crate::mml::link::set_link;
use crate::mml::syntax::Place;
use crate::mml::tempo::Passes;

/// A point that playing comes back to, or leaves from.
#[derive(Clone, Copy)]
pub struct Mark {
    place: Place,
    offset: usize,
    pub tick: u64,
    /// How many cues come before it.
    cues: usize,
}

pub struct Repeat {
    start: Mark,
    exit: Option<Mark>,
    has_inner_repeat: bool,
}

impl Track {
    fn mark(&mut self, place: Place) -> Mark {
        self.flush();
        Mark {
            place,
            offset: self.bytes.len(),
            tick: self.tick,
            cues: self.cues.len(),
        }
    }

    pub(super) fn start_repeat(&mut self, place: Place) -> Result<(), String> {
        if self.repeats.len() == format::REPEAT_DEPTH {
            return Err("repeats can be nested four deep at most".into());
        }
        self.emit(&[format::REPEAT, 0]);
        let start = self.mark(place);
        if let Some(outer) = self.repeats.last_mut() {
            outer.has_inner_repeat = true;
        }
        self.repeats.push(Repeat {
            start,
            exit: None,
            has_inner_repeat: false,
        });
        self.driver_ticks = None;
        Ok(())
    }

    pub(super) fn exit_repeat(&mut self, place: Place) -> Result<(), String> {
        self.emit_linked(format::REPEAT_EXIT);
        let exit = self.mark(place);
        let repeat = self
            .repeats
            .last_mut()
            .ok_or("`/` belongs between `[` and `]`")?;
        match repeat.exit.replace(exit) {
            None => Ok(()),
            Some(_) => Err("a repeat can have one `/` only".into()),
        }
    }

    pub(super) fn end_repeat(&mut self, passes: u8) -> Result<(), String> {
        let Repeat {
            start,
            exit,
            has_inner_repeat,
        } = self.repeats.pop().ok_or("this `]` has no `[`")?;
        let link = self.emit_linked(format::REPEAT_END);
        set_link(&mut self.bytes, link, start.offset);
        self.bytes[start.offset - 1] = passes;
        let pass = self.tick - start.tick;
        // The driver would go round it without time passing. MXDRV's tunes do that, as in `[)]4`,
        // and it is soon over unless such repeats nest.
        if pass == 0 && (!self.in_mxdrv || has_inner_repeat) {
            return Err("this repeat has no note or rest".into());
        }
        let mut last_pass = pass;
        if let Some(exit) = exit {
            set_link(&mut self.bytes, exit.offset - 2, link + 2);
            last_pass = exit.tick - start.tick;
            self.driver_ticks = None;
        }
        self.repeat_cues(start, exit, passes.into());
        self.tick = start.tick + pass * u64::from(passes - 1) + last_pass;
        Ok(())
    }

    /// Makes one cue of those from `start` to here.
    fn repeat_cues(&mut self, start: Mark, exit: Option<Mark>, count: u64) {
        let cues = self.cues.split_off(start.cues);
        let passes = Passes {
            cues_in_last: exit.map_or(cues.len(), |exit| exit.cues - start.cues),
            cues,
            count,
            ticks: self.tick - start.tick,
        };
        self.cues.extend(passes.into_cue());
    }

    pub(super) fn set_loop_point(&mut self, place: Place) -> Result<(), String> {
        if self.loop_point.is_some() || !self.repeats.is_empty() {
            return Err(
                "a track has one loop point (`L` with no number), outside any repeat".into(),
            );
        }
        self.loop_point = Some(self.mark(place));
        self.driver_ticks = None;
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        if let Some(repeat) = self.repeats.last() {
            return Err(repeat.start.place.error("this `[` has no `]`"));
        }
        let Some(start) = self.loop_point else {
            self.emit(&[format::END]);
            return Ok(());
        };
        let link = self.emit_linked(format::JUMP);
        set_link(&mut self.bytes, link, start.offset);
        if self.tick == start.tick {
            let name = self.length().name;
            return Err(start.place.error(format!(
                "track {name} has no note or rest after its loop point"
            )));
        }
        self.repeat_cues(start, None, u64::MAX);
        Ok(())
    }
}
