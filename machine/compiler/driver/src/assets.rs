//! Converts assets, and keeps each for as long as the files that it was made from stay the same.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use x4k_assets::Expansion;

/// A macro's name and arguments.
type Call = (String, Vec<String>);

#[derive(Debug)]
struct Converted {
    /// Each file that was asked for, with its contents if it was there.
    files: Vec<(String, Option<Vec<u8>>)>,
    expansion: Expansion,
}

#[derive(Debug, Default)]
struct Entries {
    /// Those that this project has used.
    used: BTreeMap<Call, Converted>,
    /// Those that it was left by the project before it.
    inherited: BTreeMap<Call, Converted>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AssetCache(Arc<Mutex<Entries>>);

impl AssetCache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes what `earlier` has used. A build that failed early has used nothing, and then hands
    /// on what it inherited.
    pub fn inherit(&self, earlier: &Self) {
        let Entries { used, inherited } = std::mem::take(&mut *earlier.entries());
        self.entries().inherited = if used.is_empty() { inherited } else { used };
    }

    pub fn expand(
        &self,
        name: &str,
        arguments: &[&str],
        read: impl Fn(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Expansion, String> {
        let call = (
            name.into(),
            arguments.iter().map(|&text| text.into()).collect(),
        );
        let known = {
            let mut entries = self.entries();
            (entries.used.remove(&call)).or_else(|| entries.inherited.remove(&call))
        };
        let is_fresh = |known: &Converted| {
            (known.files.iter()).all(|(path, contents)| read(path).ok() == *contents)
        };
        let converted = match known.filter(is_fresh) {
            Some(known) => known,
            None => convert(name, arguments, &read)?,
        };
        let expansion = converted.expansion.clone();
        self.entries().used.insert(call, converted);
        Ok(expansion)
    }
}

fn convert(
    name: &str,
    arguments: &[&str],
    read: impl Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Converted, String> {
    let mut files = Vec::new();
    let mut read_and_note = |path: &str| {
        let contents = read(path);
        files.push((path.to_owned(), contents.as_ref().ok().cloned()));
        contents
    };
    let expansion = x4k_assets::expand(name, arguments, &mut read_and_note);
    let expansion = expansion.map_err(|error| error.to_string())?;
    Ok(Converted { files, expansion })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn an_asset_is_converted_again_only_when_its_file_changes() {
        let reads = Cell::new(0);
        let expand = |cache: &AssetCache, byte| {
            let read = |_: &str| {
                reads.set(reads.get() + 1);
                Ok(vec![byte])
            };
            let bytes = cache.expand("data", &["a.bin"], read).unwrap().bytes;
            (bytes, reads.take())
        };
        let (first, second) = (AssetCache::default(), AssetCache::default());
        assert_eq!(expand(&first, 1), (vec![1], 1));
        second.inherit(&first);
        assert_eq!(expand(&second, 2), (vec![2], 2), "compared, then converted");
        assert_eq!(expand(&second, 2), (vec![2], 1), "only compared");
    }
}
