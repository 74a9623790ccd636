//! Damaged text files. Rust source has its own tests, in the front end.

use x4k_tests::readers;

use crate::damage::{survives, text_edit};
use crate::fixture;

const EVERY_COMMAND: &str = "t120\n$p = { c4^16 d8.&e%30 }
A: @12 v13 @v121 (3 ) q6 p1 k-12 kr2 @k8 s-60 m25,6,200 o4 l8 c+4_>g < L [ $p [r2 b-]3 / a12 ]2
H: w20 y24,200 c1 w m0 c";

#[test]
fn input_scripts() {
    let more = b"hold left b for 1.5s\ntap up times 3\ntype hi 2\nclick 3 4";
    let script = [&fixture("input.txt"), &more[..]].concat();
    survives(300, &script, text_edit(), readers::script);
}

#[test]
fn manifests() {
    survives(
        500,
        &fixture("homebrew/Cargo.toml"),
        text_edit(),
        readers::manifest,
    );
}

#[test]
fn music() {
    survives(
        1500,
        &fixture("homebrew/assets/theme.mml"),
        text_edit(),
        readers::mml,
    );
    survives(1500, EVERY_COMMAND.as_bytes(), text_edit(), readers::mml);
}

#[test]
fn demos() {
    survives(
        500,
        &fixture("homebrew/assets/demo.txt"),
        text_edit(),
        readers::demo,
    );
}

#[test]
fn markup() {
    let text = "{on patterns 64 4}{at 8 120}{ink 3}{paper navy}{scale 2}{gradient 4}かな\n\
        {on page 1}{fill 16 8}{disc 9}{panel 40 30}{06} {3}{}";
    survives(2000, text.as_bytes(), text_edit(), readers::markup);
}

#[test]
fn picture_options() {
    for options in [
        "at 64, palette 3, frame 16x16, cell 16",
        "at 1, cell 8",
        "colours 256",
    ] {
        survives(
            200,
            options.as_bytes(),
            text_edit(),
            readers::picture_options,
        );
    }
}
