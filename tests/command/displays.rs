//! Screens of other sizes, densities and depths.

use std::process::{Command, Stdio};

use x4k_player::ui::colour;
use x4k_tests::pictures::{count, rgb};
use x4k_tests::programs::{COUNTER, POINTER_ECHO, RED, looping};

use crate::screen::{Display, Process, Screen, eventually};
use crate::{Desk, Ran};

#[test]
fn a_shallow_display_is_refused_with_the_reason() {
    let desk = Desk::with(&looping(""));
    for depth in [8, 16] {
        let display = Display::start(&format!("-screen 0 800x600x{depth}"));
        let ran = Ran::from(display.x4k(&desk, "run game.x4k").output().unwrap());
        assert_eq!(ran.status, Some(1));
        assert!(
            ran.stderr.contains(&format!("depth of {depth} bits")),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn the_first_window_suits_the_screen_and_the_pointer_follows() {
    let desk = Desk::with(&looping(POINTER_ECHO));
    for (options, scale) in [
        ("-screen 0 1366x768x24", 2),
        ("-screen 0 2880x1800x24 -dpi 192", 6),
    ] {
        let screen = Screen::open_on(Display::start(options), &desk, "game.x4k");
        screen.xdotool(&format!(
            "mousemove --window WINDOW {} {}",
            100 * scale + 1,
            50 * scale
        ));
        screen.trace_where("the pointer arrives", |at| at == 100 << 16 | 50);
        assert_eq!(
            screen.look(options).dimensions(),
            (384 * scale, 256 * scale)
        );
    }
}

#[test]
fn a_huge_window_shows_the_game_on_the_screen() {
    let desk = Desk::with(&looping(COUNTER));
    let mut screen = Screen::open_on(Display::start("-screen 0 1152x768x24"), &desk, "game.x4k");
    screen.xdotool("windowmove WINDOW 0 0 windowsize --sync WINDOW 32767 32767");
    screen.look_until("the picture fills the screen", |image| {
        count(image, RED) == 1152 * 768
    });
    assert_eq!(screen.x4k.interrupt(), Some(0));
}

#[test]
fn the_inspector_opens_beside_the_game_on_an_ordinary_screen() {
    let desk = Desk::with(&looping(COUNTER));
    let mut screen = Screen::open_on(Display::start("-screen 0 1920x1080x24"), &desk, "game.x4k");
    let before = screen.edges();
    screen.keys("F1");
    screen.focus("Inspector");
    screen.look_until("beside the game", |image| count(image, RED) > 0);
    let inspector = screen.edges();
    screen.focus("x4k");
    let game = screen.edges();
    assert!(
        0 <= game.0 && game.1 <= inspector.0 && inspector.1 <= 1920,
        "{game:?} {inspector:?}"
    );
    screen.keys("F1");
    eventually("the game is back", || {
        (screen.edges() == before).then_some(())
    });
}

#[test]
fn the_quickest_click_starts_a_game_that_the_launcher_finds_anywhere() {
    let desk = Desk::default();
    desk.write("far/away/game.x4k", looping(COUNTER).to_bytes());
    let screen = Screen::open(&desk, "");
    for _ in 0..4 {
        screen.look_until("the list", |image| {
            *image.get_pixel(920, 34) == rgb(colour::SELECTED)
        });
        screen.click(920, 48);
        screen.look_until("the folder", |image| {
            *image.get_pixel(920, 34) != rgb(colour::SELECTED)
        });
        screen.xdotool("type far/away/");
        screen.keys("Return Down Return");
        screen.trace_where("the game starts", |frame| frame == 1);
        screen.keys("shift+F2");
    }
    assert!(desk.path("home/cartridges").is_dir());
}

/// Weston draws no title bars, of which minifb complains.
#[test]
fn under_wayland_standard_output_is_the_program_s_alone() {
    let (desk, display) = (Desk::with(&looping(COUNTER)), Display::start(""));
    let mut weston = Command::new("weston");
    weston.args("--backend=x11-backend.so --use-pixman --no-config --socket=wayland".split(' '));
    weston
        .env("DISPLAY", &display.name)
        .env("XDG_RUNTIME_DIR", desk.path(""));
    let mut weston = Process(
        weston
            .stderr(Stdio::null())
            .spawn()
            .expect("weston is installed"),
    );
    eventually("weston listens", || {
        desk.path("wayland").exists().then_some(())
    });
    let mut x4k = display.x4k(&desk, "game.x4k --frames 3");
    x4k.env_remove("DISPLAY")
        .env("XDG_RUNTIME_DIR", desk.path(""))
        .env("WAYLAND_DISPLAY", "wayland");
    let ran = Ran::from(x4k.output().unwrap());
    assert!(
        ran.status == Some(0) && ran.stderr.contains("decoration"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.stdout, desk.succeed("game.x4k --frames 3 --headless"));
    weston.interrupt();
}
