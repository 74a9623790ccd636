//! A virtual console with a 68000, the X68000's video hardware and a 4096-byte limit.

fn main() {}
