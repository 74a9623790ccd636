use super::*;

fn effect(text: &str) -> Request {
    Request::PlayEffect(score(text, Kind::Effect), 0)
}

fn channels(studio: &Studio, since: usize) -> Vec<u8> {
    studio.recorder.strikes[since..]
        .iter()
        .map(|strike| strike.channel)
        .collect()
}

#[test]
fn an_effect_is_transposed_and_keeps_its_own_tempo() {
    let mut studio = Studio::playing("t30 r1", 0.0);
    studio.ask(
        Request::PlayEffect(score("t240 c k2 c", Kind::Effect), -5),
        0.48,
    );
    assert_eq!(studio.keys(), [43, 45]);
    assert!(studio.driver.effect_is_playing);
    studio.wait(0.05);
    assert!(!studio.driver.effect_is_playing);
}

#[test]
fn effects_take_free_channels_then_lent_ones_then_the_oldest() {
    let mut studio = Studio::playing("ACDEFGH: c1", 0.1);
    for _ in 0..6 {
        studio.ask(effect("c1"), 0.1);
    }
    assert_eq!(channels(&studio, 7), [1, 7, 6, 5, 1, 7]);
}

#[test]
fn an_effect_played_again_restarts_on_its_own_channels() {
    let (mut studio, chord) = (Studio::new(), effect("A: c B: e C: g"));
    studio.ask(chord, 0.1);
    studio.ask(chord, 0.1);
    studio.ask(effect("c"), 0.1);
    assert_eq!(channels(&studio, 0), [5, 6, 7, 5, 6, 7, 4]);
}

#[test]
fn a_track_keeps_time_under_an_effect_and_returns_in_its_own_voice() {
    let mut studio = Studio::playing("ABCDEFG: L r1 H: @sine L a", 0.2);
    studio.ask(effect("@buzz p1 v15 m300,9 c2"), 2.0);
    let times = studio.times_on(7);
    assert_eq!(times.len(), 4);
    assert_near(times[2], 1.5, 0.01);
    assert_near(studio.key(1.6, 1.9), 57.0, 0.03);
    assert_eq!(studio.peak(1.6, 1.9), studio.peak(0.05, 0.15));
}

#[test]
fn effects_outlive_whatever_is_done_to_the_tune() {
    let mut studio = Studio::new();
    studio.ask(effect("@sine L a1&"), 0.2);
    for request in [
        Request::PlayMusic(score("ABCDEFGH: v0 L c16", Kind::Music)),
        Request::MusicVolume(3),
        Request::PauseMusic(true),
        Request::PauseMusic(false),
        Request::FadeMusic(1),
        Request::StopMusic,
    ] {
        studio.ask(request, 0.2);
        let now = studio.runs as f64 / 125.0;
        assert_eq!(studio.peak(now - 0.1, now), studio.peak(0.1, 0.2));
    }
    assert_eq!(studio.times_on(7).len(), 1);
    studio.ask(Request::StopEffects, 0.2);
    assert_eq!(studio.peak(1.42, 1.6), 0.0);
    assert!(!studio.driver.effect_is_playing);
}
