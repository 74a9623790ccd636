//! Reading with a limit, and writing so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use x4k_cart::envelope::MAX_FILE_BYTES;
use x4k_console::{Console, InputTrack, LoadError, Replay, Snapshot};
use x4k_human68k::{Human68k, MemoryDrive};

use crate::{interrupt, terminal};

/// As many as Linux follows.
pub const MAX_LINKS: usize = 40;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| {
            file.take(MAX_FILE_BYTES as u64 + 1)
                .read_to_end(&mut contents)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    if contents.len() > MAX_FILE_BYTES {
        bail!(
            "{} is over the limit of {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        );
    }
    Ok(contents)
}

/// Reads a file and parses it, naming it in any error.
pub fn load<T, E>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T>
where
    Result<T, E>: Context<T, E>,
{
    parse(&read(path)?).with_context(|| path.display().to_string())
}

pub fn load_state(path: &Path) -> Result<Console> {
    load(path, |file| resume(&Snapshot::from_bytes(file)?))
}

/// An X68000 program's drive is empty, until [`crate::x68000::Options::attach`].
fn resume(snapshot: &Snapshot) -> Result<Console, LoadError> {
    let system = Human68k::new(Arc::new(MemoryDrive::default()));
    Console::from_snapshot_with_host(snapshot, Some(&system))
}

/// The console where the replay begins, and its input.
pub fn parse_replay(file: &[u8]) -> Result<(Console, InputTrack)> {
    let replay = Replay::from_bytes(file)?;
    Ok((resume(&replay.start)?, replay.track))
}

/// Afterwards the file holds either all of its old contents or all of the new.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    Replacement::begin(path)?.write(contents)
}

/// As [`replace`], in a folder of ours that may not exist yet.
pub fn store(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).with_context(|| cannot_write(path))?;
    replace(path, contents)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where writing to a path leads.
enum Place {
    /// An ordinary file or a name for one, with every link followed so that the links stay.
    File(PathBuf),
    /// Opening these afresh would lose their position in a file that they are redirected to.
    Stdout,
    Stderr,
    /// A device, a pipe or another open descriptor, which is added to instead of being replaced.
    Stream(PathBuf),
}

impl Place {
    fn of(path: &Path) -> io::Result<Self> {
        let descriptors = fs::canonicalize("/dev/fd").ok();
        let mut path = path.to_owned();
        // `canonicalize` would fail at a dangling link, and would pass through a descriptor.
        for _ in 0..MAX_LINKS {
            // `file_name` overlooks the slash of `out/`.
            let text = path.as_os_str().as_encoded_bytes();
            let name = (path.file_name())
                .filter(|name| text.ends_with(name.as_encoded_bytes()) && !path.is_dir())
                .ok_or(io::ErrorKind::IsADirectory)?;
            let folder = fs::canonicalize(folder_of(&path))?;
            if descriptors.as_ref() == Some(&folder) {
                return match name.to_str() {
                    Some("1") => Ok(Self::Stdout),
                    Some("2") => Ok(Self::Stderr),
                    _ => fs::metadata(&path).map(|_| Self::Stream(path)),
                };
            }
            path = match fs::read_link(&path) {
                Ok(next) => folder.join(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => {
                    let real = fs::canonicalize(&path).unwrap_or_else(|_| folder.join(name));
                    return Ok(Self::File(real));
                }
            };
        }
        Err(io::Error::other("it leads through too many links"))
    }
}

/// The real path of the file that writing here would replace or create. A device has none.
pub fn destination(output: &Path) -> Option<PathBuf> {
    match Place::of(output) {
        Ok(Place::File(real)) => Some(real),
        _ => None,
    }
}

/// Refuses an output that is one of the inputs, under whatever name.
pub fn check_not_input(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    if let Some(real) = destination(output)
        && (inputs.iter()).any(|input| fs::canonicalize(input).is_ok_and(|input| input == real))
    {
        bail!("{}: it is an input of this command", cannot_write(output));
    }
    Ok(())
}

/// Warns if a file's ending promises another format than `ending`'s, which is what it will hold.
pub fn warn_of_ending(path: &Path, ending: &str) {
    const KNOWN: &str = "aac aiff apng avi avif bmp elf flac gif htm html ico jpeg jpg m4a mid mkv mov mp3 mp4 ogg opus pdf png sav svg tga tif tiff wav webm webp x x4f x4k x4r x4s xdf zip";
    let given = path.extension().unwrap_or_default().to_ascii_lowercase();
    if given != ending && KNOWN.split(' ').any(|known| given == known) {
        terminal::warn(format!(
            "{} will hold a .{ending} file, whatever its ending says",
            path.display()
        ));
    }
}

/// A file that takes its place only once it is whole. Beginning one early finds a bad path before
/// a long job has been spent on it.
pub struct Replacement {
    /// As it was given.
    path: PathBuf,
    place: Place,
    /// It has no name, so nothing is left behind however the process ends.
    draft: File,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self> {
        Self::try_begin(path).with_context(|| cannot_write(path))
    }

    fn try_begin(path: &Path) -> io::Result<Self> {
        let place = Place::of(path)?;
        let draft = match &place {
            Place::File(real) => tempfile::tempfile_in(folder_of(real))?,
            _ => tempfile::tempfile()?,
        };
        Ok(Self {
            path: path.to_owned(),
            place,
            draft,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&mut self) -> Result<File> {
        self.draft
            .try_clone()
            .with_context(|| cannot_write(&self.path))
    }

    /// Fills the file, and puts it in place.
    pub fn write(self, contents: &[u8]) -> Result<()> {
        self.write_with(|writer| Ok(writer.write_all(contents)?))
    }

    /// Fills the file through a buffer, and puts it in place.
    pub fn write_with(
        mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let mut writer = BufWriter::new(self.file()?);
        write(&mut writer)
            .and_then(|()| Ok(writer.flush()?))
            .with_context(|| cannot_write(&self.path))?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        let Self {
            path,
            place,
            mut draft,
        } = self;
        let put_in_place = || {
            draft.rewind()?;
            let mut stream: Box<dyn Write> = match place {
                Place::File(real) => return swap_in(&mut draft, &real),
                Place::Stdout => Box::new(io::stdout()),
                Place::Stderr => Box::new(io::stderr()),
                Place::Stream(path) => Box::new(File::options().append(true).open(path)?),
            };
            terminal::drain();
            io::copy(&mut draft, &mut stream)?;
            stream.flush()
        };
        put_in_place().with_context(|| cannot_write(&path))
    }
}

/// Only a file with a name can take another's place in one step.
fn swap_in(draft: &mut File, real: &Path) -> io::Result<()> {
    let _turn = interrupt::hold_off();
    let mut named = (tempfile::Builder::new().prefix(".x4k-").suffix(".tmp"))
        .make_in(folder_of(real), |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(real) {
        named.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(draft, named.as_file_mut())?;
    named.as_file().sync_all()?;
    named.persist(real)?;
    Ok(())
}
