//! What the text becomes. How that sounds is tested with the firmware's driver.

mod dialects;
mod files;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use x4k_sdk::sound::format::*;

use super::{Kind, MAX_TEXT_BYTES, Score, compile};
use crate::Placement;

fn tune(text: &str) -> Score {
    compile(text.as_bytes(), Kind::Music).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn refusal(text: &str, kind: Kind) -> String {
    compile(text.as_bytes(), kind).expect_err(text).to_string()
}

#[test]
fn a_small_effect_takes_nine_bytes() {
    let expected = [1, 120, VOICE, 4, LENGTH + 6, 60, 64, 67, END];
    assert_eq!(tune("@bell o5 l32 ceg").bytes, expected);
}

#[test]
fn tracks_and_loops_are_linked() {
    #[rustfmt::skip]
    let expected = [
        0b101, 90, 0, 2,
        57, END,
        REPEAT, 3, LENGTH + 48, 48, REPEAT_EXIT, 0, 4, REST, REPEAT_END, 0xFF, 0xF7, JUMP, 0xFF, 0xF2,
    ];
    assert_eq!(tune("t90 A: a C: L [c / r]3").bytes, expected);
}

#[test]
fn lengths_add_up() {
    for (text, ticks) in [
        ("c", 48),
        ("c2.", 144),
        ("c4..", 84),
        ("l8. c c.", 36 + 54),
        ("c12 c%7", 23),
        ("c1^1^ r8^8", 480),
        ("[c [d8]3 / e]2", 2 * 120 + 48),
        ("[[[[c%4095]255]255]255]255", 4095 * 255u64.pow(4)),
    ] {
        assert_eq!(tune(text).tracks[0].ticks, ticks, "{text}");
    }
    assert_eq!(tune("A: c1 t60 c1 B: c2 L c").seconds(), 6.0);
    assert_eq!(tune("c2 L c").tracks[0].loop_start, Some(96));
}

#[test]
fn a_tempo_counts_each_time_that_it_is_played() {
    for (text, seconds) in [
        ("L [t40 c1 t240 c4]4", 25.0),
        ("[c / d t60]1", 0.5),
        ("[c t60 / t240 d]2 e", 0.5 + 0.25 + 0.25 + 1.0),
        ("[[t60 c t120 c]2 / t240 c]3", 3.0 * 3.0 + 2.0 * 0.25),
        ("A: c1 B: L t60 c t240 c", 2.5),
        ("A: c t60 c B: c t240 c", 0.75),
        ("[[[[c / t60]1]255]255]255", 0.5 * 255f64.powi(3)),
    ] {
        let found = tune(text).seconds();
        assert!((found / seconds - 1.0).abs() < 1e-9, "{text}: {found}");
    }
}

#[test]
fn billions_of_tempos_are_estimated() {
    let found = tune("AB: [[[[t60 c t240 c]255]255]255]255").seconds();
    assert!(
        (found / (1.25 * 255f64.powi(4)) - 1.0).abs() < 1e-4,
        "{found}"
    );
}

#[test]
fn spellings_agree() {
    for (one, other) in [
        ("c+ d-", "c# c#"),
        ("b+ c-", ">c <<b"),
        ("c4^8", "c4."),
        ("c4&8", "c4."),
        ("c_>c d", "c_b+ >d"),
        ("@bell c", "@004 c"),
        ("v13 c", "@v121 c"),
        ("y$18,$c8 c", "y24, 200 c"),
        ("$up = ce\n$all = {\n$up\ng }\n$all $all", "ceg ceg"),
        ("c // d\n[e //* f */ g]", "c [e / g]"),
        ("ｔ９０ ｃ＃８ ；ｄ\n/* ＊／ */", "t90 c#8"),
        ("AB: c A: d", "A: c d B: c"),
        ("#title \"x\"\nc | /* d\n; */ e ; /* f\ng", "ceg"),
    ] {
        assert_eq!(tune(one).bytes, tune(other).bytes, "{one}");
    }
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let plain = "; a tune\nt150\nA: @Bell L c d ; one\nB: e f\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{FEFF}{plain}").encode_utf16().flat_map(order))
    };
    for saved in [
        format!("\u{FEFF}{plain}").into_bytes(),
        plain.replace('\n', "\r\n").into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        plain.replace(' ', "\t").into_bytes(),
        plain.replace(' ', "\u{3000}").into_bytes(),
        plain.to_uppercase().into_bytes(),
        plain.to_lowercase().into_bytes(),
        plain.trim_end().into(),
        format!("{plain}\u{1A}").into_bytes(),
        // In Shift_JIS these characters end in `\`, `{` and `|`.
        [
            b"/* \x95\x5C\x96\x7B\xE0\x7C*/ ; \x83\x5C\xEA\n",
            plain.as_bytes(),
        ]
        .concat(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(
            compile(&saved, Kind::Music),
            Ok(tune(plain)),
            "{}",
            saved.escape_ascii()
        );
    }
}

#[test]
fn an_own_voice_is_stored_once_in_register_order() {
    let score = tune(
        "@4 c @4 d @4 = { 1,2,3,4,5,6,1,7,2,3,1  9,0,0,0,0,11,0,0,0,0,0
                          10,0,0,0,0,12,0,0,0,0,0  31,0,0,0,0,0,0,0,0,0,0  5,6,7, -12,-300 }",
    );
    let (notes, voice) = score.bytes.split_at(11);
    assert_eq!(
        notes,
        [1, 120, OWN_VOICE, 0, 6, 48, OWN_VOICE, 0, 2, 50, END]
    );
    #[rustfmt::skip]
    assert_eq!(voice, [
        0x35, 0xF4, 0xFE, 0xD4,
        0x27, 0, 0, 0,  6, 12, 11, 127,  0x41, 10, 9, 0,  0x82, 0, 0, 0,  0xC3, 0, 0, 0,  0x54, 0, 0, 0,
    ]);
}

#[test]
fn mistakes_are_named_and_placed() {
    for (text, expected) in [
        ("c d\n  e x", "line 2, column 5: `x` is not a command"),
        ("/* */ c 4", "line 1, column 9: `4` must follow"),
        (
            "c5",
            "column 2: a whole note of 192 ticks cannot be cut in 5",
        ),
        ("c64.", "column 1: this dot"),
        (
            "v16 c",
            "column 2: the volume must be a number from 0 to 15",
        ),
        ("t99999999999 c", "column 2: the tempo must be"),
        ("o0 c", "column 4: this note is outside"),
        ("o8 > c", "column 4: this leads to octave 9"),
        ("c [d", "column 3: this `[` has no `]`"),
        ("c]", "column 2: this `]` has no `[`"),
        ("c [v1]", "column 6: this repeat has no note"),
        ("[[[[[c]]]]]", "column 5: repeats can be nested four deep"),
        ("[c/d/e]", "column 5: a repeat can have one `/`"),
        ("c L v3", "column 3: track A has no note or rest after"),
        ("L c L d", "column 5: a track has one loop point"),
        ("r&c", "column 2: a slur must follow a note"),
        ("c_g4", "column 2: a glide is"),
        ("c%4095^1", "column 7: a note lasts 4095 ticks"),
        ("@tuba c", "column 1: there is no voice `@tuba`"),
        ("@42 c", "column 1: there is no voice `@42`"),
        (
            "@1 = { 31, 32 }",
            "column 12: D1R of M1 must be a number from 0 to 31",
        ),
        ("$a = $a", "column 6: no phrase `$a`"),
        ("$a = { c", "column 1: phrase `$a` has no `}`"),
        ("c I: d", "column 3: tracks are named A to H"),
        ("w3 c", "column 1: only track H"),
        ("y20,0 c", "column 1: registers $10 to $14"),
        ("c /* d", "column 3: this comment has no"),
        ("c ド", "column 3: only a comment"),
        ("", "there are no notes"),
    ] {
        let message = refusal(text, Kind::Music);
        assert!(message.contains(expected), "{text}: {message}");
    }
    assert!(refusal("ABCD: c", Kind::Effect).contains("three tracks"));
    assert!(refusal("c t99 c", Kind::Effect).contains("one tempo"));
}

#[test]
fn limits_are_kept() {
    let doublings = (1..40).map(|n| format!("$p{n} = $p{0} $p{0}\n", n - 1));
    let bomb = format!("$p0 = c\n{}", String::from_iter(doublings));
    assert!(refusal(&bomb, Kind::Music).contains("100000 commands"));
    assert_eq!(tune(&"c".repeat(32_764)).bytes.len(), 32_767);
    assert!(refusal(&"c".repeat(32_765), Kind::Music).contains("takes 32768 bytes"));
    assert!(refusal(&"c".repeat(MAX_TEXT_BYTES), Kind::Music).contains("100000 commands"));
    assert!(refusal(&" ".repeat(MAX_TEXT_BYTES + 1), Kind::Music).contains("1 MiB"));
}

#[test]
fn macros_choose_the_type_and_the_place() {
    let expand = |name, arguments| crate::expand(name, arguments, &mut |_| Ok(b"c".to_vec()));
    for (name, arguments, made, placement) in [
        ("music", &["a.mml"][..], "Music", Placement::AssetBank),
        (
            "effect",
            &["a.mml", "in program"],
            "Effect",
            Placement::Program,
        ),
        ("mml_music", &["c"], "Music", Placement::Program),
        ("mml", &["c", "in program"], "Effect", Placement::Program),
        ("mml", &["c", "in assets"], "Effect", Placement::AssetBank),
    ] {
        let expansion = expand(name, arguments).unwrap();
        assert!(
            expansion
                .expression
                .contains(&format!("{made}::from_score("))
        );
        assert_eq!(expansion.bytes, b"\x01x0\xe1");
        assert_eq!(expansion.placement, placement);
    }
    assert!(expand("mml", &["c", "in program, in assets"]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_compiles_or_is_refused_at_a_place_within_it(
        text in r"([a-gr][-+]?(1|8|%3)?\.?|[olvqkt@smyw][0-9]{0,2}|[\[\]/&^_<>(),$={}:;* \nL]){0,12}",
    ) {
        match compile(text.as_bytes(), Kind::Music) {
            Ok(score) => prop_assert!(score.seconds() > 0.0),
            Err(error) => prop_assert!(error.line as usize <= text.split('\n').count()),
        }
    }
}
