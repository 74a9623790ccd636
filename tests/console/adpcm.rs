//! Sampled sound: the MSM6258, fed by DMA channel 3.

use x4k_console::{Console, Progress, Sample};
use x4k_tests::{assemble, sections, traces_of};

/// Two nibbles up and two down, by the least step: the levels 2, 4, 2, 0.
const RIPPLE: &str = ".rept 100\n.byte 0x00,0x88\n.endr";

fn playing(before: &str, data: &str, after: &str) -> Console {
    Console::new(assemble(&format!(
        "{before}
        lea 0xe840c0,a0\nmove.b #0xff,(a0)\nmove.b #0x80,4(a0)\nmove.b #0x32,5(a0)\nmove.b #4,6(a0)
        move.w #9f-8f,0xa(a0)\nmove.l #8f,0xc(a0)\nmove.l #0xe92003,0x14(a0)
        move.b #0x80,7(a0)\nmove.b #2,0xe92001
        7: btst #3,(a0)\nbne 7b\n{after}\n6: stop #0x2700\nbra 6b\n8: {data}\n9:"
    )))
}

fn sound(console: &mut Console, frames: usize) -> Vec<Sample> {
    let mut sound = Vec::new();
    for _ in 0..frames {
        console.run_frame().unwrap();
        sound.extend(console.samples());
    }
    assert_eq!(sound.len() as u64, console.clock() / 160);
    sound
}

/// Each level, and how many samples it lasts, from the first that is not silence.
fn levels(sound: &[Sample]) -> Vec<(Sample, usize)> {
    let runs = sound.chunk_by(|a, b| a == b).skip(1);
    runs.map(|run| (run[0], run.len())).collect()
}

const SLOW: &str = "move.b #0x1b,0xe90001\nmove.b #0x80,0xe90003\n";

#[test]
fn the_ppi_and_the_ym2151_choose_among_five_rates() {
    for (clock, port_c, samples) in [
        ("", 0, 8),
        ("", 4, 6),
        ("", 8, 4),
        (SLOW, 0, 16),
        (SLOW, 4, 12),
        (SLOW, 8, 8),
    ] {
        let mut console = playing(&format!("{clock}move.b #{port_c},0xe9a005"), RIPPLE, "");
        let expected = [32, 64, 32, 0].map(|level| ([level; 2], samples));
        assert_eq!(levels(&sound(&mut console, 7))[..396], expected.repeat(99));
    }
}

#[test]
fn the_ppi_mutes_each_side() {
    for (before, first) in [
        ("move.b #1,0xe9a005", [0, 32]),
        ("move.b #3,0xe9a007", [32, 0]),
    ] {
        assert_eq!(
            levels(&sound(&mut playing(before, RIPPLE, ""), 1))[0].0,
            first
        );
    }
}

#[test]
fn the_low_nibble_is_first_and_the_last_byte_repeats_until_it_is_stopped() {
    let heard = |after| levels(&sound(&mut playing("", ".byte 0x17, 0x00", after), 1));
    let left: Vec<_> = heard("").iter().map(|(level, _)| level[0] / 16).collect();
    assert_eq!(left[..8], [30, 42, 45, 48, 51, 53, 55, 57]);
    assert_eq!(
        heard("move.w #999,d0\n1: dbra d0,1b\nmove.b #1,0xe92001")
            .last()
            .unwrap()
            .0,
        [0, 0]
    );
}

#[test]
fn it_is_added_to_the_fm_sound() {
    let note: String = [(0x20, 0xc7), (0x28, 0x48), (0x80, 0x1f), (0x08, 0x08)]
        .map(|(register, value)| format!("move.b #{register},0xe90001\nmove.b #{value},0xe90003\n"))
        .concat();
    let heard = |before: String| sound(&mut playing(&before, RIPPLE, ""), 2);
    let both = heard(format!("{note}move.b #0,0xe9a005"));
    let fm = heard(format!("{note}move.b #3,0xe9a005"));
    let adpcm = heard(format!("{}move.b #0,0xe9a005", note.replace("#199", "#7")));
    assert!(fm.iter().any(|it| it[0] > 8000) && adpcm.contains(&[64; 2]));
    assert!((both.iter().zip(fm).zip(adpcm)).all(|((sum, a), b)| sum[0] == a[0] + b[0]));
}

#[test]
fn stepping_and_snapshots_change_no_sample() {
    let start = || playing("move.b #4,0xe9a005", RIPPLE, "move.b #1,0xe92001");
    let (mut whole, mut stepped) = (start(), start());
    for _ in 0..4 {
        whole.run_frame().unwrap();
        while stepped.step().unwrap() != Progress::FrameEnded {}
        assert_eq!(whole.samples(), stepped.samples());
        assert!(whole.snapshot() == stepped.snapshot());
        stepped = Console::from_snapshot(&stepped.snapshot()).unwrap();
    }
}

#[test]
fn the_status_says_whether_it_plays() {
    let show = "move.b 0xe92001,d0\nmove.l d0,0xec0000";
    let source = format!("{show}\nmove.b #2,0xe92001\n{show}\nmove.b #3,0xe92001\n{show}\nrts");
    assert_eq!(traces_of(assemble(&source)), [0x80, 0, 0x80]);
}

#[test]
fn recording_fills_memory_with_silence() {
    let source = "lea 0xe840c0,a0\nmove.w #0x80b2,4(a0)\nmove.b #4,6(a0)\nmove.w #3,0xa(a0)
        move.l #0x8000,0xc(a0)\nmove.l #0xe92003,0x14(a0)\nmove.b #0x80,7(a0)\nmove.b #4,0xe92001
        1: btst #3,(a0)\nbne 1b\nmove.l 0x8000,0xec0000\nrts";
    assert_eq!(traces_of(assemble(source)), [0x0808_0800]);
}

#[test]
fn a_released_state_goes_on_without_either_chip_as_it_was_recorded() {
    let mut console = sections::as_first_release(&playing("", RIPPLE, ""));
    assert!(sound(&mut console, 2).iter().all(|it| *it == [0, 0]));
    assert_eq!(console.peek_word(0xe8_40c4), Some(0xff00));
}
