//! The video chips, driven through their bus as a program would drive them.

#![forbid(unsafe_code)]

mod access;
mod beam;
mod effects;
mod model;
mod modes;
mod rig;
mod sprites;
mod state;
