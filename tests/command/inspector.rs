//! The live inspector's real window. tests/player has its pages.

use x4k_tests::pictures::count;
use x4k_tests::programs::{COUNTER, RED, looping};

use crate::Desk;
use crate::screen::{Screen, eventually};

#[test]
fn it_opens_takes_keys_and_clicks_and_closes() {
    let desk = Desk::with(&looping(COUNTER));
    let mut screen = Screen::open(&desk, "run game.x4k --inspect");
    screen.focus("Inspector");
    screen.look_until("it is drawn", |image| count(image, RED) > 0);
    screen.click(40, 56);
    // By the lamp on the first button.
    screen.look_until("the game is paused", |image| {
        image.get_pixel(10, 46)[0] > 200
    });
    screen.keys("space F1");
    eventually("it closes", || {
        screen
            .xdotool("search --name Inspector")
            .is_empty()
            .then_some(())
    });
    screen.focus("x4k");
    screen.look_until("the game goes on", |image| count(image, RED) == 1152 * 768);
    screen.keys("F1");
    screen.focus("Inspector");
    assert_eq!(screen.x4k.interrupt(), Some(0));
}
