//! The API that x4k games are written against.
