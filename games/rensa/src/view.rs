//! Drawing and animating the field.
//!
//! A blob at rest is a body on the back BG plane, joined to its neighbours and coloured by its
//! palette, with a face that is a sprite. A blob in motion is one sprite.

use x4k_sdk::prelude::*;

use crate::rules::Game;
use crate::rules::field::{BOTTOM_ROW, Colour, Field, Grid, Spot, Step, TOP_ROW};
use crate::rules::pair::Pair;
use crate::scenery::{self, Firework};
use crate::{screens, sounds};

/// The sixteen shapes, by a bit for each joined side, clockwise from the top.
const BODIES: Patterns = patterns!("assets/bodies.png", "cell 8, at 4, frame 16x16");
/// A row of [`Pose`]s for each colour, whose palette block is its number.
const BLOBS: Patterns = patterns!("assets/blobs.png", "at 64");
const POSES: u8 = 10;
const FLASH_PALETTE: u8 = 6;

/// Where the field's column 0 is on the screen. Its row 0 is at the top.
const LEFT: i16 = 80;
const SIZE: i16 = 16;

const FLASH_FRAMES: u8 = 22;
const BURST_FRAMES: u8 = 12;
const NOTICE_FRAMES: u8 = 50;

#[derive(Clone, Copy)]
pub enum Pose {
    Face,
    Blink,
    Shock,
    Whole,
    Squashed,
    Stretched,
    Bursting,
    Splashing,
    Fading,
    /// Marks where a blob will land.
    Dot,
}

/// A landing, from its end back to its start.
const LANDING: [Pose; 8] = {
    use Pose::*;
    [
        Face, Whole, Stretched, Stretched, Whole, Squashed, Squashed, Squashed,
    ]
};
const TOUCHDOWN: u8 = LANDING.len() as u8 - 1;
const BURST: [Pose; 3] = [Pose::Bursting, Pose::Splashing, Pose::Fading];

pub fn load_art() {
    scenery::SPARKS.load();
    BODIES.load();
    BLOBS.load();
    Palette::block(FLASH_PALETTE).tint(Palette::block(1), x4k_sdk::Colour::WHITE, 14);
}

pub fn put_blob(x: i16, y: i16, colour: Colour, pose: Pose) {
    let sprite = BLOBS.sprite((colour as u8 - 1) * POSES + pose as u8);
    // The roof and the base must cover a blob, but a sprite in front is quicker to queue.
    if (TOP_ROW * SIZE..=BOTTOM_ROW * SIZE).contains(&y) {
        sprites::put(x, y, sprite);
    } else {
        sprites::put(x, y, sprite.between_planes());
    }
}

fn put_blob_above(spot: Spot, height: i16, colour: Colour, pose: Pose) {
    put_blob(
        LEFT + spot.column() * SIZE,
        spot.row() * SIZE - height,
        colour,
        pose,
    );
}

pub struct View {
    /// Above [`TOUCHDOWN`], the dots that a blob has still to fall; then its place in [`LANDING`].
    motion: Grid<u8>,
    /// The blobs whose bodies are on the BG plane.
    at_rest: Field,
    /// What the plane holds, so that only changes need drawing.
    bodies: Grid<Tile>,
    /// How popping blobs look.
    pop_pose: Pose,
    /// The angle of the pair's partner, which follows it round.
    swing: Angle,
    /// How far the field has sunk out of sight.
    sunk: i16,
    /// The frames for which the coming pairs have still to move up their queue.
    queue_lag: i16,
    firework: Firework,
}

impl View {
    pub const NEW: Self = Self {
        motion: Grid::filled(0),
        at_rest: Field::EMPTY,
        bodies: Grid::filled(Tile::BLANK),
        pop_pose: Pose::Face,
        swing: Angle(0),
        sunk: 0,
        queue_lag: 0,
        firework: Firework::NONE,
    };

    pub fn bring_in_pair(&mut self) {
        self.swing = Angle(0);
        self.queue_lag = 8;
    }

    /// One frame with the pair in play.
    pub fn show_pair(&mut self, game: &Game) {
        let pair = &game.pair;
        let to_turn = self.swing.turn_to(Angle(pair.turns << 6));
        self.swing.0 = self.swing.0.wrapping_add(to_turn.clamp(-22, 22) as u8);

        let (x, y) = (
            LEFT + pair.pivot.column() * SIZE,
            pair.pivot.row() * SIZE - (pair.height >> 4),
        );
        // The pivot throbs, so that the player can tell which it is.
        let pose = if frame::count() & 16 == 0 {
            Pose::Whole
        } else {
            Pose::Stretched
        };
        put_blob(x, y, pair.colours[0], pose);
        let rise = Angle(self.swing.0.wrapping_add(64)).wave(SIZE);
        put_blob(
            x + self.swing.wave(SIZE),
            y - rise,
            pair.colours[1],
            Pose::Whole,
        );

        put_landing_dots(pair, &game.field);
        self.show_sprites(game);
    }

    pub fn land_pair(&mut self, pair: &Pair) {
        self.motion[pair.pivot] = TOUCHDOWN + 1;
        self.motion[pair.partner()] = TOUCHDOWN + 1;
    }

    pub fn drop_blob(&mut self, from: Spot, to: Spot) {
        self.motion[to] = TOUCHDOWN + ((to.row() - from.row()) * SIZE) as u8;
    }

    /// Runs until every blob is at rest.
    pub fn show_falling(&mut self, game: &Game) {
        let mut speed = 1;
        let mut moving = true;
        while moving {
            moving = false;
            speed += 1;
            for spot in Spot::visible() {
                let motion = &mut self.motion[spot];
                if *motion > TOUCHDOWN + speed / 2 {
                    *motion -= speed / 2;
                } else if *motion > TOUCHDOWN {
                    *motion = TOUCHDOWN;
                    sounds::LAND.play();
                } else {
                    *motion = motion.saturating_sub(1);
                }
                moving |= *motion != 0;
            }
            self.show(game, false);
        }
    }

    pub fn show_flashing(&mut self, game: &Game) {
        self.pop_pose = Pose::Shock;
        for time in 0..FLASH_FRAMES {
            self.show(game, time & 4 == 0);
        }
    }

    pub fn show_bursting(&mut self, game: &Game) {
        self.firework = Firework::for_step(game.chain);
        for time in 0..BURST_FRAMES {
            self.pop_pose = BURST[usize::from(time / 4)];
            self.show(game, false);
        }
    }

    pub fn announce(&mut self, game: &Game, notice: Text) {
        notice.show();
        for _ in 0..NOTICE_FRAMES {
            self.show_sprites(game);
        }
        notice.erase();
    }

    /// The floor gives way.
    pub fn collapse(&mut self, game: &Game) {
        scenery::SAD.load();
        for time in 0..64 {
            self.sunk += time >> 3;
            Plane::Back.scroll(0, -self.sunk);
            self.show_sprites(game);
        }
    }

    /// One frame in which bodies may change. They are drawn as the beam starts down the screen, so
    /// that they appear together with the sprites.
    fn show(&mut self, game: &Game, flash: bool) {
        self.show_sprites(game);
        for spot in Spot::visible() {
            let mut tile = Tile::BLANK;
            if let Some(colour) = self.at_rest[spot] {
                let mut shape = 0;
                for step in Step::CLOCKWISE {
                    let joined = self.at_rest[spot.after(step)] == Some(colour);
                    shape = shape >> 1 | u8::from(joined) << 3;
                }
                let flashes = flash && game.popping[spot].is_some();
                tile =
                    BODIES
                        .tile(shape)
                        .palette(if flashes { FLASH_PALETTE } else { colour as u8 });
            }
            if self.bodies[spot] != tile {
                self.bodies[spot] = tile;
                Plane::Back.put_block(LEFT / 8 + 2 * spot.column(), 2 * spot.row(), 2, 2, tile);
            }
        }
    }

    fn show_sprites(&mut self, game: &Game) {
        self.at_rest = Field::EMPTY;
        let mut blink = frame::count() as u8;
        for spot in Spot::visible() {
            let Some(colour) = game.field[spot] else {
                continue;
            };
            let motion = self.motion[spot];
            blink = blink.wrapping_add(83);
            let pose = match motion {
                _ if game.popping[spot].is_some() => self.pop_pose,
                0 if self.sunk != 0 => Pose::Shock,
                0 if blink < 8 => Pose::Blink,
                0..=TOUCHDOWN => LANDING[usize::from(motion)],
                _ => Pose::Whole,
            };
            if matches!(pose, Pose::Face | Pose::Blink | Pose::Shock) {
                self.at_rest[spot] = Some(colour);
            }
            put_blob_above(
                spot,
                i16::from(motion.saturating_sub(TOUCHDOWN)) - self.sunk,
                colour,
                pose,
            );
        }
        self.put_queue(game);
        self.firework.put();
        scenery::put_rabbit();
        frame::present();
        frame::pause_on_start(screens::PAUSE_NOTICE);
    }

    fn put_queue(&mut self, game: &Game) {
        let (mut x, mut y) = (200 + 3 * self.queue_lag, 62 + self.queue_lag);
        for [pivot, partner] in game.coming {
            if x < 232 {
                put_blob(x, y, pivot, Pose::Whole);
                put_blob(x, y - SIZE, partner, Pose::Whole);
            }
            (x, y) = (x + 24, y + 8);
        }
        self.queue_lag = math::approach(self.queue_lag, 0, 1);
    }
}

fn put_landing_dots(pair: &Pair, field: &Field) {
    let mut landed = *pair;
    while landed.shift(field, Step::DOWN) {}
    let mut spot = landed.pivot;
    for colour in pair.colours {
        // Side by side, one half may fall further.
        while pair.turns % 2 == 1 && field.is_free(spot.after(Step::DOWN)) {
            spot = spot.after(Step::DOWN);
        }
        put_blob_above(spot, 0, colour, Pose::Dot);
        spot = landed.partner();
    }
}
