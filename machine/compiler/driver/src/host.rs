//! Serves the front end its files, and the assets that the source names.

use std::io;

use x4k_assets::{Layout, PatternUse, Placement};
use x4k_frontend::{CrateId, Expansion, Host, Literal, MacroCall};

use x4k_ir::Section;

use crate::Project;
use crate::cargo::Crates;

pub(crate) struct ProjectHost<'a> {
    pub crates: &'a Crates,
    pub project: &'a Project,

    pub layout: &'a mut Layout,
    pub patterns: Vec<PatternUse>,
}

impl Host for ProjectHost<'_> {
    fn read(&mut self, krate: CrateId, path: &str) -> io::Result<Vec<u8>> {
        self.crates.read_source(self.project, krate, path)
    }

    fn expand(&mut self, call: &MacroCall) -> Result<Expansion, String> {
        let arguments = (call.arguments.iter())
            .map(|argument| match argument {
                Literal::Str(text) => Ok(text.as_str()),
                _ => Err(format!("`{}!` takes string literals", call.name)),
            })
            .collect::<Result<Vec<_>, _>>()?;
        let expansion = (self.layout).expand(&call.name, &arguments, |arguments| {
            let read = |path: &str| self.crates.read(self.project, call.krate, path);
            self.project.assets.expand(&call.name, arguments, read)
        })?;
        self.patterns.extend(
            expansion
                .pattern_use
                .filter(|used| !self.patterns.contains(used)),
        );
        Ok(Expansion {
            expression: expansion.expression,
            bytes: expansion.bytes,
            section: match expansion.placement {
                Placement::AssetBank => Section::Asset,
                Placement::Program => Section::Constant,
            },
        })
    }
}
