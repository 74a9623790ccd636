//! The MC68000 and its disassembler.
