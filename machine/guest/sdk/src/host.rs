//! What stands in for the console when a game is compiled by rustc.

/// The body of every function that needs the console's hardware.
#[cfg_attr(not(target_arch = "m68k"), track_caller)]
pub fn console_only() -> ! {
    panic!(
        "this x4k-sdk call needs the console; keep a game's rules apart from its drawing, \
         sound and input, so that they can be tested natively"
    )
}

/// The numbers that follow `name` in an asset macro's options: (32, 16) for `frame 32x16`.
#[cfg(not(target_arch = "m68k"))]
pub const fn option(options: &str, name: &str, default: (u8, u8)) -> (u8, u8) {
    let mut rest = options.as_bytes();
    let mut at_start = true;
    while let [first, tail @ ..] = rest {
        if at_start && starts_with(rest, name.as_bytes()) {
            let (first, after) = number(rest.split_at(name.len()).1);
            return (first, number(after).0);
        }
        at_start = *first == b',' || (at_start && first.is_ascii_whitespace());
        rest = tail;
    }
    default
}

#[cfg(not(target_arch = "m68k"))]
const fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    match (text, prefix) {
        (_, []) => true,
        ([a, text @ ..], [b, prefix @ ..]) => *a == *b && starts_with(text, prefix),
        ([], _) => false,
    }
}

#[cfg(not(target_arch = "m68k"))]
const fn number(mut text: &[u8]) -> (u8, &[u8]) {
    while let [b' ' | b'x', rest @ ..] = text {
        text = rest;
    }
    let mut value = 0u8;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        value = value.wrapping_mul(10).wrapping_add(*digit - b'0');
        text = rest;
    }
    (value, text)
}
