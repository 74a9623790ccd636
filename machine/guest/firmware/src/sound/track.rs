//! Follows one track through time. It knows nothing of the chip, so a track that has lost its
//! channel to an effect keeps its place all the same.

use x4k_sdk::sound::format;

use super::score::{self, Cursor, Voice};
use super::voices::VOICES;

/// Turns runs of the driver into ticks of music, carrying the remainder so that it never drifts.
#[derive(Clone, Copy)]
pub struct Metronome {
    pub tempo: u8,
    remainder: i16,
}

/// At a tempo of 1, a tick comes every 60 / 48 seconds: that is this many quarters of a run.
pub const TICK: i16 = (4 * 60 * format::DRIVER_RATE / (format::WHOLE_NOTE / 4)) as i16;

impl Metronome {
    pub const STOPPED: Self = Self::new(0);

    pub const fn new(tempo: u8) -> Self {
        // The first run adds a whole run to this. The half that is left over puts each tick on
        // the nearest run rather than the next.
        Self {
            tempo,
            remainder: -2 * tempo as i16,
        }
    }

    /// The ticks that fall on this run.
    pub fn run(&mut self) -> i16 {
        self.remainder += 4 * self.tempo as i16;
        let mut ticks = 0;
        while self.remainder >= TICK {
            self.remainder -= TICK;
            ticks += 1;
        }
        ticks
    }
}

/// In the units of the `VIBRATO` command.
#[derive(Clone, Copy)]
pub struct Vibrato {
    pub depth: u8,
    pub speed: u8,
    pub delay: u8,
}

impl Vibrato {
    pub const NONE: Self = Self {
        depth: 0,
        speed: 0,
        delay: 0,
    };
}

/// The latest note of a track, and how it is to be played.
#[derive(Clone, Copy)]
pub struct Note {
    pub voice: Option<&'static Voice>,
    /// With every transposition applied.
    pub key: i16,
    pub ticks: i16,
    pub detune: i16,
    pub glide: i16,
    pub sweep: i16,
    pub vibrato: Vibrato,
    pub attenuation: u8,
    pub pan: u8,
    /// On the drum track, the sample's rate.
    pub noise: u8,
    pub sensitivity: u8,
}

/// What a track asks for.
pub enum Event {
    /// Play [`Track::note`].
    Note,
    KeyUp,
    Tempo(u8),
    Register(u8, u8),
    /// One of MXDRV's commands is at [`Track::next`].
    Mxdrv,
}

#[derive(Clone, Copy)]
pub struct Track {
    pub is_playing: bool,
    /// Whether a note's key is down.
    pub is_sounding: bool,
    pub note: Note,
    pub next: Cursor,
    /// Until the next note or rest. It is negative when that is late, which shortens it.
    ticks_left: i16,
    /// The `ticks_left` at which something is due: the key going up, or else 0.
    due_at: i16,
    pub slurred: bool,
    gate: u8,
    transposition: i8,
    /// The transposition that the game asked for, which `k` does not undo.
    shift: i8,
    /// The passes left of each repeat that is open, the innermost in the lowest byte.
    passes: u32,
}

const LAST_LENGTH: u8 = format::LENGTH + format::LONGEST_SHORT_LENGTH;

impl Track {
    pub const ENDED: Self = Self {
        is_playing: false,
        is_sounding: false,
        note: Note {
            voice: None,
            key: 0,
            ticks: 0,
            detune: 0,
            glide: 0,
            sweep: 0,
            vibrato: Vibrato::NONE,
            attenuation: 0,
            pan: 0,
            noise: 0,
            sensitivity: 0,
        },
        next: Cursor::NOWHERE,
        ticks_left: 0,
        due_at: 0,
        slurred: false,
        gate: 0,
        transposition: 0,
        shift: 0,
        passes: 0,
    };

    pub fn start(&mut self, commands: Cursor, shift: i8) {
        *self = Self::ENDED;
        self.is_playing = true;
        self.next = commands;
        self.shift = shift;
        self.note.ticks = format::FIRST_LENGTH as i16;
        self.note.attenuation = format::FIRST_ATTENUATION;
        self.note.pan = format::CENTRE;
        self.choose_voice(&VOICES[0]);
    }

    pub fn stop(&mut self) {
        self.is_playing = false;
        self.is_sounding = false;
    }

    pub fn pass(&mut self, ticks: i16) {
        self.ticks_left -= ticks;
    }

    /// Whether [`Self::next_event`] has one. On most runs it has not, and this is all they cost.
    pub fn is_due(&self) -> bool {
        self.ticks_left <= self.due_at && self.is_playing
    }

    pub fn next_event(&mut self) -> Event {
        if self.is_sounding && !self.slurred {
            return self.lift_key();
        }
        self.slurred = false;
        self.is_sounding = false;
        self.note.glide = 0;
        loop {
            match self.next.byte() {
                key @ 0..format::REST => return self.press_key(key),
                format::REST => {
                    self.ticks_left += self.note.ticks;
                    return self.lift_key();
                }
                format::LENGTH => self.note.ticks = self.next.word(),
                length @ 0..=LAST_LENGTH => self.note.ticks = (length - format::LENGTH) as i16,
                format::TEMPO => return Event::Tempo(self.next.byte()),
                format::REGISTER => {
                    let register = self.next.byte();
                    return Event::Register(register, self.next.byte());
                }
                command @ format::JUMP..=format::REPEAT_EXIT => self.branch(command),
                command @ format::VOICE..=format::NOISE => self.set(command),
                format::SENSITIVITY => self.note.sensitivity = self.next.byte(),
                format::MXDRV => return Event::Mxdrv,
                _ => {
                    self.stop();
                    return Event::KeyUp;
                }
            }
        }
    }

    fn press_key(&mut self, key: u8) -> Event {
        self.note.key = key as i16 + self.transposition as i16 + self.shift as i16;
        if let Some(voice) = self.note.voice {
            self.note.key += voice[format::VOICE_TRANSPOSITION] as i8 as i16;
        }
        self.is_sounding = true;
        self.ticks_left += self.note.ticks;
        if !self.slurred {
            self.due_at = (self.note.ticks * self.gate as i16) >> 3;
        }
        Event::Note
    }

    fn lift_key(&mut self) -> Event {
        self.is_sounding = false;
        self.due_at = 0;
        Event::KeyUp
    }

    fn branch(&mut self, command: u8) {
        if command == format::REPEAT {
            self.passes = self.passes << 8 | self.next.byte() as u32;
            return;
        }
        let target = self.next.link();
        let last_pass = self.passes as u8 == 1;
        match command {
            format::JUMP => self.next = target,
            format::REPEAT_END if last_pass => self.passes >>= 8,
            format::REPEAT_END => {
                self.passes -= 1;
                self.next = target;
            }
            _ if last_pass => {
                self.passes >>= 8;
                self.next = target;
            }
            _ => {}
        }
    }

    fn set(&mut self, command: u8) {
        match command {
            format::VOICE => {
                let voice = &VOICES[self.next.byte() as usize];
                self.choose_voice(voice);
            }
            format::OWN_VOICE => {
                let voice = self.next.link().voice();
                self.choose_voice(voice);
            }
            format::VOLUME => self.note.attenuation = self.next.byte(),
            format::VOLUME_STEP => {
                let attenuation = self.note.attenuation as i16 + self.next.signed_byte();
                self.note.attenuation = attenuation.clamp(0, format::SILENT as i16) as u8;
            }
            format::PAN => self.note.pan = self.next.byte(),
            format::GATE => self.gate = self.next.byte(),
            format::DETUNE => self.note.detune = self.next.signed_byte(),
            format::TRANSPOSE => self.transposition = self.next.byte() as i8,
            format::TRANSPOSE_STEP => {
                let transposition = self.transposition as i16 + self.next.signed_byte();
                self.transposition = transposition.clamp(-96, 96) as i8;
            }
            format::SLUR => self.slurred = true,
            format::GLIDE => self.note.glide = self.next.signed_byte(),
            format::SWEEP => self.note.sweep = self.next.word(),
            format::VIBRATO => {
                self.note.vibrato.depth = self.next.byte();
                self.note.vibrato.speed = self.next.byte();
                self.note.vibrato.delay = self.next.byte();
            }
            _ => self.note.noise = self.next.byte(),
        }
    }

    fn choose_voice(&mut self, voice: &'static Voice) {
        self.note.voice = Some(voice);
        self.note.sweep = score::word(voice[format::VOICE_SWEEP], voice[format::VOICE_SWEEP + 1]);
    }
}
