//! The list of games.

use x4k_player::MemoryStorage;
use x4k_tests::pictures::count;
use x4k_tests::programs::{COUNTER, RED, looping};
use x4k_tests::{assemble, rom};

use crate::rig::Rig;

fn launcher() -> Rig {
    let games = vec![rom("fifteen"), assemble("rts"), looping(COUNTER)];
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
