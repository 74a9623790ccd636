//! Shares the YM2151's eight channels, and the one for samples, between one tune and the effects over it.

mod mxdrv;

use x4k_sdk::sound::format;

use super::output::{Chip, Output, softer};
use super::part::{Conductor, Part};
use super::sampler::{SampleChip, Sampler, Source};
use super::score::{Cursor, Header};
use super::track::{Event, Metronome, Track};

/// Effects may take the channels from this one up away from the tune.
const FIRST_LENT_CHANNEL: u8 = 8 - format::EFFECT_TRACKS as u8;

/// A fade goes through 64 steps of attenuation, 48 dB, as its progress goes through 16 bits.
const FADE_SHIFT: u32 = 10;
/// The progress on each run of a fade that takes a tenth of a second.
const FASTEST_FADE: u16 = (10 * 0x1_0000 / format::DRIVER_RATE as u32) as u16;

pub trait Chips: Chip + SampleChip {}

impl<T: Chip + SampleChip> Chips for T {}

/// What a game can ask for. The first variant is all zeros, as the queue needs.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Request {
    StopMusic,
    PlayMusic(Cursor),
    PauseMusic(bool),
    FadeMusic(u8),
    MusicTempo(u8),
    MusicVolume(u8),
    PlayEffect(Cursor, i8),
    StopEffects,
}

#[derive(Clone, Copy)]
struct Channel {
    output: Output,
    music: Track,
    part: Part,
    effect: Track,
    effect_metronome: Metronome,
    /// Where the last effect's track started, which tells effects apart.
    effect_start: Cursor,
    /// [`Driver::tracks_started`] when it did.
    effect_number: u16,
    /// Whether the last note, which may still ring, was an effect's.
    carries_effect: bool,
}

/// A tune's track of samples.
#[derive(Clone, Copy)]
struct Drums {
    track: Track,
    part: Part,
    kit: Cursor,
}

/// It starts as all zeros, like the rest of the firmware's memory.
#[derive(Clone, Copy)]
pub struct Driver {
    channels: [Channel; 8],
    drums: Drums,
    sampler: Sampler,
    /// Whether the tune is in MXDRV's dialect, which has the conductor and parts for its own.
    in_mxdrv: bool,
    conductor: Conductor,
    metronome: Metronome,
    paused: bool,
    fade_progress: u16,
    fade_speed: u16,
    /// The attenuation that the game has asked of tunes, and the same with the fade added.
    music_attenuation: u8,
    damping: u8,
    tracks_started: u16,
    /// As of the last run.
    pub music_is_playing: bool,
    pub effect_is_playing: bool,
}

impl Driver {
    pub const SILENT: Self = Self {
        channels: [Channel {
            output: Output::UNUSED,
            music: Track::ENDED,
            part: Part::UNUSED,
            effect: Track::ENDED,
            effect_metronome: Metronome::STOPPED,
            effect_start: Cursor::NOWHERE,
            effect_number: 0,
            carries_effect: false,
        }; 8],
        drums: Drums {
            track: Track::ENDED,
            part: Part::UNUSED,
            kit: Cursor::NOWHERE,
        },
        sampler: Sampler::IDLE,
        in_mxdrv: false,
        conductor: Conductor::STOPPED,
        metronome: Metronome::STOPPED,
        paused: false,
        fade_progress: 0,
        fade_speed: 0,
        music_attenuation: 0,
        damping: 0,
        tracks_started: 0,
        music_is_playing: false,
        effect_is_playing: false,
    };

    /// Must come before anything else.
    pub fn number_channels(&mut self) {
        for index in 0..8 {
            self.channels[index as usize].output.index = index;
        }
    }

    pub fn obey(&mut self, chip: &mut impl Chips, request: Request) {
        match request {
            Request::PlayMusic(score) => self.play_music(chip, score),
            Request::StopMusic | Request::FadeMusic(0) => self.stop_music(chip),
            Request::PauseMusic(paused) => self.pause_music(chip, paused),
            Request::FadeMusic(tenths) => self.fade_speed = FASTEST_FADE / tenths as u16,
            Request::MusicTempo(tempo) if self.in_mxdrv => self.conductor.set_tempo(tempo),
            Request::MusicTempo(tempo) => self.metronome.tempo = tempo,
            Request::MusicVolume(volume) => {
                self.music_attenuation = format::attenuation(volume);
                self.damp_music(chip);
            }
            Request::PlayEffect(score, semitones) => self.play_effect(chip, score, semitones),
            Request::StopEffects => self.stop_effects(chip),
        }
    }

    /// Moves everything on by 1/125 of a second.
    pub fn run(&mut self, chip: &mut impl Chips) {
        if self.fade_speed != 0 {
            self.fade(chip);
        }
        self.sampler.run(chip);
        if self.in_mxdrv && !self.paused {
            self.run_mxdrv(chip);
        }
        let holds = self.paused || self.in_mxdrv;
        let ticks = if holds { 0 } else { self.metronome.run() };
        let mut music_is_playing = false;
        let mut effect_is_playing = self.sampler.playing == Source::Effect;
        for channel in &mut self.channels {
            if channel.output.motion != 0 {
                channel.output.bend(chip);
            }
            if channel.effect.is_playing {
                effect_is_playing = true;
                channel.run_effect(chip);
            }
            if channel.music.is_playing {
                music_is_playing = true;
                channel.music.pass(ticks);
                while channel.music.is_due() && !holds {
                    channel.follow_music(chip, &mut self.metronome, self.damping);
                }
            }
        }
        if self.drums.track.is_playing {
            music_is_playing = true;
            self.drums.track.pass(ticks);
            while self.drums.track.is_due() && !holds {
                self.follow_drums(chip);
            }
        }
        self.music_is_playing = music_is_playing;
        self.effect_is_playing = effect_is_playing;
    }

    /// A drum rings on through rests.
    fn follow_drums(&mut self, chip: &mut impl Chips) {
        let Drums { track, kit, .. } = &mut self.drums;
        match track.next_event() {
            Event::Note => self
                .sampler
                .play_drum(chip, *kit, &track.note, self.damping),
            Event::Tempo(tempo) => self.metronome.tempo = tempo,
            Event::Register(register, value) => chip.write_for_score(register, value),
            Event::KeyUp | Event::Mxdrv => {}
        }
    }

    fn play_music(&mut self, chip: &mut impl Chips, mut score: Cursor) {
        self.stop_music(chip);
        let kind = score.extension().unwrap_or(0);
        self.in_mxdrv = kind & format::IN_MXDRV != 0;
        if kind & format::HAS_DRUMS != 0 {
            self.drums.track.start(score.link(), 0);
            self.drums.kit = score.link();
        }
        let mut header = Header::read(score);
        self.metronome = Metronome::new(header.tempo);
        for channel in &mut self.channels {
            channel.output.writes_whole_pitch = self.in_mxdrv;
            if header.tracks >> channel.output.index & 1 == 0 {
                continue;
            }
            if let Some(commands) = header.next_track() {
                channel.music.start(commands, 0);
            }
        }
        if self.in_mxdrv {
            self.start_mxdrv(chip);
        }
    }

    fn stop_music(&mut self, chip: &mut impl Chips) {
        for channel in &mut self.channels {
            channel.music.stop();
            if !channel.carries_effect {
                channel.output.silence(chip);
            }
            // Such tunes expect the driver to clear up after their writes.
            if self.in_mxdrv {
                channel.output.clear_effects(chip);
            }
        }
        self.in_mxdrv = false;
        self.drums.track.stop();
        self.sampler.stop(chip, Source::Drum);
        self.paused = false;
        self.fade_speed = 0;
        self.fade_progress = 0;
        self.damping = self.music_attenuation;
    }

    fn pause_music(&mut self, chip: &mut impl Chips, paused: bool) {
        if paused == self.paused {
            return;
        }
        self.paused = paused;
        self.sampler.stop(chip, Source::Drum);
        for channel in &mut self.channels {
            let is_sounding = if self.in_mxdrv {
                channel.part.key_is_down && channel.music.is_playing
            } else {
                channel.music.is_sounding
            };
            if paused && !channel.carries_effect {
                channel.output.silence(chip);
            } else if !paused && is_sounding && !channel.effect.is_playing {
                channel.play_music_note(chip, self.metronome.tempo, self.damping);
            }
        }
    }

    fn fade(&mut self, chip: &mut impl Chips) {
        self.fade_progress = self.fade_progress.wrapping_add(self.fade_speed);
        if self.fade_progress < self.fade_speed {
            self.stop_music(chip);
        } else {
            self.damp_music(chip);
        }
    }

    fn damp_music(&mut self, chip: &mut impl Chip) {
        let damping = softer(
            self.music_attenuation,
            (self.fade_progress >> FADE_SHIFT) as u8,
        );
        if damping == self.damping {
            return;
        }
        self.damping = damping;
        for channel in &mut self.channels {
            if !channel.carries_effect {
                channel.output.damp(chip, damping);
            }
        }
    }

    fn play_effect(&mut self, chip: &mut impl Chips, mut score: Cursor, semitones: i8) {
        if score.extension().is_some() {
            return self.sampler.play_effect(chip, score);
        }
        let mut header = Header::read(score);
        let mut taken = 0u8;
        while let Some(commands) = header.next_track() {
            let index = self.choose_channel(commands, taken);
            taken |= 1 << index;
            self.tracks_started = self.tracks_started.wrapping_add(1);
            let channel = &mut self.channels[index as usize];
            if channel.carries_effect {
                channel.output.lift_key(chip);
            } else {
                channel.output.silence(chip);
            }
            channel.effect.start(commands, semitones);
            channel.effect_metronome = Metronome::new(header.tempo);
            channel.effect_start = commands;
            channel.effect_number = self.tracks_started;
            channel.carries_effect = true;
        }
    }

    /// The best channel for an effect's track, of those that have no bit in `taken`.
    fn choose_channel(&self, commands: Cursor, taken: u8) -> u8 {
        let (mut best, mut best_merit) = (0, 0);
        for channel in &self.channels {
            let index = channel.output.index;
            let in_tune = channel.music.is_playing;
            if in_tune && index < FIRST_LENT_CHANNEL || taken >> index & 1 != 0 {
                continue;
            }
            // The older an effect, the less it is missed, and the less its tail still rings.
            let age = self
                .tracks_started
                .wrapping_sub(channel.effect_number)
                .min(0xFF);
            let is_repeat = channel.effect_start == commands;
            let merit = match (channel.effect.is_playing, in_tune) {
                (true, _) if is_repeat => 0x400,
                (false, false) if is_repeat => 0x300,
                (false, false) => 0x200 + age,
                (false, true) => 0x100,
                (true, _) => age,
            };
            if merit >= best_merit {
                best = index;
                best_merit = merit;
            }
        }
        best
    }

    fn stop_effects(&mut self, chip: &mut impl Chips) {
        self.sampler.stop(chip, Source::Effect);
        for channel in &mut self.channels {
            channel.effect.stop();
            if channel.carries_effect {
                channel.output.silence(chip);
            }
        }
    }
}

impl Channel {
    fn run_effect(&mut self, chip: &mut impl Chip) {
        self.effect.pass(self.effect_metronome.run());
        while self.effect.is_due() {
            match self.effect.next_event() {
                Event::Note => {
                    self.output
                        .play(chip, &self.effect.note, self.effect_metronome.tempo, 0)
                }
                Event::KeyUp => self.output.lift_key(chip),
                Event::Tempo(tempo) => self.effect_metronome.tempo = tempo,
                Event::Register(register, value) => chip.write_for_score(register, value),
                Event::Mxdrv => {}
            }
        }
    }

    fn follow_music(&mut self, chip: &mut impl Chip, metronome: &mut Metronome, damping: u8) {
        match self.music.next_event() {
            Event::Tempo(tempo) => metronome.tempo = tempo,
            Event::Register(register, value) => chip.write_for_score(register, value),
            Event::Mxdrv => {}
            _ if self.effect.is_playing => {}
            Event::Note => self.play_music_note(chip, metronome.tempo, damping),
            Event::KeyUp => self.output.lift_key(chip),
        }
    }

    fn play_music_note(&mut self, chip: &mut impl Chip, tempo: u8, damping: u8) {
        self.carries_effect = false;
        self.output.play(chip, &self.music.note, tempo, damping);
    }
}
