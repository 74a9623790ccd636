//! The tunes and effects.

use x4k_sdk::prelude::*;

pub const TITLE: Music = music!("assets/title.mml");
pub const PLAY: Music = music!("assets/play.mml");
pub const GAME_OVER: Music = music!("assets/game_over.mml");

/// Of [`PLAY`], as written and when the pile is high.
pub const TEMPO: u8 = 138;
pub const HASTY_TEMPO: u8 = 176;

pub const START: Effect = mml!("t160 v14 @koto o5 l32 dega>d8", "in assets");
pub const MOVE: Effect = mml!("v10 @click c64", "in assets");
pub const TURN: Effect = mml!("v11 @pop e64", "in assets");
pub const REFUSAL: Effect = mml!("v9 @buzz c32", "in assets");
pub const LAND: Effect = mml!("v13 @tom g32", "in assets");
pub const POP: Effect = mml!(
    "A: v14 @pop o3 a32 >c32 B: v14 @bell o3 l32 a>ea8",
    "in assets"
);
pub const LEVEL_UP: Effect = mml!("v13 @square o4 l48 [dfa kr5]4", "in assets");
pub const ALL_CLEAR: Effect = mml!(
    "t170 AB: v13 @brass l12 A: o5 ddd g6 a >d2 B: o4 aaa >d6 e f+2",
    "in assets"
);
