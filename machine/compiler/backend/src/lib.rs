//! From the compiler's intermediate representation to 68000 code.
