//! The web page: the built player of roms/web/, with a game filled in.

use std::io::{Cursor, Write};

use x4k_cart::{Label, printable};
use x4k_human68k::{Bundle, FONT_NOTICE};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::Game;

/// Each `@@name@@` in it is a blank to fill.
const TEMPLATE: &str = include_str!("../../../../roms/web/page.html");
const PLAYER: &[u8] = include_bytes!("../../../../roms/web/player.wasm.xz");
/// The same with the X68000's operating system, which would take a cartridge's page over a megabyte.
const X68000_PLAYER: &[u8] = include_bytes!("../../../../roms/web/x68000.wasm.xz");
const PLAYER_NOTICES: &str = include_str!("../../../../roms/web/notices.txt");

pub fn of_game(game: &Game) -> String {
    let notices = game.notices.iter().map(String::as_str).collect();
    html(
        &game.cartridge.label,
        notices,
        PLAYER,
        &game.cartridge.to_bytes(),
    )
}

pub fn of_program(program: &Bundle, notices: &[String]) -> String {
    let notices = (notices.iter().map(String::as_str).chain([FONT_NOTICE])).collect();
    html(
        &program.start.cartridge.label,
        notices,
        X68000_PLAYER,
        &program.to_bytes(),
    )
}

fn html(label: &Label, notices: Vec<&str>, player: &[u8], game: &[u8]) -> String {
    let filling = |blank: &str| match blank {
        "title" => escaped(&label.title),
        "description" => escaped(&label.description),
        "notices" => escaped(&[&notices[..], &[PLAYER_NOTICES]].concat().join("\n\n")),
        "player" => base116(player),
        "cartridge" => base116(game),
        _ => unreachable!("the template has no blank named {blank}"),
    };
    // In one pass, so that a title which looks like a blank is not filled in its turn.
    let is_blank = [false, true].into_iter().cycle();
    (TEMPLATE.split("@@").zip(is_blank))
        .map(|(part, is_blank)| if is_blank { filling(part) } else { part.into() })
        .collect()
}

pub fn zipped(page: &str) -> Vec<u8> {
    let write = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("index.html", SimpleFileOptions::DEFAULT)?;
        zip.write_all(page.as_bytes())?;
        Ok(zip.finish()?.into_inner())
    };
    write().expect("writing to memory cannot fail")
}

/// For an element's text, or an attribute in double quotes.
fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}

/// Base 85 would take the page over a megabyte. Six bytes make seven digits, and a last group that
/// is short of bytes is as many digits short.
fn base116(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(6) {
        let mut padded = [0; 8];
        padded[2..][..group.len()].copy_from_slice(group);
        for power in (0..7).rev().take(group.len() + 1) {
            let digit = u64::from_be_bytes(padded) / 116_u64.pow(power) % 116;
            // The last 116 of ASCII, with stand-ins for those that HTML or a terminal would act on.
            text.push(match char::from(12 + digit as u8) {
                '\r' => '\x01',
                '\x1b' => '\x02',
                '<' => '\x03',
                other => other,
            });
        }
    }
    text
}
