//! The three stages: terrain and waves. All of it is data in the asset bank.

pub mod guns;
pub mod troops;

use crate::rules::{BOSS_BEAT, COLUMNS, DOT, Gap, Stage, Troop, Wave};
use troops::*;
use x4k_sdk::in_assets;

/// How many whole cells of terrain there are in each column, as the stage's picture draws them.
/// Slopes are left out, so a ship may graze them.
type Relief = [u8; COLUMNS];

const OPEN_SKY: Relief = [b'0'; COLUMNS];
const SHORE: Relief = *b"1111111122222111111112233333221111111111222222111111122221111111";
const DOCK_ROOF: Relief = *b"0000000000222222220000000000000000222222222200000000002222200000";
const DOCK: Relief = *b"1111222222111111111111222222221111111111111122222222111111111111";
const HIVE_ROOF: Relief = *b"2222222233333222222222222233332222222222222333333222222222222222";
const HIVE: Relief = *b"1111111111111112222221111111111122333322111111111111222222111111";

const fn depth(relief: &Relief, column: usize) -> i16 {
    (relief[column % COLUMNS] - b'0') as i16 * 16 * DOT
}

const fn gaps(ceiling: &Relief, floor: &Relief) -> [Gap; COLUMNS] {
    let mut gaps = [Gap { top: 0, bottom: 0 }; COLUMNS];
    let mut column = 0;
    while column < COLUMNS {
        gaps[column] = Gap {
            top: depth(ceiling, column),
            bottom: 256 * DOT - depth(floor, column),
        };
        column += 1;
    }
    gaps
}

const fn wave(beat: u16, count: u16, troop: &'static Troop, row: i16) -> Wave {
    Wave {
        beat,
        count,
        row: row * DOT,
        troop,
    }
}

/// The depth of the terrain, in dots, in the column that is about to scroll in on a beat.
const fn depth_entering(relief: &Relief, beat: u16) -> i16 {
    depth(relief, beat as usize + 24) / DOT
}

const fn standing(beat: u16, floor: &Relief) -> Wave {
    wave(beat, 1, &BUNKER, 250 - depth_entering(floor, beat))
}

const fn hanging(beat: u16, ceiling: &Relief) -> Wave {
    wave(beat, 1, &HANGING_BUNKER, 6 + depth_entering(ceiling, beat))
}

in_assets! {
    pub static STAGES: [Stage; 3] = [
        Stage { waves: &COAST_WAVES, gaps: gaps(&OPEN_SKY, &SHORE) },
        Stage { waves: &ORBIT_WAVES, gaps: gaps(&DOCK_ROOF, &DOCK) },
        Stage { waves: &HIVE_WAVES, gaps: gaps(&HIVE_ROOF, &HIVE) },
    ];

    static COAST_WAVES: [Wave; 32] = [
        wave(9, 5, &WEAVER, 90),
        wave(17, 5, &WEAVER, 190),
        wave(22, 1, &COURIER, 128),
        wave(26, 5, &DART, 50),
        wave(33, 5, &DART, 200),
        standing(35, &SHORE),
        wave(41, 1, &GUNSHIP, 80),
        standing(44, &SHORE),
        wave(47, 6, &WEAVER, 180),
        standing(50, &SHORE),
        wave(56, 2, &CHASER, 50),
        wave(60, 1, &PUFFER, 150),
        standing(64, &SHORE),
        wave(66, 5, &ARMED_DART, 44),
        wave(75, 1, &CRUISER, 100),
        standing(82, &SHORE),
        wave(86, 6, &WEAVER, 190),
        wave(92, 1, &COURIER, 110),
        wave(96, 1, &MINE, 70),
        wave(100, 1, &MINE, 170),
        wave(102, 4, &RED_DART, 44),
        wave(108, 3, &CHASER, 190),
        wave(114, 1, &GUNSHIP, 64),
        wave(116, 1, &GUNSHIP, 176),
        wave(123, 6, &WEAVER, 140),
        standing(128, &SHORE),
        wave(133, 1, &PUFFER, 70),
        wave(136, 1, &PUFFER, 170),
        wave(142, 1, &WHIRLER, 120),
        wave(150, 6, &ARMED_DART, 200),
        wave(157, 6, &GOLD_WEAVER, 90),
        wave(BOSS_BEAT, 1, &KESTREL, 128),
    ];

    static ORBIT_WAVES: [Wave; 34] = [
        wave(9, 5, &ARMED_DART, 56),
        wave(15, 5, &DART, 200),
        hanging(14, &DOCK_ROOF),
        standing(23, &DOCK),
        wave(22, 1, &MINE, 80),
        wave(25, 1, &MINE, 180),
        wave(28, 1, &MINE, 120),
        wave(30, 4, &CHASER, 60),
        wave(36, 1, &CRUISER, 170),
        wave(44, 6, &GOLD_WEAVER, 90),
        standing(46, &DOCK),
        hanging(53, &DOCK_ROOF),
        wave(52, 1, &COURIER, 140),
        wave(56, 1, &WHIRLER, 80),
        wave(62, 5, &RED_DART, 200),
        wave(70, 1, &CRUISER, 76),
        wave(76, 1, &CRUISER, 180),
        wave(88, 5, &WEAVER, 144),
        wave(96, 1, &MINE, 60),
        wave(98, 1, &MINE, 150),
        wave(101, 1, &MINE, 200),
        wave(103, 1, &MINE, 100),
        wave(104, 4, &CHASER, 190),
        standing(110, &DOCK),
        wave(112, 1, &PUFFER, 90),
        wave(114, 1, &PUFFER, 160),
        hanging(117, &DOCK_ROOF),
        wave(122, 1, &GUNSHIP, 64),
        wave(125, 1, &GUNSHIP, 190),
        wave(132, 1, &WHIRLER, 128),
        wave(142, 6, &RED_DART, 56),
        wave(149, 1, &COURIER, 120),
        wave(152, 8, &GOLD_WEAVER, 180),
        wave(BOSS_BEAT, 1, &BATTLESHIP, 128),
    ];

    static HIVE_WAVES: [Wave; 35] = [
        wave(9, 6, &GOLD_WEAVER, 110),
        standing(11, &HIVE),
        wave(16, 1, &PUFFER, 180),
        wave(19, 1, &PUFFER, 80),
        hanging(21, &HIVE_ROOF),
        wave(25, 5, &CHASER, 190),
        standing(30, &HIVE),
        wave(33, 1, &WHIRLER, 84),
        wave(37, 1, &WHIRLER, 176),
        wave(44, 1, &COURIER, 130),
        wave(47, 6, &RED_DART, 64),
        hanging(50, &HIVE_ROOF),
        wave(54, 6, &ARMED_DART, 196),
        wave(62, 1, &MINE, 90),
        wave(64, 1, &MINE, 180),
        wave(66, 1, &CRUISER, 130),
        standing(75, &HIVE),
        wave(78, 4, &CHASER, 64),
        wave(84, 1, &PUFFER, 80),
        wave(86, 1, &PUFFER, 130),
        wave(88, 1, &PUFFER, 180),
        wave(96, 6, &GOLD_WEAVER, 190),
        wave(103, 1, &GUNSHIP, 76),
        wave(106, 1, &GUNSHIP, 184),
        wave(110, 1, &WHIRLER, 130),
        hanging(114, &HIVE_ROOF),
        wave(120, 5, &CHASER, 190),
        wave(124, 1, &CRUISER, 90),
        wave(130, 1, &MINE, 170),
        standing(139, &HIVE),
        wave(138, 6, &RED_DART, 196),
        wave(146, 6, &ARMED_DART, 64),
        wave(152, 1, &COURIER, 110),
        wave(155, 6, &GOLD_WEAVER, 150),
        wave(BOSS_BEAT, 1, &HEART, 128),
    ];
}
