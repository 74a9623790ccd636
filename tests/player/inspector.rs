//! The live inspector.

use image::{Rgb, RgbImage};
use x4k_cart::Cartridge;
use x4k_compiler::Project;
use x4k_console::{Console, Setup, parse_script};
use x4k_inspect::variables::Variables;
use x4k_player::{Capture, Event, Key, Opening, Output, Request, Start};
use x4k_tests::pictures::count;
use x4k_tests::programs::{COUNTER, RED, looping};
use x4k_tests::{assemble, compile_project, rom};

use crate::rig::{Rig, request};

fn inspecting(cartridge: Cartridge) -> Rig {
    let mut rig = Rig::playing(cartridge);
    rig.keys("F1");
    rig.at_inspector = true;
    rig
}

/// By the lamp on the first button.
fn is_paused(rig: &mut Rig) -> bool {
    rig.look("paused").get_pixel(10, 46)[0] > 200
}

/// The line under the tabs.
fn tabs(image: &RgbImage) -> Vec<Rgb<u8>> {
    image.rows().nth(34).unwrap().copied().collect()
}

fn visit_every_page(rig: &mut Rig, name: &str) {
    let mut seen = vec![tabs(&rig.look(name))];
    loop {
        rig.keys("Tab Down Down");
        match tabs(&rig.look(&format!("{name} {}", seen.len()))) {
            page if page == seen[0] => break assert!(seen.len() >= 17),
            page => seen.push(page),
        }
    }
}

#[test]
fn a_run_that_is_inspected_on_every_page_ends_as_one_that_is_not() {
    let script = parse_script(b"wait 20\ntap start\nhold a for 100000").unwrap();
    let mut rig = Rig::playing(rom("tsh"));
    let opening = Opening {
        seed: Some(1),
        script: script.clone(),
        save_ram: None,
    };
    let start = Start::PowerOn(rom("tsh"), opening);
    rig.player.play(Request {
        start,
        ..request(rom("tsh"))
    });
    rig.turns(200);
    rig.keys("F1");
    rig.at_inspector = true;
    rig.keys("N 2 0 0 Enter");
    rig.turns(1);
    assert!(is_paused(&mut rig) && rig.console().beam().line == 200);
    rig.keys("I L S O Q LeftShift+I LeftShift+O LeftShift+L Delete F B B X 1 Y");
    rig.turns(20);
    rig.click(1000, 250);
    rig.keys("Left T Left 8 Enter Enter 1 Space");
    visit_every_page(&mut rig, "page");
    rig.resize_inspector((200, 120));
    rig.keys(&["Tab"; 20].join(" "));

    let mut unseen = Console::with_setup(
        rom("tsh"),
        Setup {
            seed: 1,
            ..Setup::default()
        },
    );
    while unseen.frame() < rig.console().frame() {
        script.feed(&mut unseen);
        unseen.run_frame().unwrap();
    }
    assert!(unseen.frame() > 220 && unseen.snapshot() == rig.console().snapshot());
}

#[test]
fn an_edit_shows_at_once_raises_a_finding_and_is_reverted() {
    let mut rig = inspecting(looping(COUNTER));
    rig.turns(400);
    rig.click(40, 56);
    assert!(is_paused(&mut rig));
    rig.keys("6");
    rig.click(450, 116);
    rig.keys("Enter F 8 0 0 Enter");
    rig.at_inspector = false;
    assert!(count(&rig.look("green backdrop"), Rgb([0, 251, 0])) > 500_000);

    rig.at_inspector = true;
    rig.keys("1 End Left Space D");
    rig.turns(60);
    let finding = image::imageops::crop_imm(&rig.look("no HRL"), 0, 100, 200, 30).to_image();
    assert!(
        finding
            .pixels()
            .any(|pixel| pixel[0] > 150 && pixel[2] < 120)
    );
    rig.keys("Space R");
    let mended = image::imageops::crop_imm(&rig.look("mended"), 0, 100, 200, 30).to_image();
    assert!(!(mended.pixels()).any(|pixel| pixel[0] > 150 && pixel[2] < 120));
    rig.keys("Space F1");
    assert!(!rig.player.is_inspector_open());
    rig.at_inspector = false;
    rig.turns(2);
    assert_eq!(count(&rig.look("as it was"), RED), 1152 * 768);
}

#[test]
fn the_adpcm_page_draws_the_wave_and_the_dma_page_shows_an_error() {
    let mut rig = inspecting(assemble(
        "move.w #0x803e,0xe840c4\nmove.l #0xe92003,0xe840d4\nmove.l #2f,0xe840dc
        move.w #0x480,0xe840c6\nmove.b #2,0xe92001
        1: btst #5,0xe9a001\nbne 1b
        move.b #0x10,0xe840c7\nmove.b #1,0xe92001\nbra .
        2: .long 3f\n.word 32\n.long 2b
        3: .fill 16,1,0x43\n.fill 16,1,0xcb",
    ));
    // What the pages draw in green and in red, left of the side bar.
    let lit = |rig: &mut Rig, keys: &str, name: &str| {
        rig.keys(keys);
        let page = image::imageops::crop_imm(&rig.look(name), 0, 80, 800, 600).to_image();
        let strongly = |own: usize| {
            let is_strong = |pixel: &&Rgb<u8>| pixel[own] > 200 && pixel[1 - own] < 140;
            page.pixels().filter(is_strong).count()
        };
        (strongly(1), strongly(0))
    };
    rig.turns(20);
    assert!(lit(&mut rig, "0", "adpcm playing").0 > 20_000);
    assert_eq!(lit(&mut rig, "M Left", "dma playing").1, 0);
    rig.at_inspector = false;
    rig.hold(Key::Z, 5);
    rig.at_inspector = true;
    assert!(lit(&mut rig, "M", "dma aborted").1 > 100);
    assert!(lit(&mut rig, "0", "adpcm stopped").0 < 2000);
}

#[test]
fn a_typed_mode_is_applied_exported_and_reverted() {
    let mut rig = inspecting(looping(COUNTER));
    let size = |rig: &Rig| rig.console().chips().video.timing().picture_size();
    rig.keys("Space G");
    rig.enter("321x224");
    assert_eq!(size(&rig), (384, 256));
    rig.keys("Home Right Right Delete 0 Enter");
    assert_eq!(size(&rig), (320, 224));
    rig.keys("P Right Right Enter R");
    assert_eq!(size(&rig), (384, 256));
    let is_listing = |output: &Output| matches!(output, Output::Capture { capture: Capture::Source(text, "c"), .. } if text.contains("320x224"));
    assert!(rig.outputs.iter().any(is_listing));
}

#[test]
fn memory_is_edited_found_and_watched_on_a_condition_both_ways() {
    let mut rig = inspecting(assemble("1: addq.w #1,0x7000\nbra 1b"));
    rig.keys("Space 9 G");
    rig.enter("7010");
    rig.keys("Enter");
    rig.enter("\"x4k\"");
    rig.keys("Home Slash");
    rig.enter("34 6B");
    rig.keys("Right Enter");
    rig.enter("ff");
    assert_eq!(rig.console().peek_long(0x7010), Some(0x7834_FF00));

    rig.keys("W");
    rig.enter("7000 if value % 5000 == 0");
    let mut count_after = |keys| {
        rig.keys(keys);
        rig.turns(5);
        rig.console().peek_word(0x7000).unwrap()
    };
    let first = count_after("Space");
    assert_eq!((first % 5000, count_after("Space")), (0, first + 5000));
    assert_eq!(count_after("LeftShift+Space"), first + 4999);
    assert_eq!(count_after("LeftShift+Space"), first - 1);
}

#[test]
fn a_variable_is_found_edited_and_watched_by_its_name() {
    let source = "#![no_std]
    use x4k_sdk::prelude::*;
    #[derive(PartialEq)]
    enum Mood { Calm, Cross }
    struct Hero { steps: u16, lives: i8, mood: Mood }
    pub fn main() {
        let mut hero = Hero { steps: 0, lives: 3, mood: Mood::Calm };
        loop {
            hero.steps += 1;
            hero.lives -= (hero.steps % 8 == 0) as i8;
            hero.mood = if hero.lives < -1 { Mood::Cross } else { Mood::Calm };
            frame::present();
        }
    }";
    let mut rig = inspecting(compile_project(
        &Project::from_source("test", source).with_debug(true),
    ));
    let hero_after = |rig: &mut Rig, keys: &str| {
        rig.keys(keys);
        rig.turns(30);
        let variables = Variables::of(rig.console());
        ["steps", "lives"]
            .map(|it| variables.summary(&variables.find(&format!("hero.{it}")).unwrap(), 9))
    };
    rig.turns(3);
    rig.keys("Space V Down Right Down Down Enter");
    rig.enter("300");
    rig.keys("Home Delete Delete");
    assert_eq!(hero_after(&mut rig, "Enter P K Space"), ["8", "-1"]);
    assert_eq!(hero_after(&mut rig, "Space"), ["16", "-2"]);
    rig.keys("Slash");
    rig.enter("step");
    assert_eq!(hero_after(&mut rig, "Delete Y"), ["15", "-1"]);
    rig.keys("W");
    rig.enter("steps if mood == Mood::Cross && hero.lives < -2");
    assert_eq!(hero_after(&mut rig, "Space"), ["25", "-3"]);
}

#[test]
fn a_number_that_is_too_large_is_never_taken() {
    let mut rig = inspecting(looping(COUNTER));
    rig.keys("N 2 0 0 0 Enter");
    rig.turns(3);
    assert!(!is_paused(&mut rig));
    rig.keys("Backspace Enter");
    rig.turns(1);
    assert!(is_paused(&mut rig) && rig.console().beam().line == 200);
}

#[test]
fn it_steps_forwards_and_back_by_frames() {
    let mut rig = inspecting(looping(COUNTER));
    rig.turns(10);
    let last = *rig.traces().last().unwrap();
    rig.keys("Space B B F");
    rig.turns(3);
    assert_eq!(rig.traces(), [last - 1]);
    rig.keys("F");
    rig.turns(5);
    assert_eq!(rig.traces(), [last]);
}

#[test]
fn its_keys_go_by_their_letters_or_else_by_their_places() {
    let mut rig = inspecting(looping(COUNTER));
    let mut page_after = |key, letter| {
        rig.keys("9");
        rig.event(Event::KeyDown {
            key,
            text: Some(letter),
            repeat: false,
        });
        rig.turns(1);
        tabs(&rig.look("by letter"))
    };
    let (crtc, events) = (page_after(Key::Key1, '1'), page_after(Key::E, 'e'));
    assert_ne!(crtc, events);
    assert_eq!(page_after(Key::Key1, '&'), crtc);
    assert_eq!(page_after(Key::D, 'e'), events);
    assert_eq!(page_after(Key::E, 'у'), events);
}

#[test]
fn every_page_is_drawn_whatever_the_registers_hold() {
    let mut rig = inspecting(assemble(
        "1: lea 0xe80000,a0\nbsr 3f\nlea 0xe80018,a0\nbsr 3f\nlea 0xeb0800,a0\nbsr 3f
        move.w d0,0xe82400\nmove.w d0,0xe82600\nmove.w #20000,d2\n2: dbra d2,2b\nbra 1b
        3: moveq #8,d2\n4: mulu #25173,d0\nadd.w #13849,d0\nmove.w d0,d1\nrol.w #8,d1
        lsr.w #6,d1\nmove.w d0,d3\nrol.w #6,d3\nand.w #7,d3\nlsr.w d3,d1
        move.w d1,(a0)+\ndbra d2,4b\nrts",
    ));
    rig.keys("X");
    visit_every_page(&mut rig, "wild");
    assert!(rig.console().stop().is_none());
}
