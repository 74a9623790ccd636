//! Valid Rust that lies outside the subset, each with a way forward.

use crate::diagnostics::Reported;
use crate::session::Session;
use crate::sources::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Floats,
    WideEnums,
    Heap,
    StableSort,
    Std,
    Async,
    Printing,
    Extern,
    CStrings,
    Assembly,

    /// Syntax that stable Rust does not have either.
    Unstable,
}

impl Feature {
    /// The feature behind a name that `std` has and our `core` does not.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "f16" | "f128" => Self::Floats,
            "alloc" | "Box" | "Vec" | "VecDeque" | "String" | "Rc" | "Arc" | "HashMap"
            | "HashSet" | "BTreeMap" | "BTreeSet" | "BinaryHeap" | "vec" | "format"
            | "collections" => Self::Heap,
            "std" => Self::Std,

            "Future" | "future" => Self::Async,
            "print" | "println" | "eprint" | "eprintln" | "dbg" => Self::Printing,
            "arch" | "asm" | "global_asm" | "naked_asm" => Self::Assembly,

            _ => return None,
        })
    }

    /// The feature behind a method that `std` gives to many types.
    pub fn of_method(name: &str) -> Option<Self> {
        matches!(name, "to_string" | "to_owned").then_some(Self::Heap)
    }

    /// The feature behind a method that `std` gives to slices and text, or to `Vec` and `String`.
    pub fn of_sequence_method(name: &str) -> Option<Self> {
        Some(match name {
            "to_vec" | "concat" | "join" | "repeat" | "replace" | "to_uppercase"
            | "to_lowercase" | "to_ascii_uppercase" | "to_ascii_lowercase" | "push"
            | "push_str" | "pop" => Self::Heap,
            "sort" | "sort_by" | "sort_by_key" | "sort_by_cached_key" => Self::StableSort,
            _ => return None,
        })
    }

    fn message_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Floats => (
                "floats are not supported at run time; use `Fixed`",
                "the 68000 has no floating point: compute this in a `const`, or use `x4k_sdk::Fixed`",
            ),
            Self::WideEnums => (
                "an enum's discriminant may have at most 32 bits",
                "use `repr(u32)` or `repr(i32)`",
            ),
            Self::Heap => (
                "heap allocation is not supported",
                "use an array and a length, a slice, or `core::array::from_fn`",
            ),
            Self::StableSort => (
                "stable sorting is not supported: it needs the heap",
                "use `sort_unstable`, `sort_unstable_by` or `sort_unstable_by_key`",
            ),
            Self::Std => (
                "`std` is not supported: a game is `no_std`",
                "use the same path in `core`",
            ),
            Self::Async => (
                "`async` is not supported",
                "keep the state in an enum, and step it once a frame",
            ),

            Self::Printing => (
                "printing with `std`'s macros is not supported",
                "use `x4k_sdk::debug::println!` or `x4k_sdk::dbg!`; `x4k_sdk::trace` prints a number",
            ),
            Self::Extern => (
                "foreign code is not supported",
                "a game can use only what is written in Rust",
            ),
            Self::CStrings => (
                "C string literals are not supported",
                "use a byte string, such as `b\"text\\0\"`",
            ),
            Self::Assembly => (
                "inline assembly is not supported",
                "reach the hardware through `read_volatile` and `write_volatile`",
            ),
            Self::Unstable => (
                "this syntax is not supported",
                "it is not part of stable Rust",
            ),
        }
    }
}

impl Session<'_> {
    pub(crate) fn unsupported(&self, span: Span, feature: Feature) -> Reported {
        let (message, help) = feature.message_and_help();
        self.error_with_help(span, message, help)
    }
}
