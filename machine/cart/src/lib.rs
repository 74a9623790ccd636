//! Cartridges: their format, their budget and ELF import.
