//! The programs of tests/programs print what rustc's builds of them printed.

use std::fs;

use x4k_tests::workspace;

use crate::stages::{self, Ending, Outcome};

fn check(name: &str) {
    let read =
        |ending| fs::read_to_string(workspace(&format!("tests/programs/{name}.{ending}"))).unwrap();
    let expected = Outcome::from_output(&read("out"), Ending::Returned);
    if let Err(mismatch) = stages::check(&read("rs"), &expected) {
        panic!("{mismatch}");
    }
}

macro_rules! programs {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

programs! {
    a_star actor_pool bitboards boss_states breakout const_tables dungeon falling_blocks
    fixed_vectors flood_fill game_search line_of_sight long_arithmetic merge_tiles minesweeper
    platformer race_results ring_buffer run_length save_slots shooter signed_edges snake
    sorting synth_voices tokenizer
}
