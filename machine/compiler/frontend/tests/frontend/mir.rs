//! The mid-level IR, as `--emit mir` shows it.

use crate::Game;

fn listing(source: &str) -> String {
    let source = format!("struct D; impl Drop for D {{ fn drop(&mut self) {{}} }}\n{source}");
    let listing = Game::new(source).enter(x4k_frontend::list_mir);
    let listing = listing.unwrap_or_else(|errors| panic!("{errors}"));
    let function = listing.split("\n\n").find(|text| text.starts_with("fn f("));
    function.unwrap().to_owned()
}

fn drops(source: &str) -> Vec<String> {
    let listing = listing(source);
    let lines = listing
        .lines()
        .filter_map(|line| line.strip_prefix("    drop "));
    // A flag's number depends on how many temporaries there are.
    lines
        .map(|line| line.split(" flag_").next().unwrap().to_owned())
        .collect()
}

#[test]
fn the_documented_listing_is_what_is_shown() {
    let page = include_str!("../../../../../docs/compiler.md");
    let example = |start| {
        page.split(start)
            .nth(1)
            .unwrap()
            .split("\n```")
            .next()
            .unwrap()
    };
    assert_eq!(listing(example("```rust\n")), example("```text\n"));
}

#[test]
fn what_is_surely_moved_is_not_dropped() {
    assert_eq!(drops("fn f(a: D, b: D) -> D { a }"), ["b_2"]);
    assert_eq!(
        drops("fn f(a: D, c: bool) { if c { drop(a) } else { drop(a) } }"),
        [""; 0]
    );
    assert_eq!(drops("fn f(mut a: D) { loop { drop(a); a = D } }"), [""; 0]);
    assert_eq!(
        drops("fn f(a: Option<D>) -> D { match a { Some(d) => d, None => D } }"),
        [""; 0]
    );
}

#[test]
fn what_is_partly_moved_is_dropped_part_by_part() {
    assert_eq!(
        drops("fn f(a: (D, D, u8, D)) -> D { a.1 }"),
        ["a_1.0", "a_1.3"]
    );
    assert_eq!(
        drops("fn f(a: [D; 3]) -> [D; 2] { let [_, b @ ..] = a; b }"),
        ["a_1[0]"]
    );
    let variants = "fn f(a: Result<D, D>) -> D { let Ok(d) = a else { return D }; d }";
    assert_eq!(drops(variants), ["(a_1 as 1).0"]);
}

#[test]
fn only_what_may_have_been_moved_has_a_flag() {
    assert_eq!(
        drops("fn f(a: D, b: D, c: bool) { if c { drop(b) } }"),
        ["b_2 if", "a_1"]
    );
    assert_eq!(drops("fn f(c: bool) { let a; if c { a = D } }"), ["a_2 if"]);
}

#[test]
fn a_generic_body_drops_what_may_need_it() {
    assert_eq!(
        drops("fn f<T>(a: T, b: &T, c: Option<T>, d: *mut T) {}"),
        ["c_3", "a_1"]
    );
}
