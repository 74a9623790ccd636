//! The x4k console as a library.
