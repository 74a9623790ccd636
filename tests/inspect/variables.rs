//! Variables by name and type, with rustc's `{:?}` for the right answers.

use x4k_cart::debug::{
    self, Argument, Field, Home, Look, Message, Notation, Placeholder, Record, Shape, Tag, Type,
    TypeId, Variable, Variant,
};
use x4k_cart::{Cartridge, Effort, Program};
use x4k_console::Console;
use x4k_inspect::variables::Variables;
use x4k_tests::{Play, agrees, assemble, compile_project, project};

use crate::printing::compile_as;

#[allow(clippy::all, unused)]
mod native {
    type Look = Vec<(&'static str, String)>;
    thread_local!(pub static LOOKS: std::cell::RefCell<Vec<Look>> = Default::default());

    macro_rules! look {
        ($($path:expr),*) => {
            LOOKS.with_borrow_mut(|it| it.push(vec![$((stringify!($path), format!("{:?}", $path))),*]))
        };
    }

    include!("programs/scopes.rs");
}

/// Calls `compare` with what the model makes of each path at each `look!`, and what rustc does.
fn at_each_look(is_debug: bool, mut compare: impl FnMut(&str, Result<String, String>, &str)) {
    native::main();
    let mut console = Console::new(compile_as(include_str!("programs/scopes.rs"), is_debug));
    for look in native::LOOKS.take() {
        assert_eq!(console.wait(1), "00000000\n");
        let variables = Variables::of(&console);
        for (path, wanted) in look {
            let shown = variables
                .find(path)
                .map(|node| variables.debug(&node, false));
            compare(path, shown.map_err(|error| error.to_string()), &wanted);
        }
    }
}

#[test]
fn a_debug_build_shows_every_variable_as_rustc_prints_it() {
    let mut count = 0;
    at_each_look(true, |path, shown, wanted| {
        assert_eq!(shown.as_deref(), Ok(wanted), "{path}");
        count += 1;
    });
    assert!(count > 180, "{count}");
}

#[test]
fn a_release_build_shows_what_it_keeps_and_nothing_wrong() {
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    at_each_look(false, |path, shown, wanted| match shown {
        Ok(shown) if shown == wanted => known.push(path.to_owned()),
        Ok(shown) => {
            assert!(agrees(&shown, wanted), "{path} is {wanted}, not {shown}");
            unknown.push(path.to_owned());
        }
        Err(_) => {}
    });
    assert!(
        known.contains(&"world.enemies[0].lives".into()),
        "{known:?}"
    );
    assert!(unknown.contains(&"world.phase".into()), "{unknown:?}");
}

const EDITED: &str = "
use x4k_sdk::prelude::*;
#[derive(Debug)] enum State { Idle, Hurt { frames: u16, by: Option<char> } }
#[derive(Debug)] struct Hero { lives: u8, speed: Fixed, state: State, bag: [i8; 3] }
static mut SCORE: u32 = 0;
fn show(hero: &Hero, turn: u8) {
    frame::present();
    debug::print!(\"{hero:?} {turn} {}\", unsafe { SCORE });
}
pub fn main() {
    let hero = &mut Hero { lives: 3, speed: Fixed::ONE, state: State::Idle, bag: [0; 3] };
    let mut turn = 0;
    loop {
        turn += 1;
        show(hero, turn);
    }
}";

#[test]
fn the_program_goes_on_with_an_edited_value() {
    let mut console = Console::new(compile_as(EDITED, true));
    console.wait(2);
    for (path, text) in [
        ("main::hero.lives", " 0x0_9 "),
        ("hero.speed", "-1.5"),
        ("hero.state", "Hurt { by: Some('\\''), frames: $10, }"),
        ("hero.bag", "[-128; 3]"),
        ("hero.bag[turn]", "127"),
        ("main::turn", "40"),
        ("SCORE", "4000000000"),
    ] {
        let variables = Variables::of(&console);
        let edit = variables.parse(&variables.find(path).unwrap(), text);
        edit.unwrap().apply(&mut console).unwrap();
    }
    console.wait(1);
    assert_eq!(
        console.wait(1),
        "Hero { lives: 9, speed: Fixed(-98304), state: Hurt { frames: 16, by: Some('\\'') }, \
         bag: [-128, -128, 127] } 41 4000000000"
    );

    let variables = Variables::of(&console);
    let hero = variables.find("hero").unwrap();
    assert!(
        variables
            .summary(&hero, 32)
            .starts_with("Hero { lives: 9, speed: -1.5, s…")
    );
    for shown in [variables.debug(&hero, true), variables.summary(&hero, 200)] {
        let edit = variables.parse(&hero, &shown).unwrap();
        assert!(
            edit.bytes()
                .iter()
                .all(|&(at, byte)| console.peek(at) == Some(byte))
        );
    }
}

#[test]
fn wrong_paths_and_values_are_explained() {
    let mut console = Console::new(compile_as(EDITED, true));
    console.wait(2);
    let variables = Variables::of(&console);
    for (path, text, wanted) in [
        ("lives", "", "did you mean `main::hero.lives`?"),
        (
            "hero.life",
            "",
            "has no field `life`, only `lives`, `speed`",
        ),
        ("hero.bag[3]", "", "has 3 elements, so there is no [3]"),
        ("hero.bag[-1]", "", "`-1` is not an index"),
        ("hero.bag[1", "", "expected `.field` or `[index]`"),
        ("hero.state.frames", "", "is Idle, which has no fields"),
        ("", "", "no variable"),
        ("hero.lives", "256", "a whole number from 0 to 255"),
        ("hero.lives", "-1", "a whole number from 0 to 255"),
        ("hero.lives", "1 2", "expected nothing more at `2`"),
        ("hero.bag[0]", "-129", "from -128 to 127"),
        ("hero.speed", "32768", "a number from -32768"),
        ("hero.speed", "NaN", "a number from -32768"),
        ("hero.state", "Dead", "expected `Idle` or `Hurt`"),
        ("hero.state", "Hurt { frames: 1 }", "2 values"),
        ("hero.bag", "[1; 4]", "expected 3"),
        ("show::turn", "1", "it is not `mut`"),
    ] {
        let edit = variables
            .find(path)
            .and_then(|node| variables.parse(&node, text));
        let message = edit.unwrap_err().to_string();
        assert!(message.contains(wanted), "{path} = {text}: {message}");
    }
}

#[test]
fn locals_are_found_from_any_instruction_of_the_firmware_or_a_handler() {
    let source = "use x4k_sdk::prelude::*;
        fn count(depth: u16) {
            let mine = [depth; 3];
            if depth > 0 { count(depth - 1) } else { loop { sprites::put(1, 2, Sprite::new(0)); frame::present() } }
            trace(mine[0].into());
        }
        pub fn main() { let mut total = 0x1234_5678; count(2); total += 1; trace(total) }";
    let mut console = Console::new(compile_as(source, true));
    console.wait(3);
    let mut in_handler = 0;
    while console.frame() < 5 {
        console.step().unwrap();
        let pc = console.cpu().pc & 0xff_ffff;
        in_handler += u32::from(
            console
                .debug_info_at(pc)
                .row_at(pc)
                .unwrap()
                .stack_depth
                .is_none(),
        );
        let variables = Variables::of(&console);
        for (path, wanted) in [("main::total", "305419896"), ("count#3::mine", "[2, 2, 2]")] {
            let node = variables
                .find(path)
                .unwrap_or_else(|error| panic!("at {pc:x}: {error}"));
            assert_eq!(variables.debug(&node, false), wanted, "at {pc:x}");
        }
    }
    assert!(in_handler > 10, "{in_handler}");
}

#[test]
fn the_number_of_lives_is_found_in_tsh() {
    for is_debug in [false, true] {
        let mut console = Console::new(compile_project(&project("games/tsh").with_debug(is_debug)));
        console.play("wait 60\ntap a\nwait 240");
        let variables = Variables::of(&console);
        let found = variables.search("LIVES", 9);
        let lives = found
            .iter()
            .find(|it| it.path == "play_stage::world.tally.lives");
        let wanted = format!("{:?}", tsh::rules::Tally::NEW_GAME.lives);
        assert_eq!(variables.debug(lives.unwrap(), false), wanted);
        while is_debug && console.frame() < 308 {
            console.step().unwrap();
            let found = Variables::of(&console).find("play_stage::world.tally.lives");
            found.unwrap_or_else(|error| panic!("at {:x}: {error}", console.cpu().pc));
        }
    }
}

#[test]
fn tables_that_lead_in_circles_or_nowhere_have_limits() {
    let ty = |size, shape| Type {
        name: "\x1b[2J".into(),
        size,
        shape,
    };
    let record = |look, fields: &[u32]| {
        let field = |&ty: &u32| Field {
            name: "f".into(),
            ty: TypeId(ty),
            offset: 0,
        };
        let fields = fields.iter().map(field).collect();
        let variants = vec![Variant {
            name: "R".into(),
            discriminant: 0,
            fields,
        }];
        Shape::Record(Record {
            look,
            tag: Tag::None,
            variants,
        })
    };
    let types = vec![
        ty(4, record(Look::Struct, &[0, 0, 0])),
        ty(0, record(Look::Transparent, &[1])),
        ty(u32::MAX, Shape::Array(TypeId(2), u32::MAX)),
        ty(4, Shape::Reference(TypeId(3))),
        ty(99, Shape::Signed),
        ty(0, Shape::Unsigned),
        ty(8, Shape::Reference(TypeId(7))),
        ty(0, Shape::Slice(TypeId(77))),
    ];
    let numbers = || (0..=types.len() as u32).map(TypeId);
    let variable = |ty: TypeId| Variable {
        name: format!("V{}", ty.0),
        ty,
        home: Home::Address(0x6000),
        scope: None,
        lost: Vec::new(),
    };
    let placeholder = |ty: TypeId| Placeholder {
        argument: ty.0,
        notation: Notation::Debug,
        fill: '字',
        marks: "#".into(),
        width: Some(debug::Count::Fixed(u16::MAX)),
        precision: Some(debug::Count::Argument(u32::MAX)),
        text_after: String::new(),
    };
    let tables = debug::Variables {
        is_debug_build: true,
        variables: numbers().map(variable).collect(),
        messages: vec![Message {
            text_before: String::new(),
            placeholders: numbers().rev().map(placeholder).collect(),
            arguments: numbers()
                .map(|ty| Argument {
                    ty,
                    is_inline: true,
                })
                .collect(),
        }],
        panic_record: Some(u32::MAX),
        types,
    };
    let code = assemble("move.w #1,0x6000\n1: move.l #0x6000,0xec0010\nbra 1b")
        .program
        .raw()
        .to_vec();
    let program = Program::pack_with_variables(code, tables, Effort::Quick).unwrap();
    let file = Cartridge::new("test", program).to_bytes();
    let mut console = Console::new(Cartridge::from_bytes(&file).unwrap());
    assert!((1 << 20..2 << 20).contains(&console.wait(1).len()));

    let variables = Variables::of(&console);
    assert!(variables.search("f", 1_000_000).len() < 20_000);
    assert_eq!(variables.statics().len(), 9);
    for node in variables.statics() {
        assert!(variables.summary(&node, 80).chars().count() <= 80);
        assert!(!node.type_name.contains('\x1b'));
        assert!(variables.children(&node, 0..3).len() <= 3);
        for text in [
            "0",
            "[[[0; 16777216]; 16777216]; 16777216]",
            &"R { f: ".repeat(999),
        ] {
            assert!(
                variables.parse(&node, text).is_err(),
                "{} = {text}",
                node.name
            );
        }
    }
}
