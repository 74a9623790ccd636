//! The settings screen, and the file behind it.

use x4k_player::settings::DEFAULTS;
use x4k_player::ui::colour;
use x4k_player::{Button, Event, GamepadEvent, Key, MemoryStorage, Storage};
use x4k_tests::pictures::{count, rgb};
use x4k_tests::programs::{PAD_ECHO, RED, looping};

use crate::rig::Rig;

fn with_file(text: &str) -> MemoryStorage {
    let mut storage = MemoryStorage::default();
    storage.write("settings.toml", text.as_bytes()).unwrap();
    storage
}

fn file(rig: &Rig) -> String {
    String::from_utf8(rig.storage.read("settings.toml").unwrap().unwrap()).unwrap()
}

fn tap(rig: &mut Rig, button: Button) {
    for down in [true, false] {
        rig.event(Event::Gamepad(GamepadEvent::Button {
            port: 0,
            button,
            down,
        }));
        rig.turns(2);
    }
}

#[test]
fn keys_buttons_volume_and_scaling_are_set_in_a_game_s_menu_and_kept() {
    let original = format!("# Mine\n{DEFAULTS}");
    let mut rig = Rig::playing_with(with_file(&original), looping(PAD_ECHO));
    rig.keys("F2 Up Up Up Up Enter");
    rig.keys(&["Left"; 10].join(" "));
    rig.keys("Down Enter Down Down Down Down Down Down Enter");
    rig.look("awaiting a key");
    rig.keys("LeftShift Left Enter");
    tap(&mut rig, Button::Numbered(288));
    rig.look("settings");
    rig.keys("Escape Escape");
    let expected = (original.replace("volume = 100", "volume = 50"))
        .replace(r#"scaling = "even""#, r#"scaling = "fit""#)
        .replace(r#"a = ["Z"]"#, r#"a = ["LeftShift"]"#)
        .replace(r#"["South", "North"]"#, r#"["Button288"]"#);
    assert_eq!(file(&rig), expected);

    for mut rig in [
        Rig::playing_with(with_file(&expected), looping(PAD_ECHO)),
        rig,
    ] {
        rig.turns(3);
        rig.keys("Z LeftShift");
        rig.turns(2);
        tap(&mut rig, Button::South);
        tap(&mut rig, Button::Numbered(288));
        assert_eq!(rig.traces(), [0xff, 0x1df, 0x1ff, 0x2df, 0x2ff]);
        assert_eq!(rig.gains.last(), Some(&Some(0.25)));
    }
}

#[test]
fn the_launcher_sets_a_hotkey_and_can_reset_it() {
    let mut rig = Rig::launcher(MemoryStorage::default(), Vec::new());
    rig.keys("F2 Up Up Up Enter Escape Enter LeftShift+G");
    assert_eq!(file(&rig), DEFAULTS.replace("Shift+F12", "Shift+G"));
    rig.look("hotkeys");
    rig.keys("Delete");
    assert!(file(&rig).contains("gif = []"));
    rig.keys("Down Enter Down Enter");
    assert_eq!(file(&rig), DEFAULTS);
    rig.keys("Escape");
    assert!(rig.has_quit());
}

#[test]
fn a_mistake_in_the_file_is_shown_and_the_file_is_left_alone() {
    let text = "[pad1]\na = ['Zed']";
    let mut rig = Rig::playing_with(with_file(text), looping(PAD_ECHO));
    rig.turns(3);
    let warning = rig.warnings()[0];
    assert!(
        warning.contains("settings.toml") && warning.contains("line 2") && warning.contains("Zed")
    );
    assert!(count(&rig.look("mistake"), rgb(colour::BAD)) > 300);
    rig.keys("F2 Up Up Up Up Enter Left Escape Escape");
    assert!(rig.warnings()[1].contains("only for this run"));
    assert_eq!(
        (file(&rig).as_str(), rig.gains.last()),
        (text, Some(&Some(0.95 * 0.95)))
    );
}

#[test]
fn the_keys_are_named_as_a_game_starts_by_their_caps() {
    let first_picture = |settings, cap: Option<(Key, char)>| {
        let mut rig = Rig::playing_with(with_file(settings), looping(""));
        cap.into_iter()
            .for_each(|(key, letter)| rig.event(Event::KeyCap(key, letter)));
        rig.turns(3);
        let picture = rig.look("keys");
        rig.turns(200);
        assert_eq!(count(&rig.look("no keys"), RED), 1152 * 768);
        picture
    };
    let german = first_picture("", Some((Key::Z, 'y')));
    assert!(german == first_picture("pad1.a = ['Y']", None));
    assert!(german != first_picture("", None));
}

#[test]
fn a_hotkey_does_not_take_a_key_from_the_menus() {
    let storage = with_file("[hotkeys]\npause = ['Enter']\nadvance = ['Up']");
    let mut rig = Rig::playing_with(storage, looping(""));
    rig.keys("F2 Up Enter");
    assert!(rig.has_quit());
}
