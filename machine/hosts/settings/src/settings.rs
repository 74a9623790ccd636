//! Reading the file. The commented one beside this holds the defaults.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;
use x4k_cart::decode_text;
use x4k_console::Pad;

use crate::bindings::{ButtonName, KeyName, PadButton, Trigger};
use crate::buttons::Button;
use crate::hotkey::Hotkey;
use crate::keys::Key;
use crate::picture::PictureSettings;
use crate::volume::SoundSettings;

pub const DEFAULTS: &str = include_str!("defaults.toml");
const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    pub picture: PictureSettings,
    pub sound: SoundSettings,
    pub(crate) pad1: BTreeMap<PadButton, Vec<KeyName>>,
    pub(crate) pad2: BTreeMap<PadButton, Vec<KeyName>>,
    pub(crate) gamepad: BTreeMap<PadButton, Vec<ButtonName>>,
    pub(crate) hotkeys: BTreeMap<Hotkey, Vec<Trigger>>,
}

/// Fills in what the player left out, but for what they have bound to something else.
fn fill_in<K: Ord, V: PartialEq + Clone>(
    chosen: &mut BTreeMap<K, Vec<V>>,
    defaults: BTreeMap<K, Vec<V>>,
) {
    let taken: Vec<V> = chosen.values().flatten().cloned().collect();
    for (action, mut bindings) in defaults {
        bindings.retain(|binding| !taken.contains(binding));
        chosen.entry(action).or_insert(bindings);
    }
}

fn bound<T: PartialEq>(bindings: &BTreeMap<PadButton, Vec<T>>, wanted: &T) -> Pad {
    bindings
        .iter()
        .filter(|(_, list)| list.contains(wanted))
        .map(|(button, _)| Pad::from(*button))
        .collect()
}

impl Settings {
    /// What an empty file gives.
    pub fn standard() -> Self {
        Self::parse_text("").expect("the defaults are sound")
    }

    pub fn parse(file: &[u8]) -> Result<Self> {
        if file.len() > MAX_BYTES {
            bail!("the settings are over the limit of 1 MiB");
        }
        Self::parse_text(&decode_text(file))
    }

    pub fn parse_text(text: &str) -> Result<Self> {
        let version = text
            .parse::<toml::Table>()?
            .get("version")
            .and_then(toml::Value::as_integer);
        if let Some(version) = version.filter(|version| *version > VERSION.into()) {
            bail!(
                "these settings have version {version}, and this x4k reads up to version {VERSION}; update x4k"
            );
        }
        let (mut settings, defaults): (Self, Self) =
            (toml::from_str(text)?, toml::from_str(DEFAULTS)?);
        settings.version = VERSION;
        fill_in(&mut settings.pad1, defaults.pad1);
        fill_in(&mut settings.gamepad, defaults.gamepad);
        fill_in(&mut settings.hotkeys, defaults.hotkeys);
        Ok(settings)
    }

    /// What a key holds on each pad.
    pub fn pads_of_key(&self, key: Key) -> [Pad; 2] {
        [&self.pad1, &self.pad2].map(|bindings| bound(bindings, &KeyName(key)))
    }

    pub fn pad_of_button(&self, button: Button) -> Pad {
        bound(&self.gamepad, &ButtonName(button))
    }

    pub fn hotkey(&self, trigger: Trigger) -> Option<Hotkey> {
        self.hotkeys
            .iter()
            .find(|(_, triggers)| triggers.contains(&trigger))
            .map(|(hotkey, _)| *hotkey)
    }

    /// Every hotkey, with the name of its first trigger.
    pub fn hotkey_names(&self) -> impl Iterator<Item = (Hotkey, String)> {
        self.hotkeys
            .keys()
            .map(|hotkey| (*hotkey, self.name_of(*hotkey)))
    }

    pub fn name_of(&self, hotkey: Hotkey) -> String {
        self.hotkeys
            .get(&hotkey)
            .and_then(|triggers| triggers.first())
            .map_or("none".into(), Trigger::to_string)
    }

    /// As in "A: Z, B: X, Start: Enter, Select: Tab".
    pub fn button_keys(&self) -> String {
        let buttons = self.pad1.range(PadButton::A..);
        let named = buttons
            .filter_map(|(button, keys)| Some(format!("{button:?}: {}", keys.first()?.0.name())));
        named.collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commented_file_and_an_empty_one_agree() {
        let defaults = Settings::parse(b"").unwrap();
        let windows = format!("\u{feff}{}", DEFAULTS.replace('\n', " \r\n"));
        assert_eq!(Settings::parse(windows.as_bytes()).unwrap(), defaults);
        assert_eq!(defaults.hotkey_names().count(), Hotkey::Gif as usize + 1);
        assert_eq!(
            defaults.button_keys(),
            "A: Z, B: X, Start: Enter, Select: Tab"
        );
    }

    #[test]
    fn a_key_that_is_rebound_loses_its_default_use() {
        let settings =
            Settings::parse(b"[pad1]\nb = ['z', 'Space']\n[hotkeys]\nrewind = ['f1']").unwrap();
        assert_eq!(settings.pads_of_key(Key::Z), [Pad::B, Pad::empty()]);
        assert_eq!(settings.pads_of_key(Key::Up), [Pad::UP, Pad::empty()]);
        assert_eq!(settings.hotkey(Trigger::Key(Key::F1)), Some(Hotkey::Rewind));
    }

    #[test]
    fn mistakes_are_named_by_line() {
        for (text, cause) in [
            ("[pad1]\na = ['Zed']", "no key named `Zed`"),
            ("[hotkeys]\nrewnid = []", "rewnid"),
            ("[picture]\nscale = 0", "from 1 to 8"),
            ("\n[picture", "unclosed table"),
        ] {
            let error = Settings::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains("line 2") && error.contains(cause), "{error}");
        }
        assert!(
            Settings::parse(b"version = 2\n[new]")
                .unwrap_err()
                .to_string()
                .contains("update x4k")
        );
    }
}
