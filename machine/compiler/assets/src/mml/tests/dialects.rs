//! MXDRV's dialect, and telling the dialects apart.

use super::*;
use crate::mml::{Dialect, compile_with};

const VOICE: &str = "@1 = { 31,0,0,15,0,0,0,1,0,0,0, 31,0,0,15,0,0,0,1,0,0,0,
    31,0,0,15,0,0,0,1,0,0,0, 31,0,0,15,0,0,0,1,0,0,0, 7,0,15 }\n";

fn read_as(dialect: Dialect, text: &[u8]) -> Result<Score, String> {
    let no_files = &mut |_: &str| Err(std::io::ErrorKind::NotFound.into());
    compile_with(text, Kind::Music, Some(dialect), no_files).map_err(|error| error.to_string())
}

fn mxdrv(text: &str) -> Score {
    read_as(Dialect::Mxdrv, text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn labels_need_no_colon() {
    let score = mxdrv("A t120 o4 c1\nB o4 e1\nCo4g2\nC g2\nAB\n");
    let lengths = Vec::from_iter(score.tracks.iter().map(|track| (track.name, track.ticks)));
    assert_eq!(lengths, [('A', 192), ('B', 192), ('C', 192)]);
}

#[test]
fn the_tempo_is_one_that_timer_b_can_keep() {
    // The values are those that MXC writes.
    for (tempo, timer) in [
        (19, 0),
        (20, 12),
        (120, 216),
        (129, 219),
        (2000, 254),
        (4882, 255),
    ] {
        let score = mxdrv(&format!("A t{tempo} c1"));
        assert_eq!(score, mxdrv(&format!("A @t{timer} c1")));
        assert!((score.seconds() - 192.0 * 256e-6 * f64::from(256 - timer)).abs() < 1e-9);
    }
    assert!((mxdrv("A c1").seconds() - 2.752_512).abs() < 1e-9);
}

#[test]
fn spellings_agree() {
    for (one, other) in [
        ("A l2^8 c c.", "A c%120 c%180"),
        ("A c2 ^ 8 ^ 192 c2~8. c^", "A c%121 c%60 c2"),
        ("A n0,8 n45 n95,%3 d", "A o0 d+8 o4 c o8 d%3 o4 d"),
        ("A c_o5d e", "A c_>d e"),
        ("A c8_g4", "A c8_D448 & g8"),
        ("A c ! d\nAB e", "A c\nB e"),
        ("A y18,200 c", "A @t200 c"),
        ("A SB SP r& r", "A S1 S8 r r"),
        ("#octave-rev\nA <c_>c", "A >c_<c"),
        ("#compiler mxc\nA @v100 c", "#compiler note\nA @v27 c"),
        (
            "A @v0 c @v20 c @v100 c",
            "#compiler note\nA @v127 c @v107 c @v27 c",
        ),
        (
            "/* open\nA c /* open\nA d /* closed */ e // f\nA g * a",
            "A cdeg",
        ),
        ("/*\nA c\n*/\nA d ; e", "A d"),
        (
            "Made in 1993\n\n  (for the title)\n#play mxp\n#title \"a;b\"\nA c",
            "A c",
        ),
    ] {
        assert_eq!(mxdrv(one).bytes, mxdrv(other).bytes, "{one}");
    }
}

#[test]
fn a_tune_may_only_set_the_chip_up() {
    let score = mxdrv("A v9 y24,200");
    assert_eq!(score.seconds().to_string(), "0");
    assert_eq!(score.remarks, ["there are no notes"]);
}

#[test]
fn a_guess_at_the_compiler_is_told() {
    assert!(mxdrv("A @v10 c").remarks[0].contains("#compiler note"));
    assert!(mxdrv("A @v110 c @v0 c").remarks.is_empty());
    assert!(mxdrv("#compiler mxc\nA @v10 c").remarks.is_empty());
}

#[test]
fn shift_jis_reads_like_unicode() {
    // The second bytes of 表 and ソ are `\`, and that of 本 is `{`.
    let text = format!("#title \"表\"\nＢＧＭの曲\n/* 本 ソ\n{VOICE}A\u{3000}@1 c4 d ; 本\n");
    let shift_jis = encoding_rs::SHIFT_JIS
        .encode(&text.replace('\n', "\r\n"))
        .0
        .to_vec();
    let plain = mxdrv(&format!("{VOICE}A @1 c4 d"));
    for file in [
        [shift_jis, vec![0x1A]].concat(),
        format!("\u{FEFF}{text}").into_bytes(),
    ] {
        assert_eq!(read_as(Dialect::Mxdrv, &file).as_ref(), Ok(&plain));
    }
}

#[test]
fn mistakes_are_named_and_placed() {
    for (text, expected) in [
        ("A @1 c", "line 1, column 3: voice `@1` is not defined"),
        (
            "A c\n B d",
            "line 2, column 2: a track's label starts its line",
        ),
        (
            "A c\nt120 d",
            "line 2, column 1: this line has no track's label",
        ),
        ("A: c", "column 2: labels have no colon"),
        ("\u{FEFF}A ｃ", "column 3: `ｃ` is full-width; type `c`"),
        ("A C", "column 3: `C` is not a command"),
        ("AQ c", "column 1: track Q needs PCM8"),
        (
            "A MP2,4 c",
            "column 9: expected a comma, then the LFO's depth",
        ),
        ("A MX c", "column 3: `M` starts"),
        ("A F4 c", "column 3: `F` is the rate of track P"),
        ("A c8~4", "column 3: this length is less than a tick"),
        ("A c_8", "column 4: `_` stands between two notes"),
        ("A y20,0 c", "column 3: registers $10 to $14"),
        ("A [[)]9]9 c", "column 8: this repeat has no note"),
        ("A c L SA W", "column 5: track A has no note or rest after"),
        (
            "#wavemem\nA c",
            "column 1: the directive `#wavemem` is not supported",
        ),
        ("#pcmfile \"x\"\nP c", "line 2, column 3: x.pdx: "),
        ("P c", "column 3: track P needs a sample"),
        ("Nothing", "there are no notes"),
    ] {
        let message = read_as(Dialect::Mxdrv, text.as_bytes()).expect_err(text);
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn another_dialect_is_never_played_as_x4k_s() {
    for (text, expected) in [
        (
            "A t120 o4 c1\nB o4 e1\nC o4 g1",
            "line 1, column 1: `A` looks like a track's label",
        ),
        (
            "#title \"x\"\n\nABC\tl8 cde",
            "line 3, column 1: `ABC` looks like",
        ),
        ("A T120 O4 C1\nB O4 E1", "`A` looks like"),
        ("Acde\nBefg", "`A` looks like"),
        ("A cde", "`A` looks like"),
        ("B o4 e1", "`B` looks like"),
        ("A: cde\nB efg", "line 2, column 1: `B` looks like"),
        (
            &format!("{VOICE}A @1 D4 MD8 c"),
            "line 3, column 1: `A` looks like",
        ),
        ("#pcmfile \"a\"\nP n0", "This looks like MXDRV's MML"),
        ("#PROGRAMER me\nA cde", "MML for MCK"),
        ("MML@cde,efg;", "MML for Mabinogi"),
        ("(i)\n(t1) cde", "MML for OPMDRV or Z-MUSIC"),
        (
            "t120 cde;\no3 efg;\n",
            "line 1, column 9: `;` seems to end each track",
        ),
    ] {
        let message = refusal(text, Kind::Music);
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn capitals_are_still_notes_in_x4k_s() {
    for text in [
        "C D E F\nG A B",
        "A B C",
        "C e g",
        "T120 o4 cde\nC4 d e",
        "A: @bell\nC @saw E G",
        "C E G\nC O5 E",
        "c d e ; a bad egg;",
    ] {
        assert_eq!(tune(text), tune(&text.to_lowercase()), "{text}");
    }
    let chosen = read_as(Dialect::X4k, b"A o4 c\nB e").unwrap();
    assert_eq!(chosen, tune("a c b e"));
}

#[test]
fn the_ending_or_an_option_chooses_the_dialect() {
    let expand = |name, arguments| crate::expand(name, arguments, &mut |_| Ok(b"A o4 c".to_vec()));
    for (name, arguments, expected) in [
        ("music", &["a.MUS"][..], mxdrv("A c")),
        ("music", &["a.mml", "dialect mxdrv"], mxdrv("A c")),
        ("mml_music", &["A c", "dialect mxdrv"], mxdrv("A c")),
        ("music", &["a.mus", "dialect x4k"], tune("a c")),
    ] {
        assert_eq!(expand(name, arguments).unwrap().bytes, expected.bytes);
    }
    for (name, arguments) in [
        ("music", &["a.mml"][..]),
        ("effect", &["a.mus"]),
        ("music", &["a.mml", "dialect pmd"]),
    ] {
        assert!(
            expand(name, arguments)
                .unwrap_err()
                .to_string()
                .contains("dialect")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_compiles_or_is_refused_at_a_place_within_it(
        text in r"A ([a-gr][-+]?(1|8|%3)?\.?|(@[tvq]?|M[PAD]|[olvqktnDSFyw])[0-9]{0,2}(,-?[0-9]){0,2}|\n[AP#@]|[\[\]/&^~_<>()!*; LW]){0,12}",
    ) {
        match compile_with(text.as_bytes(), Kind::Music, Some(Dialect::Mxdrv), &mut |_| Ok(Vec::new())) {
            Ok(score) => prop_assert!(score.seconds().is_finite()),
            Err(error) => prop_assert!(error.line as usize <= text.split('\n').count()),
        }
    }
}
