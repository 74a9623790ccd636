//! Modules as text, for tests and for people. Origins are left out.
//!
//! ```
//! let module = x4k_ir::parse(
//!     r#"
//!     constant @steps align 2 [00 01 00 10]
//!     variable @cursor align 2 [00 00 00 02] { 0: @steps }
//!     variable @map align 1 zeros 256
//!     entry @main
//!
//!     fn @main() {
//!         slot buffer 4 align 2
//!     start:
//!         jump again(0:i16)
//!     again(i: i16):
//!         check ltu i, 256:i16, "index out of bounds"
//!         cell: ptr = offset @map, i
//!         store cell, 1:i8
//!         copy buffer, @steps, 4 align 2
//!         next: i16 = call @step(i)
//!         more: i8 = compare ltu next, 10:i16
//!         branch more, again(next), done
//!     done:
//!         store volatile 0xec0000:ptr, 7:i32  // a trace
//!         return
//!     }
//!
//!     fn @step(i16) -> (i16) never_inline {
//!     start(x: i16):
//!         y: i16 = add x, 1:i16
//!         return y
//!     }
//!     "#,
//! )?;
//! assert_eq!(x4k_ir::parse(&module.to_string())?.to_string(), module.to_string());
//! # Ok::<(), x4k_ir::ParseError>(())
//! ```
//!
//! An operand is a value's name, or a leaf written in place: `5:i16`, `undefined:i8`, `@symbol` or
//! a slot's name. The other forms are `asset @name ...`, `export 3 @name`, `v: i8 = load volatile p`,
//! `fill p, v, 8 align 2`, `discard slot`, `call p(...)`, `call firmware 3(...)`,
//! `intrinsic fence()`, `switch v, 1: a, 2: b, else c`, `panic "why"` and `unreachable`. A function
//! may be marked `fixed`, `interrupt`, `always_inline` or `never_inline`.

mod parser;
mod printer;
mod tokens;

pub use parser::parse;
pub use printer::print_function;
pub use tokens::ParseError;

use crate::{Abi, BinaryOp, Condition, Inline, Intrinsic, Section, Type, UnaryOp};

/// An enum whose variants are words of the text.
trait Word: Copy + PartialEq + 'static {
    const WORDS: &[(Self, &str)];

    fn word(self) -> &'static str {
        let found = Self::WORDS.iter().find(|(variant, _)| *variant == self);
        found.map_or("", |(_, word)| word)
    }

    fn from_word(text: &str) -> Option<Self> {
        let found = Self::WORDS.iter().find(|(_, word)| *word == text);
        found.map(|(variant, _)| *variant)
    }
}

macro_rules! words {
    ($($name:ident { $($variant:ident $word:literal)* })*) => {
        $(impl Word for $name {
            const WORDS: &[(Self, &str)] = &[$((Self::$variant, $word)),*];
        })*
    };
}

words! {
    Type { I8 "i8" I16 "i16" I32 "i32" Ptr "ptr" }
    BinaryOp {
        Add "add" Sub "sub" Mul "mul" DivU "divu" DivS "divs" RemU "remu" RemS "rems"
        And "and" Or "or" Xor "xor" Shl "shl" ShrU "shru" ShrS "shrs"
        RotateLeft "rotl" RotateRight "rotr"
    }
    UnaryOp {
        Neg "neg" Not "not" ZeroExtend "zext" SignExtend "sext" Truncate "trunc"
        PtrToInt "ptr_to_int" IntToPtr "int_to_ptr"
    }
    Condition {
        Eq "eq" Ne "ne" LtU "ltu" LeU "leu" GtU "gtu" GeU "geu"
        LtS "lts" LeS "les" GtS "gts" GeS "ges"
    }
    Intrinsic {
        ReadStatus "read_status" WriteStatus "write_status"
        WaitForInterrupt "wait_for_interrupt" Fence "fence" IsConstant "is_constant" Float "float"
        Unshared "unshared"
    }
    Section { Constant "constant" Variable "variable" Asset "asset" }
    Abi { Fixed "fixed" Interrupt "interrupt" }
    Inline { Always "always_inline" Never "never_inline" }
}
