//! Reads MXDRV's dialect: the language of the compiler MXC, with note.x's commonest additions.
//! The first character of a line says what the line is, and letter case matters.

mod lfo;

use x4k_sdk::sound::format::{self, mxdrv};

use super::dialect::split_label;
use super::parser::{MAX_TICKS, not_a_command, register_write};
use super::scanner::Scanner;
use super::syntax::{Command, Length, Place, Song, TRACK_NAMES, Target, Tempo};
use super::{Dialect, Error, Files};

const TIMER_B: u8 = 0x12;
/// The tempo, in quarter notes a minute, at which a tick is one step of Timer B.
const FASTEST_TEMPO: i32 = 4882;
/// Further than this in 64ths of a semitone, every note is at an end of the chip's range.
const WIDEST_DETUNE: i32 = 0x2000;

/// Directives that say nothing about the sound, or only how the compiler is to work.
const IDLE_DIRECTIVES: [&str; 9] = [
    "ex-pcm", "play", "compress", "opt", "pcmlist", "remove", "beep", "ver", "list",
];

/// Commands of note.x that are not read, by how they start.
const UNSUPPORTED: [(&str, &str); 6] = [
    ("{", "tuplets"),
    ("|", "parts by track"),
    ("`｢", "chords"),
    ("$IJNOXZhijmsu", "macros and `$` commands"),
    ("xV", "`x` and `V`"),
    ("?", "`?` ranges"),
];

/// Which end of `@v` is loud. The two compilers disagree.
#[derive(Clone, Copy, PartialEq)]
enum Compiler {
    /// `@v0` is.
    Mxc,
    /// `@v127` is.
    Note,
}

pub fn parse(scanner: Scanner, files: &mut Files) -> Result<Song, Error> {
    let mut parser = Parser {
        scanner,
        song: Song::new(Dialect::Mxdrv),
        has_ended: [false; TRACK_NAMES.len()],
        octave_up: '>',
        compiler: None,
    };
    while parser.scanner.peek().is_some() {
        parser.line(files)?;
    }
    parser.settle_fine_volumes();
    Ok(parser.song)
}

struct Parser {
    scanner: Scanner,
    song: Song,
    /// For each track, whether it has had a `!`.
    has_ended: [bool; TRACK_NAMES.len()],
    octave_up: char,
    compiler: Option<Compiler>,
}

fn command(name: u8, operands: &[u8]) -> Command {
    Command::Setting([&[format::MXDRV, name], operands].concat())
}

impl Parser {
    fn line(&mut self, files: &mut Files) -> Result<(), Error> {
        let is_indented = !self.scanner.take_while(is_space).is_empty();
        let place = self.scanner.place();
        let line = String::from_iter(self.scanner.ahead().take_while(|&c| c != '\n'));
        let (label, rest) = split_label(&line);
        if !label.is_empty() && !is_indented {
            self.song.end = place;
            self.tracks_line(place)?;
        } else if self.scanner.take('@') {
            self.scanner.skip_spaces();
            let number = self.scanner.number("a voice", 0..=255)?;
            if !self.scanner.take_spaced('=') {
                return Err(place.error("a line that starts with `@` defines a voice: `@1 = {`"));
            }
            self.song
                .define(number.to_string(), place, &mut self.scanner)?;
            self.expect_end()?;
        } else if self.scanner.take('#') {
            self.directive(place, files)?;
        } else if !label.is_empty() && rest.starts_with(is_space) {
            return Err(place.error(
                "a track's label starts its line; take away the space before it, or make the line \
                 a comment with `;`",
            ));
        } else if line.starts_with(|c: char| c.is_ascii_lowercase() || "$[<>".contains(c)) {
            return Err(place.error(
                "this line has no track's label, A to H or P; give it one, or make it a comment \
                 with `;`",
            ));
        }
        // Any other line is a comment.
        self.scanner.take_while(|c| c != '\n');
        self.scanner.take('\n');
        Ok(())
    }

    fn expect_end(&mut self) -> Result<(), Error> {
        self.scanner.take_while(is_space);
        match self.scanner.peek() {
            Some('\n' | '*') | None => Ok(()),
            _ => Err(self
                .scanner
                .place()
                .error("only a comment may follow on this line")),
        }
    }

    fn directive(&mut self, place: Place, files: &mut Files) -> Result<(), Error> {
        self.scanner.skip_spaces();
        let name = self
            .scanner
            .take_while(|c| c.is_ascii_alphabetic() || c == '-');
        match name.to_ascii_lowercase().as_str() {
            "pcmfile" => self.song.pdx = Some(self.scanner.file_name()?),
            "voices" => self.song.load_bank(place, &mut self.scanner, files)?,
            "octave-rev" => self.octave_up = if self.octave_up == '>' { '<' } else { '>' },
            "compiler" => {
                self.scanner.skip_spaces();
                self.compiler = Some(match self.scanner.word().to_ascii_lowercase().as_str() {
                    "mxc" => Compiler::Mxc,
                    "note" => Compiler::Note,
                    _ => return Err(place.error("`#compiler` is followed by `mxc` or `note`")),
                });
            }
            idle if idle.is_empty() || IDLE_DIRECTIVES.contains(&idle) => return Ok(()),
            _ => return Err(place.error(format!("the directive `#{name}` is not supported"))),
        }
        self.expect_end()
    }

    fn tracks_line(&mut self, place: Place) -> Result<(), Error> {
        let label = self
            .scanner
            .take_while(|c| matches!(c, 'A'..='H' | 'P'..='W'));
        if let Some(name) = label.chars().find(|&name| name > 'P') {
            return Err(place.error(format!(
                "track {name} needs PCM8; the console plays one sample at a time, on track P"
            )));
        }
        let is_chosen =
            |&track: &usize| label.contains(TRACK_NAMES[track]) && !self.has_ended[track];
        let tracks = Vec::from_iter((0..TRACK_NAMES.len()).filter(is_chosen));
        while !tracks.is_empty() {
            self.scanner.take_while(is_space);
            let place = self.scanner.place();
            if self.scanner.take('!') {
                tracks
                    .iter()
                    .for_each(|&track| self.has_ended[track] = true);
                break;
            }
            if matches!(self.scanner.peek(), Some('\n' | '*') | None) {
                break;
            }
            let command = self.command(place)?;
            self.song.deal(place, &tracks, &[(place, command)])?;
        }
        Ok(())
    }

    fn command(&mut self, place: Place) -> Result<Command, Error> {
        if let Some(semitone) = self.scanner.pitch() {
            return Ok(Command::Note(semitone, self.length()?));
        }
        let letter = self.scanner.take_if(|_| true).unwrap_or('\n');
        let scanner = &mut self.scanner;
        Ok(match letter {
            'n' => {
                let key = scanner.number("a note's number", 0..=95)? as u8 + format::LOWEST_KEY;
                scanner.take_spaced(',');
                Command::Key(key, self.length()?)
            }
            'r' => Command::Rest(self.length()?),
            'l' => Command::DefaultLength(self.length()?),
            '^' => Command::Tie(self.length()?),
            '&' => Command::Slur,
            '_' => self.glide(place)?,
            'o' => Command::Octave(scanner.number("the octave", 0..=8)?),
            '<' | '>' => Command::OctaveStep(if letter == self.octave_up { 1 } else { -1 }),
            't' => {
                let tempo = scanner.number("the tempo", 19..=FASTEST_TEMPO)?;
                Command::Tempo(Tempo::Timer((256 - FASTEST_TEMPO / tempo) as u8))
            }
            '@' if scanner.take('t') => Command::Tempo(Tempo::Timer(scanner.byte("the timer")?)),
            '@' if scanner.take('v') => {
                Command::FineVolume(scanner.number("the volume", 0..=127)? as u8)
            }
            '@' if scanner.take('q') => command(
                mxdrv::GATE,
                &[0, scanner.number("the gate", 0..=192)? as u8],
            ),
            '@' => Command::Voice(scanner.number("a voice", 0..=255)?.to_string()),
            'q' => command(
                mxdrv::GATE,
                &[8 - scanner.number("the gate", 1..=8)? as u8, 0],
            ),
            'v' => command(
                mxdrv::VOLUME,
                &[scanner.number("the volume", 0..=15)? as u8],
            ),
            '(' | ')' => {
                let steps = scanner.number_or(1, "a change of volume", 0..=127)?;
                command(
                    mxdrv::VOLUME_STEP,
                    &[if letter == ')' { steps } else { -steps } as u8],
                )
            }
            'p' => Command::Setting(vec![format::PAN, scanner.number("the pan", 0..=3)? as u8]),
            'k' => command(mxdrv::KEY_DELAY, &[scanner.byte("the key's delay")?]),
            'D' => {
                let detune = scanner.number("the detune", -32768..=32767)?;
                let detune = detune.clamp(-WIDEST_DETUNE, WIDEST_DETUNE) as i16;
                command(mxdrv::DETUNE, &detune.to_be_bytes())
            }
            'w' => Command::Noise(scanner.noise()?),
            'F' => Command::SampleRate(4 - scanner.number("the sample's rate", 0..=4)? as u8),
            'y' => match register_write(scanner, place, &[TIMER_B])? {
                (TIMER_B, value) => Command::Tempo(Tempo::Timer(value)),
                (register, value) => Command::Register(register, value),
            },
            'M' => lfo::parse(scanner, place)?,
            'S' => {
                let name = scanner.take_if(|name| TRACK_NAMES.contains(&name));
                let track = match TRACK_NAMES.iter().position(|&known| Some(known) == name) {
                    Some(track) => track as u8,
                    None => scanner.number("a track that is not named by its letter", 0..=8)? as u8,
                };
                command(mxdrv::SIGNAL, &[track])
            }
            'W' => command(mxdrv::WAIT, &[]),
            'L' => Command::LoopPoint,
            '[' => Command::RepeatStart,
            '/' => Command::RepeatExit,
            ']' => Command::RepeatEnd(scanner.number_or(2, "the count", 1..=255)? as u8),
            _ => return Err(place.error(refusal(letter))),
        })
    }

    /// A length, with those that `^` adds to it and `~` takes away.
    fn length(&mut self) -> Result<Length, Error> {
        let mut length = self.scanner.length()?;
        loop {
            let ahead = self.scanner.ahead().filter(|&c| !is_space(c));
            let [sign @ ('^' | '~'), '0'..='9' | '%'] = Vec::from_iter(ahead.take(2))[..] else {
                return Ok(length);
            };
            self.scanner.take_spaced(sign);
            let place = self.scanner.place();
            let ticks = self
                .scanner
                .length()?
                .ticks(0)
                .map_err(|problem| place.error(problem))?;
            let ticks = if sign == '^' {
                i32::from(ticks)
            } else {
                -i32::from(ticks)
            };
            length.more =
                (length.more + ticks).clamp(-2 * i32::from(MAX_TICKS), 2 * i32::from(MAX_TICKS));
        }
    }

    fn glide(&mut self, place: Place) -> Result<Command, Error> {
        if self.scanner.take('D') {
            return Ok(Command::Bend(
                self.scanner.number("the bend", -6144..=6144)?,
            ));
        }
        let mut target = Target::default();
        loop {
            self.scanner.take_while(is_space);
            match self.scanner.take_if(|c| "o<>".contains(c)) {
                Some('o') => {
                    target.octave = Some(self.scanner.number("the octave", 0..=8)?);
                    target.octaves = 0;
                }
                Some(step) => target.octaves += if step == self.octave_up { 1 } else { -1 },
                None => break,
            }
        }
        let semitone = self.scanner.pitch();
        target.semitone =
            semitone.ok_or_else(|| place.error("`_` stands between two notes: `c4_>g`"))?;
        if self.scanner.at_length() {
            target.length = Some(self.length()?);
        }
        Ok(Command::Glide(target))
    }

    /// Unless the tune says, its compiler is taken to be the one by which it can be heard: read the
    /// other way, most of its fine volumes would be 48 dB down or more.
    fn settle_fine_volumes(&mut self) {
        let commands = self.song.tracks.iter_mut().flatten();
        let volumes = Vec::from_iter(commands.filter_map(|(_, command)| match command {
            Command::FineVolume(volume) => Some(volume),
            _ => None,
        }));
        let low = volumes.iter().filter(|volume| ***volume < 64).count();
        if self.compiler.is_none() && 2 * low > volumes.len() {
            self.compiler = Some(Compiler::Mxc);
            self.song.remarks.push(
                "most `@v` are below 64, so `@v0` is taken to be the loudest, as it is for MXC; \
                 the line `#compiler note` makes it `@v127`"
                    .into(),
            );
        }
        if self.compiler == Some(Compiler::Mxc) {
            volumes
                .into_iter()
                .for_each(|volume| *volume = 127 - *volume);
        }
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && character != '\n'
}

fn refusal(character: char) -> String {
    let unsupported = UNSUPPORTED
        .iter()
        .find(|(starts, _)| starts.contains(character));
    match (character, unsupported) {
        (_, Some((_, what))) => format!("note.x's {what} are not supported"),
        (':', _) => "labels have no colon in MXDRV's MML; for x4k's, end the file's name in `.mml`, or choose the dialect `x4k`".into(),
        ('A'..='Z', _) => format!("`{character}` is not a command of MXC; notes are in lower case"),
        _ => not_a_command(character),
    }
}
