//! Reads WAV files, and mixes their channels into one.

use std::io::Read;
use std::ops::RangeInclusive;

use hound::{SampleFormat, WavReader};

use super::Recording;

const RATES: RangeInclusive<u32> = 1000..=384_000;

const ADVICE: &str = "a recording is a WAV file of 8, 16, 24 or 32-bit PCM, or 32-bit floats";

fn is_wav(file: &[u8]) -> bool {
    file.starts_with(b"RIFF") && file.get(8..12) == Some(b"WAVE")
}

pub fn read(file: &[u8]) -> Result<Recording, String> {
    if !is_wav(file) {
        return Err(format!("it is {}; {ADVICE}", crate::files::describe(file)));
    }
    // `hound` loses its place after a chunk of odd length, so it is shown only these two.
    let (format_at, format) = chunk(file, "fmt ")?;
    let (data_at, data) = chunk(file, "data")?;
    let reader = WavReader::new(file[..12].chain(format).chain(data));
    let mut reader = reader.map_err(|error| unreadable(format_at, error))?;
    let spec = reader.spec();
    if !RATES.contains(&spec.sample_rate) {
        let (lowest, highest) = RATES.into_inner();
        return Err(format!(
            "its rate is {} Hz; the limits are {lowest} and {highest}",
            spec.sample_rate
        ));
    }
    let levels: Result<Vec<f64>, _> = match spec.sample_format {
        SampleFormat::Float => (reader.samples::<f32>())
            .map(|level| level.map(f64::from))
            .collect(),
        SampleFormat::Int => {
            let full_scale = 2f64.powi(i32::from(spec.bits_per_sample) - 1);
            (reader.samples::<i32>())
                .map(|level| level.map(|level| f64::from(level) / full_scale))
                .collect()
        }
    };
    let levels = levels.map_err(|error| unreadable(data_at, error))?;
    let frames = levels.chunks_exact(spec.channels.into());
    let levels = Vec::from_iter(frames.map(|frame| frame.iter().sum::<f64>() / frame.len() as f64));
    if let Some(at) = levels.iter().position(|level| !level.is_finite()) {
        return Err(format!("sample {at} is not a finite number"));
    }
    if levels.is_empty() {
        return Err(format!("at byte {data_at}: the `data` chunk is empty"));
    }
    Ok(Recording {
        hertz: spec.sample_rate.into(),
        levels,
    })
}

/// Where the first chunk of this name is, and its bytes with their header.
fn chunk<'a>(file: &'a [u8], name: &str) -> Result<(usize, &'a [u8]), String> {
    let mut at = 12;
    while let Some((header, rest)) = file.get(at..).and_then(<[u8]>::split_first_chunk::<8>) {
        let length = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
        if length > rest.len() {
            return Err(format!(
                "at byte {at}: the `{}` chunk claims {length} bytes, and only {} follow; \
                 the file is cut short, or was written to a pipe",
                header[..4].escape_ascii(),
                rest.len()
            ));
        }
        if header.starts_with(name.as_bytes()) {
            return Ok((at, &file[at..at + 8 + length]));
        }
        at += 8 + length.next_multiple_of(2);
    }
    Err(format!("it has no `{name}` chunk"))
}

fn unreadable(at: usize, error: hound::Error) -> String {
    match error {
        hound::Error::FormatError(_) | hound::Error::IoError(_) => {
            format!("at byte {at}: {error}; {ADVICE}")
        }
        _ => format!("its samples are compressed, or of an unusual size; {ADVICE}"),
    }
}
