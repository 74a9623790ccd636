//! What recordings become, as the emulated chip decodes it.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use x4k_audio::AdpcmDecoder;

use super::*;

/// Of an effect, before the first level: its header, its length, and two bytes of silence.
const HEADER: usize = 10;

fn wav_of(
    spec: (u32, u16, u16, SampleFormat),
    seconds: f64,
    level: impl Fn(f64, u16) -> f64,
) -> Vec<u8> {
    let (sample_rate, channels, bits_per_sample, sample_format) = spec;
    let spec = WavSpec {
        channels,
        sample_rate,
        bits_per_sample,
        sample_format,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for frame in 0..(seconds * f64::from(sample_rate)) as u32 {
        for channel in 0..channels {
            let level = level(f64::from(frame) / f64::from(sample_rate), channel);
            match sample_format {
                SampleFormat::Float => writer.write_sample(level as f32),
                SampleFormat::Int => writer.write_sample(
                    (level * 2f64.powi(i32::from(bits_per_sample) - 1)).round() as i32,
                ),
            }
            .unwrap();
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

pub fn sine(rate: u32, hertz: f64, seconds: f64) -> Vec<u8> {
    wav_of((rate, 1, 16, SampleFormat::Int), seconds, |time, _| {
        0.5 * (TAU * hertz * time).sin()
    })
}

fn effect(file: &[u8], options: &str) -> Result<Vec<u8>, String> {
    let expansion = crate::expand("effect", &["a.wav", options], &mut |_| Ok(file.to_vec()));
    Ok(expansion.map_err(|error| error.to_string())?.bytes)
}

fn decode(code: &[u8]) -> Vec<f64> {
    let mut decoder = AdpcmDecoder::default();
    let nibbles = code.iter().flat_map(|byte| [byte & 15, byte >> 4]);
    nibbles
        .map(|nibble| f64::from(decoder.decode(nibble)) / 2048.0)
        .collect()
}

/// The amplitude of one frequency, and that of a sine as strong as everything else.
fn tone_and_noise(levels: &[f64], cycles_a_sample: f64) -> (f64, f64) {
    let count = levels.len() as f64;
    let part = |wave: fn(f64) -> f64| {
        let products = (levels.iter().zip(0..))
            .map(|(level, at)| level * wave(TAU * cycles_a_sample * f64::from(at)));
        2.0 * products.sum::<f64>() / count
    };
    let (sine, cosine) = (part(f64::sin), part(f64::cos));
    let errors = levels.iter().zip(0..).map(|(level, at)| {
        let angle = TAU * cycles_a_sample * f64::from(at);
        (level - sine * angle.sin() - cosine * angle.cos()).powi(2)
    });
    (
        sine.hypot(cosine),
        (2.0 * errors.sum::<f64>() / count).sqrt(),
    )
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

#[test]
fn every_usual_format_keeps_its_pitch_level_and_length() {
    use SampleFormat::{Float, Int};
    for spec in [
        (8000, 1, 8, Int),
        (11_025, 2, 8, Int),
        (15_625, 1, 16, Int),
        (22_050, 1, 16, Int),
        (44_100, 2, 16, Int),
        (48_000, 6, 24, Int),
        (96_000, 2, 32, Int),
        (192_000, 1, 32, Float),
    ] {
        // The channels differ, and average a half.
        let spread = |channel| 0.1 * (f64::from(channel) - f64::from(spec.1 - 1) / 2.0);
        let file = wav_of(spec, 0.1, |time, channel| {
            (0.5 + spread(channel)) * (TAU * 625.0 * time).sin()
        });
        let levels = decode(&effect(&file, "volume 15").unwrap()[HEADER..]);
        assert!(levels.len().abs_diff(1563 + SETTLING + 4) <= 2, "{spec:?}");
        let (tone, noise) = tone_and_noise(&levels[250..1250], 625.0 / 15_625.0);
        assert!(decibels(tone / 0.5).abs() < 0.1, "{spec:?}: {tone}");
        assert!(
            decibels(tone / noise) > 31.0,
            "{spec:?}: {}",
            decibels(tone / noise)
        );
    }
}

#[test]
fn what_the_rate_cannot_carry_is_filtered_out() {
    for (hertz, is_kept) in [(6250.0, true), (8125.0, false), (15_000.0, false)] {
        let levels = decode(&effect(&sine(48_000, hertz, 0.1), "volume 15").unwrap()[HEADER..]);
        let (tone, _) = tone_and_noise(&levels[250..1250], hertz / 15_625.0);
        let gain = decibels(tone / 0.5);
        assert!(
            if is_kept { gain > -0.5 } else { gain < -60.0 },
            "{hertz} Hz: {gain} dB"
        );
    }
}

#[test]
fn an_attack_is_whole_and_the_end_comes_to_rest() {
    let step = |time, _| if time < 0.01 { 0.0 } else { 0.9 };
    let file = wav_of((15_625, 1, 16, SampleFormat::Int), 0.02, step);
    let levels = decode(&effect(&file, "volume 15").unwrap()[HEADER..]);
    // From its smallest step, the decoder moves by 0.015 at most.
    assert!(
        levels[157] > 0.6 && levels[158] > 0.8,
        "{:?}",
        &levels[150..160]
    );
    assert!(
        levels[levels.len() - 8..]
            .iter()
            .all(|level| level.abs() < 0.003)
    );
}

#[test]
fn options_choose_the_priority_rate_and_volume() {
    let file = sine(44_100, 625.0, 0.2);
    assert_eq!(effect(&file, "").unwrap()[..4], [0, 0, 5, 0]);
    let bytes = effect(&file, "priority 9, rate 7800, volume 7").unwrap();
    assert_eq!(bytes[..4], [0, 0, 9, 2]);
    assert_eq!(bytes[4..8], (bytes.len() as u32 - 8).to_be_bytes());
    let (tone, _) = tone_and_noise(&decode(&bytes[HEADER..])[250..1250], 625.0 / 7812.5);
    assert!((decibels(tone / 0.5) + 18.0).abs() < 0.1, "{tone}");
    assert!(
        effect(&file, "rate 8000")
            .unwrap_err()
            .contains("15600|10400|7800|5200|3900")
    );
}

#[test]
fn other_chunks_make_no_difference() {
    let plain = sine(22_050, 440.0, 0.01);
    let (start, format, data) = (&plain[..12], &plain[12..36], &plain[36..]);
    let odd: &[u8] = b"bext\x03\0\0\0abc\0";
    for file in [
        [start, odd, format, b"fact\x08\0\0\0........", odd, data].concat(),
        [start, data, format].concat(),
        [&plain, &b"LIST\xFF\0\0\0cut"[..]].concat(),
    ] {
        assert_eq!(effect(&file, ""), effect(&plain, ""));
    }
}

#[test]
fn a_bad_file_is_named_with_the_place_and_the_cause() {
    let plain = sine(8000, 440.0, 0.01);
    let with = |at: usize, bytes: &[u8]| [&plain[..at], bytes, &plain[at + bytes.len()..]].concat();
    for (file, expected) in [
        (Vec::new(), "it is empty; a recording is a WAV file"),
        (b"OggS\0\x02".to_vec(), "it is a .ogg file"),
        (
            plain[..100].to_vec(),
            "at byte 36: the `data` chunk claims 160 bytes, and only 56 follow",
        ),
        (
            with(40, &[0xFF; 4]),
            "at byte 36: the `data` chunk claims 4294967295 bytes",
        ),
        (with(40, &[0; 4]), "at byte 36: the `data` chunk is empty"),
        (plain[..36].to_vec(), "it has no `data` chunk"),
        (with(20, &[7]), "its samples are compressed"),
        (with(22, &[0]), "at byte 12: "),
        (sine(999, 1.0, 1.0), "its rate is 999 Hz"),
        (
            sine(1000, 1.0, 121.0),
            "it lasts 121.0 s, and a sample may last 120 s",
        ),
        (
            wav_of((8000, 1, 32, SampleFormat::Float), 0.01, |time, _| {
                1.0 / time
            }),
            "sample 0 is not a finite number",
        ),
    ] {
        let message = effect(&file, "").unwrap_err();
        assert!(
            message.starts_with(&format!("a.wav: {expected}")),
            "{message}"
        );
    }
    let as_music = crate::expand("music", &["a.mml"], &mut |_| Ok(plain.clone()));
    assert!(
        as_music
            .unwrap_err()
            .to_string()
            .contains("played by `effect!`")
    );
}

#[test]
fn a_pdx_entry_is_passed_on_as_it_is() {
    let mut file = vec![0; 8 * pdx::BANK];
    file[8..16].copy_from_slice(&[0, 0, 3, 0, 0, 0, 0, 3]);
    file[16..24].copy_from_slice(&[0, 0, 3, 1, 0, 0, 0, 99]);
    file.extend([1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(pdx::sample(&file, 0), Ok(None));
    assert_eq!(
        pdx::sample(&file, 1),
        Ok(Some(vec![0, 0, 0, 7, 0x80, 0x80, 1, 2, 3, 0x80, 0x80]))
    );
    assert!(
        pdx::sample(&file, 2)
            .unwrap_err()
            .starts_with("at byte 16: ")
    );
    assert!(
        pdx::sample(&file, 96)
            .unwrap_err()
            .contains("no entry 0 in bank 1")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]

    /// Whatever the chip can play, the search finds.
    #[test]
    fn decoded_levels_are_encoded_without_loss(code in prop::collection::vec(any::<u8>(), 0..60)) {
        // Smaller nibbles keep the level clear of its limits.
        let code = Vec::from_iter(code.iter().map(|byte| byte & 0xBC));
        let levels = decode(&code);
        prop_assume!(levels.iter().all(|level| level.abs() < 0.99));
        let wanted = Vec::from_iter(levels.iter().map(|level| (level * 32768.0) as i16));
        prop_assert_eq!(decode(&adpcm::encode(&wanted)), levels);
    }

    #[test]
    fn a_damaged_header_is_read_or_refused_by_name(changes in prop::collection::vec((0..44usize, any::<u8>()), 1..4)) {
        let mut file = sine(15_625, 440.0, 0.002);
        changes.into_iter().for_each(|(at, byte)| file[at] = byte);
        if let Err(message) = effect(&file, "") {
            prop_assert!(message.starts_with("a.wav: "));
        }
    }

    #[test]
    fn any_pdx_entry_lies_within_its_file(file in prop::collection::vec(prop_oneof![3 => Just(0), 1 => 0..64u8], 0..64), number in 0..8usize) {
        if let Ok(Some(sample)) = pdx::sample(&file, number) {
            let code = &sample[6..sample.len() - 2];
            prop_assert!(file.windows(code.len()).any(|window| window == code));
        }
    }
}
