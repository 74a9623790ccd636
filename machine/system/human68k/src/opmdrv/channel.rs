//! Plays one track's MML, straight from its text.

use serde::{Deserialize, Serialize};

use super::{set_tempo, voice};
use crate::iocs::sound::set_register;
use crate::machine::Machine;

const WHOLE_NOTE: u32 = 192;
const MAX_NESTING: usize = 8;
/// A track that goes so long with no note is going round in circles.
const MAX_COMMANDS_IN_A_TICK: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub struct Channel {
    pub is_playing: bool,
    track: u8,
    position: u16,
    /// Ticks until the next command, and until the key is released.
    wait: u16,
    gate: Option<u16>,
    is_tied: bool,
    /// In eighths of a note.
    gate_length: u8,
    length: u16,
    octave: u8,
    transposition: i8,
    voice: u8,
    volume: u8,
    /// The ticks and the notes that are left between braces.
    tuplet: (u16, u16),
    repeats: Vec<Repeat>,
    segno: u16,
    coda: Option<u16>,
    loop_start: u16,
    has_gone_back: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Repeat {
    start: u16,
    pass: u8,
    passes: u8,
}

/// `v` has 16 steps of 2 dB.
fn coarse_volume(step: u32) -> u8 {
    (85 + (step.min(16) * 8 + 1) / 3).min(127) as u8
}

pub fn start(m: &mut Machine, index: usize, track: u8) {
    let channel = Channel {
        track,
        gate_length: 8,
        length: 48,
        octave: 4,
        voice: 1,
        volume: coarse_volume(8),
        ..Channel::default()
    };
    voice::key_off(m, index as u8);
    // The chip's clock makes it 192 cents sharp. Notes are played 200 lower, and this adds 8.
    set_register(m, 0x30 + index as u8, 5 << 2);
    channel.load_voice(m, index as u8);
    m.state.music.channels[index] = channel;
}

pub fn stop(m: &mut Machine, index: usize) {
    if std::mem::take(&mut m.state.music.channels[index].is_playing) {
        voice::key_off(m, index as u8);
    }
}

pub fn tick(m: &mut Machine, index: usize) {
    let mut channel = std::mem::take(&mut m.state.music.channels[index]);
    if channel.is_playing {
        channel.tick(m, index as u8);
    }
    m.state.music.channels[index] = channel;
}

struct Reader<'a> {
    text: &'a [u8],
    position: usize,
}

impl Reader<'_> {
    fn rest(&self) -> &[u8] {
        self.text.get(self.position..).unwrap_or_default()
    }

    fn next(&mut self) -> Option<u8> {
        let byte = *self.rest().first()?;
        self.position += 1;
        Some(byte)
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start.as_bytes());
        self.position += if is_there { start.len() } else { 0 };
        is_there
    }

    /// How far off it is.
    fn find(&self, wanted: &str) -> Option<usize> {
        (self.rest().windows(wanted.len())).position(|it| it == wanted.as_bytes())
    }

    fn number(&mut self) -> Option<u32> {
        let digits = self.rest().iter().take_while(|it| it.is_ascii_digit());
        let (count, value) = digits.fold((0, 0), |(count, value), digit| {
            (
                count + 1,
                (value * 10 + u32::from(digit - b'0')).min(0xffff),
            )
        });
        self.position += count;
        (count > 0).then_some(value)
    }

    fn byte(&mut self) -> u8 {
        self.number().unwrap_or(0).min(255) as u8
    }

    /// In ticks.
    fn length(&mut self, usual: u16) -> u16 {
        let mut part = self
            .number()
            .map_or(usual, |it| (WHOLE_NOTE / it.max(1)) as u16);
        let mut ticks = part;
        while self.eat(".") {
            part /= 2;
            ticks = ticks.saturating_add(part);
        }
        ticks
    }
}

impl Channel {
    fn load_voice(&self, m: &mut Machine, number: u8) {
        let voice = voice::numbered(m, self.voice);
        voice::load(m, number, &voice);
        voice::set_volume(m, number, &voice, self.volume);
    }

    fn tick(&mut self, m: &mut Machine, number: u8) {
        self.wait = self.wait.saturating_sub(1);
        self.gate = self.gate.map(|ticks| ticks.saturating_sub(1));
        if self.gate.take_if(|ticks| *ticks == 0).is_some() {
            voice::key_off(m, number);
        }
        if self.wait > 0 {
            return;
        }
        let track = m.state.music.tracks.remove(&self.track).unwrap_or_default();
        let mut reader = Reader {
            text: &track.music,
            position: self.position.into(),
        };
        for _ in 0..MAX_COMMANDS_IN_A_TICK {
            match reader.next() {
                Some(command) => self.obey(m, number, command, &mut reader),
                None => break,
            }
            m.spend(1, 100);
            if self.wait > 0 {
                break;
            }
        }
        self.position = reader.position as u16;
        m.state.music.tracks.insert(self.track, track);
        if self.wait == 0 {
            self.is_playing = false;
            voice::key_off(m, number);
        }
    }

    fn obey(&mut self, m: &mut Machine, number: u8, command: u8, reader: &mut Reader) {
        let voice = voice::numbered(m, self.voice);
        match command {
            b'a'..=b'g' => self.play_note(m, number, command, reader),
            b'r' => {
                self.wait = self.next_length(reader);
                self.is_tied = false;
                voice::key_off(m, number);
            }
            b'o' => self.octave = reader.byte(),
            b'<' => self.octave = self.octave.saturating_add(1),
            b'>' => self.octave = self.octave.saturating_sub(1),
            b'l' => self.length = reader.length(self.length),
            b'q' => self.gate_length = reader.byte(),
            b'k' => {
                self.transposition =
                    (if reader.eat("-") { -1 } else { 1 }) * reader.byte().min(127) as i8
            }
            b't' => set_tempo(m, reader.number().unwrap_or(0)),
            b'p' => voice::set_sides(m, number, &voice, reader.byte()),
            b'y' => {
                let (register, _, value) = (reader.byte(), reader.eat(","), reader.byte());
                set_register(m, register, value);
            }
            b'v' => {
                self.volume = coarse_volume(reader.byte().into());
                voice::set_volume(m, number, &voice, self.volume);
            }
            b'@' if reader.eat("v") => {
                self.volume = reader.byte();
                voice::set_volume(m, number, &voice, self.volume);
            }
            b'@' if reader.eat("l") => self.length = reader.number().unwrap_or(0) as u16,
            b'@' if reader.eat("w") => self.wait = self.next_length(reader),
            b'@' => {
                self.voice = reader.byte();
                if !m.state.music.voices.contains_key(&self.voice) {
                    m.warn(
                        "OPMDRV's built-in voices are not implemented, and all sound as a piano"
                            .into(),
                    );
                }
                self.load_voice(m, number);
            }
            b'{' => self.begin_tuplet(reader),
            b'}' => drop(reader.length(0)),
            b'|' | b':' => self.repeat(command, reader),
            b'[' => self.follow_sign(reader),
            b'&' => {}
            _ => m.warn("OPMDRV has passed over music that it cannot read".into()),
        }
    }

    fn next_length(&mut self, reader: &mut Reader) -> u16 {
        let length = reader.length(self.length);
        let (ticks, notes @ 1..) = self.tuplet else {
            return length;
        };
        self.tuplet = (ticks - ticks / notes, notes - 1);
        ticks / notes
    }

    fn play_note(&mut self, m: &mut Machine, number: u8, letter: u8, reader: &mut Reader) {
        let mut note = [9, 11, 0, 2, 4, 5, 7][usize::from(letter - b'a')];
        while let Some(sign @ (b'+' | b'#' | b'-')) = reader.rest().first() {
            note += if *sign == b'-' { -1 } else { 1 };
            reader.position += 1;
        }
        // The chip's octaves begin at C sharp, and it leaves out every fourth code.
        let note =
            (12 * i32::from(self.octave) + note + i32::from(self.transposition) - 3).clamp(0, 95);
        set_register(m, 0x28 + number, (note / 12 * 16 + note % 12 * 4 / 3) as u8);
        if !self.is_tied {
            voice::key_on(m, number, &voice::numbered(m, self.voice));
        }
        self.wait = self.next_length(reader);
        self.is_tied = reader.eat("&");
        let gate = u32::from(self.wait) * u32::from(self.gate_length.min(8)) / 8;
        self.gate = (!self.is_tied).then_some(gate as u16);
    }

    /// The notes between braces share the length that follows.
    fn begin_tuplet(&mut self, reader: &Reader) {
        let inside = &reader.rest()[..reader.find("}").unwrap_or(0)];
        let notes = inside.iter().filter(|it| matches!(it, b'a'..=b'g' | b'r'));
        let mut after = Reader {
            text: reader.rest(),
            position: inside.len() + 1,
        };
        self.tuplet = (after.length(self.length), notes.count() as u16);
    }

    /// `|:n` and `:|` enclose what is played n times. What follows `|n` is for that pass alone, and
    /// a bare `|` leaves on the last.
    fn repeat(&mut self, command: u8, reader: &mut Reader) {
        if command == b'|' && reader.eat(":") {
            let passes = reader.number().map_or(2, |it| it.min(255) as u8);
            let start = reader.position as u16;
            self.repeats
                .drain(..self.repeats.len().saturating_sub(MAX_NESTING));
            return self.repeats.push(Repeat {
                start,
                pass: 1,
                passes,
            });
        }
        let (ends, wanted) = (command == b':' && reader.eat("|"), reader.number());
        let Some(repeat) = self.repeats.last_mut() else {
            return;
        };
        let is_last = repeat.pass >= repeat.passes;
        if !ends {
            if wanted.map_or(!is_last, |pass| pass == repeat.pass.into()) {
                return;
            }
            reader.position += reader.find(":|").map_or(0, |distance| distance + 2);
            if matches!(reader.rest(), [b'|', b'0'..=b'9', ..]) {
                return;
            }
        }
        if is_last {
            self.repeats.pop();
        } else {
            (repeat.pass, reader.position) = (repeat.pass + 1, repeat.start.into());
        }
    }

    fn follow_sign(&mut self, reader: &mut Reader) {
        let length = reader.find("]").unwrap_or(0);
        let (text, start) = (reader.text, reader.position);
        reader.position = text.len().min(start + length + 1);
        let here = reader.position as u16;
        let mut goes_back =
            |to: u16| (!std::mem::replace(&mut self.has_gone_back, true)).then_some(to);
        let destination = match &text[start..start + length] {
            b"d.c." => goes_back(0),
            b"d.s." => goes_back(self.segno),
            b"loop" => Some(self.loop_start),
            b"tocoda" | b"*" if self.has_gone_back => self
                .coda
                .or(reader.find("[coda]").map(|distance| here + distance as u16)),
            b"fine" | b"^" if self.has_gone_back => Some(text.len() as u16),
            sign => {
                match sign {
                    b"segno" | b"$" => self.segno = here,
                    b"coda" => self.coda = Some(here),
                    b"do" => self.loop_start = here,
                    _ => {}
                }
                None
            }
        };
        reader.position = destination.unwrap_or(here).into();
    }
}
