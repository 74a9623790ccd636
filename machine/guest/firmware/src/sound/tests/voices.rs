use super::std::f64::consts::TAU;
use super::std::format;
use super::*;
use crate::sound::voices::VOICES;

/// The voices before this one play the pitch that is written.
const FIRST_DRUM: usize = 25;

/// The amplitude of `wave` at a frequency, through a Hann window.
fn amplitude(wave: &[f64], hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, sample) in wave.iter().enumerate() {
        let weight = 1.0 - (TAU * index as f64 / wave.len() as f64).cos();
        let (sine, cosine) = (TAU * hertz * index as f64 / f64::from(SAMPLE_RATE)).sin_cos();
        real += sample * weight * cosine;
        imaginary += sample * weight * sine;
    }
    2.0 * f64::hypot(real, imaginary) / wave.len() as f64
}

fn root_mean_square(wave: &[f64]) -> f64 {
    (wave.iter().map(|sample| sample * sample).sum::<f64>() / wave.len() as f64).sqrt()
}

#[test]
fn every_voice_has_a_name() {
    assert_eq!(VOICES.len(), mml::BUILT_IN_VOICES.len());
    assert_eq!(mml::BUILT_IN_VOICES[FIRST_DRUM], "kick");
}

#[test]
fn voices_are_level_with_each_other_and_die_away() {
    for name in mml::BUILT_IN_VOICES {
        let studio = Studio::playing(&format!("v15 @{name} c2"), 4.0);
        let peak = studio.peak(0.0, 1.0);
        assert!(
            decibels(peak / 8192.0).abs() < 3.5,
            "{name} peaks at {peak}"
        );
        assert!(studio.peak(3.5, 4.0) < 8.0, "{name} rings on");
    }
}

#[test]
fn melodic_voices_sound_the_written_note() {
    for name in &mml::BUILT_IN_VOICES[..FIRST_DRUM] {
        let wave = Studio::playing(&format!("@{name} a2"), 0.3).left(0.15, 0.3);
        let fundamental = decibels(amplitude(&wave, 440.0) / root_mean_square(&wave));
        assert!(fundamental > -14.0, "{name}: {fundamental} dB");
    }
}

#[test]
fn drums_and_explosions_lie_where_they_should_in_the_spectrum() {
    for (name, band) in [
        ("kick", 50.0..200.0),
        ("tom", 100.0..300.0),
        ("boom", 300.0..4000.0),
        ("snare", 4000.0..14_000.0),
        ("hat", 10_000.0..20_000.0),
    ] {
        let wave = Studio::playing(&format!("@{name} c"), 0.1).left(0.01, 0.09);
        // The frequency of the sine that would move as fast for its level.
        let steps = Vec::from_iter(wave.windows(2).map(|pair| pair[1] - pair[0]));
        let angle = 2.0 * (root_mean_square(&steps) / root_mean_square(&wave) / 2.0).asin();
        let hertz = angle / TAU * f64::from(SAMPLE_RATE);
        assert!(band.contains(&hertz), "{name}: {hertz} Hz");
    }
}
