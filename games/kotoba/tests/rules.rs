//! The rules, the dictionaries, the computer and romaji, natively.

#![forbid(unsafe_code)]

mod word_lists;

use kotoba::computer::{STRENGTHS, choose};
use kotoba::dictionary::{Dictionary, Edge, IS_COMMON_WORD, IS_WORD};
use kotoba::language::LANGUAGES;
use kotoba::letters::{Word, letters};
use kotoba::romaji::Romaji;
use kotoba::rules::{Duel, Move, Outcome, Refusal};
use word_lists::Words;
use x4k_sdk::random;

fn word(spelling: &[u8]) -> Word {
    let mut word = Word::default();
    spelling.iter().for_each(|&letter| word.push(letter));
    word
}

fn all_words(dictionary: Dictionary) -> Words {
    let (mut words, mut to_visit) = (Words::new(), vec![(Vec::new(), Edge::START)]);
    while let Some((spelling, edge)) = to_visit.pop() {
        let onward = dictionary.after(edge).iter().map(Edge::from);
        to_visit.extend(onward.map(|next| ([&spelling[..], &[next.letter()]].concat(), next)));
        words.extend(
            edge.is(IS_WORD)
                .then(|| (spelling, edge.is(IS_COMMON_WORD))),
        );
    }
    words
}

#[test]
fn the_dictionaries_hold_their_source_lists_and_nothing_else() {
    for (language, source) in LANGUAGES
        .iter()
        .zip([word_lists::english(), word_lists::japanese()])
    {
        let source = source.expect("Debian's scowl and edict are installed, as ./check does");
        assert!(source.len() > 20_000 && all_words(language.dictionary) == source);
        for spelling in source.keys().step_by(7) {
            let reversed: Vec<_> = spelling.iter().rev().copied().collect();
            for candidate in [spelling, &reversed, &spelling[1..].to_vec()] {
                assert_eq!(
                    language.dictionary.contains(candidate),
                    source.contains_key(candidate)
                );
            }
            assert!(spelling.iter().all(|letter| language.grid.contains(letter)));
        }
    }
}

#[test]
fn offensive_words_are_left_out_but_not_their_lookalikes() {
    let english = |text: &str| LANGUAGES[0].dictionary.contains(text.as_bytes());
    assert_eq!(
        ["BITCH", "WHORES", "SPICES", "COLOUR", "COLOR", "CLASS"].map(english),
        [false, false, true, true, true, true]
    );
    assert!(
        !LANGUAGES[1].dictionary.contains(&letters::<4>("あめこう"))
            && LANGUAGES[1].dictionary.contains(&letters::<3>("けーき"))
    );
}

#[test]
fn each_refusal_has_its_own_reason() {
    let mut duel = Duel::new(LANGUAGES[0].dictionary, b"SSCERS");
    let right = |cell, text: &str| Move {
        cell,
        is_down: false,
        word: word(text.as_bytes()),
    };
    duel.play(&right(0, "STARS"));
    for (next, refusal) in [
        (right(7, "AT"), Refusal::StartsOnNothing),
        (right(6, "S"), Refusal::TooShort),
        (right(4, "SUN"), Refusal::OffTheBoard),
        (right(0, "STORES"), Refusal::Disagrees),
        (right(6, "TEA"), Refusal::Disagrees),
        (right(1, "TAR"), Refusal::FillsNothing),
        (right(6, "STARS"), Refusal::PlayedBefore),
        (right(6, "SZQ"), Refusal::Unknown),
    ] {
        assert_eq!(duel.check(&next), Err(refusal));
    }
}

#[test]
fn two_passes_in_a_row_end_the_game_on_points() {
    let mut duel = Duel::new(LANGUAGES[0].dictionary, b"SSCERS");
    let mut drawn = duel.clone();
    duel.pass();
    duel.play(&Move {
        cell: 0,
        is_down: false,
        word: word(b"SO"),
    });
    duel.pass();
    assert_eq!(duel.outcome(), None);
    duel.pass();
    assert_eq!(duel.outcome(), Some(Outcome::SecondWins));
    drawn.pass();
    drawn.pass();
    assert_eq!(drawn.outcome(), Some(Outcome::Drawn));
}

#[test]
fn every_opening_leaves_good_moves() {
    for language in &LANGUAGES {
        let words = all_words(language.dictionary);
        for opening in &language.openings {
            let starts_with = |letter| {
                words
                    .iter()
                    .filter(move |(word, common)| **common && word.len() >= 5 && word[0] == letter)
            };
            assert!(
                opening[..3]
                    .iter()
                    .all(|&letter| starts_with(letter).count() >= 20),
                "{opening:?}"
            );
        }
    }
}

#[test]
fn the_strongest_beats_the_weakest_which_keeps_to_common_words() {
    for language in &LANGUAGES {
        let words = all_words(language.dictionary);
        let wins = (0..100).filter(|&game| {
            random::seed(game);
            let mut duel = Duel::new(
                language.dictionary,
                &language.openings[game as usize / 2 % 8],
            );
            let (mut next, strong_is_second) = (Move::default(), game % 2 == 1);
            while duel.outcome().is_none() {
                let is_strong = duel.is_second == strong_is_second;
                if choose(&duel, &STRENGTHS[if is_strong { 2 } else { 0 }], &mut next) {
                    assert!(
                        duel.check(&next).is_ok() && (is_strong || words[next.word.spelling()])
                    );
                    duel.play(&next);
                } else {
                    duel.pass();
                }
            }
            duel.outcome()
                == Some(if strong_is_second {
                    Outcome::SecondWins
                } else {
                    Outcome::FirstWins
                })
        });
        let wins = wins.count();
        println!("the strongest won {wins} of 100");
        assert!(wins >= 90);
    }
}

#[test]
fn romaji_is_read_in_both_spellings() {
    for (typed, kana) in [
        ("SHINBUN", "しんぶん"),
        ("SINNBUNN", "しんぶん"),
        ("KITTE", "きつて"),
        ("MATCHA", "まつちや"),
        ("KONNYA", "こんや"),
        ("KON'YA", "こんや"),
        ("NYUUGAKU", "にゆうがく"),
        ("TSUKUE", "つくえ"),
        ("FUJI", "ふじ"),
        ("HUZI", "ふじ"),
        ("KE-KI", "けーき"),
        ("FAN", "ふあん"),
    ] {
        let (mut romaji, mut spelt) = (Romaji::default(), Word::default());
        typed
            .bytes()
            .chain(*b"\n")
            .for_each(|key| romaji.key(key, &mut spelt));
        assert_eq!(spelt.letters, letters(kana), "{typed}");
    }
}
