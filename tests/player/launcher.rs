//! The list of games.

use x4k_player::{Event, Key, MemoryStorage};
use x4k_tests::pictures::count;
use x4k_tests::programs::{COUNTER, RED, looping};
use x4k_tests::{assemble, rom};

use crate::rig::Rig;

fn launcher() -> Rig {
    let games = vec![
        ("fifteen", rom("fifteen")),
        ("ends", assemble("rts")),
        ("counter", looping(COUNTER)),
        ("/games/Rensa.x4k", rom("rensa")),
        ("/games/old/tsh.x4k", rom("tsh")),
    ];
    let mut rig = Rig::launcher(MemoryStorage::default(), games);
    rig.turns(1);
    rig.look("launcher");
    rig
}

#[test]
fn a_game_is_previewed_started_and_left() {
    let mut rig = launcher();
    rig.keys("Up");
    rig.turns(20);
    assert!(count(&rig.look("preview"), RED) > 100_000);
    assert!(rig.traces().is_empty());
    rig.keys("Enter");
    rig.turns(3);
    assert_eq!(rig.traces()[0], 1);
    rig.keys("LeftShift+F2");
    assert!((1..500_000).contains(&count(&rig.look("back"), RED)));
    rig.keys("Escape");
    assert!(rig.has_quit());
}

#[test]
fn a_click_starts_the_game_under_it_and_its_end_leads_back() {
    let mut rig = launcher();
    rig.click(300, 260);
    assert_eq!(rig.console().cartridge().program.raw(), [0x4e, 0x75]);
    rig.turns(2);
    assert!(rig.player.session().is_none() && !rig.has_quit());
}

fn playing(rig: &Rig) -> &str {
    &rig.console().cartridge().label.id
}

#[test]
fn a_cartridge_is_opened_from_any_folder_by_the_pad_alone() {
    let mut rig = launcher();
    rig.keys("Right Enter Enter Down Down Right Left Down");
    rig.look("browser");
    rig.keys("Enter");
    assert_eq!(playing(&rig), "x4k.rensa");
}

#[test]
fn a_name_or_a_path_may_be_typed_and_a_wrong_one_is_named() {
    for (typed, id) in [
        ("gax\u{8}\nren\n", "x4k.rensa"),
        ("/games/old/tsh.x4kz\n\u{8}\n", "x4k.tsh"),
    ] {
        let mut rig = launcher();
        rig.click(920, 48);
        for letter in typed.chars() {
            match letter {
                '\n' => rig.keys("Enter"),
                '\u{8}' => rig.keys("Backspace"),
                // On the key of the pad's A, which must not confirm.
                _ => rig.event(Event::KeyDown {
                    key: Key::Z,
                    text: Some(letter),
                    repeat: false,
                }),
            }
        }
        assert_eq!(playing(&rig), id);
        assert_eq!(rig.warnings().len(), usize::from(id == "x4k.tsh"));
    }
}
