//! The chip's own samples, as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};
use hound::{SampleFormat, WavSpec, WavWriter};
use x4k_console::{SAMPLE_RATE, Sample};

use crate::files::{Replacement, cannot_write};
use crate::terminal;

/// Four hours, which is near the most that a WAV file's 32-bit length can hold.
pub const MAX_WAV_SECONDS: u32 = 4 * 3600;
const MAX_SAMPLES: u32 = SAMPLE_RATE * MAX_WAV_SECONDS;

pub struct WavRecorder {
    writer: WavWriter<BufWriter<File>>,
    file: Replacement,
}

impl WavRecorder {
    pub fn new(mut file: Replacement) -> Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(BufWriter::new(file.file()?), spec)
            .with_context(|| cannot_write(file.path()))?;
        Ok(Self { writer, file })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn push(&mut self, samples: &[Sample]) -> Result<()> {
        let room = (MAX_SAMPLES - self.writer.duration()) as usize;
        if (1..=samples.len()).contains(&room) {
            terminal::warn("the recording ends here, at the limit of four hours");
        }
        let samples = samples[..samples.len().min(room)].as_flattened();
        let mut block = self.writer.get_i16_writer(samples.len() as u32);
        samples
            .iter()
            .for_each(|&sample| block.write_sample(sample));
        block
            .flush()
            .with_context(|| cannot_write(self.file.path()))
    }

    pub fn finish(self) -> Result<()> {
        self.writer
            .finalize()
            .with_context(|| cannot_write(self.file.path()))?;
        self.file.finish()
    }
}
