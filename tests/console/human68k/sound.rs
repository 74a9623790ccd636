use x4k_console::{CLOCK_HZ, Console, SAMPLE_RATE};
use x4k_tests::Play;
use x4k_tests::human68k::Argument::{Text, Word};
use x4k_tests::human68k::Caller;

use super::BUFFER;

/// Of the left side.
fn record(console: &mut Console, seconds: f64) -> Vec<i16> {
    let mut sound = Vec::new();
    while (sound.len() as f64) < seconds * SAMPLE_RATE as f64 {
        console.run_frame().unwrap();
        sound.extend(console.samples().iter().map(|sample| sample[0]));
    }
    sound
}

fn rising_edges(sound: &[i16]) -> usize {
    sound
        .windows(2)
        .filter(|pair| pair[0] < 0 && pair[1] >= 0)
        .count()
}

#[test]
fn adpcm_plays_for_as_long_as_its_rate_says() {
    let [high, low] = [(BUFFER >> 16) as i32, 0x100];
    let array = [high, low, 1000, high, low, 953];
    let linked = [high, low, 1000, high, 10, high, low, 953, 0, 0];
    for (number, registers, record, state, hundredths) in [
        (0x60, [0x403, 1953], &[][..], 0x02, 25),
        (0x60, [0x003, 1953], &[], 0x02, 100),
        (0x62, [0x203, 2], &array, 0x12, 50),
        (0x64, [0x403, 0], &linked, 0x22, 25),
    ] {
        let mut caller = Caller::new(&[]);
        caller
            .console
            .load(BUFFER + 0x100, &[0x77, 0xff].repeat(1000));
        caller.iocs_with(number, &registers, record);
        let start = caller.console.clock();
        caller.console.wait(3);
        assert!(
            caller
                .console
                .samples()
                .iter()
                .any(|it| it[0] != 0 && it[1] != 0)
        );
        assert_eq!(caller.iocs(0x66, &[]), state);
        while caller.iocs(0x66, &[]) != 0 {}
        assert_eq!(
            ((caller.console.clock() - start) * 200 / CLOCK_HZ).div_ceil(2),
            hundredths
        );
    }
}

#[test]
fn dma_copies_more_than_a_channel_can_count() {
    let mut caller = Caller::new(&[]);
    let bytes: Vec<u8> = (0..0x1_2345u32).map(|at| (at % 251) as u8).collect();
    caller.console.load(0x6_0000, &bytes);
    caller.console.cpu_mut().a[1..3].copy_from_slice(&[0x8_0000, 0x6_0000]);
    caller.iocs(0x8a, &[0x85, bytes.len() as i32]);
    while caller.iocs(0x8d, &[]) != 0 {}
    assert!(caller.bytes(0x8_0000, 0x1_2346) == [bytes, vec![0]].concat());
}

#[test]
fn opmdrv_plays_mml_at_pitch_and_in_time() {
    let mut caller = Caller::new(&[]);
    let operator = |level| format!("31,0,0,15,0,{level},0,1,0,0,0");
    let sine = format!(
        "(v9,0,7,15,0,0,0,0,0,0,0,3,0,{0},{0},{0},{1})",
        operator(127),
        operator(0)
    );
    let music =
        format!("(i){sine}(m1,99)(a2,1)(o120) / comment\r\n(t1)@9v13 |:a|1<a>:||2{{rr}}4 e");
    assert_eq!(caller.dos(0x3d, &[Text(b"OPM"), Word(1)]), 5);
    caller.dos(0x1e, &[Text(music.as_bytes()), Word(5)]);
    assert_eq!(
        caller.console.peek(0x10c),
        Some(0x43),
        "the interrupt is still free"
    );
    assert_eq!(caller.iocs(0xf0, &[8, 0]), 0);
    let sound = record(&mut caller.console, 2.4);
    assert_eq!(caller.iocs(0xf0, &[9, 0]), 2);
    // The middle quarter of a second of each beat.
    let beats = sound.chunks(SAMPLE_RATE as usize / 2);
    let pitches =
        beats.map(|beat| 4 * rising_edges(&beat[7_000..7_000 + SAMPLE_RATE as usize / 4]));
    for (found, wanted) in pitches.zip([440, 880, 440, 0, 330]) {
        assert!(found.abs_diff(wanted) <= 4, "{found} Hz for {wanted}");
    }
    caller.console.wait(15);
    assert_eq!((caller.iocs(0xf0, &[9, 0]), caller.warnings()), (0, vec![]));
}
