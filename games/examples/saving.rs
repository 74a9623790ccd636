//! Save RAM: a record counts the runs, and a typed name is kept as data.

#![no_std]

use x4k_sdk::prelude::*;

const RUNS: Record = Record::new(0);

pub fn main() {
    RUNS.set(RUNS.get() + 1);
    let mut name = [b'.'; 12];
    save::load(&mut name);
    keys::set_typing(true);
    loop {
        let mut cursor = text!("{at 96 96}{large}RUN NUMBER {}\nTYPE A NAME: {ink yellow}")
            .show()
            .number(RUNS.get());
        for letter in name {
            cursor = cursor.character(letter.into());
        }
        draw::ink(Ink::WHITE);
        frame::present();
        if keys::typed() >= b' ' {
            name.copy_within(1.., 0);
            name[11] = keys::typed();
            save::store(&name);
        }
    }
}
