//! The files that a tune refers to: banks of voices, recordings and PDX files.

use std::io;

use super::*;
use crate::sample::tests::sine;

const BANK: &str = "//MiOPMdrv sound bank
@:3 E.Piano 2
LFO:  0   0   0   0   0
CH: 64   6   5   0   0  56   0
M1:  1   2   3   4   5   6   1   7   2   3 128
C1:  9   0   0   0   0  11   0   0   0   0   0
M2: 10   0   0   0   0  12   0   0   0   0   0
C2: 31   0   0   0   0   0   0   0   0   0   0
";

/// The bank's voice.
const NUMBERS: &str = "{ 1,2,3,4,5,6,1,7,2,3,1  9,0,0,0,0,11,0,0,0,0,0
    10,0,0,0,0,12,0,0,0,0,0  31,0,0,0,0,0,0,0,0,0,0  5,6,7 }";

/// Converts `tunes/NAME`, with these files in that folder.
fn music(name: &str, text: &str, files: &[(&str, &[u8])]) -> Result<Vec<u8>, String> {
    let read = &mut |path: &str| {
        let tune = [(name, text.as_bytes())];
        let mut files = files.iter().chain(&tune);
        let found = files.find(|(name, _)| path.strip_prefix("tunes/") == Some(name));
        found
            .map(|(_, file)| file.to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    };
    let expansion = crate::expand("music", &[&format!("tunes/{name}")], read);
    Ok(expansion.map_err(|error| error.to_string())?.bytes)
}

fn with_bank(text: &str, bank: &str) -> Result<Vec<u8>, String> {
    music(
        "a.mml",
        &format!("#voices \"My;Bank.opm\"\n{text}"),
        &[("My;Bank.opm", bank.as_bytes())],
    )
}

#[test]
fn a_bank_s_voices_go_by_number_and_by_name() {
    let typed = tune(&format!("@3 = {NUMBERS} @3 c @bell d")).bytes;
    for bank in [
        BANK.into(),
        BANK.replace('\n', "\r\n"),
        BANK.replace(' ', "\t"),
        BANK.replace("128", "1"),
        BANK.to_lowercase(),
    ] {
        assert_eq!(with_bank("@3 c @bell d", &bank).as_ref(), Ok(&typed));
        assert_eq!(with_bank("@epiano2 c @4 d", &bank).as_ref(), Ok(&typed));
    }
    let own = format!("@3 = {} @3 c", NUMBERS.replace("31", "30"));
    assert_eq!(with_bank(&own, BANK), Ok(tune(&own).bytes));
    assert_eq!(
        music(
            "a.mus",
            "#voices \"b.opm\"\nA @3 c",
            &[("b.opm", BANK.as_bytes())]
        ),
        music("a.mus", &format!("@3 = {NUMBERS}\nA @3 c"), &[])
    );
}

#[test]
fn a_bank_s_voice_brings_its_lfo_and_noise_and_the_next_ends_them() {
    let bank = BANK
        .replace("LFO:  0   0   0   0   0", "LFO: 200 10 20 2 9")
        .replace("0   0  56   0", "1 5 56 128");
    let bytes = with_bank("H: @3 c @0 c", &bank).unwrap();
    #[rustfmt::skip]
    assert_eq!(bytes[5..31], [
        REGISTER, 0x1B, 2, REGISTER, 0x18, 200, REGISTER, 0x19, 0x80 + 20, REGISTER, 0x19, 10,
        SENSITIVITY, 0x51, NOISE, 0x89, 48,
        VOICE, 0, SENSITIVITY, 0, NOISE, 0, 48, END, 0x35,
    ]);
    assert!(
        with_bank("@3 c", &bank)
            .unwrap_err()
            .contains("only track H")
    );
}

#[test]
fn a_bad_bank_is_named_with_the_line_and_the_cause() {
    for (bank, expected) in [
        (
            BANK.replace("C2: 31", "C2: 32"),
            "line 8: AR must be a number from 0 to 31",
        ),
        (BANK.replace("C1:  9", "C1:"), "line 6: expected 11 numbers"),
        (
            BANK.replace("C1:", "M1:"),
            "line 6: voice 3 has a second `M1:`",
        ),
        (
            BANK.replace("M2:", "//"),
            "line 2: voice 3 has no `M2:` line",
        ),
        (BANK.replace("56", "15"), "line 2: voice 3 has a SLOT of 15"),
        (BANK.replace("@:3", "//"), "line 3: a voice starts with"),
        (BANK.repeat(2), "line 10: voice 3 is defined twice"),
        ("cde".into(), "line 1: a line starts with"),
        (String::new(), "it has no voices"),
        (
            " ".repeat(MAX_TEXT_BYTES + 1),
            "the text is longer than 1 MiB",
        ),
    ] {
        let message = with_bank("c", &bank).unwrap_err();
        let expected = format!("tunes/a.mml: line 1, column 1: My;Bank.opm: {expected}");
        assert!(message.starts_with(&expected), "{message}");
    }
}

#[test]
fn a_recording_is_stored_once_for_each_note_and_volume() {
    let file = sine(15_625, 440.0, 0.128);
    let size = |notes: &str| {
        let text = format!("@kick = \"./Drums/kick.wav\"\nP: @kick {notes}");
        music("a.mml", &text, &[("Drums/kick.wav", &file)])
            .unwrap()
            .len()
    };
    let sizes = ["c", "c r c c v13 c", "c v9 c", "c >c", "<c", "v0 c"].map(size);
    assert_eq!(sizes.map(|bytes| (bytes + 100) / 500), [2, 2, 4, 3, 4, 0]);
}

#[test]
fn a_pdx_file_is_found_whatever_its_case() {
    let mut file = vec![0; 8 * 96];
    file[8 * 45..][..8].copy_from_slice(&[0, 0, 3, 0, 0, 0, 0, 1]);
    file.push(0x37);
    for name in ["drums", "Drums.pdx", "DRUMS.PDX"] {
        let text = format!("#pcmfile \"{name}\"\nP F2 c d");
        #[rustfmt::skip]
        assert_eq!(music("a.mus", &text, &[("DRUMS.PDX", &file)]).unwrap(), [
            EXTENDED, HAS_DRUMS | IN_MXDRV, 0, 4, 0, 7, 0, 120,
            SAMPLE_RATE, 2, 0, REST, END,
            0, 0, 0, 4,  0, 0, 0, 5, 0x80, 0x80, 0x37, 0x80, 0x80,
        ]);
    }
}

#[test]
fn mistakes_with_samples_are_named_and_placed() {
    let files: [(&str, &[u8]); 2] = [("a.wav", &sine(15_625, 440.0, 0.001)), ("b.wav", b"RIFF")];
    let every_key = "o1 cc+dd+eff+gg+aa+b>cc+dd+eff+gg+aa+b>cc+dd+eff+gg+aa+b>cc+dd+eff+gg+aa+b";
    for (text, expected) in [
        ("@1 = \"b.wav\" P: @1 c", "column 20: b.wav: it is text"),
        ("@1 = \"c.wav\" P: @1 c", "column 20: c.wav: "),
        ("@1 = \"a.wav\nc", "column 6: expected a file's name"),
        (
            "@1 = \"a.opm\"",
            "column 1: a bank of voices is loaded with `#voices",
        ),
        ("@1 = \"a.wav\" A: @1 c", "column 17: `@1` is a sample"),
        (
            "P: @kick c",
            "column 4: track P plays samples, and `@kick` is none",
        ),
        ("@1 = \"a.wav\" P: @1 q4 c", "column 20: track P has"),
        (
            &format!("@1 = \"a.wav\" P: @1 {every_key} v9 {every_key} v8 {every_key}"),
            "may have 127 samples",
        ),
    ] {
        let message = music("a.mml", text, &files).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
    assert!(refusal("P: r", Kind::Effect).contains("only a tune has track P"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_bank_is_read_or_refused_by_name(at in 0..BANK.len(), cut in 0..4usize, typed in r"[0-9 :@\n/CHM-]{0,3}") {
        let bank = [&BANK[..at], &typed, &BANK[(at + cut).min(BANK.len())..]].concat();
        if let Err(message) = with_bank("c", &bank) {
            prop_assert!(message.contains("My;Bank.opm: line "), "{message}");
        }
    }
}
