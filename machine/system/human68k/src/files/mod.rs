//! Drive A:, which is the host's folder as it was first seen, with the programs' changes over it.

mod drive;
mod overlay;
mod path;

pub use drive::{Drive, Entry, MAX_FILE_BYTES, MemoryDrive, Original};
pub use overlay::{Change, Details, FILE, FOLDER, MAX_WRITTEN_BYTES, Overlay, READ_ONLY};
pub use path::{Path, fold, is_name, split_extension};
