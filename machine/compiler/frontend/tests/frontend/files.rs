//! Modules in several files, included files, and files as people really save them.

use x4k_frontend::{CrateId, Literal};
use x4k_ir::Section;

use crate::Game;

#[test]
fn modules_are_found_where_rustc_looks() {
    let root = "mod flat; mod nested; mod inline { pub mod inner; }
        #[path = \"../shared/far.rs\"] mod far;
        #[cfg(test)] mod absent;
        pub fn main() {
            for n in [flat::child::N, flat::beside::N, nested::child::N, inline::inner::N, far::child::N] {
                x4k_sdk::trace(n);
            }
        }";
    let mut game = Game::new(root)
        .with(
            "src/flat.rs",
            "pub mod child; #[path = \"other.rs\"] pub mod beside;",
        )
        .with("src/flat/child.rs", "pub const N: u32 = 1;")
        .with("src/other.rs", "pub const N: u32 = 2;")
        .with("src/nested/mod.rs", "pub mod child;")
        .with("src/nested/child.rs", "pub const N: u32 = 3;")
        .with("src/inline/inner.rs", "pub const N: u32 = 4;")
        .with("shared/far.rs", "pub mod child;")
        .with("shared/child.rs", "pub const N: u32 = 5;");
    assert_eq!(game.run(), [1, 2, 3, 4, 5]);
}

#[test]
fn a_missing_module_names_the_files_to_create() {
    let error = Game::new("mod rules;").first_error();
    assert_eq!(
        error.help.unwrap(),
        "create `src/rules.rs` or `src/rules/mod.rs`"
    );
}

#[test]
fn a_module_in_two_places_is_refused() {
    let mut game = Game::new("mod rules;")
        .with("src/rules.rs", "")
        .with("src/rules/mod.rs", "");
    assert!(game.first_error().message.contains("both"));
}

#[test]
fn an_error_names_the_file_that_it_is_in() {
    let mut game =
        Game::new("mod rules; pub fn main() {}").with("src/rules.rs", "\nconst É: u8 = nothing;");
    let error = game.first_error();
    assert_eq!(
        (error.file.as_str(), error.line, error.column),
        ("src/rules.rs", 2, 15)
    );
}

#[test]
fn included_files_lie_beside_the_file_that_names_them() {
    let mut game = Game::new("mod art; pub fn main() { art::show() }")
        .with(
            "src/art/mod.rs",
            "const SHIP: &[u8; 3] = include_bytes!(concat!(\"../../ship\", \".bin\"));
            pub fn show() {
                x4k_sdk::trace(SHIP[2].into());
                x4k_sdk::trace(include_str!(\"./name.txt\").len() as u32);
            }",
        )
        .with("ship.bin", [0, 0xff, 0xfe])
        .with("src/art/name.txt", "a\r\nb");
    assert_eq!(game.run(), [0xfe, 4]);
    let error = Game::new("const A: &[u8] = include_bytes!(\"lost.bin\");").first_error();
    assert!(error.message.starts_with("cannot read `src/lost.bin`"));
}

#[test]
fn source_is_included_as_items_or_as_an_expression() {
    let mut game = Game::new("include!(\"art/items.rs\"); pub fn main() { x4k_sdk::trace(T[1]) }")
        .with(
            "src/art/items.rs",
            "const T: [u32; 2] = include!(\"table.in\");",
        )
        .with("src/art/table.in", "[5, 6]");
    assert_eq!(game.run(), [6]);
    for source in ["include!(\"a\");", "const A: u8 = include!(\"b\");"] {
        let mut game = Game::new(source)
            .with("src/a", "include!(\"a\");")
            .with("src/b", "include!(\"b\")");
        assert!(game.first_error().plain.contains("includes itself"));
    }
}

#[test]
fn byte_order_marks_and_windows_line_ends_read_like_clean_text() {
    let source = "//! A game.\npub fn main() {\n\tx4k_sdk::trace(\"a\nb\\\n  c\".len() as u32);\n\tx4k_sdk::trace(line!());\n}\n";
    assert_eq!(Game::new(source).run(), [4, 6]);
    assert_eq!(
        Game::new(format!("\u{feff}{}", source.replace('\n', "\r\n"))).run(),
        [4, 6]
    );
    assert_eq!(
        Game::new(format!("#!/usr/bin/env x4k\n{source}")).run(),
        [4, 7]
    );

    let wrong = "pub fn main() {\n\tnothing();\n}\n";
    let saved = format!("\u{feff}{}", wrong.replace('\n', "\r\n"));
    assert_eq!(Game::new(saved).errors(), Game::new(wrong).errors());
}

#[test]
fn other_encodings_are_named() {
    let error = Game::new(&b"pub fn main() {}\n// caf\xe9"[..]).first_error();
    assert_eq!(error.message, "line 2 of `src/lib.rs` is not valid UTF-8");
}

#[test]
fn the_host_expands_the_macros_of_the_sdk() {
    let source =
        "use x4k_sdk::data as bytes; pub fn main() { x4k_sdk::trace(bytes!(\"abc\")[1].into()) }";
    let mut game = Game::new(source);
    let module = game.compile().unwrap();
    let call = &game.macro_calls[0];
    assert_eq!(
        (call.name.as_str(), call.krate, call.file.as_str()),
        ("data", CrateId::MAIN, "src/lib.rs")
    );
    assert_eq!(call.arguments, [Literal::Str("abc".to_owned())]);
    let global = module
        .globals
        .values()
        .find(|global| global.bytes == b"abc")
        .unwrap();
    assert_eq!((global.section, global.align), (Section::Asset, 2));

    let error = Game::new("pub fn main() {\n    x4k_sdk::data!(1, 2);\n}").first_error();
    assert_eq!(
        (error.message.as_str(), error.line, error.column),
        ("the host wants one string", 2, 5)
    );
}
