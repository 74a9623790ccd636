//! All that differs between Japanese and English.

use x4k_sdk::{data, in_assets};

use crate::dictionary::Dictionary;
use crate::letters::{Letter, letters};

pub const GRID_COLUMNS: u8 = 10;
pub const CLASSIC_OPENINGS: usize = 8;

pub struct Language {
    pub dictionary: Dictionary,
    /// The high byte of its characters.
    pub page: u8,
    /// The letter grid. The five actions follow its last letter.
    pub grid: [Letter; 75],
    pub grid_letters: u8,
    /// Letters that many common words start with, and letters that many end with.
    pub opening_letters: [[Letter; 16]; 2],
    pub classic_openings: [[Letter; 6]; CLASSIC_OPENINGS],
}

impl Language {
    pub fn is_japanese(&self) -> bool {
        self.page != 0
    }

    pub fn character(&self, letter: Letter) -> char {
        match letter {
            0 => ' ',
            _ => char::from_u32(u16::from_be_bytes([self.page, letter]).into()).unwrap_or(' '),
        }
    }
}

in_assets! {
    pub static LANGUAGES: [Language; 2] = [
        Language {
            dictionary: Dictionary::new(data!("dictionaries/english.bin")),
            page: 0,
            grid: letters("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
            grid_letters: 35,
 opening_letters: [letters("ABCDEFGHLMPRSSTW"), letters("DDEEEHLNRRSSSTTY")],
 classic_openings: [
                letters("SPCERS"), letters("TBMSDE"), letters("CRSTNS"), letters("PFDESY"),
                letters("BSTRED"), letters("MCASTE"), letters("RTPDSR"), letters("DSFYES"),
            ],
        },
        Language {
            dictionary: Dictionary::new(data!("dictionaries/japanese.bin")),
            page: 0x30,
            grid: letters(concat!(
                "あいうえおかきくけこ",
                "さしすせそたちつてと",
                "なにぬねのはひふへほ",
                "まみむめもや.ゆ.よ",
                "らりるれろわをんー.",
                "がぎぐげござじずぜぞ",
                "だぢづでどばびぶべぼ",
                "ぱぴぷぺぽ",
            )),
            grid_letters: 75,
 opening_letters: [letters("あいおかきけこさしせたとはふじだ"), letters("いいうううきくくしちつりんんんみ")],
 classic_openings: [
                letters("かさにはぬれ"), letters("しこたうんき"), letters("きあとくいん"), letters("こせはしうつ"),
                letters("たかふんりい"), letters("せしおきうく"), letters("はきないしん"), letters("とけさんくう"),
            ],
        },
    ];
}
