//! Drawing and animating one player's field.
//!
//! A blob at rest is a body on the back BG plane, joined to its neighbours and coloured by its
//! palette, with a face on the front plane. A blob in motion is one sprite.

use x4k_sdk::prelude::*;

use crate::rules::board::{SIZE, TOUCHDOWN};
use crate::rules::field::{BOTTOM_ROW, Colour, Field, Grid, Spot, Step, TOP_ROW};
use crate::rules::{Event, Game, POP_FRAMES, Phase};
use crate::{scenery, screens, sounds};

/// The sixteen shapes, by a bit for each joined side, clockwise from the top.
const BODIES: Patterns = patterns!("assets/bodies.png", "cell 8, at 4, frame 16x16");
/// A blank one, one for each colour, and then those of the dumplings with their eyes shut.
const FACES: Patterns = patterns!("assets/faces.png", "cell 8, at 68, frame 16x16");
const SHUT_FACES: u16 = 6;
/// A row of [`Pose`]s for each colour, whose palette block is its number.
const BLOBS: Patterns = patterns!("assets/blobs.png", "at 64");
const POSES: u8 = 8;

const NOTICE_FRAMES: u8 = 70;

#[derive(Clone, Copy)]
pub enum Pose {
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

in_assets! {
    /// A landing, from its end back to its start, and then a fall.
    static LANDING: [Pose; TOUCHDOWN as usize + 2] = {
        use Pose::*;
        [Shock, Whole, Stretched, Stretched, Whole, Squashed, Squashed, Squashed, Whole]
    };
    /// For four frames each.
    static POP: [Pose; POP_FRAMES as usize / 4] = {
        use Pose::*;
        [Shock, Shock, Stretched, Shock, Squashed, Shock, Bursting, Splashing, Fading]
    };
}

pub fn load_art() {
    BODIES.load();
    FACES.load();
    BLOBS.load();
}

/// Shuts the eyes of each colour's resting blobs in turn, when called every frame.
pub fn blink() {
    let colour = 1 + frame::count() / 64 % 5;
    let is_shut = frame::count() % 64 < 8;
    let face = if is_shut { colour + SHUT_FACES } else { colour };
    FACES.load_part(4 * face, 4, FACES.tile(colour as u8).number());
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

/// Where a player's things are on the screen.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Of the field's column 0. Its row 0 is at the top of the screen.
    pub left: i16,
    /// Of the next pair and the one after.
    pub queue: [(i16, i16); 2],
}

pub struct View {
    layout: &'static Layout,
    /// The angle of the pair's partner, which follows it round.
    swing: Angle,
    /// An event that has yet to get its notice.
    news: Option<Event>,
    notice_frames: u8,
    /// Whether the planes may be out of date.
    is_stale: bool,
    shown_score: u32,
    /// How far a lost field has sunk out of sight.
    sunk: i16,
    /// The blobs that belong on the planes.
    at_rest: Field,
    /// What the back plane holds, so that only changes need drawing.
    bodies: Grid<Tile>,
}

impl View {
    pub const fn new(layout: &'static Layout) -> Self {
        Self {
            layout,
            swing: Angle(0),
            news: None,
            notice_frames: 0,
            is_stale: false,
            shown_score: 0,
            sunk: 0,
            at_rest: Field::EMPTY,
            bodies: Grid::filled(Tile::BLANK),
        }
    }

    /// Queues a frame's sprites, with at most `pairs_left` in the queue, and plays its sound.
    pub fn put(&mut self, game: &Game, pairs_left: u16) {
        if game.phase == Phase::Steering {
            self.put_pair(game);
        } else {
            self.swing = Angle(0);
            self.put_moving_blobs(game);
        }
        for index in 0..usize::from(pairs_left.min(2)) {
            let ((x, y), [pivot, partner]) = (self.layout.queue[index], game.coming[index]);
            put_blob(x, y, pivot, Pose::Whole);
            put_blob(x, y - SIZE, partner, Pose::Whole);
        }
        self.put_stones(game.stones);
        if game.phase == Phase::Popping {
            scenery::put_firework(game.board.chain, game.time as u8);
        }
        if let Some(event) = game.event {
            sounds::EVENTS[event as usize].play_transposed(2 * game.board.chain as i8);
            if event >= Event::Popped {
                self.news = game.event;
            }
        }
    }

    /// Draws the most urgent change to the planes or the text: a frame has time for only one. Done as
    /// the beam starts down the screen, it appears together with the sprites.
    pub fn draw(&mut self, game: &Game) {
        let left = self.layout.left;
        if self.notice_frames > 1 {
            self.notice_frames -= 1;
        }
        if self.is_stale {
            self.is_stale = false;
            Spot::all().for_each(|spot| self.draw_cell(spot));
        } else if let Some(event) = self.news.take() {
            self.notice_frames = NOTICE_FRAMES;
            screens::show_notice(left, event, game);
        } else if self.notice_frames == 1 {
            self.notice_frames = 0;
            screens::NO_NOTICE.show_at(left, 0);
        } else if self.shown_score != game.score {
            self.shown_score = game.score;
            screens::SCORE.show_at(left, 0).number(game.score);
        }
    }

    fn draw_cell(&mut self, spot: Spot) {
        let (mut body, mut face) = (Tile::BLANK, Tile::BLANK);
        if let Some(colour) = self.at_rest[spot] {
            let mut shape = 0;
            for step in Step::CLOCKWISE {
                shape >>= 1;
                if self.at_rest.has(spot.after(step), colour) && colour != Colour::Stone {
                    shape |= 8;
                }
            }
            body = BODIES.tile(shape).palette(colour as u8);
            face = FACES.tile(colour as u8);
        }
        if self.bodies[spot] != body {
            self.bodies[spot] = body;
            let (column, row) = ((self.layout.left >> 3) + 2 * spot.column(), 2 * spot.row());
            Plane::Back.put_block(column, row, 2, 2, body);
            Plane::Front.put_block(column, row, 2, 2, face);
        }
    }

    fn put_at(&self, spot: Spot, x: i16, y: i16, colour: Colour, pose: Pose) {
        let left = self.layout.left + spot.column() * SIZE;
        put_blob(left + x, spot.row() * SIZE - y, colour, pose);
    }

    fn put_pair(&mut self, game: &Game) {
        let pair = &game.pair;
        let to_turn = self.swing.turn_to(Angle(pair.turns << 6));
        let step = math::approach(0, to_turn.into(), 22);
        self.swing.0 = self.swing.0.wrapping_add(step as u8);

        // The pivot throbs, so that the player can tell which it is.
        let pose = if game.time & 16 == 0 {
            Pose::Whole
        } else {
            Pose::Stretched
        };
        let height = pair.height >> 4;
        self.put_at(pair.pivot, 0, height, pair.colours[0], pose);
        let rise = Angle(self.swing.0.wrapping_add(64)).wave(SIZE);
        let reach = self.swing.wave(SIZE);
        self.put_at(
            pair.pivot,
            reach,
            height + rise,
            pair.colours[1],
            Pose::Whole,
        );

        // Of an upright pair, the upper half lands a cell higher.
        let mut half = pair.pivot;
        for (colour, turns_if_upper) in [(pair.colours[0], 2), (pair.colours[1], 0)] {
            let height = if pair.turns == turns_if_upper {
                SIZE
            } else {
                0
            };
            let landing = game.board.field.landing(half.column());
            self.put_at(landing, 0, height, colour, Pose::Dot);
            half = pair.partner();
        }
    }

    fn put_moving_blobs(&mut self, game: &Game) {
        if game.phase == Phase::Lost {
            self.sunk += (game.time >> 3) as i16;
        }
        let board = &game.board;
        for spot in Spot::all() {
            let mut blob = board.field[spot];
            if let Some(colour) = blob {
                let motion = board.motion[spot];
                if motion != 0 || self.sunk != 0 {
                    let wobble = motion.min(TOUCHDOWN + 1);
                    let height = i16::from(motion - wobble) - self.sunk;
                    self.put_at(spot, 0, height, colour, LANDING[usize::from(wobble)]);
                    blob = None;
                }
            } else if let Some(colour) = board.popping[spot] {
                self.put_at(spot, 0, 0, colour, POP[usize::from(game.time / 4)]);
            }
            if self.at_rest[spot].is_some() != blob.is_some() && spot.is_visible() {
                self.at_rest[spot] = blob;
                self.is_stale = true;
            }
        }
    }

    /// On the roof: a large stone for each row that is to fall, and small ones for the rest.
    fn put_stones(&self, mut stones: u16) {
        let mut x = 0;
        while stones != 0 && x <= 5 * SIZE {
            let (pose, worth) = if stones >= 6 {
                (Pose::Whole, 6)
            } else {
                (Pose::Dot, 1)
            };
            let sprite = BLOBS.sprite((Colour::Stone as u8 - 1) * POSES + pose as u8);
            sprites::put(self.layout.left + x, 6, sprite);
            (x, stones) = (x + 10, stones - worth);
        }
    }
}
