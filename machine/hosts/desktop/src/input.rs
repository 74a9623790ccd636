//! The file of an `--input` option: a script, or a replay to take the input from.

use std::path::Path;

use anyhow::Result;
use x4k_cart::envelope::Kind;
use x4k_console::{Console, parse_script};
use x4k_player::Opening;

use crate::{files, terminal};

/// For a run that begins at `frame`. A replay also gives the seed and the records that it began
/// with, as its input means something else without them.
pub fn load(path: Option<&Path>, frame: u64) -> Result<Option<Opening>> {
    let parse = |file: &[u8]| {
        if Kind::of(file).is_none() {
            let script = parse_script(file)?.delayed(frame);
            return Ok(Opening {
                script,
                ..Opening::default()
            });
        }
        let (start, script): (Console, _) = files::parse_replay(file)?;
        if start.frame() > frame {
            terminal::warn(format!(
                "the replay begins at frame {}, so it has no input for the frames before",
                start.frame()
            ));
        }
        let (seed, save_ram) = (Some(start.seed()), Some(start.save_ram().to_vec()));
        anyhow::Ok(Opening {
            seed,
            script,
            save_ram,
        })
    };
    path.map(|path| files::load(path, parse)).transpose()
}
