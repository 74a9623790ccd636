//! Changing one setting, in memory and in the user's file.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::Result;
use toml_edit::{DocumentMut, Item, Table, Value};
use x4k_cart::decode_text_strictly;

use crate::bindings::{ButtonName, KeyName, PadButton, Trigger};
use crate::hotkey::Hotkey;
use crate::picture::Scaling;
use crate::settings::Settings;
use crate::volume::Volume;

/// What a key or a button can be bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// On pad 0 or 1, by a key.
    Key(usize, PadButton),
    /// On the gamepad's own pad, by its button.
    Gamepad(PadButton),
    Hotkey(Hotkey),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Volume(Volume),
    Scaling(Scaling),
    ScanLines(bool),
    /// In place of the action's other triggers on that device. The trigger loses its other uses.
    Bind(Action, Trigger),
    Unbind(Action),
    ResetBindings,
}

impl Action {
    pub fn takes(self, trigger: Trigger) -> bool {
        matches!(
            (self, trigger),
            (Self::Key(..), Trigger::Key(_))
                | (Self::Gamepad(_), Trigger::Gamepad(_))
                | (Self::Hotkey(_), _)
        )
    }
}

fn listed<K: Ord, V: Copy + Into<Trigger>>(
    bindings: &BTreeMap<K, Vec<V>>,
    action: K,
) -> Vec<Trigger> {
    let list = bindings.get(&action).into_iter().flatten();
    list.map(|&name| name.into()).collect()
}

fn remove<K, V: Copy + Into<Trigger>>(bindings: &mut BTreeMap<K, Vec<V>>, trigger: Trigger) {
    for list in bindings.values_mut() {
        list.retain(|&name| name.into() != trigger);
    }
}

impl Settings {
    pub fn triggers(&self, action: Action) -> Vec<Trigger> {
        match action {
            Action::Key(port, button) => listed([&self.pad1, &self.pad2][port], button),
            Action::Gamepad(button) => listed(&self.gamepad, button),
            Action::Hotkey(hotkey) => listed(&self.hotkeys, hotkey),
        }
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Volume(volume) => self.sound.volume = volume,
            Change::Scaling(scaling) => self.picture.scaling = scaling,
            Change::ScanLines(are_on) => self.picture.scan_lines = are_on,
            Change::Bind(action, trigger) if action.takes(trigger) => {
                remove(&mut self.pad1, trigger);
                remove(&mut self.pad2, trigger);
                remove(&mut self.gamepad, trigger);
                remove(&mut self.hotkeys, trigger);
                let mut triggers = self.triggers(action);
                triggers.retain(|other| other.is_button() != trigger.is_button());
                triggers.push(trigger);
                triggers.sort_by_key(|trigger| trigger.is_button());
                self.bind(action, triggers);
            }
            Change::Bind(..) => {}
            Change::Unbind(action) => self.bind(action, Vec::new()),
            Change::ResetBindings => {
                let Self {
                    pad1,
                    pad2,
                    gamepad,
                    hotkeys,
                    ..
                } = Self::standard();
                (self.pad1, self.pad2, self.gamepad, self.hotkeys) = (pad1, pad2, gamepad, hotkeys);
            }
        }
    }

    fn bind(&mut self, action: Action, triggers: Vec<Trigger>) {
        let keys = triggers.iter().filter_map(|trigger| match trigger {
            Trigger::Key(key) => Some(KeyName(*key)),
            _ => None,
        });
        let buttons = triggers.iter().filter_map(|trigger| match trigger {
            Trigger::Gamepad(button) => Some(ButtonName(*button)),
            _ => None,
        });
        match action {
            Action::Key(0, button) => drop(self.pad1.insert(button, keys.collect())),
            Action::Key(_, button) => drop(self.pad2.insert(button, keys.collect())),
            Action::Gamepad(button) => drop(self.gamepad.insert(button, buttons.collect())),
            Action::Hotkey(hotkey) => drop(self.hotkeys.insert(hotkey, triggers)),
        }
    }

    /// Each setting that a [`Change`] can reach, with its table and key.
    fn entries(&self) -> Vec<(&'static str, String, Value)> {
        fn array(list: Option<&Vec<impl Display>>) -> Value {
            list.into_iter()
                .flatten()
                .map(ToString::to_string)
                .collect()
        }
        let mut entries = vec![
            (
                "sound",
                "volume".into(),
                i64::from(self.sound.volume.percent()).into(),
            ),
            (
                "picture",
                "scaling".into(),
                key_of(self.picture.scaling).into(),
            ),
            (
                "picture",
                "scan_lines".into(),
                self.picture.scan_lines.into(),
            ),
        ];
        for button in PadButton::ALL {
            entries.push(("pad1", key_of(button), array(self.pad1.get(&button))));
            entries.push(("pad2", key_of(button), array(self.pad2.get(&button))));
            entries.push(("gamepad", key_of(button), array(self.gamepad.get(&button))));
        }
        for (hotkey, triggers) in &self.hotkeys {
            entries.push(("hotkeys", key_of(hotkey), array(Some(triggers))));
        }
        entries
    }
}

/// A variant's name, as the file spells it.
fn key_of(variant: impl serde::Serialize) -> String {
    let value = toml::Value::try_from(variant).ok();
    (value.as_ref().and_then(toml::Value::as_str))
        .expect("it is a unit variant")
        .to_owned()
}

impl Change {
    /// The file with this change made, and its comments and layout as they were. A file with a
    /// mistake in it is refused.
    pub fn made_in(self, file: &[u8]) -> Result<Vec<u8>> {
        Settings::parse(file)?;
        let text = self.made_in_text(&decode_text_strictly(file)?)?;
        let has_crlf = file.windows(2).any(|pair| pair == b"\r\n");
        Ok(text
            .replace('\n', if has_crlf { "\r\n" } else { "\n" })
            .into())
    }

    pub fn made_in_text(self, text: &str) -> Result<String> {
        let mut wanted = Settings::parse_text(text)?;
        wanted.apply(self);
        let mut document: DocumentMut = text.parse()?;
        // A binding that is left out has its default only while no other takes that, so writing
        // one may change another.
        loop {
            let present = Settings::parse_text(&document.to_string())?.entries();
            let mut entries = wanted.entries().into_iter().zip(present);
            let Some(((table, key, value), _)) =
                entries.find(|(a, b)| a.2.to_string() != b.2.to_string())
            else {
                break;
            };
            set(&mut document, table, &key, value);
        }
        Ok(document.to_string())
    }
}

fn set(document: &mut DocumentMut, table: &str, key: &str, mut value: Value) {
    let item = &mut document.entry(table).or_insert(Item::Table(Table::new()))[key];
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Button, DEFAULTS, Key};

    fn changed(file: &str, change: Change) -> String {
        String::from_utf8(change.made_in(file.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn only_the_changed_values_are_rewritten() {
        let file = DEFAULTS
            .replace(r#"a = ["Z"]"#, "a  = ['Z'] # mine")
            .replace('\n', "\r\n");
        let change = Change::Bind(Action::Key(0, PadButton::A), Trigger::Key(Key::X));
        let expected = file
            .replace("['Z']", r#"["X"]"#)
            .replace(r#"b = ["X"]"#, "b = []");
        assert_eq!(changed(&file, change), expected);
    }

    #[test]
    fn a_hotkey_keeps_its_triggers_on_the_other_device() {
        let change = Change::Bind(
            Action::Hotkey(Hotkey::Menu),
            Trigger::Gamepad(Button::Numbered(297)),
        );
        assert_eq!(
            changed("", change),
            "[hotkeys]\nmenu = [\"F2\", \"Gamepad:Button297\"]\n"
        );
    }

    #[test]
    fn the_file_says_what_memory_does_after_any_changes() {
        let (a, b) = (PadButton::A, PadButton::B);
        let changes = [
            Change::Bind(Action::Key(1, a), Trigger::Key(Key::Z)),
            Change::Bind(Action::Hotkey(Hotkey::SaveState), Trigger::Key(Key::X)),
            Change::Unbind(Action::Key(0, b)),
            Change::Bind(Action::Gamepad(b), Trigger::Gamepad(Button::Mode)),
            Change::Volume(Volume::try_from(35).unwrap()),
            Change::Scaling(Scaling::Fit),
            Change::ResetBindings,
        ];
        for start in ["", DEFAULTS, "pad1 = { b = ['Up'] }\npicture.scale = 2\n"] {
            for (first, second) in changes
                .iter()
                .flat_map(|a| changes.iter().map(move |b| (a, b)))
            {
                let mut settings = Settings::parse(start.as_bytes()).unwrap();
                settings.apply(*first);
                settings.apply(*second);
                let file = changed(&changed(start, *first), *second);
                let entries = |settings: Settings| {
                    Vec::from_iter(settings.entries().iter().map(|it| it.2.to_string()))
                };
                assert_eq!(
                    entries(Settings::parse(file.as_bytes()).unwrap()),
                    entries(settings),
                    "{file}"
                );
            }
        }
    }

    #[test]
    fn a_file_that_is_not_understood_is_not_rewritten() {
        for file in [&b"[pad1]\na = ['Zed']"[..], b"# \x83\x81\x83\x82\n"] {
            assert!(Change::ScanLines(true).made_in(file).is_err());
        }
    }
}
