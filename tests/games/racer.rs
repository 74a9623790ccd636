//! The road racer of games/examples, driven by looking at the screen.

use x4k_console::{Console, Input, Pad};
use x4k_inspect::Doctor;
use x4k_tests::{Play, compile_project, project};

use crate::{keep_picture, records, wait_until};

const DROPPED_FRAMES: u32 = 0x302;
/// The distance from the start to the first checkpoint.
const CHECKPOINT_METRES: u32 = 1024;

/// The mean X of the asphalt on a row.
fn road_at(console: &Console, y: usize) -> Option<usize> {
    let is_asphalt = |&x: &usize| {
        let [_, red, green, blue] = console.pixel(x, y).to_be_bytes();
        (0x38..0x58).contains(&green) && (green..blue).contains(&red) && blue < 0x78
    };
    let dots = Vec::from_iter((0..384).filter(is_asphalt));
    (dots.len() > 8).then(|| dots.iter().sum::<usize>() / dots.len())
}

fn has_ink(console: &Console, y: usize, is_ink: impl Fn([u8; 4]) -> bool) -> bool {
    (130..250)
        .filter(|&x| is_ink(console.pixel(x, y).to_be_bytes()))
        .count()
        > 50
}

fn says_time_up(console: &Console) -> bool {
    has_ink(console, 165, |[_, red, green, blue]| {
        red & green & blue == 0xFF
    })
}

fn start_race() -> Console {
    let mut console = Console::new(compile_project(&project("games/examples/racer/main.rs")));
    console.wait(200);
    keep_picture(&console, "racer-title");
    console.play("tap a\nwait 160");
    console
}

#[test]
fn a_driver_who_follows_the_road_wins_time_with_no_frame_or_row_missed() {
    let (mut console, mut doctor) = (start_race(), Doctor::default());
    console.observe(true);
    let dropped = console.peek_word(DROPPED_FRAMES);
    let (mut leftmost, mut rightmost, mut loudest) = (192, 192, 0);
    for _ in 0..1700 {
        let road = road_at(&console, 195).expect("the road is in sight");
        let mut pad = Pad::A;
        pad.set(Pad::LEFT, road < 186);
        pad.set(Pad::RIGHT, road > 198);
        console.input(Input::pad(pad));
        console.run_frame().unwrap();
        doctor.examine(&console);
        assert!(!doctor.is_present(x4k_inspect::Code::RasterRowsMissed));
        let far = road_at(&console, 172).unwrap_or(192);
        (leftmost, rightmost) = (leftmost.min(far), rightmost.max(far));
        loudest = console
            .samples()
            .iter()
            .fold(loudest, |most, sample| most.max(sample[0]));
        // The first 20 seconds are up after 1100 frames.
        assert!(!says_time_up(&console));
    }
    keep_picture(&console, "racer");
    assert_eq!(console.peek_word(DROPPED_FRAMES), dropped);
    assert_eq!(doctor.verdict(), []);
    assert!(
        leftmost < 150 && rightmost > 234,
        "bends: {leftmost}, {rightmost}"
    );
    assert!(loudest > 2000);

    console.input(Input::pad(Pad::empty()));
    wait_until(&mut console, 2000, says_time_up);
    assert!(records::<1>(&console)[0] > CHECKPOINT_METRES);
}

#[test]
fn a_driver_who_leaves_the_road_runs_out_of_time() {
    let mut console = start_race();
    console.input(Input::pad(Pad::A | Pad::LEFT));
    wait_until(&mut console, 1300, says_time_up);
    assert!((100..CHECKPOINT_METRES).contains(&records::<1>(&console)[0]));
}
