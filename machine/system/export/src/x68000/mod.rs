//! A game for a real X68000: a program for Human68k, or a floppy that boots and holds that program.

mod floppy;
mod lz4;
mod program;
mod tables;

use x4k_compiler::{Options, Project, Standalone, build_standalone};

use program::Program;

const MEMORY_BYTES: usize = 2 << 20;
/// An allowance for the vectors, the IOCS, Human68k, its shell and the usual drivers.
const HUMAN68K_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// An `.xdf` image.
    Floppy,
    /// An `.X` file.
    Human68k,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    pub file: Vec<u8>,
    /// What counts against the budget.
    pub stored_bytes: usize,
    /// The size of the `.X` file, whether it is on a floppy or not.
    pub program_bytes: usize,
    /// The RAM that it needs, with its stack.
    pub memory_bytes: usize,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Build(#[from] x4k_compiler::Error),
    #[error(
        "the game needs {needed} bytes of memory, and a 2 MB X68000 has {room} for it{}: \
         {code} of code, {variables} of variables, {assets} of assets and fonts, and {stack} of stack",
        if *.medium == Medium::Human68k { " beside Human68k" } else { "" }
    )]
    TooLargeForMemory {
        medium: Medium,
        needed: usize,
        room: usize,
        code: usize,
        variables: usize,
        assets: usize,
        stack: usize,
    },
    #[error(
        "the game takes {needed} bytes of the floppy with its assets packed, and there is room for {room}; \
         as an .X file it can go on a hard disk"
    )]
    TooLargeForFloppy { needed: usize, room: usize },
    #[error("`{0}` holds a pointer at an odd address, which an X68000 cannot relocate")]
    OddPointer(String),
}

/// Builds the project for a real machine. The notices are the licences and credits of what is in
/// the game, as plain text. The same project always gives the same bytes.
pub fn export(project: &Project, medium: Medium, notices: &[String]) -> Result<Exported, Error> {
    let built = build_standalone(project, Options::default())?;
    package(&built, &project.label.id, medium, notices)
}

/// As [`export`], for a game that is built already and has this id.
pub fn package(
    built: &Standalone,
    id: &str,
    medium: Medium,
    notices: &[String],
) -> Result<Exported, Error> {
    let room = MEMORY_BYTES
        - match medium {
            Medium::Floppy => floppy::LOAD_ADDRESS,
            Medium::Human68k => HUMAN68K_BYTES,
        };
    let program = Program::lay_out(built)?;
    program.check_fits(medium, room)?;
    let executable = program.executable();
    let lines = notices.iter().flat_map(|notice| notice.lines().chain([""]));
    let notices: String = lines.flat_map(|line| [line, "\r\n"]).collect();
    Ok(Exported {
        stored_bytes: built.stored_bytes,
        program_bytes: executable.len(),
        memory_bytes: program.memory_bytes(),
        file: match medium {
            Medium::Floppy => floppy::image(&built.boot, id, &executable, &notices)?,
            // A loader ignores what follows the relocation table.
            Medium::Human68k => [executable, notices.into_bytes()].concat(),
        },
    })
}

/// Where the program's code is, from the start of its text. The offsets of
/// [`Standalone::program`] count from here.
pub const CODE_OFFSET: u32 = program::HEAD_BYTES;
