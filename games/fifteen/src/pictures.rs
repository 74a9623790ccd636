//! The pictures, each whole and cut three ways, and the music that goes with them.

use x4k_sdk::prelude::*;

pub const COUNT: u8 = 6;
pub const NAMES: Text = text!("RED FUJI\nKOI POND\nROCKET\nBALLOONS\nTOUCAN\nFUNFAIR");
/// The one whose sheets hold several steps of an animation, one below the other.
pub const MOVING: u8 = 5;
pub const MOVING_STEPS: u16 = 8;

pub const TITLE_TUNE: Music = music!("assets/sound/music-box.mml");
const GARDEN: Music = music!("assets/sound/garden.mml");
const BREEZE: Music = music!("assets/sound/breeze.mml");
const WALTZ: Music = music!("assets/sound/waltz.mml");

in_assets! {
    pub static TUNES: [Music; COUNT as usize] = [GARDEN, GARDEN, TITLE_TUNE, BREEZE, BREEZE, WALTZ];

    /// Whole, in the order of the 4x4 pieces; then with an edge round each piece of 3x3, 4x4 and 5x5.
    pub static SHEETS: [[Patterns; 4]; COUNT as usize] = [
        [
            patterns!("assets/pictures/fuji.png", "frame 48x48"),
            patterns!("assets/pictures/fuji-3.png", "frame 64x64"),
            patterns!("assets/pictures/fuji-4.png", "frame 48x48"),
            patterns!("assets/pictures/fuji-5.png", "frame 32x32"),
        ],
        [
            patterns!("assets/pictures/koi.png", "frame 48x48"),
            patterns!("assets/pictures/koi-3.png", "frame 64x64"),
            patterns!("assets/pictures/koi-4.png", "frame 48x48"),
            patterns!("assets/pictures/koi-5.png", "frame 32x32"),
        ],
        [
            patterns!("assets/pictures/rocket.png", "frame 48x48"),
            patterns!("assets/pictures/rocket-3.png", "frame 64x64"),
            patterns!("assets/pictures/rocket-4.png", "frame 48x48"),
            patterns!("assets/pictures/rocket-5.png", "frame 32x32"),
        ],
        [
            patterns!("assets/pictures/balloons.png", "frame 48x48"),
            patterns!("assets/pictures/balloons-3.png", "frame 64x64"),
            patterns!("assets/pictures/balloons-4.png", "frame 48x48"),
            patterns!("assets/pictures/balloons-5.png", "frame 32x32"),
        ],
        [
            patterns!("assets/pictures/toucan.png", "frame 48x48"),
            patterns!("assets/pictures/toucan-3.png", "frame 64x64"),
            patterns!("assets/pictures/toucan-4.png", "frame 48x48"),
            patterns!("assets/pictures/toucan-5.png", "frame 32x32"),
        ],
        [
            patterns!("assets/pictures/funfair.png", "frame 48x48, stream 2"),
            patterns!("assets/pictures/funfair-3.png", "frame 64x64, stream 2"),
            patterns!("assets/pictures/funfair-4.png", "frame 48x48, stream 2"),
            patterns!("assets/pictures/funfair-5.png", "frame 32x32, stream 2"),
        ],
    ];
}
