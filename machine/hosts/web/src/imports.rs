//! What the module asks of the page in the middle of a command: files, glyphs, and an ear for a
//! panic.

use std::time::Duration;

use anyhow::Result;
use x4k_player::Storage;
use x4k_player::settings::{Change, Settings};
use x4k_player::ui::{Glyph, use_glyphs};

// Each text or file is an address and a length. The page keeps none of them after the call.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Negative if there is no such file.
    fn file_length(name: *const u8, length: usize) -> isize;
    /// In seconds. Negative if there is no such file.
    fn file_age(name: *const u8, length: usize) -> i32;
    fn file_read(name: *const u8, length: usize, into: *mut u8);
    fn file_write(name: *const u8, length: usize, contents: *const u8, size: usize);
    fn file_remove(name: *const u8, length: usize);
    /// Returns its width.
    safe fn glyph(letter: u32, rows: &mut [u16; 16]) -> i32;
    fn panicked(text: *const u8, length: usize);
}

pub fn install() {
    use_glyphs(|letter| {
        let mut rows = [0; 16];
        let width = glyph(letter.into(), &mut rows);
        Glyph { width, rows }
    });
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        // SAFETY: the page only reads the text.
        unsafe { panicked(text.as_ptr(), text.len()) }
    }));
}

/// Nothing fails here: the page holds the files in memory, and itself tells the user when it cannot
/// keep them.
pub struct PageStorage;

impl Storage for PageStorage {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        // SAFETY: the page only reads the name.
        let length = unsafe { file_length(name.as_ptr(), name.len()) };
        Ok(usize::try_from(length).ok().map(|length| {
            let mut contents = vec![0; length];
            // SAFETY: no other code of the page's has run, so the file still has this length.
            unsafe { file_read(name.as_ptr(), name.len(), contents.as_mut_ptr()) };
            contents
        }))
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        // SAFETY: the page only reads the name and the contents.
        unsafe { file_write(name.as_ptr(), name.len(), contents.as_ptr(), contents.len()) };
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        // SAFETY: the page only reads the name.
        unsafe { file_remove(name.as_ptr(), name.len()) };
        Ok(())
    }

    fn age(&self, name: &str) -> Option<Duration> {
        // SAFETY: the page only reads the name.
        let seconds = unsafe { file_age(name.as_ptr(), name.len()) };
        seconds.try_into().ok().map(Duration::from_secs)
    }

    // Only the player writes this file, and the tables of encodings would be a seventh of the page.
    fn parse_settings(&self, file: &[u8]) -> Result<Settings> {
        Settings::parse_text(str::from_utf8(file)?)
    }

    fn change_settings(&self, file: &[u8], change: Change) -> Result<Vec<u8>> {
        Ok(change.made_in_text(str::from_utf8(file)?)?.into())
    }
}
