//! The web page: the built player of roms/web/, with a game filled in.

use std::io::{Cursor, Write};

use x4k_cart::printable;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::Game;

/// Each `@@name@@` in it is a blank to fill.
const TEMPLATE: &str = include_str!("../../../../roms/web/page.html");
const PLAYER: &[u8] = include_bytes!("../../../../roms/web/player.wasm.xz");
const PLAYER_NOTICES: &str = include_str!("../../../../roms/web/notices.txt");

pub fn html(game: &Game) -> String {
    let label = &game.cartridge.label;
    let filling = |blank: &str| match blank {
        "title" => escaped(&label.title),
        "description" => escaped(&label.description),
        "notices" => {
            let notices = game.notices.iter().map(String::as_str);
            escaped(&Vec::from_iter(notices.chain([PLAYER_NOTICES])).join("\n\n"))
        }
        "player" => base85(PLAYER),
        "cartridge" => base85(&game.cartridge.to_bytes()),
        _ => unreachable!("the template has no blank named {blank}"),
    };
    // In one pass, so that a title which looks like a blank is not filled in its turn.
    let is_blank = [false, true].into_iter().cycle();
    (TEMPLATE.split("@@").zip(is_blank))
        .map(|(part, is_blank)| if is_blank { filling(part) } else { part.into() })
        .collect()
}

pub fn zipped(game: &Game) -> Vec<u8> {
    let write = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("index.html", SimpleFileOptions::DEFAULT)?;
        zip.write_all(html(game).as_bytes())?;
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

/// Base 64 would take the page over a megabyte, and the usual alphabets of base 85 have `<`. Here
/// the digits run from `(` to `|`, with `~` in the place of `<`. Four bytes make five digits, and
/// a last group that is short of bytes is as many digits short.
fn base85(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(4) {
        let mut padded = [0; 4];
        padded[..group.len()].copy_from_slice(group);
        for power in (0..5).rev().take(group.len() + 1) {
            let digit = b'(' + (u32::from_be_bytes(padded) / 85_u32.pow(power) % 85) as u8;
            text.push(if digit == b'<' { '~' } else { digit.into() });
        }
    }
    text
}
