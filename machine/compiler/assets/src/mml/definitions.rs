//! What both dialects define alike: voices, recordings and banks of voices.

use super::scanner::Scanner;
use super::syntax::{Place, Song};
use super::{Error, Files, voice, vopm};

/// Each takes up to a megabyte of text to read.
const MAX_BANKS: usize = 8;

impl Song {
    /// Reads what follows `@name =`.
    pub fn define(
        &mut self,
        name: String,
        place: Place,
        scanner: &mut Scanner,
    ) -> Result<(), Error> {
        if self.voices.contains_key(&name) || self.recordings.contains_key(&name) {
            return Err(place.error(format!("voice `@{name}` is defined twice")));
        }
        if scanner.peek() == Some('"') {
            let path = scanner.file_name()?;
            if path.to_ascii_lowercase().ends_with(".opm") {
                return Err(place.error(format!(
                    "a bank of voices is loaded with `#voices \"{path}\"`"
                )));
            }
            self.recordings.insert(name, path);
        } else {
            self.voices.insert(name, voice::parse(scanner)?);
        }
        Ok(())
    }

    /// Reads what follows `#voices`.
    pub fn load_bank(
        &mut self,
        place: Place,
        scanner: &mut Scanner,
        files: &mut Files,
    ) -> Result<(), Error> {
        if self.banks.len() == MAX_BANKS {
            return Err(place.error(format!("a tune may load {MAX_BANKS} banks of voices")));
        }
        let bank = files.parse(&scanner.file_name()?, vopm::parse);
        self.banks
            .push(bank.map_err(|problem| place.error(problem))?);
        Ok(())
    }

    /// The tune's own voice of this name, or else that of the last bank to have one.
    pub fn voice(&self, name: &str) -> Option<&voice::Patch> {
        let banks = self.banks.iter().rev();
        [&self.voices]
            .into_iter()
            .chain(banks)
            .find_map(|voices| voices.get(name))
    }
}
