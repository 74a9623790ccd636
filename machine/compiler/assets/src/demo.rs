//! `demo!`: lines of a frame count and buttons, to pairs of bytes.

use crate::expansion::BYTES;
use crate::{Error, Expansion};
use x4k_sdk::Buttons;

const BUTTONS: [(&str, Buttons); 8] = [
    ("up", Buttons::UP),
    ("down", Buttons::DOWN),
    ("left", Buttons::LEFT),
    ("right", Buttons::RIGHT),
    ("a", Buttons::A),
    ("b", Buttons::B),
    ("start", Buttons::START),
    ("select", Buttons::SELECT),
];

pub(crate) fn expand(path: &str, file: &[u8]) -> Result<Expansion, Error> {
    let mut bytes = Vec::new();
    for (index, line) in x4k_cart::decode_text(file).lines().enumerate() {
        compile_line(line, &mut bytes)
            .map_err(|problem| Error::in_file(&format!("{path}:{}", index + 1), problem))?;
        crate::check_size(path, bytes.len())?;
    }
    if bytes.is_empty() {
        return Err(Error::in_file(
            path,
            "it has no frames; write lines such as `30 right a`",
        ));
    }
    bytes.extend([0, 0]);
    Ok(Expansion::new(
        format!("unsafe {{ ::x4k_sdk::Demo::from_bytes({BYTES}) }}"),
        bytes,
    ))
}

fn compile_line(line: &str, bytes: &mut Vec<u8>) -> Result<(), String> {
    let line = line.split('#').next().unwrap_or_default();
    let mut words = line.split_whitespace();
    let Some(count) = words.next() else {
        return Ok(());
    };
    let mut frames: u16 = (count.parse())
        .map_err(|_| format!("expected a number of frames up to 65535, found {count:?}"))?;
    let mut held = Buttons::NONE;
    for word in words {
        let named = BUTTONS
            .iter()
            .find(|(name, _)| word.eq_ignore_ascii_case(name));
        let names = || BUTTONS.map(|(name, _)| name).join(", ");
        held = held
            | named
                .ok_or_else(|| format!("{word:?} is not one of {}", names()))?
                .1;
    }
    while frames > 0 {
        let run = frames.min(255);
        bytes.extend([run as u8, held.0]);
        frames -= run;
    }
    Ok(())
}
