//! The live inspector: its run control on a bare console, and its real window.

use image::{Rgb, RgbImage};
use x4k_console::{Console, Input, Pad};
use x4k_inspect::registers::{self, HRL_PORT};
use x4k_inspect::{Breakpoint, Edits, Halt, Place, RunControl, Setting, Step};
use x4k_tests::{assemble, compile, rom};

use crate::Desk;
use crate::screen::{Screen, count};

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
/// A red screen. Each frame it counts at `$6000`, traces the count, and writes it to R10.
const RED_COUNTER: &str = "move.w #0x20,0xe82600\nmove.w #0x07c0,0xe82200
    1: btst #4,0xe88001\nbeq 1b\n2: btst #4,0xe88001\nbne 2b
    addq.l #1,d0\nmove.w d0,0x6000\nmove.l d0,0xec0000\nmove.w d0,0xe80014\nbra 1b";
const RED: Rgb<u8> = Rgb([251, 0, 0]);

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

/// By the lamp on the first button.
fn is_paused(inspector: &RgbImage) -> bool {
    inspector.get_pixel(10, 46)[0] > 200
}

fn visit_every_page(screen: &Screen, name: &str) {
    let mut tabs = screen.look(name);
    for key in "2 3 4 5 6 7 8 9 e c d 1".split(' ') {
        screen.keys(&format!("{key} Down Down"));
        let row = |image: &RgbImage| image.rows().nth(34).unwrap().copied().collect::<Vec<_>>();
        tabs = screen.look_until(&format!("{name} {key}"), |image| row(image) != row(&tabs));
    }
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

#[test]
fn a_run_that_is_inspected_on_every_page_ends_as_one_that_is_not() {
    let desk = Desk::default();
    desk.write("play.txt", "wait 20\ntap start\nhold a for 100000");
    let run = "run tsh --seed 1 --input play.txt";
    let mut screen = Screen::open(&desk, &format!("{run} --inspect --save-state seen.x4s"));
    screen.focus("Inspector");
    screen.keys("n 2 0 0 Return");
    screen.look_until("the scan line is reached", is_paused);
    screen.keys("i l s Delete f b b x space");
    visit_every_page(&screen, "page");
    screen.xdotool("windowsize WINDOW 200 120");
    screen.keys("Tab Tab Tab Tab Tab Tab Tab Tab Tab Tab Tab Tab space");
    screen.look_until("a tiny window", is_paused);
    assert_eq!(screen.x4k.interrupt(), Some(0));

    let state = |name| x4k_console::Snapshot::from_bytes(&desk.read(name)).unwrap();
    let frames = Console::from_snapshot(&state("seen.x4s")).unwrap().frame();
    desk.succeed(&format!(
        "{run} --headless --frames {frames} --save-state unseen.x4s"
    ));
    assert!(state("seen.x4s") == state("unseen.x4s"));
}

#[test]
fn an_edit_shows_at_once_raises_a_finding_and_is_reverted() {
    let desk = Desk::with(&assemble(RED_COUNTER));
    let mut screen = Screen::open(&desk, "run game.x4k");
    screen.trace();
    screen.keys("F1");
    screen.focus("Inspector");
    screen.click(40, 56);
    screen.look_until("the game is paused", is_paused);
    screen.keys("6");
    screen.click(450, 116);
    screen.keys("Return f 8 0 0 Return");
    screen.focus("x4k");
    let green = Rgb([0, 251, 0]);
    screen.look_until("the backdrop is green", |image| {
        count(image, green) > 500_000
    });

    screen.focus("Inspector");
    screen.keys("1 End Left space d");
    screen.look_until("HRL is missed", |image| {
        !is_paused(image) && {
            let finding = image::imageops::crop_imm(image, 0, 100, 200, 30).to_image();
            finding
                .pixels()
                .any(|pixel| pixel[0] > 150 && pixel[2] < 120)
        }
    });
    screen.keys("r F1");
    screen.focus("x4k");
    screen.look_until("all is as it was", |image| count(image, RED) == 1152 * 768);
}

#[test]
fn the_window_steps_forwards_and_back_by_frames() {
    let desk = Desk::with(&assemble(RED_COUNTER));
    let mut screen = Screen::open(&desk, "run game.x4k --inspect");
    screen.focus("Inspector");
    let mut last = screen.trace_where("there is a past", |frame| frame == 5);
    screen.keys("space b b f");
    let again = loop {
        match screen.trace() {
            next if next == last + 1 => last = next,
            next => break next,
        }
    };
    assert_eq!(again, last - 1);
    screen.keys("f");
    assert_eq!(screen.trace(), last);
}

#[test]
fn every_page_is_drawn_whatever_the_registers_hold() {
    let desk = Desk::with(&assemble(
        "1: lea 0xe80000,a0\nbsr 3f\nlea 0xe80018,a0\nbsr 3f\nlea 0xeb0800,a0\nbsr 3f
        move.w d0,0xe82400\nmove.w d0,0xe82600\nmove.w #20000,d2\n2: dbra d2,2b\nbra 1b
        3: moveq #8,d2\n4: mulu #25173,d0\nadd.w #13849,d0\nmove.w d0,d1\nrol.w #8,d1
        lsr.w #6,d1\nmove.w d0,d3\nrol.w #6,d3\nand.w #7,d3\nlsr.w d3,d1
        move.w d1,(a0)+\ndbra d2,4b\nrts",
    ));
    let mut screen = Screen::open(&desk, "run game.x4k --inspect");
    screen.focus("Inspector");
    screen.keys("x");
    visit_every_page(&screen, "wild");
    assert_eq!(screen.x4k.interrupt(), Some(0));
}
