//! How the picture is shown.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
struct WindowScale(usize);

impl TryFrom<i64> for WindowScale {
    type Error = &'static str;

    fn try_from(scale: i64) -> Result<Self, Self::Error> {
        if (1..=8).contains(&scale) {
            Ok(Self(scale as usize))
        } else {
            Err("the scale is from 1 to 8")
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// Every dot is the same whole number of pixels, where that comes near the right shape and size.
    #[default]
    Even,
    /// As large as fits. Dots stay sharp, with at most one blended pixel between them.
    Fit,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PictureSettings {
    scale: Option<WindowScale>,
    pub scaling: Scaling,
    pub scan_lines: bool,
    pub fullscreen: bool,
}

impl PictureSettings {
    /// The window's size in these units, on an ordinary screen.
    pub const USUAL_SCALE: usize = 3;
    pub const UNIT: (usize, usize) = (384, 256);

    /// With none, the host chooses.
    pub fn scale(&self) -> Option<usize> {
        self.scale.map(|scale| scale.0)
    }

    /// For a screen of which nothing is known.
    pub fn window_size(&self) -> (usize, usize) {
        let scale = self.scale().unwrap_or(Self::USUAL_SCALE);
        (Self::UNIT.0 * scale, Self::UNIT.1 * scale)
    }
}
