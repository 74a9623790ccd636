//! The dialects of MML, and telling when a text is not in the one that it is read as.

use std::str::FromStr;

use super::Error;
use super::scanner::Scanner;

/// A way of writing MML. The same letters mean different things in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    X4k,
    /// That of the X68000's compilers for MXDRV.
    Mxdrv,
}

impl Dialect {
    /// What a file's ending stands for, if anything.
    pub fn of_file(path: &str) -> Option<Self> {
        let is_mxdrv = path.to_ascii_lowercase().ends_with(".mus");
        is_mxdrv.then_some(Self::Mxdrv)
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "x4k" => Ok(Self::X4k),
            "mxdrv" => Ok(Self::Mxdrv),
            _ => Err(format!("the dialects are `x4k` and `mxdrv`, not `{name}`")),
        }
    }
}

const TO_CHOOSE_MXDRV: &str = "end the file's name in `.mus`, or choose the dialect: \
    `--dialect mxdrv` for `x4k play`, \"dialect mxdrv\" in `music!`";

/// Signs of other dialects, none of which x4k's has, in lower case.
const MXDRV_SIGNS: [&str; 4] = ["#pcmfile", "#ex-pcm", "mpon", "mpof"];
const OTHER_SIGNS: [(&str, &str); 9] = [
    ("mml@", "Mabinogi"),
    ("(t1)", "OPMDRV or Z-MUSIC"),
    ("(i)", "OPMDRV or Z-MUSIC"),
    ("#programer", "MCK"),
    ("#ex-", "MCK"),
    ("#filename", "PMD"),
    ("#option", "PMD"),
    ("#mucom88", "MUCOM88"),
    ("#platform", "ctrmml"),
];

/// Refuses text that x4k's dialect might take, but not as its author meant.
pub fn check_is_x4k(text: &str, scanner: &Scanner) -> Result<(), Error> {
    check_labels(text, scanner)?;
    check_semicolons(text)
}

/// Capitals are notes too, so it takes more to make them a label: they come before a tune's first
/// setting, or are the only capital notes on a line of small letters. Alone, `C e g` is three notes.
fn check_labels(text: &str, scanner: &Scanner) -> Result<(), Error> {
    let is_one_line = scanner.lines().nth(1).is_none();
    let mut is_first = true;
    for (place, line) in scanner.lines() {
        let (label, rest) = split_label(&line);
        let sets_up = rest
            .trim_start()
            .starts_with(['T', 'O', 'V', 't', 'o', 'v', 'l', 'q', '@']);
        let is_unlikely = is_one_line && !label.starts_with('A');
        if could_be_label(label, rest)
            && (is_first && sets_up || !is_unlikely && is_in_small_letters(rest))
        {
            return Err(place.error(other_dialect(text).unwrap_or_else(|| {
                format!(
                    "`{label}` looks like a track's label, as MXDRV has them. For MXDRV's MML, \
                     {TO_CHOOSE_MXDRV}. In x4k's a label is `{label}:`; if this is no label, write \
                     it in lower case or choose the dialect `x4k`"
                )
            })));
        }
        is_first &= !line.starts_with(|c: char| c.is_ascii_alphabetic());
    }
    Ok(())
}

fn could_be_label(label: &str, rest: &str) -> bool {
    let is_apart = |c: char| c.is_whitespace() || c.is_ascii_lowercase() || "@[<>".contains(c);
    let has_colon = (rest.trim_start_matches(|c: char| c.is_ascii_alphabetic())).starts_with(':');
    !label.is_empty() && !label.contains('R') && rest.starts_with(is_apart) && !has_colon
}

/// Whether there are small letters, and no capital notes but for MXDRV's commands.
fn is_in_small_letters(commands: &str) -> bool {
    let commands = without_names(commands);
    let letters = commands.as_bytes();
    let is_capital_note = |at: usize| match (&letters[..at], letters[at], &letters[at + 1..]) {
        ([.., b'M' | b'S' | b'O'], _, _) => false,
        (_, b'D' | b'F', [b'0'..=b'9' | b'-', ..]) => false,
        (_, letter, _) => matches!(letter, b'A'..=b'G'),
    };
    letters.iter().any(u8::is_ascii_lowercase) && !(0..letters.len()).any(is_capital_note)
}

/// FlMML and SiON end each track with the `;` that here starts a comment.
fn check_semicolons(text: &str) -> Result<(), Error> {
    let is_mml = |c: char| {
        c.is_whitespace() || c.is_ascii_digit() || "abcdefglopqrtv@<>+-#.&^[]".contains(c)
    };
    let is_track = |part: &str| {
        part.ends_with(|c: char| !c.is_whitespace())
            && part.to_ascii_lowercase().chars().all(is_mml)
    };
    let tracks = text.trim_end().strip_suffix(';').unwrap_or_default();
    let Some((first, _)) = tracks
        .split_once(';')
        .filter(|_| tracks.split(';').all(is_track))
    else {
        return Ok(());
    };
    Err(Error {
        line: first.split('\n').count() as u32,
        column: first.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1,
        problem: "`;` seems to end each track, as in FlMML or SiON. In x4k's MML it starts a \
            comment, and tracks have labels such as `A:`; if these are comments, choose the \
            dialect `x4k`"
            .into(),
    })
}

/// Adds to an error in x4k's dialect that the text may be in another.
pub fn explain(mut error: Error, text: &str) -> Error {
    if let Some(advice) = other_dialect(text) {
        error.problem = format!("{}. {advice}", error.problem);
    }
    error
}

fn other_dialect(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    if MXDRV_SIGNS.iter().any(|sign| text.contains(sign)) {
        return Some(format!("This looks like MXDRV's MML: {TO_CHOOSE_MXDRV}"));
    }
    let (_, name) = OTHER_SIGNS.iter().find(|(sign, _)| text.contains(sign))?;
    Some(format!(
        "This looks like MML for {name}; only x4k's and MXDRV's are read"
    ))
}

/// The capitals that would name MXDRV's tracks, and the rest of the line.
pub fn split_label(line: &str) -> (&str, &str) {
    let rest = line.trim_start_matches(|c| matches!(c, 'A'..='H' | 'P'..='W'));
    line.split_at(line.len() - rest.len())
}

/// Names of voices and phrases are in small letters whatever the notes are in.
fn without_names(commands: &str) -> String {
    let mut pieces = commands.split(['@', '$']);
    let first = pieces.next().unwrap_or_default();
    let is_name = |c: char| c.is_ascii_alphabetic() || c == '_';
    pieces.fold(first.into(), |text, piece| {
        text + " " + piece.trim_start_matches(is_name)
    })
}
