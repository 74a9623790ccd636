//! The player's real window, driven by real keys. tests/player has what needs no window.

use image::{Rgb, RgbImage};
use x4k_tests::assemble;
use x4k_tests::pictures::count;
use x4k_tests::programs::{COUNTER, PAD_ECHO, POINTER_ECHO, RED, looping};

use crate::Desk;
use crate::screen::{Display, Screen, eventually};

#[test]
fn taps_count_and_losing_focus_lets_go() {
    let desk = Desk::with(&looping(PAD_ECHO));
    desk.write("home/settings.toml", "[pad1]\nb = ['Space']");
    let screen = Screen::open(&desk, "run game.x4k");
    assert_eq!(screen.trace(), 0xff);
    screen.xdotool("key --delay 1 Left space Return");
    let seen = std::iter::repeat_with(|| screen.trace()).scan(0xff, |all, pins| {
        *all &= pins;
        Some(*all)
    });
    assert!(seen.take(6).any(|all| all == 0xb3));

    screen.xdotool("keydown Up");
    screen.trace_where("up is held", |pins| pins == 0xfe);
    let root = screen.xdotool("search --maxdepth 0 --name .*");
    screen.xdotool(&format!("windowfocus {}", root.trim()));
    assert_eq!(screen.trace(), 0xff);
}

#[test]
fn ctrl_c_keeps_the_last_record_for_the_next_run() {
    let desk = Desk::with(&looping(PAD_ECHO));
    for presses in [0, 2] {
        let mut screen = Screen::open(&desk, "run game.x4k");
        assert_eq!(screen.trace() >> 8, presses);
        screen.keys("z z");
        screen.trace_where("both presses count", |value| value >> 8 == presses + 2);
        assert_eq!(screen.x4k.interrupt(), Some(0));
    }
    assert_eq!(desk.files_in("home/saves").len(), 1);
}

#[test]
fn states_and_captures_are_files() {
    let desk = Desk::with(&looping(COUNTER));
    let mut screen = Screen::open(&desk, "run game.x4k");
    screen.trace_where("the game is under way", |frame| frame == 20);
    screen.keys("F5");
    eventually("the state is saved", || desk.files_in("home/states").pop());
    let state = format!("home/states/{}", desk.files_in("home/states")[0]);
    let next = u32::from_str_radix(
        desk.succeed(&format!("run --headless --frames 1 --load-state {state}"))
            .trim(),
        16,
    )
    .unwrap();
    screen.trace_where("time passes", |frame| frame == next + 30);
    screen.keys("F7");
    screen.trace_where("the state is loaded", |frame| frame == next);

    screen.keys("shift+F6 F12 shift+F5 shift+F12 shift+F12 F2");
    screen.look_until("menu", |image| {
        image.get_pixel(2, 2) != &RED && count(image, RED) > 1000
    });
    screen.keys("Up Return");
    assert_eq!(screen.x4k.status(), Some(0));
    let mut endings: Vec<_> = desk
        .files_in("home/captures")
        .iter()
        .map(|name| name[name.len() - 3..].to_owned())
        .collect();
    endings.sort();
    assert_eq!(endings, ["gif", "gif", "png", "wav", "x4r"]);
}

#[test]
fn every_dot_reaches_the_window_whatever_the_display_offers() {
    let desk = Desk::with(&assemble(
        "move.w #0x20,0xe82600\nmove.w #0x07c0,0xe82200\nmove.w #0xffff,0xe82202
        lea 0xe00000,a0\nmove.w #16383,d0\n1: mulu #25173,d1\nadd.w #13849,d1\nmove.w d1,(a0)+\ndbra d0,1b
        2: stop #0x2700",
    ));
    desk.succeed("run game.x4k --headless --frames 20 --screenshot dots.png");
    let dots = image::open(desk.path("dots.png")).unwrap().into_rgb8();
    assert!((30_000..70_000).contains(&count(&dots, RED)));
    let enlarged = |(width, height): (u32, u32), factor: u32| {
        let (left, top) = ((width - 384 * factor) / 2, (height - 256 * factor) / 2);
        RgbImage::from_fn(width, height, |x, y| {
            let dot =
                dots.get_pixel_checked(x.wrapping_sub(left) / factor, y.wrapping_sub(top) / factor);
            dot.copied().unwrap_or(Rgb([0; 3]))
        })
    };
    let (filled, bordered) = (enlarged((1152, 768), 3), enlarged((1000, 600), 2));
    for options in [
        "",
        "-extension RENDER",
        "-extension MIT-SHM",
        "-screen 0 1920x1080x30",
    ] {
        let screen = Screen::open_on(Display::start(options), &desk, "run game.x4k");
        screen.look_until("dots fill the window", |image| *image == filled);
        screen.xdotool("windowsize --sync WINDOW 1000 600");
        screen.look_until("dots have a border", |image| *image == bordered);
    }
}

#[test]
fn the_picture_and_the_pointer_follow_the_window_s_size() {
    let desk = Desk::with(&looping(POINTER_ECHO));
    let screen = Screen::open(&desk, "run game.x4k");
    screen.look_until("the picture fills the window", |image| {
        count(image, RED) == 1152 * 768
    });
    screen.xdotool("mousemove --window WINDOW 900 31");
    screen.trace_where("the pointer arrives", |at| at == 300 << 16 | 10);

    screen.xdotool("windowsize WINDOW 1000 600");
    screen.look_until("the picture is twice its size", |image| {
        count(image, RED) == 768 * 512
    });
    screen.xdotool("mousemove --window WINDOW 136 244");
    screen.trace_where("the pointer arrives", |at| at == 10 << 16 | 100);
}

#[test]
fn a_fault_is_shown_in_the_window() {
    let desk = Desk::with(&looping("btst #5,0xe9a001\nbne 1b\njmp 0x400000"));
    let mut screen = Screen::open(&desk, "run game.x4k");
    screen.look_until("the game runs", |image| count(image, RED) > 0);
    screen.keys("z");
    screen.look_until("fault", |image| {
        count(image, Rgb([0xff, 0x6b, 0x6b])) > 4000
    });
    assert_eq!(screen.x4k.interrupt(), Some(101));
}

#[test]
fn the_launcher_starts_the_player_s_own_cartridge_and_takes_it_back() {
    let desk = Desk::with(&looping(COUNTER));
    let mut screen = Screen::open(&desk, "");
    screen.look_until("the list is drawn", |image| {
        count(image, Rgb([0xff, 0xc8, 0x4a])) > 100
    });
    screen.keys("Up");
    screen.look_until("the preview plays", |image| count(image, RED) > 100_000);
    screen.keys("Return");
    assert_eq!(screen.trace(), 1);
    screen.keys("shift+F2");
    screen.look_until("the list is back", |image| {
        (1..500_000).contains(&count(image, RED))
    });
    screen.keys("Escape");
    assert_eq!(screen.x4k.status(), Some(0));
}

#[test]
fn with_no_display_the_way_forward_is_named() {
    assert!(
        Desk::with(&looping(""))
            .fail("run game.x4k")
            .contains("--headless")
    );
}
