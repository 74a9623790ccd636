//! A firmware image, and its file.

use serde::{Deserialize, Serialize};
use x4k_debug_info::DebugInfo;

use crate::envelope::{self, FormatError, Kind};
use crate::map;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Firmware {
    /// At [`map::FIRMWARE_CODE`]. It opens with the table of calls.
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
    /// At [`map::FIRMWARE_DATA`].
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    pub debug: DebugInfo,
}

impl Firmware {
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(Kind::Firmware, self)
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, FormatError> {
        let firmware: Self = envelope::open(Kind::Firmware, file)?;
        if firmware.code.len() > map::FIRMWARE_CODE.len()
            || firmware.data.len() > map::FIRMWARE_DATA.len()
        {
            return Err(FormatError::Damaged(
                Kind::Firmware,
                "it is larger than the ROM",
            ));
        }
        Ok(firmware)
    }
}
