//! The three stages: terrain and waves. All of it is data in the asset bank.

pub mod guns;
mod routes;
mod terrain;
pub mod troops;

use crate::rules::{BOSS_BEAT, DOT, Gap, Stage, Troop, Wave};
use terrain::{COAST, Course, HIVE, ORBIT};
use troops::*;
use x4k_sdk::in_assets;

const fn wave(beat: u16, count: u16, troop: &'static Troop, row: i16) -> Wave {
    Wave {
        beat,
        count,
        row: row * DOT,
        troop,
    }
}

/// The open air in the column that is about to scroll in on a beat.
const fn gap_entering(course: &Course, beat: u16) -> Gap {
    course.gap(beat as usize + 24)
}

/// A wave down the middle of a passage.
const fn midway(beat: u16, count: u16, troop: &'static Troop, course: &Course) -> Wave {
    let gap = gap_entering(course, beat);
    wave(beat, count, troop, (gap.top + gap.bottom) / 2 / DOT)
}

const fn standing(beat: u16, course: &Course) -> Wave {
    wave(
        beat,
        1,
        &BUNKER,
        gap_entering(course, beat).bottom / DOT - 6,
    )
}

const fn hanging(beat: u16, course: &Course) -> Wave {
    wave(
        beat,
        1,
        &HANGING_BUNKER,
        gap_entering(course, beat).top / DOT + 6,
    )
}

in_assets! {
    pub static STAGES: [Stage; 3] = [
        Stage { waves: &COAST_WAVES, gaps: COAST.gaps() },
        Stage { waves: &ORBIT_WAVES, gaps: ORBIT.gaps() },
        Stage { waves: &HIVE_WAVES, gaps: HIVE.gaps() },
    ];

    static COAST_WAVES: [Wave; 33] = [
        wave(9, 5, &WEAVER, 90),
        wave(16, 5, &HIGH_GULL, 60),
        wave(22, 1, &COURIER, 128),
        wave(25, 4, &SKIPPER, 120),
        wave(32, 5, &DART, 50),
        standing(28, &COAST),
        standing(41, &COAST),
        wave(41, 1, &GUNSHIP, 80),
        standing(45, &COAST),
        wave(50, 6, &HIGH_GULL, 40),
        standing(56, &COAST),
        wave(60, 1, &PUFFER, 150),
        wave(64, 5, &ARMED_DART, 44),
        wave(73, 4, &SKIPPER, 110),
        wave(76, 1, &CRUISER, 128),
        standing(91, &COAST),
        hanging(95, &COAST),
        midway(92, 1, &COURIER, &COAST),
        midway(98, 4, &WEAVER, &COAST),
        midway(108, 1, &PUFFER, &COAST),
        standing(112, &COAST),
        hanging(116, &COAST),
        midway(114, 1, &MINE, &COAST),
        midway(119, 1, &GUNSHIP, &COAST),
        wave(128, 3, &CHASER, 90),
        standing(132, &COAST),
        wave(136, 1, &WHIRLER, 120),
        wave(138, 4, &WEAVER, 70),
        wave(143, 6, &LOW_GULL, 190),
        wave(150, 5, &SKIPPER, 100),
        wave(153, 6, &HIGH_GULL, 50),
        wave(160, 4, &RED_DART, 200),
        wave(BOSS_BEAT, 1, &KESTREL, 128),
    ];

    static ORBIT_WAVES: [Wave; 38] = [
        wave(9, 5, &ARMED_DART, 56),
        wave(15, 1, &LANCER, 190),
        wave(19, 1, &HIGH_SENTRY, 64),
        wave(21, 1, &LOW_SENTRY, 190),
        standing(22, &ORBIT),
        wave(26, 5, &WEAVER, 150),
        midway(33, 1, &MINE, &ORBIT),
        hanging(36, &ORBIT),
        standing(42, &ORBIT),
        midway(38, 1, &COURIER, &ORBIT),
        midway(44, 1, &LANCER, &ORBIT),
        midway(48, 1, &LANCER, &ORBIT),
        wave(52, 5, &DART, 150),
        midway(58, 1, &MINE, &ORBIT),
        standing(63, &ORBIT),
        hanging(69, &ORBIT),
        midway(64, 4, &GOLD_WEAVER, &ORBIT),
        wave(74, 1, &CRUISER, 150),
        wave(82, 1, &HIGH_SENTRY, 64),
        wave(84, 1, &LOW_SENTRY, 190),
        wave(91, 3, &CHASER, 60),
        wave(94, 4, &DART, 190),
        midway(98, 1, &COURIER, &ORBIT),
        hanging(106, &ORBIT),
        standing(110, &ORBIT),
        midway(108, 1, &LANCER, &ORBIT),
        midway(113, 1, &MINE, &ORBIT),
        hanging(119, &ORBIT),
        midway(118, 1, &LANCER, &ORBIT),
        standing(124, &ORBIT),
        midway(123, 1, &GUNSHIP, &ORBIT),
        midway(130, 1, &MINE, &ORBIT),
        wave(139, 1, &CRUISER, 84),
        wave(143, 1, &CRUISER, 176),
        wave(153, 1, &LANCER, 60),
        wave(156, 1, &LANCER, 190),
        wave(158, 5, &RED_DART, 56),
        wave(BOSS_BEAT, 1, &BATTLESHIP, 128),
    ];

    static HIVE_WAVES: [Wave; 35] = [
        wave(9, 7, &GRUB, 90),
        standing(11, &HIVE),
        wave(17, 1, &MEDUSA, 180),
        hanging(18, &HIVE),
        wave(21, 5, &GOLD_WEAVER, 140),
        midway(27, 1, &PUFFER, &HIVE),
        standing(31, &HIVE),
        hanging(35, &HIVE),
        midway(33, 6, &TUNNEL_GRUB, &HIVE),
        midway(41, 1, &COURIER, &HIVE),
        midway(45, 1, &PUFFER, &HIVE),
        wave(54, 1, &WHIRLER, 84),
        wave(57, 1, &MEDUSA, 176),
        standing(59, &HIVE),
        wave(62, 7, &GRUB, 180),
        wave(70, 3, &CHASER, 64),
        midway(78, 1, &PUFFER, &HIVE),
        hanging(81, &HIVE),
        standing(85, &HIVE),
        midway(86, 1, &MEDUSA, &HIVE),
        midway(96, 1, &PUFFER, &HIVE),
        standing(99, &HIVE),
        midway(101, 4, &GOLD_WEAVER, &HIVE),
        hanging(113, &HIVE),
        midway(111, 1, &COURIER, &HIVE),
        midway(116, 1, &PUFFER, &HIVE),
        standing(117, &HIVE),
        midway(128, 6, &TUNNEL_GRUB, &HIVE),
        hanging(131, &HIVE),
        wave(142, 1, &MEDUSA, 80),
        wave(145, 1, &MEDUSA, 180),
        wave(148, 1, &WHIRLER, 128),
        wave(154, 7, &GRUB, 70),
        wave(160, 4, &RED_DART, 196),
        wave(BOSS_BEAT, 1, &HEART, 128),
    ];
}
