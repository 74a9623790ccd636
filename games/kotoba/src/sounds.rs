//! Tunes and effects.

use x4k_sdk::prelude::*;

pub const TITLE: Music = music!("assets/title.mml");
pub const DUEL: Music = music!("assets/duel.mml");
pub const ENDGAME: Music = music!("assets/endgame.mml");
pub const VICTORY: Music = music!("assets/victory.mml");
pub const DEFEAT: Music = music!("assets/defeat.mml");

pub const TICK: Effect = mml!("@koto o5 d16", "in assets");
pub const REFUSE: Effect = mml!("@buzz c16 r32 c8", "in assets");
pub const HINT: Effect = mml!("@chime o5 l24 d g a >d8", "in assets");
/// Each letter of a word sounds it higher.
pub const LETTER: Effect = mml!("@marimba v14 o4 g8", "in assets");
pub const STONE: Effect = effect!("assets/drums/stone.wav");
/// For a word of six letters.
pub const GONG: Effect = effect!("assets/drums/gong.wav");
