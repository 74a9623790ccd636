//! What the user types for an address: a variable, a function, a line, a register or a number.

use std::fmt;
use std::ops::Range;

use x4k_cart::debug::{SourceFile, SymbolKind};
use x4k_cart::printable;
use x4k_console::Console;
use x4k_console::cpu::{ADDRESS_MASK, ADDRESS_SPACE};
use x4k_video::address;

use crate::control::Trigger;
use crate::registers;
use crate::variables::{self, Node, Variables};

/// How many names that merely contain the wanted one are looked through.
const MAX_NAMESAKES: usize = 64;

/// What is wrong with something that was typed, as a sentence that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake(String);

impl Mistake {
    pub fn new(sentence: impl AsRef<str>) -> Self {
        Self(printable(sentence.as_ref()))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Mistake {}

impl From<variables::Error> for Mistake {
    fn from(error: variables::Error) -> Self {
        Self(error.to_string())
    }
}

/// In `radix`, or in hexadecimal after `$` or `0x`.
pub fn whole_number(text: &str, radix: u32) -> Option<u32> {
    let digits = text.trim().replace('_', "");
    let hex = ["$", "0x", "0X"]
        .iter()
        .find_map(|it| digits.strip_prefix(it));
    u32::from_str_radix(hex.unwrap_or(&digits), hex.map_or(radix, |_| 16)).ok()
}

/// At least one byte. A cartridge's tables may hold any numbers.
fn within_memory(address: u32, size: u32) -> Range<u32> {
    let start = address & ADDRESS_MASK;
    start..start + size.clamp(1, ADDRESS_SPACE - start)
}

pub fn bytes_of(node: &Node) -> Range<u32> {
    within_memory(node.address, node.size)
}

/// The word that holds an address.
pub(crate) fn word_at(address: u32) -> Range<u32> {
    within_memory(address & !1, 2)
}

/// The program's symbols, the chips' registers and the firmware's symbols, in that order.
fn everything(console: &Console) -> impl Iterator<Item = (String, Range<u32>)> {
    let [own, firmware] = [&console.cartridge().debug, &console.firmware().debug].map(|debug| {
        let symbols = debug.symbols.iter();
        symbols.map(|it| (it.name.clone(), within_memory(it.address, it.size)))
    });
    let tables = [
        registers::crtc,
        registers::video_controller,
        registers::sprite_controller,
        registers::mfp,
    ];
    let registers = (tables.into_iter().flat_map(|table| table(console)))
        .map(|it| (it.name, it.address..it.address + u32::from(it.bytes)));
    let words = [
        address::GRAPHIC_PALETTE..address::CONTROLLER_LAYOUT,
        address::SPRITE_TABLE..address::SPRITE_TABLE + 0x400,
    ];
    let words = (words.into_iter().flat_map(|range| range.step_by(2)))
        .map(|address| (registers::name_at(address), address..address + 2));
    own.chain(registers).chain(words).chain(firmware)
}

/// A path may be shortened from the front.
fn is_called(path: &str, name: &str) -> bool {
    path.eq_ignore_ascii_case(name) || path.strip_suffix(name).is_some_and(|it| it.ends_with("::"))
}

/// By its path, or a field by its name alone if no other has that.
pub fn variable(console: &Console, name: &str) -> Result<Node, Mistake> {
    let variables = Variables::of(console);
    variables.find(name).or_else(|error| {
        let mut fields = variables.search(name, MAX_NAMESAKES);
        fields.retain(|field| field.name == name);
        let only = fields.pop().filter(|_| fields.is_empty());
        only.ok_or(error.into())
    })
}

/// A symbol or a register.
pub(crate) fn bytes_named(console: &Console, name: &str) -> Option<Range<u32>> {
    let (_, bytes) = everything(console).find(|(path, _)| is_called(path, name))?;
    Some(bytes)
}

/// The bytes of a name, the word at an address in hexadecimal, or those of `FIRST..END`.
pub fn bytes(console: &Console, text: &str) -> Result<Range<u32>, Mistake> {
    let one = |text: &str| {
        let text = text.trim();
        let mistake = match variable(console, text) {
            Ok(node) if node.size > 0 => return Ok(bytes_of(&node)),
            Ok(_) => Mistake::new(format!("{text} has no place in memory")),
            Err(mistake) => mistake,
        };
        match (bytes_named(console, text), whole_number(text, 16)) {
            (Some(bytes), _) => Ok(bytes),
            (_, Some(address @ ..ADDRESS_SPACE)) => Ok(address..(address | 1) + 1),
            (_, Some(_)) => Err(Mistake::new(format!("Addresses end at ${ADDRESS_MASK:X}"))),
            (None, None) => Err(mistake),
        }
    };
    let Some((first, end)) = text.split_once("..") else {
        return one(text);
    };
    let end = match end.strip_prefix('=') {
        Some(last) => one(last)?.end,
        None => one(end)?.start,
    };
    Some(one(first)?.start..end)
        .filter(|range| !range.is_empty())
        .ok_or_else(|| Mistake::new("The range ends before it begins"))
}

fn authors_files(console: &Console) -> impl Iterator<Item = &SourceFile> {
    let files = console.cartridge().debug.sources.files.iter();
    files.filter(|file| !file.is_library)
}

/// The first line with code, from `line` on.
fn source_line(console: &Console, name: &str, line: u32) -> Result<Trigger, Mistake> {
    let is_meant = |file: &&SourceFile| {
        let folder = file.path.strip_suffix(name);
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    let file = match Vec::from_iter(authors_files(console).filter(is_meant))[..] {
        [file] => file.path.clone(),
        [] => return Err(Mistake::new(format!("No source file is called {name}"))),
        [a, b, ..] => {
            return Err(Mistake::new(format!(
                "{name} could be {} or {}",
                a.path, b.path
            )));
        }
    };
    let debug = &console.cartridge().debug;
    let positions =
        (debug.rows.iter().filter_map(|row| row.origin)).flat_map(|it| debug.sources.positions(it));
    let later = positions.filter(|position| position.file.path == file && position.line >= line);
    match later.map(|position| position.line).min() {
        Some(line) => Ok(Trigger::Line { file, line }),
        None => Err(Mistake::new(format!(
            "{file} has no code from line {line} on"
        ))),
    }
}

/// A place in the code: `view.rs:52`, a function even if it is inlined, or an address.
pub fn code(console: &Console, text: &str) -> Result<Trigger, Mistake> {
    let (text, debug) = (text.trim(), &console.cartridge().debug);
    if let Some((name, line)) = text.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return source_line(console, name, line);
    }
    let is_function = |it: &&x4k_cart::debug::Symbol| {
        it.kind == SymbolKind::Function && is_called(&it.name, text)
    };
    if let Some(symbol) = debug.symbols.iter().find(is_function) {
        return Ok(Trigger::Address(symbol.address));
    }
    let origins = debug.rows.iter().filter_map(|row| row.origin);
    let mut positions = origins.flat_map(|origin| debug.sources.positions(origin));
    match positions.find(|it| !it.file.is_library && is_called(it.function, text)) {
        Some(position) => Ok(Trigger::Line {
            file: position.file.path.clone(),
            line: position.line,
        }),
        None => {
            let address = bytes_named(console, text)
                .map(|it| it.start)
                .or(whole_number(text, 16));
            let unknown = || {
                Mistake::new(format!(
                    "No function is called {text}; a line is written as view.rs:52"
                ))
            };
            let address = address
                .filter(|it| *it < ADDRESS_SPACE)
                .ok_or_else(unknown)?;
            Ok(Trigger::Address(address & !1))
        }
    }
}

fn containing(names: impl Iterator<Item = String>, text: &str, limit: usize) -> Vec<String> {
    let (text, mut found) = (text.trim().to_lowercase(), Vec::new());
    for name in names.filter(|name| !text.is_empty() && name.to_lowercase().contains(&text)) {
        if found.len() == limit {
            break;
        } else if !found.contains(&name) {
            found.push(name);
        }
    }
    found
}

/// Names for [`bytes`] that contain `text`.
pub fn suggest_bytes(console: &Console, text: &str, limit: usize) -> Vec<String> {
    let last_word = text.rsplit(['.', ':']).next().unwrap_or(text).trim();
    let variables = Variables::of(console)
        .search(last_word, 8 * MAX_NAMESAKES)
        .into_iter();
    let others = everything(console).map(|(name, _)| name);
    containing(variables.map(|node| node.path).chain(others), text, limit)
}

/// Files and functions for [`code`] that contain `text`.
pub fn suggest_code(console: &Console, text: &str, limit: usize) -> Vec<String> {
    let debug = &console.cartridge().debug;
    let files = authors_files(console).map(|file| format!("{}:", file.path));
    let origins = debug.rows.iter().filter_map(|row| row.origin);
    let inlined = (origins.flat_map(|origin| debug.sources.positions(origin)))
        .filter(|position| !position.file.is_library)
        .map(|position| position.function.to_owned());
    let symbols = (debug
        .symbols
        .iter()
        .chain(&console.firmware().debug.symbols))
    .filter(|symbol| symbol.kind == SymbolKind::Function)
    .map(|symbol| symbol.name.clone());
    containing(files.chain(inlined).chain(symbols), text, limit)
}
