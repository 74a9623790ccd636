//! What the system tells a debugger and the user.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};
use x4k_cart::printable;

const MAX_CALLS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Register(char, usize, u32),
    Value(u32),
    /// Already decoded, so that a page which only shows the log carries no tables of encodings.
    Text(String),
}

/// A call that a program made. It prints with its arguments and result, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedCall {
    /// It counts from 0, and starts again when a snapshot is restored.
    pub number: u64,
    pub frame: u64,
    /// The address of the instruction.
    pub caller: u32,
    /// An IOCS call's number, or another's opcode.
    pub code: u16,
    /// Empty if the call is unknown.
    pub name: &'static str,
    /// How many more times it was made in a row, with the same arguments and result.
    pub repeats: u32,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) result: Option<u32>,
}

impl fmt::Display for LoggedCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name {
            "" => write!(f, "${:02X}(", self.code)?,
            name => write!(f, "{name}(")?,
        }
        for (index, argument) in self.arguments.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            match argument {
                Argument::Register(kind, number, value) => write!(f, "{kind}{number}=${value:X}"),
                Argument::Value(value) => write!(f, "${value:X}"),
                Argument::Text(text) => write!(f, "{text:?}"),
            }?;
        }
        match self.result.map(|result| result as i32) {
            Some(error @ -99..0) => write!(f, ") = {error}"),
            Some(result) => write!(f, ") = ${result:X}"),
            None => f.write_str(")"),
        }
    }
}

#[derive(Default)]
pub struct Log(pub VecDeque<LoggedCall>);

impl Log {
    pub fn add(&mut self, call: LoggedCall) {
        match self.0.back_mut() {
            Some(last)
                if (last.caller, last.code, last.result)
                    == (call.caller, call.code, call.result)
                    && last.arguments == call.arguments =>
            {
                (last.frame, last.repeats) = (call.frame, last.repeats.saturating_add(1));
            }
            _ => {
                let number = self.0.back().map_or(0, |last| last.number + 1);
                while self.0.len() >= MAX_CALLS && self.0[0].frame + 1 < call.frame {
                    self.0.pop_front();
                }
                self.0.push_back(LoggedCall { number, ..call });
            }
        }
    }
}

/// Something that a program asked for and did not get, such as a call that we lack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub message: String,
    /// The address of the first instruction that asked, and the symbol that it lies in.
    pub caller: u32,
    pub function: Option<String>,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let message = printable(&self.message);
        write!(f, "{message}; called from ${:06X}", self.caller)?;
        (self.function.iter()).try_for_each(|function| write!(f, " in {}", printable(function)))
    }
}
