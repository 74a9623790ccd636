//! Sheets and maps that overwrite each other, by mistake and on purpose.

use x4k_compiler::Project;
use x4k_inspect::Code::{PaletteClash, PatternClash};
use x4k_inspect::Finding;
use x4k_inspect::Severity::{Error, Warning};
use x4k_tests::compile_project;

use crate::doctor::watch;

/// A row of cells, each with a stripe of its own.
fn strip(cells: u32, colour: [u8; 4]) -> Vec<u8> {
    let is_set = |x: u32, y: u32| (x + y * u32::from(colour[0] % 7)) % 17 <= 1 + x / 16 % 12;
    let picture = image::RgbaImage::from_fn(cells * 16, 16, |x, y| {
        image::Rgba(if is_set(x, y) { colour } else { [0; 4] })
    });
    let mut file = std::io::Cursor::new(Vec::new());
    picture
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// The set-up has a line for each statement, from line 3. `A` and `B` are sheets of 4 and 2
/// patterns with the options given, and `M` is a map of `B`'s.
fn examine([a, b]: [&str; 2], set_up: &str, shown: &str) -> Vec<Finding> {
    let source = format!(
        r#"#![no_std] use x4k_sdk::prelude::*; const A: Patterns = patterns!("a.png", "{a}");
        const B: Patterns = patterns!("b.png", "{b}"); const M: Map = map!("b.png", "{b}"); pub fn main() {{
        {}
        loop {{ for sprite in [{shown}] {{ sprites::put(9, 9, sprite); }} frame::present(); }} }}
        fn scene(sprite: Sprite) {{ sprites::put(9, 9, sprite); frame::present(); frame::wait(3); }}"#,
        set_up.replace("; ", ";\n")
    );
    let project = Project::from_source("a", &source)
        .with_file("a.png", strip(4, [255, 0, 0, 255]))
        .with_file("b.png", strip(2, [1, 255, 0, 255]));
    watch(compile_project(&project), 90).verdict()
}

#[test]
fn a_clash_that_shows_is_named_and_automatic_places_mend_it() {
    let (apart, both) = (["", "palette 2"], "A.sprite(0), B.sprite(0)");
    let cases = [
        (
            ["", ""],
            "A.load(); Plane::Front.show(M);",
            "A.sprite(0)",
            PatternClash,
            Error,
        ),
        (
            apart,
            "A.load(); scene(A.sprite(0)); Plane::Front.show(M);",
            "A.sprite(0)",
            PatternClash,
            Error,
        ),
        (
            apart,
            "Plane::Front.show(M); frame::wait(3); A.load();",
            "A.sprite(3)",
            PatternClash,
            Error,
        ),
        (
            apart,
            "A.load(); B.load();",
            "A.sprite(0), A.sprite(3)",
            PatternClash,
            Error,
        ),
        (apart, "B.load(); A.load();", both, PatternClash, Warning),
        (
            ["at 220", "palette 2"],
            "A.load(); Plane::Front.show(M);",
            "A.sprite(1)",
            PatternClash,
            Error,
        ),
        (
            ["", "at 9"],
            "A.load(); B.load();",
            both,
            PaletteClash,
            Error,
        ),
        (
            ["", "at 9"],
            "A.load(); B.load();",
            "A.sprite(0)",
            PaletteClash,
            Warning,
        ),
        (
            ["stream 2", ""],
            "A.load(); Plane::Front.show(M);",
            "A.sprite(0)",
            PatternClash,
            Error,
        ),
    ];
    for (options, set_up, shown, code, severity) in cases {
        let findings = examine(options, set_up, shown);
        let [finding] = &findings[..] else {
            panic!("{set_up} {shown}: {findings:#?}");
        };
        assert_eq!(
            (finding.code, finding.severity),
            (code, severity),
            "{set_up} {shown}"
        );
        let last_line = 2 + set_up.matches(';').count() as u32;
        assert_eq!(
            finding.place.as_ref().unwrap().line,
            Some(last_line),
            "{set_up}"
        );
        assert!(finding.message.contains("at a.rs:3"), "{}", finding.message);
        assert_eq!(examine(["auto"; 2], set_up, shown), [], "{set_up} {shown}");
    }
}

#[test]
fn an_overlap_that_is_meant_or_unseen_raises_nothing() {
    for (options, set_up, shown) in [
        (
            ["", ""],
            "A.load(); scene(A.sprite(0)); B.load();",
            "B.sprite(0)",
        ),
        (["", "palette 2"], "A.load(); B.load();", "A.sprite(3)"),
        (
            ["", "palette 2"],
            "A.load(); B.load_part(0, 2, 1);",
            "A.sprite(0), A.sprite(3)",
        ),
        (
            ["", ""],
            "A.load(); A.load(); A.palette().set(1, Colour::WHITE);",
            "A.sprite(0)",
        ),
        (
            ["at 220", "palette 2"],
            "Plane::Front.show(M); A.load();",
            "A.sprite(0)",
        ),
        (
            ["", ""],
            "Plane::Front.show(M); frame::wait(3); screen::clear(); A.load();",
            "A.sprite(0)",
        ),
    ] {
        assert_eq!(examine(options, set_up, shown), [], "{set_up}");
    }
}
