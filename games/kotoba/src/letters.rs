//! Letters and words, in both languages.

/// The low byte of a capital letter or of a large hiragana; 0 is no letter.
pub type Letter = u8;

pub const LONGEST_WORD: usize = 6;

/// The low byte of each character, then zeros.
pub const fn letters<const N: usize>(text: &str) -> [Letter; N] {
    let (mut letters, mut count, mut at) = ([0; N], 0, 0);
    while at < text.len() {
        let byte = text.as_bytes()[at];
        // Of a character's bytes in UTF-8, each after the first brings six more bits.
        if byte & 0xc0 == 0x80 {
            letters[count - 1] = letters[count - 1] << 6 | byte & 0x3f;
        } else {
            letters[count] = if byte == b'.' { 0 } else { byte };
            count += 1;
        }
        at += 1;
    }
    letters
}

/// Up to six letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Zeros follow the last.
    pub letters: [Letter; LONGEST_WORD],
    pub length: u8,
}

impl Word {
    /// Does nothing to a full word, or for no letter.
    pub fn push(&mut self, letter: Letter) {
        if letter != 0
            && let Some(next) = self.letters.get_mut(usize::from(self.length))
        {
            *next = letter;
            self.length += 1;
        }
    }

    pub fn pop(&mut self) {
        if self.length > 0 {
            self.length -= 1;
            self.letters[usize::from(self.length)] = 0;
        }
    }

    pub fn spelling(&self) -> &[Letter] {
        &self.letters[..usize::from(self.length)]
    }
}
