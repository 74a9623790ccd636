//! What cannot be compiled gets an error that says why, and data goes where it costs least.

use x4k_compiler::{Options, Project, intermediate};
use x4k_ir::{Module, Op, Section, Symbol};

use crate::stages::{self, Ending, Outcome};

fn lowered(source: &str) -> Result<Module, String> {
    let options = Options {
        optimise: false,
        verify: true,
    };
    intermediate(&Project::from_source("test", source), options).map_err(|error| error.to_string())
}

fn assert_refused(source: &str, reason: &str) {
    let error = lowered(source).map(drop).expect_err(source);
    assert!(error.contains(reason), "{error}");
}

#[test]
fn endless_generic_recursion_is_refused() {
    let wraps = "fn f<T>(x: T) { f((x,)) } pub fn main() { f(0) }";
    assert_refused(wraps, "ever larger");
    let doubles = "fn f<T>(x: Option<&T>) { f::<(T, T)>(None) } pub fn main() { f::<u8>(None) }";
    assert_refused(doubles, "ever larger");
    let branches = "fn f<T>() { f::<[T; 1]>(); f::<&T>() } pub fn main() { f::<u8>() }";
    assert_refused(branches, "ever larger");
}

#[test]
fn huge_and_endless_types_are_refused() {
    assert_refused(
        "pub fn main() { let a = [[0u32; 65536]; 65536]; }",
        "no value may take more than",
    );
    assert_refused(
        "static A: [u8; 3_000_000] = [0; 3_000_000]; pub fn main() {}",
        "3000000 bytes",
    );
    let grows = "trait T { type A; } impl<X> T for X { type A = S<(X,)>; }
        struct S<X: T>(X::A); pub fn main() { size_of::<S<u8>>(); }";
    assert_refused(grows, "too deeply");
}

#[test]
fn constants_that_never_finish_are_refused() {
    assert_refused("const A: u8 = loop {}; pub fn main() {}", "too many steps");
    assert_refused(
        "const fn f() -> u8 { f() } const A: u8 = f(); pub fn main() {}",
        "too deeply",
    );
    assert_refused(
        "const A: [u8; 1] = B; const B: [u8; 1] = A; pub fn main() {}",
        "depends on itself",
    );
}

#[test]
fn a_panic_in_a_constant_is_shown_at_its_line() {
    let source =
        "const fn f(n: usize) -> u8 {\n[1, 2][n]\n}\nconst A: u8 = f(2);\npub fn main() {}";
    assert_refused(source, "index out of bounds");
    assert_refused(source, ".rs:2:");
    assert_refused(
        "const _: () = assert!(1 > 2, \"too few\"); pub fn main() {}",
        "too few",
    );
}

#[test]
fn the_asset_bank_holds_no_code_and_no_variables() {
    let functions =
        "x4k_sdk::in_assets! { static A: [fn(); 1] = [main]; } pub fn main() { A[0]() }";
    assert_refused(functions, "holds only data");
    let variable =
        "x4k_sdk::in_assets! { static mut A: u8 = 0; } pub fn main() { unsafe { A = 1 } }";
    assert_refused(variable, "read-only");
}

/// The section and size of each global that is part of the program.
fn globals(module: &Module) -> Vec<(Section, usize)> {
    let global = |symbol| match symbol {
        Symbol::Global(id) => Some((module.globals[id].section, module.globals[id].bytes.len())),
        Symbol::Function(_) => None,
    };
    module.reached().into_iter().filter_map(global).collect()
}

#[test]
fn what_an_asset_points_to_is_an_asset() {
    let source = "const LAST: &[&str] = &[\"end\"];
        x4k_sdk::in_assets! { static PAGES: [&[&str]; 2] = [&[\"one\", \"three\"], LAST]; }
        pub fn main() { x4k_sdk::trace(PAGES[1][0].len() as u32) }";
    let globals = globals(&lowered(source).unwrap());
    assert_eq!(globals.len(), 6);
    assert!(
        globals
            .iter()
            .all(|&(section, _)| section == Section::Asset)
    );
}

#[test]
fn a_constant_table_is_stored_once_and_never_copied() {
    let source = "const TABLE: [u16; 9] = [3, 1, 4, 1, 5, 9, 2, 6, 5];
        fn pick(index: usize) -> u16 { TABLE[index] }
        pub fn main() {
            let table = TABLE;
            for n in TABLE { x4k_sdk::trace((pick(n.into()) + table[n as usize]).into()) }
        }";
    let module = intermediate(&Project::from_source("test", source), Options::default()).unwrap();
    assert_eq!(globals(&module), [(Section::Constant, 18)]);
    let main = &module.functions[module.entry.unwrap()];
    assert!(
        !main
            .insts
            .values()
            .any(|inst| matches!(inst.op, Op::Copy { .. }))
    );
}

#[test]
fn a_new_game_is_built_where_it_stays() {
    let source = "use core::hint::black_box;
        struct Game { board: [u16; 100], score: u16 }
        impl Game {
            #[inline(never)] fn step(&mut self) { self.board[black_box(3)] += self.score }
            #[inline(never)] fn new(score: u16) -> Self {
                let mut game = Self { board: [1; 100], score };
                game.step();
                game
            }
        }
        pub fn main() {
            let mut game = Game::new(1);
            loop {
                game.step();
                if game.board[3] > 9 { game = Game::new(game.score + 1) }
                x4k_sdk::trace(game.board[3].into());
            }
        }";
    let module = intermediate(&Project::from_source("test", source), Options::default()).unwrap();
    assert!(!module.to_string().contains("copy"), "{module}");
}

#[test]
fn an_array_of_none_is_one_fill() {
    let source = "pub fn main() { let mut slots: [Option<[u16; 20]>; 20] = [None; 20]; }";
    let module = lowered(source).unwrap();
    let main = &module.functions[module.entry.unwrap()];
    let ops = main.insts.values().map(|inst| &inst.op);
    let writes: Vec<_> = ops
        .filter(|op| matches!(op, Op::Store { .. } | Op::Fill { .. }))
        .collect();
    assert!(matches!(writes[..], [Op::Fill { .. }]), "{writes:?}");
}

#[test]
fn more_values_than_compete_for_registers_are_all_kept() {
    let numbers = 0..150;
    let lets = numbers
        .clone()
        .map(|n| format!("let v{n} = black_box({n}u8);"));
    let traces = numbers
        .clone()
        .map(|n| format!("x4k_sdk::trace(v{n}.into());"));
    let body: String = lets.chain(traces).collect();
    let expected = Outcome {
        traces: numbers.collect(),
        ending: Ending::Returned,
    };
    let source = format!("use core::hint::black_box; pub fn main() {{ {body} }}");
    if let Err(mismatch) = stages::check(&source, &expected) {
        panic!("{mismatch}");
    }
}
