//! The shape of each stage, as its `terrain.png` draws it.

use crate::rules::{COLUMNS, DOT, Gap};

const LENGTH: usize = 192;
/// Beyond its length a course repeats its first columns, which leave room for the boss.
const ARENA: usize = 32;

/// How many whole cells of terrain there are in each column. Slopes are left out, so a ship may
/// graze them.
type Relief = [u8; LENGTH];

pub struct Course {
    roof: Relief,
    floor: Relief,
}

impl Course {
    pub const fn gap(&self, column: usize) -> Gap {
        let column = if column < LENGTH {
            column
        } else {
            column % ARENA
        };
        Gap {
            top: depth(self.roof[column]),
            bottom: 256 * DOT - depth(self.floor[column]),
        }
    }

    pub const fn gaps(&self) -> [Gap; COLUMNS] {
        let mut gaps = [Gap { top: 0, bottom: 0 }; COLUMNS];
        let mut column = 0;
        while column < COLUMNS {
            gaps[column] = self.gap(column);
            column += 1;
        }
        gaps
    }
}

const fn depth(digit: u8) -> i16 {
    (digit - b'0') as i16 * 16 * DOT
}

pub const COAST: Course = Course {
    roof: *b"\
        0000000000000000000000000000000000000000000000000000000000000000\
        0000000000000000000000000000000000000000000000123455555555555554\
        3333333333333333321000000000000000000000000000000000000000000000",
    floor: *b"\
        1111111122222111111111111111111111111111222221111111111111234566\
        6666666665432111111111111111111111111111222222234555555555555555\
        5556777777777777654321111111111111111111222221111111111111111111",
};

pub const ORBIT: Course = Course {
    roof: *b"\
        0000000001222222221000000000000000000000012222222222345677777777\
        7777765432222222221122222222222221000000012222222210000000001234\
        5555555555555555555555555555543210000000012222222210000000000000",
    floor: *b"\
        1111222211111111111111111122221111112222111111111111111233333333\
        3333322211111123456788888888888887654322111111111111111111222345\
        6666666666666666666666666666654321112222111111111111111111222211",
};

pub const HIVE: Course = Course {
    roof: *b"\
        2222222222222222222222222222222222222222222222223455555555555555\
        5555555432222222222222222222222234567777777777776543333333333333\
        3334567888888888876666666666666665432222222222222222222222222222",
    floor: *b"\
        1111111111111122221111111111111111111111111111223455555555555555\
        5555555432111122221111111111111111234444444444444445678888888888\
        8876543333333333333345666666666665432111111111222211111111111111",
};
