//! Numbers as `postcard` writes them in cartridges, states and replays: seven bits to a byte.

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// Replaces the number that starts at `at`, so that what follows keeps its meaning.
pub fn replace_varint(file: &mut Vec<u8>, at: usize, value: u64) {
    let continued = file[at..].iter().take_while(|&&byte| byte >= 0x80).count();
    file.splice(at..file.len().min(at + continued + 1), varint(value));
}
