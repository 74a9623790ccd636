//! Prints the table of docs/saving-bytes.md: pairs of programs that do the same, by their sizes.

use anyhow::Result;
use x4k_cart::Effort;
use x4k_compiler::{Options, Project, build};

/// A change, and the body of `main` before and after it.
const CHANGES: [(&str, &str, &str); 8] = [
    (
        "A title screen: separate calls, then one `text!`",
        r#"draw::style(Style::PLAIN.font(Font::Wide).scale(2).ink(Ink::YELLOW).centred());
        text::print(192, 48, "METEOR");
        draw::style(Style::PLAIN.paper(Ink::NAVY).centred());
        draw::panel(96, 120, 192, 56);
        text::print(192, 132, "STICK: MOVE\nA: FIRE\nSTART: PAUSE");
        draw::style(Style::PLAIN);
        text::print(144, 200, "BEST ");
        text::zero_padded(184, 200, Record::new(0).get(), 6);"#,
        r#"text!("{wide}{scale 2}{ink yellow}{centre}{at 192 48}METEOR{plain}{paper navy}{centre}\
            {at 96 120}{panel 192 56}{at 192 132}STICK: MOVE\nA: FIRE\nSTART: PAUSE\
            {plain}{at 144 200}BEST {06}").show().number(Record::new(0).get());"#,
    ),
    (
        "Four messages: a `match`, then `choice`",
        r#"text::print(8, 8, match random::below(4) {
            0 => "TOO SHORT", 1 => "NOT A WORD", 2 => "ALREADY USED", _ => "DOES NOT FIT" });"#,
        r#"text!("{at 8 8}{}").show()
            .choice(text!("TOO SHORT\nNOT A WORD\nALREADY USED\nDOES NOT FIT"), random::below(4) as u8);"#,
    ),
    (
        "A table of 24 words: in the program, then `in_assets!`",
        "static DELAYS: [u16; 24] = [
            900, 810, 733, 650, 590, 521, 470, 422, 380, 341, 300, 277,
            250, 221, 200, 178, 160, 143, 130, 117, 105, 94, 85, 76];
        frame::wait(DELAYS[random::below(24) as usize]);",
        "in_assets! { static DELAYS: [u16; 24] = [
            900, 810, 733, 650, 590, 521, 470, 422, 380, 341, 300, 277,
            250, 221, 200, 178, 160, 143, 130, 117, 105, 94, 85, 76]; }
        frame::wait(DELAYS[random::below(24) as usize]);",
    ),
    (
        "A grid cursor: by hand, then `pad::choose_cell`",
        "let (mut column, mut row) = (0, 0);
        loop {
            if pad::repeated(Buttons::LEFT) { column = (column + 5) % 6; }
            if pad::repeated(Buttons::RIGHT) { column = (column + 1) % 6; }
            if pad::repeated(Buttons::UP) { row = (row + 5) % 6; }
            if pad::repeated(Buttons::DOWN) { row = (row + 1) % 6; }
            draw::ink(Ink(row * 6 + column));
        }",
        "let mut cell = 0;
        loop { cell = pad::choose_cell(cell, 6, 6); draw::ink(Ink(cell)); }",
    ),
    (
        "A high score: `save::load` and `store`, then `Record::raise`",
        "let (score, mut best) = (u32::from(random::below(0)), 0u32);
        save::load(&mut best);
        if score > best { best = score; save::store(&best); }
        trace(best);",
        "trace(Record::new(0).raise(random::below(0).into()));",
    ),
    (
        "Multiplying and dividing positions: `i32`, then `i16`",
        "let (mut x, mut speed) = (0i32, 0i32);
        loop { speed += i32::from(pad::x()); x += speed * speed / 7; draw::dot(x as i16, 0); }",
        "let (mut x, mut speed) = (0i16, 0i16);
        loop { speed += pad::x(); x += speed * speed / 7; draw::dot(x, 0); }",
    ),
    (
        "Eight empty slots: 255 means none, then 0 does",
        "#[derive(Clone, Copy)] struct Shot { x: i16, y: i16, kind: u8 }
        let mut shots = [Shot { x: -16, y: -16, kind: 255 }; 8];
        loop {
            shots[random::below(8) as usize] = Shot { x: pad::x(), y: pad::y(), kind: 1 };
            for shot in &shots { if shot.kind != 255 { sprites::put(shot.x, shot.y, Sprite::new(shot.kind)); } }
        }",
        "#[derive(Clone, Copy)] struct Shot { x: i16, y: i16, kind: u8 }
        let mut shots = [Shot { x: 0, y: 0, kind: 0 }; 8];
        loop {
            shots[random::below(8) as usize] = Shot { x: pad::x(), y: pad::y(), kind: 1 };
            for shot in &shots { if shot.kind != 0 { sprites::put(shot.x, shot.y, Sprite::new(shot.kind)); } }
        }",
    ),
    (
        "Finding cells of a board: 6 wide, then 8 wide",
        "loop { let cell = random::below(0) as i16; draw::dot(cell % 6 * 24, cell / 6 * 24); }",
        "loop { let cell = random::below(0) as i16; draw::dot((cell & 7) * 24, (cell >> 3) * 24); }",
    ),
];

/// Unpacked and stored bytes.
fn sizes(body: &str) -> Result<(usize, usize)> {
    let source = format!("#![no_std] use x4k_sdk::prelude::*; pub fn main() {{ {body} }}");
    let build = build(&Project::from_source("sizes", &source), Options::default())?;
    let program = build.cartridge(Effort::Strongest)?.program;
    Ok((program.raw().len(), program.stored_size()))
}

pub fn print() -> Result<()> {
    println!("| Change | Unpacked | Stored |\n|---|--:|--:|");
    for (change, before, after) in CHANGES {
        let (before, after) = (sizes(before)?, sizes(after)?);
        println!(
            "| {change} | {} → {} | {} → {} |",
            before.0, after.0, before.1, after.1
        );
    }
    Ok(())
}
