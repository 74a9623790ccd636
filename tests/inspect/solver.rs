//! What the solver claims is held against the hardware's formulas and against the console.

use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use x4k_cart::{Cartridge, Effort, Program};
use x4k_console::Console;
use x4k_console::video::{CPU_HZ, Timing};
use x4k_inspect::mode::{
    Language, Limit, Listing, Monitor, Request, Step, decode, solve, sprite_mode_for, steps_between,
};
use x4k_tests::Play;

use crate::build;

fn request(width: u32, height: u32, khz: f64) -> Request {
    Request {
        khz: Some(khz),
        ..Request::new(width, height)
    }
}

#[test]
fn the_standard_sizes_get_their_standard_registers() {
    let cases = [
        (
            Request::new(384, 256),
            [69, 6, 11, 59, 567, 5, 40, 552, 27],
            0x11,
            true,
        ),
        (
            Request::new(256, 256),
            [45, 4, 6, 38, 567, 5, 40, 552, 27],
            0x10,
            false,
        ),
        (
            Request::new(512, 512),
            [91, 9, 17, 81, 567, 5, 40, 552, 27],
            0x15,
            false,
        ),
        (
            Request::new(768, 512),
            [137, 14, 28, 124, 567, 5, 40, 552, 27],
            0x16,
            false,
        ),
        (
            request(256, 240, 15.0),
            [37, 1, 0, 32, 259, 2, 16, 256, 36],
            0x00,
            false,
        ),
        (
            Request::new(1024, 424),
            [175, 15, 31, 159, 464, 7, 32, 456, 27],
            0x16,
            false,
        ),
    ];
    let standard = cases.map(|(_, registers, r20, hrl)| Timing::new(registers, r20, hrl));
    assert_eq!(
        cases.map(|(request, ..)| solve(request).unwrap()[0]),
        standard
    );
}

#[test]
fn an_impossible_request_names_its_limit_and_the_nearest() {
    let television = Monitor::Television;
    let cases = [
        (
            Request::new(386, 256),
            Limit::WholeColumns,
            Request::new(384, 256),
        ),
        (Request::new(0, 256), Limit::Empty, Request::new(8, 256)),
        (
            request(384, 256, 48.0),
            Limit::LineRate,
            request(384, 256, 35.0),
        ),
        (
            request(1024, 480, 31.0),
            Limit::Width {
                monitor: Monitor::High,
                most: 944,
            },
            request(944, 480, 31.0),
        ),
        (
            request(512, 800, 15.0),
            Limit::Height {
                monitor: television,
                most: 638,
            },
            request(512, 638, 15.0),
        ),
        (
            request(512, 479, 15.0),
            Limit::EvenHeight,
            request(512, 478, 15.0),
        ),
        (
            Request {
                hz: Some(120.0),
                ..request(256, 200, 15.0)
            },
            Limit::FieldRate(television),
            Request {
                hz: Some(65.0),
                ..request(256, 200, 15.0)
            },
        ),
    ];
    for (asked, limit, nearest) in cases {
        let impossible = solve(asked).unwrap_err();
        assert_eq!(
            (impossible.limits, impossible.nearest),
            (vec![limit], nearest)
        );
    }
}

#[test]
fn the_modes_of_real_programs_have_a_monitor_and_no_error() {
    for row in include_str!("../../core/video/tests/crtc-modes.csv")
        .lines()
        .skip(1)
    {
        let fields: Vec<u16> = row
            .split(',')
            .skip(1)
            .take(11)
            .map(|field| field.parse().unwrap())
            .collect();
        let decoded = decode(&Timing::new(
            fields[..9].try_into().unwrap(),
            fields[9],
            fields[10] == 1,
        ));
        assert!(decoded.monitor.is_some(), "{row}");
        assert!(
            decoded
                .findings
                .iter()
                .all(|finding| finding.severity.to_string() == "warning"),
            "{row}"
        );
    }
}

/// Machine code that makes the writes, then sleeps.
fn program_of(steps: &[Step]) -> Cartridge {
    const MOVE_BYTE: u16 = 0x13FC;
    const MOVE_WORD: u16 = 0x33FC;
    const STOP: [u16; 2] = [0x4E72, 0x2700];
    let write =
        |opcode, address: u32, value| [opcode, value, (address >> 16) as u16, address as u16];
    let writes = steps.iter().filter_map(|step| match *step {
        Step::Word { address, value, .. } => Some(write(MOVE_WORD, address, value)),
        Step::Byte { address, value, .. } => Some(write(MOVE_BYTE, address, value.into())),
        Step::Pause { .. } => None,
    });
    let code = writes
        .flatten()
        .chain(STOP)
        .flat_map(u16::to_be_bytes)
        .collect();
    Cartridge::new("mode", Program::pack(code, Effort::Quick).unwrap())
}

/// Counts pixels and clocks, and compares them with what `decode` says.
fn assert_gives_what_it_claims(cartridge: Cartridge, timing: &Timing) {
    let claimed = decode(timing);
    let mut console = Console::new(cartridge);
    console.wait(2);
    let start = console.clock();
    console.wait(2);
    let hz = (2 * CPU_HZ) as f64 / (console.clock() - start) as f64;
    assert!((hz - claimed.v_hz).abs() < 0.01, "{timing} runs at {hz} Hz");
    let picture = console.picture();
    assert_eq!(
        (picture.width() as u32, picture.height() as u32),
        (claimed.width, claimed.height)
    );
    let video = &console.chips().video;
    assert_eq!(video.timing(), *timing);
    assert!(
        claimed
            .sprite_mode
            .is_none_or(|mode| mode == video.sprites().mode())
    );
}

fn any_request() -> impl Strategy<Value = Request> {
    let width = prop_oneof![8 => (1..=128u32).prop_map(|columns| columns * 8), 1 => 0..2000u32, 1 => any::<u32>()];
    let khz = prop_oneof![Just(15.0), Just(24.0), Just(31.0), Just(35.0), 10.0..40.0];
    (width, 0..1100u32, option::of(khz), option::of(45.0..75.0)).prop_map(
        |(width, height, khz, hz)| Request {
            width,
            height,
            khz,
            hz,
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1995), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_solution_is_sane_and_gives_its_size_and_rate_on_the_console(asked in any_request()) {
        let request = solve(asked).map_or_else(|impossible| impossible.nearest, |_| asked);
        prop_assert!(solve(asked).err().is_none_or(|impossible| !impossible.limits.is_empty()));
        for timing in solve(request).unwrap() {
            let decoded = decode(&timing);
            prop_assert_eq!((decoded.width, decoded.height), (request.width, request.height));
            prop_assert_eq!(decoded.findings, []);
            prop_assert!(request.khz.is_none_or(|khz| Monitor::for_khz(khz) == decoded.monitor));
            prop_assert!(request.hz.is_none_or(|hz| (decoded.v_hz / hz - 1.0).abs() < 0.005));
            assert_gives_what_it_claims(program_of(&steps_between(&Timing::DEFAULT, &timing)), &timing);
        }
    }

    #[test]
    fn the_line_rate_never_overshoots_during_a_change(from in any_request(), to in any_request()) {
        let best = |request| solve(request).or_else(|impossible| solve(impossible.nearest)).unwrap()[0];
        let (from, to) = (best(from), best(to));
        let mut console = Console::new(program_of(&steps_between(&Timing::DEFAULT, &from)));
        console.wait(1);
        for step in steps_between(&from, &to) {
            match step {
                Step::Word { address, value, .. } => console.poke_word(address, value).unwrap(),
                Step::Byte { address, value, .. } => console.poke(address, value).unwrap(),
                Step::Pause { .. } => {}
            }
            prop_assert!(console.chips().video.timing().h_khz() <= from.h_khz().max(to.h_khz()));
        }
        prop_assert_eq!(console.chips().video.timing(), to);
    }
}

fn listing(language: Language) -> (String, Timing) {
    let to = solve(request(320, 224, 15.0)).unwrap()[0];
    assert!(sprite_mode_for(&to).is_some());
    (
        Listing {
            from: Timing::DEFAULT,
            to,
            language,
        }
        .to_string(),
        to,
    )
}

#[test]
fn the_c_listing_sets_the_mode() {
    let (function, timing) = listing(Language::C);
    let source =
        format!("#include \"scene.h\"\n{function}static void scene(void) {{ set_mode(); }}");
    assert_gives_what_it_claims(build("mode.c", &source, &["-Werror"]), &timing);
}

#[test]
fn the_assembly_listing_sets_the_mode() {
    let (function, timing) = listing(Language::Assembly);
    let source = format!(" xdef _start\n_start:\n bsr.s set_mode\nrest:\n bra.s rest\n{function}");
    assert_gives_what_it_claims(build("mode.s", &source, &["-Wa,--mri"]), &timing);
}

#[test]
fn the_rust_listings_set_the_mode() {
    for (language, call) in [
        (Language::Rust, "unsafe { set_mode() }"),
        (Language::Sdk, "set_mode()"),
    ] {
        let (function, timing) = listing(language);
        let source = format!("#![no_std]\n{function}pub fn main() {{ {call}; loop {{}} }}");
        assert_gives_what_it_claims(x4k_tests::compile(&source), &timing);
    }
}
