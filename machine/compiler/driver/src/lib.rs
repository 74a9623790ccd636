//! Builds cartridges from Rust source.
//!
//! A [`Project`] goes through the front end, the optimiser and the back end to give a [`Build`],
//! which is packed into a cartridge. The SDK and `core` are inside this crate: nothing else needs
//! to be installed.

#![forbid(unsafe_code)]

mod assets;
mod cargo;
mod check;
mod error;
mod file_system;
mod host;
mod manifest;
mod pipeline;
mod project;
pub mod scaffold;
mod size;
mod stack;
mod standalone;
mod variables;

pub use check::{RustcVerdict, check_with_rustc};
pub use error::Error;
pub use pipeline::{Build, Options, build, build_firmware, intermediate, mir_listing};
pub use project::Project;
pub use size::{Item, Line, SizeReport};
pub use standalone::{Standalone, build_standalone};
pub use x4k_assets::PatternUse;
pub use x4k_backend::{Image, Relocatable};

/// The SDK's source: each file's path, from `src/lib.rs` on, and its contents.
pub const SDK_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sdk_files.rs"));
