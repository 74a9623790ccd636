//! Takes a tune in MXDRV's dialect through its ticks, and gives each part's actions to its channel.

use x4k_sdk::sound::format;

use super::{Channel, Chips, Driver, Drums};
use crate::sound::output::Chip;
use crate::sound::part::{Action, Conductor};
use crate::sound::sampler::Source;

impl Driver {
    /// The tune's tracks have just been started.
    pub(super) fn start_mxdrv(&mut self, chip: &mut impl Chip) {
        self.conductor.start();
        for channel in &mut self.channels {
            channel.part.start(channel.output.index, &mut channel.music);
            channel.output.clear_effects(chip);
        }
        self.drums
            .part
            .start(format::DRUM_TRACK, &mut self.drums.track);
    }

    #[inline(never)]
    pub(super) fn run_mxdrv(&mut self, chip: &mut impl Chips) {
        if !self.conductor.run() {
            return;
        }
        while self.conductor.take_tick() {
            for channel in &mut self.channels {
                if channel.part.bit != 0 {
                    channel.tick_part(chip, &mut self.conductor, self.damping);
                }
            }
            if self.drums.part.bit != 0 {
                self.tick_drum_part(chip);
            }
        }
        let mut is_going = self.drums.part.is_going(&self.drums.track, &self.conductor);
        for channel in &self.channels {
            is_going = is_going || channel.part.is_going(&channel.music, &self.conductor);
        }
        if !is_going {
            self.conductor = Conductor::STOPPED;
            self.end_tracks(chip);
        }
    }

    fn tick_drum_part(&mut self, chip: &mut impl Chips) {
        let Drums { track, part, kit } = &mut self.drums;
        if part.lifts_key() {
            self.sampler.stop(chip, Source::Drum);
        }
        let is_slurred = part.key_is_down;
        if part.tick(chip, track, &mut self.conductor) == Action::Strike && !is_slurred {
            self.sampler
                .play_drum(chip, *kit, &track.note, self.damping);
        }
    }

    /// Lets the last notes ring.
    fn end_tracks(&mut self, chip: &mut impl Chip) {
        for channel in &mut self.channels {
            channel.music.stop();
            channel.part.bit = 0;
            if !channel.carries_effect {
                channel.output.lift_key(chip);
            }
        }
        self.drums.track.stop();
        self.drums.part.bit = 0;
    }
}

impl Channel {
    fn tick_part(&mut self, chip: &mut impl Chip, conductor: &mut Conductor, damping: u8) {
        if self.part.lifts_key() && !self.effect.is_playing {
            self.output.lift_key(chip);
        }
        match self.part.tick(chip, &mut self.music, conductor) {
            Action::Strike if !self.effect.is_playing => {
                if core::mem::replace(&mut self.part.reloads_voice, false) {
                    self.output.forget_voice();
                }
                // The tempo only matters to a glide, and parts have their own.
                self.play_music_note(chip, 0, damping);
            }
            Action::Adjust if !self.carries_effect => {
                self.output.adjust(chip, &self.music.note, damping);
            }
            _ => {}
        }
    }
}
