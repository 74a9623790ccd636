//! Music and sound effects, made from MML (see `docs/music.md`) and WAV files (see
//! `docs/samples.md`), and played by the firmware.
//!
//! One tune plays at a time, with effects over it. The driver runs from the sound chip's timer,
//! so sound keeps time whatever the game does. These calls only leave it a request, which it takes
//! up within 8 ms: they are quick, and safe in an interrupt handler.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! const THEME: Music = mml_music!("t140 A: @square L l8 cege B: @bass o2 L c4 g4");
//! const CHIME: Effect = mml!("@bell o5 l16 ceg");
//!
//! THEME.play();
//! for step in 0..3 {
//!     CHIME.play_transposed(2 * step);
//! }
//! sound::fade_music(20);
//! ```

#[doc(hidden)]
pub mod format;

use crate::calls;

/// A tune of up to eight FM tracks and one of samples, made by [`music!`](crate::music) or
/// [`mml_music!`](crate::mml_music).
#[derive(Clone, Copy)]
pub struct Music(&'static u8);

impl Music {
    /// # Safety
    /// `score` must be the MML compiler's output: the driver follows its links unchecked.
    #[doc(hidden)]
    pub const unsafe fn from_score(score: &'static [u8]) -> Self {
        Self(&score[0])
    }

    /// Plays the tune from its start, in place of any other, and ends a pause or a fade.
    pub fn play(self) {
        calls::play_music(self.0);
    }
}

/// A sample, or an FM sound of up to three tracks, made by [`effect!`](crate::effect) or [`mml!`](crate::mml).
#[derive(Clone, Copy)]
pub struct Effect(&'static u8);

impl Effect {
    /// # Safety
    /// `score` must be the MML compiler's output: the driver follows its links unchecked.
    #[doc(hidden)]
    pub const unsafe fn from_score(score: &'static [u8]) -> Self {
        Self(&score[0])
    }

    /// Plays the effect over the music. If it is already playing, it starts again.
    pub fn play(self) {
        calls::play_effect(self.0);
    }

    /// Plays the effect so many semitones higher, or lower if negative. A sample plays as it is.
    pub fn play_transposed(self, semitones: i8) {
        calls::play_effect_transposed(self.0, semitones);
    }
}

/// Silences the tune at once.
pub fn stop_music() {
    calls::stop_music();
}

/// Holds the tune in silence (`true`) or lets it go on (`false`). Effects still play.
pub fn pause_music(paused: bool) {
    calls::pause_music(paused);
}

/// Fades the tune out over so many tenths of a second, and then stops it.
pub fn fade_music(tenths: u8) {
    calls::fade_music(tenths);
}

/// Whether a tune has been started and has not yet ended, faded out or been stopped.
pub fn music_is_playing() -> bool {
    calls::music_is_playing()
}

/// Sets the tempo of the tune that is playing, in quarter notes a minute, until its next `t`.
pub fn set_music_tempo(tempo: u8) {
    calls::set_music_tempo(tempo);
}

/// Sets the volume of this and later tunes, from 0 (silent) to 15 (as written). Sampled drums
/// keep their level down to 10, and are silent below that.
pub fn set_music_volume(volume: u8) {
    calls::set_music_volume(volume);
}

/// Silences every effect at once. Nothing else ends one that has a loop point.
pub fn stop_effects() {
    calls::stop_effects();
}

/// Whether any effect has yet to reach its end.
pub fn effect_is_playing() -> bool {
    calls::effect_is_playing()
}

/// What the macros give off the console, where nothing plays.
#[doc(hidden)]
pub mod silent {
    use super::{Effect, Music};

    pub const MUSIC: Music = Music(&0);
    pub const EFFECT: Effect = Effect(&0);
}

/// A [`Music`] from an MML file, kept in the asset bank unless the option is `"in program"`.
/// The ending `.mus`, or the option `"dialect mxdrv"`, has it read as MXDRV's MML.
///
/// ```no_run
/// x4k_sdk::music!("assets/title.mml").play();
/// ```
#[macro_export]
macro_rules! music {
    ($path:literal $(, $options:literal)? $(,)?) => {
        $crate::sound::silent::MUSIC
    };
}

/// An [`Effect`] from an MML or WAV file, kept in the asset bank unless the option is
/// `"in program"`. A WAV file may also have `volume 0-15`, `priority 0-9` and a `rate`.
///
/// ```no_run
/// x4k_sdk::effect!("assets/zap.mml").play();
/// x4k_sdk::effect!("assets/go.wav", "priority 9").play();
/// ```
#[macro_export]
macro_rules! effect {
    ($path:literal $(, $options:literal)? $(,)?) => {
        $crate::sound::silent::EFFECT
    };
}

/// An [`Effect`] from MML text, kept in the program unless the option is `"in assets"`.
/// This one takes nine bytes:
///
/// ```no_run
/// x4k_sdk::mml!("@bell o5 l32 ceg").play();
/// ```
#[macro_export]
macro_rules! mml {
    ($text:literal $(, $options:literal)? $(,)?) => {
        $crate::sound::silent::EFFECT
    };
}

/// A [`Music`] from MML text, kept in the program unless the option is `"in assets"`.
///
/// ```no_run
/// x4k_sdk::mml_music!("t90 @epiano L l8 [cegb]2 [cfa>c<]2").play();
/// ```
#[macro_export]
macro_rules! mml_music {
    ($text:literal $(, $options:literal)? $(,)?) => {
        $crate::sound::silent::MUSIC
    };
}
