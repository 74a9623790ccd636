//! What the user's keys are called in their layout.

use std::collections::BTreeMap;

use x4k_settings::{Action, Hotkey, Key, PadButton, Settings, Trigger};

#[derive(Default)]
pub struct KeyCaps(BTreeMap<Key, char>);

impl KeyCaps {
    pub fn learn(&mut self, key: Key, letter: char) {
        if !(letter.is_control() || letter.is_whitespace() || key.is_on_keypad()) {
            self.0.insert(key, letter);
        }
    }

    fn key(&self, key: Key) -> String {
        (self.0.get(&key)).map_or(key.name(), |letter| letter.to_uppercase().take(1).collect())
    }

    pub fn trigger(&self, trigger: Trigger) -> String {
        match trigger {
            Trigger::Key(key) => self.key(key),
            Trigger::ShiftKey(key) => format!("Shift+{}", self.key(key)),
            Trigger::Gamepad(button) => button.name(),
        }
    }

    /// The name of the action's first trigger.
    fn action(&self, settings: &Settings, action: Action) -> Option<String> {
        Some(self.trigger(*settings.triggers(action).first()?))
    }

    pub fn hotkey(&self, settings: &Settings, hotkey: Hotkey) -> String {
        (self.action(settings, Action::Hotkey(hotkey))).unwrap_or("none".into())
    }

    /// As in "Move: arrows   A: Z   B: X   Start: Enter   Select: Tab".
    pub fn pad(&self, settings: &Settings) -> String {
        let name = |button: &PadButton| self.action(settings, Action::Key(0, *button));
        let (stick, buttons) = PadButton::ALL.split_at(4);
        let stick = match Vec::from_iter(stick.iter().filter_map(name)).join(" ") {
            keys if keys == "Up Down Left Right" => "arrows".to_owned(),
            keys => keys,
        };
        let buttons = buttons
            .iter()
            .filter_map(|button| Some(format!("   {button:?}: {}", name(button)?)));
        format!("Move: {stick}{}", String::from_iter(buttons))
    }
}
