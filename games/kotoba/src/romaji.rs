//! Typed romaji to hiragana, in the Hepburn and Kunrei spellings. Small kana come out large.

use x4k_sdk::in_assets;

use crate::letters::{Letter, Word, letters};

const N: Letter = letters::<1>("ん")[0];
const TSU: Letter = letters::<1>("つ")[0];
const LONG_VOWEL: Letter = letters::<1>("ー")[0];

/// What some consonants make with each of the five vowels.
struct Row {
    consonants: u16,
    /// Comes before each of the five, unless it is 0.
    lead: Letter,
    endings: [Letter; 5],
}

const fn row(consonants: &str, lead: &str, endings: &str) -> Row {
    let consonants = match letters(consonants) {
        [only, 0] => only as u16,
        pair => u16::from_be_bytes(pair),
    };
    Row {
        consonants,
        lead: letters::<1>(lead)[0],
        endings: letters(endings),
    }
}

in_assets! {
    static VOWELS: [u8; 5] = *b"AIUEO";
    #[rustfmt::skip]
    static ROWS: [Row; 46] = [
        row("", "", "あいうえお"), row("K", "", "かきくけこ"), row("S", "", "さしすせそ"),
        row("T", "", "たちつてと"), row("N", "", "なにぬねの"), row("H", "", "はひふへほ"),
        row("M", "", "まみむめも"), row("Y", "", "やいゆえよ"), row("R", "", "らりるれろ"),
        row("W", "", "わいうえを"), row("G", "", "がぎぐげご"), row("Z", "", "ざじずぜぞ"),
        row("D", "", "だぢづでど"), row("B", "", "ばびぶべぼ"), row("P", "", "ぱぴぷぺぽ"),
        row("C", "", "かしくせこ"), row("V", "", "ばびぶべぼ"), row("WH", "う", "あい.えお"),
        row("SH", "し", "や.ゆえよ"), row("CH", "ち", "や.ゆえよ"), row("J", "じ", "や.ゆえよ"),
        row("TS", "つ", "あい.えお"), row("F", "ふ", "あい.えお"), row("FY", "ふ", "やいゆえよ"),
        row("KY", "き", "やいゆえよ"), row("SY", "し", "やいゆえよ"), row("TY", "ち", "やいゆえよ"),
        row("NY", "に", "やいゆえよ"), row("HY", "ひ", "やいゆえよ"), row("MY", "み", "やいゆえよ"),
        row("RY", "り", "やいゆえよ"), row("GY", "ぎ", "やいゆえよ"), row("ZY", "じ", "やいゆえよ"),
        row("DY", "ぢ", "やいゆえよ"), row("BY", "び", "やいゆえよ"), row("PY", "ぴ", "やいゆえよ"),
        row("JY", "じ", "やいゆえよ"), row("CY", "ち", "やいゆえよ"), row("TH", "て", "やいゆえよ"),
        row("DH", "で", "やいゆえよ"), row("X", "", "あいうえお"), row("L", "", "あいうえお"),
        row("XY", "", "やいゆえよ"), row("LY", "", "やいゆえよ"), row("XT", "", "たちつてと"),
        row("LT", "", "たちつてと"),
    ];
}

/// The last two consonants that are waiting for their vowel.
#[derive(Clone, Copy, Default)]
pub struct Romaji(u16);

impl Romaji {
    pub fn waiting(self) -> [u8; 2] {
        self.0.to_be_bytes()
    }

    /// Takes a capital letter, or `-` for a long vowel. Any other key ends a waiting `N`.
    pub fn key(&mut self, key: u8, word: &mut Word) {
        let waiting = core::mem::take(&mut self.0);
        if let Some(vowel) = VOWELS.iter().position(|&vowel| vowel == key) {
            if let Some(row) = ROWS.iter().find(|row| row.consonants == waiting) {
                word.push(row.lead);
                word.push(row.endings[vowel]);
            }
            return;
        }
        let mut kept = waiting;
        if waiting == b'N'.into() && key != b'Y' {
            word.push(N);
            if key == b'N' {
                return;
            }
            kept = 0;
        } else if waiting == key.into() || (waiting, key) == (b'T'.into(), b'C') {
            word.push(TSU);
            kept = 0;
        }
        match key {
            b'A'..=b'Z' => self.0 = kept << 8 | u16::from(key),
            b'-' => word.push(LONG_VOWEL),
            _ => {}
        }
    }
}
