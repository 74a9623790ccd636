//! What the asset converters and the firmware must agree on. docs/firmware.md has the layouts.

/// The control bytes of a compiled [`Text`](crate::Text). Every other byte is UTF-8.
pub mod markup {
    pub const END: u8 = 0;
    pub const AT: u8 = 1;
    pub const INK: u8 = 2;
    pub const PAPER: u8 = 3;
    pub const SHADOW: u8 = 4;
    pub const FONT: u8 = 5;
    pub const SCALE: u8 = 6;
    pub const GRADIENT: u8 = 7;
    pub const ALIGN: u8 = 8;
    pub const TRANSPARENT: u8 = 9;
    pub const NEWLINE: u8 = b'\n';
    pub const PLAIN: u8 = 11;
    pub const SURFACE: u8 = 12;
    pub const CLEAR: u8 = 13;
    pub const FIELD: u8 = 14;
    pub const FILL: u8 = 15;
    pub const ERASE: u8 = 16;
    pub const OUTLINE: u8 = 17;
    pub const PANEL: u8 = 18;
    pub const DISC: u8 = 19;

    /// The operand of `FONT`, and a style's font, that means the game's own.
    pub const OWN_FONT: u8 = 3;

    /// In a field's operand, above its width.
    pub const ZERO_PADDED: u8 = 0x40;

    /// The number of bytes that follow a control byte.
    pub const fn operand_bytes(control: u8) -> u8 {
        match control {
            AT | FILL..=PANEL => 4,
            SURFACE => 2,
            INK..=TRANSPARENT | FIELD | DISC => 1,
            _ => 0,
        }
    }
}

/// Sheets whose frames are padded or streamed.
pub mod sheet {
    /// Where the header has the frame's size, `MARK` and the number of slots, a word each.
    pub const FRAMES_OFFSET: usize = 10;
    /// In place of the rows, of which any other set has at least one.
    pub const MARK: u16 = 0;

    /// In a sprite's upper word: the firmware knows how much of its last patterns is padding.
    pub const PADDED: u16 = 1 << 13;
    /// In a sprite's upper word: its size fields hold its sheet's first pattern, low half first,
    /// and its pattern is a frame's number, with two more bits in `HIGH_FRAME`.
    pub const STREAMED: u16 = 1 << 14;
    /// In a sprite's lower word.
    pub const HIGH_FRAME: u16 = 0x3000;
}

/// The maps of editors, and maps that change.
pub mod map {
    /// In a pattern set's offset of the tiles, which is otherwise even.
    pub const HAS_SQUARES: u16 = 1;

    // What can be measured.
    pub const WIDTH: u8 = 0;
    pub const HEIGHT: u8 = 1;
    pub const SQUARE_WIDTH: u8 = 2;
    pub const SQUARE_HEIGHT: u8 = 3;
    pub const COLUMNS: u8 = 4;
    pub const ROWS: u8 = 5;

    // A kind's flags.
    pub const SOLID: u8 = 1;
    pub const ONE_WAY: u8 = 2;

    // Contacts.
    pub const CEILING: u8 = 1;
    pub const FLOOR: u8 = 2;
    pub const LEFT: u8 = 4;
    pub const RIGHT: u8 = 8;

    /// What a square holds. Squares that are alike share one.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Kind {
        pub id: u16,
        pub value: u16,
        pub flags: u8,
        pub layer: u8,
        bytes_back: u16,
    }

    impl Kind {
        pub const fn of_flags(flags: u8) -> Self {
            Self {
                id: 0,
                value: 0,
                flags,
                layer: 0,
                bytes_back: 0,
            }
        }

        pub const fn beneath(&self) -> &Self {
            let start = self as *const Self as *const u8;
            // SAFETY: the converter points each kind at an earlier one, or at itself.
            unsafe { &*(start.sub(self.bytes_back as usize) as *const Self) }
        }
    }

    /// Stands in for a map that has a copy in RAM.
    #[repr(C)]
    pub struct Changing {
        mark: u16,
        pub map: *const u8,
        pub copy: *mut u16,
    }

    impl Changing {
        pub const MARK: u16 = 0xFFFF;

        /// # Safety
        ///
        /// The bytes must be the converter's, and the copy zeroed RAM of the size that it asks for.
        pub const unsafe fn new(bytes: &'static [u8], copy: *mut u16) -> Self {
            Self {
                mark: Self::MARK,
                map: bytes.as_ptr(),
                copy,
            }
        }
    }
}

/// The order of the glyphs in each font: ASCII, Latin-1, kana, then symbols.
pub mod glyphs {
    /// Stands for every character that the fonts lack. It takes the place of DEL.
    pub const MISSING: u16 = 95;
    pub const FIRST_LATIN: u16 = 96;
    pub const FIRST_KANA: u16 = FIRST_LATIN + 96;
    pub const FIRST_SYMBOL: u16 = FIRST_KANA + 192;

    pub const SYMBOLS: [char; 27] = [
        '←', '↑', '→', '↓', '▲', '▼', '◀', '▶', '●', '○', '■', '□', '◆', '◇', '★', '☆', '♪', '♥',
        '×', '©', '…', '\u{3000}', '、', '。', '「', '」', '〜',
    ];

    /// Whether it is among the Latin-1 glyphs. Two signs of that block are symbols instead.
    pub fn is_latin(character: char) -> bool {
        matches!(character, '\u{A0}'..='ÿ') && character != '×' && character != '©'
    }

    /// The glyph of a character. Full-width ASCII shares the glyphs of ASCII.
    pub fn number(character: char) -> u16 {
        match character {
            ' '..='~' => character as u16 - 0x20,
            '\u{3041}'..='\u{3093}' | '\u{30A1}'..='\u{30F6}' | '\u{30FB}' | '\u{30FC}' => {
                character as u16 - 0x3040 + FIRST_KANA
            }
            '\u{FF01}'..='\u{FF5E}' => character as u16 - 0xFF00,
            _ if is_latin(character) => character as u16 - 0xA0 + FIRST_LATIN,
            _ => match SYMBOLS.iter().position(|&symbol| symbol == character) {
                Some(index) => FIRST_SYMBOL + index as u16,
                None => MISSING,
            },
        }
    }
}
