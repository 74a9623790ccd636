//! How a build's time grows with the program, for docs/performance.md.

use anyhow::Result;
use xshell::cmd;

use super::usage::{Usage, median};
use crate::tools::{release_command, shell};

const RUNS: usize = 5;

/// The body of `main` is `start`, `each` many times with `#` and `@` for its number and the next,
/// and `end`.
struct Shape {
    name: &'static str,
    start: &'static str,
    each: &'static str,
    end: &'static str,
}

const SHAPES: [Shape; 7] = [
    Shape {
        name: "Arithmetic statements",
        start: "let mut x = input();",
        each: "x = x * 3 ^ #;",
        end: "trace(x);",
    },
    Shape {
        name: "`if` statements",
        start: "let mut x = input();",
        each: "if x & @ == 0 { x += # } else { trace(x) }",
        end: "trace(x);",
    },
    Shape {
        name: "`for` loops",
        start: "let mut x = input();",
        each: "for k in 0..x % 8 { x += input() + k + # }",
        end: "trace(x);",
    },
    Shape {
        name: "Stores to an array",
        start: "let (mut a, k) = ([1u32; 64], input() as usize);",
        each: "a[# % 64] += a[(k + #) % 64];",
        end: "trace(a[3]);",
    },
    Shape {
        name: "`let`s",
        start: "let a0 = input();",
        each: "let a@ = a#.rotate_left(1) + #; trace(a@);",
        end: "",
    },
    Shape {
        name: "Match arms with values",
        start: "trace(match input() {",
        each: "# => # * 7919 % 1000,",
        end: "_ => 0 });",
    },
    Shape {
        name: "Match arms with code",
        start: "match input() {",
        each: "# => trace(input() + #),",
        end: "_ => {} }",
    },
];

impl Shape {
    fn source(&self, count: usize) -> String {
        let Self { start, end, .. } = self;
        let numbered = |number: usize| {
            let line = self.each.replace('#', &number.to_string());
            line.replace('@', &(number + 1).to_string()) + "\n"
        };
        let lines: String = (0..count).map(numbered).collect();
        format!(
            "#![no_std] use x4k_sdk::trace;
            fn input() -> u32 {{ core::hint::black_box(1) }}
            pub fn main() {{ {start}\n{lines}{end} }}"
        )
    }
}

pub fn print() -> Result<()> {
    let shell = shell()?;
    let x4k = release_command(&shell)?;
    let scratch = shell.create_temp_dir()?;
    shell.change_dir(scratch.path());
    println!("| CPU seconds | 100 | 1,000 | 10,000 | Greater ratio |\n|---|--:|--:|--:|--:|");
    for shape in SHAPES {
        let seconds = |count| -> Result<f64> {
            shell.write_file("game.rs", shape.source(count))?;
            // The larger programs are refused, but only for their size.
            let script = r#""$0" build game.rs --quick -o game.x4k 2>&1 | grep -qE 'wrote|over the (budget|limit)'"#;
            let run = |_| Ok(Usage::of(&shell, cmd!(shell, "sh -c {script} {x4k}"))?.cpu_seconds);
            Ok(median((0..RUNS).map(run).collect::<Result<_>>()?))
        };
        let [few, more, most] = [seconds(100)?, seconds(1000)?, seconds(10_000)?];
        let ratio = f64::max(more / few, most / more);
        println!(
            "| {} | {few:.2} | {more:.2} | {most:.2} | {ratio:.1} |",
            shape.name
        );
    }
    Ok(())
}
