//! `x4k export`, and what `x4k build` has to do with it. The page's own tests run it in Chromium:
//! see machine/hosts/web/page/tests.

use std::io::{Cursor, Read};

use x4k_cart::Cartridge;

use crate::Desk;

const SOURCE: &str = "#![no_std]\npub fn main() {\n    // A trade secret\n    panic!()\n}\n";

fn page(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.read(name)).unwrap()
}

fn cartridge_in(page: &str) -> Vec<u8> {
    let (_, rest) = page.split_once(r#"id="cartridge">"#).unwrap();
    let digits = rest.split_once('<').unwrap().0.replace('\x01', "\r");
    let digits = digits.replace('\x02', "\x1b").replace('\x03', "<");
    let bytes = |group: &[u8]| {
        let padded = group.iter().chain(&[0x7f; 6]).take(7);
        let number = padded.fold(0, |number, digit| 116 * number + u64::from(digit - 12));
        let bytes = number.to_be_bytes().into_iter();
        bytes.skip(2).take(group.len() - 1)
    };
    digits.as_bytes().chunks(7).flat_map(bytes).collect()
}

fn holds_source(cartridge: &[u8]) -> bool {
    let files = Cartridge::from_bytes(cartridge)
        .unwrap()
        .debug
        .sources
        .files;
    files.iter().any(|file| file.text.contains("trade secret"))
}

#[test]
fn a_page_is_at_most_a_megabyte_more_than_its_cartridge() {
    let desk = Desk::default();
    for game in desk.json("list --json").as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        desk.succeed(&format!("export {name} -o game.html"));
        let page = page(&desk, "game.html");
        let beyond = page.len() - cartridge_in(&page).len();
        assert!(beyond <= 1_000_000, "{name}: {beyond} bytes");
    }
}

#[test]
fn a_zip_holds_the_same_page_as_index_html() {
    let desk = Desk::default();
    desk.succeed("export rensa -o game.HTML");
    desk.succeed("export rensa -o game.Zip");
    let mut zip = zip::ZipArchive::new(Cursor::new(desk.read("game.Zip"))).unwrap();
    let mut index = Vec::new();
    zip.by_name("index.html")
        .unwrap()
        .read_to_end(&mut index)
        .unwrap();
    assert!(zip.len() == 1 && index == desk.read("game.HTML"));
}

#[test]
fn source_text_goes_only_where_it_is_wanted() {
    let desk = Desk::default();
    desk.write("game.rs", SOURCE);
    for (command, is_held) in [
        ("build game.rs", true),
        ("build game.rs --no-source -o bare.x4k", false),
    ] {
        desk.succeed(&format!("{command} --quick"));
        assert_eq!(
            holds_source(&desk.read(if is_held { "game.x4k" } else { "bare.x4k" })),
            is_held
        );
    }
    assert!(desk.fail("run bare.x4k --headless").contains("game.rs:4"));
    for (arguments, is_held) in [
        ("game.rs", false),
        ("game.x4k", false),
        ("game.rs --source", true),
    ] {
        desk.succeed(&format!("export {arguments} --quick -o game.html"));
        assert_eq!(
            holds_source(&cartridge_in(&page(&desk, "game.html"))),
            is_held,
            "{arguments}"
        );
    }
}

#[test]
fn a_page_carries_the_player_s_notices_and_the_game_s() {
    let desk = Desk::default();
    desk.write("credits.txt", b"\xef\xbb\xbfMusic \xc2\xa9 <Someone>\r\n");
    desk.succeed("export kotoba -o kotoba.html");
    desk.succeed("export tsh -o tsh.html --notice credits.txt");
    let [kotoba, tsh] = ["kotoba.html", "tsh.html"].map(|name| page(&desk, name));
    assert!(kotoba.contains("EDICT") && kotoba.contains("SCOWL") && !tsh.contains("SCOWL"));
    for notice in [
        ">Music © &lt;Someone>\n",
        "== x4k ==",
        "Misaki",
        "OPEN FONT",
        "miniz_oxide",
    ] {
        assert!(tsh.contains(notice), "{notice}");
    }
}

#[test]
fn what_cannot_be_exported_is_refused_and_leaves_no_file() {
    let desk = Desk::default();
    desk.write("notes.html", "mine")
        .write("home/latin.txt", b"\xa9");
    for (arguments, reason) in [
        ("-o game.exe", ".html for a web page"),
        ("-o game", ".html for a web page"),
        (
            "-o game.html --notice missing.txt",
            "cannot read missing.txt",
        ),
        ("-o game.html --notice home/latin.txt", "is not UTF-8"),
        ("-o notes.html --notice notes.html", "it is an input"),
    ] {
        let error = desk.fail(&format!("export tsh {arguments}"));
        assert!(error.contains(reason), "{error}");
    }
    let files = desk
        .path("")
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|it| it.path().is_file());
    assert_eq!(
        (files.count(), desk.read("notes.html")),
        (1, b"mine".into())
    );
}

#[test]
fn a_real_machine_s_game_is_built_from_source() {
    let desk = Desk::default();
    desk.write("game.rs", SOURCE)
        .write("credits.txt", "Music by Someone\n");
    desk.succeed("build game.rs --quick");
    for name in ["GAME.X", "game.xdf"] {
        let error = desk.fail(&format!("export game.x4k -o {name}"));
        assert!(error.contains("needs the game's Rust source"), "{error}");
        assert!(!desk.path(name).exists());
        desk.succeed(&format!("export game.rs -o {name} --notice credits.txt"));
        let text = String::from_utf8_lossy(&desk.read(name)).into_owned();
        assert!(text.contains("Music by Someone\r\n") && !text.contains("trade secret"));
    }
    assert!(desk.read("GAME.X").starts_with(b"HU"));
    assert_eq!(desk.read("game.xdf").len(), 1_261_568);
}

#[test]
fn a_bundled_game_s_source_is_found_around_the_working_folder() {
    let desk = Desk::default();
    std::fs::create_dir_all(desk.path("games/rensa/src")).unwrap();
    let manifest = "[package]\nname = 'rensa'\n[package.metadata.x4k]\nid = 'x4k.rensa'";
    desk.write("games/rensa/Cargo.toml", manifest);
    desk.write("games/rensa/src/lib.rs", SOURCE);
    desk.succeed("export rensa -o by-name.x");
    desk.succeed("export games/rensa -o by-path.x");
    assert!(desk.read("by-name.x") == desk.read("by-path.x"));
}

#[test]
fn build_points_to_export_for_its_endings() {
    let desk = Desk::default();
    for (name, warns) in [
        ("a.html", true),
        ("a.ZIP", true),
        ("a.x", true),
        ("a.xdf", true),
        ("a.x4k", false),
    ] {
        let ran = desk.run(&format!("build tsh -o {name}"));
        assert_eq!(
            (ran.status, ran.stderr.contains("`x4k export`")),
            (Some(0), warns)
        );
        assert!(Cartridge::from_bytes(&desk.read(name)).is_ok());
    }
}
