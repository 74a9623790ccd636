//! `text!`: markup in braces to the firmware's control bytes.

use crate::expansion::BYTES;
use crate::{Error, Expansion};
use std::ops::RangeInclusive;
use x4k_sdk::formats::{glyphs, markup as control};

/// In the order of the SDK's named inks.
const INKS: [&str; 16] = [
    "clear", "black", "navy", "blue", "sky", "white", "yellow", "orange", "red", "maroon",
    "purple", "pink", "lime", "green", "silver", "slate",
];

pub(crate) fn expand(markup: &str) -> Result<Expansion, Error> {
    Ok(Expansion::new(
        format!("unsafe {{ ::x4k_sdk::Text::from_bytes({BYTES}) }}"),
        compile(markup).map_err(Error::Markup)?,
    ))
}

fn compile(mut markup: &str) -> Result<Vec<u8>, String> {
    let (mut bytes, mut is_own_font) = (Vec::new(), false);
    while let Some(character) = markup.chars().next() {
        markup = &markup[character.len_utf8()..];
        match character {
            '{' | '}' if markup.starts_with(character) => {
                bytes.push(character as u8);
                markup = &markup[1..];
            }
            '{' => {
                let (tag, rest) = (markup.split_once('}'))
                    .ok_or("a `{` is never closed; write `{{` for a brace")?;
                let tag_bytes = compile_tag(&tag.to_ascii_lowercase())
                    .map_err(|problem| format!("in `{{{tag}}}`: {problem}"))?;
                if let [control::FONT, _] | [control::PLAIN] = tag_bytes[..] {
                    is_own_font = tag_bytes == [control::FONT, control::OWN_FONT];
                }
                bytes.extend(tag_bytes);
                markup = rest;
            }
            '}' => return Err("a `}` closes nothing; write `}}` for a brace".to_owned()),
            '\n' => bytes.push(control::NEWLINE),
            _ if !can_show(character, is_own_font) => {
                return Err(format!(
                    "the fonts have no {character:?}; they have ASCII, Latin-1, kana and {}, \
                     and after `{{own}}` a font of your own may have others",
                    String::from_iter(glyphs::SYMBOLS)
                ));
            }
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.push(control::END);
    Ok(bytes)
}

/// Which font is the game's own is only known when it runs.
fn can_show(character: char, is_own_font: bool) -> bool {
    match is_own_font {
        true => !character.is_control() && character.len_utf8() < 4,
        false => glyphs::number(character) != glyphs::MISSING,
    }
}

fn compile_tag(tag: &str) -> Result<Vec<u8>, String> {
    let words: Vec<&str> = tag.split_whitespace().collect();
    let pair = |control: u8, first: &str, second: &str| {
        let word = |text| Ok::<_, String>(number(text, -1024..=1024)?.to_be_bytes());
        Ok([&[control][..], &word(first)?, &word(second)?].concat())
    };
    let byte = |control: u8, text: &str, range| Ok(vec![control, number(text, range)? as u8]);
    let colour = |control: u8, text: &str| match INKS.iter().position(|&name| name == text) {
        Some(index) => Ok(vec![control, index as u8]),
        None => byte(control, text, 0..=255)
            .map_err(|problem: String| format!("{problem}, nor one of {}", INKS.join(", "))),
    };
    match *words {
        [] => Ok(vec![control::FIELD, 0]),
        [width] if width.starts_with(|first: char| first.is_ascii_digit()) => {
            let zeros = if width.starts_with('0') {
                control::ZERO_PADDED
            } else {
                0
            };
            Ok(vec![control::FIELD, number(width, 1..=63)? as u8 | zeros])
        }
        ["at", x, y] => pair(control::AT, x, y),
        ["ink", name] => colour(control::INK, name),
        ["paper", name] => colour(control::PAPER, name),
        ["shadow", name] => colour(control::SHADOW, name),
        ["small"] => Ok(vec![control::FONT, 0]),
        ["large"] => Ok(vec![control::FONT, 1]),
        ["wide"] => Ok(vec![control::FONT, 2]),
        ["own"] => Ok(vec![control::FONT, control::OWN_FONT]),
        ["scale", times] => byte(control::SCALE, times, 1..=4),
        ["gradient", inks] => byte(control::GRADIENT, inks, 1..=16),
        ["left"] => Ok(vec![control::ALIGN, 0]),
        ["centre" | "center"] => Ok(vec![control::ALIGN, 1]),
        ["right"] => Ok(vec![control::ALIGN, 2]),
        ["opaque"] => Ok(vec![control::TRANSPARENT, 0]),
        ["transparent"] => Ok(vec![control::TRANSPARENT, 1]),
        ["plain"] => Ok(vec![control::PLAIN]),
        ["on", "text"] => Ok(vec![control::SURFACE, 0, 0]),
        ["on", "page", page] => Ok(vec![control::SURFACE, 0, 1 + number(page, 0..=3)? as u8]),
        ["on", "patterns", first, across] => {
            let (across, first) = (number(across, 1..=16)?, number(first, 0..=255)?);
            Ok(vec![control::SURFACE, across as u8, first as u8])
        }
        ["clear"] => Ok(vec![control::CLEAR]),
        ["fill", width, height] => pair(control::FILL, width, height),
        ["erase", width, height] => pair(control::ERASE, width, height),
        ["outline", width, height] => pair(control::OUTLINE, width, height),
        ["panel", width, height] => pair(control::PANEL, width, height),
        ["disc", radius] => byte(control::DISC, radius, 0..=255),
        _ => Err(format!("expected {}", usage(words[0]))),
    }
}

fn usage(name: &str) -> String {
    const FORMS: &str = "at X Y, ink C, paper C, shadow C, small, large, wide, own, scale N, \
        gradient N, left, centre, right, opaque, transparent, plain, on text, on page N, \
        on patterns FIRST ACROSS, clear, fill W H, erase W H, outline W H, panel W H, disc R";
    let similar = FORMS.split(", ").filter(|form| form.starts_with(name));
    match similar.collect::<Vec<_>>().join("}` or `{") {
        forms if forms.is_empty() => format!("a field's width, or one of: {FORMS}"),
        forms => format!("`{{{forms}}}`"),
    }
}

fn number(text: &str, range: RangeInclusive<i16>) -> Result<i16, String> {
    let (low, high) = (range.start(), range.end());
    (text.parse().ok())
        .filter(|value| range.contains(value))
        .ok_or_else(|| format!("`{text}` is not a number from {low} to {high}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn markup_becomes_control_bytes() {
        assert_eq!(
            compile("{at 300 -2}{Ink Red}A{{あ\n{06}{}").unwrap(),
            b"\x01\x01\x2c\xff\xfe\x02\x08A{\xe3\x81\x82\n\x0e\x46\x0e\x00\x00"
        );
    }

    #[test]
    fn mistakes_are_named() {
        for (markup, message) in [
            ("{at 3}", "in `{at 3}`: expected `{at X Y}`"),
            ("{scale 5}", "`5` is not a number from 1 to 4"),
            ("{ink mauve}", "nor one of clear, black"),
            ("{bold}", "one of: at X Y"),
            ("{at 1 2", "never closed"),
            ("漢", "the fonts have no '漢'"),
            ("{own}Ж{plain}é漢", "the fonts have no '漢'"),
            ("{own}🙂", "the fonts have no '🙂'"),
            ("\t", "the fonts have no '\\t'"),
        ] {
            let error = compile(markup).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The firmware trusts this: skipping operands never steps over the end.
        #[test]
        fn a_reader_stops_at_the_last_byte(
            markup in r"(\{(at 0 0|ink 0|on page 0|fill 0 1|disc 0|plain|clear|3|)\}|[a\n←])*"
        ) {
            let bytes = compile(&markup).unwrap();
            let mut at = 0;
            while bytes[at] != control::END {
                at += 1 + usize::from(control::operand_bytes(bytes[at]));
            }
            prop_assert_eq!(at, bytes.len() - 1);
        }
    }
}
