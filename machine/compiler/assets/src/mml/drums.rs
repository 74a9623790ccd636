//! The samples that track P plays. The chip can neither retune one nor turn it down, so the kit
//! has a copy for each note and volume at which a recording is played.

use std::collections::HashMap;

use x4k_sdk::sound::format;

use super::Files;
use super::syntax::Song;
use crate::MAX_ASSET_BYTES;
use crate::sample::{Recording, pdx};

/// `o4 c`, at which a recording plays as it is.
const OWN_PITCH: i32 = 48;
/// Every byte below `REST` is a key.
const MAX_SAMPLES: usize = format::REST as usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Drum {
    Recording {
        path: String,
        key: u8,
        attenuation: u8,
    },
    PdxEntry(usize),
}

/// What the track's notes play.
#[derive(Clone)]
enum Source {
    Recording(String),
    PdxBank(usize),
}

pub struct Kit {
    source: Option<Source>,
    pub attenuation: u8,
    /// The name and contents of the tune's PDX file, once a note has needed it.
    pdx: Option<(String, Vec<u8>)>,
    /// An empty entry of the PDX file has no key.
    keys: HashMap<Drum, Option<u8>>,
    samples: Vec<Vec<u8>>,
}

impl Kit {
    pub fn new() -> Self {
        Self {
            source: None,
            attenuation: format::FIRST_ATTENUATION,
            pdx: None,
            keys: HashMap::new(),
            samples: Vec::new(),
        }
    }

    pub fn choose(&mut self, name: &str, song: &Song) -> Result<(), String> {
        self.source = Some(match (song.recordings.get(name), name.parse()) {
            (Some(path), _) => Source::Recording(path.clone()),
            (None, Ok(bank)) if song.pdx.is_some() => Source::PdxBank(bank),
            _ => {
                return Err(format!(
                    "track P plays samples, and `@{name}` is none; define it as `@{name} = \"file.wav\"`"
                ));
            }
        });
        Ok(())
    }

    /// The key in the note data that plays this note, unless it is silent.
    pub fn key(&mut self, key: u8, song: &Song, files: &mut Files) -> Result<Option<u8>, String> {
        let first_bank = song.pdx.as_ref().map(|_| Source::PdxBank(0));
        let drum = match self.source.clone().or(first_bank) {
            Some(Source::Recording(path)) => Drum::Recording { path, key, attenuation: self.attenuation },
            Some(Source::PdxBank(bank)) => Drum::PdxEntry(bank * pdx::BANK + usize::from(key - format::LOWEST_KEY)),
            None => return Err("track P needs a sample: define one as `@1 = \"kick.wav\"`, and choose it with `@1`".into()),
        };
        if let Some(&key) = self.keys.get(&drum) {
            return Ok(key);
        }
        let key = match self.convert(&drum, song, files)? {
            Some(sample) => Some(self.add(sample)?),
            None => None,
        };
        self.keys.insert(drum, key);
        Ok(key)
    }

    fn convert(
        &mut self,
        drum: &Drum,
        song: &Song,
        files: &mut Files,
    ) -> Result<Option<Vec<u8>>, String> {
        match *drum {
            Drum::Recording {
                attenuation: format::SILENT,
                ..
            } => Ok(None),
            Drum::Recording {
                ref path,
                key,
                attenuation,
            } => files.parse(path, |file| {
                let mut recording = Recording::from_wav(file)?;
                recording.hertz *= 2f64.powf(f64::from(i32::from(key) - OWN_PITCH) / 12.0);
                recording.encode(0, attenuation).map(Some)
            }),
            Drum::PdxEntry(number) => {
                let (path, file) = match &self.pdx {
                    Some(found) => found,
                    None => self
                        .pdx
                        .insert(find_pdx(song.pdx.as_deref().unwrap_or_default(), files)?),
                };
                pdx::sample(file, number).map_err(|problem| format!("{path}: {problem}"))
            }
        }
    }

    fn add(&mut self, sample: Vec<u8>) -> Result<u8, String> {
        self.samples.push(sample);
        let each = "each note and volume of a recording takes a copy";
        if self.samples.len() > MAX_SAMPLES {
            Err(format!("a tune may have {MAX_SAMPLES} samples, and {each}"))
        } else if self.samples.iter().map(Vec::len).sum::<usize>() > MAX_ASSET_BYTES {
            Err(format!(
                "the samples need more than the asset bank's {MAX_ASSET_BYTES} bytes; {each}"
            ))
        } else {
            Ok(self.samples.len() as u8 - 1)
        }
    }

    /// The table of keys, then the samples.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut table = Vec::new();
        let mut distance = 4 * self.samples.len();
        for sample in &self.samples {
            table.extend((distance as u32).to_be_bytes());
            distance += sample.len();
        }
        [table, self.samples.concat()].concat()
    }
}

/// Human68k ignores the case of names, and MXDRV adds the ending.
fn find_pdx(name: &str, files: &mut Files) -> Result<(String, Vec<u8>), String> {
    let has_ending = name.to_ascii_lowercase().ends_with(".pdx");
    let stem = if has_ending {
        &name[..name.len() - 4]
    } else {
        name
    };
    let first = if has_ending {
        name.into()
    } else {
        format!("{name}.pdx")
    };
    let mut open = |path: String| files.parse(&path, |file| Ok((path.clone(), file.to_vec())));
    open(first).or_else(|problem| {
        let stems = [
            stem.into(),
            stem.to_ascii_uppercase(),
            stem.to_ascii_lowercase(),
        ];
        let paths = stems
            .iter()
            .flat_map(|stem| [format!("{stem}.PDX"), format!("{stem}.pdx")]);
        paths
            .filter_map(|path| open(path).ok())
            .next()
            .ok_or(problem)
    })
}
