//! The core, loaded as a shared library and driven through libretro's C interface.

mod frontend;

use frontend::{ANALOG, Core, JOYPAD, MOUSE, POINTER};
use x4k_console::{Cartridge, Console, Input, Pad, Setup, Snapshot};
use x4k_tests::{compile, rom};

const BUTTON_B: u32 = 0;
const BUTTON_RIGHT: u32 = 7;
const LEFT_SHIFT: u32 = 304;
const RIGHT_SHIFT: u32 = 303;

fn program(body: &str) -> Cartridge {
    compile(&format!(
        "#![no_std] use x4k_sdk::prelude::*; pub fn main() {{ {body} }}"
    ))
}

fn playing(cartridge: &Cartridge) -> Core {
    let core = Core::start();
    assert!(core.load(&cartridge.to_bytes()));
    core
}

/// The core's console, read from a state as docs/retroarch.md lays it out.
fn twin(core: &Core, cartridge: &Cartridge) -> Console {
    let state = core.save_state();
    let number = |at: usize| u32::from_be_bytes(state[at..at + 4].try_into().unwrap()) as usize;
    let snapshot = Snapshot {
        cartridge: cartridge.clone().into(),
        firmware: Setup::default().firmware,
        machine: state[28 + number(20)..][..number(24)].to_vec(),
    };
    Console::from_snapshot(&snapshot).unwrap()
}

/// A core whose program shows a number by keeping it as its first record.
struct Probe(Core, Cartridge);

impl Probe {
    fn of(number: &str) -> Self {
        let cartridge = program(&format!(
            "let mut kept = 0u32; loop {{ frame::present(); Record::new(0).set({number}); }}"
        ));
        Self(playing(&cartridge), program("trace(Record::new(0).get());"))
    }

    /// What the frontend's save RAM holds once the input has had time to arrive.
    fn read(&mut self) -> u32 {
        self.0.run(12);
        let setup = Setup {
            save_ram: self.0.save_ram().to_vec(),
            ..Setup::default()
        };
        let (_, output) =
            x4k_tests::Play::run_to_end(&mut Console::with_setup(self.1.clone(), setup));
        u32::from_str_radix(output.trim(), 16).unwrap()
    }
}

#[test]
fn every_function_of_the_interface_is_exported() {
    let core = Core::start();
    let names =
        "api_version cheat_reset cheat_set deinit get_memory_data get_memory_size get_region
        get_system_av_info get_system_info init load_game load_game_special reset run serialize
        serialize_size set_audio_sample set_audio_sample_batch set_controller_port_device
        set_environment set_input_poll set_input_state set_video_refresh unload_game unserialize";
    for name in names.split_whitespace() {
        assert!(core.exports(&format!("retro_{name}")), "{name}");
    }
}

#[test]
fn a_game_gives_the_consoles_own_frames_and_samples() {
    let cartridge = rom("tsh");
    let core = playing(&cartridge);
    let setup = Setup {
        seed: twin(&core, &cartridge).seed(),
        ..Setup::default()
    };
    let mut console = Console::with_setup(cartridge, setup);
    let mut was_heard = false;
    for frame in 0..300 {
        let is_firing = frame % 100 > 80;
        core.set_input(0, JOYPAD, BUTTON_B, is_firing.into());
        console.input(Input::pad(if is_firing { Pad::A } else { Pad::empty() }));
        core.run(1);
        console.run_frame().unwrap();
        core.seen(|seen| {
            assert!(seen.pixels == console.picture().pixels(), "frame {frame}");
            assert!(seen.samples == console.samples(), "frame {frame}");
            was_heard |= seen.samples.iter().any(|sample| *sample != [0, 0]);
        });
    }
    assert!(was_heard);
}

#[test]
fn each_button_and_the_stick_reach_their_own_pad() {
    let cartridge = program("loop { frame::present(); }");
    let core = playing(&cartridge);
    let (a, b) = (Pad::A, Pad::B);
    let by_id = [
        a,
        b,
        Pad::SELECT,
        Pad::START,
        Pad::UP,
        Pad::DOWN,
        Pad::LEFT,
        Pad::RIGHT,
        b,
        a,
    ];
    let buttons = (0..).zip(by_id).map(|(id, pad)| (JOYPAD, id, 1, pad));
    let stick = [
        (ANALOG, 0, -30_000, Pad::LEFT),
        (ANALOG, 1, 30_000, Pad::DOWN),
        (ANALOG, 1, 5000, Pad::empty()),
    ];
    for (device, id, value, pad) in buttons.chain(stick) {
        for port in [0, 1] {
            core.set_input(port, device, id, value);
            core.run(1);
            let mut expected = [Pad::empty(); 2];
            expected[port as usize] = pad;
            assert_eq!(twin(&core, &cartridge).chips().joysticks.pads, expected);
            core.set_input(port, device, id, 0);
        }
    }
    assert!(core.seen(|seen| seen.named_buttons.contains(&(1, BUTTON_B, "A".into()))));
}

#[test]
fn keys_type_even_when_tapped_between_frames() {
    let mut probe = Probe::of(
        "{ if keys::typed() != 0 { kept = kept << 8 | u32::from(keys::typed()); } kept }",
    );
    let mut tap = |code: u32, before: &[(u32, bool)]| {
        let changes = before.iter().copied().chain([(code, true), (code, false)]);
        changes.for_each(|(code, down)| probe.0.key(code, down));
        probe.read()
    };
    tap('x'.into(), &[]);
    tap(260, &[]);
    // One Shift is still down.
    tap(
        'k'.into(),
        &[(LEFT_SHIFT, true), (RIGHT_SHIFT, true), (LEFT_SHIFT, false)],
    );
    let typed = tap(' '.into(), &[(RIGHT_SHIFT, false), (0, true), (9999, true)]);
    assert_eq!(&typed.to_be_bytes(), b"x4K ");
}

#[test]
fn a_key_that_was_held_in_a_state_does_not_stick() {
    let mut probe = Probe::of("keys::held(Key::Q).into()");
    probe.0.key('q'.into(), true);
    assert_eq!(probe.read(), 1);
    let state = probe.0.save_state();
    probe.0.key('q'.into(), false);
    assert_eq!(probe.read(), 0);
    assert!(probe.0.load_state(&state));
    assert_eq!(probe.read(), 0);
}

#[test]
fn the_mouse_follows_a_pointer_or_else_movement() {
    let mut probe = Probe::of(
        "mouse::x() as u32 * 100_000 + mouse::y() as u32 * 100
            + u32::from(mouse::held(mouse::Button::Left)) * 10 + u32::from(mouse::held(mouse::Button::Right))",
    );
    let mut after = |inputs: &[(u32, u32, i16)]| {
        inputs
            .iter()
            .for_each(|&(device, id, value)| probe.0.set_input(0, device, id, value));
        let number = probe.read();
        (number / 100_000, number / 100 % 1000, number % 100)
    };
    assert_eq!(
        after(&[(POINTER, 0, -0x4000), (POINTER, 1, 0x4000), (MOUSE, 3, 1)]),
        (96, 192, 1)
    );
    assert_eq!(
        after(&[(POINTER, 0, 0x7fff), (POINTER, 2, 1), (MOUSE, 3, 0)]),
        (383, 192, 10)
    );
    assert_eq!(
        after(&[(POINTER, 0, 0), (POINTER, 1, 0), (POINTER, 2, 0)]),
        (383, 192, 0)
    );
    assert_eq!(
        after(&[(MOUSE, 0, -1000), (MOUSE, 1, 1000), (MOUSE, 2, 1)]),
        (0, 255, 10)
    );
}

#[test]
fn records_outlive_a_reset_a_new_session_and_an_older_state() {
    const COUNT_RUNS_AND_PRESSES: &str = "{
        let is_new = kept == 0; kept = 1;
        Record::new(0).get() + 100 * u32::from(is_new) + u32::from(pad::pressed(Buttons::RIGHT)) }";
    let mut probe = Probe::of(COUNT_RUNS_AND_PRESSES);
    assert_eq!(probe.read(), 100);
    probe.0.reset();
    assert_eq!(probe.read(), 200);
    let file = probe.0.save_ram().to_vec();
    assert_eq!(file.len(), 16 << 10);
    drop(probe);

    let mut probe = Probe::of(COUNT_RUNS_AND_PRESSES);
    assert!(probe.0.save_ram().iter().all(|byte| *byte == 0));
    probe.0.save_ram().copy_from_slice(&file);
    assert_eq!(probe.read(), 300);
    let older = probe.0.save_state();
    probe.0.set_input(0, JOYPAD, BUTTON_RIGHT, 1);
    assert_eq!(probe.read(), 301);
    probe.0.set_input(0, JOYPAD, BUTTON_RIGHT, 0);
    assert!(probe.0.load_state(&older));
    assert_eq!(probe.read(), 301);
}

#[test]
fn a_state_goes_on_identically_in_another_session() {
    let output = |core: &Core| {
        core.run(60);
        (
            core.seen(|seen| (seen.pixels.clone(), seen.samples.clone())),
            core.save_state(),
        )
    };
    let core = playing(&rom("rensa"));
    core.run(100);
    let state = core.save_state();
    let expected = output(&core);
    drop(core);
    let core = playing(&rom("rensa"));
    assert!(core.load_state(&state));
    assert!(output(&core) == expected);
}

#[test]
fn a_state_keeps_its_size_when_all_memory_is_in_use() {
    let cartridge = x4k_tests::assemble(
        "lea 0x6000,a0
        1: move.b #1,(a0); lea 256(a0),a0; cmp.l #0x1b0000,a0; bcs 1b
        lea 0x1c0000,a0
        2: move.b #1,(a0); lea 256(a0),a0; cmp.l #0x200000,a0; bcs 2b
        3: bra 3b",
    );
    let core = Core::start();
    let size = core.state_size();
    assert!(core.load(&cartridge.to_bytes()));
    core.run(10);
    assert_eq!(twin(&core, &cartridge).peek(0x1f_ff00), Some(1));
    assert_eq!(core.state_size(), size);
    // Room is left for more chips and a larger firmware.
    let used = core
        .save_state()
        .iter()
        .rposition(|byte| *byte != 0)
        .unwrap();
    assert!(used + (256 << 10) < size, "{used} bytes");
    assert!(!core.save_state_into(&mut vec![0; size - 1]));
}

#[test]
fn a_bad_state_is_refused_with_its_cause_and_changes_nothing() {
    let others = playing(&rom("rensa")).save_state();
    let core = playing(&rom("fifteen"));
    core.run(5);
    let state = core.save_state();
    let changed = |at: usize| {
        let mut state = state.clone();
        state[at] ^= 2;
        state
    };
    for (bad, cause) in [
        (Vec::new(), "not a state"),
        (state[..22].to_vec(), "cut short"),
        (state[..500_000].to_vec(), "cut short"),
        (changed(11), "newer"),
        (changed(500_000), "damaged"),
        (others, "another game"),
    ] {
        assert!(!core.load_state(&bad));
        assert!(
            core.seen(|seen| seen.messages.last().unwrap().contains(cause)),
            "{cause}"
        );
        assert!(core.save_state() == state);
    }
}

#[test]
fn the_frontend_hears_once_of_each_mode_and_rate() {
    let core = playing(&program(
        "for mode in [screen::Mode::Square256x256, screen::Mode::Standard768x512, screen::Mode::Television256x240] {
            frame::wait(20);
            screen::set_mode(mode);
        }
        loop { frame::present(); }",
    ));
    let first = core.av_info();
    assert_eq!(
        (first.geometry.base_width, first.geometry.base_height),
        (384, 256)
    );
    assert_eq!(
        (first.geometry.aspect_ratio, first.timing.sample_rate),
        (1.5, 62_500.0)
    );
    assert!((first.timing.fps - 54.665).abs() < 0.001);
    core.run(150);
    let now = core.av_info();
    core.seen(|seen| {
        let rates: Vec<_> = seen.rates.iter().map(|rate| format!("{rate:.1}")).collect();
        assert_eq!(rates, ["55.5", "61.5"]);
        let mut sizes: Vec<_> = (seen.geometries.iter())
            .map(|it| (it.base_width, it.base_height))
            .collect();
        sizes.dedup();
        assert_eq!(sizes, [(256, 256), (768, 512), (256, 240)]);
        assert!(
            seen.geometries
                .iter()
                .any(|it| it.base_width == 256 && it.aspect_ratio == 1.0)
        );
        assert_eq!(seen.size, (256, 240));
        assert!((seen.samples.len() as f64 - 62_500.0 / now.timing.fps).abs() < 2.0);
    });
}

#[test]
fn a_fault_is_reported_once_and_time_goes_on() {
    let core = playing(&program("frame::wait(2); panic!(\"100%s wrong\");"));
    core.run(10);
    core.seen(|seen| {
        assert!(
            seen.messages.len() == 1 && seen.messages[0].contains("100%s wrong"),
            "{:?}",
            seen.messages
        );
        assert_eq!((seen.size, seen.samples.len()), ((384, 256), 1143));
    });
    core.reset();
    core.run(10);
    assert_eq!(core.seen(|seen| seen.messages.len()), 2);
}

#[test]
fn what_is_no_cartridge_is_refused_with_its_cause() {
    let core = Core::start();
    let file = rom("tsh").to_bytes();
    assert!(
        !core.load_nothing() && !core.load(b"PK\x03\x04") && !core.load(&file[..file.len() / 2])
    );
    core.seen(|seen| {
        assert_eq!(seen.messages.len(), 3);
        assert!(
            seen.messages.iter().all(|text| text.contains("cartridge")),
            "{:?}",
            seen.messages
        );
    });
    core.run(1);
    assert!(!core.load_state(&[0; 64]) && !core.save_state_into(&mut vec![0; core.state_size()]));
}
