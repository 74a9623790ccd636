//! Routines for the arithmetic that the 68000 lacks. Only those that are called are linked.

use crate::code::Size::{Long, Word};
use crate::code::{Block, Condition, Exit, Inst, Label, Op, Reg, RegSet, Routine, RoutineId, Size};
use crate::convention::{Convention, Place};
use x4k_ir::heat::Heat;

const D0: Reg = Reg::data(0);
const D1: Reg = Reg::data(1);
const D2: Reg = Reg::data(2);
const D3: Reg = Reg::data(3);
const MULU: Op = Op::Multiply { signed: false };
const DIVU: Op = Op::Divide { signed: false };

/// Each takes d0 and d1. A product or quotient comes back in d0, and a remainder in d1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Helper {
    Multiply,
    /// d1 is an unsigned word.
    MultiplyByWord,
    Divide,
    /// d1 is an unsigned word.
    DivideByWord,
    DivideSigned,
    /// d1 is an unsigned word.
    DivideSignedByWord,
}

impl Helper {
    /// Callers come just before what they call, for a short branch or none.
    pub const ALL: [Self; 6] = [
        Self::Multiply,
        Self::MultiplyByWord,
        Self::DivideSigned,
        Self::Divide,
        Self::DivideSignedByWord,
        Self::DivideByWord,
    ];

    pub fn convention(self) -> Convention {
        let long = |reg| (Place::Register(reg), Long);
        let (right, results, written) = match self {
            Self::Multiply => (Long, vec![long(D0)], 0b1101),
            Self::MultiplyByWord => (Word, vec![long(D0)], 0b0101),
            Self::Divide | Self::DivideSigned => (Long, vec![long(D0), long(D1)], 0b1111),
            Self::DivideByWord | Self::DivideSignedByWord => {
                (Word, vec![long(D0), long(D1)], 0b0111)
            }
        };
        Convention {
            params: vec![long(D0), (Place::Register(D1), right)],
            results,
            written: RegSet(written),
            saved: RegSet::NONE,
            heat: None,
        }
    }

    pub fn routine(self) -> Routine {
        let (name, blocks) = match self {
            Self::Multiply => ("multiply", multiply()),
            Self::MultiplyByWord => ("multiply_by_word", multiply_by_word()),
            Self::Divide => ("divide", divide()),
            Self::DivideByWord => ("divide_by_word", divide_by_word()),
            Self::DivideSigned => ("divide_signed", divide_signed()),
            Self::DivideSignedByWord => ("divide_signed_by_word", divide_signed_by_word()),
        };
        let mut routine = Routine::new(RoutineId::Helper(self), format!("runtime::{name}"));
        routine.blocks = blocks
            .into_iter()
            .map(|(insts, exit)| Block::new(insts, exit, Heat::default()))
            .collect();
        routine
    }

    fn call(self) -> Inst {
        Inst::call(RoutineId::Helper(self), self.convention().call())
    }
}

type Blocks = Vec<(Vec<Inst>, Exit)>;

fn copy(size: Size, from: Reg, to: Reg) -> Inst {
    Inst::new(Op::Move, size, from, to)
}

fn clear(size: Size, reg: Reg) -> Inst {
    Inst::new(Op::Move, size, 0, reg)
}

fn swap(reg: Reg) -> Inst {
    Inst::unary(Op::Swap, Long, reg)
}

fn negate(reg: Reg) -> Inst {
    Inst::unary(Op::Neg, Long, reg)
}

fn test(size: Size, reg: Reg) -> Inst {
    Inst::new(Op::Compare, size, 0, reg)
}

fn branch(condition: Condition, then: u32, otherwise: u32) -> Exit {
    Exit::Branch {
        condition,
        then: Label(then),
        otherwise: Label(otherwise),
    }
}

/// Adds the low word of d2, as a high word, to the product of the operands' low words.
fn finish_product(mut insts: Vec<Inst>) -> Blocks {
    insts.extend([
        swap(D2),
        clear(Word, D2),
        Inst::new(MULU, Long, D1, D0),
        Inst::new(Op::Add, Long, D2, D0),
    ]);
    vec![(insts, Exit::Return)]
}

fn multiply() -> Blocks {
    finish_product(vec![
        copy(Long, D0, D2),
        swap(D2),
        Inst::new(MULU, Long, D1, D2),
        copy(Long, D1, D3),
        swap(D3),
        Inst::new(MULU, Long, D0, D3),
        Inst::new(Op::Add, Word, D3, D2),
    ])
}

fn multiply_by_word() -> Blocks {
    finish_product(vec![
        copy(Long, D0, D2),
        swap(D2),
        Inst::new(MULU, Long, D1, D2),
    ])
}

/// Long division with words as digits.
fn divide_by_word() -> Blocks {
    let digit = [
        swap(D0),
        copy(Word, D0, D2),
        Inst::new(DIVU, Long, D1, D2),
        copy(Word, D2, D0),
    ];
    let remainder = [clear(Word, D2), swap(D2), copy(Long, D2, D1)];
    vec![(
        [&[clear(Long, D2)][..], &digit, &digit, &remainder].concat(),
        Exit::Return,
    )]
}

/// With a divisor above a word the quotient fits one, so 16 steps of shift and subtract find it.
fn divide() -> Blocks {
    let start = vec![
        copy(Long, D1, D2),
        copy(Long, D0, D1),
        clear(Word, D1),
        swap(D1),
        swap(D0),
        clear(Word, D0),
        Inst::new(Op::Move, Long, 15, D3),
    ];
    let shift = vec![
        Inst::new(Op::Add, Long, D0, D0),
        Inst::new(Op::AddWithCarry, Long, D1, D1),
        Inst::new(Op::Compare, Long, D2, D1),
    ];
    let subtract = vec![
        Inst::new(Op::Sub, Long, D2, D1),
        Inst::new(Op::Add, Word, 1, D0),
    ];
    vec![
        (
            vec![copy(Long, D1, D2), swap(D2), test(Word, D2)],
            branch(Condition::Equal, 6, 1),
        ),
        (start, Exit::Jump(Label(2))),
        (shift, branch(Condition::Lower, 4, 3)),
        (subtract, Exit::Jump(Label(4))),
        (
            vec![],
            Exit::Count {
                counter: D3,
                again: Label(2),
                done: Label(5),
            },
        ),
        (vec![], Exit::Return),
        (vec![Helper::DivideByWord.call()], Exit::Return),
    ]
}

fn divide_signed_by_word() -> Blocks {
    let divide = Helper::DivideByWord.call();
    vec![
        (vec![test(Long, D0)], branch(Condition::Minus, 1, 2)),
        (
            vec![negate(D0), divide, negate(D0), negate(D1)],
            Exit::Return,
        ),
        (vec![divide], Exit::Return),
    ]
}

/// The quotient is negative if the signs differ, and the remainder has the dividend's sign.
fn divide_signed() -> Blocks {
    let divide = Helper::Divide.call();
    vec![
        (vec![test(Long, D1)], branch(Condition::Minus, 1, 4)),
        (
            vec![negate(D1), test(Long, D0)],
            branch(Condition::Minus, 2, 3),
        ),
        (vec![negate(D0), divide, negate(D1)], Exit::Return),
        (vec![divide, negate(D0)], Exit::Return),
        (vec![test(Long, D0)], branch(Condition::Minus, 5, 6)),
        (
            vec![negate(D0), divide, negate(D0), negate(D1)],
            Exit::Return,
        ),
        (vec![divide], Exit::Return),
    ]
}
