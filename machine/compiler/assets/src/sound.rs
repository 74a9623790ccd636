//! The SDK's sound macros, which take MML or a recording.

use crate::expansion::{BYTES, Expansion};
use crate::files::beside;
use crate::mml::{self, Dialect, Kind};
use crate::options::Options;
use crate::sample::{SampledEffect, is_recording};
use crate::{Error, ReadFile, check_size, read_limited};

pub fn expand_file(
    path: &str,
    kind: Kind,
    options: &mut Options,
    read_file: ReadFile,
) -> Result<Expansion, Error> {
    let file = read_limited(path, read_file)?;
    let bytes = if !is_recording(path, &file) {
        let dialect = dialect(options)?.or(Dialect::of_file(path));
        let read_beside = &mut |name: &str| read_file(&beside(path, name));
        let score = mml::compile_with(&file, kind, dialect, read_beside);
        score.map_err(|error| Error::in_file(path, error))?.bytes
    } else if kind == Kind::Effect {
        SampledEffect::with_options(path, &file, options)?.bytes
    } else {
        let problem =
            "`music!` takes MML; a WAV file is played by `effect!`, or on a tune's track P";
        return Err(Error::in_file(path, problem));
    };
    check_size(path, bytes.len())?;
    Ok(expansion(kind, bytes))
}

pub fn expand_text(
    text: &str,
    kind: Kind,
    options: &mut Options,
    read_file: ReadFile,
) -> Result<Expansion, Error> {
    match mml::compile_with(text.as_bytes(), kind, dialect(options)?, read_file) {
        Ok(score) => Ok(expansion(kind, score.bytes)),
        Err(error) => Err(Error::Markup(format!("in this MML, {error}"))),
    }
}

fn dialect(options: &mut Options) -> Result<Option<Dialect>, Error> {
    let name = options.value("dialect", "x4k|mxdrv");
    (name.map(|name| name.parse().map_err(Error::Option))).transpose()
}

fn expansion(kind: Kind, score: Vec<u8>) -> Expansion {
    let expression = format!("unsafe {{ ::x4k_sdk::sound::{kind:?}::from_score({BYTES}) }}");
    Expansion::new(expression, score)
}
