//! Asking for a number.

use x4k_console::cpu::ADDRESS_MASK;
use x4k_inspect::Breakpoint;
use x4k_inspect::registers::name_at;
use x4k_settings::Key;

use super::action::{Action, Question};

#[rustfmt::skip]
const DIGITS: [Key; 16] = [
    Key::Key0, Key::Key1, Key::Key2, Key::Key3, Key::Key4, Key::Key5, Key::Key6, Key::Key7,
    Key::Key8, Key::Key9, Key::A, Key::B, Key::C, Key::D, Key::E, Key::F,
];
#[rustfmt::skip]
const KEYPAD: [Key; 10] = [
    Key::NumPad0, Key::NumPad1, Key::NumPad2, Key::NumPad3, Key::NumPad4,
    Key::NumPad5, Key::NumPad6, Key::NumPad7, Key::NumPad8, Key::NumPad9,
];

impl Question {
    fn radix(self) -> u32 {
        match self {
            Self::Decimal(_) | Self::BreakAtScanLine => 10,
            _ => 16,
        }
    }

    fn max_answer(self) -> u32 {
        match self {
            Self::Decimal(setting) | Self::Hexadecimal(setting) => setting.max_value().into(),
            Self::BreakAtScanLine => 1023,
            _ => ADDRESS_MASK,
        }
    }

    fn spell(self, number: u32) -> String {
        match self.radix() {
            10 => number.to_string(),
            _ => format!("${number:X}"),
        }
    }

    fn answered(self, number: u32) -> Action {
        let toggle = Action::ToggleBreakpoint;
        match self {
            Self::Decimal(setting) | Self::Hexadecimal(setting) => {
                Action::Set(setting, number as u16)
            }
            Self::BreakAtAddress => toggle(Breakpoint::Address(number & !1)),
            Self::BreakAtWrite => toggle(Breakpoint::Write(number)),
            Self::BreakAtScanLine => toggle(Breakpoint::ScanLine(number as u16)),
            Self::ShowCode => Action::ShowCode(number & !1),
            Self::ShowMemory => Action::ShowMemory(number),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Prompt {
    pub question: Question,
    typed: Option<u32>,
    /// A digit made the number too large. Nothing is taken until that digit is rubbed out.
    has_overflowed: bool,
}

pub enum Reply {
    Open(Prompt),
    Answered(Action),
    Cancelled,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self {
            question,
            typed: None,
            has_overflowed: false,
        }
    }

    pub fn type_key(mut self, key: Key) -> Reply {
        let radix = self.question.radix();
        let digit = |keys: &[Key]| keys.iter().position(|digit| *digit == key);
        let digit = digit(&DIGITS[..radix as usize]).or(digit(&KEYPAD));
        match (key, digit) {
            (Key::Escape, _) => return Reply::Cancelled,
            (Key::Backspace, _) => {
                self.typed = (self.typed.map(|number| number / radix)).filter(|rest| *rest != 0);
                self.has_overflowed = false;
            }
            _ if self.has_overflowed => {}
            (Key::Enter | Key::NumPadEnter, _) => {
                let answer = self.typed.map(|number| self.question.answered(number));
                return answer.map_or(Reply::Cancelled, Reply::Answered);
            }
            (_, Some(digit)) => {
                let number = self.typed.unwrap_or(0) * radix + digit as u32;
                self.typed = Some(number);
                self.has_overflowed = number > self.question.max_answer();
            }
            _ => {}
        }
        Reply::Open(self)
    }

    /// What has been typed, and the caret.
    pub fn entry(self) -> String {
        match self.typed {
            Some(number) => format!("{}_", self.question.spell(number)),
            None => self.question.spell(0).replace('0', "_"),
        }
    }

    pub fn sentence(self) -> String {
        let asked = match self.question {
            Question::Decimal(setting) | Question::Hexadecimal(setting) => {
                format!("Set {} to", name_at(setting.address))
            }
            Question::BreakAtAddress => "Break at the instruction at".to_owned(),
            Question::BreakAtWrite => "Break at a write to".to_owned(),
            Question::BreakAtScanLine => "Break at scan line".to_owned(),
            Question::ShowCode | Question::ShowMemory => "Go to".to_owned(),
        };
        let advice = if self.has_overflowed {
            let most = self.question.spell(self.question.max_answer());
            format!("Too large: the most is {most}")
        } else {
            "Enter: accept   Esc: cancel".to_owned()
        };
        format!("{asked} {}      {advice}", self.entry())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(question: Question, keys: &[Key]) -> Option<Action> {
        let mut prompt = Prompt::new(question);
        for key in keys {
            match prompt.type_key(*key) {
                Reply::Open(next) => prompt = next,
                Reply::Answered(action) => return Some(action),
                Reply::Cancelled => break,
            }
        }
        None
    }

    #[test]
    fn a_number_that_is_too_large_is_never_taken() {
        let mut keys = vec![
            Key::Key2,
            Key::Key0,
            Key::A,
            Key::Key0,
            Key::NumPad0,
            Key::Enter,
        ];
        assert_eq!(answer(Question::BreakAtScanLine, &keys), None);
        keys.extend([Key::Backspace, Key::Enter]);
        assert_eq!(
            answer(Question::BreakAtScanLine, &keys),
            Some(Action::ToggleBreakpoint(Breakpoint::ScanLine(200)))
        );
    }
}
