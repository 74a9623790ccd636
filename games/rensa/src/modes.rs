//! The games that the title offers.

use x4k_sdk::prelude::*;

use crate::rules::computer::{STRENGTHS, Strength};
use crate::rules::puzzles::{PUZZLES, Puzzle};
use crate::sounds;
use crate::view::Layout;

/// What the games of one line of the title's menu share.
pub struct Kind {
    /// Its games are this many of [`ENTRIES`], from `first`.
    pub count: u8,
    pub first: u8,
    pub scene: Picture,
    /// In front of the blobs, so that its roof covers the hidden row.
    pub shrine: Map,
    pub labels: Text,
    pub tune: Music,
    pub rabbit_x: i16,
    pub layouts: [Layout; 2],
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub kind: &'static Kind,
    pub level: u16,
    pub is_versus: bool,
    /// Whether its scores and chains count as records.
    pub is_ranked: bool,
    /// Who plays each field: the computer, or else that field's pad.
    pub computers: [Option<&'static Strength>; 2],
    pub puzzle: Option<&'static Puzzle>,
    /// The line of [`ENDINGS`](crate::screens::ENDINGS) for a defeat. That for a win follows it.
    pub ending: u8,
}

const LEVELS: u8 = 5;
const RIVALS: u8 = 4;
const PUZZLE_COUNT: u8 = 24;
pub const FIRST_PUZZLE: u8 = LEVELS + RIVALS;
/// The last entry, which the menu does not offer.
pub const DEMO: u8 = FIRST_PUZZLE + PUZZLE_COUNT;

const SOLO: Kind = Kind {
    count: LEVELS,
    first: 0,
    scene: picture!("assets/scene.png", "colours 256"),
    shrine: map!("assets/shrine.png", "cell 8, at 116, palette 8"),
    labels: text!(
        "{plain}{ink sky}{at 204 34}NEXT{at 8 101}LEVEL{at 8 131}POPPED{at 8 161}LONGEST\
         {at 8 191}RECORD{at 96 234}{large}{ink white}00000000"
    ),
    tune: sounds::PLAY,
    rabbit_x: 196,
    layouts: [Layout {
        left: 80,
        queue: [(200, 62), (224, 70)],
    }; 2],
};

const ENDLESS: Entry = Entry {
    kind: &KINDS[0],
    level: 1,
    is_versus: false,
    is_ranked: true,
    computers: [None; 2],
    puzzle: None,
    ending: 0,
};

in_assets! {
    pub static KINDS: [Kind; 3] = [
        SOLO,
        Kind {
            count: RIVALS,
            first: LEVELS,
            scene: picture!("assets/versus_scene.png", "colours 256"),
            shrine: map!("assets/versus_shrine.png", "cell 8, at 116, palette 8"),
            labels: text!(
                "{plain}{ink sky}{shadow black}{at 112 36}NEXT\
                 {plain}{large}{at 24 234}00000000{at 168 234}00000000"
            ),
            tune: sounds::VERSUS,
            rabbit_x: 104,
            layouts: [
                Layout { left: 8, queue: [(112, 64), (112, 102)] },
                Layout { left: 152, queue: [(128, 64), (128, 102)] },
            ],
        },
        Kind {
            count: PUZZLE_COUNT,
            first: FIRST_PUZZLE,
            labels: text!(
                "{plain}{ink sky}{at 204 34}NEXT{at 8 101}PUZZLE{at 8 131}CHAIN\nTO MAKE\
                 {at 8 179}PAIRS\nLEFT{at 96 234}{large}{ink white}00000000"
            ),
            tune: sounds::PUZZLE,
            ..SOLO
        },
    ];

    pub static ENTRIES: [Entry; DEMO as usize + 1] = {
        let mut entries = [ENDLESS; DEMO as usize + 1];
        let mut index = 0;
        while index <= DEMO {
            let entry = &mut entries[index as usize];
            entry.is_ranked = index < LEVELS;
            if index < LEVELS {
                entry.level = 1 + 2 * index as u16;
            } else if index < FIRST_PUZZLE {
                (entry.kind, entry.is_versus, entry.ending) = (&KINDS[1], true, 2);
                let rival = (index - LEVELS) as usize;
                if rival < STRENGTHS.len() {
                    entry.computers[1] = Some(&STRENGTHS[rival]);
                } else {
                    entry.ending = 4;
                }
            } else if index < DEMO {
                (entry.kind, entry.ending) = (&KINDS[2], 6);
                entry.puzzle = Some(&PUZZLES[(index - FIRST_PUZZLE) as usize]);
            } else {
                entry.computers[0] = Some(&STRENGTHS[2]);
            }
            index += 1;
        }
        entries
    };
}
