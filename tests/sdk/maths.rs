//! Arithmetic and random numbers are the same on the console as natively.

use x4k_console::{Console, Setup};
use x4k_tests::Play;

use crate::{build, native_and_console, numbers};

#[test]
fn the_console_agrees_with_the_host() {
    let source = include_bytes!("native_and_console.rs").to_vec();
    let project = x4k_compiler::Project::from_source(
        "test",
        "#![no_std] mod shared; pub fn main() { shared::checksums(x4k_sdk::trace); }",
    );
    let cartridge = x4k_tests::compile_project(&project.with_file("shared.rs", source));
    let mut native = Vec::new();
    native_and_console::checksums(|sum| native.push(sum));
    assert_eq!(x4k_tests::traces_of(cartridge), native);
}

#[test]
fn the_generator_follows_the_runs_seed_until_it_is_given_another() {
    let cartridge = build(
        "trace(random::below(0).into());
        random::seed(1);
        trace(random::below(0).into());
        frame::wait(1);
        random::stir();
        trace(random::below(0).into());",
        &[],
    );
    let [first, second] = [10, 11].map(|seed| {
        let setup = Setup {
            seed,
            ..Setup::default()
        };
        numbers(&Console::with_setup(cartridge.clone(), setup).run_to_end().1)
    });
    assert_eq!(first[0], u32::from(x4k_sdk::Random::new(10).below(0)));
    assert_eq!(first[1], second[1]);
    assert!(first[0] != second[0] && first[2] != second[2] && first[2] != first[0]);
}

#[test]
fn trace_alone_needs_no_firmware() {
    let cartridge = x4k_tests::compile("#![no_std] pub fn main() { x4k_sdk::trace(0x12345678); }");
    let move_to_port = [0x23, 0xFC, 0x12, 0x34, 0x56, 0x78, 0x00, 0xEC, 0x00, 0x00];
    assert_eq!(
        cartridge.program.raw(),
        [&move_to_port[..], &[0x4E, 0x75]].concat()
    );
}
