//! Turns one track's commands into note data, and measures it.

use x4k_sdk::sound::format;

use super::parser::MAX_TICKS;
use super::syntax::{Command, Length, Place, Song};
use super::tempo::{Cue, Passes};
use super::voice::{self, Voice};
use super::{Error, Kind, TrackLength, set_link};

/// The track whose channel has the noise generator.
const NOISE_TRACK: usize = 7;

/// What all tracks of a song contribute to.
pub struct Shared<'a> {
    song: &'a Song,
    kind: Kind,
    /// The author's voices that are played.
    pub voices: Vec<Voice>,
    /// The tempo for the header.
    pub first_tempo: Option<u8>,
}

impl<'a> Shared<'a> {
    pub fn new(song: &'a Song, kind: Kind) -> Self {
        Self {
            song,
            kind,
            voices: Vec::new(),
            first_tempo: None,
        }
    }
}

/// A note or rest, held back because a tie, slur or glide may follow it.
struct Sound {
    key: Option<u8>,
    ticks: u16,
    slurred: bool,
    glide: Option<i8>,
}

/// A point that playing comes back to, or leaves from.
#[derive(Clone, Copy)]
struct Mark {
    place: Place,
    offset: usize,
    tick: u64,
    /// How many cues come before it.
    cues: usize,
}

struct Repeat {
    start: Mark,
    exit: Option<Mark>,
}

pub struct Track {
    pub index: usize,
    pub bytes: Vec<u8>,
    /// Where a link to one of [`Shared::voices`] goes, and to which.
    pub voice_links: Vec<(usize, usize)>,
    pub cues: Vec<Cue>,
    tick: u64,
    octave: i32,
    default_ticks: u16,
    /// The length that the driver holds here, unless it depends on the way by which it came.
    driver_ticks: Option<u16>,
    held: Option<Sound>,
    repeats: Vec<Repeat>,
    loop_point: Option<Mark>,
}

impl Track {
    pub fn compile(
        index: usize,
        commands: &[(Place, Command)],
        shared: &mut Shared,
    ) -> Result<Self, Error> {
        let mut track = Self {
            index,
            bytes: Vec::new(),
            voice_links: Vec::new(),
            cues: Vec::new(),
            tick: 0,
            octave: 4,
            default_ticks: format::FIRST_LENGTH,
            driver_ticks: Some(format::FIRST_LENGTH),
            held: None,
            repeats: Vec::new(),
            loop_point: None,
        };
        for (place, command) in commands {
            track
                .follow(*place, command, shared)
                .map_err(|problem| place.error(problem))?;
        }
        track.finish()?;
        Ok(track)
    }

    /// Whether the track does anything but end.
    pub fn is_needed(&self) -> bool {
        self.bytes != [format::END]
    }

    pub fn length(&self) -> TrackLength {
        TrackLength {
            name: char::from(b'A' + self.index as u8),
            ticks: self.tick,
            loop_start: self.loop_point.map(|mark| mark.tick),
        }
    }

    fn follow(
        &mut self,
        place: Place,
        command: &Command,
        shared: &mut Shared,
    ) -> Result<(), String> {
        match *command {
            Command::Note(semitone, length) => {
                self.start_sound(Some(self.key(semitone)?), length)?
            }
            Command::Rest(length) => self.start_sound(None, length)?,
            Command::Tie(length) => self.tie(length)?,
            Command::Slur => self.held_note("a slur")?.slurred = true,
            Command::Glide { octaves, semitone } => self.glide(octaves, semitone)?,
            Command::DefaultLength(length) => self.default_ticks = self.ticks(length)?,
            Command::Octave(octave) => self.octave = octave,
            Command::OctaveStep(step) => self.step_octave(step)?,
            Command::Tempo(tempo) => self.tempo(tempo, shared)?,
            Command::Voice(ref name) => self.voice(name, shared)?,
            Command::Noise(value) if shared.kind == Kind::Music && self.index == NOISE_TRACK => {
                self.emit(&[format::NOISE, value]);
            }
            Command::Noise(_) => {
                return Err("only track H of a tune has the noise generator; try `@noise`".into());
            }
            Command::RepeatStart => self.start_repeat(place)?,
            Command::RepeatExit => self.exit_repeat(place)?,
            Command::RepeatEnd(passes) => self.end_repeat(passes)?,
            Command::LoopPoint => self.set_loop_point(place)?,
            Command::Setting(ref bytes) => self.emit(bytes),
        }
        Ok(())
    }

    fn key(&self, semitone: i32) -> Result<u8, String> {
        let key = u8::try_from(12 * self.octave + semitone).ok();
        key.filter(|key| (format::LOWEST_KEY..=format::HIGHEST_KEY).contains(key))
            .ok_or_else(|| "this note is outside the chip's range, `o0 d+` to `o8 d`".into())
    }

    fn step_octave(&mut self, step: i32) -> Result<(), String> {
        self.octave += step;
        match self.octave {
            0..=8 => Ok(()),
            octave => Err(format!("this leads to octave {octave}; there are 0 to 8")),
        }
    }

    fn ticks(&self, length: Length) -> Result<u16, String> {
        let mut part = length.ticks.unwrap_or(self.default_ticks);
        let mut ticks = part;
        for _ in 0..length.dots {
            if !part.is_multiple_of(2) {
                return Err("this dot would add less than a whole number of ticks".into());
            }
            part /= 2;
            ticks += part;
        }
        within_limit(ticks)
    }

    fn start_sound(&mut self, key: Option<u8>, length: Length) -> Result<(), String> {
        let ticks = self.ticks(length)?;
        self.flush();
        self.held = Some(Sound {
            key,
            ticks,
            slurred: false,
            glide: None,
        });
        Ok(())
    }

    fn tie(&mut self, length: Length) -> Result<(), String> {
        let more = self.ticks(length)?;
        let sound = self
            .held
            .as_mut()
            .ok_or("a tie must follow a note or a rest")?;
        sound.ticks = within_limit(sound.ticks + more)?;
        Ok(())
    }

    fn held_note(&mut self, what: &str) -> Result<&mut Sound, String> {
        let note = self.held.as_mut().filter(|sound| sound.key.is_some());
        note.ok_or_else(|| format!("{what} must follow a note"))
    }

    fn glide(&mut self, octaves: i32, semitone: i32) -> Result<(), String> {
        self.step_octave(octaves)?;
        let target = self.key(semitone)?;
        let note = self.held_note("a glide")?;
        if note.glide.is_some() {
            return Err("a note glides one way only; join two with a slur: `c8_g & g8_c`".into());
        }
        note.glide = note.key.map(|key| target as i8 - key as i8);
        Ok(())
    }

    /// Writes out the held note or rest.
    fn flush(&mut self) {
        let Some(sound) = self.held.take() else {
            return;
        };
        if self.driver_ticks.replace(sound.ticks) != Some(sound.ticks) {
            if sound.ticks <= format::LONGEST_SHORT_LENGTH.into() {
                self.bytes.push(format::LENGTH + sound.ticks as u8);
            } else {
                self.bytes.push(format::LENGTH);
                self.bytes.extend(sound.ticks.to_be_bytes());
            }
        }
        if sound.slurred {
            self.bytes.push(format::SLUR);
        }
        if let Some(semitones) = sound.glide {
            self.bytes.extend([format::GLIDE, semitones as u8]);
        }
        self.bytes.push(sound.key.unwrap_or(format::REST));
        self.tick += u64::from(sound.ticks);
    }

    fn emit(&mut self, bytes: &[u8]) {
        self.flush();
        self.bytes.extend(bytes);
    }

    /// Emits a command and room for its link, and returns where the link is.
    fn emit_linked(&mut self, command: u8) -> usize {
        self.emit(&[command, 0, 0]);
        self.bytes.len() - 2
    }

    fn mark(&mut self, place: Place) -> Mark {
        self.flush();
        Mark {
            place,
            offset: self.bytes.len(),
            tick: self.tick,
            cues: self.cues.len(),
        }
    }

    fn tempo(&mut self, tempo: u8, shared: &mut Shared) -> Result<(), String> {
        self.flush();
        if self.tick == 0 && self.repeats.is_empty() && self.loop_point.is_none() {
            shared.first_tempo = Some(tempo);
        } else if shared.kind == Kind::Music {
            let tick = self.tick;
            self.cues.push(Cue::Change { tick, tempo });
            self.emit(&[format::TEMPO, tempo]);
        } else {
            return Err("an effect has one tempo, which goes before its notes and repeats".into());
        }
        Ok(())
    }

    fn voice(&mut self, name: &str, shared: &mut Shared) -> Result<(), String> {
        if let Some(voice) = shared.song.voices.get(name) {
            let known = shared.voices.iter().position(|known| known == voice);
            let index = known.unwrap_or_else(|| {
                shared.voices.push(*voice);
                shared.voices.len() - 1
            });
            let link = self.emit_linked(format::OWN_VOICE);
            self.voice_links.push((link, index));
        } else if let Some(number) = voice::built_in(name) {
            self.emit(&[format::VOICE, number]);
        } else {
            let names = voice::BUILT_IN_VOICES;
            return Err(format!(
                "there is no voice `@{name}`; the built-in ones are 0 to {}: {}",
                names.len() - 1,
                names.join(", ")
            ));
        }
        Ok(())
    }

    fn start_repeat(&mut self, place: Place) -> Result<(), String> {
        if self.repeats.len() == format::REPEAT_DEPTH {
            return Err("repeats can be nested four deep at most".into());
        }
        self.emit(&[format::REPEAT, 0]);
        let start = self.mark(place);
        self.repeats.push(Repeat { start, exit: None });
        self.driver_ticks = None;
        Ok(())
    }

    fn exit_repeat(&mut self, place: Place) -> Result<(), String> {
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

    fn end_repeat(&mut self, passes: u8) -> Result<(), String> {
        let Repeat { start, exit } = self.repeats.pop().ok_or("this `]` has no `[`")?;
        let link = self.emit_linked(format::REPEAT_END);
        set_link(&mut self.bytes, link, start.offset);
        self.bytes[start.offset - 1] = passes;
        let pass = self.tick - start.tick;
        if pass == 0 {
            // The driver would go round it without time passing.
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

    fn set_loop_point(&mut self, place: Place) -> Result<(), String> {
        if self.loop_point.is_some() || !self.repeats.is_empty() {
            return Err(
                "a track has one loop point (`L` with no number), outside any repeat".into(),
            );
        }
        self.loop_point = Some(self.mark(place));
        self.driver_ticks = None;
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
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

fn within_limit(ticks: u16) -> Result<u16, String> {
    match ticks {
        ..=MAX_TICKS => Ok(ticks),
        _ => Err(format!(
            "a note lasts {MAX_TICKS} ticks at most; join two with `&`"
        )),
    }
}
