//! Valid Rust that lies outside the subset, each with a way forward.

use crate::diagnostics::Reported;
use crate::program::Program;
use crate::sources::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Floats,
    WideIntegers,
    Heap,
    StableSort,
    Std,
    Dyn,
    Drop,
    RefCell,
    Hashing,
    Async,
    Formatting,
    Unions,
    Extern,
    CStrings,
    Assembly,
    Packed,
    UnsizedFields,
    /// Syntax that stable Rust does not have either.
    Unstable,
}

impl Feature {
    /// The feature behind a name that `std` has and our `core` does not.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "f16" | "f32" | "f64" | "f128" => Self::Floats,
            "i64" | "u64" | "i128" | "u128" | "NonZeroI64" | "NonZeroU64" | "NonZeroI128"
            | "NonZeroU128" | "AtomicI64" | "AtomicU64" => Self::WideIntegers,
            "alloc" | "Box" | "Vec" | "VecDeque" | "String" | "Rc" | "Arc" | "HashMap"
            | "HashSet" | "BTreeMap" | "BTreeSet" | "BinaryHeap" | "vec" | "collections" => {
                Self::Heap
            }
            "std" => Self::Std,
            "Drop" => Self::Drop,
            "RefCell" | "RefMut" => Self::RefCell,
            "Hasher" | "BuildHasher" => Self::Hashing,
            "Future" | "future" => Self::Async,
            "Display" | "Write" | "Formatter" | "Arguments" | "print" | "println" | "eprint"
            | "eprintln" | "format" | "format_args" | "write" | "writeln" | "dbg" => {
                Self::Formatting
            }
            "arch" | "asm" | "global_asm" | "naked_asm" => Self::Assembly,

            _ => return None,
        })
    }

    /// The feature behind a method that `std` gives to many types.
    pub fn of_method(name: &str) -> Option<Self> {
        Some(match name {
            "to_string" | "to_owned" => Self::Heap,
            "hash" => Self::Hashing,
            "fmt" => Self::Formatting,
            _ => return None,
        })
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
                "floats are not supported; use `Fixed`",
                "the 68000 has no floating point: `x4k_sdk::Fixed` holds fractions in an integer",
            ),
            Self::WideIntegers => (
                "64-bit and 128-bit integers are not supported",
                "use `u32` or `i32`, or a pair of them with `overflowing_add`",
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
            Self::Dyn => (
                "`dyn` trait objects are not supported",
                "use an enum, a generic parameter, `impl Trait` or a function pointer",
            ),
            Self::Drop => (
                "`Drop` is not supported",
                "clean up in an ordinary method that takes `self`",
            ),
            Self::RefCell => (
                "`RefCell` is not supported: it needs `Drop`",
                "use `Cell`, or pass a `&mut` down to where it is needed",
            ),
            Self::Hashing => (
                "hashing is not supported: `Hash` has no methods here",
                "mix the fields yourself, as with `rotate_left` and `^`",
            ),
            Self::Async => (
                "`async` is not supported",
                "keep the state in an enum, and step it once a frame",
            ),

            Self::Formatting => (
                "format strings are not supported",
                "print a number with `x4k_sdk::trace`, or draw text with the SDK",
            ),
            Self::Unions => (
                "unions are not supported",
                "use an enum, or convert with `to_be_bytes` and `from_be_bytes`",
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
            Self::Packed => (
                "`repr(packed)` is not supported",
                "the 68000 cannot read a word at an odd address: store bytes instead",
            ),
            Self::UnsizedFields => (
                "fields of unknown size are not supported",
                "hold a reference to the slice, or an array with a const generic length",
            ),
            Self::Unstable => (
                "this syntax is not supported",
                "it is not part of stable Rust",
            ),
        }
    }
}

impl Program<'_> {
    pub(crate) fn unsupported(&self, span: Span, feature: Feature) -> Reported {
        let (message, help) = feature.message_and_help();
        self.error_with_help(span, message, help)
    }
}
