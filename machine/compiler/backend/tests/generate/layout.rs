//! Where things go, and what does not fit.

use x4k_backend::{Error, Target, generate, generate_for};
use x4k_debug_info::SymbolKind;
use x4k_profile::MemoryLayout;

use crate::machine::{Machine, check, parse};

/// A game that only writes to the global or slot `subject`.
fn touching(declarations: &str, slots: &str, subject: &str) -> String {
    format!(
        "{declarations}\nentry @main\nfn @main() {{\n{slots}\nstart:\nstore volatile 0xec0000:ptr, {subject}\nreturn\n}}"
    )
}

fn refusal(text: &str, target: Target) -> String {
    generate(&x4k_ir::parse(text).unwrap(), target)
        .unwrap_err()
        .to_string()
}

#[test]
fn initial_values_arrive_with_their_pointers() {
    let image = check(&format!(
        "constant @text align 1 [61 62 63]
        variable @sparse align 2 [00 09 {} 00 07]
        variable @pointers align 2 [00 00 00 01 00 00 00 00] {{ 0: @text, 4: @sparse }}
        variable @odd align 1 [05]
        entry @main
        fn @main() {{
        start:
            letter_at: ptr = load @pointers
            letter: i8 = load letter_at
            odd: i8 = load @odd
            sum: i8 = add letter, odd
            wide: i32 = zext sum
            store volatile 0xec0000:ptr, wide
            second: ptr = offset @pointers, 4:i16
            sparse: ptr = load second
            first: i32 = load sparse
            store volatile 0xec0000:ptr, first
            last_at: ptr = offset sparse, 20000:i16
            last: i32 = load last_at
            store volatile 0xec0000:ptr, last
            return
        }}",
        "00 ".repeat(20_000)
    ));
    assert!(image.code.len() < 200, "long runs of zeros cost nothing");
}

#[test]
fn variables_that_start_as_zeros_need_no_start_up_code() {
    let image = generate(
        &parse(&touching("variable @map align 2 zeros 9000", "", "@map")),
        Target::Game,
    )
    .unwrap();
    let symbols: Vec<_> = image
        .debug
        .symbols
        .iter()
        .map(|symbol| (&*symbol.name, symbol.kind, symbol.address))
        .collect();
    assert_eq!(
        symbols,
        [
            ("main", SymbolKind::Function, 0x2000),
            ("map", SymbolKind::Variable, 0x6000)
        ]
    );
    assert_eq!((image.entry, image.variables_end), (0x2000, 0x6000 + 9000));
}

#[test]
fn a_copy_can_be_longer_than_a_word_counts() {
    check(
        "variable @from align 2 zeros 300002
        variable @to align 2 zeros 300002
        entry @main
        fn @main() {
        start:
            fill @from, 0x1234:i16, 150001 align 2
            copy @to, @from, 300002 align 2
            end: ptr = offset @to, 299998:i32
            last: i32 = load end
            store volatile 0xec0000:ptr, last
            return
        }",
    );
}

#[test]
fn a_program_beyond_the_program_area_can_still_be_measured() {
    let image = generate(
        &parse(&touching("constant @big align 2 zeros 70000", "", "@big")),
        Target::Game,
    )
    .unwrap();
    assert_eq!(
        image.debug.symbol_named("big").map(|symbol| symbol.size),
        Some(70_000)
    );
    assert!(image.code.len() > 70_000);
}

#[test]
fn what_does_not_fit_is_named() {
    assert_eq!(
        refusal(
            &touching("variable @world align 2 zeros 3000000", "", "@world"),
            Target::Game
        ),
        "the variables take 3000000 bytes, and there is room for 1744896; the largest is `world`"
    );
    assert_eq!(
        refusal(
            &touching("asset @film align 2 zeros 3000000", "", "@film"),
            Target::Game
        ),
        "the assets take 3000000 bytes, and there is room for 2097152; the largest is `film`"
    );
    assert!(
        refusal(
            &touching("", "slot huge 3000000 align 2", "huge"),
            Target::Game
        )
        .starts_with("the locals of `main` take 3000000 bytes")
    );
    assert!(
        refusal(
            &touching(
                "asset @table align 2 [00 00 00 00] { 0: @main }",
                "",
                "@table"
            ),
            Target::Game
        )
        .starts_with("the asset `table` holds the address of the function `main`")
    );
    assert_eq!(
        generate(&Default::default(), Target::Game),
        Err(Error::NoEntry)
    );
}

#[test]
fn the_firmware_has_limits_of_its_own() {
    let firmware = |declarations: &str| {
        let text = format!(
            "{declarations}\nexport 1 @serve\nfn @serve() fixed {{\nstart:\nstore volatile 0xec0000:ptr, @it\nreturn\n}}"
        );
        refusal(&text, Target::Firmware)
    };
    assert!(
        firmware("variable @it align 1 [01]")
            .starts_with("the firmware's variable `it` must start as zeros")
    );
    assert!(
        firmware("variable @it align 1 zeros 7169")
            .starts_with("the variables take 7169 bytes, and there is room for 7168")
    );
    assert!(firmware("constant @it align 1 zeros 40000").ends_with("there is room for 32768"));
    assert_eq!(
        firmware("variable @it align 1 zeros 1\nexport 1 @serve"),
        "firmware call 1 is served by both `serve` and `serve`"
    );
}

#[test]
fn a_game_and_its_firmware_run_from_another_layout() {
    let layout = MemoryLayout {
        program: 0x3000..0x4000,
        firmware_code: 0x5000..0x6000,
        ram: 0x2_0000..0x20_0000,
        firmware_variables: 0x1_0000..0x1_2000,
        assets: 0x10_0000..0x11_0000,
        ..MemoryLayout::CONSOLE
    };
    let game = "variable @count align 2 [00 00 00 07]\nasset @film align 2 zeros 2
        entry @main\nfn @main() {\nstart:\ncall firmware 1()
        held: i32 = load volatile @count
        store volatile 0xec0000:ptr, held
        store volatile 0xec0000:ptr, @count
        store volatile 0xec0000:ptr, @film\nreturn\n}";
    let firmware = "variable @own align 2 zeros 2\nexport 1 @serve
        fn @serve() fixed {\nstart:\nstore volatile 0xec0000:ptr, @own\nreturn\n}";
    let made = |text, target, layout| generate_for(&parse(text), target, layout);
    let game_image = made(game, Target::Game, &layout).unwrap();
    let firmware = made(firmware, Target::Firmware, &layout).unwrap();
    assert_eq!(
        (game_image.code_base(), firmware.code_base()),
        (0x3000, 0x5000)
    );
    let traces = Machine::new(&[&game_image, &firmware])
        .run()
        .unwrap()
        .traces;
    assert_eq!(traces, [0x1_0000, 7, 0x2_0000, 0x10_0000]);

    let far = MemoryLayout {
        program: 0x6800..0xa800,
        ..MemoryLayout::CONSOLE
    };
    let refusal = made(game, Target::Game, &far).unwrap_err().to_string();
    assert!(refusal.ends_with("short addresses do not reach code at $006800-$00A800"));
}
