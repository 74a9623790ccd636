//! What idioms cost in the console's clocks, which are the same on every host.

use x4k_cart::Effort;
use x4k_compiler::{Options, Project, build};
use x4k_console::Console;
use x4k_tests::Play;

/// The clocks for one more item, where `work` goes through `a` and `b` of the type `list`.
fn clocks_an_item(list: &str, work: &str) -> u64 {
    let clocks = |count: u64| {
        let source = format!(
            "#![no_std] use core::hint::black_box;
            const N: usize = {count};
            static mut LISTS: [[u16; N]; 2] = [[0; N]; 2];
            #[inline(never)] fn work(a: &mut {list}, b: &{list}) {{ {work} }}
            pub fn main() {{
                let [a, b] = unsafe {{ &mut *&raw mut LISTS }};
                work(black_box(a), black_box(b));
            }}"
        );
        let build = build(&Project::from_source("speed", &source), Options::default()).unwrap();
        let mut console = Console::new(build.cartridge(Effort::Quick).unwrap());
        console.run_to_end();
        console.clock()
    };
    (clocks(200) - clocks(100)) / 100
}

#[test]
fn a_reversed_zip_costs_no_more_than_indexing() {
    let zipped = "for (x, y) in a.iter_mut().zip(b).rev() { *x += y }";
    let indexed = "for i in (0..a.len().min(b.len())).rev() { a[i] += b[i] }";
    for list in ["[u16; N]", "[u16]"] {
        let [zipped, indexed] = [zipped, indexed].map(|work| clocks_an_item(list, work));
        assert!(zipped <= indexed, "{list}: {zipped} against {indexed}");
    }
}

#[test]
fn a_loop_does_not_multiply_its_counter() {
    let product = "for i in 0..N as u16 { a[0] ^= black_box(b[0]) + i * b.len() as u16 }";
    let sum = "for i in 0..N as u16 { a[0] ^= black_box(b[0]) + i + b.len() as u16 }";
    let [product, sum] = [product, sum].map(|work| clocks_an_item("[u16]", work));
    assert!(product <= sum + 8, "{product} against {sum}");
}

#[test]
fn a_for_loop_costs_no_more_than_counting_by_hand() {
    let turn = "a[0] ^= black_box(b[i]);";
    let up = format!("let mut i = 0; while i < N {{ {turn} i += 1 }}");
    let down = format!("let mut i = N; while i > 0 {{ i -= 1; {turn} }}");
    for (by_hand, order) in [(up, ""), (down, ".rev()")] {
        let by_hand = clocks_an_item("[u16; N]", &by_hand);
        for range in ["0..N", "0..=N - 1"] {
            let clocks = clocks_an_item(
                "[u16; N]",
                &format!("for i in ({range}){order} {{ {turn} }}"),
            );
            assert!(
                clocks <= by_hand,
                "{range}{order}: {clocks} against {by_hand}"
            );
        }
    }
}
