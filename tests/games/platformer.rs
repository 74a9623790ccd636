//! The platformer of games/examples, and its tutorial.

use std::fs;
use std::sync::LazyLock;

use x4k_cart::Cartridge;
use x4k_console::{Console, parse_script};
use x4k_inspect::Doctor;
use x4k_tests::{Play, compile_project, project, workspace};

use crate::{front_cell, keep_picture, records};

static GAME: LazyLock<Cartridge> =
    LazyLock::new(|| compile_project(&project("games/examples/platformer/main.rs")));

const START: &str = "wait 200\ntap a\nwait 30\n";
const CRATE: (u32, u32) = (15, 14);

/// Where the front plane is scrolled to, across.
fn camera(console: &Console) -> u16 {
    console.peek_word(0xeb_0800).unwrap()
}

fn has_crate(console: &Console) -> bool {
    front_cell(console, CRATE.0, CRATE.1) & 0xff != 0
}

#[test]
fn every_star_can_be_brought_home_with_nothing_for_the_doctor_to_find() {
    let route = format!("{START}{}\nwait 30", include_str!("platformer/route.txt"));
    let route = parse_script(route.as_bytes()).unwrap();
    let (mut console, mut doctor) = (Console::new(GAME.clone()), Doctor::default());
    console.observe(true);
    while console.frame() < route.end() {
        route.feed(&mut console);
        console.run_frame().unwrap();
        doctor.examine(&console);
    }
    keep_picture(&console, "platformer");
    let level = fs::read_to_string(workspace("games/examples/platformer/level.tmx")).unwrap();
    assert_eq!(
        records(&console),
        [level.matches("\"star\"").count() as u32]
    );
    assert!(doctor.verdict().is_empty(), "{:?}", doctor.verdict());
}

#[test]
fn a_beetle_sends_the_fox_back_and_a_broken_crate_stays_broken() {
    let mut console = Console::new(GAME.clone());
    console.play(&format!("{START}hold right for 83\nwait 10"));
    assert!(has_crate(&console) && camera(&console) > 80);
    console.play("hold a for 20");
    assert!(!has_crate(&console));
    console.play("hold right for 50");
    crate::wait_until(&mut console, 600, |console| camera(console) < 8);
    assert!(!has_crate(&console));
    console.play_randomly(1, 300);
}

#[test]
fn each_step_of_the_tutorial_does_what_it_says() {
    let tutorial = fs::read_to_string(workspace("docs/platformer.md")).unwrap();
    let listings = tutorial.split("```rust\n").skip(1);
    let outcomes = listings.map(|block| {
        let source = block.split_once("```").unwrap().0;
        let source = source.replace("assets/", "platformer/");
        let project = project("games/examples/platformer/main.rs").with_root("a.rs", &source);
        let mut console = Console::new(compile_project(&project));
        console.play("wait 30\nhold right for 93\ntap a\nwait 30");
        let has_crate = has_crate(&console);
        console.play("hold right for 100\nwait 2");
        (has_crate, camera(&console))
    });
    // The camera flies in the first step; from the second it follows a fox, which a wall stops.
    let expected = [(true, 193 * 4), (true, 224), (false, 224)];
    assert_eq!(Vec::from_iter(outcomes), expected);
}
