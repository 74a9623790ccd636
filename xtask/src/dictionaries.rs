//! Derives kotoba's dictionaries from Debian's `edict` and `scowl`.

// The game's tests check the dictionaries against the same lists.
#[path = "../../games/kotoba/tests/word_lists/mod.rs"]
mod word_lists;

use std::collections::HashMap;
use std::fs;

use anyhow::Result;
use kotoba::dictionary::{IS_COMMON_WORD, IS_WORD};
use kotoba::letters::Letter;

use crate::tools::need_packages;
use crate::workspace;

type Entry = [u8; 4];

/// Lays out nodes, storing equal ones once.
struct Builder {
    entries: Vec<Entry>,
    places: HashMap<Vec<Entry>, u32>,
}

impl Builder {
    /// The edges of the node that sorted `words` have in common after `depth` letters.
    fn edges(&mut self, words: &[(Vec<Letter>, bool)], depth: usize) -> Vec<Entry> {
        let branches = words.chunk_by(|(a, _), (b, _)| a[depth] == b[depth]);
        let edge = |branch: &[(Vec<Letter>, bool)]| {
            let (first, is_common) = &branch[0];
            let ends_here = first.len() == depth + 1;
            let onward = self.edges(&branch[usize::from(ends_here)..], depth + 1);
            let mut entry = self.place(onward).to_be_bytes();
            entry[0] = first[depth];
            if ends_here {
                entry[1] |= IS_WORD | if *is_common { IS_COMMON_WORD } else { 0 };
            }
            entry
        };
        branches.map(edge).collect()
    }

    fn place(&mut self, edges: Vec<Entry>) -> u32 {
        *self.places.entry(edges).or_insert_with_key(|edges| {
            let place = self.entries.len() as u32;
            self.entries.extend(node(edges));
            place
        })
    }
}

fn node(edges: &[Entry]) -> impl Iterator<Item = Entry> {
    [(edges.len() as u32).to_be_bytes()]
        .into_iter()
        .chain(edges.iter().copied())
}

fn encode(words: word_lists::Words) -> Vec<u8> {
    let words: Vec<_> = words.into_iter().collect();
    let first_letters = words.chunk_by(|(a, _), (b, _)| a[0] == b[0]).count();
    let mut builder = Builder {
        entries: vec![[0; 4]; 2 + first_letters],
        places: HashMap::from([(Vec::new(), 0)]),
    };
    let root = builder.edges(&words, 0);
    builder.entries.splice(1..2 + first_letters, node(&root));
    builder.entries.into_flattened()
}

pub fn write() -> Result<()> {
    need_packages("edict scowl")?;
    let folder = workspace("games/kotoba/dictionaries");
    for (name, words) in [
        ("english.bin", word_lists::english()?),
        ("japanese.bin", word_lists::japanese()?),
    ] {
        let common = words.values().filter(|is_common| **is_common).count();
        println!("{name}: {} words, {common} of them common", words.len());
        fs::write(folder.join(name), encode(words))?;
    }
    Ok(())
}
