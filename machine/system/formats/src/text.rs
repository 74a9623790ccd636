//! Text from other people's files.

/// Of one line, and of all lines, of a message.
const MAX_LINE_CHARACTERS: usize = 1000;
const MAX_LINES: usize = 400;

/// Whether a character could steer a terminal, or reorder or break a line: a control character,
/// but for tab and newline, a mark that changes the direction of writing, or a separator.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces every character that [`steers_terminal`].
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace(steers_terminal, "\u{fffd}")
}

/// As [`printable`], for a title or a name, which must not pass for further lines of ours.
pub fn printable_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// Leaves out the middle of a very long line, and the end of a very long text. A message may quote
/// a file, and that may be megabytes on one line.
pub fn abridged(text: &str) -> String {
    let shorten = |line: &str| match line.chars().count() {
        ..=MAX_LINE_CHARACTERS => line.to_owned(),
        count => {
            let kept = MAX_LINE_CHARACTERS / 5;
            let head = String::from_iter(line.chars().take(kept));
            let tail = String::from_iter(line.chars().skip(count - kept));
            format!("{head} [{} characters left out] {tail}", count - 2 * kept)
        }
    };
    let mut lines = text.split('\n');
    let mut kept = Vec::from_iter(lines.by_ref().take(MAX_LINES).map(shorten));
    kept.extend(
        Some(lines.count())
            .filter(|rest| *rest > 0)
            .map(|rest| format!("[{rest} lines left out]")),
    );
    kept.join("\n")
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not UTF-8; save the file as UTF-8")]
pub struct NotText {
    pub line: usize,
}

fn decode(file: &[u8]) -> (String, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(file);
    (text.replace("\r\n", "\n").replace('\r', "\n"), has_errors)
}

/// Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark. The mark is
/// dropped, every line ends in `\n`, and bytes that are not text become U+FFFD.
pub fn decode_text(file: &[u8]) -> String {
    decode(file).0
}

/// As [`decode_text`], for a file whose every character matters.
pub fn decode_text_strictly(file: &[u8]) -> Result<String, NotText> {
    match decode(file) {
        (text, false) => Ok(text),
        (text, true) => {
            let sound = text.lines().take_while(|line| !line.contains('\u{fffd}'));
            Err(NotText {
                line: sound.count() + 1,
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_are_defused() {
        assert_eq!(
            printable("a\x1b[2J\u{9b}\r\u{202e}é\t\r\n"),
            "a�[2J���é\t\n"
        );
        assert_eq!(printable_line("a\u{200f}\u{61c}\u{2028}\nb"), "a��� b");
    }

    #[test]
    fn every_editor_s_file_reads_alike() {
        for file in [
            &b"a\n\xc3\xa9"[..],
            b"\xef\xbb\xbfa\r\n\xc3\xa9",
            b"\xff\xfea\0\r\0\xe9\0",
            b"\xfe\xff\0a\0\n\0\xe9",
        ] {
            assert_eq!(decode_text(file), "a\né");
            assert_eq!(decode_text_strictly(file).unwrap(), "a\né");
        }
        assert_eq!(
            decode_text_strictly(b"a\r\n\x83\x51"),
            Err(NotText { line: 2 })
        );
    }

    #[test]
    fn a_message_keeps_both_ends_of_a_huge_line() {
        assert_eq!(abridged("a\n\nb\n"), "a\n\nb\n");
        let text = abridged(&format!(
            "no key `{}` here{}",
            "é".repeat(1 << 20),
            "\nx".repeat(999)
        ));
        assert!(text.starts_with("no key `é") && text.contains("é` here\nx"));
        assert!(text.len() < 2000 && text.ends_with("[600 lines left out]"));
    }
}
