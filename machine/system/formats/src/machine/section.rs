//! The sections that a machine may have, and their versions.

use std::borrow::Cow;

use super::v1;
use crate::envelope::FormatError;

/// Turns the contents of one version into those of the next. It uses frozen types on both sides,
/// never a chip's own.
type Upgrade = fn(&[u8]) -> postcard::Result<Vec<u8>>;

#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub tag: &'static [u8; 4],
    pub name: &'static str,
    /// From version 1 on. Adding one is what raises the version.
    upgrades: &'static [Upgrade],
}

macro_rules! sections {
    ($($constant:ident: $tag:literal, $name:literal, $upgrades:expr;)*) => {
        impl Section {
            $(pub const $constant: Self = Self { tag: $tag, name: $name, upgrades: &$upgrades };)*
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

sections! {
    MEMORY: b"RAM ", "memory", [];
    VIDEO: b"VIDE", "video chips", [];
    FM: b"OPM ", "YM2151", [];
    MFP: b"MFP ", "MFP", [];
    SCC: b"SCC ", "SCC", [];
    KEYBOARD: b"KEYB", "keyboard", [];
    MOUSE: b"MOUS", "mouse", [];
    JOYSTICKS: b"PPI ", "joystick port", [];
    SYSTEM_PORTS: b"SYSP", "system ports", [];
    DEBUG_PORT: b"DBUG", "debug port", [];
    BOARD: b"BORD", "board", [mark_first_release];
    DMA: b"DMAC", "DMA controller", [];
    ADPCM: b"ADPC", "MSM6258", [];
    CLOCK: b"RTC ", "real-time clock", [];
    SOCKETS: b"SOCK", "printer and disk ports", [];
    CPU: b"CPU ", "CPU", [];
    RUN: b"RUN ", "run", [];
    PROFILE: b"PROF", "profile", [];
    COUPLING: b"COUP", "sound's coupling", [];
    HOST: b"HOST", "host", [];
}

/// The console keeps such a board behaving as it did, so that its replays play as recorded.
fn mark_first_release(old: &[u8]) -> postcard::Result<Vec<u8>> {
    let is_first_release = true;
    postcard::to_stdvec(&(postcard::from_bytes::<v1::Board>(old)?, is_first_release))
}

impl Section {
    /// The version that this build writes.
    pub fn version(self) -> u16 {
        self.upgrades.len() as u16 + 1
    }

    pub(super) fn tagged(tag: &[u8; 4]) -> Result<Self, FormatError> {
        let known = Self::ALL.iter().find(|section| section.tag == tag);
        known.copied().ok_or(FormatError::UnknownSection(*tag))
    }

    pub(super) fn upgrade(
        self,
        version: u16,
        contents: &[u8],
    ) -> Result<Cow<'_, [u8]>, FormatError> {
        let damaged = || FormatError::DamagedSection(self.name);
        let done = usize::from(version.checked_sub(1).ok_or_else(damaged)?);
        let due = self.upgrades.get(done..).ok_or(FormatError::NewerSection {
            name: self.name,
            version,
            known: self.version(),
        })?;
        due.iter().try_fold(contents.into(), |old: Cow<_>, step| {
            step(&old).map(Cow::Owned).map_err(|_| damaged())
        })
    }
}
