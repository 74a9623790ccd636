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
    /// A constant Rust expression. Its byte strings must be stored at even addresses.
    pub expression: String,
    pub placement: Placement,
    pub pattern_use: Option<PatternUse>,
}

impl Expansion {
    pub(crate) fn new(expression: String) -> Self {
        Self {
            expression,
            placement: Placement::default(),
            pattern_use: None,
        }
    }
}

/// Spells bytes as a Rust byte string literal.
pub(crate) fn byte_string(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}
