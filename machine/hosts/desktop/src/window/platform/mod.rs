//! All that differs between systems.

#[cfg_attr(any(target_os = "linux", target_os = "freebsd"), path = "x11/mod.rs")]
mod system;

pub use system::{Doorbell, SharedCanvas, has_display, prepare, toggle_fullscreen};
