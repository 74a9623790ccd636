//! Serves the front end its files, and the assets that the source names.

use std::io;

use x4k_assets::{Layout, PatternUse, Placement};
use x4k_frontend::{Crate, CrateGraph, CrateId, Expansion, Host, Literal, MacroCall};

use x4k_ir::Section;

use crate::{Project, SDK_FILES};

/// SDK files go by this prefix, so that reports tell them from the game's.
const SDK_PREFIX: &str = "x4k_sdk/";
const SDK_ROOT: &str = "x4k_sdk/src/lib.rs";

/// The project's crate, and the SDK.
pub(crate) fn crate_graph(project: &Project) -> CrateGraph {
    let mut crates = CrateGraph::new(Crate::new("game", project.root_file()));
    let sdk = crates.add(Crate {
        is_built_in: true,
        ..Crate::new("x4k_sdk", SDK_ROOT)
    });
    crates.depend(CrateId::MAIN, "x4k_sdk", sdk);
    crates
}

pub(crate) struct ProjectHost<'a> {
    pub project: &'a Project,

    pub layout: &'a mut Layout,
    pub patterns: Vec<PatternUse>,
}

impl Host for ProjectHost<'_> {
    fn read(&mut self, krate: CrateId, path: &str) -> io::Result<Vec<u8>> {
        match krate {
            CrateId::MAIN => self.project.read(path),
            _ => (SDK_FILES.iter())
                .find(|(name, _)| path.strip_prefix(SDK_PREFIX) == Some(name))
                .map(|(_, contents)| contents.to_vec())
                .ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    fn expand(&mut self, call: &MacroCall) -> Result<Expansion, String> {
        let arguments = (call.arguments.iter())
            .map(|argument| match argument {
                Literal::Str(text) => Ok(text.as_str()),
                _ => Err(format!("`{}!` takes string literals", call.name)),
            })
            .collect::<Result<Vec<_>, _>>()?;
        let expansion = (self.layout).expand(&call.name, &arguments, |arguments| {
            let read = |path: &str| self.project.read(path);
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
