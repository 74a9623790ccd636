// Prints with every kind of placeholder and type. rustc runs it too, for the right answers.

use core::cell::Cell;
use core::fmt;
use core::num::{NonZero, Wrapping};

use x4k_sdk::debug::{print, println};
use x4k_sdk::{Angle, Fixed, Random, Vector};

#[derive(Clone, Copy, Debug)]
pub enum State {
    Idle,
    Walking(i8, bool),
    Hurt { frames: u16, by: Option<char> },
}

#[derive(Debug)]
#[repr(i8)]
pub enum Side {
    Left = -1,
    Right = 1,
}

#[derive(Debug)]
pub struct Unit;

#[derive(Debug)]
pub struct Pair<T>(pub T, pub [T; 2]);

#[derive(Debug)]
pub struct Hero<'a> {
    alive: bool,
    name: &'a str,
    position: Vector,
    state: State,
    bag: &'a [u8],
    friend: Option<&'a Hero<'a>>,
    empty: [u16; 0],
}

struct Money(u16);

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:02} G", self.0 / 100, self.0 % 100)
    }
}

impl fmt::Debug for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{self}>")
    }
}

fn show<T: fmt::Debug + ?Sized>(value: &T) {
    println!("{value:?} {:#?} {value:04x?}", value);
}

pub fn main() {
    let mut random = Random::new(7);
    let (byte, word, long) = (random.below(1) as i8 + i8::MIN, -300i16, 0xdead_beefu32);
    println!();
    print!("no arguments, {{braces}} ");
    println!("{byte} {word} {long} {} {}", u64::MAX, i128::MIN);
    println!("{byte:x} {word:#X} {long:#o} {byte:#b} {word:+} {long:+}");
    println!("[{word:8}] [{word:<8}] [{word:^8}] [{word:*>8}] [{word:08}] [{long:#012x}] [{word:<08}]");
    let (width, text) = (7usize, "ことば\t\"x\"\n");
    println!("[{0:1$}] [{2:>width$.3}] [{3:é^5}] [{4:6}] [{2:?}] {3:?}", 5u8, width, text, '\'', true);
    println!("[{:.*}] [{name}] {}", 2, "abcdef", &text[..3], name = width + 1);

    let friend = Hero {
        alive: false,
        name: "Io",
        position: Vector::new(Fixed::ZERO, Fixed::ONE),
        state: State::Walking(-2, true),
        bag: &[],
        friend: None,
        empty: [],
    };
    let mut hero = Hero {
        alive: true,
        name: "Ada",
        position: Vector::new(Fixed::ratio(3, 2), Fixed::new(-4)),
        state: State::Idle,
        bag: &[1, 20, 255],
        friend: Some(&friend),
        empty: [],
    };
    println!("{hero:?}");
    hero.state = State::Hurt { frames: 9, by: Some('z') };
    println!("{hero:#?}\n{:5?} {:?}", hero.state, &hero.bag[1..]);
    show(&(Unit, (), (1u8,), Side::Left, Side::Right));
    show(&Pair(-1i16, [2, 3]));
    show(&[[1u8, 2], [3, 4]][..]);
    show(&[7u8, 8]);
    show("text");
    show(&(Ok::<u8, Unit>(1), Err::<u8, _>(Unit), 1u8.cmp(&2)));
    show(&(1u8..4, 2u8..=5, ..7u8, ..=8u8, 9u8.., ..));
    show(&(Cell::new(5u16), Wrapping(6u8), NonZero::new(7u8), NonZero::new(0u8), Angle::default()));

    let mut bits = [0, 1, -1, 0x8000, 0x18000, 0xffff, 0x9_ffff, 0x2000, i32::MIN, i32::MAX, 0, 0, 0];
    for bits in &mut bits[10..] {
        *bits = i32::from(random.below(30_000) as i16) * 77;
    }
    for bits in bits {
        let number = Fixed::from_bits(bits);
        println!("{number} {number:.0} {number:+9.2} {number:09.4} {number:.20}");
    }

    // These need the program's own impls.
    println!("{} {:?} {}", Money(1205), Some(Money(7)), Fixed::ratio(-2, 3));
    println!("{}", format_args!("{word}!"));
}
