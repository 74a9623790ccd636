//! VOPM's `.opm` files: banks of voices as text.
//!
//! ```text
//! @:0 Name
//! LFO: LFRQ AMD PMD WF NFRQ
//! CH: PAN FL CON AMS PMS SLOT NE
//! M1: AR D1R D2R RR D1L TL KS MUL DT1 DT2 AMS-EN, and likewise C1, M2 and C2
//! ```

use std::collections::HashMap;

use super::voice::{self, ChipLfo, FIELDS, OPERATORS, Patch};
use super::{MAX_TEXT_BYTES, decode_shift_jis};

/// Names and greatest values. VOPM writes a switch that is on as 128, and other programs as 1.
const LFO_FIELDS: [(&str, i32); 5] = [
    ("LFRQ", 255),
    ("AMD", 127),
    ("PMD", 127),
    ("WF", 3),
    ("NFRQ", 31),
];
const CHANNEL_FIELDS: [(&str, i32); 7] = [
    ("PAN", 255),
    ("FL", 7),
    ("CON", 7),
    ("AMS", 3),
    ("PMS", 7),
    ("SLOT", 120),
    ("NE", 128),
];

/// A voice, with the lines that have been read of it.
#[derive(Default)]
struct Entry {
    line: usize,
    number: u8,
    name: String,
    lfo: Option<[u8; 5]>,
    channel: Option<[u8; 7]>,
    operators: [Option<[u8; 11]>; 4],
}

/// The voices by their numbers in decimal, and by their names as MML spells them.
pub fn parse(file: &[u8]) -> Result<HashMap<String, Patch>, String> {
    if file.len() > MAX_TEXT_BYTES {
        return Err("the text is longer than 1 MiB".into());
    }
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(decode_shift_jis(file).lines()) {
        let text = text.split("//").next().unwrap_or_default().trim();
        if !text.is_empty() {
            read_line(&mut entries, line, text)
                .map_err(|problem| format!("line {line}: {problem}"))?;
        }
    }
    if entries.is_empty() {
        return Err("it has no voices; each starts with a line such as `@:0 Name`".into());
    }
    let mut voices = HashMap::new();
    for entry in entries {
        let placed = |problem| format!("line {}: voice {} {problem}", entry.line, entry.number);
        let patch = entry.patch().map_err(placed)?;
        if voices.insert(entry.number.to_string(), patch).is_some() {
            return Err(placed("is defined twice".into()));
        }
        if entry.name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            voices.entry(entry.name).or_insert(patch);
        }
    }
    Ok(voices)
}

fn read_line(entries: &mut Vec<Entry>, line: usize, text: &str) -> Result<(), String> {
    let unknown = "a line starts with `@:`, `LFO:`, `CH:`, `M1:`, `C1:`, `M2:`, `C2:` or `//`";
    let (label, rest) = text.split_once(':').ok_or(unknown)?;
    let label = label.trim_end().to_ascii_uppercase();
    if label == "@" {
        let rest = rest.trim_start();
        let (number, name) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        entries.push(Entry {
            line,
            number: number
                .parse()
                .or(Err("a voice's number must be from 0 to 255"))?,
            name: (name.replace(|c: char| !c.is_ascii_alphanumeric(), "")).to_ascii_lowercase(),
            ..Entry::default()
        });
        return Ok(());
    }
    let entry = entries
        .last_mut()
        .ok_or("a voice starts with a line such as `@:0 Name`")?;
    let is_repeat = match (
        label.as_str(),
        OPERATORS.iter().position(|&name| name == label),
    ) {
        ("LFO", _) => entry.lfo.replace(numbers(rest, LFO_FIELDS)?).is_some(),
        ("CH", _) => entry
            .channel
            .replace(numbers(rest, CHANNEL_FIELDS)?)
            .is_some(),
        (_, Some(index)) => {
            let mut fields = FIELDS;
            fields[10] = ("AMS-EN", 128);
            let mut values = numbers(rest, fields)?;
            values[10] = values[10].min(1);
            entry.operators[index].replace(values).is_some()
        }
        _ => return Err(unknown.into()),
    };
    match is_repeat {
        true => Err(format!("voice {} has a second `{label}:`", entry.number)),
        false => Ok(()),
    }
}

fn numbers<const N: usize>(text: &str, fields: [(&str, i32); N]) -> Result<[u8; N], String> {
    let words = Vec::from_iter(text.split_whitespace());
    if words.len() != N {
        let names = fields.map(|(name, _)| name).join(" ");
        return Err(format!(
            "expected {N} numbers ({names}), found {}",
            words.len()
        ));
    }
    let mut values = [0; N];
    for ((value, word), (name, greatest)) in values.iter_mut().zip(words).zip(fields) {
        let number = word
            .parse()
            .ok()
            .filter(|&number| i32::from(number) <= greatest);
        *value = number.ok_or_else(|| format!("{name} must be a number from 0 to {greatest}"))?;
    }
    Ok(values)
}

impl Entry {
    fn patch(&self) -> Result<Patch, String> {
        let [_pan, feedback, algorithm, ams, pms, slots, has_noise] =
            self.channel.ok_or("has no `CH:` line")?;
        if slots & 7 != 0 {
            return Err(format!(
                "has a SLOT of {slots}; the operators are 8, 16, 32 and 64, and all are 120"
            ));
        }
        let mut operators = [[0; 11]; 4];
        for ((values, found), name) in operators.iter_mut().zip(self.operators).zip(OPERATORS) {
            *values = found.ok_or_else(|| format!("has no `{name}:` line"))?;
        }
        let [speed, amd, pmd, shape, noise] = self.lfo.unwrap_or_default();
        let is_heard = pms != 0 && pmd != 0 || ams != 0 && amd != 0;
        Ok(Patch {
            voice: voice::pack(algorithm, feedback, slots >> 3, (0, 0), operators),
            lfo: is_heard.then_some(ChipLfo {
                shape,
                speed,
                pmd,
                amd,
                pms,
                ams,
            }),
            noise: (has_noise != 0).then_some(noise),
        })
    }
}
