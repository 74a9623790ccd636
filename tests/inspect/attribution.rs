//! Who did this: the line behind a write, and what a dot of the picture is made of.

use x4k_cart::Cartridge;
use x4k_console::video::{Layers, address};
use x4k_console::{Console, Event, EventKind, parse_script};
use x4k_inspect::registers::FM_DATA_PORT;
use x4k_inspect::{Answer, Code, Discoveries, Doctor, Dot, Inquiry, Part, Subject};
use x4k_player::Session;
use x4k_tests::{compile, compile_project, project};

use crate::build;

pub fn played(cartridge: Cartridge, script: &str, frames: u64) -> Session {
    let mut console = Console::new(cartridge);
    console.observe(true);
    let mut session = Session::new(console, parse_script(script.as_bytes()).unwrap());
    (0..frames).for_each(|_| session.run_frame().unwrap());
    session
}

/// Each answer, with the text of its line.
fn ask(session: &Session, subjects: &[Subject]) -> Vec<(Answer, String)> {
    ask_knowing(session, subjects, &mut Discoveries::default())
}

fn ask_knowing(
    session: &Session,
    subjects: &[Subject],
    discoveries: &mut Discoveries,
) -> Vec<(Answer, String)> {
    let console = session.console();
    let mut inquiry = Inquiry::new(subjects, console.clock(), console);
    while inquiry.advance(session, discoveries, 7).is_pending() {}
    let text = |index| inquiry.places(index, console).first()?.source.clone();
    let answer = |index| (inquiry.answer(index), text(index).unwrap_or_default());
    (0..subjects.len()).map(answer).collect()
}

#[track_caller]
fn assert_asked(answer: &(Answer, String), is_deferred: bool, text: &str) {
    assert_eq!(
        matches!(answer.0, Answer::Deferred(..)),
        is_deferred,
        "{answer:?}"
    );
    assert!(answer.1.contains(text), "{answer:?} is not by `{text}`");
}

const DEFERRING: &str = "#![no_std]
use x4k_sdk::prelude::*;
pub fn main() {
    Page::new(2).scroll(28, 0);
    screen::set_backdrop(Colour::WHITE);
    let mut rows = [0i16; 16];
    loop {
        Page::new(0).scroll(28, 0);
        Page::new(1).scroll(28, 0);
        sprites::put(10, 10, Sprite::new(1));
        sprites::put(10, 10, Sprite::new(2));
        Plane::Front.scroll(28, 0);
        rows[3] += 1;
        x4k_sdk::rows::scroll_x(Plane::Front.layer(), 50, &rows);
        frame::present();
    }
}";

#[test]
fn deferred_writes_of_equal_values_are_told_apart_however_long_ago_they_were_asked_for() {
    let session = played(compile(DEFERRING), "", 100);
    let before = session.console().snapshot();
    let crtc = |number| Subject::word(address::crtc_register(number));
    let sprite = |number: u32| Subject::word(address::SPRITE_TABLE + 8 * number + 2);
    let [bg, backdrop] = [address::BG_SCROLL, address::GRAPHIC_PALETTE].map(Subject::word);
    let unused = Subject::word(0x10_0000);
    let subjects = [
        crtc(12),
        crtc(15),
        crtc(16),
        sprite(0),
        sprite(1),
        bg,
        backdrop,
        unused,
    ];
    let answers = ask(&session, &subjects);
    for (answer, text) in answers.iter().zip([
        "Page::new(0)",
        "Page::new(1)",
        "Page::new(2)",
        "Sprite::new(1)",
        "Sprite::new(2)",
        // After the last row, the plane's own position is put back.
        "Plane::Front.scroll",
    ]) {
        assert_asked(answer, true, text);
    }
    assert_asked(&answers[6], false, "set_backdrop");
    assert_eq!(answers[7].0, Answer::NotWritten);
    let is_of_row = |event: &&Event| {
        matches!(
            event.kind,
            EventKind::Write {
                address: address::BG_SCROLL,
                value: 0,
                ..
            }
        )
    };
    let row = session.console().events().iter().find(is_of_row).unwrap();
    assert_asked(
        &ask(&session, &[Subject::Event(*row, 99)])[0],
        true,
        "rows::scroll_x",
    );
    assert!(session.console().snapshot() == before);
}

#[test]
fn every_sprite_scroll_and_note_of_a_busy_frame_has_its_line() {
    let script = "wait 20\ntap start\nwait 150\nhold a for 1000";
    let mut session = played(compile_project(&project("games/tsh")), script, 260);
    let (mut lines, mut discoveries) = (Vec::new(), Discoveries::default());
    for frame in 260..272 {
        session.run_frame().unwrap();
        let events = session.console().events().to_vec();
        let subjects = Vec::from_iter(events.iter().map(|event| Subject::Event(*event, frame)));
        let answers = ask_knowing(&session, &subjects, &mut discoveries);
        let mut register = 0;
        for (event, (answer, line)) in events.iter().zip(answers) {
            let EventKind::Write { address, value, .. } = event.kind else {
                continue;
            };
            let expected = match address {
                0xE9_0001 => {
                    register = value & 0xFF;
                    continue;
                }
                // The driver's own timer.
                FM_DATA_PORT if register == 0x14 => "",
                FM_DATA_PORT => ".play()",
                0xE8_0018..0xE8_0024 => "Page::new(page).scroll(",
                0xEB_0000..0xEB_0400 if address % 8 != 6 => "sprites::put",
                _ => continue,
            };
            let is_right = line.contains(expected) && line.is_empty() == expected.is_empty();
            assert!(is_right, "{event:x?} {register:x}: {answer:x?} `{line}`");
            lines.push(line);
        }
    }
    for wanted in ["music.play()", "effect.play()", ".scroll(", "sprites::put"] {
        assert!(lines.iter().any(|line| line.contains(wanted)), "{wanted}");
    }
}

#[test]
fn a_dot_leads_to_the_lines_that_drew_placed_and_coloured_it() {
    let source = "#![no_std]
    use x4k_sdk::prelude::*;
    pub fn main() {
        draw::fill(16, 16, 4, 4);
        draw::fill(20, 16, 2, 4);
        loop { frame::present(); }
    }";
    let session = played(compile(source), "", 80);
    for (x, line) in [(19, "fill(16"), (20, "fill(20")] {
        let layer = Dot::at(&session, x, 17, Layers::empty()).layers[0];
        assert!(
            matches!(layer.part, Part::Plane(dot) if (dot.page, dot.x, dot.y) == (None, x, 17))
        );
        assert_asked(
            &ask(&session, &[layer.causes()[0].1.clone()])[0],
            false,
            line,
        );
    }
    let outside = Dot::at(&session, 22, 17, Layers::empty());
    assert_eq!(outside.layers[0].part, Part::Backdrop);
}

#[test]
fn a_doctor_that_comes_late_can_find_the_line_and_forgets_what_is_mended() {
    let source = "#![no_std]
    use x4k_sdk::{prelude::*, screen::Crtc};
    const TIMING: [u16; 9] = [69, 6, 11, 59, 567, 5, 40, 552, 27];
    pub fn main() {
        screen::set_crtc(&Crtc { timing: TIMING, r20: 0x11, hrl: false, small_cells: false });
        frame::wait(170);
        screen::set_crtc(&Crtc { timing: TIMING, r20: 0x11, hrl: true, small_cells: false });
        loop { frame::present(); }
    }";
    let (mut session, mut doctor) = (played(compile(source), "", 100), Doctor::default());
    let watch = |session: &mut Session, doctor: &mut Doctor, frames| {
        let mended = (0..frames).flat_map(|_| {
            session.run_frame().unwrap();
            doctor.examine(session.console());
            doctor.forget_mended()
        });
        Vec::from_iter(mended)
    };
    assert_eq!(watch(&mut session, &mut doctor, 60), []);
    let finding = doctor.findings().remove(0);
    assert_eq!((finding.code, &finding.place), (Code::HrlMissing, &None));
    let suspect = Subject::word(finding.suspects()[0]);
    assert_asked(&ask(&session, &[suspect])[0], false, "hrl: false");
    assert_eq!(watch(&mut session, &mut doctor, 20), [Code::HrlMissing]);
    assert_eq!(doctor.findings(), []);
}

/// The mixer, which shares no code with the probe, is the judge.
#[test]
fn the_layer_that_is_said_to_show_has_the_colour_of_the_picture() {
    let scene = |name: &str| {
        let cartridge = build("scene.c", &format!("#include \"{name}.c\""), &[]);
        played(cartridge, "", 240)
    };
    let check = |session: &Session, name: &str, step, probe: &dyn Fn(usize, usize) -> Dot| {
        let picture = session.console().picture();
        for at in (0..picture.pixels().len()).step_by(step) {
            let dot = probe(at % picture.width(), at / picture.width());
            assert_eq!(
                dot.layers[0].colour.rgb(),
                picture.pixels()[at],
                "{name}: {dot:x?}"
            );
        }
    };
    for name in "bg16-384 bg8-256 gfx1024 gfx16-pages gfx256-pages gfx65536 interlaced \
        sprite-line sprite-origin sprite-priority text-768"
        .split(' ')
    {
        let session = scene(name);
        check(&session, name, 37, &|x, y| {
            Dot::now(session.console(), x, y, Layers::empty())
        });
    }
    for name in ["raster-split", "plane-order", "special-priority"] {
        let mut session = scene(name);
        session.forget_past();
        (0..2).for_each(|_| session.run_frame().unwrap());
        check(&session, name, 2003, &|x, y| {
            Dot::at(&session, x, y, Layers::empty())
        });
    }
}
