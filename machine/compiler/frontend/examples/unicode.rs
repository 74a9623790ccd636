//! Prints core/char/tables.rs, from what the host's `char` answers. core/char/unicode.rs describes
//! the form of the tables.

const LINE_WIDTH: usize = 100;

/// Characters at equal steps, each of which converts to the character so far past the first's.
struct Run {
    first: u32,
    last: u32,
    step: u32,
    converted: Vec<u32>,
}

impl Run {
    /// Takes the character in, if it goes on from the last.
    fn extend(&mut self, code: u32, converted: &[u32]) -> bool {
        let step = code - self.last;
        let is_in_step = step == self.step || self.first == self.last && step == 2;
        let is_parallel = converted[0] == self.converted[0] + (code - self.first)
            && converted[1..] == self.converted[1..];
        if is_in_step && is_parallel {
            (self.last, self.step) = (code, step);
        }
        is_in_step && is_parallel
    }
}

fn print_table(declaration: &str, unpack: &str, words: &[String]) {
    println!("    pub(super) static {declaration} = {unpack}(\"");
    let mut line = String::new();
    for word in words {
        if line.len() + word.len() >= LINE_WIDTH - 8 {
            println!("       {}", std::mem::take(&mut line));
        }
        line = line + " " + word;
    }
    println!("       {line}\n    \");");
}

fn print_set(name: &str, holds: fn(char) -> bool) {
    let (mut distances, mut previous, mut is_inside) = (Vec::new(), 0, false);
    for code in 0..=u32::from(char::MAX) {
        if char::from_u32(code).is_some_and(holds) != is_inside {
            distances.push(format!("{:x}", code - previous));
            (previous, is_inside) = (code, !is_inside);
        }
    }
    print_table(
        &format!("{name}: Set<{}>", distances.len()),
        "set",
        &distances,
    );
}

fn print_runs<I: Iterator<Item = char>>(name: &str, convert: fn(char) -> I) {
    let mut runs: Vec<Run> = Vec::new();
    for character in char::MIN..=char::MAX {
        let code = u32::from(character);
        let converted: Vec<u32> = convert(character).map(u32::from).collect();
        if converted != [code]
            && !runs
                .last_mut()
                .is_some_and(|run| run.extend(code, &converted))
        {
            runs.push(Run {
                first: code,
                last: code,
                step: 1,
                converted,
            });
        }
    }
    let row = |run: &Run| {
        let converted: Vec<_> = run
            .converted
            .iter()
            .map(|code| format!("{code:x}"))
            .collect();
        format!(
            "{:x} {:x} {} {},",
            run.first,
            run.last,
            run.step - 1,
            converted.join(" ")
        )
    };
    let rows: Vec<String> = runs.iter().map(row).collect();
    print_table(&format!("{name}: [Run; {}]", rows.len()), "runs", &rows);
}

fn main() {
    let (major, minor, _) = char::UNICODE_VERSION;
    println!(
        "//! Unicode {major}.{minor}, as printed by `cargo run -p x4k-frontend --example unicode`.\n"
    );
    println!("use super::unicode::{{Run, Set, runs, set}};\n");
    println!("in_assets! {{");
    print_set("ALPHABETIC", char::is_alphabetic);
    print_set("NUMERIC", char::is_numeric);
    print_set("LOWERCASE", char::is_lowercase);
    print_set("UPPERCASE", char::is_uppercase);
    print_runs("TO_LOWERCASE", char::to_lowercase);
    print_runs("TO_UPPERCASE", char::to_uppercase);
    println!("}}");
}
