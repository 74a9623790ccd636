//! `x4k build`, `x4k check` and `x4k run --watch`, on source.

use crate::Desk;
use crate::screen::Screen;

fn tracing(expression: &str) -> String {
    format!(
        "#![no_std]\npub fn main() {{\n    x4k_sdk::trace({expression});\n    loop {{ x4k_sdk::frame::present() }}\n}}\n"
    )
}

#[test]
fn watching_restarts_on_a_change_and_outlives_a_failed_build() {
    let desk = Desk::default();
    desk.write("game.rs", tracing("1")).write("data/byte", [3]);
    let screen = Screen::open(&desk, "run game.rs --watch");
    assert_eq!(screen.trace(), 1);
    desk.write("game.rs", tracing("missing"));
    screen.look_until("failed build", |window| {
        window.pixels().any(|pixel| pixel.0 == [0xff, 0x6b, 0x6b])
    });
    desk.write(
        "game.rs",
        tracing("include_bytes!(\"data/byte\")[0].into()"),
    );
    assert_eq!(screen.trace(), 3);
    desk.write("data/byte", [4]);
    screen.trace_where("the changed data is built in", |value| value == 4);
}

#[test]
fn watching_spares_an_output_that_the_game_comes_to_read() {
    let desk = Desk::default();
    desk.write("game.rs", tracing("1")).write("byte", [3]);
    let mut screen = Screen::open(&desk, "run game.rs --watch --record byte");
    assert_eq!(screen.trace(), 1);
    desk.write("game.rs", tracing("include_bytes!(\"byte\")[0].into()"));
    assert_eq!(screen.trace(), 3);
    assert_eq!(screen.x4k.interrupt(), Some(0));
    assert_eq!(desk.read("byte"), [3]);
}

#[test]
fn a_cartridge_is_named_after_its_project_however_that_is_given() {
    let desk = Desk::default();
    desk.write("pong/Cargo.toml", "[package]\nname = 'pong'")
        .write("pong/src/lib.rs", tracing("1"));
    for target in ["pong", "pong/Cargo.toml", "pong/src/lib.rs"] {
        let report = desk.run(&format!("build --quick {target}")).stderr;
        assert!(report.contains("wrote pong.x4k"), "{report}");
    }
}

#[test]
fn a_dot_in_a_folder_s_name_stays_in_the_cartridge_s() {
    let desk = Desk::default();
    desk.write("game.v1/Cargo.toml", "[package]\nname = 'game'")
        .write("game.v1/src/lib.rs", tracing("1"))
        .write("game.v2.rs", tracing("2"));
    for (target, name) in [
        ("game.v1", "game.v1"),
        ("game.v1/Cargo.toml", "game.v1"),
        ("game.v1/src/lib.rs", "game.v1"),
        ("game.v2.rs", "game.v2"),
    ] {
        let report = desk.run(&format!("build --quick {target}")).stderr;
        assert!(report.contains(&format!("wrote {name}.x4k")), "{report}");
    }
}

#[test]
fn builds_report_their_size_its_change_and_what_is_over() {
    let desk = Desk::default();
    desk.write("game.rs", tracing("1"));
    assert!(desk.run("build game.rs").stderr.contains("of 4096 bytes"));
    desk.write("game.rs", tracing("x4k_sdk::random::below(9).into()"));
    assert!(
        desk.run("build game.rs")
            .stderr
            .contains("since the last build")
    );

    let noise: Vec<u8> = (0..4200u32)
        .map(|at| {
            (crc32fast::hash(&at.wrapping_pow(3).to_le_bytes()).wrapping_mul(0x9e37_79b9) >> 24)
                as u8
        })
        .collect();
    let before = desk.write("noise", noise).read("game.x4k");
    desk.write("game.rs", tracing("{ static NOISE: [u8; 4200] = *include_bytes!(\"noise\"); NOISE[x4k_sdk::random::below(4200) as usize].into() }"));
    let refusal = desk.fail("build game.rs");
    assert!(
        refusal.contains("bytes over the budget") && refusal.contains("NOISE"),
        "{refusal}"
    );
    assert_eq!(desk.read("game.x4k"), before);
}

#[test]
fn check_has_rustc_find_what_our_compiler_leaves_to_it() {
    let desk = Desk::default();
    desk.write("good.rs", tracing("1")).write(
        "bad.rs",
        tracing("{ let mut a = 1; let b = &mut a; a = 2; *b += 1; a }"),
    );
    desk.succeed("check good.rs");
    assert!(desk.fail("check bad.rs").contains("E0506"));
}

#[test]
fn the_readme_s_game_plays_in_a_new_project_and_its_sizes_are_true() {
    let (desk, readme) = (Desk::default(), include_str!("../../README.md"));
    desk.succeed("new mygame");
    desk.write(
        "mygame/src/lib.rs",
        readme
            .split("```rust")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
    );
    desk.write("right.txt", "wait 5\nhold right for 10\nwait 5");
    assert_eq!(
        desk.json("inspect mygame --input right.txt --json")["sprite_controller"]["sprites"][0]["x"],
        192 + 30 - 8
    );
    for game in desk.json("list --json").as_array().unwrap() {
        let row = readme
            .lines()
            .find(|line| line.starts_with(&format!("| `{}`", game["name"].as_str().unwrap())))
            .unwrap();
        assert!(
            row.ends_with(&format!("| {} | {} |", game["stored"], game["raw"])),
            "{row}"
        );
    }
}

#[test]
fn a_build_tells_of_sheets_that_overlap() {
    let desk = Desk::default();
    desk.succeed("new game");
    let load =
        |options| format!("x4k_sdk::patterns!(\"assets/sprites.png\", \"{options}\").load();");
    let loads = ["at 1", "at 64, palette 8", "at 2, palette 4"]
        .map(load)
        .concat();
    desk.write(
        "game/src/lib.rs",
        format!("#![no_std] pub fn main() {{ {loads} }}"),
    );
    let report = desk.run("build game --quick").stderr;
    let overlaps: Vec<_> = report
        .lines()
        .filter(|line| line.contains("pattern RAM"))
        .map(|line| line.contains("overlaps"))
        .collect();
    assert_eq!(overlaps, [false, false, true], "{report}");
}

#[test]
fn the_most_variables_that_build_also_load() {
    let desk = Desk::default();
    let source = |bytes| {
        tracing(&format!(
            "{{ static mut A: [u8; {bytes}] = [0; {bytes}]; unsafe {{ (&raw mut A[9]).read_volatile().into() }} }}"
        ))
    };
    desk.write("most.rs", source(1_744_896))
        .write("more.rs", source(1_744_898));
    desk.succeed("build most.rs --quick");
    desk.succeed("run most.x4k --headless --frames 1");
    assert!(
        desk.fail("build more.rs --quick")
            .contains("there is room for 1744896")
    );
}

#[test]
fn info_says_when_its_size_is_a_quick_one() {
    let desk = Desk::default();
    desk.write("game.rs", tracing("1"))
        .succeed("build game.rs --quick");
    let stored = |target| desk.json(&format!("info {target} --json"))["stored"].clone();
    assert_eq!(stored("game.rs"), stored("game.x4k"));
    assert!(desk.succeed("info game.rs").contains("packed quickly"));
    assert!(
        desk.run("info game.rs --json")
            .stderr
            .contains("packed quickly")
    );
    assert!(!desk.succeed("info game.x4k").contains("packed quickly"));
}
