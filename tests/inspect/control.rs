//! Breakpoints, steps and edits, on a console with no window.

use x4k_console::{Console, Input, Pad};
use x4k_inspect::registers::{self, HRL_PORT};
use x4k_inspect::{Breakpoint, Edits, Halt, Place, RunControl, Setting, Step};
use x4k_tests::{assemble, compile, rom};

const COUNTING: &str = "#![no_std]
use x4k_sdk::prelude::*;
pub fn main() {
    let mut count = 0i16;
    loop {
        count = count.wrapping_add(1);
        Page::new(0).layer().scroll_now(count, 0);
        frame::present();
    }
}";
/// A red screen. Each frame it counts at `$6000`, and writes the count to R10.
const RED_COUNTER: &str = "move.w #0x20,0xe82600\nmove.w #0x07c0,0xe82200
    1: btst #4,0xe88001\nbeq 1b\n2: btst #4,0xe88001\nbne 2b
    addq.l #1,d0\nmove.w d0,0x6000\nmove.w d0,0xe80014\nbra 1b";

fn observed(cartridge: x4k_cart::Cartridge) -> Console {
    let mut console = Console::new(cartridge);
    console.observe(true);
    console
}

fn halt(control: &mut RunControl, console: &mut Console) -> Halt {
    let halt = (0..20).find_map(|_| control.run(console).unwrap());
    halt.expect("it halts within 20 frames")
}

fn run_to(breakpoint: Breakpoint, console: &mut Console) {
    let mut control = RunControl::default();
    control.toggle(breakpoint.clone());
    assert_eq!(halt(&mut control, console), Halt::Hit(breakpoint));
}

fn step(step: Step, console: &mut Console) {
    let mut control = RunControl::default();
    control.begin_step(step, console);
    assert_eq!(halt(&mut control, console), Halt::Stepped);
}

#[test]
fn breakpoints_halt_where_they_say() {
    let mut console = observed(assemble(RED_COUNTER));
    run_to(Breakpoint::Address(0x2008), &mut console);
    assert_eq!(console.cpu().pc, 0x2008);
    for frame in 1..4 {
        run_to(Breakpoint::Write(0x6000), &mut console);
        let scroll = |console: &Console| console.chips().video.crtc().register(10);
        assert_eq!(
            (console.peek_word(0x6000), scroll(&console)),
            (Some(frame), frame - 1)
        );
        run_to(Breakpoint::Write(0xE8_0014), &mut console);
        assert_eq!(scroll(&console), frame);
    }
    for line in [0, 300, 567] {
        run_to(Breakpoint::ScanLine(line), &mut console);
        assert_eq!(console.beam().line, line);
    }
}

#[test]
fn the_beam_moves_on_while_the_video_chips_are_left_alone() {
    let mut console = observed(assemble("1: move.b #0,0xe9a005\nbra 1b"));
    console.run_frame().unwrap();
    let (start, timing) = (console.clock(), console.chips().video.timing());
    // A frame ends as line 552 does.
    let line_at = |clock: u64| (553.0 + (clock - start) as f64 / timing.line_clocks()) % 568.0;
    console.run_to(start + 100_000).unwrap();
    let events = console
        .events()
        .iter()
        .filter(|event| event.clock > start + 10_000);
    let places = events.map(|event| (event.clock, event.beam));
    for (clock, beam) in places.chain([(console.clock(), console.beam())]) {
        assert!(
            (f64::from(beam.line) - line_at(clock)).abs() < 1.5,
            "{beam:?} at {clock}"
        );
    }
}

#[test]
fn steps_go_by_source_line_scan_line_and_frame_even_while_the_cpu_sleeps() {
    let mut console = observed(compile(COUNTING));
    let files = &console.cartridge().debug.sources.files;
    let file = files
        .iter()
        .find(|file| !file.is_library)
        .unwrap()
        .path
        .clone();
    let line_of = |console: &Console| Place::running(console).unwrap().line;
    run_to(Breakpoint::Source { file, line: 7 }, &mut console);
    assert_eq!(line_of(&console), Some(7));
    let (pc, clock) = (console.cpu().pc, console.clock());
    step(Step::Instruction, &mut console);
    assert!(console.cpu().pc != pc && console.clock() - clock < 50);
    step(Step::SourceLine, &mut console);
    assert!(matches!(line_of(&console), Some(5 | 6 | 8)));

    run_to(Breakpoint::ScanLine(300), &mut console);
    step(Step::ScanLine, &mut console);
    assert_eq!(console.beam().line, 301);
    let frame = console.frame();
    step(Step::Frame, &mut console);
    assert_eq!(console.frame(), frame + 1);
}

#[test]
fn halting_never_changes_a_frame_or_a_sample() {
    let (mut plain, mut halted) = (Console::new(rom("tsh")), observed(rom("tsh")));
    let mut control = RunControl::default();
    control.toggle(Breakpoint::ScanLine(100));
    control.toggle(Breakpoint::Write(registers::FM_DATA_PORT));
    control.toggle(Breakpoint::Write(0x6000));
    let mut steps = [
        Step::Instruction,
        Step::ScanLine,
        Step::SourceLine,
        Step::Frame,
    ]
    .into_iter()
    .cycle();
    for frame in 0..90 {
        let input = Input::pad(if frame % 20 > 9 {
            Pad::START | Pad::A
        } else {
            Pad::empty()
        });
        plain.input(input);
        halted.input(input);
        plain.run_frame().unwrap();
        while halted.frame() == frame {
            control.begin_step(steps.next().unwrap(), &halted);
            control.run(&mut halted).unwrap();
        }
        assert!(
            plain.picture().pixels() == halted.picture().pixels(),
            "frame {frame}"
        );
        assert!(plain.samples() == halted.samples(), "frame {frame}");
    }
    assert!(plain.snapshot() == halted.snapshot());
}

#[test]
fn every_crtc_register_can_be_edited_and_reverted() {
    let mut console = Console::new(assemble(RED_COUNTER));
    let (before, mut edits) = (registers::crtc(&console), Edits::default());
    for (index, register) in before.iter().enumerate() {
        let value = register.value ^ 1;
        edits
            .set(&mut console, Setting::from(register), value)
            .unwrap();
        let is_port = register.name == "operation";
        assert!(
            is_port || registers::crtc(&console)[index].value == value,
            "{}",
            register.name
        );
    }
    assert_eq!(edits.original(HRL_PORT), Some(1));
    edits.revert_all(&mut console).unwrap();
    assert_eq!(registers::crtc(&console), before);
}
