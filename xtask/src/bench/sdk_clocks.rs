//! Prints the table of docs/sdk.md: what the SDK's calls cost in emulated clocks.

use anyhow::Result;
use x4k_compiler::Project;
use x4k_console::Console;
use x4k_tests::{compile_project, workspace};

const FRAME_CLOCKS: f64 = 182_931.0;
const ROUNDS: u64 = 16;

const HUNDRED_SPRITES: &str =
    "for n in 0..100 { sprites::put(n * 3, n * 2, Sprite::new(1)); } frame::present();";

/// A description, what is done once, and what is measured.
const CASES: &[(&str, &str, &str)] = &[
    ("An empty frame", "", "frame::present();"),
    ("A frame of 100 sprites: queue, check and flush", "", HUNDRED_SPRITES),
    (
        "The same from an array, with `put_all`",
        "let all: [_; 100] = core::array::from_fn(|n| Sprite::new(1).at(n as i16 * 3, n as i16 * 2));",
        "sprites::put_all(&all); frame::present();",
    ),
    (
        "The same, filling the array in each frame",
        "let mut all = [Sprite::new(0).at(0, 0); 100];",
        "for (it, n) in all.iter_mut().zip(0..) { *it = Sprite::new(1).at(n * 3, n * 2); }
        sprites::put_all(&all);
        frame::present();",
    ),
    (
        "A frame of 25 sprites of 32x32",
        "",
        "for n in 0..25 { sprites::put_centred(n * 14 + 20, n * 8 + 20, Sprite::new(1).sized(2, 2)); }
        frame::present();",
    ),
    (
        "A frame with 128 rows of scrolling, or of the backdrop's colour",
        "rows::scroll_x(Page::new(0).layer(), 128, &[1; 128]);",
        "frame::present();",
    ),
    (
        "The same, with a new table in each frame",
        "let table = [1; 128];",
        "rows::scroll_x(Page::new(0).layer(), 128, &table); frame::present();",
    ),
    (
        "A frame with 128 rows of any other colour",
        "rows::colour(Palette::PAGES, 1, 128, &[Colour::WHITE; 128]);",
        "frame::present();",
    ),
    (
        "A frame with 128 rows of both X and Y",
        "rows::scroll_x(Plane::Front.layer(), 128, &[1; 128]); rows::scroll_y(Plane::Front, 128, &[1; 128]);",
        "frame::present();",
    ),
    (
        "A six-digit score with a shadow",
        "draw::style(Style::PLAIN.shadow(Ink::BLACK));",
        "text::zero_padded(8, 8, 123_456, 6);",
    ),
    (
        "The same as `text!(\"{at 8 8}SCORE {06}\")`",
        "draw::style(Style::PLAIN.shadow(Ink::BLACK));",
        "text!(\"{at 8 8}SCORE {06}\").show().number(123_456);",
    ),
    ("A small letter", "", "text::character(8, 8, 'A');"),
    ("A 16x16 kana", "draw::style(Style::PLAIN.font(Font::Large));", "text::character(8, 8, 'あ');"),
    (
        "A 16x16 letter at scale 2, with a shadow",
        "draw::style(Style::PLAIN.font(Font::Wide).scale(2).shadow(Ink::NAVY));",
        "text::character(8, 8, 'A');",
    ),
    ("A 32x32 panel", "", "draw::panel(4, 4, 32, 32);"),
    ("Filling the screen of the text plane", "", "draw::fill(0, 0, 384, 256);"),
    (
        "A 256x256 picture",
        "",
        "Page::new(0).draw(picture!(\"hills.png\"), 0, 0);",
    ),
    ("A BG cell", "Plane::Front.clear();", "Plane::Front.put(3, 4, Tile::new(5));"),
    (
        "A new column of a map that is followed",
        "let mut x = 0; Plane::Front.follow(GROUND, x, 0);",
        "x += 16; Plane::Front.follow(GROUND, x, 0);",
    ),
    ("Reading a map's square", "", "GROUND.square_at(100, 200);"),
    (
        "Moving a body of 16x16 that stands on the ground",
        "let mut body = x4k_sdk::maps::Body::new(0, 0, 16, 16);
        body.velocity.y = Fixed::new(256); GROUND.move_body(&mut body);",
        "body.velocity = Vector::from_dots(2, 1); GROUND.move_body(&mut body);",
    ),
    ("A random number", "", "random::below(10);"),
    (
        "Aiming: an arctangent, then a polar vector",
        "",
        "Vector::polar(Angle::towards(-70, 30), Fixed::ONE);",
    ),
];

/// The clocks in which the CPU is not waiting for a frame, between the program's two traces.
fn measure(set_up: &str, work: &str) -> u64 {
    let source = format!(
        "#![no_std]
        use x4k_sdk::prelude::*;
        const GROUND: Map = map!(\"ground.png\");
        pub fn main() {{
            frame::wait(1);
            {set_up}
            frame::wait(1);
            trace(0);
            for _ in 0..{ROUNDS}u16 {{ {work} }}
            trace(0);
        }}"
    );
    let mut project = Project::from_source("clocks", &source);
    for name in ["hills.png", "ground.png"] {
        let file = std::fs::read(workspace("games/examples/assets").join(name));
        project = project.with_file(name, file.expect("the examples' pictures"));
    }
    let mut console = Console::new(compile_project(&project));
    let mut waiting = 0;
    let [start, end] = [(); 2].map(|()| {
        let mut printed = console.debug_output().len();
        while console.debug_output().len() <= printed {
            printed = console.debug_output().len();
            let (was_waiting, before) = (is_waiting(&console), awake(&console));
            console.step().unwrap_or_else(|stop| panic!("{stop}"));
            if was_waiting && is_waiting(&console) {
                waiting += awake(&console) - before;
            }
        }
        awake(&console) - waiting
    });
    (end - start) / ROUNDS
}

fn awake(console: &Console) -> u64 {
    console.clock() - console.cpu().sleep_clocks
}

/// Each interrupt sends an idle CPU once round the firmware's waiting loop. A busy one is spared.
fn is_waiting(console: &Console) -> bool {
    let address = console.cpu().pc & x4k_console::cpu::ADDRESS_MASK;
    let symbol = console.debug_info_at(address).symbol_at(address);
    symbol.is_some_and(|symbol| symbol.name == "frame::sleep")
}

pub fn print() -> Result<()> {
    println!("| Work | Clocks | Of a frame |\n|---|--:|--:|");
    for (description, set_up, work) in CASES {
        let clocks = measure(set_up, work);
        let share = clocks as f64 / FRAME_CLOCKS * 100.0;
        println!("| {description} | {clocks} | {share:.1}% |");
    }
    Ok(())
}
