//! The format strings of `debug::println!` and of panics, which the host fills in.
//!
//! The program hands over a *record*: a word with the message's number, then a long for each
//! argument, which begins with the value itself or holds its address.

use serde::{Deserialize, Serialize};

use crate::format::{Printer, Style};
use crate::{Reader, TypeId, Unreadable, Value, limits};

/// The most text that one message gives.
const MAX_MESSAGE_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    #[serde(deserialize_with = "limits::source")]
    pub text_before: String,
    #[serde(deserialize_with = "limits::first_entries::<{ Message::MAX_PLACEHOLDERS }, _, _>")]
    pub placeholders: Vec<Placeholder>,
    #[serde(deserialize_with = "limits::table")]
    pub arguments: Vec<Argument>,
}

impl Message {
    pub const MAX_PLACEHOLDERS: usize = 256;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    pub ty: TypeId,
    /// The record holds the value, not its address.
    pub is_inline: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placeholder {
    /// An index into [`Message::arguments`].
    pub argument: u32,
    pub notation: Notation,
    pub fill: char,
    /// Any of `<^>+-#0`, and `x` or `X` for `Debug` in hexadecimal.
    #[serde(deserialize_with = "limits::name")]
    pub marks: String,
    pub width: Option<Count>,
    pub precision: Option<Count>,
    #[serde(deserialize_with = "limits::source")]
    pub text_after: String,
}

/// The traits of `core::fmt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Notation {
    Display,
    Debug,
    LowerHex,
    UpperHex,
    Binary,
    Octal,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    Fixed(u16),
    /// An index into [`Message::arguments`].
    Argument(u32),
}

impl Reader<'_> {
    /// The text of the record at an address, unless it names no message.
    pub fn message(&self, record: u32) -> Option<String> {
        let number = self.bits_at(record, 2).ok()? as usize;
        let message = self.tables.messages.get(number.checked_sub(1)?)?;
        let argument = |index: u32| {
            let argument = message.arguments.get(index as usize);
            let &Argument { ty, is_inline } = argument.ok_or(Unreadable::Damaged)?;
            let slot = record.wrapping_add(2 + 4 * index);
            Ok(match is_inline {
                true => Value::new(ty, slot),
                false => Value::new(ty, self.bits_at(slot, 4)? as u32),
            })
        };
        let count = |count| match count? {
            Count::Fixed(number) => Some(number),
            Count::Argument(index) => self.bits(argument(index).ok()?).ok()?.try_into().ok(),
        };
        let mut printer = Printer::new(self, MAX_MESSAGE_BYTES);
        printer.text(&message.text_before);
        for placeholder in &message.placeholders {
            let style = Style {
                notation: placeholder.notation,
                fill: placeholder.fill,
                marks: &placeholder.marks,
                width: count(placeholder.width),
                precision: count(placeholder.precision),
                ..Style::DEBUG
            };
            printer.value(argument(placeholder.argument), style);
            printer.text(&placeholder.text_after);
        }
        Some(printer.finish())
    }

    /// The message that a debug build has left for the panic that it is about to raise.
    pub fn panic_message(&self) -> Option<String> {
        let record = self.bits_at(self.tables.panic_record?, 4).ok()? as u32;
        self.message(Some(record).filter(|&address| address != 0)?)
    }
}
