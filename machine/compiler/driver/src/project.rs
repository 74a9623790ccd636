//! A game's files, and the fence around them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use x4k_cart::Label;

use crate::Error;
use crate::assets::AssetCache;
use crate::file_system::{Disk, FileSystem, Memory};
use crate::manifest::Manifest;

pub(crate) const MANIFEST: &str = "Cargo.toml";
/// How many folders up a source file's manifest is looked for, as from `src/bin/x.rs`.
const MANIFEST_DISTANCE: usize = 3;
/// A source file in one of these has the package's dependencies and features. Elsewhere it has none.
const TARGET_FOLDERS: [&str; 2] = ["src/", "examples/"];

/// The source of one game. A build reads nothing outside its folder, other than the packages and
/// the shared folders that its manifest declares.
#[derive(Clone, Debug)]
pub struct Project {
    pub label: Label,
    /// Relative to the folder, with `/` between names.
    root_file: String,
    pub(crate) file_system: Arc<dyn FileSystem>,
    /// Empty for a project in memory.
    folder: PathBuf,
    /// The folder's manifest is this game's.
    is_package: bool,
    shared: Vec<PathBuf>,
    /// Files given in memory, which come before those of the folder.
    files: BTreeMap<String, Vec<u8>>,
    asked_for: Arc<Mutex<BTreeSet<String>>>,
    pub(crate) assets: AssetCache,
    pub(crate) is_debug: bool,
}

fn named(name: &str) -> Label {
    Label {
        id: name.to_owned(),
        title: name.to_owned(),
        ..Label::default()
    }
}

impl Project {
    /// Opens a folder with a `Cargo.toml`, that manifest itself, or a `.rs` file. The file's project
    /// is the package around it if that uses the SDK, and else its own folder.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let real = Disk.canonicalize(path).map_err(|cause| Error::Read {
            path: path.into(),
            cause,
        })?;
        match real.parent() {
            Some(folder) if real.ends_with(MANIFEST) => Self::open_package(Arc::new(Disk), folder),
            Some(folder) if !real.is_dir() => Self::open_file(&real, folder),
            _ => Self::open_package(Arc::new(Disk), &real),
        }
    }

    /// A package that exists only in memory: each file by its path from the package's folder, with
    /// `Cargo.toml` among them. It builds as that folder would on disk, and touches no disk.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl Into<PathBuf>, Vec<u8>)>,
    ) -> Result<Self, Error> {
        let files = (files.into_iter()).map(|(path, contents)| (path.into(), contents));
        Self::open_package(Arc::new(Memory(files.collect())), Path::new(""))
    }

    fn open_package(file_system: Arc<dyn FileSystem>, folder: &Path) -> Result<Self, Error> {
        let manifest = read_manifest(&*file_system, folder)?;
        let root_file = manifest.root_file(&*file_system, folder);
        Self::in_folder(file_system, folder, root_file, manifest.label()).with_manifest(&manifest)
    }

    fn open_file(file: &Path, own_folder: &Path) -> Result<Self, Error> {
        let package = (own_folder.ancestors().take(MANIFEST_DISTANCE)).find_map(|folder| {
            Some((
                folder,
                read_manifest(&Disk, folder)
                    .ok()
                    .filter(Manifest::uses_sdk)?,
            ))
        });
        let folder = package.as_ref().map_or(own_folder, |(folder, _)| folder);
        let root_file = file
            .strip_prefix(folder)
            .unwrap_or(file)
            .to_string_lossy()
            .replace('\\', "/");
        let label = match &package {
            Some((_, manifest)) if manifest.root_file(&Disk, folder) == root_file => {
                manifest.label()
            }
            _ => named(&file.file_stem().unwrap_or_default().to_string_lossy()),
        };
        let project = Self::in_folder(Arc::new(Disk), folder, &root_file, label);
        let Some((_, manifest)) = &package else {
            return Ok(project);
        };
        let is_package = manifest.root_file(&Disk, folder) == root_file
            || TARGET_FOLDERS.iter().any(|own| root_file.starts_with(own));
        Ok(Self {
            is_package,
            ..project.with_manifest(manifest)?
        })
    }

    fn with_manifest(self, manifest: &Manifest) -> Result<Self, Error> {
        let shared = manifest
            .shared_folders(&*self.file_system, &self.folder)
            .map_err(|message| Error::Manifest {
                path: self.folder.join(MANIFEST),
                message,
            })?;
        Ok(Self {
            is_package: true,
            shared,
            ..self
        })
    }

    fn in_folder(
        file_system: Arc<dyn FileSystem>,
        folder: &Path,
        root_file: &str,
        label: Label,
    ) -> Self {
        Self {
            label,
            root_file: root_file.to_owned(),
            file_system,
            folder: folder.to_owned(),
            is_package: false,
            shared: Vec::new(),
            files: BTreeMap::new(),
            asked_for: Arc::default(),
            is_debug: false,
            assets: AssetCache::default(),
        }
    }

    /// A project that exists only in memory, with `source` as `NAME.rs`.
    pub fn from_source(name: &str, source: &str) -> Self {
        let empty = Self::in_folder(Arc::new(Memory::default()), Path::new(""), "", named(name));
        empty.with_root(&format!("{name}.rs"), source)
    }

    /// Adds a file, or hides the folder's file of that name.
    pub fn with_file(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.to_owned(), contents.into());
        self
    }

    /// The same files under another root, as a test of one module needs.
    pub fn with_root(mut self, path: &str, source: &str) -> Self {
        self.root_file = path.to_owned();
        self.with_file(path, source)
    }

    /// Takes over the assets that building `earlier` converted, to use those that have not changed.
    pub fn after(self, earlier: &Self) -> Self {
        self.assets.inherit(&earlier.assets);
        self
    }

    /// Chooses a debug build: it has Rust's debug checks, keeps its variables readable, and need
    /// not fit the budget.
    pub fn with_debug(self, is_debug: bool) -> Self {
        Self { is_debug, ..self }
    }

    /// None for a project in memory.
    pub fn folder(&self) -> Option<&Path> {
        (!self.folder.as_os_str().is_empty()).then_some(&self.folder)
    }

    /// Whether the author chose the label's id, which is else the name of a package or a file.
    pub fn has_own_id(&self) -> bool {
        let manifest = read_manifest(&*self.file_system, &self.folder);
        manifest.is_ok_and(|it| it.has_id() && it.label().id == self.label.id)
    }

    pub(crate) fn package_folder(&self) -> Option<&Path> {
        self.is_package.then_some(&self.folder)
    }

    pub fn root_file(&self) -> &str {
        &self.root_file
    }

    /// The manifest, and every file that has been asked for, found or not: what to watch.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let asked_for = self
            .asked_for
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let paths = asked_for.iter().map(String::as_str).chain([MANIFEST]);
        paths
            .filter_map(|path| Some(self.folder()?.join(path)))
            .collect()
    }

    /// Adds a file to those that are read.
    pub(crate) fn watch(&self, path: &Path) {
        let mut asked_for = self
            .asked_for
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        asked_for.insert(path.to_string_lossy().into_owned());
    }

    /// Reads a file of another package.
    pub(crate) fn read_in(
        &self,
        folder: &Path,
        path: &str,
        is_watched: bool,
    ) -> io::Result<Vec<u8>> {
        if is_watched {
            self.watch(&folder.join(path));
        }
        self.file_system.read_within(folder, &[], path)
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.watch(Path::new(path));

        match self.files.get(path) {
            Some(contents) => Ok(contents.clone()),
            None => (self.file_system).read_within(&self.folder, &self.shared, path),
        }
    }
}

fn read_manifest(file_system: &dyn FileSystem, folder: &Path) -> Result<Manifest, Error> {
    let path = folder.join(MANIFEST);
    let file = file_system
        .read_within(folder, &[], MANIFEST)
        .map_err(|cause| Error::Read {
            path: path.clone(),
            cause,
        })?;
    let mut manifest =
        Manifest::parse(&file).map_err(|message| Error::Manifest { path, message })?;
    manifest.inherit(file_system, folder);
    Ok(manifest)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn package() -> tempfile::TempDir {
        let outer = tempfile::tempdir().unwrap();
        fs::create_dir_all(outer.path().join("ゲーム é/src")).unwrap();
        for (path, text) in [
            ("secret", "secret"),
            (
                "ゲーム é/Cargo.toml",
                "[package]\nname = 'game'\n[dependencies]\nx4k-sdk = '0.1'",
            ),
            ("ゲーム é/src/lib.rs", "lib"),
            ("ゲーム é/src/other.rs", "other"),
        ] {
            fs::write(outer.path().join(path), text).unwrap();
        }
        outer
    }

    #[test]
    fn a_source_file_belongs_to_its_package() {
        let outer = package();
        for (path, id, root) in [
            ("", "game", "src/lib.rs"),
            ("src/lib.rs", "game", "src/lib.rs"),
            ("src/other.rs", "other", "src/other.rs"),
        ] {
            let project = Project::open(&outer.path().join("ゲーム é").join(path)).unwrap();
            assert_eq!((project.label.id.as_str(), project.root_file()), (id, root));
        }
    }

    const WITH_A_LIBRARY: [(&str, &str); 5] = [
        (
            "Cargo.toml",
            "[package]\nname = 'game'\nversion = '7.0.0'\n[dependencies]\nx4k-sdk = '0.1'\n\
             dice = { path = 'libs/../dice', features = ['loaded'] }",
        ),
        (
            "src/main.rs",
            "pub fn main() { x4k_sdk::trace(dice::roll()); x4k_sdk::debug::print(env!(\"CARGO_PKG_VERSION\")) }",
        ),
        ("libs/README", ""),
        (
            "dice/Cargo.toml",
            "[package]\nname = 'dice'\n[features]\nloaded = []",
        ),
        (
            "dice/src/lib.rs",
            "#![no_std]\n#[cfg(feature = \"loaded\")]\npub fn roll() -> u32 { 6 }",
        ),
    ];

    fn in_memory() -> Project {
        Project::from_files(WITH_A_LIBRARY.map(|(path, text)| (path, text.into()))).unwrap()
    }

    #[test]
    fn a_package_in_memory_builds_as_it_does_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in WITH_A_LIBRARY {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let [stored, given] = [Project::open(folder.path()).unwrap(), in_memory()].map(|project| {
            let build = crate::build(&project, crate::Options::default()).unwrap();
            build.cartridge(Default::default()).unwrap().to_bytes()
        });
        assert_eq!(stored, given);
    }

    #[test]
    fn a_package_in_memory_reaches_no_disk() {
        let project = in_memory();
        assert_eq!(project.folder(), None);
        let problem = |path: &str| project.read(path).unwrap_err().to_string();
        // Tests run in this crate's folder, which has such a file.
        assert_eq!(problem("src/lib.rs"), "the project has no such file");
        assert_eq!(problem("src"), "it is not an ordinary file");
        for path in ["../driver/Cargo.toml", env!("CARGO_MANIFEST_PATH")] {
            assert_eq!(problem(path), "it is outside the project's folder");
        }
    }

    #[test]
    #[cfg(unix)]
    fn nothing_outside_the_folder_is_read() {
        let outer = package();
        let (folder, secret) = (outer.path().join("ゲーム é"), outer.path().join("secret"));
        std::os::unix::fs::symlink(&secret, folder.join("link")).unwrap();
        let project = Project::open(&folder).unwrap();
        assert_eq!(project.read("src/../src/other.rs").unwrap(), b"other");
        for path in ["../secret", "link", secret.to_str().unwrap()] {
            assert!(
                project
                    .read(path)
                    .unwrap_err()
                    .to_string()
                    .contains("outside"),
                "{path}"
            );
        }
    }
}
