//! What the exporter tells the program about itself. `x4k_export::x68000` writes these layouts.

/// Pointers are relocated by the loader. What lies in the packed bytes holds offsets instead.
#[repr(C)]
pub struct Plan {
    pub base: *mut u8,
    pub main: fn(),
    /// The packed bytes are here at first.
    pub variables: *mut u32,
    pub variable_longs: usize,
    /// Where they must be moved to, for unpacking in place.
    pub packed: *mut u32,
    pub packed_longs: usize,
    /// The assets, and after them the tables below.
    pub assets: *mut u8,
    pub unpacked_bytes: usize,
    /// The offsets of the long words in the assets that must be relocated.
    pub pointers: List<u32>,
    pub rows: List<Row>,
    pub panics: List<Panic>,
    /// Texts in UTF-8, each ended by a zero.
    pub texts: List<u8>,
    pub stack_end: *const u8,
}

#[repr(C)]
pub struct List<T> {
    first: *const T,
    count: usize,
}

/// What holds for the code from `offset` up to the next row's.
#[repr(C)]
pub struct Row {
    pub offset: u32,
    /// Bytes from the stack pointer to the return address. It is odd where a backtrace ends.
    pub stack_depth: u32,
    /// The offset of a text, `file:line`, which is empty unless the code is the author's own.
    pub place: u32,
}

/// An instruction whose exception is a panic.
#[repr(C)]
pub struct Panic {
    pub offset: u32,
    /// The offset of a text.
    pub message: u32,
}

impl<T> List<T> {
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: only the exporter makes lists.
        unsafe { core::slice::from_raw_parts(self.first, self.count) }
    }
}

impl Plan {
    pub fn address_of(&self, offset: u32) -> *mut u8 {
        self.base.wrapping_add(offset as usize)
    }

    pub fn text(&self, offset: u32) -> &str {
        let rest = &self.texts.as_slice()[offset as usize..];
        let length = rest.iter().position(|&byte| byte == 0).unwrap_or(0);
        // SAFETY: the exporter writes UTF-8.
        unsafe { core::str::from_utf8_unchecked(&rest[..length]) }
    }
}
