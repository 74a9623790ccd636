//! A player for rensa. It looks at the sprite table and the BG map, and answers through the pad.

use rensa::rules::board::Board;
use rensa::rules::field::{BOTTOM_ROW, COLUMNS, Colour, Field, Spot, TOP_ROW};
use x4k_cart::Cartridge;
use x4k_console::{Console, Input, Pad, Setup};

use crate::Play;

const SPRITES: u32 = 0xEB_0000;
const BACK_PLANE: u32 = 0xEB_C000;
/// In the firmware's status block.
const FRAME_COUNT: u32 = 0x300;

/// As the game lays out its blob patterns.
const FIRST_BLOB: u16 = 64;
const POSES: u16 = 8;
pub const BURSTING: u16 = 4;
pub const SQUASHED: u16 = 2;
const DOT: u16 = 7;

const COLOURS: [Colour; 6] = {
    use Colour::*;
    [Red, Green, Blue, Yellow, Purple, Stone]
};

pub struct Player {
    pub console: Console,
    /// The BG column at which its field starts.
    left: u32,
}

impl Player {
    /// With the first pair in play, in the game that the script `menu` chooses.
    pub fn start(cartridge: Cartridge, seed: u32, menu: &str) -> Self {
        let mut console = Console::with_setup(
            cartridge,
            Setup {
                seed,
                ..Setup::default()
            },
        );
        console.play(&format!("wait 80\n{menu}\ntap a"));
        let mut player = Self { console, left: 0 };
        assert!(player.hold_until(Pad::empty(), 300, Self::has_pair));
        player.left = u32::from(player.position(0).0 - 16) / 8 - 4;
        player
    }

    pub fn word(&self, address: u32) -> u16 {
        self.console.peek_word(address).unwrap()
    }

    /// Holds `pad` until the game has presented one more frame.
    pub fn hold(&mut self, pad: Pad) {
        self.console.input(Input::pad(pad));
        let count = self.word(FRAME_COUNT);
        while self.word(FRAME_COUNT) == count {
            self.console
                .run_frame()
                .unwrap_or_else(|stop| panic!("{stop}"));
        }
    }

    pub fn hold_until(&mut self, pad: Pad, limit: u32, done: impl Fn(&Self) -> bool) -> bool {
        (0..limit).any(|_| {
            self.hold(pad);
            done(self)
        })
    }

    pub fn tap(&mut self, pad: Pad, times: i16) {
        for _ in 0..times {
            (0..5).for_each(|frame| self.hold(if frame < 2 { pad } else { Pad::empty() }));
        }
    }

    /// The colour and pose of a sprite, if it is a blob.
    fn blob(&self, sprite: u32) -> Option<(Colour, u16)> {
        let frame = (self.word(SPRITES + 8 * sprite + 4) & 0xFF).checked_sub(FIRST_BLOB)?;
        let colour = *COLOURS.get(usize::from(frame / POSES))?;
        (self.word(SPRITES + 8 * sprite + 6) != 0).then_some((colour, frame % POSES))
    }

    pub fn shows(&self, pose: u16) -> bool {
        (0..128)
            .filter_map(|sprite| self.blob(sprite))
            .any(|blob| blob.1 == pose)
    }

    /// The pair is sprites 0 and 1, and the dots under it are next.
    pub fn has_pair(&self) -> bool {
        self.blob(2).is_some_and(|(_, pose)| pose == DOT)
    }

    /// The menu's cursor is a dot, and the first sprite.
    pub fn is_at_title(&self) -> bool {
        self.blob(0).is_some_and(|(_, pose)| pose == DOT)
    }

    pub fn position(&self, sprite: u32) -> (u16, u16) {
        (
            self.word(SPRITES + 8 * sprite),
            self.word(SPRITES + 8 * sprite + 2),
        )
    }

    pub fn field(&self) -> Field {
        self.field_at(self.left)
    }

    /// The blobs at rest in the field that starts at this BG column.
    pub fn field_at(&self, left: u32) -> Field {
        let mut field = Field::EMPTY;
        for spot in Spot::all().filter(|spot| spot.column() < COLUMNS) {
            let tile = self
                .word(BACK_PLANE + 256 * spot.row() as u32 + 2 * left + 4 * spot.column() as u32);
            if tile & 0xFC != 0 {
                field[spot] = Some(COLOURS[usize::from(tile >> 8 & 15) - 1]);
            }
        }
        field
    }

    /// Plays a pair towards a chain of `goal`, and returns the board that it expects.
    pub fn play_pair(&mut self, goal: u8) -> Board {
        let colours = [0, 1].map(|sprite| self.blob(sprite).unwrap().0);
        let (column, turns, expected) = plan(&self.field(), colours, goal);
        self.tap(Pad::empty(), 1);
        self.tap(
            if turns == 3 { Pad::B } else { Pad::A },
            [0, 1, 2, 1][turns],
        );
        self.tap(
            if column < 2 { Pad::LEFT } else { Pad::RIGHT },
            (column - 2).abs(),
        );
        // It stays in the air if the rival has just lost.
        self.hold_until(Pad::DOWN, 100, |player| !player.has_pair());
        expected
    }

    /// The same in a game for one, and returns the steps that it then saw pop.
    pub fn take_turn(&mut self, goal: u8) -> u8 {
        let expected = self.play_pair(goal);
        assert!(!self.has_pair());
        let mut steps = 0;
        while !self.has_pair() {
            assert!(
                self.hold_until(Pad::empty(), 200, |player| player.has_pair()
                    || player.shows(BURSTING))
            );
            if self.shows(BURSTING) {
                steps += 1;
                self.hold_until(Pad::empty(), 100, |player| !player.shows(BURSTING));
            }
        }
        assert_eq!((steps, &self.field()), (expected.chain, &expected.field));
        steps
    }
}

/// Drops blobs into columns, in order, and runs the chain.
fn after(field: &Field, drops: &[(i16, Colour)]) -> Board {
    let mut board = Board::EMPTY;
    board.field = *field;
    for &(column, colour) in drops {
        board.drop(column, colour);
    }
    while board.pop() != 0 {
        board.settle();
    }
    board
}

/// Sets off a chain of `goal` if it can, and else builds the longest that two more blobs would.
fn plan(field: &Field, [pivot, partner]: [Colour; 2], goal: u8) -> (i16, usize, Board) {
    let moves = (0..COLUMNS).flat_map(|column| (0..4).map(move |turns| (column, turns)));
    let outcomes = moves.filter_map(|(column, turns)| {
        let mut drops = [(column, pivot), (column + [0, 1, 0, -1][turns], partner)];
        if turns == 2 {
            drops.reverse();
        }
        let fits = drops.iter().all(|drop| (0..COLUMNS).contains(&drop.0));
        fits.then(|| (column, turns, after(field, &drops)))
    });
    let merit = |(_, _, board): &(i16, usize, Board)| {
        let blobs = Spot::all().filter(|&spot| board.field[spot].is_some());
        let heights = blobs.map(|spot| match spot.row() - TOP_ROW {
            ..3 => 2000,
            _ => i32::from(BOTTOM_ROW - spot.row()),
        });
        let triggers = (0..COLUMNS).flat_map(|column| {
            Colour::ALL[..4]
                .iter()
                .map(move |&colour| [(column, colour); 2])
        });
        let promise = triggers
            .map(|drops| after(&board.field, &drops).chain)
            .max()
            .unwrap();
        (
            board.chain >= goal,
            100 * i32::from(promise) - 50 * i32::from(board.chain) - heights.sum::<i32>(),
        )
    };
    outcomes.max_by_key(merit).unwrap()
}
