//! The tune and the effects. Without an asset bank there is no room for samples.

use x4k_sdk::prelude::*;

/// 32 bars: the chords alone, the theme, a bridge, and the theme on bells.
pub const TUNE: Music = mml_music!(
    "t96
     $chords = [cegb]2 [<a>ceg]2 [<fa>ce]2 [<gb>de]2
     $bass = c. c8 r g <a. a8 r >e <f. f8 r >c <g. g8 r b>
     $theme = e. g8 b2 a g e c d. e8 c <a b >d g2 e. g8 b >c< a. g8 e2 f e d c d1
     A: @epiano v10 l8 L [$chords]4 [[<fa>ce]2 [<egb>d]2 [<dfa>c]2 [<gb>de]2]2 [$chords]2
     B: @bass v11 o2 l4 L [$bass]4 [f. f8 r c e. e8 r <b> d. d8 r <a g. g8 r b>]2 [$bass]2
     C: v10 o5 l4 L [r1]8 @flute $theme [a2 g f g. e8 <b2> f e d / a g1]2 a b1 @musicbox $theme
     D: v7 l8 L @kick c @hat c r c @click c @hat c r c"
);
pub const TICK: Effect = mml!("@marimba o5 c16");
pub const TAKE: Effect = mml!("@chime o5 l32 ceg>c4");
pub const BUZZ: Effect = mml!("@buzz c8");
pub const FANFARE: Effect = mml!("@bell o5 l12 [ceg kr2]3 >c2");
