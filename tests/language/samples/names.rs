//! Modules, imports, privacy, scopes, `cfg` and the built-in macros.

mod world {
    pub use self::creatures::{Kind as Species, *};
    pub(crate) use items::potions;

    pub const SIZE: u8 = 9;
    const SECRET: u8 = 42;

    pub mod creatures {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Kind {
            Bat,
            Rat(u8),
            Cat { lives: u8 },
        }

        pub struct Creature {
            pub kind: Kind,
            pub(super) hunger: u8,
            age: u8,
        }

        impl Creature {
            pub fn new(kind: Kind) -> Self {
                Self {
                    kind,
                    hunger: super::SECRET,
                    age: 1,
                }
            }

            pub fn age(&self) -> u8 {
                self.age
            }
        }

        pub trait Noisy {
            fn noise(&self) -> char {
                '!'
            }
        }

        impl Noisy for Creature {}
    }

    mod items {
        pub mod potions {
            use super::super::*;

            pub fn feed(creature: &mut Creature) -> u8 {
                creature.hunger -= SIZE;
                creature.hunger
            }
        }
    }
}

mod left {
    pub use super::right::*;

    pub fn shared() -> u8 {
        1
    }

    pub fn shadowed() -> u8 {
        2
    }
}

mod right {
    #[allow(unused_imports)]
    pub use super::left::*;

    pub fn own() -> u8 {
        shared() + 10
    }
}

use left::*;
use world::Species::{self, *};
use world::{Noisy as _, potions};

fn shadowed() -> u8 {
    3
}

type Beast = Species;

fn lives(kind: Beast) -> u8 {
    match kind {
        Bat => 0,
        Beast::Rat(tail) => tail,
        self::world::creatures::Kind::Cat { lives } => lives,
    }
}

pub fn imports() {
    let mut cat = world::Creature::new(Cat { lives: vary(9) });
    show((potions::feed(&mut cat), cat.age(), cat.noise()));
    show((lives(cat.kind), lives(Rat(4)), lives(Beast::Bat)));
    show((shared(), own(), (shadowed(), left::shadowed())));
    show(::core::cmp::max(u8::MAX, core::primitive::u8::MIN));
    show((
        core::char::from_digit(7, 10),
        char::MAX,
        core::str::from_utf8(b"ok").ok(),
    ));
}

#[allow(non_camel_case_types)]
struct same {
    same: u8,
}

fn same(same: u8) -> same {
    same { same }
}

pub fn scopes() {
    show(inner(LIMIT));
    const LIMIT: u8 = 4;
    fn inner(n: u8) -> u8 {
        use core::cmp::Ordering::*;
        enum Local {
            Only(u8),
        }
        impl Local {
            fn get(self) -> u8 {
                let Self::Only(n) = self;
                n
            }
        }
        match n.cmp(&LIMIT) {
            Less | Greater => 0,
            Equal => Local::Only(n).get(),
        }
    }
    let value = 1u8;
    let value = value as u16 * 300;
    {
        let value = 'v';
        const LIMIT: u8 = 5;
        show((value, LIMIT));
    }
    let shadowed = shadowed();
    {
        fn shadowed() -> u8 {
            7
        }
        show(shadowed());
    }
    let (r#match, u8) = (same(2).same, 6u8);
    show((value, shadowed, (r#match, u8 + u8::MIN)));
}

#[cfg(test)]
mod tests {
    use does_not::exist;
}

#[cfg(any())]
fn configured() -> f32 {
    1.0
}

#[cfg(all(not(any()), not(feature = "absent")))]
#[cfg_attr(all(), inline, must_use)]
fn configured() -> u8 {
    #[cfg(false)]
    return 1;
    #[cfg(true)]
    {
        2
    }
}

#[cfg_attr(not(test), derive(Clone, Copy))]
enum Switch {
    #[cfg(test)]
    Gone,
    First,
    Second {
        #[cfg(debug_assertions)]
        gone: f64,
        kept: u8,
    },
}

pub fn configuration() {
    let mut count = configured();
    #[cfg(test)]
    {
        count += 10;
    }
    #[cfg(not(test))]
    let step = 20;
    count += step;
    for switch in [
        Switch::First,
        #[cfg(test)]
        Switch::Gone,
        Switch::Second { kept: 5 },
    ] {
        count += match switch {
            #[cfg(test)]
            Switch::Gone => 100,
            Switch::First => 1,
            Switch::Second { kept } => kept,
        };
    }
    show((count, cfg!(test), cfg!(any(debug_assertions, not(test)))));
}

pub fn macros() {
    let calls = core::cell::Cell::new(0u8);
    let next = || {
        calls.set(calls.get() + 1);
        calls.get()
    };
    assert!(next() == 1);
    assert!(
        next() > 1,
        "only {} calls, not {wanted}",
        calls.get(),
        wanted = 2
    );
    assert_eq!(next(), 3,);
    assert_ne!(Some(next()), None, "never {{none}}");
    assert_eq!([1u8, 2][..], [1, 2]);
    core::assert_eq!("a", "a");
    debug_assert!(next() == 0);
    debug_assert_eq!(next(), 0);
    show(calls.get());
    show((
        matches!(next(), 1..=4 | 6),
        matches!(Some(3), Some(n) if n > 2,),
    ));
    show((concat!("a", 1, '-', true, -2), stringify!(word)));
    show(match vary(1u8) {
        0 => todo!(),
        1 => 5u8,
        2 => unimplemented!("later"),
        n => unreachable!("got {n}"),
    });
}
