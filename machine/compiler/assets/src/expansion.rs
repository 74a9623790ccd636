//! What a converted asset turns into.

use std::ops::Range;

/// Where the byte strings of an expansion are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    #[default]
    AssetBank,
    /// Among the program's constants, inside the budget.
    Program,
}

/// The part of pattern RAM that an asset fills when it is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternUse {
    pub file: String,
    /// Offsets into pattern RAM.
    pub bytes: Range<usize>,
    /// The palette blocks that it loads.
    pub palettes: Range<usize>,
}

impl PatternUse {
    /// The size of pattern RAM, of which each BG plane in use takes 8 KiB at the top.
    pub const CAPACITY: usize = 0x8000;
}

/// A converted asset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expansion {
    /// A constant Rust expression. Its one empty byte string stands for `bytes`.
    pub expression: String,
    /// To be stored at an even address.
    pub bytes: Vec<u8>,
    pub placement: Placement,
    pub pattern_use: Option<PatternUse>,
}

impl Expansion {
    pub(crate) fn new(expression: String, bytes: Vec<u8>) -> Self {
        Self {
            expression,
            bytes,
            placement: Placement::default(),
            pattern_use: None,
        }
    }
}

/// Stands for the bytes in an expression, which is far quicker than spelling them out.
pub(crate) const BYTES: &str = "b\"\"";
