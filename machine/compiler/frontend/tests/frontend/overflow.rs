//! Arithmetic in a constant is refused exactly where the true result does not fit.

use crate::Game;

/// Gives the expressions that fit, with their values, and those that do not.
fn edge_cases(ty: &str, min: i128, max: i128) -> (Vec<(String, u32)>, Vec<String>) {
    let (mut fitting, mut overflowing) = (Vec::new(), Vec::new());
    let mut edges = vec![min, -1, 0, 2, max];
    edges.retain(|&edge| edge >= min);
    edges.dedup();
    for &left in &edges {
        let mut cases = Vec::new();
        for &right in &edges {
            for (op, result) in [
                ("+", left + right),
                ("-", left - right),
                ("*", left * right),
            ] {
                cases.push((format!("same({left}{ty}) {op} same({right}{ty})"), result));
            }
        }
        cases.extend((min < 0).then(|| (format!("-same({left}{ty})"), -left)));
        for (expression, result) in cases {
            match (min..=max).contains(&result) {
                true => fitting.push((expression, result as u32)),
                false => overflowing.push(expression),
            }
        }
    }
    (fitting, overflowing)
}

fn tracing(expressions: impl IntoIterator<Item = String>) -> Game {
    let calls = expressions
        .into_iter()
        .map(|expression| format!("x4k_sdk::trace(const {{ {expression} }} as u32);"));
    let calls: String = calls.collect();
    Game::new(format!(
        "const fn same<T>(value: T) -> T {{ value }} pub fn main() {{ {calls} }}"
    ))
}

fn assert_overflows(mut game: Game, case: &str) {
    let error = game.compile().map(drop).expect_err(case).0.remove(0);
    assert!(error.plain.contains("with overflow"), "{}", error.plain);
}

#[test]
fn the_edges_of_a_type_fit_or_are_refused() {
    for (ty, min, max) in [("u8", 0, 255), ("i32", i32::MIN.into(), i32::MAX.into())] {
        let (fitting, overflowing) = edge_cases(ty, min, max);
        let (expressions, values): (Vec<_>, Vec<_>) = fitting.into_iter().unzip();
        assert_eq!(tracing(expressions).run(), values);
        for expression in overflowing {
            assert_overflows(tracing([expression.clone()]), &expression);
        }
    }
}

#[test]
fn every_kind_of_constant_is_checked() {
    for item in [
        "const A: u8 = 200 + 100;",
        "const A: u8 = 16 * 16;",
        "static A: u8 = 1 << 8;",
        "const A: u8 = 1 >> -1;",
        "const A: u8 = *&(0 - 1);",
        "const A: u8 = const { *&(0 - 1) };",
        "const A: u8 = { let mut a = 1; while a != 0 { a += 1 } a };",
    ] {
        let source = format!("{item} pub fn main() {{ x4k_sdk::trace(A as u32) }}");
        assert_overflows(Game::new(source), item);
    }
}

#[test]
fn a_const_fn_wraps_as_in_a_release_build() {
    let source = "const fn sum(a: u8) -> u8 { a + 100 } const A: u8 = sum(200);
        pub fn main() { x4k_sdk::trace(A as u32) }";
    assert_eq!(Game::new(source).run(), [44]);
}
