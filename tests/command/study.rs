//! `x4k crtc`, `x4k inspect`, `x4k doctor` and `x4k profile`.

use serde_json::{Value, json};
use x4k_tests::assemble;

use crate::Desk;

fn pick(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

const FIGURES: &str = "width height dot_clock_hz h_khz v_hz";

fn forgetting_hrl() -> Desk {
    Desk::with(&assemble(
        "move.w #69,0xe80000\n move.b #8,0xe8e007\n rest: bra.s rest",
    ))
}

#[test]
fn decode_gives_the_figures_and_takes_any_spelling_of_a_number() {
    let desk = Desk::default();
    let decoded = desk.json("crtc decode $45 6 11 59 0x237 5 40 552 27 --r20 0x311 --hrl 1 --json");
    assert_eq!(
        pick(&decoded, FIGURES),
        json!([384, 256, 17_387_975, 31.05, 54.665])
    );
    let text = desk.succeed("crtc decode 69 6 11 59 567 5 40 552 27 --r20 17 --hrl 0");
    for part in [
        "41.400 kHz, 72.887 Hz",
        "back porch",
        "████",
        "error[hrl-missing]",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn decode_explains_even_nonsense() {
    let desk = Desk::default();
    for registers in [
        "0 0 0 0 0 0 0 0 0",
        "1 255 255 0 0 1023 1023 0 0",
        "65535 0 0 65535 65535 0 0 65535 0",
    ] {
        assert!(
            desk.succeed(&format!("crtc decode {registers} --r20 31"))
                .contains("timing-order")
        );
    }
    assert!(
        desk.run("crtc decode 325 6 11 59 567 5 40 552 27 --r20 17")
            .stderr
            .contains("takes 325 as 69")
    );
    assert!(
        desk.fail("crtc decode 69 6 11 --r20 17")
            .contains("9 values")
    );
    assert!(
        desk.fail("crtc decode 69 6 11 59 567 5 40 552 27 --r20 17 --hrl 2")
            .contains("0 or 1")
    );
}

#[test]
fn solve_lists_sets_or_says_why_not() {
    let desk = Desk::default();
    let best = &desk.json("crtc solve 384x256 --json")[0];
    assert_eq!(
        pick(best, "r00 r03 r08 r20 hrl h_khz"),
        json!([69, 59, 27, 17, 1, 31.05])
    );
    assert_eq!(
        best["sprite_mode"],
        json!({"h_total": 255, "h_disp": 15, "v_disp": 40, "resolution": 17})
    );
    assert_eq!(
        desk.json("crtc solve 0x100x0xC0 --khz 31 --hz 60 --json")[0]["v_hz"],
        60.0
    );
    assert!(
        desk.succeed("crtc solve 320x240")
            .contains("Order of writes")
    );
    assert!(
        desk.succeed("crtc solve 384x256 --emit c")
            .starts_with("/* 384x256 at 31.050 kHz")
    );
    assert!(
        desk.fail("crtc solve 1024x480 --khz 31")
            .contains("The nearest is 944x480 --khz 31")
    );
    assert!(desk.fail("crtc solve big").contains("384x256"));
    assert!(
        desk.fail("crtc solve 384x256 --hz nan")
            .contains("positive number")
    );
    assert!(
        desk.fail("crtc solve 384x256 --pick 0")
            .contains("from 1 to")
    );
}

#[test]
fn inspect_prints_the_registers_and_logs_crtc_writes() {
    let desk = forgetting_hrl();
    let report = desk.json("inspect game.x4k --frames 2 --log-crtc --json");
    assert_eq!(
        pick(&report["crtc"], "r00 r09 r20 r23 hrl"),
        json!([69, 1023, 17, 0, 0])
    );
    assert_eq!(
        pick(&report["crtc"], FIGURES),
        json!([384, 256, 23_183_967, 41.4, 72.887])
    );
    let writes = &report["crtc_writes"];
    assert_eq!(
        pick(&writes[0], "frame register value"),
        json!([0, "R00", 69])
    );
    assert_eq!(pick(&writes[1], "register value"), json!(["HRL", 8]));
    assert_eq!(writes[1]["place"]["address"], 0x2008);
    let scrolling = Desk::with(&assemble("clr.w 0xe80014\n clr.w 0xe80010\n rts"));
    let logged = |option| {
        scrolling.json(&format!("inspect game.x4k {option} --json"))["crtc_writes"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(["--log-crtc", "--log-mode"].map(logged), [2, 1]);
    let text = desk.succeed("inspect game.x4k --frames 2 --log-crtc");
    for part in [
        "$002008",
        "line: 70 columns",
        "H-DISP",
        "TCDCR",
        "algorithm",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn the_log_gives_a_deferred_write_the_line_that_asked_for_it() {
    let desk = Desk::with(&x4k_tests::compile(
        "#![no_std]
        use x4k_sdk::prelude::*;
        pub fn main() {
            Page::new(1).scroll(1, 0);
            frame::wait(40);
            loop {
                Page::new(1).scroll(2, 0);
                frame::present();
            }
        }",
    ));
    let report = desk.json("inspect game.x4k --frames 70 --log-crtc --json");
    let writes = report["crtc_writes"].as_array().unwrap().iter();
    let scrolls = writes.filter(|write| write["register"] == "R14" && write["value"] != 0);
    let mut lines = Vec::from_iter(scrolls.map(|it| json!([it["value"], it["place"]["line"]])));
    assert!(lines.len() > 60);
    lines.dedup();
    assert_eq!(lines, [json!([1, 4]), json!([2, 7])]);
}

#[test]
fn doctor_fails_only_for_an_error() {
    let ran = forgetting_hrl().run("doctor game.x4k --frames 10 --json");
    let findings: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.status, pick(&findings[0], "code severity")),
        (Some(1), json!(["hrl-missing", "error"]))
    );
    assert!(findings[0]["fix"].as_str().unwrap().contains("$0A"));

    let even = Desk::with(&assemble("move.w #68,0xe80000\n rts"));
    assert!(
        even.succeed("doctor game.x4k")
            .contains("warning[even-r00]")
    );
    assert_eq!(
        Desk::with(&assemble("rts")).json("doctor game.x4k --json"),
        json!([])
    );
}

#[test]
fn profile_counts_from_the_frame_asked() {
    let desk = forgetting_hrl();
    let profile = desk.json("profile game.x4k --frames 5 --from 2 --json");
    assert_eq!(pick(&profile, "frames full_frames"), json!([3, 3]));
    assert_eq!(profile["functions"][0]["cycles"], profile["cycles"]);
    assert!(
        desk.succeed("profile game.x4k --frames 5")
            .contains("Worst frame")
    );
    desk.succeed("run game.x4k --headless --frames 7 --save-state at7.x4s");
    let resumed = desk.json("profile --load-state at7.x4s --frames 4 --worst 3 --json");
    let worst = resumed["worst_frames"].as_array().unwrap();
    assert!(worst.len() == 3 && worst.iter().all(|it| it["frame"].as_u64() >= Some(7)));
}
