//! `upkr` sorts suffixes with a C library, which would need clang to build for WebAssembly. This
//! hands it the Rust port instead. A text has only one suffix array, so it packs to the same bytes.

#![forbid(unsafe_code)]

pub use divsufsort::sort_in_place;
