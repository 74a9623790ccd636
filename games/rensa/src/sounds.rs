//! The tunes and effects.

use x4k_sdk::prelude::*;

pub const TITLE: Music = music!("assets/title.mml");
pub const PLAY: Music = music!("assets/play.mml");
pub const VERSUS: Music = music!("assets/versus.mml");
pub const PUZZLE: Music = music!("assets/puzzle.mml");
pub const DANGER: Music = music!("assets/danger.mml");
pub const VICTORY: Music = music!("assets/victory.mml");
pub const GAME_OVER: Music = music!("assets/game_over.mml");

pub const START: Effect = mml!("t160 v14 @koto o5 l32 dega>d8", "in assets");
pub const MOVE: Effect = mml!("v10 @click c64", "in assets");

in_assets! {
    /// By [`Event`](crate::rules::Event).
    pub static EVENTS: [Effect; 8] = [
        MOVE,
        mml!("v11 @pop e64", "in assets"),
        mml!("v9 @buzz c32", "in assets"),
        mml!("v13 @tom g32", "in assets"),
        effect!("assets/stones.wav"),
        mml!("A: v14 @pop o3 a32 >c32 B: v14 @bell o3 l32 a>ea8", "in assets"),
        mml!("t170 AB: v13 @brass l12 A: o5 ddd g6 a >d2 B: o4 aaa >d6 e f+2", "in assets"),
        mml!("v13 @square o4 l48 [dfa kr5]4", "in assets"),
    ];
}
