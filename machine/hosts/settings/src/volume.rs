//! How loud the sound is.

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SoundSettings {
    pub volume: Volume,
}

/// In percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Volume(u8);

impl Volume {
    const FULL: u8 = 100;

    pub fn percent(self) -> u8 {
        self.0
    }

    /// What to multiply samples by. The square is a fair match for the ear.
    pub fn gain(self) -> f32 {
        (f32::from(self.0) / f32::from(Self::FULL)).powi(2)
    }
}

impl Default for Volume {
    fn default() -> Self {
        Self(Self::FULL)
    }
}

impl TryFrom<i64> for Volume {
    type Error = &'static str;

    fn try_from(percent: i64) -> Result<Self, Self::Error> {
        let percent = u8::try_from(percent).ok().filter(|it| *it <= Self::FULL);
        percent
            .map(Self)
            .ok_or("write a whole number from 0 to 100")
    }
}
