//! The `adpcm` scene against MAME's recording of it.

use x4k_console::Sample;
use x4k_tests::workspace;

use crate::power_on;

/// The stretches between silences.
fn sounds(recording: &[Sample]) -> Vec<&[Sample]> {
    let heard: Vec<usize> = (0..recording.len())
        .filter(|&at| recording[at] != [0, 0])
        .collect();
    let stretches = heard.chunk_by(|before, after| after - before < 200);
    stretches
        .map(|at| &recording[at[0]..=at[at.len() - 1]])
        .collect()
}

/// Where the louder side first reaches its highest level, and that level.
fn peak(sound: &[Sample]) -> (usize, i16) {
    let levels = sound.iter().map(|&[left, right]| left.max(right));
    levels
        .enumerate()
        .rev()
        .max_by_key(|&(_, level)| level)
        .unwrap()
}

#[test]
fn every_nibble_has_mame_s_level_time_and_side() {
    let mut reader = hound::WavReader::open(workspace("tests/scenes/adpcm.wav")).unwrap();
    // MAME mixes at half our level.
    let theirs: Vec<i16> = reader.samples::<i16>().map(|it| it.unwrap() * 2).collect();
    let (mut console, mut ours) = (power_on("adpcm"), Vec::new());
    for _ in 0..80 {
        console.run_frame().unwrap();
        ours.extend(console.samples());
    }
    let (ours, theirs) = (sounds(&ours), sounds(theirs.as_chunks().0));
    assert_eq!((ours.len(), theirs.len()), (9, 9));
    assert!(peak(ours[8]).1.abs_diff(peak(theirs[8]).1) <= 2, "FM");

    for (ours, theirs) in ours.iter().zip(theirs).take(8) {
        let ((our_peak, our_level), (their_peak, their_level)) = (peak(ours), peak(theirs));
        // MAME starts at level -2 of 2048, and may play one nibble too many at first.
        let offset = our_level - their_level;
        assert!((32..=66).contains(&offset), "{offset}");
        let (mut at, mut compared) = (0, 0);
        for nibble in ours.chunk_by(|a, b| a == b).take(200) {
            if at >= 8 * nibble.len() {
                let found = theirs[at + nibble.len() / 2 + their_peak - our_peak];
                for (ours, theirs) in nibble[0].into_iter().zip(found) {
                    // It rounds towards zero as it halves.
                    let is_muted = (ours, theirs) == (0, 0);
                    assert!(is_muted || (ours - offset).abs_diff(theirs) <= 4, "at {at}");
                }
                compared += 1;
            }
            at += nibble.len();
        }
        assert_eq!(compared, 192);
    }
}
