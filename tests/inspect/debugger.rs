//! Steps over, out and backwards, and breakpoints on reads, ranges and conditions.

use std::task::Poll;

use x4k_console::Console;
use x4k_inspect::mode::{Language, Request, solve};
use x4k_inspect::{
    Break, Condition, Debugger, Edits, Pause, Reversal, Setting, Stride, Trigger, memory, names,
};
use x4k_player::Session;
use x4k_tests::{assemble, compile, rom};

use crate::attribution::played;

const CALLING: &str = "#![no_std]
use x4k_sdk::prelude::*;
#[inline(never)]
fn called(x: i16) {
    Page::new(0).scroll(x, 1);
    Page::new(1).scroll(x, 2);
    frame::wait(1);
    Page::new(1).scroll(x, 3);
    Page::new(1).scroll(x, 4);
}
#[inline(always)]
fn inlined() {
    Page::new(2).scroll(5, 6);
    Page::new(3).scroll(7, 8);
}
pub fn main() {
    loop {
        called(pad::held(Buttons::A) as i16);
        inlined();
        sprites::put(1, 2, Sprite::new(3));
        frame::present();
    }
}";
/// Counts at `$6000`, copies the count to `$6010`, and stores 7 at `$6004`, for ever.
const COUNTING: &str = "1: addq.w #1,0x6000\nbsr.s 2f\nmove.w #7,0x6004\nbra.s 1b
    2: move.w 0x6000,d0\nmove.w d0,0x6010\nrts";

struct Seat {
    session: Session,
    debugger: Debugger,
}

impl Seat {
    fn new(session: Session) -> Self {
        let debugger = Debugger::default();
        Self { session, debugger }
    }

    fn console(&self) -> &Console {
        self.session.console()
    }

    fn run(&mut self) -> Option<Pause> {
        (0..20).find_map(|_| self.session.run_with(|it| self.debugger.run(it)).unwrap())
    }

    fn run_to(&mut self, set: impl Into<Break>) -> bool {
        let set = set.into();
        self.debugger.set(set.clone());
        let pause = self.run();
        self.debugger.clear(&set.trigger);
        pause == Some(Pause::Hit(set))
    }

    fn line(&self) -> u32 {
        let place = self.debugger.line(self.console());
        place.and_then(|place| place.line).unwrap_or(0)
    }

    fn step(&mut self, stride: Stride) -> u32 {
        self.debugger.begin_step(stride, self.session.console());
        assert_eq!(self.run(), Some(Pause::Stepped));
        self.line()
    }

    fn reverse(&mut self, mut reversal: Reversal) -> Pause {
        let arrival = loop {
            if let Poll::Ready(arrival) = reversal.advance(&self.session, 5) {
                break arrival;
            }
        };
        self.session.go_back_to(arrival.clock);
        self.debugger.arrive(&arrival, self.session.console());
        arrival.pause
    }

    fn step_back(&mut self, stride: Stride) -> u32 {
        let reversal = self.debugger.step_back(stride, self.console());
        assert_eq!(self.reverse(reversal), Pause::Stepped);
        self.line()
    }

    fn run_back_to(&mut self, set: impl Into<Break>) -> Pause {
        self.reverse(Reversal::to_breaks(vec![set.into()], self.console()))
    }
}

#[test]
fn steps_go_over_into_and_out_of_real_and_inlined_calls_both_ways() {
    use Stride::{Into, Out, Over};
    let mut seat = Seat::new(played(compile(CALLING), "", 40));
    let file = &seat.console().cartridge().debug.sources.files;
    let file = file.iter().find(|it| !it.is_library).unwrap().path.clone();
    assert!(seat.run_to(names::code(seat.console(), &format!("{file}:19")).unwrap()));
    assert_eq!(seat.line(), 19);
    assert_eq!([Over, Over].map(|it| seat.step(it)), [20, 21]);
    assert_eq!(
        [Over, Over, Over].map(|it| seat.step_back(it)),
        [20, 19, 18]
    );
    assert_eq!(
        [Over, Into, Over, Out].map(|it| seat.step(it)),
        [19, 13, 14, 20]
    );

    assert!(seat.run_to(names::code(seat.console(), &format!("{file}:6")).unwrap()));
    assert_eq!([Over, Over].map(|it| seat.step(it)), [7, 8]);
    assert_eq!([Over, Out].map(|it| seat.step_back(it)), [7, 18]);
    assert!(seat.run_to(names::code(seat.console(), "called").unwrap()));
    assert_eq!(seat.step(Out), 19);
}

#[test]
fn a_line_halts_once_each_time_however_the_optimiser_has_spread_it() {
    let source = "#![no_std]
    use x4k_sdk::prelude::*;
    pub fn main() {
        loop {
            for (page, speed) in (0..).zip(core::hint::black_box(&[3i16, 5, 7])) {
                Page::new(page).scroll(speed.wrapping_mul(frame::count() as i16) / 8, 0);
            }
            frame::present();
        }
    }";
    let project = x4k_compiler::Project::from_source("test", source).with_debug(true);
    let mut seat = Seat::new(played(x4k_tests::compile_project(&project), "", 5));
    let file = seat.debugger.line(seat.console()).unwrap().file.unwrap();
    seat.debugger.set(Trigger::Line { file, line: 6 }.into());
    let frames = [(); 7].map(|()| seat.run().map(|_| seat.console().frame()).unwrap());
    assert_eq!(frames, [5, 5, 5, 6, 6, 6, 7]);
}

#[test]
fn watchpoints_tell_a_register_from_its_neighbour_and_know_its_repeats() {
    let program = "move.b #1,0xe84005\nmove.b #8,0xe84004\nmove.w #1,0xe8005c\nbra .";
    let mut seat = Seat::new(played(assemble(program), "", 0));
    assert!(seat.run_to(Trigger::Write(0xE8_4004..0xE8_4005)));
    assert_eq!(seat.console().cpu().pc, 0x2010);
    assert!(seat.run_to(Trigger::Write(names::bytes(seat.console(), "R14").unwrap())));
}

#[test]
fn without_source_steps_over_and_out_go_by_instruction() {
    let mut seat = Seat::new(played(assemble(COUNTING), "", 1));
    assert!(seat.run_to(Trigger::Address(0x2004)));
    let mut pc_after = |stride, is_back| {
        let _ = if is_back {
            seat.step_back(stride)
        } else {
            seat.step(stride)
        };
        seat.console().cpu().pc
    };
    assert_eq!(pc_after(Stride::Over, false), 0x2006);
    assert_eq!(pc_after(Stride::Over, true), 0x2004);
    assert_eq!(pc_after(Stride::Into, false), 0x200E);
    assert_eq!(pc_after(Stride::Into, false), 0x2012);
    assert_eq!(pc_after(Stride::Out, true), 0x2004);
    assert_eq!(pc_after(Stride::Into, false), 0x200E);
    assert_eq!(pc_after(Stride::Out, false), 0x2006);
}

#[test]
fn stepping_back_retraces_every_state_and_going_on_repeats_the_run() {
    let mut seat = Seat::new(played(rom("tsh"), "wait 20\ntap start\nwait 100", 160));
    // This input is in no script, so only the session can give it again.
    (seat.session).input(x4k_console::Input::pad(x4k_console::Pad::A));
    seat.step(Stride::Frame);
    let mut states = Vec::new();
    for _ in 0..12 {
        states.push(seat.console().snapshot());
        seat.step(Stride::Instruction);
    }
    seat.step(Stride::Frame);
    let end = seat.console().snapshot();
    seat.step_back(Stride::Frame);
    assert!(seat.console().snapshot() == states[0]);
    (0..12).for_each(|_| _ = seat.step(Stride::Instruction));
    for state in states.iter().rev() {
        seat.step_back(Stride::Instruction);
        assert!(seat.console().snapshot() == *state);
    }
    (0..3).for_each(|_| _ = seat.step_back(Stride::Frame));
    assert_eq!(seat.console().frame(), 158);
    (0..4).for_each(|_| _ = seat.step(Stride::Frame));
    assert!(seat.console().snapshot() == end);
}

#[test]
fn reads_ranges_changes_and_conditions_halt_both_ways() {
    let mut seat = Seat::new(played(assemble(COUNTING), "", 0));
    let only_if = |trigger, text| Break::from(trigger).only_if(Condition::parse(text).ok());
    let seen = |seat: &Seat| {
        (
            seat.console().cpu().pc,
            seat.console().peek_word(0x6000).unwrap(),
        )
    };
    assert!(seat.run_to(Trigger::Change(0x6004..0x6006)));
    assert!(seat.run_to(Trigger::Read(0x6001..0x6002)));
    assert_eq!(seen(&seat), (0x2004, 2));
    assert!(seat.run_to(Trigger::Write(
        names::bytes(seat.console(), "6008..6020").unwrap()
    )));
    assert_eq!(seen(&seat), (0x2016, 2));
    assert!(seat.run_to(only_if(
        Trigger::Address(0x2012),
        "d0 & $FFFF == 300 - 2 * 50"
    )));
    assert_eq!(seen(&seat), (0x2012, 200));
    assert!(!seat.run_to(Trigger::Change(0x6004..0x6006)));

    let third = only_if(
        Trigger::write_to_word(0x6010),
        "value == 3 || word($6000) == 1",
    );
    assert_eq!(seat.run_back_to(third.clone()), Pause::Hit(third.clone()));
    assert_eq!(
        (seen(&seat), seat.console().peek_word(0x6010)),
        ((0x2012, 3), Some(2))
    );
    seat.run_back_to(third.clone());
    assert_eq!(seen(&seat), (0x2012, 1));
    assert_eq!(
        (seat.run_back_to(third), seat.console().clock()),
        (Pause::Beginning, 0)
    );
}

#[test]
fn a_mistake_in_a_condition_or_a_name_is_explained() {
    let console = Console::new(rom("tsh"));
    for (text, why) in [
        ("d0 = 1", "=="),
        ("(d0", ")"),
        ("d0 <", "missing"),
        ("1 2", "before 2"),
        ("3x", "3x"),
    ] {
        assert!(
            Condition::parse(text)
                .unwrap_err()
                .to_string()
                .contains(why),
            "{text}"
        );
    }
    let unknown = Condition::parse("livez == 1")
        .unwrap()
        .holds(&console, None);
    assert!(
        unknown
            .unwrap_err()
            .to_string()
            .contains("no variable `livez`")
    );
    assert_eq!(names::bytes(&console, "r14"), Ok(0xE8_001C..0xE8_001E));
    assert_eq!(
        names::bytes(&console, "sprite 3 y"),
        Ok(0xEB_001A..0xEB_001C)
    );
    assert!(
        names::bytes(&console, "1000000").is_err() && names::bytes(&console, "20..10").is_err()
    );
    assert!(
        names::code(&console, "mod.rs:1")
            .unwrap_err()
            .to_string()
            .contains("could be")
    );
}

#[test]
fn memory_is_searched_round_its_end() {
    let mut console = Console::new(assemble("bra ."));
    let wanted = memory::parse_bytes("\"x4k!\"").unwrap();
    assert_eq!(memory::parse_bytes("78 $346B 0x21"), Ok(wanted.clone()));
    for address in [0x6FFF, 0x9000] {
        memory::write(&mut console, address, &wanted).unwrap();
    }
    let found = [0x6FFF, 0x7000, 0x9001].map(|start| memory::find(&console, &wanted, start));
    assert_eq!(found, [0x6FFF, 0x9000, 0x6FFF].map(Some));
}

#[test]
fn a_typed_mode_is_applied_and_its_listing_gives_the_same_registers() {
    let (mut console, mut edits) = (Console::new(assemble("bra .")), Edits::default());
    let timing = solve("320x224 15kHz".parse::<Request>().unwrap()).unwrap()[0];
    assert_eq!(
        (timing.width(), timing.height(), timing.h_khz() as u32),
        (320, 224, 15)
    );
    edits.set_mode(&mut console, &timing).unwrap();
    for (address, value) in [
        (0xE8_0014, 9),
        (0xE8_0028, 0x100 | timing.mode().bits()),
        (0xEB_080C, 3),
    ] {
        let present = Setting::at(&console, address);
        edits.set(&mut console, present, value).unwrap();
    }
    let listing = edits.listing(&console, Language::C)
        + "__attribute__((section(\".text._start\"))) void _start(void) { set_mode(); for (;;); }";
    let mut listed = Console::new(crate::build("mode.c", &listing, &[]));
    listed.run_frame().unwrap();
    for table in [
        x4k_inspect::registers::crtc,
        x4k_inspect::registers::sprite_controller,
    ] {
        assert_eq!(table(&listed), table(&console));
    }
    compile(&(edits.listing(&console, Language::Sdk) + "pub fn main() { set_mode() }"));
    assert!("320".parse::<Request>().is_err() && "320x224 15".parse::<Request>().is_err());
}

#[test]
fn at_a_break_the_picture_is_drawn_as_far_as_the_beam() {
    let mut seat = Seat::new(played(rom("tsh"), "wait 20\ntap start", 200));
    let last = seat.console().picture().clone();
    assert!(seat.console().chips().video.picture_so_far().is_none());
    assert!(seat.run_to(Trigger::ScanLine(41 + 2 * 100)));
    let so_far = seat.console().chips().video.picture_so_far().unwrap();
    seat.step(Stride::Frame);
    let (drawn, rest) = so_far.pixels().split_at(100 * 384);
    assert!(drawn == &seat.console().picture().pixels()[..drawn.len()]);
    let dimmed = last.pixels()[drawn.len()..]
        .iter()
        .map(|pixel| pixel >> 2 & 0x3F_3F3F);
    assert!(dimmed.eq(rest.iter().copied()));
}
