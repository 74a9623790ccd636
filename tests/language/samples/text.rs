//! `str`, `char` and ASCII.

const TEXTS: [&str; 5] = ["", "a", " café,,日本 🎮\t", "one, two,three,", "x\r\n\ny\n"];

pub fn characters() {
    for text in vary(TEXTS) {
        show_all(text.chars());
        show_all(text.char_indices().rev());
        show_all(text.char_indices().skip(3));
        show_all(text.bytes().rev().take(2));
        show((text.len(), text.chars().count(), text.is_ascii()));
        for character in text.chars() {
            show((character.len_utf8(), &*character.encode_utf8(&mut [0; 4])));
        }
        for index in 0..8 {
            show((
                text.get(index..),
                text.get(1..index),
                text.is_char_boundary(index),
            ));
            show(
                str::from_utf8(&text.as_bytes()[..index.min(text.len())])
                    .map_err(|error| error.valid_up_to()),
            );
        }
    }
}

pub fn classes() {
    for code in (0..130).chain([0xa0, 0xe9, 0x141, 0x3000]) {
        let (c, b) = (char::from_u32(vary(code)).unwrap(), code as u8);
        show([
            c.is_ascii_digit(),
            c.is_ascii_alphabetic(),
            c.is_ascii_alphanumeric(),
            c.is_ascii_hexdigit(),
        ]);
        show([
            b.is_ascii_uppercase(),
            b.is_ascii_lowercase(),
            b.is_ascii_punctuation(),
            b.is_ascii_graphic(),
        ]);
        show([
            b.is_ascii_whitespace(),
            b.is_ascii_control(),
            c.is_whitespace(),
            c.is_control(),
            c.is_ascii(),
        ]);
        show((
            c.to_ascii_uppercase(),
            b.to_ascii_lowercase(),
            c.eq_ignore_ascii_case(&'k'),
        ));
        show([
            c.to_digit(10),
            c.to_digit(16),
            c.to_digit(36),
            c.to_digit(2),
        ]);
        show((char::from_digit(code, 16), u8::try_from(c).ok()));
    }
}

pub fn searching() {
    for text in vary(TEXTS) {
        show([
            text.find(','),
            text.rfind(','),
            text.find("two"),
            text.find(char::is_whitespace),
            text.find(""),
        ]);
        show([
            text.contains('é'),
            text.starts_with("one"),
            text.ends_with([',', '\n']),
            text < "b",
        ]);
        show((text.strip_prefix(' '), text.strip_suffix("e,")));
        show((text.split_once(", "), text.rsplit_once(',')));
    }
}

pub fn trimming() {
    for text in vary(TEXTS) {
        show([
            text.trim(),
            text.trim_start(),
            text.trim_end(),
            text.trim_ascii(),
        ]);
        show([
            text.trim_matches(['o', ',']),
            text.trim_start_matches("on"),
            text.trim_end_matches(','),
        ]);
        show(text.eq_ignore_ascii_case("A"));
    }
}

pub fn splitting() {
    for text in vary(TEXTS) {
        show_all(text.split(','));
        show_all(text.rsplit(','));
        show_all(text.split_terminator(','));
        show_all(text.split_inclusive(','));
        show_all(text.splitn(2, ','));
        show_all(text.rsplitn(2, ','));
        show_all(text.match_indices(','));
    }
}

pub fn lines_and_words() {
    for text in vary(TEXTS) {
        show_all(text.lines());
        show_all(text.lines().rev());
        show_all(text.split_whitespace());
        show_all(text.split(""));
        show(text.matches("e").count());
    }
}

pub fn parsing() {
    for text in vary([
        "", "-", "+7", "-0", "255", "256", "-128", "-129", "1x", "ff", "true",
    ]) {
        show((
            text.parse::<u8>().ok(),
            text.parse::<i8>().ok(),
            text.parse::<bool>().ok(),
        ));
        show(u16::from_str_radix(text, 16).ok());
    }
}

pub fn cutting_a_character_panics() {
    for end in vary([3, 4, 5]) {
        show(&TEXTS[2][..end]);
    }
}

pub fn letters() {
    for c in vary("aZ5_ ").chars() {
        show([
            c.is_alphabetic(),
            c.is_alphanumeric(),
            c.is_numeric(),
            c.is_lowercase(),
            c.is_uppercase(),
        ]);
        show_all(c.to_uppercase().chain(c.to_lowercase()));
    }
}

/// Scripts that have long been in Unicode, so that any rustc agrees.
fn far_characters() -> impl Iterator<Item = char> {
    let ranges = [
        '\0'..='\u{17f}',
        'Ά'..='ӿ',
        'ᾀ'..='ῼ',
        '、'..='ヿ',
        'ﬀ'..='ﬆ',
        '！'..='ﾟ',
        '𐐀'..='𐑏',
    ];
    vary(ranges)
        .into_iter()
        .flatten()
        .chain(['一', '\u{d7ff}', char::MAX])
}

pub fn letters_beyond_ascii() {
    let tests = [
        char::is_alphabetic,
        char::is_numeric,
        char::is_lowercase,
        char::is_uppercase,
    ];
    for test in tests {
        show(far_characters().fold(0u32, |sum, c| sum * 3 + test(c) as u32));
    }
    show(const { 'É'.is_uppercase() });
}

pub fn case_beyond_ascii() {
    let both = far_characters().flat_map(|c| c.to_uppercase().chain(c.to_lowercase()));
    show(both.fold(0u32, |sum, c| sum * 31 + c as u32));
    show_all(vary('ﬃ').to_uppercase().rev());
    show(vary('İ').to_lowercase().len());
}

pub fn matches_from_the_end() {
    for pattern in vary(["a", "aa", "", "é"]) {
        show_all("aaaéa".rmatch_indices(&pattern));
    }
    show_all(vary("a,b,").rsplit_terminator(','));
}

pub fn text_in_place() {
    let mut bytes = vary(*b"ab cd");
    let text = str::from_utf8_mut(&mut bytes).unwrap();
    text[3..].make_ascii_uppercase();
    show(&*text);
    show_all(vary("aあ𐐀").encode_utf16());
}
