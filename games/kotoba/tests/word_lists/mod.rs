//! The words of Debian's `scowl` and `edict` that the game accepts.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::{fs, io};

use kotoba::letters::{LONGEST_WORD, Letter};

/// Each word, and whether it is common.
pub type Words = BTreeMap<Vec<Letter>, bool>;

/// SCOWL's lists are numbered by how large a dictionary would have their words.
const SCOWL_SIZES: [u8; 8] = [10, 20, 35, 40, 50, 55, 60, 70];
const LARGEST_COMMON_SIZE: u8 = 35;
/// Innocent words that look like a form of an excluded one.
const ALLOWED: [&str; 9] = [
    "COCKY", "JAPES", "SPIKY", "TITER", "SPICES", "SPICED", "SPICY", "SPIKES", "SPIKED",
];

fn add(words: &mut Words, word: Vec<Letter>, is_common: bool) {
    if (2..=LONGEST_WORD).contains(&word.len()) {
        *words.entry(word).or_default() |= is_common;
    }
}

fn excluded_english() -> BTreeSet<Vec<Letter>> {
    let lines = include_str!("../../dictionaries/excluded.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let stems = lines.flat_map(str::split_whitespace);
    let stems = stems.map(|stem| {
        stem.bytes()
            .map(|letter| char::from(b'A' + (letter - b'a' + 13) % 26))
            .collect::<String>()
    });
    let forms = stems.flat_map(|stem| {
        let short = stem.trim_end_matches('E').to_owned();
        let endings = ["ES", "ED", "ER", "ERS", "ING", "Y"].map(|ending| short.clone() + ending);
        endings.into_iter().chain([stem.clone() + "S", stem])
    });
    forms
        .filter(|form| !ALLOWED.contains(&form.as_str()))
        .map(String::into_bytes)
        .collect()
}

pub fn english() -> io::Result<Words> {
    let (mut words, excluded) = (Words::new(), excluded_english());
    for spelling in ["english", "american", "british"] {
        for size in SCOWL_SIZES {
            let list = fs::read(format!("/usr/share/dict/scowl/{spelling}-words.{size}"))?;
            let plain = list
                .split(|byte| *byte == b'\n')
                .filter(|word| word.iter().all(u8::is_ascii_lowercase));
            for word in plain
                .map(<[u8]>::to_ascii_uppercase)
                .filter(|word| !excluded.contains(word))
            {
                add(&mut words, word, size <= LARGEST_COMMON_SIZE);
            }
        }
    }
    Ok(words)
}

/// Katakana become hiragana, and small kana large. Other characters are not letters.
fn large_hiragana(kana: char) -> Option<Letter> {
    let hiragana = match kana {
        'ァ'..='ヴ' => char::from_u32(kana as u32 - 0x60)?,
        other => other,
    };
    match hiragana {
        'ゐ' | 'ゑ' => None,
        small if "ぁぃぅぇぉっゃゅょゎ".contains(small) => Some(small as u8 + 1),
        'あ'..='ん' | 'ー' => Some(hiragana as u8),
        _ => None,
    }
}

/// A line is `WORD [READING] /(tags) sense/(tags) sense/(P)/`, where `(P)` marks a common word.
pub fn japanese() -> io::Result<Words> {
    let edict = Command::new("iconv")
        .args(["-f", "EUC-JP", "-t", "UTF-8", "/usr/share/edict/edict"])
        .output()?;
    if !edict.status.success() {
        return Err(io::Error::other(
            String::from_utf8_lossy(&edict.stderr).into_owned(),
        ));
    }
    let mut words = Words::new();
    for (head, senses) in String::from_utf8_lossy(&edict.stdout)
        .lines()
        .filter_map(|line| line.split_once(" /"))
    {
        let has_tag = |text: &str, wanted: &[&str]| {
            let groups = text
                .split('(')
                .skip(1)
                .filter_map(|rest| rest.split(')').next());
            groups
                .flat_map(|group| group.split(','))
                .any(|tag| wanted.contains(&tag))
        };
        let offends = |text| has_tag(text, &["vulg", "X", "derog", "sens"]);
        let main_sense = senses.split('/').next().unwrap_or_default();
        let reading = head
            .rsplit('[')
            .next()
            .unwrap_or(head)
            .trim_end_matches(']');
        if has_tag(senses, &["n", "n-adv", "n-t"])
            && !offends(main_sense)
            && let Some(word) = reading.chars().map(large_hiragana).collect()
        {
            add(
                &mut words,
                word,
                senses.ends_with("(P)/") && !offends(senses),
            );
        }
    }
    Ok(words)
}
