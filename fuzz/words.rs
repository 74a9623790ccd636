//! Changes to Rust source that mostly leave it parsable, so that they reach the later stages.

const NUMBERS: &str = "0 1 2 7 8 15 16 31 32 127 128 255 256 32767 32768 65535 65536 2147483648";
const TYPES: &str = "u8 u16 u32 usize i8 i16 i32 isize bool char _";
const OPERATORS: &str = "+ - * / % & | ^ << >> < <= == != && || = += -= *= /= <<= >>= .. ..=";

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// `below` gives a random number under its argument.
pub fn mutate(source: &str, mut below: impl FnMut(usize) -> usize) -> Option<String> {
    if below(4) == 0 {
        let mut lines = Vec::from_iter(source.split_inclusive('\n'));
        let (from, to) = (below(lines.len()), below(lines.len()));
        let line = *lines.get(from).filter(|line| line.ends_with(";\n"))?;
        match below(2) {
            0 => lines[from] = "",
            _ => lines.insert(to.clamp(from.saturating_sub(6), from + 6), line),
        }
        return Some(lines.concat());
    }
    let letters = Vec::from_iter(source.chars());
    let is_sign = |letter| OPERATORS.contains(letter) && letter != ' ';
    let runs = letters.chunk_by(|&a, &b| is_word(a) && is_word(b) || is_sign(a) && is_sign(b));
    let mut pieces = Vec::from_iter(runs.map(String::from_iter));
    let at = below(pieces.len());
    let piece = pieces.get(at)?;
    let listing = |list: &&str| list.split(' ').any(|known| known == piece);
    let choices: Vec<&str> = match [TYPES, OPERATORS].into_iter().find(listing) {
        Some(list) => list.split(' ').collect(),
        None if piece.starts_with(char::is_numeric) => NUMBERS.split(' ').collect(),
        None if piece.starts_with(is_word) => {
            let near = &pieces[at.saturating_sub(100)..pieces.len().min(at + 100)];
            let words = near.iter().filter(|other| other.starts_with(is_word));
            words.map(String::as_str).collect()
        }
        None => return None,
    };
    pieces[at] = choices[below(choices.len())].to_owned();
    Some(pieces.concat())
}
