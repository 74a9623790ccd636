//! `x4k new --c`: its Makefile, its runtime, and what it says of a stack overflow.

use std::process::Command;

use crate::Desk;

/// A new project, built from `main` if that is given.
fn make(main: Option<&str>, variables: &[&str]) -> Desk {
    let desk = Desk::default();
    desk.succeed("new --c game");
    if let Some(main) = main {
        desk.write(
            "game/main.c",
            format!("#include \"runtime.h\"\n#include \"x4k.h\"\n{main}"),
        );
    }
    let made = Command::new("make")
        .args(variables)
        .current_dir(desk.path("game"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&made.stderr);
    assert!(made.status.success() && errors.is_empty(), "{errors}");
    desk
}

fn traces(desk: &Desk) -> Vec<u32> {
    let output = desk.succeed("run game/game.elf --headless --frames 2000");
    output
        .lines()
        .map(|line| u32::from_str_radix(line, 16).unwrap())
        .collect()
}

#[test]
fn a_new_game_plays_and_pays_nothing_for_the_runtime() {
    let desk = make(None, &[]);
    desk.write(
        "input.txt",
        "wait 10\nhold right for 20\ntap a\nwait 5\ntap start\nwait 5",
    );
    let output = desk.succeed("run game/game.elf --headless --input input.txt");
    assert_eq!(output, format!("{:08x}\n", 204 << 16 | 120));
    let size = desk.json("size game/game.elf --quick --json");
    assert!(size["raw"].as_u64().unwrap() < 300, "{size}");
    assert!(desk.fail("new --c game").contains("already exists"));
}

#[test]
fn products_quotients_and_shifts_are_right() {
    let numbers = [
        1,
        -1,
        10,
        -7,
        0xFFFF,
        0x1_0000,
        0x7FFF_FFFF,
        0x8000_0001,
        0xFFFF_FFFE,
        0x1234_5678_9ABC_DEF1,
        -0x1_0000_0003_i64,
    ];
    let main = format!(
        "static const volatile long long numbers[] = {{ {} }};
        static void wide(long long value) {{ X4K_TRACE = value >> 32; X4K_TRACE = value; }}
        void _start(void) {{
            for (int i = 0; i < 11; i++) for (int j = 0; j < 11; j++) {{
                long long a = numbers[i], b = numbers[j];
                unsigned long long ua = a, ub = b;
                if ((long)b) {{
                    X4K_TRACE = (x4k_u32)a * (x4k_u32)b;
                    X4K_TRACE = (long)a / (long)b;
                    X4K_TRACE = (long)a % (long)b;
                    X4K_TRACE = (x4k_u32)a / (x4k_u32)b;
                    X4K_TRACE = (x4k_u32)a % (x4k_u32)b;
                }}
                wide(ua * ub); wide(a / b); wide(a % b); wide(ua / ub); wide(ua % ub);
                wide(ua << (b & 63)); wide(ua >> (b & 63)); wide(a >> (b & 63));
            }}
        }}",
        numbers.map(|number| format!("{number}LL")).join(", ")
    );
    let mut expected = Vec::new();
    for (a, b) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))) {
        let (signed, unsigned) = ((a as i32, b as i32), (a as u32, b as u32));
        expected.extend(
            [
                signed.0.wrapping_mul(signed.1),
                signed.0 / signed.1,
                signed.0 % signed.1,
            ]
            .map(|it| it as u32),
        );
        expected.extend([unsigned.0 / unsigned.1, unsigned.0 % unsigned.1]);
        let (ua, ub, bits) = (a as u64, b as u64, b & 63);
        for wide in [
            ua.wrapping_mul(ub),
            (a / b) as u64,
            (a % b) as u64,
            ua / ub,
            ua % ub,
            ua << bits,
            ua >> bits,
            (a >> bits) as u64,
        ] {
            expected.extend([(wide >> 32) as u32, wide as u32]);
        }
    }
    for level in ["CFLAGS=-Os", "CFLAGS=-O2"] {
        assert_eq!(traces(&make(Some(&main), &[level])), expected, "{level}");
    }
}

#[test]
fn memory_is_copied_filled_and_written_at_any_address() {
    let main = "
        static char from[24], to[24];
        struct foe { short x[40]; } a, b;
        __attribute__((noinline)) void set(char *p) { p[0] = 1; p[1] = 2; p[2] = 3; p[3] = 4; }
        __attribute__((noinline)) x4k_u16 get(x4k_u8 *p) { return p[0] << 8 | p[1]; }
        struct X4K_EVEN cell { char x, y, z, kind, life; } cells[2] = { { 1, 2, 3, 4, 5 } };
        static void show(void) { for (int i = 0; i < 24; i++) X4K_TRACE = (x4k_u8)to[i]; }
        void _start(void) {
            for (int i = 0; i < 24; i++) from[i] = i;
            for (volatile int at = 0; at < 4; at++) {
                memset(to + at, 0xA0 + at, 19); show();
                memcpy(to + at, from + at / 2, 11); show();
                memmove(to + at, to + 2, 13); show();
            }
            char *volatile odd = to + 1;
            set(odd);
            X4K_TRACE = get((x4k_u8 *)odd);
            cells[odd[0]] = cells[0];
            X4K_TRACE = *(volatile char *)&cells[1].life;
            a.x[39] = 7;
            __asm__ volatile(\"\" ::: \"memory\");
            b = a;
            X4K_TRACE = *(volatile short *)&b.x[39];
            X4K_TRACE = memcmp(odd, from + 1, 4) == 0 && memcmp(from, odd, 4) < 0;
            X4K_TRACE = strlen(\"four\" + odd[0]);
        }";
    let (mut to, mut expected) = ([0; 24], Vec::new());
    for at in 0..4 {
        to[at..at + 19].fill(0xA0 + at as u32);
        expected.extend(to);
        (0..11).for_each(|index| to[at + index] = (at / 2 + index) as u32);
        expected.extend(to);
        to.copy_within(2..15, at);
        expected.extend(to);
    }
    expected.extend([0x102, 5, 7, 1, 3]);
    assert_eq!(traces(&make(Some(main), &["CFLAGS=-O2"])), expected);
}

fn recursion(longs: u32, depth: u32) -> String {
    format!(
        "volatile long level[4096];
        __attribute__((noinline)) long deep(long n) {{
            volatile long a[{longs}];
            a[0] = n;
            return n ? deep(n - 1) + a[0] : level[0];
        }}
        void _start(void) {{ X4K_TRACE = deep({depth}); }}"
    )
}

#[test]
fn a_stack_that_reaches_the_variables_is_an_overflow() {
    for (longs, depth, flags) in [
        (64, 7800, "CFLAGS=-O2"),
        (64, 7800, "CFLAGS=-O2 -s"),
        (100_000, 9, "CFLAGS=-O2"),
        (600_000, 1, "CFLAGS=-O2"),
    ] {
        let errors =
            make(Some(&recursion(longs, depth)), &[flags]).fail("run game/game.elf --headless");
        assert!(
            errors.contains("stack overflow"),
            "{longs} {flags}: {errors}"
        );
    }
}

#[test]
fn a_deep_stack_a_heap_and_a_stack_of_its_own_are_all_allowed() {
    assert_eq!(
        traces(&make(Some(&recursion(64, 7000)), &[])),
        [7000 * 7001 / 2]
    );
    let main = "
        volatile long variable;
        __attribute__((noinline, used)) void inner(void) { volatile long local = 2; X4K_TRACE = local + variable; X4K_EXIT = 0; }
        void _start(void) {
            memset((void *)0x7000, 1, 0x1000);
            X4K_TRACE = X4K_BYTES(0x7000)[99];
            __asm__ volatile(\"lea 0x10000,%sp; jsr inner\");
        }";
    assert_eq!(traces(&make(Some(main), &[])), [1, 2]);
}
