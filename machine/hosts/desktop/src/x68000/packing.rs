//! The files that go into a program's web page.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use x4k_human68k::Bundle;

use super::folder::Folder;

const MAX_ENTRIES: usize = 4096;

/// All the files of a drive, but for hidden ones and other pages, by their paths there. Their real
/// paths are added to `inputs`.
pub fn files_of(drive: &Folder, inputs: &mut Vec<PathBuf>) -> Result<Vec<(String, Vec<u8>)>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    let (mut entries, mut bytes) = (0, 0);
    let cannot_read = |path: &str| format!("cannot read {}", drive.root().join(path).display());
    while let Some(folder) = folders.pop() {
        for entry in drive.list(&folder).with_context(|| cannot_read(&folder))? {
            let is_export = [".html", ".htm", ".zip"]
                .iter()
                .any(|it| entry.name.to_lowercase().ends_with(it));
            if entry.name.starts_with('.') || is_export {
                continue;
            }
            (entries, bytes) = (entries + 1, bytes + entry.size);
            ensure!(
                entries <= MAX_ENTRIES && bytes <= Bundle::MAX_FILE_BYTES,
                "a page carries the program's whole drive, up to {MAX_ENTRIES} files and {} MiB, and {} holds more; put the program and its files in a folder of their own",
                Bundle::MAX_FILE_BYTES >> 20,
                drive.root().display()
            );
            let path = super::within(&folder, &entry.name);
            if entry.is_folder {
                folders.push(path);
            } else {
                inputs.extend(drive.file(&path));
                let contents = drive.read(&path).with_context(|| cannot_read(&path))?;
                files.push((path, contents));
            }
        }
    }
    files.sort();
    Ok(files)
}
