//! When the tempo changes, and so how long a tune lasts.

use std::iter::once;

use super::Score;
use super::syntax::Tempo;

/// Nested repeats can change the tempo billions of times, so only so many of a track's are followed.
const MAX_CHANGES: usize = 100_000;

/// What a track does to the tempo, with ticks as on the first pass of every repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    Change { tick: u64, tempo: Tempo },
    Repeat(Passes),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passes {
    pub cues: Vec<Cue>,
    pub count: u64,
    /// The length of one pass.
    pub ticks: u64,
    /// How many of the cues the last pass reaches.
    pub cues_in_last: usize,
}

impl Passes {
    /// None if the tempo never changes, so that no time is spent on going round.
    pub fn into_cue(self) -> Option<Cue> {
        let changes_tempo = self.cues_in_last > 0 || (self.count > 1 && !self.cues.is_empty());
        changes_tempo.then_some(Cue::Repeat(self))
    }

    fn cues_in(&self, pass: u64) -> &[Cue] {
        match pass + 1 == self.count {
            true => &self.cues[..self.cues_in_last],
            false => &self.cues,
        }
    }
}

/// Ticks and tempos, in order.
type Changes<'a> = Box<dyn Iterator<Item = (u64, Tempo)> + 'a>;

fn changes(cues: &[Cue], delay: u64) -> Changes<'_> {
    Box::new(cues.iter().flat_map(move |cue| -> Changes {
        match cue {
            &Cue::Change { tick, tempo } => Box::new(once((tick + delay, tempo))),
            Cue::Repeat(passes) => {
                Box::new((0..passes.count).flat_map(move |pass| {
                    changes(passes.cues_in(pass), delay + pass * passes.ticks)
                }))
            }
        }
    }))
}

/// The time up to the tick `end`. Beyond the changes that are followed, the pace is taken to be
/// the average so far.
pub fn seconds(first_tempo: Tempo, tracks: &[Vec<Cue>], end: u64) -> f64 {
    if end == 0 {
        return 0.0;
    }
    let mut all = vec![(0, first_tempo)];
    let mut followed_to = end;
    for cues in tracks {
        let mut changes = changes(cues, 0).take_while(|&(tick, _)| tick < end);
        all.extend(changes.by_ref().take(MAX_CHANGES));
        if let Some((tick, _)) = changes.next() {
            followed_to = followed_to.min(tick);
        }
    }
    all.retain(|&(tick, _)| tick < followed_to);
    // The sort is stable: on one tick, the last track has the last word, as in the driver.
    all.sort_by_key(|&(tick, _)| tick);
    let ends = all
        .iter()
        .skip(1)
        .map(|&(tick, _)| tick)
        .chain([followed_to]);
    let minutes = (all.iter().zip(ends))
        .map(|(&(from, tempo), to)| (to - from) as f64 / ticks_a_minute(tempo));
    60.0 * minutes.sum::<f64>() * (end as f64 / followed_to.max(1) as f64)
}

fn ticks_a_minute(tempo: Tempo) -> f64 {
    match tempo {
        Tempo::Quarters(quarters) => Score::WHOLE_NOTE as f64 / 4.0 * f64::from(quarters),
        Tempo::Timer(value) => 60e6 / (256.0 * (256.0 - f64::from(value))),
    }
}
