//! What the doctor can say.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::place::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The picture or the program is broken.
    Error,
    /// It may be meant, or it only harms a real machine.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["error", "warning"][*self as usize])
    }
}

/// How long a symptom must last before it is a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    /// Once is enough.
    None,
    /// A state that set-up code may pass through: it must hold without a break.
    Steady,
    /// Something that does no harm now and then: it must keep happening.
    Recurring,
    /// Its check does the waiting, and it is forgotten once it is over.
    WhileItLasts,
}

macro_rules! codes {
    ($($variant:ident $name:literal $patience:ident,)*) => {
        /// The kinds of finding. docs/doctor.md describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            pub(super) fn patience(self) -> Patience {
                [$(Patience::$patience,)*][self as usize]
            }
        }
    };
}

codes! {
    ProgramFault "program-fault" None,
    HrlMissing "hrl-missing" Steady,
    HrlLeftOn "hrl-left-on" Steady,
    ScanRate "scan-rate" Steady,
    TimingOrder "timing-order" Steady,
    EvenR00 "even-r00" Steady,
    SpriteWidthMismatch "sprite-width-mismatch" Steady,
    SpriteHeightMismatch "sprite-height-mismatch" Steady,
    SpriteOriginMismatch "sprite-origin-mismatch" Steady,
    Bg1LargeCells "bg1-large-cells" Steady,
    PatternMapOverlap "pattern-map-overlap" Steady,
    SpriteByteWrite "sprite-byte-write" None,
    SpriteLineLimit "sprite-line-limit" Recurring,
    SpriteWriteInPicture "sprite-write-in-picture" Recurring,
    NothingVisible "nothing-visible" WhileItLasts,
    ColourModeMismatch "colour-mode-mismatch" Steady,
    ScrollPairsDiffer "scroll-pairs-differ" Steady,
    InterruptMasked "interrupt-masked" Steady,
    FmWriteWhileBusy "fm-write-while-busy" None,
    FrameOverrun "frame-overrun" Recurring,
    RasterRowsMissed "raster-rows-missed" Recurring,
    PatternClash "pattern-clash" Steady,
    PaletteClash "palette-clash" Steady,
    CallNotServed "call-not-served" None,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// The cause, in plain words.
    pub message: String,
    /// The values that mend it.
    pub fix: String,
    /// The frame in which it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<u64>,
    /// The write that caused it or, if the cause is a write left out, the one that needed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(skip)]
    pub(super) suspects: Vec<u32>,
}

impl Finding {
    /// The registers whose last write is its place, likeliest first. That may be before the doctor
    /// began to watch, where an [`Inquiry`](crate::Inquiry) can still find it.
    pub fn suspects(&self) -> &[u32] {
        &self.suspects
    }

    pub(super) fn error(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self {
            code,
            severity: Severity::Error,
            message,
            fix,
            frame: None,
            place: None,
            suspects: Vec::new(),
        }
    }

    pub(super) fn warning(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::error(code, message, fix).serious_if(false)
    }

    pub(super) fn serious_if(self, serious: bool) -> Self {
        Self {
            severity: if serious {
                Severity::Error
            } else {
                Severity::Warning
            },
            ..self
        }
    }

    pub(super) fn suspecting(self, registers: impl Into<Vec<u32>>) -> Self {
        Self {
            suspects: registers.into(),
            ..self
        }
    }

    pub(super) fn at(self, place: Option<Place>) -> Self {
        Self { place, ..self }
    }
}
