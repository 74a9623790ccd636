//! Pictures and sounds, and where the pictures go in pattern RAM.

use x4k_sdk::prelude::*;

/// Enemies are drawn in block 4. The next two are the same metal in other paint.
const STEEL_PALETTE: u8 = 4;
pub const RED_PALETTE: u8 = 5;
pub const GOLD_PALETTE: u8 = 6;
pub const TERRAIN_PALETTE: u8 = 8;
/// A spare block keeps the scenery's true colours while the pages are tinted.
pub const DAYLIGHT_PALETTE: u8 = 9;
/// With all its bits set, this block overrides any other.
pub const FLASH_PALETTE: u8 = 15;

pub const SHIP: Patterns = patterns!("assets/ship.png", "at 1, palette 1, frame 32x16");
const WEAPONS: Patterns = patterns!("assets/weapons.png", "at 7, palette 1");
const BULLETS: Patterns = patterns!("assets/bullets.png", "at 17, palette 2");
const SPARKS: Patterns = patterns!("assets/sparks.png", "at 25, palette 3");
const FIRE: Patterns = patterns!("assets/explosion.png", "at 29, palette 3, frame 32x32");
const BEAM: Patterns = patterns!("assets/beam.png", "at 53, palette 1, frame 48x16");
const DARTS: Patterns = patterns!("assets/dart.png", "at 57, palette 4, frame 32x16");
const SMALL: Patterns = patterns!("assets/small.png", "at 63, palette 4");
const MEDIUM: Patterns = patterns!("assets/medium.png", "at 76, palette 4, frame 32x32");
const LARGE: Patterns = patterns!("assets/cruiser.png", "at 96, palette 4, frame 64x32");
const EXTRAS: Patterns = patterns!("assets/extras.png", "at 148, palette 1");
/// The banners take turns in the same patterns.
pub const WARNING: Patterns = patterns!("assets/warning.png", "at 153, palette 10, frame 192x16");
pub const CLEARED: Patterns =
    patterns!("assets/stage-clear.png", "at 153, palette 10, frame 192x16");
pub const GAME_OVER: Patterns =
    patterns!("assets/game-over.png", "at 153, palette 10, frame 192x16");
const SIGN: Patterns = patterns!("assets/danger.png", "at 152, palette 1");
const PAINT: &[Colour] = colours!("assets/paint.png");

// Each stage has its own boss in patterns 104-147, and its own terrain from 165 on.
const BIRD: Patterns = patterns!("assets/coast/head.png", "at 104, palette 7, frame 80x48");
const WINGS: Patterns = patterns!("assets/coast/wing.png", "at 119, palette 7, frame 64x64");
const HULL: Patterns = patterns!("assets/orbit/hull.png", "at 104, palette 7, frame 176x64");
const CORE: Patterns = patterns!("assets/hive/heart.png", "at 104, palette 7, frame 80x64");
const CLAWS: Patterns = patterns!("assets/hive/claw.png", "at 124, palette 7, frame 96x32");

// Its own enemies fill the patterns that those leave free.
const GULLS: Patterns = patterns!("assets/coast/gull.png", "at 136, palette 4");
const SKIPPERS: Patterns = patterns!("assets/coast/skipper.png", "at 140, palette 4, frame 32x16");
const SENTRIES: Patterns = patterns!("assets/orbit/sentry.png", "at 182, palette 4");
const LANCERS: Patterns = patterns!("assets/orbit/lancer.png", "at 186, palette 4, frame 32x16");
const GRUBS: Patterns = patterns!("assets/hive/grub.png", "at 136, palette 11");
const MEDUSAS: Patterns = patterns!("assets/hive/medusa.png", "at 140, palette 11, frame 32x32");

pub const DART: Sprite = DARTS.sprite(0);
pub const WEAVER: Sprite = SMALL.sprite(0);
pub const CHASER: Sprite = SMALL.sprite(4);
pub const TURRET: Sprite = SMALL.sprite(12);
pub const MINE: Sprite = MEDIUM.sprite(0);
pub const GUNSHIP: Sprite = MEDIUM.sprite(1);
pub const PUFFER: Sprite = MEDIUM.sprite(2);
pub const CRUISER: Sprite = LARGE.sprite(0);
pub const GULL: Sprite = GULLS.sprite(0);
pub const SKIPPER: Sprite = SKIPPERS.sprite(0).palette(GOLD_PALETTE);
pub const SENTRY: Sprite = SENTRIES.sprite(0).palette(GOLD_PALETTE);
pub const LANCER: Sprite = LANCERS.sprite(0).palette(RED_PALETTE);
pub const GRUB: Sprite = GRUBS.sprite(0);
pub const MEDUSA: Sprite = MEDUSAS.sprite(0);
pub const DANGER: Sprite = SIGN.sprite(0);
pub const KESTREL: Sprite = BIRD.sprite(0);
pub const WING: Sprite = WINGS.sprite(0);
pub const BATTLESHIP: Sprite = HULL.sprite(0);
pub const HEART: Sprite = CORE.sprite(0);
pub const CLAW: Sprite = CLAWS.sprite(0);
/// The first of two frames.
pub const EXHAUST: Sprite = WEAPONS.sprite(0);
/// The first of two frames.
pub const MARK: Sprite = WEAPONS.sprite(8);
pub const BANNER: Sprite = WARNING.sprite(0);
/// The first of four frames, from the brightest down.
pub const CHARGE: Sprite = BULLETS.sprite(4);

/// One graphic page: a band of scenery.
pub struct Backdrop {
    pub picture: Picture,
    pub top: i16,
    /// In eighths of a dot a frame.
    pub speed: u16,
}

pub struct Scenery {
    /// From front to back. They share a palette.
    pub backdrops: [Backdrop; 4],
    pub terrain: Map,
    pub sheets: &'static [Patterns],
    pub music: Music,
    pub boss_music: Music,
    pub name: Text,
}

const fn backdrop(picture: Picture, top: i16, speed: u16) -> Backdrop {
    Backdrop {
        picture,
        top,
        speed,
    }
}

/// The sprite for each of the last 16 frames of a particle's life, from the last back.
type Animation = [Sprite; 16];

const fn animation(sheet: Patterns, frames: [u8; 8]) -> Animation {
    let mut sprites = [sheet.sprite(0); 16];
    let mut life = 0;
    while life < sprites.len() {
        sprites[life] = sheet.sprite(frames[life / 2]);
        life += 1;
    }
    sprites
}

const NO_TERRAIN: Map = map!("assets/title/blank.png", "at 165, palette 8");
const SILENCE: Music = mml_music!("r", "in assets");

in_assets! {
    pub static SHEETS: [Patterns; 12] =
        [SHIP, WEAPONS, BULLETS, SPARKS, FIRE, BEAM, DARTS, SMALL, MEDIUM, LARGE, EXTRAS, SIGN];

    /// In the order of [`Look`](crate::rules::Look).
    pub static ANIMATIONS: [Animation; 11] = [
        animation(WEAPONS, [3; 8]),
        animation(WEAPONS, [2; 8]),
        animation(EXTRAS, [0; 8]),
        animation(BEAM, [0; 8]),
        animation(WEAPONS, [6, 5, 4, 4, 4, 4, 4, 4]),
        animation(SPARKS, [3, 2, 1, 0, 0, 0, 0, 0]),
        animation(FIRE, [5, 5, 4, 3, 2, 2, 1, 0]),
        animation(BULLETS, [0, 0, 1, 1, 0, 0, 1, 1]),
        animation(BULLETS, [2, 2, 3, 3, 2, 2, 3, 3]),
        animation(EXTRAS, [1, 1, 1, 1, 2, 2, 2, 2]),
        animation(EXTRAS, [3; 8]),
    ];

    /// In the order of [`Event`](crate::rules::Event), from its second. The commonest share a
    /// voice, because changing one takes the driver dozens of slow writes.
    pub static EFFECTS: [Effect; 11] = [
        mml!("@zap v9 o5 c32", "in assets"),
        mml!("@zap v8 o6 s200 e32", "in assets"),
        mml!("@chime v10 o7 c32", "in assets"),
        mml!("@zap v11 o3 e32", "in assets"),
        mml!("@zap v11 o4 c16", "in assets"),
        mml!("@blip v13 o6 l64 a>e", "in assets"),
        mml!("@laser v12 o4 g8", "in assets"),
        effect!("assets/sounds/explosion.wav", "volume 12"),
        mml!("@blip v14 o6 l64 a>c+ea8", "in assets"),
        mml!("@square v13 o5 l64 [ceg kr5]3 c16", "in assets"),
        effect!("assets/sounds/blast.wav", "volume 14, priority 7"),
    ];

    pub static TITLE: Scenery = Scenery {
        backdrops: [
            backdrop(picture!("assets/title/logo.png"), 28, 0),
            backdrop(picture!("assets/title/planet.png"), 128, 0),
            backdrop(picture!("assets/title/near.png"), 20, 6),
            backdrop(picture!("assets/title/far.png"), 0, 1),
        ],
        terrain: NO_TERRAIN,
        sheets: &[],
        music: music!("assets/title/music.mml"),
        boss_music: SILENCE,
        name: text!(""),
    };

    /// The title's stars, with no logo.
    pub static ADRIFT: Scenery = Scenery {
        backdrops: [
            backdrop(picture!("assets/title/near.png"), 10, 4),
            backdrop(picture!("assets/title/planet.png"), 128, 0),
            backdrop(picture!("assets/title/near.png"), 20, 2),
            backdrop(picture!("assets/title/far.png"), 0, 1),
        ],
        music: music!("assets/continue.mml"),
        ..TITLE
    };

    pub static ENDING: Scenery = Scenery {
        backdrops: [
            backdrop(picture!("assets/ending/sea.png"), 208, 12),
            backdrop(picture!("assets/ending/ship.png"), 112, 0),
            backdrop(picture!("assets/ending/hills.png"), 140, 2),
            backdrop(picture!("assets/ending/sky.png"), 0, 0),
        ],
        terrain: NO_TERRAIN,
        sheets: &[],
        music: music!("assets/ending/music.mml"),
        boss_music: SILENCE,
        name: text!(""),
    };

    pub static STAGES: [Scenery; 3] = [
        Scenery {
            backdrops: [
                backdrop(picture!("assets/coast/city.png"), 144, 5),
                backdrop(picture!("assets/coast/clouds.png"), 16, 3),
                backdrop(picture!("assets/coast/hills.png"), 140, 2),
                backdrop(picture!("assets/coast/sky.png"), 0, 0),
            ],
            terrain: map!("assets/coast/terrain.png", "at 165, palette 8"),
            sheets: &[BIRD, WINGS, GULLS, SKIPPERS],
            music: music!("assets/coast/music.mml"),
            boss_music: music!("assets/coast/boss.mml"),
            name: text!("{at 192 96}{centre}{large}{shadow black}STAGE 1  AFTERGLOW COAST"),
        },
        Scenery {
            backdrops: [
                backdrop(picture!("assets/orbit/girders.png"), 0, 5),
                backdrop(picture!("assets/orbit/fleet.png"), 48, 3),
                backdrop(picture!("assets/orbit/planet.png"), 128, 1),
                backdrop(picture!("assets/orbit/nebula.png"), 0, 0),
            ],
            terrain: map!("assets/orbit/terrain.png", "at 165, palette 8"),
            sheets: &[HULL, SENTRIES, LANCERS],
            music: music!("assets/orbit/music.mml"),
            boss_music: music!("assets/orbit/boss.mml"),
            name: text!("{at 192 96}{centre}{large}{shadow black}STAGE 2  THE HIGH DOCKS"),
        },
        Scenery {
            backdrops: [
                backdrop(picture!("assets/hive/crystals.png"), 0, 6),
                backdrop(picture!("assets/hive/pillars.png"), 0, 4),
                backdrop(picture!("assets/hive/ribs.png"), 0, 2),
                backdrop(picture!("assets/hive/glow.png"), 0, 1),
            ],
            terrain: map!("assets/hive/terrain.png", "at 165, palette 8"),
            sheets: &[CORE, CLAWS, GRUBS, MEDUSAS],
            music: music!("assets/hive/music.mml"),
            boss_music: music!("assets/hive/boss.mml"),
            name: text!("{at 192 96}{centre}{large}{shadow black}STAGE 3  HEART OF THE SWARM"),
        },
    ];
}

pub const VICTORY_MUSIC: Music = music!("assets/victory.mml");
pub const DEFEAT_MUSIC: Music = music!("assets/defeat.mml");

pub fn load_sprites() {
    for sheet in &SHEETS {
        sheet.load();
    }
    Palette::block(RED_PALETTE).load(PAINT);
    Palette::block(FLASH_PALETTE).tint(Palette::block(STEEL_PALETTE), Colour::WHITE, 9);
}
