//! A project as a zip file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use x4k_compiler::scaffold::{self, File};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// Of what is unpacked. The page has the limits of a project, which are no higher.
const MAX_BYTES: u64 = 32 << 20;
const MANIFEST: &str = "Cargo.toml";

/// The folder is as `x4k new` would make it.
pub fn zip(folder: &str, files: Vec<File>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in BTreeMap::from_iter(scaffold::tooling().into_iter().chain(files)) {
        zip.start_file(format!("{folder}/{path}"), SimpleFileOptions::DEFAULT)?;
        zip.write_all(&contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The project is the outermost folder that has a manifest.
pub fn unzip(file: &[u8]) -> Result<Vec<File>> {
    let mut zip = ZipArchive::new(Cursor::new(file)).context("it is not a whole zip file")?;
    // Some of Windows's tools write their own separator.
    let names = (zip.file_names()).map(|name| Ok(name?.replace('\\', "/")));
    let names = names.collect::<Result<Vec<_>>>()?;
    let folder = project_folder(&names)?;
    let (mut files, mut room) = (Vec::new(), MAX_BYTES);
    for (index, name) in names.iter().enumerate() {
        let Some(path) = name.strip_prefix(folder).filter(|path| is_authors(path)) else {
            continue;
        };
        let mut contents = Vec::new();
        let mut read = || {
            Ok::<_, anyhow::Error>(
                zip.by_index(index)?
                    .take(room + 1)
                    .read_to_end(&mut contents)?,
            )
        };
        let length = read().with_context(|| format!("cannot unpack {path}"))?;
        room = (room.checked_sub(length as u64)).context("it unpacks to more than 32 MiB")?;
        files.push((path.to_owned(), contents));
    }
    Ok(files)
}

fn project_folder(names: &[String]) -> Result<&str> {
    let folders = names.iter().filter_map(|name| name.strip_suffix(MANIFEST));
    let mut folders = Vec::from_iter(folders.filter(|it| it.is_empty() || it.ends_with('/')));
    let depth = |folder: &&str| folder.matches('/').count();
    folders.sort_by_key(depth);
    let [first, others @ ..] = &folders[..] else {
        bail!("it has no {MANIFEST}, so it is not a project");
    };
    if let Some(second) = others.first() {
        ensure!(
            depth(second) > depth(first),
            "it holds several projects, such as {first} and {second}; zip one of them"
        );
    }
    Ok(first)
}

/// Not a folder, nor what cargo, git or an archiver made, nor the copy of the SDK.
fn is_authors(path: &str) -> bool {
    let is_made = ["target/", "__MACOSX/", "sdk/"]
        .iter()
        .any(|it| path.starts_with(it));
    !is_made
        && path
            .split('/')
            .all(|name| !name.is_empty() && !name.starts_with('.'))
}
