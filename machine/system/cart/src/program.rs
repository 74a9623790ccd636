//! The program's bytes, and the one rule.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use upkr::Config;
use x4k_debug_info::Variables;

/// The most that a program may take as stored.
pub const BUDGET: usize = 4096;
/// The most that it may take once unpacked.
pub const MAX_UNPACKED: usize = 16_384;

const QUICK_LEVEL: u8 = 2;
const STRONGEST_LEVEL: u8 = 9;

/// The high and low bytes of 68000 opcodes are so unlike that modelling them apart saves about 2.5%.
fn config() -> Config {
    Config {
        parity_contexts: 2,
        ..Config::default()
    }
}

/// How hard to pack. The verdict is the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// A few milliseconds, unless that misses the budget.
    #[default]
    Quick,
    /// Seconds, for about 2% less.
    Strongest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OverBudget {
    #[error("the program is {} over the budget: {stored} stored bytes of {BUDGET}", bytes(stored - BUDGET))]
    Stored { stored: usize },
    #[error("the program is {} over the limit: {raw} unpacked bytes of {MAX_UNPACKED}", bytes(raw - MAX_UNPACKED))]
    Unpacked { raw: usize },
}

fn bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stored {
    Plain(#[serde(with = "serde_bytes")] Vec<u8>),
    Packed(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// Code, constants and initial values that are known to fit the budget, unless they are a debug build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    stored: Stored,
    raw: Vec<u8>,
    variables: Arc<Variables>,
}

impl Program {
    pub fn pack(raw: Vec<u8>, effort: Effort) -> Result<Self, OverBudget> {
        if raw.len() > MAX_UNPACKED {
            return Err(OverBudget::Unpacked { raw: raw.len() });
        }
        // The strongest effort is slow on a long program, and gains only a few per cent.
        if raw.len() > 2 * BUDGET
            && let Some(packed) = pack(&raw, QUICK_LEVEL)
            && packed.len() > BUDGET * 3 / 2
        {
            return Err(OverBudget::Stored {
                stored: packed.len(),
            });
        }
        let level = match effort {
            Effort::Quick => QUICK_LEVEL,
            Effort::Strongest => STRONGEST_LEVEL,
        };
        let program = Self::at_level(raw, level);
        match (program.stored.check_budget(), effort) {
            (Ok(()), _) => Ok(program),
            (Err(_), Effort::Quick) => Self::pack(program.raw, Effort::Strongest),
            (Err(over), Effort::Strongest) => Err(over),
        }
    }

    /// A debug build is always packed quickly, and has only to fit the program's area.
    pub fn pack_with_variables(
        raw: Vec<u8>,
        variables: Variables,
        effort: Effort,
    ) -> Result<Self, OverBudget> {
        let program = match variables.is_debug_build && raw.len() <= MAX_UNPACKED {
            true => Self::at_level(raw, QUICK_LEVEL),
            false => Self::pack(raw, effort)?,
        };
        Ok(Self {
            variables: variables.into(),
            ..program
        })
    }

    fn at_level(raw: Vec<u8>, level: u8) -> Self {
        let stored = match pack(&raw, level) {
            Some(packed) if packed.len() < raw.len() => Stored::Packed(packed),
            _ => Stored::Plain(raw.clone()),
        };
        Self {
            stored,
            raw,
            variables: Arc::default(),
        }
    }

    /// Its types, variables and messages, which ride outside the budget.
    pub fn variables(&self) -> &Arc<Variables> {
        &self.variables
    }

    pub fn is_debug_build(&self) -> bool {
        self.variables.is_debug_build
    }

    /// Only a debug build can be, and it must then not be shipped.
    pub fn is_over_budget(&self) -> bool {
        self.stored_size() > BUDGET
    }

    pub fn raw(&self) -> &[u8] {
        &self.raw
    }

    pub fn stored_size(&self) -> usize {
        self.stored.len()
    }

    /// Each raw byte's share of the stored size, in bytes.
    pub fn costs(&self) -> Vec<f32> {
        match &self.stored {
            Stored::Plain(raw) => vec![1.0; raw.len()],
            Stored::Packed(packed) => costs_of(packed),
        }
    }
}

/// As [`Program::costs`], for bytes that need not fit the budget.
pub fn packed_costs(raw: &[u8]) -> Vec<f32> {
    pack(raw, QUICK_LEVEL).map_or_else(Vec::new, |packed| costs_of(&packed))
}

fn pack(raw: &[u8], level: u8) -> Option<Vec<u8>> {
    (!raw.is_empty()).then(|| upkr::pack(raw, level, &config(), None))
}

fn costs_of(packed: &[u8]) -> Vec<f32> {
    let heatmap = upkr::create_heatmap(packed, &config(), usize::MAX)
        .expect("these bytes have been unpacked or packed before");
    (0..heatmap.len())
        .map(|at| heatmap.cost(at) / 8.0)
        .collect()
}

impl Stored {
    fn len(&self) -> usize {
        let (Self::Plain(bytes) | Self::Packed(bytes)) = self;
        bytes.len()
    }

    fn check_budget(&self) -> Result<(), OverBudget> {
        match self.len() {
            0..=BUDGET => Ok(()),
            stored => Err(OverBudget::Stored { stored }),
        }
    }
}

/// A program as a file holds it, not yet checked.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredProgram(Stored);

pub(crate) enum UnpackError {
    OverBudget(OverBudget),
    Damaged,
}

impl StoredProgram {
    pub(crate) fn of(program: &Program) -> Self {
        Self(program.stored.clone())
    }

    pub(crate) fn unpack(self, variables: Variables) -> Result<Program, UnpackError> {
        let stored = self.0;
        if !variables.is_debug_build || stored.len() > MAX_UNPACKED {
            stored.check_budget().map_err(UnpackError::OverBudget)?;
        }
        let raw = match &stored {
            Stored::Plain(raw) => raw.clone(),
            Stored::Packed(packed) => {
                upkr::unpack(packed, &config(), MAX_UNPACKED).map_err(|error| match error {
                    upkr::UnpackError::OverSize { size, .. } => {
                        UnpackError::OverBudget(OverBudget::Unpacked { raw: size })
                    }
                    _ => UnpackError::Damaged,
                })?
            }
        };
        Ok(Program {
            stored,
            raw,
            variables: variables.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(length: usize) -> Vec<u8> {
        (0..length as u32)
            .map(|at| {
                crc32fast::hash(&at.wrapping_pow(3).to_le_bytes())
                    .wrapping_mul(0x9e37_79b9)
                    .to_be_bytes()[0]
            })
            .collect()
    }

    fn loader_refusal(stored: Stored) -> Option<OverBudget> {
        match StoredProgram(stored).unpack(Variables::default()) {
            Err(UnpackError::OverBudget(over)) => Some(over),
            _ => None,
        }
    }

    #[test]
    fn the_budget_is_exact() {
        assert_eq!(
            Program::pack(noise(4096), Effort::Quick)
                .unwrap()
                .stored_size(),
            4096
        );
        assert_eq!(
            Program::pack(noise(4097), Effort::Quick)
                .unwrap_err()
                .to_string(),
            "the program is 1 byte over the budget: 4097 stored bytes of 4096"
        );
        assert_eq!(
            Program::pack(vec![0; 16_386], Effort::Quick)
                .unwrap_err()
                .to_string(),
            "the program is 2 bytes over the limit: 16386 unpacked bytes of 16384"
        );
    }

    #[test]
    fn the_loader_refuses_what_the_builder_would() {
        let plain = Stored::Plain(noise(4097));
        assert_eq!(
            loader_refusal(plain),
            Some(OverBudget::Stored { stored: 4097 })
        );
        let bomb = Stored::Packed(pack(&[0; 16_385], 0).unwrap());
        assert_eq!(
            loader_refusal(bomb),
            Some(OverBudget::Unpacked { raw: 16_385 })
        );
    }

    #[test]
    fn costs_add_up_to_the_stored_size() {
        let program = Program::pack(noise(500).repeat(12), Effort::Quick).unwrap();
        let total: f32 = program.costs().iter().sum();
        assert!(program.stored_size() < 600);
        assert!(
            (total - program.stored_size() as f32).abs() < 4.0,
            "{total}"
        );
    }
}
