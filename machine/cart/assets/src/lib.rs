//! Converts pictures and music to the console's formats.
