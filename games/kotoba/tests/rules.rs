//! The rules, the dictionaries, the computer and romaji, natively.

#![forbid(unsafe_code)]

mod word_lists;

use kotoba::computer::{Missed, STRENGTHS, choose};
use kotoba::dictionary::{Dictionary, Edge, IS_COMMON_WORD, IS_WORD};
use kotoba::language::{LANGUAGES, Language};
use kotoba::letters::{Word, letters};
use kotoba::opening;
use kotoba::romaji::Romaji;
use kotoba::rules::{Duel, Move, Outcome, PLACES, Refusal};
use word_lists::Words;
use x4k_sdk::random;

fn word(spelling: &[u8]) -> Word {
    let mut word = Word::default();
    spelling.iter().for_each(|&letter| word.push(letter));
    word
}

fn classic_english() -> Duel {
    let mut duel = Duel::new(LANGUAGES[0].dictionary, 6);
    opening::classic(&mut duel, b"SSCERS");
    duel
}

fn scattered(language: &Language, side: u8, seed: u32) -> Duel {
    random::seed(seed);
    let mut duel = Duel::new(language.dictionary, side);
    opening::scatter(&mut duel, language);
    duel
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
    let mut duel = classic_english();
    let right = |cell, text: &str| Move {
        cell,
        is_down: false,
        word: word(text.as_bytes()),
    };
    duel.play(&right(0, "STARS"));
    for (next, refusal) in [
        (right(9, "AT"), Refusal::StartsOnNothing),
        (right(8, "S"), Refusal::TooShort),
        (right(4, "SUN"), Refusal::OffTheBoard),
        (right(0, "STORES"), Refusal::Disagrees),
        (right(8, "TEA"), Refusal::Disagrees),
        (right(1, "TAR"), Refusal::FillsNothing),
        (right(8, "STARS"), Refusal::PlayedBefore),
        (right(8, "SZQ"), Refusal::Unknown),
    ] {
        assert_eq!(duel.check(&next), Err(refusal));
    }
}

#[test]
fn two_passes_in_a_row_end_the_game_on_points() {
    let mut duel = classic_english();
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
fn every_classic_opening_leaves_good_moves() {
    for language in &LANGUAGES {
        let words = all_words(language.dictionary);
        for opening in &language.classic_openings {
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
fn random_openings_differ_and_leave_good_moves() {
    for language in &LANGUAGES {
        let mut long_words = all_words(language.dictionary);
        long_words.retain(|word, is_common| *is_common && word.len() == 5);
        for side in [6, 8] {
            let mut boards = std::collections::BTreeSet::new();
            for seed in 0..100 {
                let duel = scattered(language, side, seed);
                assert_eq!(
                    duel.board.iter().filter(|&&letter| letter != 0).count(),
                    side.into()
                );
                assert_eq!(duel.empty_cells, side * side - side);
                let starts = (0..PLACES).map(|number| Move::default().moved(number));
                let starts = starts
                    .filter(|start| duel.board[start.cell_of(0)] != 0 && duel.room(start) >= 5);
                let moves = starts.flat_map(|start| {
                    let letter = duel.board[start.cell_of(0)];
                    let words = long_words.range(vec![letter]..vec![letter + 1]);
                    words.map(move |(spelling, _)| Move {
                        word: word(spelling),
                        ..start
                    })
                });
                assert_eq!(
                    moves
                        .filter(|next| duel.check(next).is_ok())
                        .take(50)
                        .count(),
                    50,
                    "seed {seed}"
                );
                boards.insert(duel.board);
            }
            assert_eq!(boards.len(), 100);
        }
    }
}

#[test]
fn a_word_stays_where_it_fits_and_otherwise_finds_a_place() {
    let placed = |text: &str, cell, is_down| {
        let mut next = Move {
            cell,
            is_down,
            word: word(text.as_bytes()),
        };
        classic_english().find_place(&mut next, 1);
        (next.cell, next.is_down)
    };
    assert_eq!(placed("STAR", 8, false), (8, false));
    assert_eq!(placed("STAR", 8, true), (8, false));
    assert_eq!(placed("CAT", 0, true), (16, true));
    assert_eq!(placed("ZOO", 3, true), (3, true));
}

#[test]
fn the_missed_word_is_the_one_that_would_have_gained_most() {
    let (duel, mut missed) = (classic_english(), Missed::default());
    let gains = [6, 4, 5, 0].map(|scored| {
        missed.review(&duel, scored);
        missed.gain
    });
    assert_eq!(gains, [0, 2, 2, 6]);
    assert!(all_words(duel.dictionary)[missed.word.spelling()] && missed.word.length == 6);
}

#[test]
fn the_strongest_beats_the_weakest_which_keeps_to_common_words() {
    for language in &LANGUAGES {
        let words = all_words(language.dictionary);
        let wins = (0..100).filter(|&game| {
            let mut duel = scattered(language, if game < 50 { 6 } else { 8 }, game);
            let (mut next, strong_is_second) = (Move::default(), game % 2 == 1);
            while duel.outcome().is_none() {
                let is_strong = (duel.mover() == 1) == strong_is_second;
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
