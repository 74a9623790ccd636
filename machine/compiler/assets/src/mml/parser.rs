//! Reads x4k's dialect: takes commands, checks their numbers, and deals them out to the tracks.

use std::collections::HashMap;

use x4k_sdk::sound::format;

use super::scanner::{Scanner, from_full_width};
use super::syntax::{Command, Commands, Place, Song, TRACK_NAMES, Target, Tempo};
use super::{Dialect, Error, Files, voice};

/// The longest note or rest, in ticks.
pub const MAX_TICKS: u16 = 4095;

pub fn parse(mut scanner: Scanner, files: &mut Files) -> Result<Song, Error> {
    scanner.ignore_case();
    let mut parser = Parser {
        scanner,
        song: Song::new(Dialect::X4k),
        phrases: HashMap::new(),
        chosen_tracks: vec![0],
    };
    while parser.skip_to_command() {
        parser.statement(files)?;
    }
    Ok(parser.song)
}

struct Parser {
    scanner: Scanner,
    song: Song,
    phrases: HashMap<String, Commands>,
    chosen_tracks: Vec<usize>,
}

impl Parser {
    /// Returns false at the end of the text.
    fn skip_to_command(&mut self) -> bool {
        self.scanner.take_while(|c| c == '|' || c.is_whitespace());
        self.scanner.peek().is_some()
    }

    fn statement(&mut self, files: &mut Files) -> Result<(), Error> {
        let place = self.scanner.place();
        self.song.end = place;
        if self.at_label() {
            self.label()
        } else if self.at_definition('@') {
            self.voice_definition(place)
        } else if self.at_definition('$') {
            self.phrase_definition(place)
        } else if self.scanner.take_word("#voices") {
            self.song.load_bank(place, &mut self.scanner, files)
        } else {
            let commands = self.command_or_phrase()?;
            self.song.deal(place, &self.chosen_tracks, &commands)
        }
    }

    fn at_label(&self) -> bool {
        let mut ahead = self.scanner.ahead();
        self.scanner.follows_space() && ahead.find(|c| !c.is_ascii_alphabetic()) == Some(':')
    }

    fn label(&mut self) -> Result<(), Error> {
        let place = self.scanner.place();
        let names = self.scanner.word().to_ascii_uppercase();
        self.scanner.take(':');
        if names.is_empty() || names.contains(|name| !TRACK_NAMES.contains(&name)) {
            return Err(place.error("tracks are named A to H, and P for samples"));
        }
        let is_named = |&track: &usize| names.contains(TRACK_NAMES[track]);
        self.chosen_tracks = (0..TRACK_NAMES.len()).filter(is_named).collect();
        Ok(())
    }

    /// Whether `sigil`, a name and `=` come next.
    fn at_definition(&self, sigil: char) -> bool {
        let mut ahead = self.scanner.ahead();
        ahead.next() == Some(sigil)
            && (ahead.skip_while(|&c| c.is_ascii_alphanumeric() || c == '_'))
                .find(|&c| c == '\n' || !c.is_whitespace())
                == Some('=')
    }

    fn voice_definition(&mut self, place: Place) -> Result<(), Error> {
        self.scanner.take('@');
        let name = self.voice_name()?;
        self.scanner.take_spaced('=');
        self.song.define(name, place, &mut self.scanner)
    }

    fn voice_name(&mut self) -> Result<String, Error> {
        if self.scanner.at_digit() {
            return Ok(self.scanner.number("a voice", 0..=255)?.to_string());
        }
        if !self.at_two_letters() {
            let problem = "a voice has a number, or a name that starts with two letters";
            return Err(self.scanner.place().error(problem));
        }
        Ok(self.scanner.word())
    }

    fn at_two_letters(&self) -> bool {
        self.scanner
            .ahead()
            .take(2)
            .all(|c| c.is_ascii_alphabetic())
    }

    fn phrase_definition(&mut self, place: Place) -> Result<(), Error> {
        self.scanner.take('$');
        let name = self.scanner.word();
        self.scanner.take_spaced('=');
        let end = if self.scanner.take('{') { '}' } else { '\n' };
        let mut phrase = Commands::new();
        while !self.scanner.take_spaced(end) {
            if self.scanner.peek().is_none() {
                return Err(place.error(format!("phrase `${name}` has no `}}`")));
            } else if !self.scanner.take('\n') {
                let commands = self.command_or_phrase()?;
                self.song.count(place, commands.len())?;
                phrase.extend(commands);
            }
        }
        match self.phrases.insert(name.clone(), phrase) {
            None => Ok(()),
            Some(_) => Err(place.error(format!("phrase `${name}` is defined twice"))),
        }
    }

    fn command_or_phrase(&mut self) -> Result<Commands, Error> {
        let place = self.scanner.place();
        if !self.scanner.take('$') {
            return Ok(vec![(place, self.command(place)?)]);
        }
        let name = self.scanner.word();
        let phrase = self.phrases.get(&name).cloned();
        phrase.ok_or_else(|| place.error(format!("no phrase `${name}` is defined above this")))
    }

    fn command(&mut self, place: Place) -> Result<Command, Error> {
        if let Some(semitone) = self.scanner.pitch() {
            return Ok(Command::Note(semitone, self.scanner.length()?));
        }
        let letter = self.scanner.take_if(|_| true).unwrap_or('\n');
        Ok(match letter {
            'r' => Command::Rest(self.scanner.length()?),
            '^' => Command::Tie(self.scanner.length()?),
            '&' if self.scanner.at_length() => Command::Tie(self.scanner.length()?),
            '&' => Command::Slur,
            '_' => self.glide(place)?,
            'l' if self.scanner.at_length() => Command::DefaultLength(self.scanner.length()?),
            'l' => Command::LoopPoint,
            'o' => Command::Octave(self.scanner.number("the octave", 0..=8)?),
            '>' => Command::OctaveStep(1),
            '<' => Command::OctaveStep(-1),
            't' => Command::Tempo(Tempo::Quarters(
                self.scanner.number("the tempo", 16..=255)? as u8
            )),
            '@' if self.scanner.at_digit() || self.at_two_letters() => {
                Command::Voice(self.voice_name()?)
            }
            'w' => Command::Noise(self.scanner.noise()?),
            'y' => {
                let (register, value) = register_write(&mut self.scanner, place, &[])?;
                Command::Register(register, value)
            }
            '[' => Command::RepeatStart,
            '/' => Command::RepeatExit,
            ']' => Command::RepeatEnd(self.scanner.number_or(2, "the count", 1..=255)? as u8),
            _ => Command::Setting(setting(&mut self.scanner, letter, place)?),
        })
    }

    fn glide(&mut self, place: Place) -> Result<Command, Error> {
        let steps = self
            .scanner
            .take_while(|c| matches!(c, '<' | '>' | ' ' | '\t'));
        let octaves = steps.matches('>').count() as i32 - steps.matches('<').count() as i32;
        match self.scanner.pitch() {
            Some(semitone) if !self.scanner.at_length() => Ok(Command::Glide(Target {
                octaves,
                semitone,
                ..Target::default()
            })),
            _ => Err(place.error("a glide is a note with its length, `_` and a note: `c4_>g`")),
        }
    }
}

/// The note data of the command that starts with `letter`.
fn setting(scanner: &mut Scanner, letter: char, place: Place) -> Result<Vec<u8>, Error> {
    let (command, value) = match letter {
        'v' => {
            let volume = scanner.number("the volume", 0..=15)? as u8;
            (format::VOLUME, format::attenuation(volume).into())
        }
        '@' if scanner.take('v') => (format::VOLUME, 127 - scanner.number("the volume", 0..=127)?),
        '(' | ')' => {
            let change = i32::from(format::VOLUME_UNIT)
                * scanner.number_or(1, "a change of volume", 1..=15)?;
            (
                format::VOLUME_STEP,
                if letter == '(' { change } else { -change },
            )
        }
        'q' => (format::GATE, 8 - scanner.number("the gate", 1..=8)?),
        'p' => (format::PAN, scanner.number("the pan", 0..=3)?),
        'k' if scanner.take('r') => (
            format::TRANSPOSE_STEP,
            scanner.number("a change of transposition", -96..=96)?,
        ),
        'k' => (
            format::TRANSPOSE,
            scanner.number("the transposition", -96..=96)?,
        ),
        '@' if scanner.take('k') => (
            format::DETUNE,
            from_cents(scanner.number("the detune", -198..=198)?),
        ),
        's' => {
            let [high, low] = (scanner.number("the sweep", voice::SWEEPS)? as i16).to_be_bytes();
            return Ok(vec![format::SWEEP, high, low]);
        }
        'm' => return vibrato(scanner),
        _ => return Err(place.error(not_a_command(letter))),
    };
    Ok(vec![command, value as u8])
}

pub fn not_a_command(character: char) -> String {
    match character {
        '@' => "`@` needs a voice's number or name, or `v` or `k`".to_owned(),
        '0'..='9' | '.' | '%' => format!("`{character}` must follow its note or command directly"),
        ':' => "a track's label, such as `A:`, needs a space before it and none inside".to_owned(),
        ',' => "`,` is not a command; each track has a label, such as `A:`".to_owned(),
        _ if character.is_ascii_graphic() => format!("`{character}` is not a command"),
        _ if from_full_width(character) != character => {
            format!("`{character}` is full-width; type `{}`", from_full_width(character))
        }
        char::REPLACEMENT_CHARACTER => "this is not ASCII, so only a comment may hold it; if it is a full-width letter, type the plain one".to_owned(),
        _ => "only a comment may hold this character; start one with `;`".to_owned(),
    }
}

fn vibrato(scanner: &mut Scanner) -> Result<Vec<u8>, Error> {
    let rate = i32::from(format::DRIVER_RATE);
    let depth = scanner.number("the vibrato's depth", 0..=398)?;
    let (mut hertz, mut milliseconds) = (0, 0);
    if scanner.take_spaced(',') {
        hertz = scanner.number("the vibrato's speed", 1..=60)?;
        if scanner.take_spaced(',') {
            milliseconds = scanner.number("the vibrato's delay", 0..=2040)?;
        }
    } else if depth != 0 {
        return Err(scanner
            .place()
            .error("vibrato needs a depth and a speed, as in `m25,6`"));
    }
    let values = [
        from_cents(depth),
        rounded(hertz * 256, rate),
        rounded(milliseconds * rate, 1000),
    ];
    Ok([format::VIBRATO]
        .into_iter()
        .chain(values.map(|value| value as u8))
        .collect())
}

/// The register and value after a `y`. Of the timers' registers, only those in `timers` will do.
pub fn register_write(
    scanner: &mut Scanner,
    place: Place,
    timers: &[u8],
) -> Result<(u8, u8), Error> {
    let register = scanner.byte("the register")?;
    if (0x10..=0x14).contains(&register) && !timers.contains(&register) {
        return Err(place.error("registers $10 to $14 are the timers, which the driver needs"));
    }
    if !scanner.take_spaced(',') {
        return Err(place.error("`y` needs a register and a value, as in `y24,200`"));
    }
    Ok((register, scanner.byte("the register's value")?))
}

/// To 64ths of a semitone.
fn from_cents(cents: i32) -> i32 {
    rounded(cents * 64, 100)
}

fn rounded(dividend: i32, divisor: i32) -> i32 {
    (dividend + dividend.signum() * divisor / 2) / divisor
}
