//! A dictionary, read in place from the asset bank.
//!
//! It is a tree of letters in which equal branches are stored once. Each four bytes are a node's
//! count of edges, or one of the edges that follow it: a letter, two flags, and the place of the
//! node that it leads to. Place 0 is a node with no edges, and place 1 is the root.

use crate::letters::Letter;

pub const IS_WORD: u8 = 0x80;
pub const IS_COMMON_WORD: u8 = 0x40;

#[derive(Clone, Copy)]
pub struct Dictionary(&'static [[u8; 4]]);

#[derive(Clone, Copy)]
pub struct Edge(&'static [u8; 4]);

impl Edge {
    /// Leads to the root.
    pub const START: Self = Self(&[0, 0, 0, 1]);

    pub fn letter(self) -> Letter {
        self.0[0]
    }

    /// Whether the letters so far are a word, as [`IS_WORD`] or [`IS_COMMON_WORD`] asks.
    pub fn is(self, kind: u8) -> bool {
        self.0[1] & kind != 0
    }
}

impl Dictionary {
    pub const fn new(file: &'static [u8]) -> Self {
        Self(file.as_chunks().0)
    }

    /// The ways on from the end of an edge.
    pub fn after(self, edge: Edge) -> &'static [[u8; 4]] {
        let node = (u32::from_be_bytes(*edge.0) & 0x3f_ffff) as usize;
        &self.0[node + 1..][..usize::from(self.0[node][3])]
    }

    pub fn follow(self, edge: Edge, letter: Letter) -> Option<Edge> {
        self.after(edge)
            .iter()
            .map(Edge::from)
            .find(|next| next.letter() == letter)
    }

    pub fn contains(self, word: &[Letter]) -> bool {
        let mut edge = Edge::START;
        for &letter in word {
            let Some(next) = self.follow(edge, letter) else {
                return false;
            };
            edge = next;
        }
        edge.is(IS_WORD)
    }
}

impl From<&'static [u8; 4]> for Edge {
    fn from(bytes: &'static [u8; 4]) -> Self {
        Self(bytes)
    }
}
