//! Turns one track's commands into note data, and measures it.

mod repeats;
mod voices;

use std::collections::HashMap;

use x4k_sdk::sound::format::{self, mxdrv};

use super::drums::Kit;
use super::syntax::{Command, Length, Place, Song, TRACK_NAMES, Target, Tempo, within_limit};
use super::tempo::Cue;
use super::{Dialect, Error, Files, Kind, TrackLength};
use repeats::{Mark, Repeat};

/// The first of the registers that hold a voice, for channel 0.
const CONNECTION_REGISTER: u8 = 0x20;

/// What all tracks of a song contribute to.
pub struct Shared<'a, 'b> {
    pub song: &'a Song,
    kind: Kind,
    files: &'a mut Files<'b>,
    /// The author's voices and waves that are played.
    pub tables: Vec<u8>,
    table_offsets: HashMap<Vec<u8>, usize>,
    pub kit: Kit,
    /// The tempo for the header.
    pub first_tempo: Option<u8>,
}

impl<'a, 'b> Shared<'a, 'b> {
    pub fn new(song: &'a Song, kind: Kind, files: &'a mut Files<'b>) -> Self {
        Self {
            song,
            kind,
            files,
            tables: Vec::new(),
            table_offsets: HashMap::new(),
            kit: Kit::new(),
            first_tempo: None,
        }
    }
}

/// A note or rest, held back because a tie, slur or glide may follow it.
struct Sound {
    key: Option<u8>,
    ticks: u16,
    slurred: bool,
    /// In 64ths of a semitone.
    glide: Option<i32>,
}

pub struct Track {
    pub index: usize,
    pub bytes: Vec<u8>,
    /// Where a link into [`Shared::tables`] goes, and where it leads.
    pub table_links: Vec<(usize, usize)>,
    pub cues: Vec<Cue>,
    in_mxdrv: bool,
    /// Whether any of the track's voices has the chip's LFO or noise, which others must switch off.
    sets_lfo: bool,
    sets_noise: bool,
    /// Whether any track writes to the registers that hold this one's voice.
    has_voice_writes: bool,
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
        let patches = commands.iter().filter_map(|(_, command)| match command {
            Command::Voice(name) => shared.song.voice(name),
            _ => None,
        });
        let is_voice_write = |(_, command): &(Place, Command)| matches!(*command, Command::Register(register @ CONNECTION_REGISTER.., _) if usize::from(register & 7) == index);
        let mut track = Self {
            index,
            bytes: Vec::new(),
            table_links: Vec::new(),
            cues: Vec::new(),
            in_mxdrv: shared.song.dialect == Dialect::Mxdrv,
            sets_lfo: patches.clone().any(|patch| patch.lfo.is_some()),
            sets_noise: patches.clone().any(|patch| patch.noise.is_some()),
            has_voice_writes: shared.song.tracks.iter().flatten().any(is_voice_write),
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

    pub fn is_drums(&self) -> bool {
        self.index == usize::from(format::DRUM_TRACK)
    }

    pub fn length(&self) -> TrackLength {
        TrackLength {
            name: TRACK_NAMES[self.index],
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
        if self.is_drums() && self.follow_on_drums(command, shared)? {
            return Ok(());
        }
        match *command {
            Command::Note(semitone, length) => {
                self.start_note(self.key(semitone)?, length, shared)?
            }
            Command::Key(key, length) => self.start_note(key, length, shared)?,
            Command::Rest(length) => self.start_sound(None, length)?,
            Command::Tie(length) => self.tie(length)?,
            // Between rests it joins nothing, and MXDRV's compilers let that pass.
            Command::Slur
                if self.in_mxdrv && self.held.as_ref().is_some_and(|sound| sound.key.is_none()) => {
            }
            Command::Slur => self.held_note("a slur")?.slurred = true,
            Command::Glide(target) => self.glide(target)?,
            Command::Bend(distance) => self.bend(distance)?,
            Command::DefaultLength(length) => {
                self.default_ticks = length.ticks(self.default_ticks)?
            }
            Command::Octave(octave) => self.octave = octave,
            Command::OctaveStep(step) => self.step_octave(step)?,
            Command::Tempo(tempo) => self.tempo(tempo, shared)?,
            Command::Voice(ref name) => self.voice(name, shared)?,
            Command::FineVolume(volume) => {
                self.emit(&[format::MXDRV, mxdrv::VOLUME, mxdrv::FINE | (127 - volume)]);
            }
            Command::Noise(value) => self.noise(value, shared)?,
            Command::SampleRate(_) => return Err("`F` is the rate of track P's samples".into()),
            Command::Register(register, value) => self.emit(&[format::REGISTER, register, value]),
            Command::Wave(command, ref wave) => {
                self.emit(&[format::MXDRV]);
                self.emit_table(command, wave, shared);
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

    fn start_note(&mut self, key: u8, length: Length, shared: &mut Shared) -> Result<(), String> {
        let key = match self.is_drums() {
            true => shared.kit.key(key, shared.song, shared.files)?,
            false => Some(key),
        };
        self.start_sound(key, length)
    }

    fn start_sound(&mut self, key: Option<u8>, length: Length) -> Result<(), String> {
        let ticks = length.ticks(self.default_ticks)?;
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
        let more = length.ticks(self.default_ticks)?;
        let sound = self
            .held
            .as_mut()
            .ok_or("a tie must follow a note or a rest")?;
        sound.ticks = within_limit((sound.ticks + more).into())?;
        Ok(())
    }

    fn held_note(&mut self, what: &str) -> Result<&mut Sound, String> {
        let note = self.held.as_mut().filter(|sound| sound.key.is_some());
        note.ok_or_else(|| format!("{what} must follow a note"))
    }

    fn glide(&mut self, target: Target) -> Result<(), String> {
        self.octave = target.octave.unwrap_or(self.octave);
        self.step_octave(target.octaves)?;
        let key = self.key(target.semitone)?;
        let ticks = target
            .length
            .map_or(Ok(0), |length| length.ticks(self.default_ticks))?;
        let note = self.held_note("a glide")?;
        let held_for = ticks.saturating_sub(note.ticks);
        note.slurred |= held_for > 0;
        let start = note.key.unwrap_or(key);
        self.bend(64 * (i32::from(key) - i32::from(start)))?;
        if held_for > 0 {
            self.start_sound(
                Some(key),
                Length {
                    ticks: Some(held_for),
                    dots: 0,
                    more: 0,
                },
            )?;
        }
        Ok(())
    }

    fn bend(&mut self, distance: i32) -> Result<(), String> {
        match self.held_note("a glide")?.glide.replace(distance) {
            None => Ok(()),
            Some(_) => {
                Err("a note glides one way only; join two with a slur: `c8_g & g8_c`".into())
            }
        }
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
        if let Some(distance) = sound.glide.filter(|_| self.in_mxdrv) {
            // MXDRV keeps the slope in 256ths.
            let slope = (256 * distance / i32::from(sound.ticks)) << 8;
            self.bytes.extend([format::MXDRV, mxdrv::BEND]);
            self.bytes.extend(slope.to_be_bytes());
        }
        if sound.slurred {
            self.bytes.push(format::SLUR);
        }
        if let Some(distance) = sound.glide.filter(|_| !self.in_mxdrv) {
            self.bytes.extend([format::GLIDE, (distance / 64) as u8]);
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

    /// Emits a command with a link to `table`, which is stored once however often it is used.
    fn emit_table(&mut self, command: u8, table: &[u8], shared: &mut Shared) {
        let offset = shared.table_offsets.entry(table.into()).or_insert_with(|| {
            shared.tables.extend(table);
            shared.tables.len() - table.len()
        });
        let link = self.emit_linked(command);
        self.table_links.push((link, *offset));
    }

    fn tempo(&mut self, tempo: Tempo, shared: &mut Shared) -> Result<(), String> {
        self.flush();
        let is_first = self.tick == 0 && self.repeats.is_empty() && self.loop_point.is_none();
        match tempo {
            Tempo::Quarters(quarters) if is_first => {
                shared.first_tempo = Some(quarters);
                return Ok(());
            }
            _ if shared.kind == Kind::Effect => {
                return Err(
                    "an effect has one tempo, which goes before its notes and repeats".into(),
                );
            }
            Tempo::Quarters(quarters) => self.emit(&[format::TEMPO, quarters]),
            Tempo::Timer(value) => self.emit(&[format::MXDRV, mxdrv::TEMPO, value]),
        }
        let tick = self.tick;
        self.cues.push(Cue::Change { tick, tempo });
        Ok(())
    }
}
