use core::fmt::{self, Display, Write};
use core::hash::{Hash, Hasher};

struct Out;

impl Write for Out {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(show);
        Ok(())
    }
}

struct Score(u16);

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

pub fn plain() {
    let (name, lives) = (vary("é"), vary(-128i8));
    let _ = writeln!(Out, "{name} {{{lives}}} {} {1}{0}", Score(7), 'x');
    let _ = write!(Out, "{:x} {:b} {on} {}", lives, 5, u32::MAX, on = true);
}

pub fn padded() {
    let width = vary(6);
    let _ = write!(Out, "{:5}|{:<5}|{:*^width$}|{:+05}|{:#06X}|", 42, 42, "ab", 7, 255);
    let _ = write!(Out, "{:4}|{:>1$}|{:.2}|{:.*}", "é", 3, "日本語", 1, "xy");
}

#[derive(Debug, Hash)]
struct Hero<T> {
    at: (i16, T),
    state: State,
}

#[derive(Debug, Hash)]
#[repr(u8)]
enum State {
    Idle,
    Hurt(u8),
}

pub fn derived_debug() {
    let hero = Hero { at: (-1, Some(2u8)), state: vary(State::Hurt(3)) };
    let _ = write!(Out, "{hero:?} {hero:#?} {:?}", State::Idle);
}

pub fn debug_of_core() {
    let _ = write!(Out, "{:?} {:02x?} {:?}", ("a\n\"\u{1}",), [1u8, 171], 1..=2u8);
}

struct Mixer(u32);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0.into()
    }

    fn write(&mut self, bytes: &[u8]) {
        // Byte order and the size of `usize` differ between the hosts.
        self.0 = self.0.rotate_left(5) ^ bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    }
}

pub fn derived_hash() {
    let mut mixer = Mixer(1);
    Hero { at: (-2, ("ab", [3u16, 4], Some('c'))), state: vary(State::Hurt(9)) }.hash(&mut mixer);
    show(mixer.finish() as u32);
}

pub fn debug_of_durations() {
    for nanos in [0, 999, 1_050, 20_000_000, 3_000_000_100u32] {
        let _ = write!(Out, "{:?}", core::time::Duration::new(0, vary(nanos)));
    }
}
