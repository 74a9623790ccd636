//! A cartridge, and its file.

use serde::{Deserialize, Serialize};
use x4k_debug_info::{DebugInfo, Variables};

use crate::envelope::{self, FormatError, Kind};
use crate::map;
use crate::program::{OverBudget, Program, StoredProgram, UnpackError};

/// What a cartridge says about itself. Any text may be in here: pass it through
/// [`printable`](crate::printable) before showing it, and never use it as a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// Chooses the save RAM, so it stays the same when the game is rebuilt or renamed.
    pub id: String,
    pub title: String,
    pub description: String,
    pub controls: String,
}

impl Label {
    /// The most bytes in each field.
    pub const MAX_TEXT: usize = 1024;

    pub fn is_within_limits(&self) -> bool {
        [&self.id, &self.title, &self.description, &self.controls]
            .iter()
            .all(|text| text.len() <= Self::MAX_TEXT)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RamLayout {
    /// Nothing is mapped between the variables and [`map::STACK`].
    Guarded { variables_end: u32 },
    /// All of RAM is mapped. The program's last `initial_bytes` are not code, but are loaded at
    /// `initial_address`.
    Plain {
        initial_address: u32,
        initial_bytes: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    pub label: Label,
    pub program: Program,
    pub entry: u32,
    pub ram: RamLayout,
    pub assets: Vec<u8>,
    pub debug: DebugInfo,
}

/// All of format version 1. In version 2 the program's [`Variables`] follow it.
#[derive(Serialize, Deserialize)]
struct Contents {
    label: Label,
    program: StoredProgram,
    entry: u32,
    ram: RamLayout,
    #[serde(with = "serde_bytes")]
    assets: Vec<u8>,
    debug: DebugInfo,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    OverBudget(#[from] OverBudget),
}

fn damaged(why: &'static str) -> LoadError {
    FormatError::Damaged(Kind::Cartridge, why).into()
}

impl Cartridge {
    /// A cartridge with plain RAM and no assets, entered at the program's first byte.
    pub fn new(name: &str, program: Program) -> Self {
        Self {
            label: Label {
                id: name.to_owned(),
                title: name.to_owned(),
                ..Label::default()
            },
            program,
            entry: map::PROGRAM.start,
            ram: RamLayout::Plain {
                initial_address: map::RAM.start,
                initial_bytes: 0,
            },
            assets: Vec::new(),
            debug: DebugInfo::default(),
        }
    }

    /// What goes at [`map::PROGRAM`], and what goes into RAM with its address.
    pub fn code_and_initial_values(&self) -> (&[u8], u32, &[u8]) {
        let raw = self.program.raw();
        match self.ram {
            RamLayout::Guarded { .. } => (raw, map::RAM.start, &[]),
            RamLayout::Plain {
                initial_address,
                initial_bytes,
            } => {
                let (code, values) = raw.split_at(raw.len().saturating_sub(initial_bytes as usize));
                (code, initial_address, values)
            }
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = Contents {
            label: self.label.clone(),
            program: StoredProgram::of(&self.program),
            entry: self.entry,
            ram: self.ram,
            assets: self.assets.clone(),
            debug: self.debug.clone(),
        };
        envelope::seal(Kind::Cartridge, &(contents, &**self.program.variables()))
    }

    /// Refuses a program that is over the budget.
    pub fn from_bytes(file: &[u8]) -> Result<Self, LoadError> {
        let cartridge = Self::from_debug_bytes(file)?;
        let stored = cartridge.program.stored_size();
        match cartridge.program.is_over_budget() {
            true => Err(OverBudget::Stored { stored }.into()),
            false => Ok(cartridge),
        }
    }

    /// As [`Self::from_bytes`], but a debug build may be over the budget.
    pub fn from_debug_bytes(file: &[u8]) -> Result<Self, LoadError> {
        let (contents, variables) = match envelope::version_of(file) {
            Some(1) => (envelope::open(Kind::Cartridge, file)?, Variables::default()),
            _ => envelope::open(Kind::Cartridge, file)?,
        };
        let Contents {
            label,
            program,
            entry,
            ram,
            assets,
            debug,
        } = contents;
        let program = program.unpack(variables).map_err(|error| match error {
            UnpackError::OverBudget(over) => over.into(),
            UnpackError::Damaged => damaged("its program cannot be unpacked"),
        })?;
        let cartridge = Self {
            label,
            program,
            entry,
            ram,
            assets,
            debug,
        };
        cartridge.check()?;
        Ok(cartridge)
    }

    fn check(&self) -> Result<(), LoadError> {
        let ram_fits = match self.ram {
            RamLayout::Guarded { variables_end } => {
                (map::RAM.start..=map::STACK.start - map::MIN_GUARD).contains(&variables_end)
            }
            RamLayout::Plain {
                initial_address,
                initial_bytes,
            } => {
                map::RAM.contains(&initial_address)
                    && initial_bytes <= map::RAM.end - initial_address
            }
        };
        if !map::PROGRAM.contains(&self.entry) {
            Err(damaged("its entry is outside the program"))
        } else if !ram_fits {
            Err(damaged("its variables do not fit in RAM"))
        } else if self.assets.len() > map::ASSETS.len() {
            Err(damaged("its assets are larger than the 2 MiB bank"))
        } else if !self.label.is_within_limits() {
            Err(damaged("a text in its label is longer than 1024 bytes"))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effort;

    fn sample() -> Cartridge {
        let program = Program::pack([0x4e, 0x71].repeat(5000), Effort::Quick).unwrap();
        Cartridge {
            assets: vec![7; 300],
            ..Cartridge::new("ことば", program)
        }
    }

    #[test]
    fn a_cartridge_comes_back_whole() {
        assert_eq!(Cartridge::from_bytes(&sample().to_bytes()), Ok(sample()));
    }

    #[test]
    fn well_formed_but_impossible_cartridges_are_refused() {
        let over_the_chips = RamLayout::Plain {
            initial_address: 0x1f_ffff,
            initial_bytes: 2,
        };
        for (cartridge, cause) in [
            (
                Cartridge {
                    entry: 0x40_0000,
                    ..sample()
                },
                "entry",
            ),
            (
                Cartridge {
                    ram: over_the_chips,
                    ..sample()
                },
                "variables",
            ),
            (
                Cartridge {
                    assets: vec![0; (2 << 20) + 1],
                    ..sample()
                },
                "assets",
            ),
        ] {
            let message = Cartridge::from_bytes(&cartridge.to_bytes())
                .unwrap_err()
                .to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
