//! Text from other people's files.

/// Whether a character could steer a terminal or reorder a line: a control character, but for tab
/// and newline, or a mark that changes the direction of writing.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces every character that [`steers_terminal`].
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace(steers_terminal, "\u{fffd}")
}

/// Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark. The mark is
/// dropped, every line ends in `\n`, and bytes that are not text become U+FFFD.
pub fn decode_text(file: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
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
        }
    }
}
