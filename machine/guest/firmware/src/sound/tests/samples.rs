//! Who gets the one channel of sampled sound. What it sounds like is tested on the console.

use super::*;

/// Each `@1` lasts 0.2 s.
const DRUMS: &str = "@1 = \"a.wav\" P: @1 l8 L c";

fn effect(options: &str) -> Request {
    let expansion = x4k_assets::expand("effect", &["a.wav", options], &mut |_| Ok(wav(0.6)));
    // SAFETY: this is the converter's output, and it is never freed.
    Request::PlayEffect(
        unsafe { Cursor::new(expansion.unwrap().bytes.leak().as_ptr()) },
        0,
    )
}

impl Studio {
    /// The times at which samples started and stopped, in hundredths of a second.
    fn samples(&self) -> Vec<(u32, u32)> {
        let hundredths = |seconds: f64| (100.0 * seconds).round() as u32;
        let samples = self.recorder.played.iter();
        samples
            .map(|played| (hundredths(played.from), hundredths(played.to)))
            .collect()
    }
}

#[test]
fn drums_keep_the_tune_s_time_and_ring_through_rests() {
    let studio = Studio::playing("@1 = \"a.wav\" P: @1 c32 r16. c16 p1 c16 r4 t60 r c", 2.5);
    assert_eq!(studio.samples(), [(0, 20), (25, 38), (38, 58), (199, 220)]);
    let pans = studio.recorder.played.iter().map(|played| played.pan);
    assert_eq!(Vec::from_iter(pans), [3, 3, 1, 1]);
    assert!(studio.driver.music_is_playing);
}

#[test]
fn an_effect_cuts_off_the_drums_until_it_ends() {
    let mut studio = Studio::playing(DRUMS, 0.08);
    studio.ask(effect(""), 0.4);
    assert!(studio.driver.effect_is_playing);
    studio.wait(0.5);
    assert!(!studio.driver.effect_is_playing);
    assert_eq!(studio.samples(), [(0, 8), (8, 68), (75, 96)]);
}

#[test]
fn a_sample_gives_way_to_one_of_its_own_priority_or_more() {
    let mut studio = Studio::new();
    for options in ["", "priority 4", "", "priority 9", ""] {
        studio.ask(effect(options), 0.08);
    }
    assert_eq!(studio.samples(), [(0, 16), (16, 24), (24, 84)]);

    let mut studio = Studio::playing(DRUMS, 0.08);
    studio.ask(effect("priority 1"), 0.144);
    studio.ask(effect("priority 1"), 0.08);
    assert_eq!(studio.samples(), [(0, 20), (22, 25), (25, 45)]);
}

#[test]
fn each_kind_of_stop_ends_its_own_kind_of_sample() {
    for (request, drum_ends, effect_ends) in [
        (Request::StopMusic, 8, 60),
        (Request::PauseMusic(true), 8, 60),
        (Request::StopEffects, 20, 8),
    ] {
        let mut studio = Studio::playing(DRUMS, 0.08);
        studio.ask(request, 0.16);
        assert_eq!(studio.samples(), [(0, drum_ends)]);
        let mut studio = Studio::new();
        studio.ask(effect(""), 0.08);
        studio.ask(request, 0.8);
        assert_eq!(studio.samples(), [(0, effect_ends)]);
    }
}

#[test]
fn a_tune_that_is_turned_well_down_loses_its_drums() {
    let mut studio = Studio::playing(DRUMS, 0.2);
    studio.ask(Request::MusicVolume(10), 0.248);
    studio.ask(Request::MusicVolume(9), 1.0);
    assert_eq!(studio.samples().len(), 2);
}

#[test]
fn in_mxdrv_a_sample_ends_with_its_key() {
    let studio = Studio::playing_mxdrv("@1 = \"a.wav\"\nP @t131 @1 l%4 c r c& c q4 k1 F1 c", 1.0);
    assert_eq!(studio.samples(), [(0, 13), (26, 46), (54, 58)]);
    assert_eq!(studio.recorder.played[2].rate, 3);
}
