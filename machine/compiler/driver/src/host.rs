//! Serves the front end its files, and the assets that the source names.

use std::io;

use x4k_assets::{Layout, PatternUse, Placement};
use x4k_frontend::{Expansion, Host, Literal, MacroCall, Package};
use x4k_ir::Section;

use crate::assets::Assets;
use crate::{Project, SDK_FILES};

/// SDK files go by this prefix, so that reports tell them from the game's.
const SDK_PREFIX: &str = "x4k_sdk/";
pub(crate) const SDK_ROOT: &str = "x4k_sdk/src/lib.rs";

pub(crate) struct ProjectHost<'a> {
    pub project: &'a Project,
    pub assets: &'a Assets<'a>,
    pub layout: &'a mut Layout,
    pub patterns: Vec<PatternUse>,
}

impl Host for ProjectHost<'_> {
    fn read(&mut self, package: Package, path: &str) -> io::Result<Vec<u8>> {
        match package {
            Package::Main => self.project.read(path),
            Package::Sdk => (SDK_FILES.iter())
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
            self.assets.expand(&call.name, arguments)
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
