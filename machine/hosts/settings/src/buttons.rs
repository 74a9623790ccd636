//! The buttons of a host's gamepad, and their names in the settings.

use crate::names::find;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    South,
    East,
    North,
    West,
    Start,
    Select,
    Mode,
    DPadUp,
    DPadDown,
    DPadLeft,
    DPadRight,
    LeftTrigger,
    LeftTrigger2,
    RightTrigger,
    RightTrigger2,
    LeftThumb,
    RightThumb,
    /// One that has no usual place, as on an arcade stick, by the number that the host gives it.
    Numbered(u16),
}

impl Button {
    #[rustfmt::skip]
    const NAMED: [Self; 17] = [
        Self::South, Self::East, Self::North, Self::West, Self::Start, Self::Select, Self::Mode,
        Self::DPadUp, Self::DPadDown, Self::DPadLeft, Self::DPadRight,
        Self::LeftTrigger, Self::LeftTrigger2, Self::RightTrigger, Self::RightTrigger2,
        Self::LeftThumb, Self::RightThumb,
    ];

    /// As the settings spell it.
    pub fn name(self) -> String {
        match self {
            Self::Numbered(number) => format!("Button{number}"),
            _ => format!("{self:?}"),
        }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let lower_case = name.trim().to_ascii_lowercase();
        if let Some(Ok(number)) = lower_case.strip_prefix("button").map(str::parse) {
            return Ok(Self::Numbered(number));
        }
        let known = Self::NAMED.into_iter().chain([Self::Numbered(1)]);
        find("gamepad button", name, known.map(|it| (it, it.name())))
    }
}
