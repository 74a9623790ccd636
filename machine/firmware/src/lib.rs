//! The console's firmware.
