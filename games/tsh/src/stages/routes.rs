//! Where bosses and flocks fly. A boss goes round its route again and again; the others' routes
//! lead off the screen.

use crate::rules::{Route, Vector, dots};
use x4k_sdk::in_assets;

const fn route(places: [(i16, i16); 8]) -> Route {
    let mut route = [Vector::ZERO; 8];
    let mut leg = 0;
    while leg < route.len() {
        route[leg] = dots(places[leg].0, places[leg].1);
        leg += 1;
    }
    route
}

/// Far enough to the left for an actor to be forgotten.
const OUT: i16 = -300;

in_assets! {
    pub static STRAIGHT_ON: Route = route([
        (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128),
    ]);
    pub static HIGH_WHEEL: Route = route([
        (220, 40), (150, 130), (320, 140), (250, 50), (OUT, 70), (OUT, 70), (OUT, 70), (OUT, 70),
    ]);
    pub static LOW_WHEEL: Route = route([
        (220, 200), (150, 110), (320, 90), (250, 190), (OUT, 170), (OUT, 170), (OUT, 170), (OUT, 170),
    ]);
    pub static HIGH_BEAT: Route = route([
        (320, 64), (320, 64), (230, 64), (230, 150), (320, 150), (320, 64), (OUT, 56), (OUT, 56),
    ]);
    pub static LOW_BEAT: Route = route([
        (340, 190), (340, 190), (260, 190), (260, 100), (340, 100), (340, 190), (OUT, 196), (OUT, 196),
    ]);
    pub static BURROW: Route = route([
        (300, 80), (240, 180), (180, 80), (120, 180), (OUT, 110), (OUT, 110), (OUT, 110), (OUT, 110),
    ]);
    pub static CRAWL: Route = route([
        (310, 128), (240, 112), (170, 144), (100, 112), (OUT, 128), (OUT, 128), (OUT, 128), (OUT, 128),
    ]);

    // The kestrel flies a figure of eight, then dives at each corner, then circles the screen.
    pub static SOAR: Route = route([
        (310, 128), (320, 76), (250, 84), (290, 128), (325, 176), (250, 170), (280, 128), (320, 96),
    ]);
    pub static STOOP: Route = route([
        (310, 128), (345, 72), (40, 76), (250, 72), (310, 128), (345, 180), (40, 176), (250, 180),
    ]);
    pub static FRENZY: Route = route([
        (310, 128), (330, 72), (190, 64), (50, 72), (230, 72), (330, 176), (170, 184), (300, 170),
    ]);

    // The battleship sweeps up and down, then closes in, then rams.
    pub static BLOCKADE: Route = route([
        (300, 128), (300, 84), (300, 84), (280, 128), (300, 176), (300, 176), (280, 128), (310, 128),
    ]);
    pub static ADVANCE: Route = route([
        (300, 128), (310, 80), (210, 80), (290, 90), (310, 176), (210, 176), (290, 166), (310, 128),
    ]);
    pub static RAM: Route = route([
        (300, 128), (350, 84), (30, 84), (260, 84), (330, 128), (350, 176), (30, 176), (260, 176),
    ]);

    // The heart beats, then circles, then hunts.
    pub static THROB: Route = route([
        (300, 128), (250, 128), (310, 100), (250, 110), (310, 156), (250, 146), (310, 128), (270, 128),
    ]);
    pub static CIRCUIT: Route = route([
        (300, 128), (300, 96), (230, 92), (180, 128), (230, 168), (300, 164), (320, 128), (260, 128),
    ]);
    pub static HUNT: Route = route([
        (300, 128), (330, 96), (130, 92), (290, 100), (330, 168), (130, 172), (290, 160), (200, 128),
    ]);
}
