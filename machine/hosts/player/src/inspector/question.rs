//! What a prompt can ask for, and what its answer means.

use x4k_console::Console;
use x4k_inspect::mode::solve;
use x4k_inspect::names::{self, Mistake, whole_number};
use x4k_inspect::registers::name_at;
use x4k_inspect::variables::Variables;
use x4k_inspect::{Break, Condition, Setting, Trigger, memory};

use super::action::Action;

const MAX_SCAN_LINE: u16 = 1023;
const SUGGESTIONS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Decimal(Setting),
    Hexadecimal(Setting),
    Mode,
    BreakAtCode,
    BreakAtWrite,
    BreakAtRead,
    BreakAtScanLine,
    Condition(Break),
    ShowCode,
    ShowMemory,
    Bytes(u32),
    Search,
    /// Its path, and its present value.
    Variable(String, String),
    Watch,
    Filter,
}

fn number(text: &str, radix: u32, most: u16) -> Result<u16, Mistake> {
    let number = whole_number(text, radix);
    let number = number.ok_or_else(|| Mistake::new(format!("{} is not a number", text.trim())))?;
    (u16::try_from(number).ok().filter(|number| *number <= most))
        .ok_or_else(|| Mistake::new(format!("Too large: the most is {most}, or ${most:X}")))
}

impl Question {
    /// Whether both ask for the same, though the program may have changed the register meanwhile.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Decimal(a), Self::Decimal(b)) | (Self::Hexadecimal(a), Self::Hexadecimal(b)) => {
                a.address == b.address
            }
            _ => self == other,
        }
    }

    /// What comes before the text, and an example of that.
    pub fn wording(&self) -> (String, &'static str) {
        const BYTES: &str = "a name, R14, 6000 or 6000..6100; then perhaps: if value == 0";
        let (label, example) = match self {
            Self::Decimal(setting) => (&*format!("Set {} to", name_at(setting.address)), ""),
            Self::Hexadecimal(setting) => (&*format!("Set {} to", name_at(setting.address)), "hex"),
            Self::Mode => ("Change the mode to", "320x224, or 320x224 15 kHz 60 Hz"),
            Self::BreakAtCode => (
                "Break at",
                "a function, view.rs:52 or an address; then perhaps: if lives < 2",
            ),
            Self::BreakAtWrite => ("Break at a write to", BYTES),
            Self::BreakAtRead => ("Break at a read of", BYTES),
            Self::BreakAtScanLine => ("Break at scan line", "from the start of V-sync"),
            Self::Condition(set) => (
                &*format!("Break at {} if", set.clone().only_if(None)),
                "lives < 2 && d0 != $10, or nothing for always",
            ),
            Self::ShowCode => ("Go to", "a function, view.rs:52 or an address"),
            Self::ShowMemory => ("Go to", "a name or an address"),
            Self::Bytes(address) => (&*format!("Write at ${address:06X}"), "12 AB, or \"text\""),
            Self::Variable(path, value) => {
                (&*format!("Change {path} from {value} to"), "as in Rust")
            }
            Self::Watch => ("Watch", "world.actors[3].x"),
            Self::Filter => ("Find", "part of the name of a variable or a field"),
            Self::Search => ("Search for", "12 AB, or \"text\""),
        };
        (label.to_owned(), example)
    }

    /// What the prompt holds at first.
    pub fn draft(&self) -> String {
        match self {
            Self::Condition(set) => (set.condition.iter().map(Condition::to_string)).collect(),
            _ => String::new(),
        }
    }

    pub fn suggestions(&self, text: &str, console: &Console) -> Vec<String> {
        match self {
            Self::BreakAtCode | Self::ShowCode => names::suggest_code(console, text, SUGGESTIONS),
            Self::BreakAtWrite | Self::BreakAtRead | Self::ShowMemory | Self::Watch => {
                names::suggest_bytes(console, text, SUGGESTIONS)
            }
            _ => Vec::new(),
        }
    }

    /// No text is no answer, except that it takes a condition or a filter away.
    pub fn answered(&self, text: &str, console: &Console) -> Result<Action, Mistake> {
        let text = text.trim();
        let (place, condition) = text.split_once(" if ").unwrap_or((text, ""));
        let parse = |text: &str| {
            (!text.is_empty())
                .then(|| Condition::parse(text))
                .transpose()
        };
        let break_at = |set: Break| {
            Ok(match parse(condition)? {
                None => Action::ToggleBreak(set),
                condition => Action::SetBreak(set.only_if(condition)),
            })
        };
        let watch = |trigger: fn(_) -> Trigger| {
            let set = Break::from(trigger(names::bytes(console, place)?));
            let is_address = whole_number(place, 16).is_some() || place.contains("..");
            break_at(if is_address { set } else { set.named(place) })
        };
        let set = |setting: Setting, radix| {
            number(text, radix, setting.max_value()).map(|value| Action::Set(setting, value))
        };
        match self {
            Self::Condition(set) => Ok(Action::SetBreak(set.clone().only_if(parse(text)?))),
            Self::Filter => Ok(Action::Filter(text.to_owned())),
            _ if text.is_empty() => Ok(Action::Cancel),
            Self::Decimal(setting) => set(*setting, 10),
            Self::Hexadecimal(setting) => set(*setting, 16),
            Self::Mode => match solve(text.parse()?) {
                Ok(solutions) => Ok(Action::SetMode(solutions[0])),
                Err(impossible) => Err(Mistake::new(impossible.to_string())),
            },
            Self::BreakAtCode => break_at(names::code(console, place)?.into()),
            Self::BreakAtWrite => watch(Trigger::Write),
            Self::BreakAtRead => watch(Trigger::Read),
            Self::BreakAtScanLine => {
                break_at(Trigger::ScanLine(number(place, 10, MAX_SCAN_LINE)?).into())
            }
            Self::ShowCode => {
                let place = names::code(console, text)?;
                let address = place.instructions(console)[0];
                Ok(match place {
                    Trigger::Line { file, line } => Action::ShowLine(file, line, address),
                    _ => Action::ShowCode(address),
                })
            }
            Self::ShowMemory => names::bytes(console, text).map(Action::ShowMemory),
            Self::Bytes(address) => Ok(Action::WriteMemory(*address, memory::parse_bytes(text)?)),
            Self::Variable(path, _) => {
                let variables = Variables::of(console);
                Ok(Action::SetVariable(
                    variables.parse(&variables.find(path)?, text)?,
                ))
            }
            Self::Watch => Ok(Action::ToggleWatch(names::variable(console, text)?.path)),
            Self::Search => memory::parse_bytes(text).map(Action::Find),
        }
    }
}
