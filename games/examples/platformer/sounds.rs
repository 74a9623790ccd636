//! The music and the effects.

use x4k_sdk::prelude::*;

pub const TUNE: Music = music!("platformer/tune.mml");
pub const FANFARE: Music = mml_music!("t160 @flute v14 o5 l8 c f a >c4 <a >c2", "in assets");

pub const CRUNCH: Effect = effect!("platformer/crunch.wav");
pub const HOP: Effect = mml!("@square v10 s70 o4 g16", "in assets");
pub const BOING: Effect = mml!("@square v11 m300,20 s50 o3 g6", "in assets");
pub const OUCH: Effect = mml!("@square v12 s-30 o5 e16 c16 <g8", "in assets");
pub const TWINKLE: Effect = mml!("@bell o6 c32 f8", "in assets");
pub const CHIME: Effect = mml!("@bell o5 l24 f a >c f4", "in assets");
