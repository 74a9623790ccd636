//! Reads a format string.

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    Position(usize),
    Name(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(usize),
    Given(Argument),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Style {
    pub fill: char,
    /// Any of `<^>+-#0`, and `x` or `X` for `Debug` in hexadecimal.
    pub marks: String,
    pub width: Option<Count>,
    pub precision: Option<Count>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Placeholder {
    pub value: Argument,
    /// The name of a trait in `core::fmt`.
    pub shown_by: &'static str,
    pub style: Option<Style>,
    pub text_after: String,
}

/// The text before the first placeholder, and the placeholders.
pub fn parse(mut rest: &str) -> Result<(String, Vec<Placeholder>), String> {
    let (mut first, mut placeholders) = (String::new(), Vec::<Placeholder>::new());
    let mut positions = 0..;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        if matches!(letter, '{' | '}') && !take(&mut rest, letter) {
            let (inside, after) = (rest.split_once('}').filter(|_| letter == '{')).ok_or(
                format!("unmatched `{letter}`: write `{letter}{letter}` to show one"),
            )?;
            let mut next = || Argument::Position(positions.next().unwrap_or_default());
            let malformed = format!("cannot read `{{{inside}}}`");
            placeholders.push(placeholder(inside.trim_end(), &mut next).ok_or(malformed)?);
            rest = after;
            continue;
        }
        let last = placeholders.last_mut();
        last.map_or(&mut first, |last| &mut last.text_after)
            .push(letter);
    }
    Ok((first, placeholders))
}

fn take(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted)
        .map(|after| *rest = after)
        .is_some()
}

fn take_any(rest: &mut &str, wanted: &str) -> Option<char> {
    wanted.chars().find(|&letter| take(rest, letter))
}

fn argument(word: &str) -> Option<Argument> {
    let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
    let name = is_name.then(|| Argument::Name(word.to_owned()));
    name.or_else(|| word.parse().ok().map(Argument::Position))
}

fn count(rest: &mut &str) -> Option<Count> {
    if let Some((word, after)) = rest.split_once('$')
        && let Some(given) = argument(word)
    {
        *rest = after;
        return Some(Count::Given(given));
    }
    let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = rest[..rest.len() - after.len()].parse().ok()?;
    *rest = after;
    Some(Count::Fixed(number))
}

fn placeholder(inside: &str, next: &mut impl FnMut() -> Argument) -> Option<Placeholder> {
    let (word, mut rest) = inside.split_once(':').unwrap_or((inside, ""));
    let mut letters = rest.chars();
    let fill = letters
        .next()
        .filter(|_| letters.as_str().starts_with(['<', '^', '>']));
    if fill.is_some() {
        rest = letters.as_str();
    }
    let mut marks = String::from_iter(
        ["<^>", "+-", "#"]
            .map(|any| take_any(&mut rest, any))
            .into_iter()
            .flatten(),
    );
    if !rest.starts_with("0$") {
        marks.extend(take_any(&mut rest, "0"));
    }
    let width = count(&mut rest);
    let precision = match take(&mut rest, '.') {
        true if take(&mut rest, '*') => Some(Count::Given(next())),
        true => Some(count(&mut rest)?),
        false => None,
    };
    if rest.ends_with('?') {
        marks.extend(take_any(&mut rest, "xX"));
    }
    let shown_by = match rest {
        "" => "Display",
        "?" => "Debug",
        "x" => "LowerHex",
        "X" => "UpperHex",
        "b" => "Binary",
        "o" => "Octal",
        "p" => "Pointer",
        "e" => "LowerExp",
        "E" => "UpperExp",
        _ => return None,
    };
    let is_styled = !marks.is_empty() || width.is_some() || precision.is_some();
    let fill = fill.unwrap_or(' ');
    Some(Placeholder {
        value: if word.is_empty() {
            next()
        } else {
            argument(word.trim_end())?
        },
        shown_by,
        style: is_styled.then_some(Style {
            fill,
            marks,
            width,
            precision,
        }),
        text_after: String::new(),
    })
}
