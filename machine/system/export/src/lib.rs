//! A game in the forms that people without x4k can play. It does no I/O.

#![forbid(unsafe_code)]

mod page;
pub mod x68000;

use std::fmt;
use std::path::Path;

use x4k_cart::Cartridge;
use x4k_human68k::Bundle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One HTML file that holds the player and the game.
    Page,
    /// That page as `index.html` in a zip file, as itch.io takes it.
    ZippedPage,
    Human68kProgram,
    Floppy,
}

/// What to export.
pub struct Game<'a> {
    /// It goes out as it is, with any source text that it holds.
    pub cartridge: &'a Cartridge,
    /// The licences and credits of what is in the cartridge, as plain text.
    pub notices: &'a [String],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error(
        "x4k cannot make {0} from a cartridge: it needs the game's Rust source. Give the project's folder"
    )]
    Unsupported(Format),
}

impl Format {
    const ENDINGS: [(&str, Self); 5] = [
        ("html", Self::Page),
        ("htm", Self::Page),
        ("zip", Self::ZippedPage),
        ("x", Self::Human68kProgram),
        ("xdf", Self::Floppy),
    ];

    /// The format that a file's ending names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let ending = path.extension()?;
        let (_, format) =
            (Self::ENDINGS.into_iter()).find(|(known, _)| ending.eq_ignore_ascii_case(known))?;
        Some(format)
    }

    /// What it is for a real machine, which [`x68000::export`] makes from source.
    pub fn medium(self) -> Option<x68000::Medium> {
        match self {
            Self::Page | Self::ZippedPage => None,
            Self::Human68kProgram => Some(x68000::Medium::Human68k),
            Self::Floppy => Some(x68000::Medium::Floppy),
        }
    }

    /// The file's contents. The same game always gives the same bytes.
    pub fn export(self, game: &Game) -> Result<Vec<u8>, ExportError> {
        match self {
            Self::Page => Ok(page::of_game(game).into_bytes()),
            Self::ZippedPage => Ok(page::zipped(&page::of_game(game))),
            Self::Human68kProgram | Self::Floppy => Err(ExportError::Unsupported(self)),
        }
    }

    /// A page that runs an X68000 program. `None` for a format that is no page.
    pub fn export_program(self, program: &Bundle, notices: &[String]) -> Option<Vec<u8>> {
        match self {
            Self::Page => Some(page::of_program(program, notices).into_bytes()),
            Self::ZippedPage => Some(page::zipped(&page::of_program(program, notices))),
            Self::Human68kProgram | Self::Floppy => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Page => "a web page",
            Self::ZippedPage => "a zipped web page",
            Self::Human68kProgram => "an X68000 program",
            Self::Floppy => "an X68000 floppy",
        })
    }
}
