//! The live inspector's real window.

use image::{Rgb, RgbImage};
use x4k_console::Console;
use x4k_tests::assemble;

use crate::Desk;
use crate::programs::{COUNTER, RED, looping};
use crate::screen::{Screen, count};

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
    let desk = Desk::with(&looping(COUNTER));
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
    let desk = Desk::with(&looping(COUNTER));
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
