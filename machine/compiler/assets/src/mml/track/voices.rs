//! What a track plays with: voices, the noise and the chip's LFO, or on track P samples.

use x4k_sdk::sound::format::{self, mxdrv};

use super::{Shared, Track};
use crate::mml::Kind;
use crate::mml::syntax::Command;
use crate::mml::voice::{self, Patch};

/// The track whose channel has the noise generator.
const NOISE_TRACK: usize = 7;
const NOISE_REGISTER: u8 = 0x0F;

impl Track {
    pub(super) fn noise(&mut self, value: u8, shared: &Shared) -> Result<(), String> {
        if self.in_mxdrv {
            self.emit(&[format::REGISTER, NOISE_REGISTER, value]);
        } else if shared.kind == Kind::Music && self.index == NOISE_TRACK {
            self.emit(&[format::NOISE, value]);
        } else {
            return Err("only track H of a tune has the noise generator; try `@noise`".into());
        }
        Ok(())
    }

    pub(super) fn voice(&mut self, name: &str, shared: &mut Shared) -> Result<(), String> {
        let patch = shared.song.voice(name);
        if shared.song.recordings.contains_key(name) {
            return Err(format!(
                "`@{name}` is a sample, which only track P of a tune can play"
            ));
        } else if let Some(patch) = patch {
            self.emit_table(format::OWN_VOICE, &patch.voice, shared);
        } else if self.in_mxdrv {
            return Err(format!("voice `@{name}` is not defined"));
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
        if self.in_mxdrv && self.has_voice_writes {
            self.emit(&[format::MXDRV, mxdrv::RELOAD_VOICE]);
        }
        self.lfo_and_noise(patch, shared)
    }

    fn lfo_and_noise(&mut self, patch: Option<&Patch>, shared: &Shared) -> Result<(), String> {
        if let Some(lfo) = patch.and_then(|patch| patch.lfo) {
            self.emit(&lfo.shared_settings());
            self.emit(&[format::SENSITIVITY, lfo.sensitivity()]);
        } else if self.sets_lfo {
            self.emit(&[format::SENSITIVITY, 0]);
        }
        match patch.and_then(|patch| patch.noise) {
            Some(_) if self.index != NOISE_TRACK => {
                Err("this voice has noise (NE), which only track H of a tune can play".into())
            }
            Some(frequency) => self.noise(0x80 | frequency, shared),
            None if self.sets_noise && self.index == NOISE_TRACK => self.noise(0, shared),
            None => Ok(()),
        }
    }

    /// Returns false for a command that means the same as on other tracks.
    pub(super) fn follow_on_drums(
        &mut self,
        command: &Command,
        shared: &mut Shared,
    ) -> Result<bool, String> {
        let refusal = "track P has samples, notes, rests, `^`, `v`, `p`, `t`, `y` and repeats; this command is for FM voices";
        match command {
            Command::Voice(name) => shared.kit.choose(name, shared.song)?,
            Command::SampleRate(rate) => self.emit(&[format::SAMPLE_RATE, *rate]),
            // MXDRV passes over what a sample cannot do.
            Command::Glide(_) | Command::Bend(_) if self.in_mxdrv => {}
            _ if self.in_mxdrv => return Ok(false),
            Command::Slur | Command::Glide(_) => return Err(refusal.into()),
            Command::Setting(bytes) => match bytes[..] {
                [format::VOLUME, attenuation] => shared.kit.attenuation = attenuation,
                [format::PAN, _] => return Ok(false),
                _ => return Err(refusal.into()),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }
}
