//! A chip with a clock, for tests that count in samples.

use x4k_audio::{CLOCKS_PER_SAMPLE, Sample, Ym2151};

use crate::streams::Step;

#[derive(Clone, Default)]
pub struct Player {
    pub chip: Ym2151,
    pub now: u64,
    pub samples: Vec<Sample>,
}

impl Player {
    pub fn write(&mut self, register: u8, value: u8) {
        self.chip.write_address(register);
        self.chip.write_data(self.now, value, &mut self.samples);
    }

    pub fn wait(&mut self, samples: usize) {
        self.now += samples as u64 * CLOCKS_PER_SAMPLE;
        self.chip.run_until(self.now, &mut self.samples);
    }

    pub fn follow(&mut self, steps: &[Step]) {
        for &step in steps {
            match step {
                Step::Write(register, value) => self.write(register, value),
                Step::Wait(samples) => self.wait(samples),
            }
        }
    }
}
