//! Plays tracks as MXDRV does. Its gates, delays, bends and LFOs all count ticks of the music,
//! so such a tune is followed one tick at a time.

use x4k_sdk::sound::format::{self, mxdrv};

use super::output::{Chip, softer};
use super::track::{Event, Track};
use super::wave::Wave;

/// The conductor's time counts 64 µs.
const RUN: i16 = (1_000_000 / 64 / format::DRIVER_RATE as u32) as i16;
const TIMER_B_STEP: i16 = 4;
const TICK_AT_A_TEMPO_OF_1: u16 = (60_000_000 / 64 / (format::WHOLE_NOTE as u32 / 4)) as u16;

/// A key that is slurred into the end of its track stays down for so many ticks.
const LAST_HOLD: i16 = 128;
/// Further than this in 64ths of a semitone, every note is at an end of the chip's range.
const WIDEST_DETUNE: i16 = 0x3000;

const LFO_RESET: u8 = 0x01;

/// What the tracks of a tune share.
#[derive(Clone, Copy)]
pub struct Conductor {
    period: i16,
    since_tick: i16,
    /// A bit for each track that has been signalled.
    signals: u16,
    random: u16,
}

impl Conductor {
    pub const STOPPED: Self = Self {
        period: 0,
        since_tick: 0,
        signals: 0,
        random: 0,
    };

    /// The first run has the first tick, and half a run over: each tick is on the nearest run.
    pub fn start(&mut self) {
        self.set_timer(mxdrv::FIRST_TEMPO);
        self.since_tick = self.period - RUN / 2;
        self.signals = 0;
    }

    /// Lets a run's time pass, unless the conductor has stopped.
    pub fn run(&mut self) -> bool {
        if self.period != 0 {
            self.since_tick += RUN;
        }
        self.period != 0
    }

    /// Whether another tick falls on this run.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.since_tick >= self.period;
        if is_due {
            self.since_tick -= self.period;
        }
        is_due
    }

    /// In quarter notes a minute.
    pub fn set_tempo(&mut self, tempo: u8) {
        self.period = (TICK_AT_A_TEMPO_OF_1 / tempo.max(1) as u16) as i16;
        self.since_tick = self.since_tick.min(self.period);
    }

    fn set_timer(&mut self, value: u8) {
        self.period = TIMER_B_STEP * (256 - value as i16);
    }
}

/// What a tick asks of the track's channel.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Nothing,
    /// Give what is sounding the pitch and level of the track's note.
    Adjust,
    /// Play the track's note.
    Strike,
}

/// What MXDRV knows of a track, beyond its place in the score.
#[derive(Clone, Copy)]
pub struct Part {
    /// The track's bit among the signals, or 0 if the tune has no such track.
    pub bit: u16,
    /// Whether the channel must forget which voice it holds.
    pub reloads_voice: bool,
    is_waiting: bool,
    volume: u8,
    gate_eighths: u8,
    gate_ticks: u8,
    pub key_is_down: bool,
    /// Ticks until the key goes up, or 0 if it stays.
    key_up_in: i16,
    key_delay: u8,
    /// One more than the ticks until the key goes down, or 0.
    key_down_in: i16,
    next_detune: i16,
    resets_chip_lfo: bool,
    detune: i16,
    /// 16.16 bits.
    slope: i32,
    bend: i32,
    pitch_wave: Wave,
    level_wave: Wave,
    wave_delay: u8,
    waves_in: u8,
    sensitivity: u8,
}

impl Part {
    pub const UNUSED: Self = Self {
        bit: 0,
        reloads_voice: false,
        is_waiting: false,
        volume: 0,
        gate_eighths: 0,
        gate_ticks: 0,
        key_is_down: false,
        key_up_in: 0,
        key_delay: 0,
        key_down_in: 0,
        next_detune: 0,
        resets_chip_lfo: false,
        detune: 0,
        slope: 0,
        bend: 0,
        pitch_wave: Wave::NONE,
        level_wave: Wave::NONE,
        wave_delay: 0,
        waves_in: 0,
        sensitivity: 0,
    };

    /// `track` has just been started, if the tune has it.
    pub fn start(&mut self, index: u8, track: &mut Track) {
        *self = Self::UNUSED;
        if !track.is_playing {
            return;
        }
        self.bit = 1 << index;
        self.volume = mxdrv::FIRST_VOLUME;
        // The first tick takes this away again.
        track.pass(-1);
    }

    /// Whether the track can go on without another's help.
    pub fn is_going(&self, track: &Track, conductor: &Conductor) -> bool {
        track.is_playing && (!self.is_waiting || conductor.signals & self.bit != 0)
    }

    /// Begins a tick, and says whether the key goes up.
    pub fn lifts_key(&mut self) -> bool {
        if self.key_up_in == 0 {
            return false;
        }
        self.key_up_in -= 1;
        if self.key_up_in == 0 {
            self.key_is_down = false;
        }
        self.key_up_in == 0
    }

    /// The rest of the tick.
    #[inline(never)]
    pub fn tick(
        &mut self,
        chip: &mut impl Chip,
        track: &mut Track,
        conductor: &mut Conductor,
    ) -> Action {
        let mut has_changed = self.modulate(&mut conductor.random);
        if !self.is_waiting && track.is_playing {
            track.pass(1);
        }
        if track.is_due() {
            self.read(chip, track, conductor);
            has_changed = true;
        }
        let strikes = self.key_down_in == 1;
        if self.key_down_in != 0 {
            self.key_down_in -= 1;
        }
        if strikes {
            self.strike(chip);
        } else if !has_changed {
            return Action::Nothing;
        }
        let motion = ((self.bend >> 16) as i16).wrapping_add(self.pitch_wave.whole());
        track.note.detune = (self.detune.wrapping_add(motion)).clamp(-WIDEST_DETUNE, WIDEST_DETUNE);
        let tremolo = (self.level_wave.whole() as u8).min(format::SILENT);
        track.note.attenuation = softer(self.attenuation(), tremolo);
        if strikes {
            Action::Strike
        } else {
            Action::Adjust
        }
    }

    /// Returns whether the pitch or the level may have moved.
    fn modulate(&mut self, random: &mut u16) -> bool {
        let is_delayed = self.key_down_in > 1;
        let bends = self.slope != 0 && !is_delayed;
        if bends {
            self.bend += self.slope;
        }
        if self.wave_delay != 0 {
            if is_delayed {
                return false;
            } else if self.waves_in != 0 {
                return self.count_down_to_waves() || bends;
            }
        }
        if self.pitch_wave.is_on() {
            self.pitch_wave.tick(random);
        }
        if self.level_wave.is_on() {
            self.level_wave.tick(random);
        }
        bends || self.pitch_wave.is_on() || self.level_wave.is_on()
    }

    /// Returns whether they have started.
    fn count_down_to_waves(&mut self) -> bool {
        self.waves_in -= 1;
        if self.waves_in == 0 {
            self.pitch_wave.switch(self.pitch_wave.is_on());
            self.level_wave.switch(self.level_wave.is_on());
        }
        self.waves_in == 0
    }

    fn strike(&mut self, chip: &mut impl Chip) {
        self.bend = 0;
        if self.key_is_down {
            return;
        }
        self.key_is_down = true;
        self.waves_in = self.wave_delay;
        if self.waves_in != 0 {
            self.pitch_wave.value = 0;
            self.level_wave.value = 0;
            self.count_down_to_waves();
        }
        if self.resets_chip_lfo {
            chip.write(LFO_RESET, 2);
            chip.write(LFO_RESET, 0);
        }
    }

    fn attenuation(&self) -> u8 {
        match self.volume {
            coarse @ 0..16 => mxdrv::ATTENUATIONS[coarse as usize],
            fine => fine & !mxdrv::FINE,
        }
    }

    /// Follows the track up to its next note, rest or wait.
    fn read(&mut self, chip: &mut impl Chip, track: &mut Track, conductor: &mut Conductor) {
        self.slope = 0;
        while track.is_due() {
            if self.is_waiting {
                if conductor.signals & self.bit == 0 {
                    return;
                }
                conductor.signals &= !self.bit;
                self.is_waiting = false;
            }
            match track.next_event() {
                Event::Note => self.begin_note(track),
                Event::KeyUp if !track.is_playing => self.key_up_in = LAST_HOLD,
                // A key that is slurred into a rest stays down until the rest ends.
                Event::KeyUp if !track.is_due() => self.key_up_in = track.note.ticks,
                Event::KeyUp | Event::Tempo(_) => {}
                Event::Register(register, value) => chip.write_for_score(register, value),
                Event::Mxdrv => self.obey(track, conductor),
            }
        }
    }

    fn begin_note(&mut self, track: &Track) {
        // A key is down for a tick at least, and the gate shares out the others.
        let others = track.note.ticks - 1;
        let early = ((others * self.gate_eighths as i16 + 7) >> 3) + self.gate_ticks as i16;
        self.key_up_in = if track.slurred {
            0
        } else {
            1 + (others - early).max(0)
        };
        self.key_down_in = 1 + self.key_delay as i16;
        self.detune = self.next_detune;
    }

    fn obey(&mut self, track: &mut Track, conductor: &mut Conductor) {
        let score = &mut track.next;
        match score.byte() {
            mxdrv::DETUNE => self.next_detune = score.word(),
            mxdrv::BEND => self.slope = score.long(),
            mxdrv::PITCH_WAVE => self.pitch_wave.choose(score.link()),
            mxdrv::LEVEL_WAVE => self.level_wave.choose(score.link()),
            mxdrv::WAIT => self.is_waiting = true,
            mxdrv::RELOAD_VOICE => self.reloads_voice = true,
            command => match (command, score.byte()) {
                (mxdrv::TEMPO, value) => conductor.set_timer(value),
                (mxdrv::VOLUME, volume) => self.volume = volume,
                (mxdrv::VOLUME_STEP, steps) => self.step_volume(steps as i8 as i16),
                (mxdrv::GATE, eighths) => {
                    self.gate_eighths = eighths;
                    self.gate_ticks = score.byte();
                }
                (mxdrv::KEY_DELAY, ticks) => self.key_delay = ticks,
                (mxdrv::PITCH_WAVE_SWITCH, on) => self.pitch_wave.switch(on != 0),
                (mxdrv::LEVEL_WAVE_SWITCH, on) => self.level_wave.switch(on != 0),
                (mxdrv::WAVE_DELAY, ticks) => self.wave_delay = ticks,
                (mxdrv::CHIP_LFO, sensitivity) => {
                    self.sensitivity = sensitivity;
                    self.resets_chip_lfo = score.byte() != 0;
                    track.note.sensitivity = sensitivity;
                }
                (mxdrv::CHIP_LFO_SWITCH, 0) => track.note.sensitivity = 0,
                (mxdrv::CHIP_LFO_SWITCH, _) => track.note.sensitivity = self.sensitivity,
                (_, index) => conductor.signals |= 1 << index,
            },
        }
    }

    fn step_volume(&mut self, steps: i16) {
        let volume = self.volume as i16;
        self.volume = if self.volume < mxdrv::FINE {
            (volume + steps).clamp(0, 15)
        } else {
            (volume - steps).clamp(mxdrv::FINE as i16, 0xFF)
        } as u8;
    }
}
