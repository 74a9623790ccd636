//! A stand-in for OPMDRV.X, the music driver that BASIC and C programs count on: IOCS call `$F0`
//! and the device `OPM`. It leaves the FM chip alone until it is asked to play, so that another
//! driver can take its place.

mod channel;
mod voice;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::iocs::interrupts;
use crate::iocs::sound::set_register;
use crate::machine::Machine;
use crate::rom::Routine;
use channel::Channel;
use voice::{VOICE_BYTES, Voices};

const CHANNELS: usize = 8;
const MAX_TRACK_BYTES: usize = 0xffff;
const MAX_COMMAND_BYTES: usize = 1024;
const DEFAULT_TEMPO: u32 = 120;
const TIMER_B: u8 = 0x12;
const TIMER_CONTROL: u8 = 0x14;
/// Clears its flag, lets it interrupt, and runs it.
const RUN_TIMER_B: u8 = 0x2a;

const INITIALISE: u8 = 0;
const ALLOCATE: u8 = 1;
const ASSIGN: u8 = 2;
const GET_VOICE: u8 = 3;
const SET_VOICE: u8 = 4;
const TEMPO: u8 = 5;
const APPEND: u8 = 6;
const FREE_ROOM: u8 = 7;
const PLAY: u8 = 8;
const STATUS: u8 = 9;
const STOP: u8 = 10;
const CONTINUE: u8 = 11;

pub const CALLS: Calls = &[("F0 _OPMDRV", |m| {
    let (function, argument) = (m.d_byte(1), m.d(2));
    match function {
        GET_VOICE | SET_VOICE | APPEND => move_data(m, function, argument),
        _ => obey(m, function, argument),
    }
})];

#[derive(Default, Serialize, Deserialize)]
pub struct Driver {
    tracks: BTreeMap<u8, Track>,
    /// Where none is given, a channel plays the track of its own number, unless another does.
    assigned: [Option<u8>; CHANNELS],
    channels: [Channel; CHANNELS],
    voices: Voices,
    tempo: Option<u32>,
    device: Device,
}

#[derive(Default, Serialize, Deserialize)]
struct Track {
    room: u16,
    /// In lower case, without blanks.
    #[serde(with = "serde_bytes")]
    music: Vec<u8>,
}

/// How far the device has got in the text that is written to it.
#[derive(Default, Serialize, Deserialize)]
struct Device {
    /// What has come since an opening bracket.
    command: Option<Vec<u8>>,
    is_in_comment: bool,
    track: u8,
}

fn track(m: &mut Machine, number: u32) -> Result<u8, Unusual> {
    let number = (1..=80)
        .contains(&number)
        .then_some(number as u8)
        .ok_or(FAILED)?;
    m.state.music.tracks.entry(number).or_default();
    Ok(number)
}

fn append(m: &mut Machine, track: u8, text: &[u8]) -> Outcome {
    let music = &mut m.state.music.tracks.get_mut(&track).ok_or(FAILED)?.music;
    if music.len() + text.len() > MAX_TRACK_BYTES {
        return Err(FAILED);
    }
    music.extend(
        text.iter()
            .filter(|it| it.is_ascii_graphic())
            .map(u8::to_ascii_lowercase),
    );
    Ok(0)
}

fn move_data(m: &mut Machine, function: u8, number: u32) -> Outcome {
    let address = m.cpu().a[1];
    if function == APPEND {
        let (track, text) = (track(m, number)?, m.logged_string(address));
        return append(m, track, &text);
    }
    let number = (1..=200)
        .contains(&number)
        .then_some(number as u8)
        .ok_or(FAILED)?;
    if function == GET_VOICE {
        let voice = voice::numbered(m, number);
        m.set_bytes(address, &voice);
    } else {
        let voice = m.bytes(address, VOICE_BYTES as u32);
        m.state.music.voices.insert(number, voice);
    }
    Ok(0)
}

/// A bit for each, or 0 for all.
fn chosen(bits: u32) -> impl Iterator<Item = usize> {
    (0..CHANNELS).filter(move |index| bits == 0 || bits >> index & 1 != 0)
}

fn obey(m: &mut Machine, function: u8, argument: u32) -> Outcome {
    let (high, low) = (argument >> 16, argument & 0xffff);
    match function {
        INITIALISE => {
            obey(m, STOP, 0)?;
            let old = std::mem::take(&mut m.state.music);
            (m.state.music.voices, m.state.music.device) = (old.voices, old.device);
        }
        ALLOCATE => {
            let (number, room, music) = (track(m, high)?, low as u16, Vec::new());
            m.state.music.tracks.insert(number, Track { room, music });
        }
        ASSIGN => {
            let number = track(m, low)?;
            let channel = m
                .state
                .music
                .assigned
                .get_mut((high as usize).wrapping_sub(1));
            *channel.ok_or(FAILED)? = Some(number);
        }
        TEMPO if argument == u32::MAX => return Ok(m.state.music.tempo.unwrap_or(DEFAULT_TEMPO)),
        TEMPO => set_tempo(m, argument),
        FREE_ROOM => {
            let number = track(m, argument)?;
            let Track { room, music } = &m.state.music.tracks[&number];
            return Ok(u32::from(*room).saturating_sub(music.len() as u32));
        }
        PLAY | CONTINUE => play(m, argument, function == PLAY)?,
        STATUS => {
            let playing =
                chosen(argument).filter(|&index| m.state.music.channels[index].is_playing);
            let bits: u32 = playing.map(|index| 1 << index).sum();
            return Ok(if argument == 0 { bits } else { bits.min(1) });
        }
        STOP => chosen(argument).for_each(|index| channel::stop(m, index)),
        _ => return Err(Unusual::Missing(Some(function.into()))),
    }
    Ok(0)
}

fn owns_interrupt(m: &mut Machine) -> bool {
    interrupts::fm_handler(m) == Routine::MusicInterrupt.address()
}

/// A quarter note has 48 ticks, and Timer B counts steps of 256 microseconds.
fn set_tempo(m: &mut Machine, tempo: u32) {
    let tempo = tempo.clamp(20, 300);
    m.state.music.tempo = Some(tempo);
    if owns_interrupt(m) {
        let steps = (60_000_000 / 48 / tempo).div_ceil(256);
        set_register(m, TIMER_B, (256 - steps) as u8);
    }
}

fn play(m: &mut Machine, bits: u32, from_start: bool) -> Result<(), Unusual> {
    interrupts::offer_fm_handler(m, Routine::MusicInterrupt.address());
    if !owns_interrupt(m) {
        return Err(FAILED);
    }
    for index in chosen(bits) {
        if from_start {
            let (assigned, own) = (m.state.music.assigned, index as u8 + 1);
            let track = assigned[index].unwrap_or(if assigned.contains(&Some(own)) {
                0
            } else {
                own
            });
            channel::start(m, index, track);
        }
        m.state.music.channels[index].is_playing = true;
    }
    set_tempo(m, m.state.music.tempo.unwrap_or(DEFAULT_TEMPO));
    set_register(m, TIMER_CONTROL, RUN_TIMER_B);
    Ok(())
}

pub fn tick(m: &mut Machine) -> Outcome {
    set_register(m, TIMER_CONTROL, RUN_TIMER_B);
    (0..CHANNELS).for_each(|index| channel::tick(m, index));
    Ok(0)
}

/// Commands are in brackets, and what lies between them is music for the last track named.
pub fn write(m: &mut Machine, text: &[u8]) {
    m.spend(text.len(), 100);
    for &byte in text {
        let device = &mut m.state.music.device;
        match (byte, &mut device.command) {
            (b'\n', _) => device.is_in_comment = false,
            _ if device.is_in_comment => {}
            (b'/', _) => device.is_in_comment = true,
            (b'(', command) => *command = Some(Vec::new()),
            (b')', command) => {
                let command = command.take().unwrap_or_default();
                if obey_text(m, &String::from_utf8_lossy(&command).to_lowercase()).is_err() {
                    m.warn("the OPM device has passed over a command that it cannot obey".into());
                }
            }
            (_, Some(command)) if command.len() < MAX_COMMAND_BYTES => command.push(byte),
            (_, Some(_)) => {}
            (_, None) => {
                let track = device.track;
                let _ = append(m, track, &[byte]);
            }
        }
    }
}

fn obey_text(m: &mut Machine, command: &str) -> Outcome {
    let (letter, rest) = command.trim().split_at_checked(1).ok_or(FAILED)?;
    let numbers: Vec<u16> = rest
        .split(',')
        .map(|it| it.trim().parse().unwrap_or(0))
        .collect();
    let (first, second) = (
        u32::from(numbers[0]),
        numbers.get(1).map_or(0, |&it| it.into()),
    );
    let channels = numbers.iter().filter(|it| (1..=8).contains(*it));
    let channels = channels.fold(0, |bits, number| bits | 1 << (number - 1));
    match letter {
        "i" => obey(m, INITIALISE, 0),
        "m" => obey(m, ALLOCATE, first << 16 | second),
        "a" => obey(m, ASSIGN, first << 16 | second),
        "o" => obey(m, TEMPO, first),
        "p" => obey(m, PLAY, channels),
        "s" => obey(m, STOP, channels),
        "c" => obey(m, CONTINUE, channels),
        "t" => {
            m.state.music.device.track = track(m, first)?;
            Ok(0)
        }
        // A voice's number, the place to begin at, and the values from there.
        "v" => {
            let mut voice = m
                .state
                .music
                .voices
                .remove(&(first as u8))
                .unwrap_or_default();
            voice.resize(VOICE_BYTES, 0);
            for (field, &value) in voice
                .iter_mut()
                .skip(second as usize)
                .zip(numbers.iter().skip(2))
            {
                *field = value as u8;
            }
            m.state.music.voices.insert(first as u8, voice);
            Ok(0)
        }
        _ => Err(FAILED),
    }
}
