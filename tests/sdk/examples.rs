//! Every example builds, draws something and survives a restless player.

use std::collections::HashSet;
use std::fs;

use x4k_cart::{Effort, import_elf};
use x4k_console::{Console, Stop};
use x4k_tests::{Play, compile_project, gcc, project, workspace};

#[test]
fn the_rust_examples_run() {
    let names = fs::read_dir(workspace("games/examples")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = Vec::from_iter(names.filter(|name| name.ends_with(".rs")));
    assert!(names.len() >= 9);
    for name in names {
        let cartridge = compile_project(&project(&format!("games/examples/{name}")));
        assert!(name != "no_assets.rs" || cartridge.assets.is_empty());
        let mut console = Console::new(cartridge);
        console.wait(150);
        let colours: HashSet<&u32> = console.picture().pixels().iter().collect();
        assert!(colours.len() > 1, "{name} shows nothing");
        console.play_randomly(1, 300);
    }
}

#[test]
fn the_c_and_assembly_examples_move_their_ball() {
    for source in ["c/ball.c", "assembly/ball.s"] {
        let arguments = [
            "-Os", "-Wall", "-Wextra", "-Werror", "-T", "c/x4k.ld", source,
        ];
        let elf = gcc(&workspace("games/examples"), &arguments);
        let mut console = Console::new(import_elf("ball", &elf, Effort::Quick).unwrap());
        let output = console.play("wait 10\nhold right for 20\nhold up for 5\ntap a");
        assert_eq!(crate::numbers(&output), [204 << 16 | 115], "{source}");
        assert_eq!(console.pixel(204 + 8, 115 + 8) >> 16, 0xFF, "{source}");
        assert!((144..240).any(|x| console.pixel(x, 18) != 0), "{source}");
        console.input(x4k_console::Input::pad(x4k_console::Pad::START));
        assert!(console.run_to_end().0 == Stop::Exited(0), "{source}");
    }
}
