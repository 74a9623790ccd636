//! What the studio's pages ask of Rust. site/src/wasm/protocol.ts has the same commands and answers.
//!
//! [`compiler`], [`exporter`] and [`modes`] each become a WebAssembly module of their own, in
//! modules/, and [`mail`] carries their commands. They are given every file that they read.

mod archive;
pub mod compiler;
pub mod exporter;
pub mod mail;
pub mod modes;

/// The compiler makes a great many small allocations, at which Rust's own allocator is slow.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
